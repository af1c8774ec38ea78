// How the native engine brings a panel of 4-, 8- or 16-byte elements into shared memory.
//
// Each element is its own asynchronous copy, so it can land anywhere. Transposition, leading dimension, alignment and
// ragged edges therefore all end here, as run-time data, and the arithmetic sees one layout.
#pragma once

#include <algorithm>

#include "cuda/native/copy_async.cuh"
#include "cuda/numbers.cuh"
#include "cuda/product/epilogue.cuh"
#include "cuda/product/job.hpp"

namespace blasalt::gpu {

/// kLines lines of a panel, kDepth elements of k at a time, copied by kThreads threads.
template <class T, int kLines, int kThreads>
class ElementPanel {
 public:
  static constexpr int kDepth = kLineBytes / sizeof(T);

  /// A line fills one row of banks, with its k permuted. Three kinds of access are then free of conflicts: a copy
  /// along k, a copy across lines, and a tensor core's fragment of four k in each of several lines.
  static constexpr int offset_of(int line, int k) {
    constexpr unsigned kLinesAtOnce = kDepth / kLanesPerRow;
    const auto bits = static_cast<unsigned>(line);
    return line * kDepth + (k ^ static_cast<int>(bits % kLinesAtOnce * kLanesPerRow + bits / kLinesAtOnce % kLanesPerRow));
  }

  /// Entry (line + more_lines, k + more_k) of a stage. The two parts of each sum share no bit, and offset_of is linear
  /// over exclusive or, so a constant second part costs one instruction at most.
  __device__ __forceinline__ static T entry(const T* stage, int line, int k, int more_lines, int more_k) {
    const int in_row = offset_of(more_lines, more_k) % kDepth;
    return run_at<1>(stage + (offset_of(line, k) ^ in_row) + more_lines * kDepth).at[0];
  }

  __device__ __forceinline__ ElementPanel(const Operand& panel, int matrix, int first_line, Index first_k)
      : along_k_(runs_along_k(panel)), conjugated_(panel.conjugated), step_(kDepth * panel.col_stride) {
    const int line = along_k_ ? thread_index() / kDepth : thread_index() % kLines;
    k_ = along_k_ ? thread_index() % kDepth : thread_index() / kLines;
    offset_ = offset_of(line, k_);
    lines_left_ = static_cast<int>(panel.rows) - first_line - line;
    hop_ = along_k_ ? kLineHop * panel.row_stride : kDepthHop * panel.col_stride;
    source_ = panel.origin<const T>(matrix) + (first_line + line) * panel.row_stride + (first_k + k_) * panel.col_stride;
  }

  [[nodiscard]] __device__ bool conjugated() const { return conjugated_; }

  /// Starts the copy of the next step, of which the first `depth` k exist. All else in the stage becomes zero.
  __device__ __forceinline__ void copy_next(T* stage, int depth) {
    const int depth_left = depth - k_;
    const int valid = lines_left_ <= 0 || depth_left <= 0 ? 0
                      : along_k_                          ? ceil_div<unsigned>(lines_left_, kLineHop)
                                                          : ceil_div<unsigned>(depth_left, kDepthHop);
    const T* source = source_;
    source_ += step_;
    if (kIsComplex<T> && !aligned_for_runs<1>(source)) {  // a std::complex need not be
#pragma unroll 1
      for (int i = 0; i < kCopies; ++i, source += hop_) stage[target_of(i)] = i < valid ? *source : T{};
      return;
    }
#pragma unroll
    for (int i = 0; i < kCopies; ++i, source += hop_) {
      copy_async<sizeof(T)>(stage + target_of(i), source, i < valid ? sizeof(T) : 0);
    }
  }

 private:
  // Neighbouring threads follow the axis that is contiguous in memory. A thread's own copies hop along the other.
  static constexpr int kCopies = kLines * kDepth / kThreads;
  static constexpr int kLineHop = kThreads / kDepth;
  static constexpr int kDepthHop = kThreads / kLines;
  static_assert(kCopies >= 1 && kDepthHop >= 1);

  [[nodiscard]] __device__ __forceinline__ int target_of(int copy) const {
    return offset_ ^ (along_k_ ? offset_of(copy * kLineHop, 0) : offset_of(0, copy * kDepthHop));
  }

  bool along_k_;
  bool conjugated_;
  int k_;
  int offset_;
  int lines_left_;
  Index step_;
  Index hop_;
  const T* source_;
};

}  // namespace blasalt::gpu
