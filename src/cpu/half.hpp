// Quick conversions between matrices of halves and of floats.
#pragma once

#include "blasalt/detail/operand.hpp"

namespace blasalt::cpu {

/// to = from, for two matrices of one shape and any strides, one of halves and one of floats. Rounds to nearest even.
void convert_precision(const detail::Operand& from, const detail::Operand& to);

}  // namespace blasalt::cpu
