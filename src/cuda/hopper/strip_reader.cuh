// Reads a strip of 32 lines of floats or complex floats, in any layout. A warp takes one step of 32 reals at a time,
// and a thread 8 reals of 4 lines, so that either orientation loads 16 bytes at once.
#pragma once

#include "cuda/product/fragments.cuh"
#include "cuda/product/scratch.hpp"

namespace blasalt::gpu {

inline constexpr int kOwnLines = kStripLines / kBlockSide;
inline constexpr int kOwnReals = kPackedDepth / kLanesPerRow;
inline constexpr int kFloatsPerLoad = kVectorBytes / sizeof(float);

using Entries = float[kOwnLines][kOwnReals];

/// Reads one thread's entries of a strip, with zeros beyond the panel's edges.
template <class T>
class StripReader {
 public:
  __device__ __forceinline__ StripReader(const Job& job, const Operand& panel, const Work& strip)
      : line_stride_(panel.row_stride * kParts),
        k_stride_(panel.col_stride * kParts),
        lines_(static_cast<int>(panel.rows) - strip.row - row_of_lane() * kOwnLines),
        reals_(static_cast<int>(job.length_of(strip.slice)) * kParts - place_in_row() * kOwnReals),
        first_(reinterpret_cast<const float*>(matrix_at<const T>(panel, strip.matrix)) +
               (strip.row + row_of_lane() * kOwnLines) * line_stride_ +
               (job.first_k(strip.slice) + place_in_row() * kOwnReals / kParts) * k_stride_),
        along_k_(k_stride_ == kParts && aligned_for_runs<kFloatsPerLoad>(first_, line_stride_)),
        across_(line_stride_ == kParts && aligned_for_runs<kFloatsPerLoad>(first_, k_stride_)) {}

  __device__ __forceinline__ void read(int step, Entries& entries) const {
    const float* source = first_ + step * (kPackedDepth / kParts) * k_stride_;
    const int reals = reals_ - step * kPackedDepth;
    const bool whole = lines_ >= kOwnLines && reals >= kOwnReals;
    const auto address_of = [&](int line, int real) {
      return source + line * line_stride_ + real / kParts * k_stride_ + real % kParts;
    };
    if (whole && along_k_) {
      read_runs(entries, address_of, [](int index) { return int2{index / kOwnReals, index % kOwnReals}; });
    } else if (whole && across_) {
      read_runs(entries, address_of, [](int index) {
        return int2{index / kParts % kOwnLines, index / (kParts * kOwnLines) * kParts + index % kParts};
      });
    } else {
#pragma unroll
      for (int line = 0; line < kOwnLines; ++line) {
        const float* address = address_of(line, 0);
#pragma unroll
        for (int real = 0; real < kOwnReals; ++real) {
          entries[line][real] = line < lines_ && real < reals ? address[real % kParts] : 0.0F;
          if ((real + 1) % kParts == 0) address += k_stride_;
        }
      }
    }
  }

 private:
  static constexpr int kParts = kPartsOf<T>;

  /// entry_of(i) is the line and the real of the i-th entry in memory's order.
  template <class AddressOf, class PlaceOf>
  __device__ __forceinline__ static void read_runs(Entries& entries, AddressOf address_of, PlaceOf entry_of) {
#pragma unroll
    for (int index = 0; index < kOwnLines * kOwnReals; index += kFloatsPerLoad) {
      const auto run = load_run<kFloatsPerLoad>(address_of(entry_of(index).x, entry_of(index).y));
#pragma unroll
      for (int i = 0; i < kFloatsPerLoad; ++i) entries[entry_of(index + i).x][entry_of(index + i).y] = run.at[i];
    }
  }

  Index line_stride_;  // in floats
  Index k_stride_;
  int lines_;  // those that exist, from this thread's first on
  int reals_;
  const float* first_;
  bool along_k_;
  bool across_;
};

}  // namespace blasalt::gpu
