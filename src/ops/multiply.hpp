// The product's entrance for layers that have checked their own arguments.
#pragma once

#include "blasalt/context.hpp"
#include "blasalt/detail/operand.hpp"

namespace blasalt::ops {

/// Returns at once if there is nothing to do, and otherwise hands the product to the back end in normal form.
/// Shapes must agree, and A and B each have C's count or a count of one.
void multiply(const Context& context, const detail::Product& product);

}  // namespace blasalt::ops
