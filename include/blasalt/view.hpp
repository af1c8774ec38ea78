// Views: vectors, matrices and batches in memory that someone else owns. Making or changing one moves no data.
#pragma once

#include <algorithm>
#include <type_traits>
#include <utility>

#include "blasalt/detail/operand.hpp"
#include "blasalt/types.hpp"

namespace blasalt {

/// A vector acts as a matrix of one column, and a matrix as a batch of one.
enum class Rank : std::uint8_t { Vector, Matrix, Batch };

/// A pointer with extents, signed strides and a conjugation flag. T is const in a view that is only read.
/// Use it under the names VectorView, MatrixView and BatchView.
template <Element T, Rank kRank>
class View {
 public:
  using element_type = T;
  using value_type = std::remove_const_t<T>;
  static constexpr Rank rank = kRank;

  explicit View(const detail::Operand& operand) : operand_(operand) {}

  /// Adds const, or raises the rank.
  template <class Other, Rank kOtherRank>
    requires(std::is_convertible_v<Other*, T*> && kOtherRank <= kRank)
  View(const View<Other, kOtherRank>& other) : operand_(other.operand()) {}

  [[nodiscard]] Index rows() const { return operand_.rows; }
  [[nodiscard]] Index cols() const { return operand_.cols; }
  [[nodiscard]] Index count() const { return operand_.count; }
  /// Elements from one row to the next, and from one column to the next.
  [[nodiscard]] Index row_stride() const { return operand_.row_stride; }
  [[nodiscard]] Index col_stride() const { return operand_.col_stride; }
  [[nodiscard]] Memory memory() const { return operand_.memory; }
  [[nodiscard]] bool is_conjugated() const { return operand_.conjugated; }
  [[nodiscard]] const detail::Operand& operand() const { return operand_; }

  [[nodiscard]] Index size() const
    requires(kRank == Rank::Vector)
  {
    return rows();
  }

  /// The address of the first entry.
  [[nodiscard]] T* data() const
    requires(kRank != Rank::Batch)
  {
    return operand_.origin<T>();
  }

  /// The rows x cols block whose first entry is (row, col); in a batch, that block of every matrix.
  [[nodiscard]] View block(Index row, Index col, Index rows, Index cols) const
    requires(kRank != Rank::Vector)
  {
    detail::check_range("block", "rows", row, rows, operand_.rows);
    detail::check_range("block", "columns", col, cols, operand_.cols);
    return View(operand_.block(row, col, rows, cols));
  }

  [[nodiscard]] View<T, Rank::Vector> column(Index col) const
    requires(kRank == Rank::Matrix)
  {
    detail::check_range("column", "columns", col, 1, cols());
    return View<T, Rank::Vector>(operand_.block(0, col, rows(), 1));
  }

  /// One row's entries, as a vector.
  [[nodiscard]] View<T, Rank::Vector> row(Index row) const
    requires(kRank == Rank::Matrix)
  {
    detail::check_range("row", "rows", row, 1, rows());
    return View<T, Rank::Vector>(operand_.block(row, 0, 1, cols()).transposed());
  }

  /// `size` entries from `first` on.
  [[nodiscard]] View segment(Index first, Index size) const
    requires(kRank == Rank::Vector)
  {
    detail::check_range("segment", "entries", first, size, rows());
    return View(operand_.block(first, 0, size, 1));
  }

