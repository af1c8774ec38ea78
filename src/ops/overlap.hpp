// Whether an output shares memory with itself or an input. A yes is always true; some exotic strides escape with a no.
#pragma once

#include "blasalt/detail/structured.hpp"

namespace blasalt::ops {

/// Whether two entries of the operand have one address.
bool overlaps_itself(const detail::Operand& operand);

/// Whether the first matrices of two operands of one type share an entry. Disjoint blocks of one matrix do not.
bool overlap(const detail::Operand& first, const detail::Operand& second);

/// Whether two matrices of one type have one shape, and each entry at the same address. Conjugation does not count.
bool same_entries(const detail::Operand& first, const detail::Operand& second);
bool same_entries(const detail::Structured& first, const detail::Structured& second);

}  // namespace blasalt::ops
