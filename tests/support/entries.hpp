// Entries of host operands of any type, read and written as Values.
#pragma once

#include <functional>
#include <span>

#include "blasalt/detail/operand.hpp"
#include "support/case.hpp"

namespace blasalt::test {

/// Rounds `value` to the type, and stores it.
void store(ElementType type, void* address, Value value);
Value load(ElementType type, const void* address);

/// One row of one matrix, conjugated if the operand is. `entries` has room for operand.cols.
void read_row(const detail::Operand& operand, Index matrix, Index row, std::span<Value> entries);

/// Sets the stored entry (row, col) of every matrix to entry(matrix, row, col).
void write_entries(const detail::Operand& operand, const std::function<Value(Index, Index, Index)>& entry);

/// to = from, bit for bit, for two operands with the same shape and strides.
void copy_bits(const detail::Operand& from, const detail::Operand& to);

}  // namespace blasalt::test
