// Dividing by a diagonal entry, and knowing when its reciprocal may stand in.
#pragma once

#include "cuda/numbers.cuh"

namespace blasalt::gpu::solve {

template <class T>
__device__ __forceinline__ T negated(T x) {
  if constexpr (kIsComplex<T>) {
    return {-x.re, -x.im};
  } else {
    return -x;
  }
}

/// |re| + |im|.
template <class T>
__device__ __forceinline__ RealOf<T> magnitude(T x) {
  if constexpr (kIsComplex<T>) {
    return fabs(x.re) + fabs(x.im);
  } else {
    return fabs(x);
  }
}

/// x / y by Smith's method, which squares nothing. Its sums can still overflow or underflow at the ends of the range.
template <class Real>
__device__ __forceinline__ Complex<Real> smith_quotient(Complex<Real> x, Complex<Real> y) {
  if (fabs(y.re) < fabs(y.im)) {
    x = {x.im, -x.re};
    y = {y.im, -y.re};
  }
  const Real ratio = y.im == 0 ? 0 : y.im / y.re;
  const Real divisor = fma(y.im, ratio, y.re);
  return {fma(x.im, ratio, x.re) / divisor, fma(-x.re, ratio, x.im) / divisor};
}

/// x / y, which overflows or underflows only if the result does.
template <class T>
__device__ __forceinline__ T quotient(T x, T y) {
  if constexpr (kIsComplex<T>) {
    const auto exponent_of = [](T z) {
      int exponent = 0;
      frexp(fmax(fabs(z.re), fabs(z.im)), &exponent);
      return exponent;
    };
    const auto shifted = [](T z, int exponent) { return T{ldexp(z.re, exponent), ldexp(z.im, exponent)}; };
    if (y.im == 0) return {x.re / y.re, x.im / y.re};
    const int up = exponent_of(x);
    const int down = exponent_of(y);
    return shifted(smith_quotient(shifted(x, -up), shifted(y, -down)), up - down);
  } else {
    return x / y;
  }
}

/// Divides one column by its diagonal entry, ahead of time, and notes whether that lost anything to the exponent's
/// range. If so, the results are not to be used.
template <class T>
class Scaler {
 public:
  __device__ T reciprocal(T diagonal) {
    const Real size = magnitude(diagonal);
    safe_ &= size >= kTiny && size <= kHuge;
    if constexpr (kIsComplex<T>) {
      return smith_quotient(T{1}, diagonal);
    } else {
      return 1 / diagonal;
    }
  }

  /// -entry / diagonal.
  __device__ T multiplier(T entry, T reciprocal) {
    const T result = scale(negated(reciprocal), entry);
    const Real size = magnitude(result);
    safe_ &= (size >= kTiny || size >= magnitude(entry)) && size <= kHuge;
    return result;
  }

  [[nodiscard]] __device__ bool safe() const { return safe_; }

 private:
  using Real = RealOf<T>;
  static constexpr Real kTiny = 4 * std::numeric_limits<Real>::min();
  static constexpr Real kHuge = 1 / kTiny;

  bool safe_ = true;
};

}  // namespace blasalt::gpu::solve
