// The mathematics of rotg and rotmg, for host and device code alike. Every type is worked in double.
#pragma once

#include <algorithm>
#include <cmath>

#include "blasalt/detail/tasks.hpp"

namespace blasalt::detail {

namespace rotations {

template <class Real>
constexpr double read(const void* address, int index = 0) {
  return static_cast<const Real*>(address)[index];
}

template <class Real>
constexpr void write(void* address, double value, int index = 0) {
  static_cast<Real*>(address)[index] = static_cast<Real>(value);
}

/// (x, y) = unit * length * (cos, sin). The length is within [1, 2), so that nothing overflows or underflows.
struct Polar {
  double unit = 0;
  double length = 1;
  double cos = 1;
  double sin = 0;

  constexpr Polar(double x, double y) {
    if (x == 0 && y == 0) return;
    unit = std::max(std::abs(x), std::abs(y));
    x /= unit;
    y /= unit;
    length = std::sqrt(x * x + y * y);
    cos = x / length;
    sin = y / length;
  }
};

template <class Real>
constexpr void set_up_real(const RotationSetup& task) {
  const double a = read<Real>(task.a);
  const double b = read<Real>(task.b);
  const bool a_larger = std::abs(a) > std::abs(b);
  const double sign = (a_larger ? a : b) < 0 ? -1 : 1;
  const Polar polar(sign * a, sign * b);
  const double c = b == 0 ? 1 : a == 0 ? 0 : polar.cos;
  const double s = b == 0 ? 0 : a == 0 ? 1 : polar.sin;
  write<Real>(task.a, b == 0 ? a : a == 0 ? b : sign * polar.unit * polar.length);
  write<Real>(task.b, a_larger || b == 0 ? s : static_cast<Real>(c) == 0 ? 1 : 1 / c);
  write<Real>(task.c, c);
  write<Real>(task.s, s);
}

template <class Real>
constexpr void set_up_complex(const RotationSetup& task) {
  const auto finish = [&](double c, double s_re, double s_im, double r_re, double r_im) {
    write<Real>(task.c, c);
    write<Real>(task.s, s_re);
    write<Real>(task.s, s_im, 1);
    write<Real>(task.a, r_re);
    write<Real>(task.a, r_im, 1);
  };
  const double a_re = read<Real>(task.a);
  const double a_im = read<Real>(task.a, 1);
  const double b_re = read<Real>(task.b);
  const double b_im = read<Real>(task.b, 1);
  if (a_re == 0 && a_im == 0) return finish(0, 1, 0, b_re, b_im);
  if (b_re == 0 && b_im == 0) return finish(1, 0, 0, a_re, a_im);

  const Polar a(a_re, a_im);
  const Polar b(b_re, b_im);
  const double unit = std::max(a.unit, b.unit);
  const Polar moduli(a.unit / unit * a.length, b.unit / unit * b.length);
  const double norm = moduli.unit * moduli.length;
  finish(moduli.cos, moduli.sin * (a.cos * b.cos + a.sin * b.sin), moduli.sin * (a.sin * b.cos - a.cos * b.sin),
         a.cos * norm * unit, a.sin * norm * unit);
}

/// mantissa * 2^exponent, in which a product of a few doubles neither overflows nor underflows.
template <class Mantissa = double>
struct Unbounded {
  int exponent = 0;
  Mantissa mantissa = 1;

  [[nodiscard]] constexpr Unbounded times(Mantissa factor) const {
    int shift = 0;
    const Mantissa fraction = std::frexp(factor, &shift);
    return {.exponent = exponent + shift, .mantissa = mantissa * fraction};
  }

