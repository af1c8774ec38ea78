// The end of every tile: C = alpha sums + beta C.
//
// If a warp stored its sums from where tensor cores leave them, it would touch eight lines of memory at a time. So it
// passes them through shared memory, a patch at a time, and reads them back along C's contiguous axis.
#pragma once

#include <algorithm>
#include <type_traits>

#include "cuda/product/fragments.cuh"
#include "cuda/product/job.hpp"
#include "cuda/product/scaling.cuh"
#include "cuda/product/variants.hpp"

namespace blasalt::gpu {

/// The first entry of the matrix that a tile goes to. It holds T, or the sums of T if k is sliced.
template <class T>
__device__ __forceinline__ void* output_of(const Job& job, const Work& work) {
  const Index matrix = Index{work.matrix} * job.slices + work.slice;
  if (!std::is_same_v<T, SumOf<T>> && job.slices > 1) return matrix_at<SumOf<T>>(job.c, matrix);
  return matrix_at<T>(job.c, matrix);
}

/// Asks the L2 cache for the part of C that the epilogue will read, so that it arrives while the sums are formed.
template <class T, int kRows, int kCols, int kThreads>
__device__ __forceinline__ void prefetch_output(const Job& job, const Work& work, const void* output, unsigned thread) {
  constexpr int kPerLine = kLineBytes / sizeof(T);
  constexpr int kLinesPerRow = ceil_div(kCols, kPerLine);
  if (job.c.col_stride != 1 || !scaling_of<T>(job).reads_c()) return;
  const int col = work.col + static_cast<int>(thread % kLinesPerRow) * kPerLine;
  const int end = col < job.n() ? std::min(work.row + kRows, job.m()) : 0;
#pragma unroll 1
  for (int row = work.row + static_cast<int>(thread / kLinesPerRow); row < end; row += kThreads / kLinesPerRow) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(static_cast<const T*>(output) + row * job.c.row_stride + col));
  }
}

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

/// As much of a warp's kWarpRows x kWarpCols scaled sums as passes through shared memory at a time.
template <class Value, int kWarpRows, int kWarpCols>
struct alignas(kVectorBytes) Patch {
  static constexpr int kMostValues = 4096 / sizeof(Value);
  static constexpr int kCols = std::min(kWarpCols, kMostValues / kBlockSide);
  static constexpr int kRows = std::min(kWarpRows, kMostValues / kCols);
  static constexpr int kRun = kVectorBytes / sizeof(Value);
  /// The padding puts the rows that lanes write together in different banks.
  static constexpr int kPadding = kRows == kBlockSide && kIsComplex<Value> ? kLanesPerRow : kBlockSide;

  Value at[kRows][kCols + kPadding];

  /// Aligned rows: wide accesses, with every load in flight before the first store.
  template <bool kReadsC, class Out, class Sum>
  __device__ __forceinline__ void store_runs(const Window<Out>& window, const Scaling<Sum>& scaling) const {
    constexpr int kRunsPerRow = kCols / kRun;
    constexpr int kRowsAtOnce = kWarpSize / kRunsPerRow;
    constexpr int kRounds = kRows / kRowsAtOnce;
    const int row = lane_index() / kRunsPerRow;
    const int col = lane_index() % kRunsPerRow * kRun;
    const int rows = col < window.cols ? window.rows - row : 0;
    Out* target = window.first + row * window.row_stride + col;
    const Index hop = kRowsAtOnce * window.row_stride;

    Run<Out, kRun> runs[kRounds] = {};
    Run<Value, kRun> values[kRounds];
#pragma unroll
    for (int i = 0; i < kRounds; ++i) {
      if (kReadsC && i * kRowsAtOnce < rows) runs[i] = load_run<kRun>(target + i * hop);
      values[i] = run_at<kRun>(&at[row + i * kRowsAtOnce][col]);
    }
#pragma unroll
    for (int i = 0; i < kRounds; ++i, target += hop) {
#pragma unroll
      for (int e = 0; e < kRun; ++e) runs[i].at[e] = finished<kReadsC>(scaling, values[i].at[e], runs[i].at[e]);
      if (i * kRowsAtOnce < rows) store_run(target, runs[i]);
    }
  }

  /// Any strides and alignment: an entry a lane. Neighbouring lanes lie along C's rows, or its columns if kDown.
  template <bool kReadsC, bool kDown, class Out, class Sum>
  __device__ __forceinline__ void store_entries(const Window<Out>& window, const Scaling<Sum>& scaling) const {
    // A "line" is a row or a column, whichever the lanes lie along. A lane takes kInFlight lines at a time.
    constexpr int kLanesPerLine = std::min(kDown ? kRows : kCols, kWarpSize);
    constexpr int kHop = kWarpSize / kLanesPerLine;
    constexpr int kInFlight = std::min({(kDown ? kCols : kRows) / kHop, 2 * kRun, kBlockSide});
    const int lines = kDown ? std::min(window.cols, int{kCols}) : std::min(window.rows, int{kRows});
    const int length = kDown ? std::min(window.rows, int{kRows}) : std::min(window.cols, int{kCols});
    const Index line_stride = kDown ? window.col_stride : window.row_stride;
#pragma unroll 1
    for (int place = lane_index() % kLanesPerLine; place < length; place += kLanesPerLine) {
      int line = lane_index() / kLanesPerLine;
      Out* target = (kDown ? window.from(place, line) : window.from(line, place)).first;
#pragma unroll 1
      for (; line < lines; line += kInFlight * kHop) {
        Out old[kInFlight] = {};
        Value values[kInFlight];
#pragma unroll
        for (int i = 0; i < kInFlight; ++i) {
          if (kReadsC && i * kHop < lines - line) old[i] = target[i * kHop * line_stride];
          values[i] = kDown ? at[place][line + i * kHop] : at[line + i * kHop][place];
        }
#pragma unroll
        for (int i = 0; i < kInFlight; ++i, target += kHop * line_stride) {
          if (i * kHop < lines - line) *target = finished<kReadsC>(scaling, values[i], old[i]);
        }
      }
    }
  }

