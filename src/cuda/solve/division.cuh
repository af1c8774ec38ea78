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

/// Between these, a number and its reciprocal both have all their digits.
template <class T>
inline constexpr RealOf<T> kTiny = 4 * std::numeric_limits<RealOf<T>>::min();
template <class T>
inline constexpr RealOf<T> kHuge = 1 / kTiny<T>;

/// 1 / x, for a magnitude between kTiny and kHuge. A complex one goes by Smith's method, which squares nothing.
template <class T>
__device__ __forceinline__ T reciprocal_of(T x) {
  if constexpr (kIsComplex<T>) {
    const bool turned = fabs(x.re) < fabs(x.im);
    const auto larger = turned ? x.im : x.re;
    const auto smaller = turned ? x.re : x.im;
    const auto ratio = smaller == 0 ? 0 : smaller / larger;
    const auto factor = 1 / fma(smaller, ratio, larger);
    return turned ? T{ratio * factor, -factor} : T{factor, -ratio * factor};
  } else {
    return 1 / x;
  }
}

/// A diagonal entry, ready to divide by. Where its reciprocal is out of range, that is kept as two factors, of which
/// the second is a power of two. So a quotient overflows or underflows only if its true magnitude does.
template <class T>
class Divisor {
 public:
  Divisor() = default;
  __device__ explicit Divisor(T diagonal)
      : shift_(magnitude(diagonal) < kTiny<T>   ? kShift
               : magnitude(diagonal) > kHuge<T> ? 1 / kShift
                                                : 1),
        reciprocal_(reciprocal_of(scale(T{shift_}, diagonal))) {}

  [[nodiscard]] __device__ T divide(T x) const { return scale(T{shift_}, scale(reciprocal_, x)); }

  /// Whether reciprocal() is all of 1 / diagonal.
  [[nodiscard]] __device__ bool in_range() const { return shift_ == 1; }
  [[nodiscard]] __device__ T reciprocal() const { return reciprocal_; }

 private:
  static constexpr RealOf<T> kShift = 0x1p64;  // brings any subnormal number into range

  RealOf<T> shift_;
  T reciprocal_;
};

/// -entry / diagonal. Clears `safe` if the exponent's range cost it digits that the entry had.
template <class T>
__device__ __forceinline__ T multiplier(T entry, T reciprocal, bool& safe) {
  const T result = scale(negated(reciprocal), entry);
  const auto size = magnitude(result);
  safe &= (size >= kTiny<T> || size >= magnitude(entry)) && size <= kHuge<T>;
  return result;
}

}  // namespace blasalt::gpu::solve
