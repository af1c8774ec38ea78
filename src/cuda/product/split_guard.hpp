// Decides where the split engine is as accurate as float arithmetic. docs/accuracy.md gives the reasoning.
//
// Each line of A and B is scaled by a power of two, so that its largest magnitude lies in [2^14, 2^15), and each entry
// is then written as two halves, high + low. That costs an entry at most 2^-23 of itself, or, if it is *tiny* (not
// zero, and under 1/2), at most 2^-25 outright. An entry of 32 or more is *large*.
//
// If lines a and b of length k have p_a and p_b large entries, then at least c = p_a + p_b - k of their products have
// two large factors, so |a|.|b| >= 2^10 c. Their t tiny entries move a.b by at most 2^-25 * 2^15 * t. That is within
// one float roundoff of |a|.|b| if 16 t <= c. Zeros cost nothing, so sparse and triangular lines pass beside dense
// ones.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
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

/// A line's largest magnitude, as bits: these order as the magnitudes do, with Inf and NaN on top.
struct LineTop {
  static constexpr unsigned kFractionBits = std::numeric_limits<float>::digits - 1;
  std::uint32_t bits;

  constexpr void include(float entry) { bits = std::max(bits, std::bit_cast<std::uint32_t>(std::abs(entry))); }
  [[nodiscard]] constexpr float value() const { return std::bit_cast<float>(bits); }

  /// That of the power of two which undoes the scaling.
  [[nodiscard]] constexpr int exponent() const {
    return static_cast<int>(bits >> kFractionBits) - kHighestExponent - kScaledTopExponent;
  }
  [[nodiscard]] constexpr bool scalable() const {
    return exponent() >= kLowestExponent && exponent() + kScaledTopExponent <= kHighestExponent;
  }
  [[nodiscard]] constexpr float scale() const { return scalable() ? power_of_two(-exponent()) : 0.0F; }
  [[nodiscard]] constexpr float unscale() const { return scalable() ? power_of_two(exponent()) : 0.0F; }

  static constexpr float power_of_two(int exponent) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(exponent + kHighestExponent) << kFractionBits);
  }
};

/// Counts a line's entries once its scale is known.
struct Census {
  int large;
  int tiny;
  float large_sum;

  constexpr void count(float entry, float scaled) {
    if (std::abs(scaled) >= kLargeFrom) add({.large = 1, .tiny = 0, .large_sum = std::abs(scaled)});
    if (std::abs(scaled) < kTinyBelow && entry != 0) ++tiny;
  }

  constexpr void add(const Census& other) {
    large += other.large;
    tiny += other.tiny;
    large_sum += other.large_sum;
  }
};

/// The worst case over some lines. The defaults describe lines of zeros, which are exact beside anything finite.
struct alignas(kVectorBytes) LineSummary {
  static constexpr int kUnusable = 1 << 29;

  int not_large = 0;  // entries that are not large; kUnusable for a line that cannot be scaled
  int tiny = 0;
  int peak = 0;  // the largest magnitude over the mean of the large ones, rounded up
  std::int16_t lowest_exponent = kHighestExponent - kLowestExponent;  // of the scale that undoes the scaling
  std::int16_t highest_exponent = kLowestExponent - kHighestExponent;
};

constexpr LineSummary summarize(LineTop top, const Census& census, int length) {
  if (top.bits == 0) return {};
  if (!top.scalable()) return {.not_large = LineSummary::kUnusable};
  const float peak = top.value() * top.scale() * static_cast<float>(census.large) / census.large_sum;
  return {.not_large = length - census.large,
          .tiny = census.tiny,
          .peak = static_cast<int>(std::ceil(peak)),
          .lowest_exponent = static_cast<std::int16_t>(top.exponent()),
          .highest_exponent = static_cast<std::int16_t>(top.exponent())};
}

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
