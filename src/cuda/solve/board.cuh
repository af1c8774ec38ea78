// Where a block posts its unknowns for the blocks after it.
#pragma once

#include "cuda/solve/warps.cuh"

namespace blasalt::gpu::solve {

/// A word for each part of each unknown, zero until it is posted. A word holds the complement of the number's bits,
/// so it is its own flag, and needs neither a fence nor a second load. The one NaN whose complement is zero is posted
/// as another NaN.
template <class T>
class Board {
 public:
  static constexpr std::size_t kCountersPerUnknown = sizeof(T) / sizeof(unsigned);
  static constexpr int kParts = kPartsOf<T>;
  using Bits = std::conditional_t<std::is_same_v<RealOf<T>, float>, unsigned, unsigned long long>;
  struct Parts {
    Bits at[kParts];
  };

  explicit Board(void* counters) : words_(static_cast<Bits*>(counters)) {}

  __device__ void post(Index i, T x) const {
    const auto parts = cuda::std::bit_cast<Parts>(x);
#pragma unroll
    for (int part = 0; part < kParts; ++part) words_[i * kParts + part] = max(~parts.at[part], Bits{1});
  }

  /// What the board shows of unknown i now.
  [[nodiscard]] __device__ Parts look(Index i) const {
    Parts parts;
#pragma unroll
    for (int part = 0; part < kParts; ++part) parts.at[part] = words_[i * kParts + part];
    return parts;
  }

  /// Unknown i, once every lane's is posted. An earlier look at it saves a load if it was in time.
  [[nodiscard]] __device__ T await(Index i, Parts seen) const {
    while (!in_whole_warp(seen.at[0] != 0 && seen.at[kParts - 1] != 0)) seen = look(i);
#pragma unroll
    for (int part = 0; part < kParts; ++part) seen.at[part] = ~seen.at[part];
    return cuda::std::bit_cast<T>(seen);
  }

  __device__ void erase(Index i) const {
#pragma unroll
    for (int part = 0; part < kParts; ++part) words_[i * kParts + part] = 0;
  }

 private:
  volatile Bits* words_;
};

}  // namespace blasalt::gpu::solve
