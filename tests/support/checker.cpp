#include "support/checker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <numeric>
#include <set>
#include <vector>

#include "support/entries.hpp"
#include "support/fill.hpp"
#include "support/parallel.hpp"

namespace blasalt::test {
namespace {

using detail::Operand;

constexpr double kRoundoffs = 12;
constexpr double kRoundoffsPerRootK = 4;
/// Half's one last rounding, with room for the bias of tensor cores, which truncate their sums.
constexpr double kHalfRounding = 1.125 * 0x1p-11;
constexpr double kHalfUnderflow = 0x1p-25;

constexpr Index kMostTermsJudgedWhole = Index{1} << 22U;
constexpr Index kBand = 64;
constexpr Index kTile = 128;
constexpr Index kNarrow = 16;  // so few columns cost no more to judge than samples would
constexpr Index kScatter = 13;

/// The columns [first, last), which are judged by their sum under random signs.
struct Probe {
  Index first;
  Index last;
};

std::vector<Probe> bands(Index columns, Index width) {
  std::vector<Probe> probes;
  for (Index first = 0; first < columns; first += width) probes.push_back({first, std::min(first + width, columns)});
  return probes;
}

std::vector<Probe> samples(Index columns, std::uint64_t seed) {
  std::set<Index> chosen{0, kTile - 1, kTile, special_line(columns), std::max<Index>(columns - 2, 0), columns - 1};
  for (const auto [first, last] : bands(columns, kTile)) {
    chosen.insert(first + static_cast<Index>(mixed(seed, first) % (last - first)));
  }
  std::vector<Probe> probes;
  for (const Index column : chosen) {
    if (column < columns) probes.push_back({column, column + 1});
  }
  return probes;
}

/// A real sum, and the sum of its terms' magnitudes.
template <class Real>
struct Sum {
  Real value = 0;
  Real size = 0;

  Sum operator+(Sum other) const { return {value + other.value, size + other.size}; }
  Sum operator-(Sum other) const { return {value - other.value, size + other.size}; }
  Sum operator*(Sum other) const { return {value * other.value, size * other.size}; }
};

template <class Real>
Sum<Real> term(double value) {
  return {value, std::abs(value)};
}

/// A signed sum of rows. A real row has no imaginary half.
template <class Real>
struct Line {
  std::vector<Sum<Real>> re;
  std::vector<Sum<Real>> im;

  void assign(const Operand& operand, Index matrix, Probe rows, std::vector<Value>& scratch) {
    re.assign(operand.cols, {});
    im.assign(is_complex(operand.type) ? operand.cols : 0, {});
    scratch.resize(operand.cols);
    for (Index row = rows.first; row < rows.last; ++row) {
      read_row(operand, matrix, row, scratch);
      const double sign = row == rows.first || mixed(0, row) % 2 == 0 ? 1 : -1;
      for (std::size_t j = 0; j < re.size(); ++j) re[j] = re[j] + term<Real>(sign * scratch[j].real());
      for (std::size_t j = 0; j < im.size(); ++j) im[j] = im[j] + term<Real>(sign * scratch[j].imag());
    }
  }
};

template <class Real>
Sum<Real> dot(const std::vector<Sum<Real>>& x, const std::vector<Sum<Real>>& y) {
  return std::transform_reduce(x.begin(), x.end(), y.begin(), Sum<Real>{});
}

/// `Work` is the type that the library sums in, and `Real` the reference's.
template <class Work, class Real>
class Checker {
 public:
  explicit Checker(const Case& test) : test_(test), depth_(test.alpha == 0.0 ? 0 : test.k) {}

  std::string wrong_entry(const Outcome& outcome) {
    const Outcome flipped{outcome.b.transposed(), outcome.a.transposed(), outcome.old_c.transposed(),
                          outcome.new_c.transposed()};
    const Index terms = test_.m * test_.n * std::max<Index>(depth_, 1);
    const bool whole = terms * test_.count <= kMostTermsJudgedWhole || std::min(test_.m, test_.n) <= kNarrow;
    parallel_for(test_.count, terms, [&](Index first, Index last) {
      for (Index matrix = first; matrix < last; ++matrix) {
        if (whole) {
          const bool flip = test_.m < test_.n;
          judge(flip ? flipped : outcome, flip, matrix, bands(std::min(test_.m, test_.n), 1));
          continue;
        }
        std::vector<Probe> columns = samples(test_.n, mixed(test_.seed, matrix));
        std::ranges::copy(bands(test_.n, kBand), std::back_inserter(columns));
        judge(outcome, false, matrix, columns);
        judge(flipped, true, matrix, samples(test_.m, mixed(~test_.seed, matrix)));
      }
    });
    return fault_;
  }

 private:
  struct Complex {
    Sum<Real> re;
    Sum<Real> im;
  };

  /// B, the old C and the new C, each summed over a probe's columns.
  struct Columns {
    Line<Real> b;
    Line<Real> old_c;
    Line<Real> new_c;
  };

  [[nodiscard]] bool complex() const { return is_complex(test_.type); }

  [[nodiscard]] Complex entry(const Line<Real>& line, Index i) const {
    return {line.re[i], complex() ? line.im[i] : Sum<Real>{}};
  }

