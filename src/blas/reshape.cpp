#include "blasalt/blas/reshape.hpp"

#include "blas/arguments.hpp"
#include "ops/run.hpp"

namespace blasalt::detail {
namespace {

/// An input that starts where C does must be laid out as C is.
void check_in_place(const char* routine, MatrixNames names, Op op, const MatrixArgument& input,
                    const MatrixArgument& c) {
  if (input.data != c.data) return;
  if (op != Op::N) refuse(routine, "c is {0}, so {0} must not be transposed", names.matrix);
  if (input.ld != c.ld) refuse(routine, "c is {}, but ldc is {} and {} is {}", names.matrix, c.ld, names.ld, input.ld);
}

}  // namespace

void geam(const Context& context, Op op_a, Op op_b, Index m, Index n, const AnyScalar& alpha, const MatrixArgument& a,
          const AnyScalar& beta, const MatrixArgument& b, const MatrixArgument& c) {
  const char* const routine = "geam";
  check_op(routine, "op_a", op_a);
  check_op(routine, "op_b", op_b);
  check_size(routine, "m", m);
  check_size(routine, "n", n);
  const Memory memory = context.memory();
  const MatrixMap task{.kind = MatrixMap::Kind::Add,
                       .a = Structured::general(operand_after(op_a, routine, {"a", "lda"}, a, memory, m, n, 1)),
                       .b = operand_after(op_b, routine, {"b", "ldb"}, b, memory, m, n, 1),
                       .c = Structured::general(operand_after(Op::N, routine, {"c", "ldc"}, c, memory, m, n, 1)),
                       .alpha = alpha,
                       .beta = beta};
  if (task.c.entries.empty()) return;
  check_reachable(routine, "c", task.c.entries, memory);
  check_scaled(routine, "a", task.a.entries, alpha);
  check_scaled(routine, "b", task.b, beta);
  check_in_place(routine, {"a", "lda"}, op_a, a, c);
  check_in_place(routine, {"b", "ldb"}, op_b, b, c);
  ops::run(context, task);
}

void dgmm(const Context& context, Side side, Index m, Index n, const MatrixArgument& a, const VectorArgument& x,
          const MatrixArgument& c) {
  const char* const routine = "dgmm";
  if (side != Side::Left && side != Side::Right) {
    refuse(routine, "side is {}, but must be Left or Right", static_cast<int>(side));
  }
  check_size(routine, "m", m);
  check_size(routine, "n", n);
  const Memory memory = context.memory();
  const MatrixMap task{.kind = side == Side::Left ? MatrixMap::Kind::ScaleRows : MatrixMap::Kind::ScaleCols,
                       .a = Structured::general(operand_after(Op::N, routine, {"a", "lda"}, a, memory, m, n, 1)),
                       .b = vector_of(routine, "x", x, memory, side == Side::Left ? m : n),
                       .c = Structured::general(operand_after(Op::N, routine, {"c", "ldc"}, c, memory, m, n, 1))};
  if (task.c.entries.empty()) return;
  check_reachable(routine, "a", task.a.entries, memory);
  check_reachable(routine, "x", task.b, memory);
  check_reachable(routine, "c", task.c.entries, memory);
  if (n > 1) check_in_place(routine, {"a", "lda"}, Op::N, a, c);
  ops::run(context, task);
}

void copy_triangle(const char* routine, const Context& context, const TriangleArgument& from,
                   const TriangleArgument& to) {
  const Memory memory = context.memory();
  const MatrixMap task{
      .kind = MatrixMap::Kind::Copy, .a = triangle_of(routine, from, memory), .c = triangle_of(routine, to, memory)};
  for (const Structured& triangle : {task.a, task.c})
    check_reachable(routine, name_of(triangle), triangle.entries, memory);
  ops::run(context, task);
}

}  // namespace blasalt::detail
