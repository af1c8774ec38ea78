// The threads that read a strip's entries, off the chain.
#pragma once

#include "cuda/solve/strip.cuh"

namespace blasalt::gpu::solve {

/// Neighbouring streamers share a column or a row, whichever is contiguous. Nothing else depends on the storage.
template <class T>
class Streamer {
 public:
  static constexpr int kTiles = Strip<T>::kTiles;
  static constexpr int kShares = Strip<T>::kShares;
  static constexpr int kRows = Strip<T>::kRows;
  static constexpr int kColumns = kTile / kShares;

  /// One streamer's entries of a square, by column of tiles, column within it, and row of tiles.
  using Entries = T[kTiles][kColumns][kTiles];

  __device__ Streamer(const System<T>& system, const Strip<T>& strip, int number)
      : system_(system),
        strip_(strip),
        row_(system.column_major() ? number % kTile : number / kShares),
        share_(system.column_major() ? number / kTile : number % kShares) {
#pragma unroll
    for (int i = 0; i < kTiles; ++i) {
      const Index row = strip.top + i * kTile + row_;
      rows_[i] = system.row(row);
      starts_[i] = system.first_column(row, strip.left) - share_;
    }
  }

  /// Loads what is stored under the diagonal in the strip's own columns.
  __device__ void load_triangle(Entries& entries) const {
    Columns columns(system_.layout(), strip_.top + share_, kShares);
#pragma unroll
    for (int j = 0; j < kTiles; ++j) {
#pragma unroll
      for (int k = 0; k < kColumns; ++k) {
        const Index offset = columns.next();
#pragma unroll
        for (int i = j; i < kTiles; ++i) {
          const bool under = i > j || share_ + k * kShares < row_;
          if (under && strip_.rounds * kRows + column(j, k) >= starts_[i]) entries[j][k][i] = rows_[i][offset];
        }
      }
    }
  }

  /// Fills shared.triangle, once shared.reciprocals is ready, and returns whether this streamer's multipliers are safe.
  /// Unless `scaled`, it makes none.
  __device__ bool store_triangle(const Entries& entries, StripShared<T>& shared, bool scaled) const {
    bool safe = true;
#pragma unroll
    for (int j = 0; j < kTiles; ++j) {
#pragma unroll
      for (int k = 0; k < kColumns; ++k) {
        const T reciprocal = shared.reciprocals[share_ + column(j, k)].at[0];
#pragma unroll
        for (int i = j; i < kTiles; ++i) {
          const T entry = entries[j][k][i];
          shared.tile(i, j).at[row_][share_ + k * kShares] =
              scaled && i - j <= 1 ? multiplier(entry, reciprocal, safe) : negated(entry);
        }
      }
    }
    return safe;
  }

  /// Fills shared.shares. Each round takes the columns of one earlier strip, a tile at a time as its unknowns arrive.
  /// The entries wait in registers, and those of the next round are loaded as soon as there is room.
  /// The block meets before each tile, and once more when the shares are ready. kWhole says that complex entries are
  /// aligned to their size.
  template <bool kWhole>
  __device__ void apply_earlier_strips(StripShared<T>& shared) const {
    Columns columns(system_.layout(), strip_.left + share_, kShares);
    Entries entries{};
    T sums[kTiles]{};
    int starts[kTiles];  // as starts_, but counted from this round's first column
#pragma unroll
    for (int i = 0; i < kTiles; ++i) starts[i] = starts_[i];

    const auto load = [&](int j, int rounds_ahead) {
#pragma unroll
      for (int k = 0; k < kColumns; ++k) {
        const Index offset = columns.next();
#pragma unroll
        for (int i = 0; i < kTiles; ++i) {
          const T* entry = rows_[i] + offset;
          if (rounds_ahead * kRows + column(j, k) >= starts[i])
            entries[j][k][i] = kWhole ? run_at<1>(entry).at[0] : *entry;
        }
      }
    };
    const auto apply = [&](int j) {
#pragma unroll
      for (int k = 0; k < kColumns; ++k) {
        const T x = shared.earlier[share_ + column(j, k)].at[0];
#pragma unroll
        for (int i = 0; i < kTiles; ++i) {
          if (column(j, k) >= starts[i]) sums[i] = multiply_add(entries[j][k][i], x, sums[i]);
        }
      }
    };

    if (strip_.rounds > 0) {
#pragma unroll
      for (int j = 0; j < kTiles; ++j) load(j, 0);
    }
#pragma unroll 1
    for (int round = 0; round < strip_.rounds; ++round) {
#pragma unroll
      for (int j = 0; j < kTiles; ++j) {
        Strip<T>::meet_everyone();
        apply(j);
        if (round + 1 < strip_.rounds) load(j, 1);
      }
#pragma unroll
      for (int i = 0; i < kTiles; ++i) starts[i] -= kRows;
    }
#pragma unroll
    for (int i = 0; i < kTiles; ++i) shared.shares[share_][i * kTile + row_].at[0] = sums[i];
    Strip<T>::meet_everyone();
  }

 private:
  /// How far this streamer's column k of tile j is from its first column of the square.
  static constexpr int column(int j, int k) { return j * kTile + k * kShares; }

  const System<T>& system_;
  const Strip<T>& strip_;
  int row_;  // within each tile
  int share_;
  const T* rows_[kTiles];
  int starts_[kTiles];  // where the band begins in those rows, counted from this streamer's first column of all
};

}  // namespace blasalt::gpu::solve
