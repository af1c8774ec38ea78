// What alpha and beta mean to a kernel. Either may be on the device, so only the kernel can tell what stays unread.
#pragma once

#include "cuda/numbers.cuh"
#include "cuda/product/job.hpp"

namespace blasalt::gpu {

/// Whether A and B stay unread.
template <class T>
__device__ __forceinline__ bool adds_nothing(const Job& job) {
  return job.k() == 0 || is_zero(value_of<T>(job.alpha));
}

template <class Sum>
struct Scaling {
  Sum alpha;
  Sum beta;

  [[nodiscard]] __device__ bool reads_c() const { return !is_zero(beta); }

  /// sum + beta old, where `sum` has been scaled by alpha.
  template <class Out>
  [[nodiscard]] __device__ __forceinline__ Out add_old(Sum sum, Out old) const {
    return static_cast<Out>(sum + scale(beta, static_cast<Sum>(old)));
  }

  /// The new entry of C. `old` counts only if reads_c().
  template <class Out>
  [[nodiscard]] __device__ __forceinline__ Out apply(Sum sum, Out old) const {
    return reads_c() ? add_old(scale(alpha, sum), old) : static_cast<Out>(scale(alpha, sum));
  }
};

template <class T>
__device__ __forceinline__ Scaling<SumOf<T>> final_scaling(const Job& job) {
  return {.alpha = job.k() == 0 ? SumOf<T>{} : value_of<T>(job.alpha), .beta = value_of<T>(job.beta)};
}

/// A slice's sums are stored as they are.
template <class T>
__device__ __forceinline__ Scaling<SumOf<T>> scaling_of(const Job& job) {
  return job.slices > 1 ? Scaling<SumOf<T>>{.alpha = SumOf<T>{1}, .beta = SumOf<T>{}} : final_scaling<T>(job);
}

}  // namespace blasalt::gpu
