// The order in which every engine takes a job's tiles.
#pragma once

#include <algorithm>
#include <cmath>

#include "cuda/product/job.hpp"

namespace blasalt::gpu {

/// Numbers the tiles of a job so that those in flight together cover a near-square patch of C, and so share their
/// panels in the L2 cache: down a band of rows, then across, and back across in the next band.
struct Schedule {
  int tile_rows;
  int tile_cols;
  int tiles_down;
  int tiles_across;
  int band;  // tiles down one band
  int slices;
  int size;

  /// `in_flight` tiles of rows x cols run at a time.
  Schedule(const Job& job, int rows, int cols, int in_flight)
      : tile_rows(rows),
        tile_cols(cols),
        tiles_down(ceil_div(job.m(), rows)),
        tiles_across(ceil_div(job.n(), cols)),
        band(std::max(1, static_cast<int>(std::sqrt(in_flight * cols / rows)))),
        slices(job.slices),
        size(tiles_down * tiles_across * static_cast<int>(job.c.count)) {}  // which counts slices

  [[nodiscard]] constexpr Work operator[](int index) const {
    const auto divide = [](int& value, int by) {  // leaves the remainder
      const int quotient = by == 1 ? value : static_cast<int>(static_cast<unsigned>(value) / static_cast<unsigned>(by));
      value -= quotient * by;
      return quotient;
    };
    int slice = divide(index, tiles_down * tiles_across);
    const int matrix = divide(slice, slices);
    const int band_index = tiles_down <= band ? 0 : divide(index, band * tiles_across);
    const int step = divide(index, std::min(band, tiles_down - band_index * band));
    const int across = band_index % 2 == 0 ? step : tiles_across - 1 - step;
    return {.row = (band_index * band + index) * tile_rows, .col = across * tile_cols, .matrix = matrix, .slice = slice};
  }
};

}  // namespace blasalt::gpu
