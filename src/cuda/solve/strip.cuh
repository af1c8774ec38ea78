// A strip of rows, which is one block's work: its shape, its place, and what its warps share.
#pragma once

#include "cuda/solve/system.cuh"
#include "cuda/solve/tile.cuh"

namespace blasalt::gpu::solve {

/// A strip is kTiles tiles high, and has a solving warp for each. Its other threads are streamers, of which each takes
/// one row of every tile, and every kShares-th column.
///
/// A higher strip spares the chain some trips between multiprocessors. The limit is that the streamers' registers hold
/// a square of kRows by kRows entries.
template <class T>
struct Strip {
  static constexpr int kTiles = !kIsComplex<T> ? 4 : std::is_same_v<RealOf<T>, float> ? 3 : 2;
  static constexpr int kShares = std::is_same_v<T, float> ? 16 : 8;
  static constexpr int kRows = kTiles * kTile;
  static constexpr int kStreamers = kShares * kTile;
  static constexpr int kThreads = kRows + kStreamers;

  __device__ Strip(const System<T>& system, Index number)
      : top(number * kRows),
        left(left_of(system, top)),
        rounds(static_cast<int>((top - left) / kRows)),
        last(top + kRows >= system.size()) {}

  /// Where the first strip starts on which the strip at `row` depends.
  static __device__ Index left_of(const System<T>& system, Index row) {
    return std::max<Index>(row - system.below(), 0) / kRows * kRows;
  }

  /// Where the whole block meets, once its two kinds of warp have gone their own ways.
  /// A solving warp comes even when it has nothing to hand over: racecheck misreads barriers that leave some out here.
  static __device__ void meet_everyone() { meet(kFirstBarrier, kThreads); }

  /// Where the solving warp of tile j, once it is done, meets those of the later tiles.
  static __device__ void meet_after_tile(int j) { meet(kFirstBarrier + 1 + j, kRows - j * kTile); }

  Index top;
  Index left;
  int rounds;  ///< how many strips lie between `left` and `top`
  bool last;
};

template <class T>
struct StripShared {
  static constexpr int kTiles = Strip<T>::kTiles;
  static constexpr int kRows = Strip<T>::kRows;
  using Slot = Run<T, 1>;  // a complex number in it moves in one piece

  __device__ Tile<T>& tile(int i, int j) { return triangle[i * (i + 1) / 2 + j]; }

  /// The strip's own columns: multipliers in the tiles that Substitution reads, and negated entries in the others.
  Tile<T> triangle[kTiles * (kTiles + 1) / 2];
  Slot unknowns[kRows];  ///< the right side, until they are solved
  Slot carries[kRows];
  Slot reciprocals[kRows];
  Slot earlier[kRows];                        ///< this round's unknowns, negated
  Slot shares[Strip<T>::kShares][kRows + 1];  ///< each streamer's sums over all rounds
  unsigned ticket;
};

}  // namespace blasalt::gpu::solve
