#include "ops/multiply.hpp"

#include <cstdlib>

#include "blasalt/multiply.hpp"
#include "core/backend.hpp"
#include "ops/checks.hpp"
#include "ops/strides.hpp"

namespace blasalt {
namespace {

using detail::Operand;
using detail::Product;

/// The form that Backend::multiply describes.
Product normal_form(Product product) {
  if (product.alpha.known_to_be(0)) product.a.cols = product.b.rows = 0;
  for (Operand* operand : {&product.a, &product.b, &product.c}) *operand = ops::with_plain_strides(*operand);
  product.a.count = product.b.count = product.c.count;
  return std::abs(product.c.row_stride) > std::abs(product.c.col_stride) ? product.transposed() : product;
}

void check(const char* routine, const Context& context, const Product& product) {
  ops::Checks(routine, context).product(product.a, product.a, product.b, product.c);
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
