// How the native engine brings a panel into shared memory.
//
// A stage keeps the orientation that the panel has in global memory, so aligned panels move 16 bytes at a time with
// cp.async, which passes through no register. Leading dimensions, alignment and ragged edges all end here.
#pragma once

#include <algorithm>
#include <cstdint>

#include "cuda/numbers.cuh"
#include "cuda/product/job.hpp"

namespace blasalt::gpu {

/// Starts a copy of the first `valid_bytes` of kBytes, and fills the rest with zeros. It reads nothing past them.
/// CuTe's wrappers take all or nothing, which a ragged edge cannot use.
template <int kBytes>
__device__ __forceinline__ void copy_async(void* shared, const void* global, int valid_bytes) {
  const auto target = static_cast<std::uint32_t>(__cvta_generic_to_shared(shared));
  if constexpr (kBytes == kVectorBytes) {  // the one size that may pass the L1 cache by
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(target), "l"(global), "r"(valid_bytes));
  } else {
    asm volatile("cp.async.ca.shared.global.L2::128B [%0], [%1], %2, %3;" ::"r"(target), "l"(global), "n"(kBytes),
                 "r"(valid_bytes));
  }
}

/// A stage of kLines lines by 128 bytes of k. Its rows are lines if kAlongK, and values of k otherwise.
template <class T, int kLines, bool kAlongK>
struct StageLayout {
  static constexpr bool kRowsAreLines = kAlongK;
  static constexpr int kLineCount = kLines;
  static constexpr int kDepth = kLineBytes / sizeof(T);
  static constexpr int kHeight = kAlongK ? kLines : kDepth;
  static constexpr int kWidth = kAlongK ? kDepth : kLines;
  static constexpr int kChunk = kVectorBytes / sizeof(T);
  static constexpr int kPeriod = kLineBytes / kVectorBytes;

  /// The 16-byte chunks of a row swap places by the row's three low bits, reversed. Then 64 bytes from each of 2 rows,
  /// 32 from each of 4, or 16 from each of 8 cover all banks, and every fragment has one of those shapes.
  static constexpr int offset_of(int row, int col) {
    const int reversed = (row & 1) << 2 | (row & 2) | (row & 4) >> 2;
    return row * kWidth + (col ^ (reversed & (std::min(kWidth / kChunk, int{kPeriod}) - 1)) * kChunk);
  }

  /// The offset of (row + more_rows, col + more_cols), given that of (row, col). The parts of each sum share no bit, and
  /// offset_of is linear over exclusive or, so constant steps cost one instruction at most.
  static constexpr int step(int offset, int more_rows, int more_cols) {
    const int more = offset_of(more_rows, more_cols);
    return (offset ^ more % kDepth) + more / kDepth * kDepth;
  }

  /// The same in terms of lines and k.
  static constexpr int locate(int line, int k, int more_lines, int more_k) {
    return kAlongK ? step(offset_of(line, k), more_lines, more_k) : step(offset_of(k, line), more_k, more_lines);
  }
};

/// Copies a panel into stages, one step after another, with kThreads threads.
template <class T, class Layout, int kThreads>
class PanelReader {
 public:
  __device__ __forceinline__ PanelReader(const Operand& panel, int matrix, int first_line, Index first_k)
      : row_stride_(Layout::kRowsAreLines ? panel.row_stride : panel.col_stride),
        col_stride_(Layout::kRowsAreLines ? panel.col_stride : panel.row_stride),
        source_(matrix_at<const T>(panel, matrix) + first_line * panel.row_stride + first_k * panel.col_stride),
        aligned_(col_stride_ == 1 && aligned_for_runs<kChunk>(source_, row_stride_)),
        whole_(aligned_ && panel.rows - first_line >= Layout::kLineCount),
        row_(aligned_ ? Sharing<kChunk>::row() : Sharing<1>::row()),
        col_(aligned_ ? Sharing<kChunk>::col() : Sharing<1>::col()),
        lines_(static_cast<int>(panel.rows) - first_line - (Layout::kRowsAreLines ? row_ : col_)) {
    source_ += row_ * row_stride_ + col_ * col_stride_;
  }