 private:
  detail::Operand operand_;
};

template <Element T>
using VectorView = View<T, Rank::Vector>;
template <Element T>
using MatrixView = View<T, Rank::Matrix>;
template <Element T>
using BatchView = View<T, Rank::Batch>;

namespace detail {

/// An unchecked view of one matrix.
template <Element T>
Operand operand_of(Memory memory, T* data, Index rows, Index cols, Index row_stride, Index col_stride) {
  return {.data = const_cast<std::remove_const_t<T>*>(data),
          .rows = rows,
          .cols = cols,
          .row_stride = row_stride,
          .col_stride = col_stride,
          .type = element_type_of<T>(),
          .memory = memory};
}

template <class Result>
Result checked_view(const char* routine, const Operand& operand) {
  check_extent(routine, "the view", operand);
  return Result(operand);
}

}  // namespace detail

/// The matrix whose entry (i, j) is data[i * row_stride + j * col_stride].
template <Element T>
MatrixView<T> strided(Memory memory, T* data, Index rows, Index cols, Index row_stride, Index col_stride) {
  return detail::checked_view<MatrixView<T>>("strided",
                                             detail::operand_of(memory, data, rows, cols, row_stride, col_stride));
}

/// The vector whose entry i is data[i * stride].
template <Element T>
VectorView<T> vector_view(Memory memory, T* data, Index size, Index stride = 1) {
  return detail::checked_view<VectorView<T>>("vector_view", detail::operand_of(memory, data, size, 1, stride, 0));
}

/// The matrix whose entry (i, j) is data[i + j * ld].
template <Element T>
MatrixView<T> column_major(Memory memory, T* data, Index rows, Index cols, Index ld) {
  detail::check_leading_dimension("column_major", "ld", ld, rows);
  return detail::checked_view<MatrixView<T>>("column_major", detail::operand_of(memory, data, rows, cols, 1, ld));
}

template <Element T>
MatrixView<T> column_major(Memory memory, T* data, Index rows, Index cols) {
  return column_major(memory, data, rows, cols, std::max<Index>(rows, 1));
}

/// The matrix whose entry (i, j) is data[i * ld + j].
template <Element T>
MatrixView<T> row_major(Memory memory, T* data, Index rows, Index cols, Index ld) {
  detail::check_leading_dimension("row_major", "ld", ld, cols);
  return detail::checked_view<MatrixView<T>>("row_major", detail::operand_of(memory, data, rows, cols, ld, 1));
}

template <Element T>
MatrixView<T> row_major(Memory memory, T* data, Index rows, Index cols) {
  return row_major(memory, data, rows, cols, std::max<Index>(cols, 1));
}

/// A strided std::mdspan or cuda::std::mdspan of rank 1 or 2, as a vector or a matrix.
template <class Span>
  requires(Span::is_always_strided() && (Span::rank() == 1 || Span::rank() == 2))
auto view(Memory memory, const Span& span) {
  const auto extent = [&](std::size_t axis) { return static_cast<Index>(span.extent(axis)); };
  const auto stride = [&](std::size_t axis) { return static_cast<Index>(span.stride(axis)); };
  if constexpr (Span::rank() == 1) {
    return vector_view(memory, span.data_handle(), extent(0), stride(0));
  } else {
    return strided(memory, span.data_handle(), extent(0), extent(1), stride(0), stride(1));
  }
}

template <Element T, Rank kRank>
View<T, kRank> view(const View<T, kRank>& already) {
  return already;
}

/// A Matrix or Vector as a view.
template <class Owner>
  requires requires(Owner& owner) { owner.view(); }
auto view(Owner& owner) {
  return owner.view();
}

/// A view, or an lvalue that owns one.
template <class X>
concept Viewable = requires(X&& x) { blasalt::view(std::forward<X>(x)); };

template <Viewable X>
using ViewOf = decltype(blasalt::view(std::declval<X>()));

/// A^T. A vector becomes a matrix of one row.
template <Viewable X>
auto transposed(X&& x) {
  using Result = View<typename ViewOf<X>::element_type, std::max(ViewOf<X>::rank, Rank::Matrix)>;
  return Result(blasalt::view(std::forward<X>(x)).operand().transposed());
}

/// The complex conjugate of every entry. A real view is unchanged.
template <Viewable X>
auto conjugated(X&& x) {
  return ViewOf<X>(blasalt::view(std::forward<X>(x)).operand().conjugate());
}

/// A^H, the conjugate transpose.
template <Viewable X>
auto adjoint(X&& x) {
  return conjugated(transposed(std::forward<X>(x)));
}

/// `count` matrices laid out like `first`, each `stride` elements after the one before.
template <Element T, Rank kRank>
  requires(kRank != Rank::Batch)
BatchView<T> batch(const View<T, kRank>& first, Index count, Index stride) {
  detail::Operand operand = first.operand();
  operand.count = count;
  operand.batch_stride = stride;
  return detail::checked_view<BatchView<T>>("batch", operand);
}

/// `count` column-major matrices at pointers[0], pointers[1], ... The array is in the same memory as they are.
template <Element T>
BatchView<T> batch(Memory memory, T* const* pointers, Index count, Index rows, Index cols, Index ld) {
  detail::check_leading_dimension("batch", "ld", ld, rows);
  detail::Operand operand = detail::operand_of<T>(memory, nullptr, rows, cols, 1, ld);
  operand.data = const_cast<void*>(static_cast<const void*>(pointers));
  operand.indirect = true;
  operand.count = count;
  operand.batch_stride = 1;
  return detail::checked_view<BatchView<T>>("batch", operand);
}

}  // namespace blasalt
