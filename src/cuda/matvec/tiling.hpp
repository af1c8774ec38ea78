// How a matrix is cut into tiles, one for each block, and a tile into patches, one for each step of a warp.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>

#include "cuda/integers.hpp"
#include "cuda/matvec/job.hpp"

namespace blasalt::gpu::matvec {

inline constexpr int kWarps = kThreads / kWarpSize;

/// The entries that a warp has in flight at once. A lane takes every 32nd row.
struct Patch {
  int rows;
  int cols;

  /// A tall patch needs adjacent, aligned entries down a column. A flat one takes any, and suits few rows.
  static constexpr Patch of(std::size_t entry_bytes, bool flat) {
    const int per_lane = static_cast<int>((flat ? kLineBytes / 2 : kLineBytes) / entry_bytes);
    const int rows_per_lane = flat ? 1 : entry_bytes == sizeof(float) ? 4 : 2;
    return {.rows = rows_per_lane * kWarpSize, .cols = per_lane / rows_per_lane};
  }
};

/// The outputs are cut into strips. The inputs that a strip meets, from the first on, are cut into its tiles.
struct TileShape {
  int outputs;  // a power of two
  int inputs;
  bool flat;
};

/// The most inputs that a strip of outputs meets.
constexpr Index inputs_of_strip(const VectorJob& job, int outputs) {
  return std::min(job.inputs(), outputs + job.diagonals() - 1);
}

/// The grid of warps, and where they leave their sums: each column of warps has `height` sums of rows, and after
/// those each row of warps has `width` sums of columns.
struct WarpGrid {
  int down_shift;  // there are 2^down_shift warps down
  int height;
  int width;

  [[nodiscard]] constexpr int down() const { return 1 << down_shift; }
  [[nodiscard]] constexpr int across() const { return kWarps >> down_shift; }
  [[nodiscard]] constexpr int size() const { return across() * height + down() * width; }
};

constexpr WarpGrid warps_for(const VectorJob& job, const TileShape& shape) {
  const Patch patch = Patch::of(size_of(job.s.entries.type), shape.flat);
  const Index asked = job.sums == Sums::Rows ? shape.outputs : shape.inputs;
  const auto rows = static_cast<int>(std::min(asked, job.s.rows()));
  // As many warps down as have equal work, unless that leaves some without a column.
  const int patches_down = ceil_div(rows, patch.rows);
  const int cols = job.sums == Sums::Rows ? shape.inputs : shape.outputs;
  int down = kWarps;
  while (down > 1 && patches_down % down != 0 && cols >= 2 * (kWarps / down) * patch.cols &&
         (patches_down < down || (job.sums == Sums::Cols && patches_down < 4 * down))) {
    down /= 2;
  }
  return {.down_shift = std::countr_zero(static_cast<unsigned>(down)),
          .height = job.sums == Sums::Cols ? 0 : round_up(rows, patch.rows),
          .width = job.sums == Sums::Rows ? 0 : round_up(shape.outputs, patch.cols)};
}

TileShape choose_tiles(const Hardware& hardware, const VectorJob& job);
void launch_tiles(const Queue& queue, Stations& stations, const VectorJob& job, const TileShape& shape);

}  // namespace blasalt::gpu::matvec
