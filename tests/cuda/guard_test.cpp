// The split engine's guard, against a model of the split on the CPU: whatever it accepts must keep its bound.
#include <cuda_fp16.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <random>
#include <vector>

#include "cuda/product/split_guard.hpp"

namespace blasalt::gpu {
namespace {

constexpr int kLength = 1024;
using Line = std::vector<float>;

LineTop top_of(const Line& line) {
  LineTop top{};
  for (const float entry : line) top.include(entry);
  return top;
}

LineSummary summary_of(const Line& line) {
  const LineTop top = top_of(line);
  Census census{};
  for (const float entry : line) census.count(entry, entry * top.scale());
  return summarize(top, census, static_cast<int>(line.size()));
}

bool accepted(const Line& a, const Line& b) {
  return split_is_safe(summary_of(a), summary_of(b), static_cast<int>(a.size()));
}

/// What converting to high + low costs the product through underflow, in roundoffs of |a|.|b|.
double underflow_error(const Line& a, const Line& b) {
  const auto loss = [](float scaled) {
    const float rest = scaled - __half2float(__float2half(scaled));
    return std::abs(scaled) < kTinyBelow ? std::abs(double{rest} - __half2float(__float2half(rest))) : 0.0;
  };
  const float scale_a = top_of(a).scale();
  const float scale_b = top_of(b).scale();
  double error = 0;
  double size = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const float x = a[i] * scale_a;
    const float y = b[i] * scale_b;
    error += loss(x) * std::abs(y) + loss(y) * std::abs(x);
    size += std::abs(double{x} * y);
  }
  return error / size / (std::numeric_limits<float>::epsilon() / 2);
}

class Guard : public testing::Test {
 protected:
  /// Normal numbers, each times factor(index).
  Line line(const std::function<double(int)>& factor = [](int) { return 1.0; }) {
    Line result(kLength);
    for (int i = 0; i < kLength; ++i) result[i] = static_cast<float>(normal(random) * factor(i));
    return result;
  }
  Line scaled(double factor) {
    return line([=](int) { return factor; });
  }
  int between(int low, int high) { return std::uniform_int_distribution(low, high)(random); }

  std::mt19937 random{1};  // NOLINT(bugprone-random-generator-seed): the cases must repeat
  std::normal_distribution<double> normal;
};

TEST_F(Guard, AcceptsOrdinaryData) {
  EXPECT_TRUE(accepted(line(), line()));
  EXPECT_TRUE(accepted(scaled(0x1p-70), scaled(0x1p90)));
  EXPECT_TRUE(accepted(line([&](int) { return between(0, 1); }), line()));     // rectified
  EXPECT_TRUE(accepted(line([](int i) { return i < kLength / 8; }), line()));  // an early row of a triangle
  EXPECT_TRUE(accepted(scaled(0), line()));
}

TEST_F(Guard, RejectsWhatTheSplitWouldSpoil) {
  const auto with_entry = [&](float value) {
    Line result = line();
    result[7] = value;
    return result;
  };
  EXPECT_FALSE(accepted(with_entry(std::numeric_limits<float>::infinity()), line()));
  EXPECT_FALSE(accepted(scaled(0), with_entry(std::numeric_limits<float>::quiet_NaN())));
  EXPECT_FALSE(accepted(scaled(0x1p-130), scaled(0x1p100)));           // subnormal
  EXPECT_FALSE(accepted(scaled(0x1p-70), scaled(0x1p-70)));            // the product of the scales underflows,
  EXPECT_FALSE(accepted(scaled(0x1p90), scaled(0x1p90)));              // or overflows
  EXPECT_FALSE(accepted(line([](int i) { return i == 5; }), line()));  // must come out exact
  EXPECT_FALSE(accepted(line([](int i) { return i % 2; }), line([](int i) { return 1 - i % 2; })));  // may never meet
  EXPECT_FALSE(accepted(line([&](int) { return std::exp2(between(-20, 20)); }), line()));
  EXPECT_FALSE(accepted(with_entry(100), with_entry(100)));  // one product outweighs the rest
}

// The worst pair for the bound: the tiny entries of one line lose all that they can, and meet the other's largest,
// while all other products are as small as large ones may be.
TEST_F(Guard, KeepsUnderflowWithinOneRoundoff) {
  constexpr float kTop = 32767;
  constexpr float kWorstTiny = 0x1.ffp-26F;
  int passed = 0;
  double worst = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    const int length = 1 << between(10, 15);
    const int tiny = between(1, length >> between(1, 9));
    Line a(length, kLargeFrom);
    Line b(length, kLargeFrom);
    std::fill_n(a.begin(), tiny, kWorstTiny);
    std::fill_n(b.begin(), tiny, kTop);
    // Further pairs of a largest entry and a zero raise the means, and so get past the test of the peak.
    for (int i = tiny, end = tiny + 2 * between(1, length / 8); i < end; ++i) {
      a[i] = i % 2 == 0 ? kTop : 0;
      b[i] = kTop - a[i];
    }
    if (!accepted(a, b)) continue;
    ++passed;
    worst = std::max(worst, underflow_error(a, b));
  }
  EXPECT_GT(passed, 100);
  EXPECT_LE(worst, 1.0);
  EXPECT_GT(worst, 0.5) << "the cases no longer come near the bound";
}

}  // namespace
}  // namespace blasalt::gpu
