#include "blasalt/entrywise.hpp"

#include "blasalt/multiply.hpp"
#include "core/arguments.hpp"
#include "core/storage.hpp"
#include "ops/checks.hpp"
#include "ops/overlap.hpp"
#include "ops/run.hpp"

namespace blasalt::detail {
namespace {

bool same_diagonals(const Structured& a, const Structured& c) { return a.below == c.below && a.above == c.above; }

}  // namespace

void map(const char* routine, const Context& context, const VectorMap& task) {
  const ops::Checks check(routine, context);
  if (task.kind == VectorMap::Kind::Scale) {
    check.output({"x", task.y});
  } else {
    const ops::Named x{"x", task.x};
    const ops::Named y{"y", task.y};
    check.same_shape(x, y);
    check.output(y);
    if (task.kind == VectorMap::Kind::Add) {
      check.input_apart_or_same(x, y);
    } else {
      check.output(x);
      check.input_apart_from(x, y);
    }
  }
  VectorMap checked = task;
  ops::run(context, checked);
}

void copy(const Context& context, const AnyStructured& a, const AnyStructured& c) {
  const char* const routine = "copy";
  const ops::Checks check(routine, context);
  check.same_shape({"A", a.matrix.entries}, {"C", c.matrix.entries});
  Structured from = same_diagonals(a.matrix, c.matrix) ? a.matrix : from_other_triangle(a.matrix);
  Structured to = c.matrix;
  if (!same_diagonals(from, to)) {
    refuse(routine, "A stores {} diagonals below the main one and {} above, but C stores {} and {}", a.matrix.below,
           a.matrix.above, to.below, to.above);
  }
  if (from.unit_diagonal || to.unit_diagonal) refuse(routine, "a unit diagonal is not stored, so it cannot be copied");
  check.output({"C", c.storage});
  check.input({"A", a.storage});
  if (!ops::same_entries(from, to)) check.input_apart_from({"A", a.storage}, {"C", c.storage});

  from.mirror = to.mirror = Mirror::None;
  if (to.cols() == 1 && to.below == to.rows() - 1) {
    VectorMap task{.kind = VectorMap::Kind::Copy, .x = from.entries, .y = to.entries};
    ops::run(context, task);
  } else {
    ops::run(context, MatrixMap{.kind = MatrixMap::Kind::Copy, .a = from, .c = to});
  }
}

void add(const Context& context, const AnyScalar& alpha, const Operand& a, const AnyScalar& beta, const Operand& b,
         const Operand& c) {
  const ops::Checks check("add", context);
  check.output({"C", c});
  for (const ops::Named input : {ops::Named{"A", a}, ops::Named{"B", b}}) {
    check.same_shape(input, {"C", c});
    check.input_apart_or_same(input, {"C", c});
  }
  ops::run(context, MatrixMap{.kind = MatrixMap::Kind::Add,
                              .a = Structured::general(a),
                              .b = b,
                              .c = Structured::general(c),
                              .alpha = alpha,
                              .beta = beta});
}

void multiply_diagonal(const Context& context, Side side, const Operand& d, const Operand& a, const Operand& c) {
  const ops::Checks check("multiply", context);
  const Operand square{.rows = d.rows, .cols = d.rows};
  const bool left = side == Side::Left;
  if (left) {
    check.product_shapes({"D", square}, {"A", a}, {"C", c});
  } else {
    check.product_shapes({"A", a}, {"D", square}, {"C", c});
  }
  check.output({"C", c});
  check.input_apart_or_same({"A", a}, {"C", c});
  check.input_apart_from({"D", d}, {"C", c});
  ops::run(context, MatrixMap{.kind = left ? MatrixMap::Kind::ScaleRows : MatrixMap::Kind::ScaleCols,
                              .a = Structured::general(a),
                              .b = d,
                              .c = Structured::general(c)});
}

}  // namespace blasalt::detail
