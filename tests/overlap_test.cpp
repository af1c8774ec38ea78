// multiply's search for shared memory, against a list of every address. It must never refuse a valid call, and must
// find every overlap among column-major and row-major matrices.
#include <algorithm>
#include <random>
#include <vector>

#include "blasalt/blasalt.hpp"
#include "support/fixture.hpp"

namespace blasalt::test {
namespace {

using detail::Operand;

constexpr int kDraws = 20000;
constexpr Index kArenaSize = 512;

std::vector<const float*> addresses_of(const Operand& operand) {
  std::vector<const float*> addresses;
  for (Index matrix = 0; matrix < operand.count; ++matrix) {
    for (Index entry = 0; entry < operand.rows * operand.cols; ++entry) {
      addresses.push_back(operand.block(entry % operand.rows, entry / operand.rows, 1, 1).origin<float>(matrix));
    }
  }
  std::ranges::sort(addresses);
  return addresses;
}

bool clashes(const Operand& c, const Operand& a) {
  const std::vector<const float*> written = addresses_of(c);
  return std::ranges::adjacent_find(written) != written.end() ||
         std::ranges::any_of(addresses_of(a),
                             [&](const float* read) { return std::ranges::binary_search(written, read); });
}

std::string layout_of(const Operand& x) {
  return testing::PrintToString(
      std::vector{x.offset, x.rows, x.cols, x.count, x.row_stride, x.col_stride, x.batch_stride});
}

class OverlapOnCpu : public ContextTest {
 protected:
  void SetUp() override { open(Device::Cpu); }

  Index between(Index least, Index most) { return least + static_cast<Index>(random_() % (most - least + 1)); }

  Operand draw(Index rows, Index cols, bool ordinary) {
    Operand operand = strided(Memory::Host, arena_.data(), rows, cols, between(-4, 4), between(-9, 9)).operand();
    if (ordinary) {
      const bool by_rows = between(0, 1) == 0;
      operand.row_stride = by_rows ? cols + between(0, 5) : 1;
      operand.col_stride = by_rows ? 1 : rows + between(0, 5);
    } else {
      operand.batch_stride = between(-20, 20);
    }
    operand.offset = kArenaSize / 2 + between(0, 24);
    return operand;
  }

  /// Compares the verdicts on C = A B, where A and C lie in one arena.
  void compare(bool ordinary) {
    int refusals = 0;
    for (int i = 0; i < kDraws; ++i) {
      const Index m = between(1, 5);
      const Index n = between(1, 5);
      const Index k = between(1, 5);
      Operand a = draw(m, k, ordinary);
      Operand c = draw(m, n, ordinary);
      if (!ordinary) a.count = c.count = between(1, 2);
      bool refused = false;
      try {
        detail::explain(context(), {.a = a, .b = column_major(Memory::Host, apart_.data(), k, n).operand(), .c = c});
      } catch (const InvalidArgument&) {
        refused = true;
        ++refusals;
      }
      if (!ordinary && !refused) continue;
      ASSERT_EQ(refused, clashes(c, a)) << "offset, shape and strides: C " << layout_of(c) << ", A " << layout_of(a);
    }
    EXPECT_TRUE(refusals > kDraws / 10 && refusals < kDraws - kDraws / 10) << refusals;
  }

 private:
  std::mt19937 random_{1};  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  std::vector<float> arena_ = std::vector<float>(kArenaSize);
  std::vector<float> apart_ = std::vector<float>(kArenaSize);
};

TEST_F(OverlapOnCpu, IsExactForOrdinaryLayouts) { compare(true); }
TEST_F(OverlapOnCpu, RaisesNoFalseAlarmOnAnyStrides) { compare(false); }

}  // namespace
}  // namespace blasalt::test
