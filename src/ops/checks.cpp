#include "ops/checks.hpp"

#include "core/arguments.hpp"
#include "ops/overlap.hpp"

namespace blasalt::ops {

using detail::refuse;
using detail::shape_of;

void Checks::same_shape(Named first, Named second) const {
  if (first.operand.rows != second.operand.rows || first.operand.cols != second.operand.cols) {
    refuse(routine_, "{} is {}, but {} is {}", first.name, shape_of(first.operand), second.name,
           shape_of(second.operand));
  }
}

void Checks::product_shapes(Named a, Named b, Named c) const {
  if (a.operand.cols != b.operand.rows) {
    refuse(routine_, "{0} is {2} and {1} is {3}, but {0}'s columns must match {1}'s rows", a.name, b.name,
           shape_of(a.operand), shape_of(b.operand));
  }
  const auto count_fits = [&](Named input) {
    return input.operand.count == 1 || input.operand.count == c.operand.count;
  };
  if (c.operand.rows != a.operand.rows || c.operand.cols != b.operand.cols || !count_fits(a) || !count_fits(b)) {
    refuse(routine_, "{} is {}, but {} is {} and {} is {}", c.name, shape_of(c.operand), a.name, shape_of(a.operand),
           b.name, shape_of(b.operand));
  }
}

void Checks::output(Named output) const {
  const auto& [name, operand] = output;
  input(output);
  if (operand.conjugated) refuse(routine_, "{} is conjugated; conjugate the inputs and the factors instead", name);
  if (overlaps_itself(operand)) {
    refuse(routine_, "{} is {} with strides {}, {} and {}, so it overlaps itself", name, shape_of(operand),
           operand.row_stride, operand.col_stride, operand.batch_stride);
  }
}

void Checks::input(Named input) const { detail::check_reachable(routine_, input.name, input.operand, memory_); }

void Checks::input_apart_from(Named input, Named output) const {
  this->input(input);
  if (overlap(output.operand, input.operand)) {
    refuse(routine_, "{} overlaps {}; give the result its own memory", output.name, input.name);
  }
}

void Checks::input_apart_or_same(Named input, Named output) const {
  this->input(input);
  if (!same_entries(input.operand, output.operand)) input_apart_from(input, output);
}

void Checks::product(const detail::Operand& a, const detail::Operand& a_storage, const detail::Operand& b,
                     const detail::Operand& c) const {
  product_shapes({"A", a}, {"B", b}, {"C", c});
  input({"A", a});
  input({"B", b});
  output({"C", c});
  input_apart_from({"A", a_storage}, {"C", c});
  input_apart_from({"B", b}, {"C", c});
}

}  // namespace blasalt::ops
