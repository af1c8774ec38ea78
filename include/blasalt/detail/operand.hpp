// What every view becomes once its element type is data. The library's functions take these, so each exists once.
#pragma once

#include <utility>

#include "blasalt/scalar.hpp"
#include "blasalt/types.hpp"

namespace blasalt::detail {

/// A batch of equally shaped matrices; a lone matrix is a batch of one.
///
/// Entry (i, j) of matrix b is base[offset + i * row_stride + j * col_stride], where base is
/// data + b * batch_stride or, if `indirect`, the pointer data[b * batch_stride].
struct Operand {
  void* data = nullptr;
  Index offset = 0;
  Index rows = 0;
  Index cols = 0;
  Index row_stride = 0;
  Index col_stride = 0;
  Index count = 1;
  Index batch_stride = 0;
  ElementType type = ElementType::Float32;
  Memory memory = Memory::Host;
  bool conjugated = false;
  bool indirect = false;

  [[nodiscard]] constexpr bool empty() const { return rows == 0 || cols == 0 || count == 0; }

  [[nodiscard]] constexpr Operand transposed() const {
    Operand result = *this;
    std::swap(result.rows, result.cols);
    std::swap(result.row_stride, result.col_stride);
    return result;
  }

  [[nodiscard]] constexpr Operand conjugate() const {
    Operand result = *this;
    result.conjugated = is_complex(type) && !conjugated;
    return result;
  }

  /// The same block of every matrix. Unchecked.
  [[nodiscard]] constexpr Operand block(Index row, Index col, Index block_rows, Index block_cols) const {
    Operand result = *this;
    result.offset += row * row_stride + col * col_stride;
    result.rows = block_rows;
    result.cols = block_cols;
    return result;
  }

  /// `length` matrices of the batch, from `first` on. Unchecked.
  [[nodiscard]] Operand matrices(Index first, Index length) const {
    Operand result = *this;
    if (indirect) {
      result.data = static_cast<void*>(static_cast<void**>(data) + first * batch_stride);
    } else {
      result.offset += first * batch_stride;
    }
    result.count = length;
    return result;
  }

  /// The address of entry (0, 0) of matrix `index`. This reads a pointer array, so call it where that lives.
  template <class T>
  [[nodiscard]] constexpr T* origin(Index index = 0) const {
    const Index step = index * batch_stride;
    return (indirect ? static_cast<T* const*>(data)[step] : static_cast<T*>(data) + step) + offset;
  }
};

/// C = alpha A B + beta C, for each matrix of the batch.
struct Product {
  Operand a;
  Operand b;
  Operand c;
  AnyScalar alpha{.re = 1};
  AnyScalar beta;

  [[nodiscard]] constexpr Index m() const { return c.rows; }
  [[nodiscard]] constexpr Index n() const { return c.cols; }
  [[nodiscard]] constexpr Index k() const { return a.cols; }
  [[nodiscard]] constexpr Index count() const { return c.count; }

  /// The same product, written C^T = alpha B^T A^T + beta C^T.
  [[nodiscard]] constexpr Product transposed() const {
    return {.a = b.transposed(), .b = a.transposed(), .c = c.transposed(), .alpha = alpha, .beta = beta};
  }
};

/// Throws InvalidArgument if a size is negative, or the bytes that the operand spans overflow an Index.
BLASALT_API void check_extent(const char* routine, const char* name, const Operand& operand);

/// Throws InvalidArgument if `ld`, the argument `name`, is under max(1, length).
BLASALT_API void check_leading_dimension(const char* routine, const char* name, Index ld, Index length);

/// Throws InvalidArgument unless [first, first + length) lies within [0, size). `name` says what is counted.
BLASALT_API void check_range(const char* routine, const char* name, Index first, Index length, Index size);

}  // namespace blasalt::detail
