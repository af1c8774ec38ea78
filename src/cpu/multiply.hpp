// The product on OpenBLAS.
#pragma once

#include <string>

#include "blasalt/detail/operand.hpp"

namespace blasalt::cpu {

/// For a product in normal form. Throws OutOfMemory before it writes anything.
void multiply(const detail::Product& product);

/// Which operands the product would copy.
std::string describe(const detail::Product& product);

}  // namespace blasalt::cpu
