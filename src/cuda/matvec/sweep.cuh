// A block's pass over one tile, which loads each entry once and leaves the sums of its rows, its columns or both.
//
// The warps stand in a grid, and take the patches in turn, down and across. Lanes load single entries from
// neighbouring rows, so that a column may start anywhere. A warp adds only to its own sums in shared memory, which
// fixes the order of every addition.
#pragma once

#include "cuda/matvec/steps.cuh"
#include "cuda/matvec/tiling.hpp"

namespace blasalt::gpu::matvec {

/// Rows and columns within a tile are counted from its corner.
struct Tile {
  Index first_row;
  Index first_col;
  int rows;
  int cols;
  int lowest;  // the sums take the entries with lowest <= row - col <= highest
  int highest;
};

/// One load of an aligned entry. L2 fetches the 256 bytes around it, so that the tiles above and below, which share
/// the ends of a column that starts anywhere, do not send for them again.
template <class T>
__device__ __forceinline__ T load_ahead(const T* address) {
  Word<sizeof(T)> bits;
  if constexpr (sizeof(T) == sizeof(unsigned)) {
    asm volatile("ld.global.L2::256B.b32 %0, [%1];" : "=r"(bits) : "l"(address));
  } else if constexpr (sizeof(T) == sizeof(uint2)) {
    asm volatile("ld.global.L2::256B.v2.b32 {%0, %1}, [%2];" : "=r"(bits.x), "=r"(bits.y) : "l"(address));
  } else {
    asm volatile("ld.global.L2::256B.v4.b32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(bits.x), "=r"(bits.y), "=r"(bits.z), "=r"(bits.w)
                 : "l"(address));
  }
  return cuda::std::bit_cast<T>(bits);
}

/// Sums kCount values over the warp, and gives each lane the sum of values[lane * kCount / 32]. Every exchange halves
/// the values that a lane still holds.
template <int kCount, int kDistance = kWarpSize / 2, class T>
__device__ __forceinline__ T sum_over_lanes(T* values) {
  if constexpr (kDistance == 0) {
    return values[0];
  } else {
    constexpr int kHalf = kCount / 2;
    constexpr int kKept = std::max(kHalf, 1);
    const bool upper = (lane_index() & kDistance) != 0;
#pragma unroll
    for (int k = 0; k < kKept; ++k) {
      const T low = values[k];
      const T high = values[k + kHalf];
      values[k] = (upper ? high : low) + exchanged(upper ? low : high, kDistance);
    }
    return sum_over_lanes<kKept, kDistance / 2>(values);
  }
}

/// One warp's walk along a row of patches.
template <class T, Sums kSums, bool kFlat>
class PatchRow {
 public:
  static constexpr int kRows = Patch::of(sizeof(T), kFlat).rows;
  static constexpr int kCols = Patch::of(sizeof(T), kFlat).cols;
  static constexpr int kPerLane = kRows / kWarpSize;

  __device__ __forceinline__ PatchRow(const VectorJob& job, const Tile& tile, int top)
      : job_(job),
        tile_(tile),
        row_(top + lane_index()),
        start_(static_cast<const T*>(job.entries) + (tile.first_row + row_) * (kFlat ? job.s.entries.row_stride : 1)) {
    if constexpr (kSums != Sums::Rows) {
      const T* x = x_at<T>(job, tile.first_row + row_);
#pragma unroll
      for (int r = 0; r < kPerLane; ++r) {
        if (row_ + r * kWarpSize < tile.rows) x_of_rows_[r] = x[r * kWarpSize * job.x_stride];
      }
    }
  }

  /// Takes in the patch that begins at column `left`, all of whose entries count if it is `whole`.
  __device__ __forceinline__ void add(int left, bool whole, T* col_sums) {
    const int col = left + lane_index() % kCols;
    const T x_of_col = kSums != Sums::Cols && col < tile_.cols ? *x_at<T>(job_, tile_.first_col + col) : T{};
    // The branches also keep the compiler from moving arithmetic among the loads, which would make them wait in turn.
    const auto read_aligned = [](const T* address) { return load_ahead(address); };
    unsigned mask = ~0U;
    Entries entries;
    if (kIsComplex<T> && kFlat && !job_.aligned) {
      mask = mask_at(left);
      load(left, mask, entries, [](const T* address) { return *address; });
    } else if (whole) {
      load(left, mask, entries, read_aligned);
    } else {
      mask = mask_at(left);
      load(left, mask, entries, read_aligned);
    }
    if constexpr (kSums != Sums::Cols) add_to_rows(x_of_col, mask, entries);
    if constexpr (kSums != Sums::Rows) add_to_cols(mask, entries, col_sums + left);
  }

  __device__ __forceinline__ void store_rows(T* row_sums) const {
#pragma unroll
    for (int r = 0; r < kPerLane; ++r) row_sums[row_ + r * kWarpSize] = conjugated_if(job_.in_rows.of_sum, sums_[r]);
  }

 private:
  using Entries = T[kCols][kPerLane];

