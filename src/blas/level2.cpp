#include "blasalt/blas/level2.hpp"

#include "blas/arguments.hpp"
#include "ops/run.hpp"

namespace blasalt::detail {
namespace {

void check_increment(const char* routine, const char* name, const VectorArgument& vector) {
  if (vector.inc == 0) refuse(routine, "{} is 0, but must not be", name);
}

Structured mirrored(const char* routine, const Context& context, Mirror mirror, const TriangleArgument& a) {
  Structured result = triangle_of(routine, a, context.memory());
  result.mirror = mirror;
  return result;
}

/// y = alpha A x + beta y, where an empty A leaves y alone.
void multiply_vector(const char* routine, const Context& context, const Structured& a, const AnyScalar& alpha,
                     const VectorArgument& x, const AnyScalar& beta, const VectorArgument& y) {
  if (a.entries.empty()) return;
  const Memory memory = a.entries.memory;
  VectorProduct task{.a = a,
                     .x = vector_of(routine, "x", x, memory, a.cols()),
                     .y = vector_of(routine, "y", y, memory, a.rows()),
                     .alpha = alpha,
                     .beta = beta};
  check_scaled(routine, name_of(a), a.entries, alpha);
  check_scaled(routine, "x", task.x, alpha);
  check_reachable(routine, "y", task.y, memory);
  if (y.inc == 0) {  // only gemv allows it
    task.a = Structured::general(last_row(a.entries));
    task.y = last_row(task.y);
  }
  ops::run(context, task);
}

/// Completes an update that lacks only its vectors, and runs it.
void update(const char* routine, const Context& context, const VectorArgument& x, const VectorArgument& y,
            bool conjugate_y, RankUpdate task) {
  check_increment(routine, "incx", x);
  check_increment(routine, "incy", y);
  if (task.a.entries.empty()) return;
  const Memory memory = task.a.entries.memory;
  task.x = vector_of(routine, "x", x, memory, task.a.rows());
  task.y = vector_of(routine, "y", y, memory, task.a.cols());
  task.y.conjugated = conjugate_y;
  check_scaled(routine, "x", task.x, task.alpha);
  check_scaled(routine, "y", task.y, task.alpha);
  check_reachable(routine, name_of(task.a), task.a.entries, memory);
  ops::run(context, task);
}

/// op(A) and x, which a triangular product has in common with a solve.
VectorSolve triangular_operands(const char* routine, const Context& context, Op op, Diag diag,
                                const TriangleArgument& a, const VectorArgument& x) {
  check_op(routine, "op", op);
  check_diag(routine, diag);
  check_increment(routine, "incx", x);
  const Memory memory = context.memory();
  VectorSolve task{.a = after(op, triangle_of(routine, a, memory)), .x = vector_of(routine, "x", x, memory, a.n)};
  task.a.unit_diagonal = diag == Diag::Unit;
  check_reachable(routine, name_of(task.a), task.a.entries, memory);
  check_reachable(routine, "x", task.x, memory);
  return task;
}

}  // namespace

void gemv(const Context& context, Op op, Index m, Index n, const AnyScalar& alpha, const MatrixArgument& a,
          const VectorArgument& x, const AnyScalar& beta, const VectorArgument& y) {
  const char* const routine = "gemv";
  check_op(routine, "op", op);
  check_size(routine, "m", m);
  check_size(routine, "n", n);
  const Operand stored = operand_after(Op::N, routine, {"a", "lda"}, a, context.memory(), m, n, 1);
  multiply_vector(routine, context, Structured::general(after(op, stored)), alpha, x, beta, y);
}

void gbmv(const Context& context, Op op, Index m, Index n, Index kl, Index ku, const AnyScalar& alpha,
          const MatrixArgument& a, const VectorArgument& x, const AnyScalar& beta, const VectorArgument& y) {
  const char* const routine = "gbmv";
  check_op(routine, "op", op);
  check_size(routine, "m", m);
  check_size(routine, "n", n);
  check_size(routine, "kl", kl);
  check_size(routine, "ku", ku);
  check_increment(routine, "incx", x);
  check_increment(routine, "incy", y);
  multiply_vector(routine, context, after(op, band_of(routine, a, context.memory(), m, n, kl, ku)), alpha, x, beta, y);
}

void symv(const char* routine, const Context& context, Mirror mirror, const TriangleArgument& a, const AnyScalar& alpha,
          const VectorArgument& x, const AnyScalar& beta, const VectorArgument& y) {
  check_increment(routine, "incx", x);
  check_increment(routine, "incy", y);
  multiply_vector(routine, context, mirrored(routine, context, mirror, a), alpha, x, beta, y);
}

void ger(const char* routine, const Context& context, bool conjugate_y, Index m, Index n, const AnyScalar& alpha,
         const VectorArgument& x, const VectorArgument& y, const MatrixArgument& a) {
  check_size(routine, "m", m);
  check_size(routine, "n", n);
  const Operand stored = operand_after(Op::N, routine, {"a", "lda"}, a, context.memory(), m, n, 1);
  update(routine, context, x, y, conjugate_y, {.a = Structured::general(stored), .alpha = alpha});
}

void syr(const char* routine, const Context& context, Mirror mirror, const TriangleArgument& a, const AnyScalar& alpha,
         const VectorArgument& x) {
  const bool hermitian = mirror == Mirror::Hermitian;
  update(routine, context, x, x, hermitian,
         {.a = mirrored(routine, context, mirror, a), .alpha = alpha, .real_alpha = hermitian});
}

void syr2(const char* routine, const Context& context, Mirror mirror, const TriangleArgument& a, const AnyScalar& alpha,
          const VectorArgument& x, const VectorArgument& y) {
  update(routine, context, x, y, mirror == Mirror::Hermitian,
         {.a = mirrored(routine, context, mirror, a), .alpha = alpha, .rank_two = true});
}

void trmv(const char* routine, const Context& context, Op op, Diag diag, const TriangleArgument& a,
          const VectorArgument& x) {
  const VectorSolve operands = triangular_operands(routine, context, op, diag, a, x);
  ops::run(context, VectorProduct{.a = operands.a, .x = operands.x, .y = operands.x, .in_place = true});
}

void trsv(const char* routine, const Context& context, Op op, Diag diag, const TriangleArgument& a,
          const VectorArgument& x) {
  ops::run(context, triangular_operands(routine, context, op, diag, a, x));
}

}  // namespace blasalt::detail
