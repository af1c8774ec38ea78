// Judges a computed product against a reference in higher precision: double for H, S and C, long double for D and Z.
//
// An entry may be off by a few roundoffs of |alpha||A||B| + |beta||C|, and by a multiple of sqrt(k) more unless the
// data cancels evenly. Real and imaginary parts are judged apart, each against its own sum of magnitudes.
//
// A small product is judged entry by entry. A large one is judged so on rows and columns that include its edges and
// cross every 128 x 128 tile; and, as in Freivalds' check, every entry enters a signed sum over a band of columns.
#pragma once

#include <string>

#include "blasalt/detail/operand.hpp"
#include "support/case.hpp"

namespace blasalt::test {

/// Operands in host memory, without pointer arrays.
struct Outcome {
  detail::Operand a;
  detail::Operand b;
  detail::Operand old_c;
  detail::Operand new_c;
};

/// Names a wrong entry, or is empty. The case's scalars must be exact in its type.
std::string wrong_entry(const Case& test, const Outcome& outcome);

}  // namespace blasalt::test
