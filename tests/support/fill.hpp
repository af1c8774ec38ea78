// The numbers that a case's operands hold. Each is a hash of its place and the seed, so any thread can draw any.
#pragma once

#include <cstdint>

#include "support/case.hpp"

namespace blasalt::test {

enum class Side : std::uint8_t { A, B, C };

/// Mixes `value` into a hash.
std::uint64_t mixed(std::uint64_t hash, Index value);

/// Entry `depth` of a row of A or a column of B; or entry (line, depth) of C, which is always Fill::Signed.
Value entry_of(const Case& test, Side side, Index matrix, Index line, Index depth);

/// The line that Fill::AwkwardLine and Fill::NonFinite single out among `lines`. The checker always samples it.
constexpr Index special_line(Index lines) { return lines / 3; }

/// Whether a sum's terms have one size and random signs, so that partial sums stay far below |A||B|.
bool cancels_evenly(Fill fill);

/// Whether the result must have no error at all.
bool is_exact(const Case& test);

}  // namespace blasalt::test
