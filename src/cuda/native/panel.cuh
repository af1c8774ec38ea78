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

  /// The offset of (row + more_rows, col + more_cols), given that of (row, col). The parts of each sum share no bit,
  /// and offset_of is linear over exclusive or, so constant steps cost one instruction at most.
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
  __device__ __forceinline__ PanelReader(const Operand& panel, const T* matrix, int first_line, Index first_k,
                                         unsigned thread)
      : row_stride_(Layout::kRowsAreLines ? panel.row_stride : panel.col_stride),
        col_stride_(Layout::kRowsAreLines ? panel.col_stride : panel.row_stride),
        source_(matrix + first_line * panel.row_stride + first_k * panel.col_stride),
        access_(best_access()),
        lines_(static_cast<int>(panel.rows) - first_line),
        steady_(access_ == Access::Chunks &&
                (Layout::kRowsAreLines || lines_ >= Layout::kWidth || lines_ % kChunk == 0)) {
    __builtin_assume(__isGlobal(source_));
    with_access([&](auto access) {
      row_ = static_cast<int>(thread / Sharing<access>::kAcross);
      col_ = static_cast<int>(thread % Sharing<access>::kAcross) * Sharing<access>::kRun;
    });
    lines_ -= Layout::kRowsAreLines ? row_ : col_;
    source_ += row_ * row_stride_ + col_ * col_stride_;
  }

  /// Whether a full step consists of whole, aligned chunks.
  [[nodiscard]] __device__ bool steady() const { return steady_; }

  /// Starts the copy of the next step, which is full, from a steady() panel. Most checks fold away.
  __device__ __forceinline__ void copy_steady(T* stage) {
    copy<Access::Chunks>(stage, Layout::kRowsAreLines ? lines_ : lines_ > 0 ? Layout::kHeight : 0, kChunk);
    source_ += step();
  }

  /// Starts the copy of the next step, of which the first `depth` k exist. The others become zero.
  __device__ __forceinline__ void copy_any(T* stage, int depth) {
    const int rows = Layout::kRowsAreLines ? lines_ : depth - row_;
    const int cols = Layout::kRowsAreLines ? depth - col_ : lines_;
    with_access([&](auto access) { copy<access>(stage, rows, cols); });
    source_ += step();
  }

 private:
  static constexpr int kChunk = Layout::kChunk;
  /// cp.async moves four bytes at the least. So halves go in pairs if they can, and through registers otherwise.
  static constexpr bool kIsHalf = std::is_same_v<T, Half>;

  /// What one copy moves.
  enum class Access : std::uint8_t { Chunks, Pairs, Entries };

  /// Neighbouring threads take neighbouring runs of kRun elements. A thread's own runs lie kRowHop rows apart.
  template <Access kAccess>
  struct Sharing {
    static constexpr int kRun = kAccess == Access::Chunks ? kChunk : kAccess == Access::Pairs ? 2 : 1;
    static constexpr unsigned kAcross = Layout::kWidth / kRun;
    static constexpr int kRowHop = kThreads / kAcross;
    static_assert(kRowHop >= 1 && kRowHop <= Layout::kHeight);
  };

  [[nodiscard]] __device__ __forceinline__ Access best_access() const {
    if (col_stride_ != 1) return Access::Entries;
    if (aligned_for_runs<kChunk>(source_, row_stride_)) return Access::Chunks;
    return kIsHalf && aligned_for_runs<2>(source_, row_stride_) ? Access::Pairs : Access::Entries;
  }

  template <class Body>
  __device__ __forceinline__ void with_access(Body body) const {
    if (access_ == Access::Chunks) return body(std::integral_constant<Access, Access::Chunks>{});
    if constexpr (kIsHalf) {
      if (access_ == Access::Pairs) return body(std::integral_constant<Access, Access::Pairs>{});
    }
    body(std::integral_constant<Access, Access::Entries>{});
  }

  [[nodiscard]] __device__ Index step() const {
    return Layout::kDepth * (Layout::kRowsAreLines ? col_stride_ : row_stride_);
  }

  /// Of the entries from this thread's first on, rows x cols exist. Missing lines may keep old contents, as they only
  /// reach sums that are never stored.
  template <Access kAccess>
  __device__ __forceinline__ void copy(T* stage, int rows, int cols) const {
    using Share = Sharing<kAccess>;
    constexpr bool kThroughRegisters = kIsHalf && kAccess == Access::Entries;
    constexpr int kUnrolled = kThroughRegisters ? 32 : 8;
    constexpr int kRoundRows = std::clamp(kUnrolled * Share::kRowHop, int{Layout::kPeriod}, int{Layout::kHeight});
    constexpr int kCopies = kRoundRows / Share::kRowHop;
    const int offset = Layout::offset_of(row_, col_);
    const int bytes = (Share::kRun == 1 ? 1 : std::min(cols, int{Share::kRun})) * static_cast<int>(sizeof(T));
    const T* source = source_;
    int valid_rows = cols > 0 ? rows : 0;
#pragma unroll 1
    for (int round = 0; round < Layout::kHeight / kRoundRows; ++round) {
      [[maybe_unused]] T held[kCopies];
#pragma unroll
      for (int i = 0; i < kCopies; ++i, source += Share::kRowHop * row_stride_) {
        T* target = stage + Layout::step(offset, i * Share::kRowHop, 0);
        const int valid_bytes = i * Share::kRowHop < valid_rows ? bytes : 0;
        if constexpr (kThroughRegisters) {
          held[i] = valid_bytes > 0 ? load_looking_ahead(source) : T{};
        } else if constexpr (kIsComplex<T> && kAccess == Access::Entries) {  // a std::complex is aligned as its parts
          copy_async<sizeof(T) / 2>(&target->re, &source->re, valid_bytes / 2);
          copy_async<sizeof(T) / 2>(&target->im, &source->im, valid_bytes / 2);
        } else {
          copy_async<Share::kRun * sizeof(T)>(target, source, valid_bytes);
        }
      }
      if constexpr (kThroughRegisters) {
#pragma unroll
        for (int i = 0; i < kCopies; ++i) stage[Layout::step(offset, i * Share::kRowHop, 0)] = held[i];
      }
      stage += kRoundRows * Layout::kWidth;
      valid_rows -= kRoundRows;
      rows -= kRoundRows;
      if (Layout::kRowsAreLines && rows <= 0) break;
    }
  }

  Index row_stride_;  // between the stage's rows, in global memory
  Index col_stride_;
  const T* source_;
  Access access_;
  int lines_;
  bool steady_;
  int row_ = 0;  // this thread's first entry in a stage
  int col_ = 0;
};

}  // namespace blasalt::gpu
