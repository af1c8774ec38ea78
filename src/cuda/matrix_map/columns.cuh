// Vectors and matrices as the sweeping kernels take them: small, and with their type known.
#pragma once

#include "blasalt/detail/structured.hpp"
#include "cuda/numbers.cuh"

namespace blasalt::gpu {

/// Structured's row_offset and col_offset, in one long multiplication. A packed matrix's order fits an int.
__device__ __forceinline__ Index curved_offset(Index index, Index stride, int curve) {
  return (2 * stride + curve * static_cast<int>(index - 1)) * index >> 1;
}

/// One column of a matrix, or a vector.
template <class T>
struct Column {
  T* first;
  Index stride;
  bool conjugated;

  static Column of(const detail::Operand& vector) { return {vector.origin<T>(), vector.row_stride, vector.conjugated}; }

  [[nodiscard]] __device__ __forceinline__ T operator[](Index i) const {
    return conjugated_if(conjugated, first[i * stride]);
  }
};

/// What a kernel needs of a Structured to find its columns.
template <class T>
struct Columns {
  Column<T> leftmost;
  Index stride;
  int curve;

  static Columns of(const detail::Structured& matrix) {
    return {Column<T>::of(matrix.entries), matrix.entries.col_stride, matrix.col_curve};
  }

  [[nodiscard]] __device__ __forceinline__ Column<T> operator[](Index j) const {
    return {leftmost.first + curved_offset(j, stride, curve), leftmost.stride, leftmost.conjugated};
  }
};

}  // namespace blasalt::gpu
