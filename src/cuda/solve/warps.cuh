// How the lanes of a warp, and the warps of a block, reach one another.
#pragma once

#include "cuda/launch.cuh"
#include "cuda/numbers.cuh"

namespace blasalt::gpu::solve {

template <class T>
__device__ __forceinline__ T from_lane(int lane, T x) {
  if constexpr (kIsComplex<T>) {
    return {from_lane(lane, x.re), from_lane(lane, x.im)};
  } else {
    return __shfl_sync(kWholeWarp, x, lane);
  }
}

/// x, which is the same in every lane, and now the compiler knows it. Where it fears that lanes part ways, it compiles
/// a chain of shuffles into much slower code.
template <class T>
__device__ __forceinline__ T uniform(T x) {
  return from_lane(0, x);
}

/// Barrier 0 belongs to __syncthreads().
inline constexpr int kFirstBarrier = 1;

/// Waits until `threads` threads, in whole warps, have reached one of the block's 16 barriers.
__device__ __forceinline__ void meet(int barrier, int threads) {
  asm volatile("bar.sync %0, %1;" ::"r"(barrier), "r"(threads) : "memory");
}

/// The block's dynamic shared memory, as one object.
template <class Shared>
__device__ __forceinline__ Shared& dynamic_shared() {
  static_assert(sizeof(Shared) <= kPortableSharedBytes);
  extern __shared__ uint4 memory[];
  return *reinterpret_cast<Shared*>(memory);
}

}  // namespace blasalt::gpu::solve
