#include "ops/multiply.hpp"

#include <cstdlib>

#include "blasalt/multiply.hpp"
#include "core/arguments.hpp"
#include "core/backend.hpp"
#include "ops/overlap.hpp"
#include "ops/strides.hpp"

namespace blasalt {
namespace {

using detail::Operand;
using detail::Product;
using detail::refuse;
using detail::shape_of;

/// The form that Backend::multiply describes.
Product normal_form(Product product) {
  if (product.alpha.known_to_be(0)) product.a.cols = product.b.rows = 0;
  for (Operand* operand : {&product.a, &product.b, &product.c}) *operand = ops::with_plain_strides(*operand);
  product.a.count = product.b.count = product.c.count;
  return std::abs(product.c.row_stride) > std::abs(product.c.col_stride) ? product.transposed() : product;
}

void check(const char* routine, const Context& context, const Product& product) {
  const auto& [a, b, c, alpha, beta] = product;
  if (a.cols != b.rows) {
    refuse(routine, "A is {} and B is {}, but A's columns must match B's rows", shape_of(a), shape_of(b));
  }
  const auto count_fits = [&](const Operand& input) { return input.count == 1 || input.count == product.count(); };
  if (c.rows != a.rows || c.cols != b.cols || !count_fits(a) || !count_fits(b)) {
    refuse(routine, "C is {}, but A is {} and B is {}", shape_of(c), shape_of(a), shape_of(b));
  }
  detail::check_reachable(routine, "A", a, context.memory());
  detail::check_reachable(routine, "B", b, context.memory());
  detail::check_reachable(routine, "C", c, context.memory());
  if (c.conjugated) refuse(routine, "C is conjugated; conjugate A, B and the factors instead");
  if (ops::overlaps_itself(c)) {
    refuse(routine, "C is {} with strides {}, {} and {}, so it overlaps itself", shape_of(c), c.row_stride,
           c.col_stride, c.batch_stride);
  }
  if (ops::overlap(c, a)) refuse(routine, "C overlaps A; give the result its own memory");
  if (ops::overlap(c, b)) refuse(routine, "C overlaps B; give the result its own memory");
}

}  // namespace

void ops::multiply(const Context& context, const Product& product) {
  const bool adds_nothing = product.k() == 0 || product.alpha.known_to_be(0);
  if (product.c.empty() || (adds_nothing && product.beta.known_to_be(1))) return;
  context.backend().multiply(normal_form(product));
}

void detail::multiply(const Context& context, const Product& product) {
  check("multiply", context, product);
  ops::multiply(context, product);
}

Explanation detail::explain(const Context& context, const Product& product) {
  check("explain", context, product);
  if (product.c.empty()) return {.engine = context.device().engines.front(), .details = "nothing to compute"};
  return context.backend().explain(normal_form(product));
}

}  // namespace blasalt
