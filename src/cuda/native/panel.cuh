// How the native engine brings a panel into shared memory.
//
// A stage keeps the orientation that the panel has in global memory, so aligned panels move 16 bytes at a time with
// cp.async, which passes through no register. Leading dimensions, alignment and ragged edges all end here.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "cuda/numbers.cuh"
#include "cuda/product/job.hpp"

namespace blasalt::gpu {

/// Starts a copy of the first `valid_bytes` of kBytes, and fills the rest with zeros. It reads nothing past them.
/// CuTe's wrappers take all or nothing, which a ragged edge cannot use.
template <int kBytes>
__device__ __forceinline__ void copy_async(void* shared, const void* global, int valid_bytes) {
  const auto target = static_cast<std::uint32_t>(__cvta_generic_to_shared(shared));
  if constexpr (kBytes == kVectorBytes) {  // the one size that may pass the L1 cache by
    asm volatile("cp.async.cg.shared.global.L2::256B [%0], [%1], 16, %2;" ::"r"(target), "l"(global), "r"(valid_bytes));
  } else {
    asm volatile("cp.async.ca.shared.global.L2::256B [%0], [%1], %2, %3;" ::"r"(target), "l"(global), "n"(kBytes),
                 "r"(valid_bytes));
  }
}

/// A load that also brings its neighbourhood into the L2 cache, where the next step will find it.
__device__ __forceinline__ Half load_looking_ahead(const Half* address) {
  unsigned short bits = 0;
  asm volatile("ld.global.L2::256B.b16 %0, [%1];" : "=h"(bits) : "l"(address));
  return __ushort_as_half(bits);
}

/// A stage of kLines lines by kStepDepth k. Its rows are lines if kAlongK, and values of k otherwise.
template <class T, int kLines, int kStepDepth, bool kAlongK>
struct StageLayout {
  static constexpr bool kRowsAreLines = kAlongK;
  static constexpr int kLineCount = kLines;
  static constexpr int kDepth = kStepDepth;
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
    const int within_line = more % (kPeriod * kChunk);
    return (offset ^ within_line) + (more - within_line);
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
  __device__ __forceinline__ PanelReader(const Operand& panel, int matrix, int first_line, Index first_k, unsigned thread)
      : row_stride_(Layout::kRowsAreLines ? panel.row_stride : panel.col_stride),
        col_stride_(Layout::kRowsAreLines ? panel.col_stride : panel.row_stride),
        source_(matrix_at<const T>(panel, matrix) + first_line * panel.row_stride + first_k * panel.col_stride),
        access_(col_stride_ != 1                                               ? Access::Entries
                : aligned_for_runs<kChunk>(source_, row_stride_)               ? Access::Chunks
                : kHasPairs && aligned_for_runs<2>(source_, row_stride_) ? Access::Pairs
                                                                               : Access::Entries),
        lines_(static_cast<int>(panel.rows) - first_line),
        whole_(access_ == Access::Chunks && lines_ >= Layout::kLineCount) {
    with_access([&](auto access) {
      row_ = static_cast<int>(thread / Sharing<access>::kAcross);
      col_ = static_cast<int>(thread % Sharing<access>::kAcross) * Sharing<access>::kRun;
    });
    lines_ -= Layout::kRowsAreLines ? row_ : col_;
    source_ += row_ * row_stride_ + col_ * col_stride_;
  }

  /// Whether the panel is aligned, and has all of the tile's lines.
  [[nodiscard]] __device__ bool whole() const { return whole_; }

  /// Starts the copy of the next step, all of which exists, in a whole() panel. Every check folds away.
  __device__ __forceinline__ void copy_whole(T* stage) {
    copy<Access::Chunks>(stage, Layout::kHeight, Layout::kWidth);
    source_ += step();
  }

  /// Starts the copy of the next step, of which the first `depth` k exist. All else in the stage becomes zero.
  __device__ __forceinline__ void copy_ragged(T* stage, int depth) {
    const int rows = Layout::kRowsAreLines ? lines_ : depth - row_;
    const int cols = Layout::kRowsAreLines ? depth - col_ : lines_;
    with_access([&](auto access) { copy<access>(stage, rows, cols); });
    source_ += step();
  }

 private:
  static constexpr int kChunk = Layout::kChunk;
  /// cp.async moves four bytes at the least. So halves go in pairs if they can, and through registers otherwise.
  static constexpr bool kHasPairs = std::is_same_v<T, Half>;

  /// What one copy moves.
  enum class Access : std::uint8_t { Chunks, Pairs, Entries };

  /// Neighbouring threads take neighbouring runs of kRun elements. A thread's own runs lie kRowHop rows apart.
  template <Access kAccess>
  struct Sharing {
    static constexpr int kRun = kAccess == Access::Chunks ? kChunk : kAccess == Access::Pairs ? 2 : 1;
    static constexpr unsigned kAcross = std::min(Layout::kWidth / kRun, kThreads);
    static constexpr int kRowHop = kThreads / kAcross;
    static constexpr int kColHop = kAcross * kRun;
    static constexpr int kPerRow = Layout::kWidth / kColHop;
    static_assert(kRowHop <= Layout::kHeight);
  };

  template <class Body>
  __device__ __forceinline__ void with_access(Body body) const {
    if (access_ == Access::Chunks) return body(std::integral_constant<Access, Access::Chunks>{});
    if constexpr (kHasPairs) {
      if (access_ == Access::Pairs) return body(std::integral_constant<Access, Access::Pairs>{});
    }
    body(std::integral_constant<Access, Access::Entries>{});
  }

  [[nodiscard]] __device__ Index step() const { return Layout::kDepth * (Layout::kRowsAreLines ? col_stride_ : row_stride_); }

  /// Of the entries from this thread's first on, rows x cols exist.
  template <Access kAccess>
  __device__ __forceinline__ void copy(T* stage, int rows, int cols) const {
    using Share = Sharing<kAccess>;
    constexpr int kRun = Share::kRun;
    constexpr bool kAligned = kAccess != Access::Entries;
    constexpr bool kThroughRegisters = kHasPairs && !kAligned;
    constexpr int kUnrolled = kThroughRegisters ? 32 : 8;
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
        const int valid_rows = col < cols ? rows : 0;
        const int valid = i / Share::kPerRow * Share::kRowHop >= valid_rows ? 0 : kRun == 1 ? 1 : std::min(cols - col, int{kRun});
        const T* from = source + (kAligned ? col : col * col_stride_);
        if constexpr (kThroughRegisters) {
          held[i] = valid > 0 ? load_looking_ahead(from) : T{};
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
  Access access_;
  int lines_;
  bool whole_;
  int row_ = 0;  // this thread's first entry in a stage
  int col_ = 0;
};

}  // namespace blasalt::gpu
