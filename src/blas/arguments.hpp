// Turns BLAS's flags, pointers and leading dimensions into views, naming whichever is wrong.
#pragma once

#include "blasalt/blas/arguments.hpp"
#include "blasalt/detail/structured.hpp"
#include "core/arguments.hpp"

namespace blasalt::detail {

inline void check_op(const char* routine, const char* name, Op op) {
  if (op != Op::N && op != Op::T && op != Op::C) {
    refuse(routine, "{} is {}, but must be N, T or C", name, static_cast<int>(op));
  }
}

/// op(A), for an Operand or a Structured.
template <class Matrix>
Matrix after(Op op, const Matrix& matrix) {
  if (op == Op::N) return matrix;
  return op == Op::T ? matrix.transposed() : matrix.transposed().conjugate();
}

/// What a routine's documentation calls a matrix and its leading dimension.
struct MatrixNames {
  const char* matrix;
  const char* ld;
};

/// The view of op(X), which is rows x cols, for `count` column-major matrices X.
inline Operand operand_after(Op op, const char* routine, MatrixNames names, const MatrixArgument& argument,
                             Memory memory, Index rows, Index cols, Index count) {
  const Operand stored{.data = const_cast<void*>(argument.data),
                       .rows = op == Op::N ? rows : cols,
                       .cols = op == Op::N ? cols : rows,
                       .row_stride = 1,
                       .col_stride = argument.ld,
                       .count = count,
                       .batch_stride = argument.stride,
                       .type = argument.type,
                       .memory = memory,
                       .indirect = argument.indirect};
  check_leading_dimension(routine, names.ld, argument.ld, stored.rows);
  check_extent(routine, names.matrix, stored);
  return after(op, stored);
}

/// The view of `size` entries, which a negative increment takes from the far end.
[[gnu::always_inline]] inline Operand vector_of(const char* routine, const char* name, const VectorArgument& argument,
                                                Memory memory, Index size) {
  constexpr Index kHarmless = Index{1} << 29U;  // its square, times the bytes of any entry, fits an Index
  const auto from = [&](Index offset) {
    return Operand{.data = const_cast<void*>(argument.data),
                   .offset = offset,
                   .rows = size,
                   .cols = 1,
                   .row_stride = argument.inc,
                   .type = argument.type,
                   .memory = memory};
  };
  if (size < 0 || size > kHarmless || argument.inc < -kHarmless || argument.inc > kHarmless) {
    check_extent(routine, name, from(0));
  }
  return from(argument.inc < 0 && size > 0 ? (1 - size) * argument.inc : 0);
}

/// The view of an m x n matrix in band storage. The caller has checked that no size is negative.
Structured band_of(const char* routine, const MatrixArgument& argument, Memory memory, Index m, Index n, Index kl,
                   Index ku);

Structured triangle_of(const char* routine, const TriangleArgument& argument, Memory memory);

inline const char* name_of(const Structured& a) { return a.packed() ? "ap" : "a"; }

/// Refuses a null operand, unless its factor is 0 or may be.
inline void check_scaled(const char* routine, const char* name, const Operand& operand, const AnyScalar& factor) {
  if (operand.data == nullptr && factor.address == nullptr && !factor.known_to_be(0)) {
    check_reachable(routine, name, operand, operand.memory);
  }
}

/// The last row alone. It is all that counts where an increment of 0 gives every entry of an output one address.
inline Operand last_row(const Operand& operand) { return operand.block(operand.rows - 1, 0, 1, operand.cols); }

}  // namespace blasalt::detail
