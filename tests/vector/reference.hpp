// What each routine must compute, entry by entry and in long double.
//
// An entry may be off by a few roundoffs of the sum of its terms' magnitudes, and by sqrt(terms) more where the terms
// do not cancel. Copies, and sums of small integers, must be exact. A solve is judged by its residual.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "vector/cases.hpp"

namespace blasalt::test {

/// An operand or a scalar in host memory.
struct Stored : Storage {
  std::byte* data = nullptr;

  [[nodiscard]] std::byte* address(Index i, Index j) const { return data + offset(i, j) * size_of(type); }
};

using Snapshot = catalogue::PerSlot<Stored>;

/// Calls visit(j, first, end) on runs of rows that cover the stored entries, in threads if they are many. The entries
/// of a vector with a zero increment count as one. Each entry takes about `cost` operations.
void for_each_run(const Storage& storage, Index cost, const std::function<void(Index, Index, Index)>& visit);

/// Whether the contract has the call write nothing at all.
bool does_nothing(const VectorCase& test, const Snapshot& before);

/// Names a wrong entry of the outputs, or is empty.
std::string wrong_output(const VectorCase& test, const Snapshot& before, const Snapshot& after);

}  // namespace blasalt::test
