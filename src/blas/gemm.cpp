#include "blas/arguments.hpp"
#include "blasalt/blas/level3.hpp"
#include "ops/multiply.hpp"

namespace blasalt::detail {

void gemm(const char* routine, const Context& context, Op op_a, Op op_b, Index m, Index n, Index k,
          const AnyScalar& alpha, const MatrixArgument& a, const MatrixArgument& b, const AnyScalar& beta,
          const MatrixArgument& c, Index batch_count) {
  check_op(routine, "op_a", op_a);
  check_op(routine, "op_b", op_b);
  check_size(routine, "m", m);
  check_size(routine, "n", n);
  check_size(routine, "k", k);
  check_size(routine, "batch_count", batch_count);
  const Memory memory = context.memory();
  const Product product{.a = operand_after(op_a, routine, {"a", "lda"}, a, memory, m, k, batch_count),
                        .b = operand_after(op_b, routine, {"b", "ldb"}, b, memory, k, n, batch_count),
                        .c = operand_after(Op::N, routine, {"c", "ldc"}, c, memory, m, n, batch_count),
                        .alpha = alpha,
                        .beta = beta};
  if (product.c.empty()) return;
  check_reachable(routine, "c", product.c, memory);
  check_scaled(routine, "a", product.a, alpha);
  check_scaled(routine, "b", product.b, alpha);
  ops::multiply(context, product);
}

}  // namespace blasalt::detail
