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

  explicit Board(void* counters) : words_(static_cast<Bits*>(counters)) {}

  __device__ void post(Index i, T x) const {
    const auto parts = cuda::std::bit_cast<Parts>(x);
#pragma unroll
    for (int part = 0; part < kParts; ++part) words_[i * kParts + part] = max(~parts.at[part], Bits{1});
  }

  /// Waits until every lane's unknown is posted.
  [[nodiscard]] __device__ T await(Index i) const {
    Parts parts;
    while (true) {
      bool posted = true;
#pragma unroll
      for (int part = 0; part < kParts; ++part) parts.at[part] = ~words_[i * kParts + part];
#pragma unroll
      for (int part = 0; part < kParts; ++part) posted &= parts.at[part] != ~Bits{0};
      if (in_all_lanes(posted)) return cuda::std::bit_cast<T>(parts);
    }
  }

  __device__ void erase(Index i) const {
#pragma unroll
    for (int part = 0; part < kParts; ++part) words_[i * kParts + part] = 0;
  }

 private:
  static constexpr int kParts = kPartsOf<T>;
  using Bits = std::conditional_t<std::is_same_v<RealOf<T>, float>, unsigned, unsigned long long>;
  struct Parts {
    Bits at[kParts];
  };

  volatile Bits* words_;
};

}  // namespace blasalt::gpu::solve
