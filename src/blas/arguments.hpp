// Turns BLAS's flags, pointers and leading dimensions into views, naming whichever is wrong.
#pragma once

#include "blasalt/blas.hpp"
#include "blasalt/detail/operand.hpp"
#include "core/arguments.hpp"

namespace blasalt::detail {

inline void check_op(const char* routine, const char* name, Op op) {
  if (op != Op::N && op != Op::T && op != Op::C) {
    refuse(routine, "{} is {}, but must be N, T or C", name, static_cast<int>(op));
  }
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
  if (op == Op::N) return stored;
  return op == Op::T ? stored.transposed() : stored.transposed().conjugate();
}

}  // namespace blasalt::detail