  static __device__ __forceinline__ bool counts(unsigned mask, int r, int c) {
    return (mask & (1U << (r * kCols + c))) != 0;
  }

  /// A bit for each of this lane's entries that counts.
  [[nodiscard]] __device__ __forceinline__ unsigned mask_at(int left) const {
    const auto first_bits = [](int count) { return (1U << std::min(std::max(count, 0), int{kCols})) - 1; };
    unsigned mask = 0;
#pragma unroll
    for (int r = 0; r < kPerLane; ++r) {
      const int row = row_ + r * kWarpSize;
      const int end = row < tile_.rows ? std::min(row - tile_.lowest + 1, tile_.cols) : 0;
      mask |= (first_bits(end - left) & ~first_bits(row - tile_.highest - left)) << (r * kCols);
    }
    return mask;
  }

  template <class Read>
  __device__ __forceinline__ void load(int left, unsigned mask, Entries& entries, Read read) const {
    const Index col = tile_.first_col + left;
    const T* column = start_ + job_.s.col_offset(col);
    Index stride = job_.s.entries.col_stride + job_.s.col_curve * col;
#pragma unroll
    for (int c = 0; c < kCols; ++c, column += stride, stride += job_.s.col_curve) {
#pragma unroll
      for (int r = 0; r < kPerLane; ++r) entries[c][r] = counts(mask, r, c) ? read(column + r * kWarpSize) : T{};
    }
  }

  __device__ __forceinline__ void add_to_rows(T x_of_col, unsigned mask, const Entries& entries) {
    const T own = conjugated_if(job_.in_rows.of_x, x_of_col);
    T sums[kPerLane] = {};
#pragma unroll
    for (int c = 0; c < kCols; ++c) {
      const T x = shuffled(own, [c](auto part) { return __shfl_sync(kWholeWarp, part, c); });
#pragma unroll
      for (int r = 0; r < kPerLane; ++r) {
        if (counts(mask, r, c)) sums[r] = multiply_add(entries[c][r], x, sums[r]);
      }
    }
#pragma unroll
    for (int r = 0; r < kPerLane; ++r) sums_[r] = sums_[r] + sums[r];
  }

  __device__ __forceinline__ void add_to_cols(unsigned mask, const Entries& entries, T* col_sums) const {
    T sums[kCols] = {};
#pragma unroll
    for (int r = 0; r < kPerLane; ++r) {
      const T x = conjugated_if(job_.in_cols.of_x, x_of_rows_[r]);
#pragma unroll
      for (int c = 0; c < kCols; ++c) {
        if (counts(mask, r, c)) sums[c] = multiply_add(entries[c][r], x, sums[c]);
      }
    }
    const T sum = conjugated_if(job_.in_cols.of_sum, sum_over_lanes<kCols>(sums));
    constexpr int kLanesPerCol = kWarpSize / kCols;
    T& total = col_sums[lane_index() / kLanesPerCol];
    if (lane_index() % kLanesPerCol == 0) total = total + sum;
  }

  const VectorJob& job_;
  const Tile& tile_;
  int row_;  // this lane's first
  const T* start_;
  T x_of_rows_[kPerLane] = {};
  T sums_[kPerLane] = {};
};

template <class T, Sums kSums, bool kFlat>
__device__ __forceinline__ void sweep(const VectorJob& job, const Tile& tile, const WarpGrid& grid) {
  using Walk = PatchRow<T, kSums, kFlat>;
  const int warp = __shfl_sync(kWholeWarp, warp_index(), 0);  // tells the compiler that the lanes agree
  const int warp_row = warp & (grid.down() - 1);
  const int warp_col = warp >> grid.down_shift;
  const int step = grid.across() * Walk::kCols;
  T* row_sums = shared_entries<T>() + warp_col * grid.height;
  T* col_sums = shared_entries<T>() + grid.across() * grid.height + warp_row * grid.width;

  if constexpr (kSums != Sums::Rows) {
    const int first = warp_col * Walk::kCols + lane_index() % Walk::kCols + lane_index() / Walk::kCols * step;
#pragma unroll 1
    for (int col = first; col < grid.width; col += kWarpSize / Walk::kCols * step) col_sums[col] = T{};
    __syncwarp();
  }
#pragma unroll 1
  for (int top = warp_row * Walk::kRows; top < tile.rows; top += grid.down() * Walk::kRows) {
    const int bottom = top + Walk::kRows - 1;
    const int begin = std::max(top - tile.highest, 0) & -Walk::kCols;
    const int end = std::min(bottom - tile.lowest + 1, tile.cols);
    const int whole_end = bottom < tile.rows ? std::min(top - tile.lowest + 1, tile.cols) : 0;
    Walk walk(job, tile, top);
#pragma unroll 1
    for (int left = begin + ((warp_col * Walk::kCols - begin) & (step - 1)); left < end; left += step) {
      walk.add(left, left >= bottom - tile.highest && left + Walk::kCols <= whole_end, col_sums);
    }
    if constexpr (kSums != Sums::Cols) walk.store_rows(row_sums);
  }
}

}  // namespace blasalt::gpu::matvec
