// The order in which every engine takes a job's tiles.
#pragma once

#include <cutlass/fast_math.h>

#include <algorithm>
#include <cmath>

#include "cuda/product/job.hpp"

namespace blasalt::gpu {

/// Numbers the tiles of a job so that those in flight together cover a near-square patch of C, and so share their
/// panels in the L2 cache: down a band of rows, then across, and back across in the next band.
class Schedule {
 public:
  /// `in_flight` tiles of rows x cols run at a time.
  Schedule(const Job& job, int rows, int cols, int in_flight)
      : rows_(rows), cols_(cols), across_(ceil_div(job.n(), cols)), slices_(job.slices) {
    const int down = ceil_div(job.m(), rows);
    const int band = std::clamp(static_cast<int>(std::sqrt(static_cast<double>(in_flight) * cols / rows)), 1, down);
    full_bands_ = down / band;
    size_ = down * across_ * static_cast<int>(job.c.count);  // which counts the slices
    per_matrix_ = down * across_;
    per_band_ = band * across_;
    band_ = band;
    last_band_ = std::max(down % band, 1);
  }

  [[nodiscard]] constexpr int size() const { return size_; }

  __device__ __forceinline__ Work operator[](int index) const {
    Work work{};
    int tile = 0;
    work.matrix = slices_.divmod(work.slice, per_matrix_.divmod(tile, index));
    if (per_matrix_.divisor == 1) return work;
    int in_band = 0;
    const int band = per_band_.divmod(in_band, tile);
    int down = 0;
    const int step = (band < full_bands_ ? band_ : last_band_).divmod(down, in_band);
    work.row = (band * band_.divisor + down) * rows_;
    work.col = (band % 2 == 0 ? step : across_ - 1 - step) * cols_;
    return work;
  }

 private:
  int rows_;
  int cols_;
  int across_;
  int full_bands_ = 0;
  int size_ = 0;
  // Counts of tiles, with the constants that turn division by them into multiplication.
  cutlass::FastDivmod slices_;
  cutlass::FastDivmod per_matrix_;
  cutlass::FastDivmod per_band_;
  cutlass::FastDivmod band_;
  cutlass::FastDivmod last_band_;
};

}  // namespace blasalt::gpu
