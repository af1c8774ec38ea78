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

constexpr int row_of(int lane) { return lane / kLanesPerRow; }
constexpr int place_of(int lane) { return lane % kLanesPerRow; }
__device__ __forceinline__ int row_of_lane() { return row_of(lane_index()); }
__device__ __forceinline__ int place_in_row() { return place_of(lane_index()); }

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

  /// The new entry of C. `old` counts only if `with_old`, which must equal reads_c().
  template <class Out>
  [[nodiscard]] __device__ __forceinline__ Out apply(Sum sum, bool with_old, Out old) const {
    const Sum scaled = scale(alpha, sum);
    return static_cast<Out>(with_old ? scaled + scale(beta, static_cast<Sum>(old)) : scaled);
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
  const T* c = matrix_at<const T>(job.c, work.matrix);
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
    if (corner.row >= job.m() || corner.col >= job.n()) return;
    if (std::is_same_v<T, Sum> || job.slices > 1) {
      store_as<Sum>(job, corner, patch, sums);
    } else {
      store_as<T>(job, corner, patch, sums);
    }
  }

 private:
  static constexpr int kRunLength = std::max<int>(1, kVectorBytes / sizeof(Sum));

  /// A part of C, from `first` to the matrix's edges.
  template <class Out>
  struct Window {
    Out* first;
    Index row_stride;
    Index col_stride;
    int rows;
    int cols;

    [[nodiscard]] __device__ __forceinline__ Window from(int row, int col) const {
      return {first + row * row_stride + col * col_stride, row_stride, col_stride, rows - row, cols - col};
    }
  };

  template <class Out, class Sums>
  __device__ __forceinline__ static void store_as(const Job& job, const Work& corner, Patch& patch, Sums sums) {
    constexpr int kLength = sizeof(sums(0, 0)) / sizeof(Sum);
    constexpr int kBlocksDown = kPatchRows / kBlockSide;
    constexpr int kBlocksAcross = kPatchCols / (kLanesPerRow * kLength);
    constexpr int kAcross = kCols / kPatchCols;
    constexpr int kPatches = kRows / kPatchRows * kAcross;
    const Scaling<Sum> scaling = scaling_of<T>(job);
    const Operand& c = job.c;
    const Window<Out> own =
        Window<Out>{matrix_at<Out>(c, corner.matrix * job.slices + corner.slice), c.row_stride, c.col_stride, job.m(), job.n()}
            .from(corner.row, corner.col);
    const bool in_runs = c.col_stride == 1 && (own.cols >= kCols || own.cols % kRunLength == 0) &&
                         aligned_for_runs<kRunLength>(own.first, c.row_stride);

    // Registers have no run-time index, so filling is unrolled for every patch. The far longer stores are not.
#pragma unroll 1
    for (int index = 0; index < kPatches; ++index) {
      const Window<Out> window = own.from(index / kAcross * kPatchRows, index % kAcross * kPatchCols);
      if (window.rows <= 0 || window.cols <= 0) continue;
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
      if (!in_runs) {
        store_entries(window, scaling, patch);
      } else if (scaling.reads_c()) {
        store_runs<true>(window, scaling, patch);
      } else {
        store_runs<false>(window, scaling, patch);
      }
      __syncwarp();
    }
  }

  /// Aligned rows: wide accesses, with every load in flight before the first store.
  template <bool kReadsC, class Out>
  __device__ __forceinline__ static void store_runs(const Window<Out>& window, const Scaling<Sum>& scaling,
                                                    const Patch& patch) {
    constexpr int kRunsPerRow = kPatchCols / kRunLength;
    constexpr int kRowsAtOnce = kWarpSize / kRunsPerRow;
    constexpr int kRounds = kPatchRows / kRowsAtOnce;
    const int row = lane_index() / kRunsPerRow;
    const int col = lane_index() % kRunsPerRow * kRunLength;
    const int rows = col < window.cols ? window.rows - row : 0;
    Out* first = window.first + row * window.row_stride + col;
    const Index hop = kRowsAtOnce * window.row_stride;

    Run<Out, kRunLength> runs[kRounds];
    Run<Sum, kRunLength> sums[kRounds];
#pragma unroll
    for (int i = 0; i < kRounds; ++i) {
      runs[i] = {};
      if (kReadsC && i * kRowsAtOnce < rows) runs[i] = load_run<kRunLength>(first + i * hop);
      sums[i] = run_at<kRunLength>(&patch.at[row + i * kRowsAtOnce][col]);
    }
#pragma unroll
    for (int i = 0; i < kRounds; ++i, first += hop) {
#pragma unroll
      for (int e = 0; e < kRunLength; ++e) runs[i].at[e] = scaling.apply(sums[i].at[e], kReadsC, runs[i].at[e]);
      if (i * kRowsAtOnce < rows) store_run(first, runs[i]);
    }
  }

  /// Any strides and alignment: an entry a lane, with neighbouring lanes along the contiguous axis.
  template <class Out>
  __device__ __forceinline__ static void store_entries(const Window<Out>& window, const Scaling<Sum>& scaling,
                                                       const Patch& patch) {
    // A lane takes kInFlight entries at a time, a hop apart on the other axis.
    constexpr int kInFlight = std::min<int>({kPatchRows * kPatchCols / kWarpSize, 2 * kRunLength, kBlockSide});
    constexpr int kLanesAcross = std::min(kPatchCols, kWarpSize);
    constexpr int kLanesDown = std::min(kPatchRows, kWarpSize);
    const bool down = window.row_stride == 1;
    const int row_hop = down ? 0 : kWarpSize / kLanesAcross;
    const int col_hop = down ? kWarpSize / kLanesDown : 0;
    const int rows = std::min(window.rows, int{kPatchRows});
    const int cols = std::min(window.cols, int{kPatchCols});
    const Index hop = row_hop * window.row_stride + col_hop * window.col_stride;
    const bool reads_c = scaling.reads_c();
#pragma unroll 1
    for (int row = down ? lane_index() % kLanesDown : lane_index() / kLanesAcross; row < rows;
         row += down ? kLanesDown : kInFlight * row_hop) {
#pragma unroll 1
      for (int col = down ? lane_index() / kLanesDown : lane_index() % kLanesAcross; col < cols;
           col += down ? kInFlight * col_hop : kLanesAcross) {
        Out* first = window.from(row, col).first;
        const int count = down ? ceil_div(cols - col, kWarpSize / kLanesDown) : ceil_div(rows - row, kWarpSize / kLanesAcross);
        Out old[kInFlight] = {};
#pragma unroll
        for (int i = 0; i < kInFlight; ++i) {
          if (reads_c && i < count) old[i] = first[i * hop];
        }
#pragma unroll
        for (int i = 0; i < kInFlight; ++i) {
          const Sum sum = patch.at[row + i * row_hop][col + i * col_hop];
          if (i < count) first[i * hop] = scaling.apply(sum, reads_c, old[i]);
        }
      }
    }
  }
};

}  // namespace blasalt::gpu
