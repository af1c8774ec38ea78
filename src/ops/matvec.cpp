// Products, solves and updates with a matrix and vectors.
#include "blasalt/multiply.hpp"
#include "blasalt/solve.hpp"
#include "blasalt/update.hpp"
#include "core/arguments.hpp"
#include "ops/checks.hpp"
#include "ops/run.hpp"

namespace blasalt::detail {
namespace {

void check_in_place(const char* routine, const Context& context, const AnyStructured& a, const Operand& x) {
  const ops::Checks check(routine, context);
  check.product_shapes({"A", a.matrix.entries}, {"x", x}, {"x", x});
  check.output({"x", x});
  check.input_apart_from({"A", a.storage}, {"x", x});
}

}  // namespace

void multiply_vector(const Context& context, const AnyStructured& a, const Operand& x, const Operand& y,
                     const AnyScalar& alpha, const AnyScalar& beta) {
  ops::Checks("multiply", context).product(a.matrix.entries, a.storage, x, y);
  ops::run(context, VectorProduct{.a = a.matrix, .x = x, .y = y, .alpha = alpha, .beta = beta});
}

Explanation explain_vector(const Context& context, const Product& product) {
  Explanation general = explain(context, product);  // which makes the checks, and serves an A without entries
  if (product.a.empty()) return general;
  return {.engine = context.device().engines.front(), .details = "a matrix-vector product, in one pass over A"};
}

void multiply_in_place(const Context& context, const AnyStructured& a, const Operand& x) {
  check_in_place("multiply", context, a, x);
  ops::run(context, VectorProduct{.a = a.matrix, .x = x, .y = x, .in_place = true});
}

void solve(const Context& context, const AnyStructured& a, const Operand& x) {
  check_in_place("solve", context, a, x);
  ops::run(context, VectorSolve{.a = a.matrix, .x = x});
}

void update(const Context& context, bool rank_two, const Operand& x, const Operand& y, const AnyStructured& a,
            const AnyScalar& alpha) {
  const char* const routine = rank_two ? "rank_two_update" : "rank_one_update";
  const Structured& matrix = a.matrix;
  if (x.rows != matrix.rows() || y.rows != matrix.cols()) {
    refuse(routine, "A is {}, but the update is {} x {}", shape_of(matrix.entries), x.rows, y.rows);
  }
  if (matrix.mirror != Mirror::None && matrix.below + matrix.above < matrix.rows() - 1) {
    refuse(routine, "A is a band, which the update would not stay within");
  }
  const ops::Checks check(routine, context);
  check.output({"A", a.storage});
  check.input_apart_from({"x", x}, {"A", a.storage});
  check.input_apart_from({"y", y}, {"A", a.storage});
  const bool hermitian = matrix.mirror == Mirror::Hermitian;
  ops::run(context, RankUpdate{.a = matrix,
                               .x = x,
                               .y = hermitian ? y.conjugate() : y,
                               .alpha = alpha,
                               .real_alpha = hermitian && !rank_two,
                               .rank_two = rank_two});
}

}  // namespace blasalt::detail
