// Triangles, bands and packed storage, as a Structured. Nothing here is checked.
#pragma once

#include <algorithm>

#include "blasalt/detail/structured.hpp"
#include "blasalt/flags.hpp"

namespace blasalt::detail {

/// Leaves out the diagonals that lie farther than `below` and `above` from the main one.
constexpr Structured narrowed(Structured matrix, Index below, Index above) {
  matrix.below = std::min(matrix.below, below);
  matrix.above = std::min(matrix.above, above);
  return matrix;
}

constexpr Structured triangle_of(const Structured& matrix, Uplo uplo) {
  return uplo == Lower ? narrowed(matrix, matrix.below, 0) : narrowed(matrix, 0, matrix.above);
}

/// The same matrix, as its other triangle: it is its own transpose, or adjoint. One with no mirror stays as it is.
constexpr Structured from_other_triangle(const Structured& matrix) {
  if (matrix.mirror == Mirror::None) return matrix;
  return matrix.mirror == Mirror::Hermitian ? matrix.transposed().conjugate() : matrix.transposed();
}

/// The band matrix with `rows` rows whose entry (i, j) is entry (above + i - j, j) of `storage`.
constexpr Structured in_band_storage(Operand storage, Index rows, Index above) {
  const Index below = storage.rows - 1 - above;
  storage.offset += above * storage.row_stride;
  storage.col_stride -= storage.row_stride;
  storage.rows = rows;
  return narrowed(Structured::general(storage), below, above);
}

/// The triangle whose columns follow one another from the first entry of `storage` on.
constexpr Structured in_packed_storage(Operand storage, Index order, Uplo uplo) {
  storage.rows = storage.cols = order;
  storage.row_stride = 1;
  storage.col_stride = uplo == Lower ? order - 1 : 1;
  Structured result = triangle_of(Structured::general(storage), uplo);
  result.col_curve = uplo == Lower ? -1 : 1;
  return result;
}

}  // namespace blasalt::detail