  [[nodiscard]] Complex times(Value factor, Complex z) const {
    const Sum<Real> re = term<Real>(factor.real());
    const Sum<Real> im = term<Real>(factor.imag());
    return complex() ? Complex{re * z.re - im * z.im, re * z.im + im * z.re} : Complex{re * z.re, {}};
  }

  [[nodiscard]] Complex reference(const Line<Real>& a, const Columns& columns, Index i) const {
    const Complex kept = test_.beta == 0.0 ? Complex{} : times(test_.beta, entry(columns.old_c, i));
    if (depth_ == 0) return kept;
    const Line<Real>& b = columns.b;
    const Complex added = times(
        test_.alpha, {dot(a.re, b.re) - dot(a.im, b.im), complex() ? dot(a.re, b.im) + dot(a.im, b.re) : Sum<Real>{}});
    return {added.re + kept.re, added.im + kept.im};
  }

  [[nodiscard]] Real tolerance(Sum<Real> computed, Sum<Real> expected, Index entries) const {
    if (is_exact(test_)) return 0;
    const bool half = test_.type == ElementType::Float16;
    const auto terms = static_cast<double>(complex() ? 2 * depth_ : depth_);
    const double growth = half || !cancels_evenly(test_.fill) ? kRoundoffsPerRootK * std::sqrt(terms) : 0;
    const Real roundoff = std::numeric_limits<Work>::epsilon() / 2;
    const Real underflow = (terms + kRoundoffs) * Real{std::numeric_limits<Work>::denorm_min()};
    const Real sum = (kRoundoffs + growth) * roundoff * expected.size + entries * underflow;
    return half ? sum + kHalfRounding * computed.size + entries * kHalfUnderflow : sum;
  }

  /// Whether an Inf becomes a NaN in a complex product, or in a sum over a band, depends on the order of operations.
  [[nodiscard]] bool agrees(Sum<Real> computed, Sum<Real> expected, Index entries) const {
    if (std::isfinite(expected.value)) {
      return std::isfinite(computed.value) &&
             std::abs(computed.value - expected.value) <= tolerance(computed, expected, entries);
    }
    if (complex() || entries > 1) return !std::isfinite(computed.value);
    return std::isnan(expected.value) ? std::isnan(computed.value) : computed.value == expected.value;
  }

  void report(bool flipped, Index matrix, Index i, Probe probe, Complex computed, Complex expected) {
    if (failed_.exchange(true)) return;
    const Index entries = probe.last - probe.first;
    const bool real = !agrees(computed.re, expected.re, entries);
    const Sum<Real> got = real ? computed.re : computed.im;
    const Sum<Real> want = real ? expected.re : expected.im;
    const std::string row = std::to_string(i);
    const std::string column =
        entries == 1 ? std::to_string(probe.first) : fmt::format("sum of {}..{}", probe.first, probe.last - 1);
    fault_ = fmt::format("{}C[{}]({}, {}) is {:.9g}, not {:.9g} within {:.2g}", real ? "" : "Im ", matrix,
                         flipped ? column : row, flipped ? row : column, got.value, want.value,
                         tolerance(got, want, entries));
  }

  /// Judges every row of one matrix on each probe.
  void judge(const Outcome& outcome, bool flipped, Index matrix, const std::vector<Probe>& probes) {
    const Index rows = outcome.new_c.rows;
    const Index count = std::ssize(probes);
    std::vector<Columns> sums(probes.size());
    // Wide probes come last, so threads take their probes in a scattered order.
    const Index scatter = std::gcd(count, kScatter) == 1 ? kScatter : 1;
    parallel_for(count, (probes.back().last - probes.back().first) * (depth_ + rows), [&](Index first, Index last) {
      std::vector<Value> scratch;
      for (Index turn = first; turn < last; ++turn) {
        const Index p = turn * scatter % count;
        if (depth_ > 0) sums[p].b.assign(outcome.b.transposed(), matrix, probes[p], scratch);
        if (test_.beta != 0.0) sums[p].old_c.assign(outcome.old_c.transposed(), matrix, probes[p], scratch);
        sums[p].new_c.assign(outcome.new_c.transposed(), matrix, probes[p], scratch);
      }
    });
    parallel_for(rows, count * (depth_ + 1), [&](Index first, Index last) {
      std::vector<Value> scratch;
      Line<Real> a;
      for (Index i = first; i < last && !failed_; ++i) {
        if (depth_ > 0) a.assign(outcome.a, matrix, {i, i + 1}, scratch);
        for (Index p = 0; p < count; ++p) {
          const Index entries = probes[p].last - probes[p].first;
          const Complex computed = entry(sums[p].new_c, i);
          const Complex expected = reference(a, sums[p], i);
          if (!agrees(computed.re, expected.re, entries) || !agrees(computed.im, expected.im, entries)) {
            report(flipped, matrix, i, probes[p], computed, expected);
          }
        }
      }
    });
  }

  Case test_;
  Index depth_;
  std::atomic<bool> failed_ = false;
  std::string fault_;
};

}  // namespace

std::string wrong_entry(const Case& test, const Outcome& outcome) {
  if (outcome.new_c.empty()) return {};
  if (test.type == ElementType::Float64 || test.type == ElementType::Complex64) {
    return Checker<double, long double>(test).wrong_entry(outcome);
  }
  return Checker<float, double>(test).wrong_entry(outcome);
}

}  // namespace blasalt::test