 private:
  template <bool kReadsC, class Out, class Sum>
  __device__ __forceinline__ static Out finished(const Scaling<Sum>& scaling, Value value, Out old) {
    if constexpr (kReadsC) {
      return scaling.add_old(value, old);
    } else {
      return value;
    }
  }
};

/// Stores one warp's kRows x kCols sums, in a product of elements T.
template <class T, int kRows, int kCols>
class Epilogue {
  using Sum = SumOf<T>;

 public:
  /// One warp's share of shared memory.
  union Memory {
    Patch<Sum, kRows, kCols> sums;
    Patch<T, kRows, kCols> results;
  };

  /// `corner` is the warp's own first entry, and `output` is output_of() it. sums(i, j) returns this lane's Run in its
  /// i-th row and j-th block of kLanesPerRow runs; i and j are constants once the loops are unrolled.
  template <class Sums>
  __device__ __forceinline__ static void store(const Job& job, const Work& corner, void* output, Memory& memory,
                                               Sums sums) {
    if (corner.row >= job.m() || corner.col >= job.n()) return;
    const Scaling<Sum> scaling = scaling_of<T>(job);
    const auto window = [&]<class Out>(Out* first) {
      __builtin_assume(__isGlobal(first));
      return Window<Out>{first, job.c.row_stride, job.c.col_stride, job.m(), job.n()}.from(corner.row, corner.col);
    };
    if (scaling.reads_c()) {
      store_through<true>(memory.sums, window(static_cast<T*>(output)), scaling, sums);
    } else if (!std::is_same_v<T, Sum> && job.slices > 1) {
      store_through<false>(memory.sums, window(static_cast<Sum*>(output)), scaling, sums);
    } else {
      store_through<false>(memory.results, window(static_cast<T*>(output)), scaling, sums);
    }
  }

 private:
  template <bool kReadsC, class Value, class Out, class Sums>
  __device__ __forceinline__ static void store_through(Patch<Value, kRows, kCols>& patch, const Window<Out>& own,
                                                       const Scaling<Sum>& scaling, Sums sums) {
    using Shape = Patch<Value, kRows, kCols>;
    constexpr int kLength = sizeof(sums(0, 0)) / sizeof(Sum);
    constexpr int kBlocksDown = Shape::kRows / kBlockSide;
    constexpr int kBlocksAcross = Shape::kCols / (kLanesPerRow * kLength);
    constexpr int kAcross = kCols / Shape::kCols;
    constexpr int kPatches = kRows / Shape::kRows * kAcross;
    const bool in_runs = own.col_stride == 1 && (own.cols >= kCols || own.cols % Shape::kRun == 0) &&
                         aligned_for_runs<Shape::kRun>(own.first, own.row_stride);

    // Registers have no run-time index, so filling is unrolled for every patch. The far longer stores are not.
#pragma unroll 1
    for (int index = 0; index < kPatches; ++index) {
      const Window<Out> window = own.from(index / kAcross * Shape::kRows, index % kAcross * Shape::kCols);
      if (window.rows <= 0 || window.cols <= 0) continue;
      // Scaling every patch ahead of this loop would take twice the registers, so it must look variable.
      const Sum alpha = unseen(scaling.alpha);
#pragma unroll
      for (int known = 0; known < kPatches; ++known) {
        if (known != index) continue;
#pragma unroll
        for (int block = 0; block < kBlocksDown * kBlocksAcross; ++block) {
          const int i = block / kBlocksAcross;
          const int j = block % kBlocksAcross;
          const auto run = sums(known / kAcross * kBlocksDown + i, known % kAcross * kBlocksAcross + j);
          run_at<kLength>(&patch.at[i * kBlockSide + row_of_lane()][(j * kLanesPerRow + place_in_row()) * kLength]) =
              scaled<Value>(alpha, run);
        }
      }
      __syncwarp();
      if (in_runs) {
        patch.template store_runs<kReadsC>(window, scaling);
      } else if (kCols <= kNarrowSide && own.row_stride == 1) {
        patch.template store_entries<kReadsC, true>(window, scaling);
      } else {
        patch.template store_entries<kReadsC, false>(window, scaling);
      }
      __syncwarp();
    }
  }

  template <class Value, int kLength>
  __device__ __forceinline__ static Run<Value, kLength> scaled(Sum alpha, const Run<Sum, kLength>& sums) {
    Run<Value, kLength> values;
    if constexpr (std::is_same_v<Value, Half>) {  // one instruction rounds both
      reinterpret_cast<__half2&>(values) = __floats2half2_rn(alpha * sums.at[0], alpha * sums.at[1]);
    } else {
#pragma unroll
      for (int e = 0; e < kLength; ++e) values.at[e] = scale(alpha, sums.at[e]);
    }
    return values;
  }
};

}  // namespace blasalt::gpu
