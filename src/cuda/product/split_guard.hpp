// Decides where the split engine is as accurate as float arithmetic. docs/accuracy.md gives the reasoning.
//
// Each line of A and B is scaled by a power of two, so that its largest magnitude lies in [2^14, 2^15), and each entry
// is then written as two halves, high + low. That costs an entry at most 2^-23 of itself, or, if it is *tiny* (not
// zero, and under 1/2), at most 2^-25 outright. An entry of 32 or more is *large*.
//
// If lines a and b of length k have p_a and p_b large entries, then at least c = p_a + p_b - k of their products have
// two large factors, so |a|.|b| >= 2^10 c. Their t tiny entries move a.b by at most 2^-25 * 2^15 * t. That is within
// one float roundoff of |a|.|b| if 16 t <= c. Zeros cost nothing, so sparse and triangular lines pass beside dense ones.
#pragma once

#include <cstdint>
#include <limits>

#include "cuda/integers.hpp"

namespace blasalt::gpu {

inline constexpr int kScaledTopExponent = 14;
inline constexpr float kTinyBelow = 0.5F;
inline constexpr float kLargeFrom = 32.0F;
inline constexpr int kLargeProductsPerTinyEntry = 16;

/// A split product is a few roundoffs off where a float product is at most one. Only a long sum earns that back.
inline constexpr int kFewestLargeProducts = 64;
/// Nor does a sum that one product dominates. The largest possible may be this share of the typical large ones' total.
inline constexpr int kLargeProductsPerPeak = 2;

/// The scales, and each product of two of them, must be normal floats.
inline constexpr int kLowestExponent = std::numeric_limits<float>::min_exponent - 1;
inline constexpr int kHighestExponent = std::numeric_limits<float>::max_exponent - 1;

/// The worst case over some lines. The defaults describe lines of zeros, which are exact beside anything finite.
struct alignas(kVectorBytes) LineSummary {
  static constexpr int kUnusable = 1 << 29;

  int not_large = 0;  // entries that are not large; kUnusable for a line that cannot be scaled
  int tiny = 0;
  int peak = 0;  // the largest magnitude over the mean of the large ones, rounded up
  std::int16_t lowest_exponent = kHighestExponent - kLowestExponent;  // of the scale that undoes the scaling
  std::int16_t highest_exponent = kLowestExponent - kHighestExponent;
};

/// Whether every line that `a` describes may meet every line that `b` does, over `length` real entries.
constexpr bool split_is_safe(const LineSummary& a, const LineSummary& b, int length) {
  const std::int64_t large_products = length - a.not_large - b.not_large;
  return large_products >= kFewestLargeProducts &&
         large_products >= std::int64_t{kLargeProductsPerTinyEntry} * (a.tiny + b.tiny) &&
         large_products >= std::int64_t{kLargeProductsPerPeak} * a.peak * b.peak &&
         a.lowest_exponent + b.lowest_exponent >= kLowestExponent &&
         a.highest_exponent + b.highest_exponent <= kHighestExponent;
}

}  // namespace blasalt::gpu