  /// Starts the copy of the next step. Its first `depth` k exist. All else in the stage becomes zero.
  __device__ __forceinline__ void copy_next(T* stage, int depth) {
    const int rows = Layout::kRowsAreLines ? lines_ : depth - row_;
    const int cols = Layout::kRowsAreLines ? depth - col_ : lines_;
    if (whole_ && depth == Layout::kDepth) {  // with constant bounds, every check folds away
      copy<kChunk, true>(stage, Layout::kHeight, Layout::kWidth);
    } else if (aligned_) {
      copy<kChunk, true>(stage, rows, cols);
    } else {
      copy<1, false>(stage, rows, cols);
    }
    source_ += Layout::kDepth * (Layout::kRowsAreLines ? col_stride_ : row_stride_);
  }

 private:
  static constexpr int kChunk = Layout::kChunk;

  /// Neighbouring threads take neighbouring runs of kRun elements. A thread's own runs lie kRowHop rows apart.
  template <int kRun>
  struct Sharing {
    static constexpr unsigned kAcross = std::min(Layout::kWidth / kRun, kThreads);
    static constexpr int kRowHop = kThreads / kAcross;
    static constexpr int kColHop = kAcross * kRun;
    static constexpr int kPerRow = Layout::kWidth / kColHop;
    static_assert(kRowHop <= Layout::kHeight);
    __device__ static int row() { return static_cast<int>(threadIdx.x / kAcross); }
    __device__ static int col() { return static_cast<int>(threadIdx.x % kAcross) * kRun; }
  };

  /// Of the entries from this thread's first on, rows x cols exist.
  template <int kRun, bool kAligned>
  __device__ __forceinline__ void copy(T* stage, int rows, int cols) const {
    using Share = Sharing<kRun>;
    // cp.async cannot move a lone half, so those wait in registers, as many at a time as fit.
    constexpr bool kThroughRegisters = kRun * sizeof(T) < sizeof(float);
    constexpr int kUnrolled = kThroughRegisters ? 32 : kAligned ? 16 : 8;
    constexpr int kRoundRows = std::clamp(kUnrolled / Share::kPerRow * Share::kRowHop, int{Layout::kPeriod}, int{Layout::kHeight});
    constexpr int kCopies = kRoundRows / Share::kRowHop * Share::kPerRow;
    const int offset = Layout::offset_of(row_, col_);
    const T* source = source_;
#pragma unroll 1
    for (int round = 0; round < Layout::kHeight / kRoundRows; ++round) {
      const auto target_of = [&](int i) {
        return stage + Layout::step(offset, i / Share::kPerRow * Share::kRowHop, i % Share::kPerRow * Share::kColHop);
      };
      [[maybe_unused]] T held[kCopies];
#pragma unroll
      for (int i = 0; i < kCopies; ++i) {
        const int col = i % Share::kPerRow * Share::kColHop;
        const int valid = i / Share::kPerRow * Share::kRowHop < rows ? std::clamp(cols - col, 0, int{kRun}) : 0;
        const T* from = source + (kAligned ? col : col * col_stride_);
        if constexpr (kThroughRegisters) {
          held[i] = valid > 0 ? *from : T{};
        } else if constexpr (kIsComplex<T> && !kAligned) {  // a std::complex is only as aligned as its parts
          copy_async<sizeof(from->re)>(&target_of(i)->re, &from->re, valid * sizeof(from->re));
          copy_async<sizeof(from->im)>(&target_of(i)->im, &from->im, valid * sizeof(from->im));
        } else {
          copy_async<kRun * sizeof(T)>(target_of(i), from, valid * sizeof(T));
        }
        if ((i + 1) % Share::kPerRow == 0) source += Share::kRowHop * row_stride_;
      }
      if constexpr (kThroughRegisters) {
#pragma unroll
        for (int i = 0; i < kCopies; ++i) *target_of(i) = held[i];
      }
      stage += kRoundRows * Layout::kWidth;
      rows -= kRoundRows;
    }
  }

  Index row_stride_;  // between the stage's rows, in global memory
  Index col_stride_;
  const T* source_;
  bool aligned_;
  bool whole_;  // aligned, and no line is missing
  int row_;
  int col_;
  int lines_;
};

}  // namespace blasalt::gpu
