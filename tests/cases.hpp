// The table of products that both back ends must get right.
#pragma once

#include <cstdint>
#include <vector>

#include "blasalt/context.hpp"
#include "support/case.hpp"

namespace blasalt::test {

struct Shape {
  Index m;
  Index n;
  Index k;
};

// On a GPU these reach the kernel for tiny products, ordinary tiles, slices of k, and the tensor-core engines.
inline constexpr Shape kTiny{5, 3, 7};
inline constexpr Shape kTiled{67, 45, 39};
inline constexpr Shape kSliced{21, 18, 1500};
inline constexpr Shape kLarge{1201, 1103, 1061};

/// A tight product with general scalars.
Case general(ElementType type, Shape shape);

/// kLarge with columns on 16-byte boundaries, which must go to the type's fastest engine.
Case large(ElementType type);

Case with_ops(Case test, Op op_a, Op op_b);
/// Puts every column on a 16-byte boundary.
Case aligned(Case test);
/// Puts every operand one element off alignment, with an odd leading dimension if its columns' length is even.
Case misaligned(Case test);

/// Every fill that means something for the case's type, with beta = 0; and with a general beta where C stays visible.
std::vector<Case> hard_inputs(const Case& base);

std::vector<Case> random_cases(std::uint64_t seed, int count);

/// One test's worth of cases.
struct Group {
  const char* name;
  std::vector<Case> (*cases)();
  MathMode math_mode = MathMode::Default;
};

/// For both back ends.
std::vector<Group> common_groups();
/// Too large for the CPU's tests: these reach the GPU's big tiles and its fast engines.
std::vector<Group> large_groups();

}  // namespace blasalt::test
