#include "support/fill.hpp"

#include <cmath>
#include <limits>

namespace blasalt::test {
namespace {

/// Exponents of two, and other sizes, that suit a type's range.
struct Reach {
  int top;         ///< of the largest finite value
  int entry = 20;  ///< the widest scale of one entry
  int line = 40;   ///< and of a whole line
  int spike = 30;  ///< of an entry that dwarfs its line
  int imaginary = -50;
  double integer = 40;  ///< the largest whose sums stay exact for k in the thousands
};

constexpr Reach kHalfReach{.top = 15, .entry = 3, .line = 3, .spike = 12, .integer = 2};
constexpr Reach kFloatReach{.top = std::numeric_limits<float>::max_exponent - 1};
constexpr Reach kDoubleReach{.top = std::numeric_limits<double>::max_exponent - 1};

const Reach& reach_of(ElementType type) {
  if (type == ElementType::Float16) return kHalfReach;
  return is_single(type) ? kFloatReach : kDoubleReach;
}

/// In (-1, 1), with all of a double's bits.
double uniform(std::uint64_t hash) { return static_cast<double>(static_cast<std::int64_t>(hash)) * 0x1p-63; }

int exponent(std::uint64_t hash, int widest) { return static_cast<int>(hash % (2 * widest + 1)) - widest; }

Value scaled(Value value, int power) { return value * std::ldexp(1.0, power); }

}  // namespace

/// SplitMix64's finaliser.
std::uint64_t mixed(std::uint64_t hash, Index value) {
  hash += (static_cast<std::uint64_t>(value) + 1) * 0x9E3779B97F4A7C15U;
  hash = (hash ^ (hash >> 30U)) * 0xBF58476D1CE4E5B9U;
  hash = (hash ^ (hash >> 27U)) * 0x94D049BB133111EBU;
  return hash ^ (hash >> 31U);
}

Value entry_of(const Case& test, Side side, Index matrix, Index line, Index depth) {
  constexpr double kUnderTwo = 1.99;
  constexpr int kBelowNormal = 3;
  constexpr Index kSelectionStep = 7919;  // a prime, so the selected rows differ

  const std::uint64_t line_hash = mixed(mixed(mixed(test.seed, static_cast<Index>(side)), matrix), line);
  const std::uint64_t hash = mixed(line_hash, depth);
  const Value value(uniform(hash), uniform(mixed(hash, 0)));
  const std::uint64_t dice = mixed(hash, 1);
  const Reach& reach = reach_of(test.type);
  const bool left = side == Side::A;
  const bool special = line == special_line(left ? test.m : test.n);
  const Index own_depth = left ? test.k / 2 : test.k - 1;
  const Index other_depth = left ? test.k - 1 : test.k / 2;

  switch (side == Side::C ? Fill::Signed : test.fill) {
    case Fill::Signed:
      break;
    case Fill::Positive:
      return {std::abs(value.real()), std::abs(value.imag())};
    case Fill::WideRange:
      return scaled(value, exponent(dice, reach.entry));
    case Fill::ScaledLines:
      return scaled(value, exponent(line_hash, reach.line));
    case Fill::ScaledInner:
      return scaled(value, (left ? 1 : -1) * exponent(mixed(~test.seed, depth), reach.line));
    case Fill::Huge:
      return left ? scaled(kUnderTwo * value, reach.top) : scaled(value, -reach.spike);
    case Fill::Subnormal:
      return scaled(value, left ? -reach.top - kBelowNormal : reach.spike);
    case Fill::Underflow:
      return scaled(value, -reach.top / 2 - kBelowNormal);
    case Fill::Sparse:
      return left ? (dice % test.k < 2 ? value : 0) : scaled(value, exponent(dice, reach.entry / 2));
    case Fill::Triangular:
      return depth <= line ? value : 0;
    case Fill::ZeroLines:
      return line % 3 == 0 ? 0 : value;
    case Fill::AwkwardLine:
      if (depth == other_depth) return 0;
      return special && depth == own_depth ? scaled(1, reach.spike) : value;
    case Fill::TinyImaginary:
      return {value.real(), std::ldexp(value.imag(), reach.imaginary)};
    case Fill::NonFinite:
      if (!special || depth != own_depth) break;
      return left ? std::numeric_limits<double>::infinity() : std::numeric_limits<double>::quiet_NaN();
    case Fill::Permutation:
      return left ? Value(depth == (line + 1) * kSelectionStep % test.k ? 1 : 0) : value;
    case Fill::Integers:
      return {std::round(reach.integer * value.real()), std::round(reach.integer * value.imag())};
  }
  return value;
}

bool cancels_evenly(Fill fill) {
  return fill != Fill::Positive && fill != Fill::WideRange && fill != Fill::Sparse && fill != Fill::Triangular;
}

bool is_exact(const Case& test) {
  return (test.fill == Fill::Permutation || test.fill == Fill::Integers) && test.alpha == 1.0 && test.beta == 0.0;
}

}  // namespace blasalt::test
