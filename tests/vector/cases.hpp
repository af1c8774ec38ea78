// Calls of the catalogue's routines to test, as plain data.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/catalogue.hpp"
#include "support/case.hpp"

namespace blasalt::test {

using catalogue::Action;
using catalogue::Invocation;
using catalogue::Routine;
using catalogue::Slot;
using catalogue::Storage;
using catalogue::Structure;

/// A routine ignores those that it lacks. A band with one width takes `below`.
struct Sizes {
  Index m = 0;
  Index n = m;
  Index below = 0;
  Index above = below;
};

struct VectorCase {
  Invocation call;  ///< without its addresses
  Value alpha = kAlpha;
  Value beta = kBeta;
  int rotm_flag = -1;
  bool device_scalars = false;
  bool integers = false;              ///< entries are small integers, so that sums are exact
  catalogue::PerSlot<Index> shift{};  ///< elements from a 256-byte boundary
  bool real_aligned = false;          ///< complex operands and host scalars start half an element later
  std::optional<Slot> in_place{};     ///< the input that is also C
  std::uint64_t seed = 0;
};

/// Tight and aligned, with general scalars. Counting `flags` up from 0 goes through all combinations of the flags.
VectorCase plain_case(const Routine& routine, ElementType type, Sizes sizes, Index flags = 0);

/// Gives each matrix its least leading dimension, plus `padding`.
void pad(VectorCase& test, Index padding);

/// Every small size with all flags, and with strides, alignments, scalars and modes drawn at random.
std::vector<VectorCase> small_cases(const Routine& routine);

/// Sizes on both sides of likely block boundaries, and long, tall, wide and banded shapes. A CPU gets smaller ones.
std::vector<VectorCase> large_cases(const Routine& routine, bool on_gpu);

/// For each type, a case that fits one block and one that needs several.
std::vector<VectorCase> quick_cases(const Routine& routine);

/// A case whose work is spread over many blocks. `variant` chooses the type and the flags.
VectorCase spread_case(const Routine& routine, Index variant);

/// One line that names the entry point and its arguments.
std::string describe(const VectorCase& test);

}  // namespace blasalt::test
