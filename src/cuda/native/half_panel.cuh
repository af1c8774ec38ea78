// How the native engine brings a panel of halves into shared memory, and from there into fragments.
//
// An asynchronous copy cannot be as small as one half. So a stage keeps the orientation that the panel has in global
// memory, and ldmatrix transposes it if need be.
#pragma once

#include <cute/arch/copy_sm75.hpp>

#include <algorithm>
#include <cstdint>

#include "cuda/native/copy_async.cuh"
#include "cuda/numbers.cuh"
#include "cuda/product/epilogue.cuh"
#include "cuda/product/job.hpp"

namespace blasalt::gpu {

/// kLines lines of a panel, kDepth elements of k at a time, copied by kThreads threads.
template <int kLines, int kThreads>
class HalfPanel {
 public:
  static constexpr int kDepth = kLineBytes / sizeof(Half);

  __device__ __forceinline__ HalfPanel(const Operand& panel, int matrix, int first_line, Index first_k)
      : panel_(panel),
        along_k_(runs_along_k(panel)),
        lines_(static_cast<int>(panel.rows) - first_line),
        source_(panel.origin<const Half>(matrix) + first_line * panel.row_stride + first_k * panel.col_stride) {}

  /// Starts the copy of the next step, of which the first `depth` k exist. All else in the stage becomes zero.
  __device__ __forceinline__ void copy_next(Half* stage, int depth) {
    if (along_k_) {
      copy<kLines, kDepth>(stage, lines_, depth, panel_.row_stride, panel_.col_stride);
    } else {
      copy<kDepth, kLines>(stage, depth, lines_, panel_.col_stride, panel_.row_stride);
    }
    source_ += kDepth * panel_.col_stride;
  }

  /// Loads kCount squares of 16 lines by 16 k, from (line, k) on. Each is four 8 x 8 blocks, in the order that mma
  /// wants: lines first for its left operand, and k first for its right.
  template <bool kLinesFirst, int kCount>
  __device__ __forceinline__ void load_fragments(const Half* stage, int line, int k,
                                                 std::uint32_t (&fragments)[kCount][4]) const {
    const int block = lane_index() / kBlockSide;
    const int row = lane_index() % kBlockSide;
    line += (kLinesFirst ? block % 2 : block / 2) * kBlockSide;
    k += (kLinesFirst ? block / 2 : block % 2) * kBlockSide;
    const auto at = [&](int offset) -> auto& { return *reinterpret_cast<const cute::uint128_t*>(stage + offset); };
#pragma unroll
    for (auto& f : fragments) {
      if (along_k_) {
        cute::SM75_U32x4_LDSM_N::copy(at(offset_of<kDepth>(line + row, k)), f[0], f[1], f[2], f[3]);
      } else {
        cute::SM75_U16x8_LDSM_T::copy(at(offset_of<kLines>(k + row, line)), f[0], f[1], f[2], f[3]);
      }
      line += 2 * kBlockSide;
    }
  }

 private:
  static constexpr int kChunk = kVectorBytes / sizeof(Half);

  /// A stage is rows of kWidth halves. Chunks swap places within a row, so that one chunk from each of eight
  /// successive rows covers all banks.
  template <int kWidth>
  static constexpr int offset_of(int row, int col) {
    constexpr unsigned kPlaces = std::min(kWidth / kChunk, int{kBlockSide});
    return row * kWidth + (col ^ static_cast<int>(static_cast<unsigned>(row) * kPlaces / kBlockSide % kPlaces * kChunk));
  }

  /// Fills a kHeight x kWidth stage from the rows x cols entries at source_.
  template <int kHeight, int kWidth>
  __device__ __forceinline__ void copy(Half* stage, int rows, int cols, Index row_stride, Index col_stride) const {
    if (col_stride == 1 && aligned_for_runs<kChunk>(source_, row_stride)) {
      constexpr int kChunksPerRow = kWidth / kChunk;
      constexpr int kHop = kThreads / kChunksPerRow;
      static_assert(kHeight % kHop == 0);
      const int row = thread_index() / kChunksPerRow;
      const int col = thread_index() % kChunksPerRow * kChunk;
      const int bytes = std::clamp(cols - col, 0, int{kChunk}) * static_cast<int>(sizeof(Half));
      const Half* source = source_ + row * row_stride + col;
#pragma unroll
      for (int i = 0; i < kHeight; i += kHop, source += kHop * row_stride) {
        copy_async<kVectorBytes>(stage + offset_of<kWidth>(row + i, col), source, row + i < rows ? bytes : 0);
      }
      return;
    }

    // Unaligned: through registers, many loads at a time.
    constexpr int kHop = kThreads / kWidth;
    constexpr int kInFlight = std::min(kHeight / kHop, 16);
    const int col = thread_index() % kWidth;
    const int valid_rows = col < cols ? rows : 0;
    const Half* source = source_ + thread_index() / kWidth * row_stride + col * col_stride;
#pragma unroll 1
    for (int row = thread_index() / kWidth; row < kHeight; row += kInFlight * kHop) {
      Half values[kInFlight];
#pragma unroll
      for (int i = 0; i < kInFlight; ++i, source += kHop * row_stride) {
        values[i] = row + i * kHop < valid_rows ? *source : Half{};
      }
#pragma unroll
      for (int i = 0; i < kInFlight; ++i) stage[offset_of<kWidth>(row + i * kHop, col)] = values[i];
    }
  }

  const Operand& panel_;
  bool along_k_;
  int lines_;
  const Half* source_;
};

}  // namespace blasalt::gpu
