// Hopper's warpgroup matrix instruction, for halves with sums in float. Four warps issue it together. It reads both
// operands from shared memory, 64 lines of A and kCols lines of B by 16 k, and runs asynchronously.
#pragma once

#include <cute/arch/mma_sm90_desc.hpp>
#include <cute/arch/mma_sm90_gmma.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <utility>

#include "cuda/integers.hpp"

namespace blasalt::gpu::wgmma {

inline constexpr int kRows = 64;
inline constexpr int kDepth = 16;
inline constexpr int kWarps = 4;

/// Operands lie in groups of eight 128-byte rows. Chunk c of row r is at place c ^ r, which avoids bank conflicts.
inline constexpr int kGroupRows = 8;
inline constexpr int kGroupBytes = kGroupRows * kLineBytes;

/// Where an operand starts in shared memory, and how its groups of rows are spaced.
class Descriptor {
 public:
  /// `block_bytes` counts only if rows hold 64 lines of one k: it is then the distance to the next 64 lines.
  __device__ __forceinline__ Descriptor(const void* start, int group_bytes, int block_bytes = kUnit)
      : low_(static_cast<std::uint32_t>(__cvta_generic_to_shared(start)) % kAddressRange / kUnit |
             static_cast<std::uint32_t>(block_bytes / kUnit) << 16U),
        high_(static_cast<std::uint32_t>(group_bytes / kUnit) |
              static_cast<std::uint32_t>(cute::SM90::GMMA::LayoutType::B128) << 30U) {}

  /// The instruction's encoding of the operand that starts `bytes` further on.
  [[nodiscard]] __device__ __forceinline__ std::uint64_t at(int bytes) const {
    return std::uint64_t{high_} << 32U | (low_ + bytes / kUnit);
  }

 private:
  static constexpr int kUnit = 16;
  static constexpr std::uint32_t kAddressRange = 1U << 18U;
  std::uint32_t low_;
  std::uint32_t high_;
};

template <bool kAlongK>
inline constexpr auto kMajor = kAlongK ? cute::SM90::GMMA::Major::K : cute::SM90::GMMA::Major::MN;

template <int kCols, bool kAAlongK, bool kBAlongK>
using Instruction =
    std::tuple_element_t<std::countr_zero(unsigned{kCols / kRows}),
                         std::tuple<cute::SM90::GMMA::MMA_64x64x16_F32F16F16_SS<kMajor<kAAlongK>, kMajor<kBAlongK>>,
                                    cute::SM90::GMMA::MMA_64x128x16_F32F16F16_SS<kMajor<kAAlongK>, kMajor<kBAlongK>>,
                                    cute::SM90::GMMA::MMA_64x256x16_F32F16F16_SS<kMajor<kAAlongK>, kMajor<kBAlongK>>>>;

/// One thread's part of a 64 x kCols result: warp w has rows 16 w to 16 w + 15, in the epilogue's layout.
template <int kCols>
struct Sums {
  static constexpr int kSize = kCols / 2;
  float at[kSize];

  /// Entry e of this lane's pair in 8 x 8 block (i, j) of its warp.
  [[nodiscard]] __device__ __forceinline__ float entry(int i, int j, int e) const { return at[4 * j + 2 * i + e]; }

  /// Starts sums = A B, plus the old sums if `keep`.
  template <bool kAAlongK = true, bool kBAlongK = true>
  __device__ __forceinline__ void multiply(std::uint64_t a, std::uint64_t b, bool keep) {
    issue<Instruction<kCols, kAAlongK, kBAlongK>>(a, b, keep, std::make_index_sequence<kSize>{});
  }

  /// Must come before a batch of multiply() calls.
  __device__ __forceinline__ void begin_batch() {
    pin();
    cute::warpgroup_arrive();
  }

  /// Closes a batch, and waits until at most kPending batches are still running.
  template <int kPending>
  __device__ __forceinline__ void end_batch() {
    cute::warpgroup_commit_batch();
    wait<kPending>();
  }

  template <int kPending>
  __device__ __forceinline__ void wait() {
    cute::warpgroup_wait<kPending>();
    pin();
  }

 private:
  template <class Atom, std::size_t... kIndices>
  __device__ __forceinline__ void issue(std::uint64_t a, std::uint64_t b, bool keep,
                                        std::index_sequence<kIndices...> /*all*/) {
    Atom::fma(a, b, at[kIndices]..., static_cast<cute::SM90::GMMA::ScaleOut>(keep));
  }

  /// The compiler does not know that the instruction is asynchronous. This keeps it from moving uses of the sums past.
  __device__ __forceinline__ void pin() {
#pragma unroll
    for (float& sum : at) cute::warpgroup_fence_operand(sum);
  }
};

}  // namespace blasalt::gpu::wgmma
