// The end of every engine: C = alpha sums + beta C.
//
// All of them hold their sums as tensor cores do. In each 8 x 8 block, lane l has row l / 4 and columns 2 (l % 4) and
// 2 (l % 4) + 1. Stored from there, a warp would touch eight lines of memory at a time. So it passes its sums through
// shared memory, a patch at a time, and reads them back along C's contiguous axis.
#pragma once

#include <algorithm>

#include "cuda/numbers.cuh"
#include "cuda/product/job.hpp"

namespace blasalt::gpu {

inline constexpr int kBlockSide = 8;
inline constexpr int kLanesPerRow = 4;

__device__ __forceinline__ int row_of_lane() { return lane_index() / kLanesPerRow; }
__device__ __forceinline__ int place_in_row() { return lane_index() % kLanesPerRow; }

/// Whether A and B stay unread. Every kernel asks, as alpha may be on the device.
template <class T>
__device__ __forceinline__ bool adds_nothing(const Job& job) {
  return job.k() == 0 || is_zero(value_of<T>(job.alpha));
}

template <class Sum>
struct Scaling {
  Sum alpha;
  Sum beta;

  [[nodiscard]] __device__ bool reads_c() const { return !is_zero(beta); }

  /// `old` must be 0 if C was not read.
  template <class Out>
  [[nodiscard]] __device__ Out apply(Sum sum, Out old) const {
    return static_cast<Out>(scale_add(alpha, sum, scale_add(beta, static_cast<Sum>(old), Sum{})));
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

/// Asks the L2 cache for the part of C that the epilogue will read, so that it arrives while the sums are formed.
template <class T, int kRows, int kCols, int kThreads>
__device__ __forceinline__ void prefetch_output(const Job& job, const Work& work, int thread) {
  constexpr int kPerLine = kLineBytes / sizeof(T);
  constexpr int kLinesPerRow = ceil_div(kCols, kPerLine);
  if (job.c.col_stride != 1 || !scaling_of<T>(job).reads_c()) return;
  const T* c = job.c.origin<const T>(work.matrix);
  for (int line = thread; line < kRows * kLinesPerRow; line += kThreads) {
    const int row = work.row + line / kLinesPerRow;
    const int col = work.col + line % kLinesPerRow * kPerLine;
    if (row < job.m() && col < job.n()) asm volatile("prefetch.global.L2 [%0];" ::"l"(c + row * job.c.row_stride + col));
  }
}

/// Stores one warp's kRows x kCols sums of elements T.
template <class T, int kRows, int kCols>
class Epilogue {
 public:
  using Sum = SumOf<T>;
  static constexpr int kPatchBytes = 4096;
  static constexpr int kPatchCols = std::min<int>(kCols, kPatchBytes / kBlockSide / sizeof(Sum));
  static constexpr int kPatchRows = std::min<int>(kRows, kPatchBytes / kPatchCols / sizeof(Sum));
  /// The padding puts the rows that lanes write together in different banks.
  static constexpr int kPitch = kPatchCols + (kPatchRows == kBlockSide && kIsComplex<T> ? kLanesPerRow : kBlockSide);

  struct alignas(kVectorBytes) Patch {
    Sum at[kPatchRows][kPitch];
  };

  /// `corner` is the warp's own first entry. sums(i, j) returns this lane's Run in its i-th row and j-th block of
  /// kLanesPerRow runs; i and j are constants once the loops are unrolled.
  template <class Sums>
  __device__ __forceinline__ static void store(const Job& job, const Work& corner, Patch& patch, Sums sums) {
    constexpr int kLength = sizeof(sums(0, 0)) / sizeof(Sum);
    constexpr int kBlocksDown = kPatchRows / kBlockSide;
    constexpr int kBlocksAcross = kPatchCols / (kLanesPerRow * kLength);
    constexpr int kAcross = kCols / kPatchCols;
    constexpr int kPatches = kRows / kPatchRows * kAcross;
    const Scaling<Sum> scaling = scaling_of<T>(job);

    // Registers have no run-time index, so filling is unrolled for every patch. The far longer store is not.
#pragma unroll 1
    for (int index = 0; index < kPatches; ++index) {
      Work place = corner;
      place.row += index / kAcross * kPatchRows;
      place.col += index % kAcross * kPatchCols;
      if (place.row >= job.m() || place.col >= job.n()) continue;
#pragma unroll
      for (int known = 0; known < kPatches; ++known) {
        if (known != index) continue;
#pragma unroll
        for (int block = 0; block < kBlocksDown * kBlocksAcross; ++block) {
          const int i = block / kBlocksAcross;
          const int j = block % kBlocksAcross;
          run_at<kLength>(&patch.at[i * kBlockSide + row_of_lane()][(j * kLanesPerRow + place_in_row()) * kLength]) =
              sums(known / kAcross * kBlocksDown + i, known % kAcross * kBlocksAcross + j);
        }
      }
      __syncwarp();
      if (std::is_same_v<T, Sum> || job.slices > 1) {
        store_patch<Sum>(job, place, scaling, patch);
      } else {
        store_patch<T>(job, place, scaling, patch);
      }
      __syncwarp();
    }
  }

 private:
  static constexpr int kRunLength = std::max<int>(1, kVectorBytes / sizeof(Sum));

  /// The part of C under a patch.
  template <class Out>
  struct Window {
    Out* first;
    Index row_stride;
    Index col_stride;
    int rows;
    int cols;
  };

  template <class Out>
  __device__ __forceinline__ static void store_patch(const Job& job, const Work& place, const Scaling<Sum>& scaling,
                                                     const Patch& patch) {
    const Operand& c = job.c;
    const Window<Out> window{
        .first = c.origin<Out>(place.matrix * job.slices + place.slice) + place.row * c.row_stride + place.col * c.col_stride,
        .row_stride = c.row_stride,
        .col_stride = c.col_stride,
        .rows = job.m() - place.row,
        .cols = std::min(job.n() - place.col, int{kPatchCols})};
    if (c.col_stride == 1 && window.cols % kRunLength == 0 && aligned_for_runs<kRunLength>(window.first, c.row_stride)) {
      store_runs(window, scaling, patch);
    } else {
      store_entries(window, scaling, patch);
    }
  }

  /// Aligned rows: wide accesses, with every load in flight before the first store.
  template <class Out>
  __device__ __forceinline__ static void store_runs(const Window<Out>& window, const Scaling<Sum>& scaling,
                                                    const Patch& patch) {
    constexpr int kRunsPerRow = kPatchCols / kRunLength;
    constexpr int kRowsAtOnce = kWarpSize / kRunsPerRow;
    constexpr int kRounds = kPatchRows / kRowsAtOnce;
    const int row = lane_index() / kRunsPerRow;
    const int col = lane_index() % kRunsPerRow * kRunLength;
    const int rows_left = col < window.cols ? window.rows - row : 0;
    Out* first = window.first + row * window.row_stride + col;

    Run<Out, kRunLength> runs[kRounds] = {};
    if (scaling.reads_c()) {
#pragma unroll
      for (int i = 0; i < kRounds; ++i) {
        if (i * kRowsAtOnce < rows_left) runs[i] = run_at<kRunLength>(first + i * kRowsAtOnce * window.row_stride);
      }
    }
#pragma unroll
    for (int i = 0; i < kRounds; ++i) {
      const Run<Sum, kRunLength> sums = run_at<kRunLength>(&patch.at[row + i * kRowsAtOnce][col]);
#pragma unroll
      for (int e = 0; e < kRunLength; ++e) runs[i].at[e] = scaling.apply(sums.at[e], runs[i].at[e]);
      if (i * kRowsAtOnce < rows_left) run_at<kRunLength>(first + i * kRowsAtOnce * window.row_stride) = runs[i];
    }
  }

  /// Any strides and alignment: an entry a lane, with neighbouring lanes along the contiguous axis.
  template <class Out>
  __device__ __forceinline__ static void store_entries(const Window<Out>& window, const Scaling<Sum>& scaling,
                                                       const Patch& patch) {
    constexpr int kEntries = kPatchRows * kPatchCols;
    constexpr int kInFlight = std::min<int>(kEntries / kWarpSize, 2 * kRunLength);
    const bool down_columns = window.row_stride == 1;
#pragma unroll 1
    for (int first = lane_index(); first < kEntries; first += kInFlight * kWarpSize) {
      Out* targets[kInFlight];
      Out entries[kInFlight] = {};
      Sum sums[kInFlight];
#pragma unroll
      for (int i = 0; i < kInFlight; ++i) {
        const unsigned index = first + i * kWarpSize;
        const int row = down_columns ? index % kPatchRows : index / kPatchCols;
        const int col = down_columns ? index / kPatchRows : index % kPatchCols;
        const bool inside = row < window.rows && col < window.cols;
        targets[i] = inside ? window.first + row * window.row_stride + col * window.col_stride : nullptr;
        sums[i] = patch.at[row][col];
        if (inside && scaling.reads_c()) entries[i] = *targets[i];
      }
#pragma unroll
      for (int i = 0; i < kInFlight; ++i) {
        if (targets[i] != nullptr) *targets[i] = scaling.apply(sums[i], entries[i]);
      }
    }
  }
};

}  // namespace blasalt::gpu