  [[nodiscard]] constexpr Mantissa over(const Unbounded& divisor) const {
    return std::ldexp(mantissa / divisor.mantissa, exponent - divisor.exponent);
  }
};

/// rotm's flags, which say what entries of H are implied.
inline constexpr double kIdentity = -2;
inline constexpr double kFull = -1;
inline constexpr double kUnitDiagonal = 0;
inline constexpr double kUnitAntidiagonal = 1;

/// H, with its implied entries too, and the weights and first component after it. All zero where there is no such H.
struct Modified {
  double flag = kFull;
  double h[2][2] = {};
  double d[2] = {};
  double x1 = 0;
};

/// The H that takes (x1, y1), weighted by the square roots of d1 >= 0 and d2, to a multiple of (1, 0).
constexpr Modified eliminate(double d1, double d2, double x1, double y1) {
  const auto p1 = Unbounded<>{}.times(d1).times(x1);
  const auto p2 = Unbounded<>{}.times(d2).times(y1);
  const auto q1 = p1.times(x1);
  const auto q2 = p2.times(y1);
  const double ratio = q1.over(q2);
  if (ratio > 1 || ratio < -1) {
    const double u = 1 + q2.over(q1);
    if (u <= 0) return {};
    return {.flag = kUnitDiagonal, .h = {{1, p2.over(p1)}, {-y1 / x1, 1}}, .d = {d1 / u, d2 / u}, .x1 = x1 * u};
  }
  if (d2 < 0) return {};
  const double u = 1 + ratio;
  return {.flag = kUnitAntidiagonal, .h = {{p1.over(p2), 1}, {-1, x1 / y1}}, .d = {d2 / u, d1 / u}, .x1 = y1 * u};
}

/// Brings a finite, nonzero weight near 1, at the expense of its row of H.
constexpr void rescale(Modified& result, int row) {
  constexpr double kStep = 4096;
  double& weight = result.d[row];
  while (weight != 0 && std::isfinite(weight)) {
    const bool small = std::abs(weight) <= 1 / (kStep * kStep);
    if (!small && std::abs(weight) < kStep * kStep) return;
    const double factor = small ? 1 / kStep : kStep;
    result.flag = kFull;
    weight /= factor * factor;
    for (double& entry : result.h[row]) entry *= factor;
    if (row == 0) result.x1 *= factor;
  }
}

template <class Real>
constexpr void set_up_modified(const RotationSetup& task) {
  const double d1 = read<Real>(task.d1);
  const double d2 = read<Real>(task.d2);
  const double y1 = read<Real>(task.y1);
  const bool negative = d1 < 0;
  if (!negative && (d2 == 0 || y1 == 0)) return write<Real>(task.parameters, kIdentity);

  Modified result = negative ? Modified{} : eliminate(d1, d2, read<Real>(task.x1), y1);
  rescale(result, 0);
  rescale(result, 1);
  write<Real>(task.d1, result.d[0]);
  write<Real>(task.d2, result.d[1]);
  write<Real>(task.x1, result.x1);
  write<Real>(task.parameters, result.flag);
  for (int j = 0; j < 2; ++j) {
    for (int i = 0; i < 2; ++i) {
      const bool implied = result.flag == (i == j ? kUnitDiagonal : kUnitAntidiagonal);
      if (!implied) write<Real>(task.parameters, result.h[i][j], 1 + i + 2 * j);
    }
  }
}

template <class Real>
constexpr void set_up(const RotationSetup& task) {
  if (task.modified) {
    set_up_modified<Real>(task);
  } else if (is_complex(task.type)) {
    set_up_complex<Real>(task);
  } else {
    set_up_real<Real>(task);
  }
}

}  // namespace rotations

/// rotg, or rotmg if `modified`. Call it where the task's numbers live.
///
/// rotg finds c and s that take (a, b) to (r, 0), and leaves r in a. A real r is signed like the larger input, and b
/// becomes s if |a| > |b|, else 1 / c, or 1 if c = 0. A complex r has a's phase, and b stays as it is.
/// rotmg writes the flag and only those entries of H that the flag does not imply.
constexpr void set_up_rotation(const RotationSetup& task) {
  if (is_single(task.type)) {
    rotations::set_up<float>(task);
  } else {
    rotations::set_up<double>(task);
  }
}

}  // namespace blasalt::detail
