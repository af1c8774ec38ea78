// One warp solves 32 unknowns, a lane for each, and hands the next warp their share of its 32 rows.
//
// This is the chain that bounds a solve. With y[j] = L[j][j] x[j], substitution is y[i] -= (L[i][j] / L[j][j]) y[j].
// Those multipliers are made ahead of time, so the chain has no division, and its terms are the same L[i][j] x[j] as
// in plain substitution. Where a multiplier would leave the exponent's range, the warp divides on the chain instead.
#pragma once

#include "cuda/solve/division.cuh"
#include "cuda/solve/system.cuh"

namespace blasalt::gpu::solve {

inline constexpr int kTile = kWarpSize;

/// In shared memory, by rows. The padding lets every lane read runs of its own row without a bank conflict.
template <class T>
struct alignas(kVectorBytes) Tile {
  T at[kTile][kTile + kVectorBytes / sizeof(T)];
};

template <class T>
struct Solved {
  T x;
  T carry;  ///< to be added to the right side, kTile rows further down
};

/// Waits until `threads` threads have reached the block's barrier `id`, here or in arrive_at().
__device__ __forceinline__ void wait_at(int id, int threads) {
  asm volatile("bar.sync %0, %1;" ::"r"(id), "r"(threads) : "memory");
}
__device__ __forceinline__ void arrive_at(int id, int threads) {
  asm volatile("bar.arrive %0, %1;" ::"r"(id), "r"(threads) : "memory");
}

template <class T>
__device__ __forceinline__ T from_lane(int lane, T x) {
  if constexpr (kIsComplex<T>) {
    return {from_lane(lane, x.re), from_lane(lane, x.im)};
  } else {
    return __shfl_sync(kWholeWarp, x, lane);
  }
}

/// A bit for each column of a tile, from `first` on.
__device__ __forceinline__ unsigned columns_from(int first) { return __funnelshift_lc(0, ~0U, max(first, 0)); }

/// Made while the warp still waits for its right side. `own` holds the multipliers under the diagonal, and `next` those
/// of the tile below it. Only those within `reach` of the diagonal are used.
///
/// A shuffle takes as long as several multiply-adds. So kGroup rows go round at once, and every lane solves their small
/// triangle for itself.
template <class T, int kGroup>
class Substitution {
 public:
  __device__ Substitution(const Tile<T>& own, const Tile<T>& next, int reach, T reciprocal)
      : own_(own),
        next_(next),
        lane_(unseen(lane_index())),
        reach_(unseen(reach)),
        own_columns_(unseen(columns_from(lane_ - reach) & ~columns_from(lane_))),
        next_columns_(unseen(columns_from(kTile + lane_ - reach))),
        reciprocal_(reciprocal),
        first_(multipliers(0)) {}

  [[nodiscard]] __device__ __forceinline__ Solved<T> solve(T y) const {
    T carry{};
#pragma unroll
    for (int first = 0; first < kTile; first += kGroup) {
      const Multipliers m = first == 0 ? first_ : multipliers(first);
      const auto next_row = run_at<kGroup>(&next_.at[lane_][first]);
      T group[kGroup];
#pragma unroll
      for (int i = 0; i < kGroup; ++i) group[i] = from_lane(first + i, y);
#pragma unroll
      for (int i = 0; i < kGroup; ++i) {
#pragma unroll
        for (int j = 0; j < i; ++j) {
          if (i - j == 1 || i - j <= reach_) group[i] = multiply_add(m.triangle[i].at[j], group[j], group[i]);
        }
        const unsigned column = 1U << (first + i);
        if ((own_columns_ & column) != 0) y = multiply_add(m.row.at[i], group[i], y);
        if ((next_columns_ & column) != 0) carry = multiply_add(next_row.at[i], group[i], carry);
      }
    }
    return {scale(reciprocal_, y), carry};
  }

 private:
  /// In one group's columns: those of this lane's row, and of the group's own rows.
  struct Multipliers {
    Run<T, kGroup> row;
    Run<T, kGroup> triangle[kGroup];
  };

  [[nodiscard]] __device__ Multipliers multipliers(int first) const {
    Multipliers m{.row = run_at<kGroup>(&own_.at[lane_][first])};
#pragma unroll
    for (int i = 1; i < kGroup; ++i) m.triangle[i] = run_at<kGroup>(&own_.at[first + i][first]);
    return m;
  }

  const Tile<T>& own_;
  const Tile<T>& next_;
  int lane_;
  int reach_;
  unsigned own_columns_;
  unsigned next_columns_;
  T reciprocal_;
  Multipliers first_;
};

/// The same step for the tile that starts at row `first`, with true divisions and the entries as they are stored.
template <class T>
__device__ __forceinline__ Solved<T> substitute_plainly(const System<T>& system, Index first, T y) {
  const Index row = first + lane_index();
  const T diagonal = system.diagonal(row);
  const T* own_row = system.row(row);
  const T* next_row = system.row(row + kTile);
  const int own_start = system.first_column(row, first);
  const int next_start = system.first_column(row + kTile, first);
  Columns columns(system.layout(), first, 1);
  Solved<T> solved{};
#pragma unroll 1
  for (int j = 0; j < kTile; ++j) {
    const bool in_own = j >= own_start && j < lane_index();
    const bool in_next = j >= next_start;
    const Index column = columns.next();
    const T own = in_own ? own_row[column] : T{};
    const T next = in_next ? next_row[column] : T{};
    const T x = quotient(from_lane(j, y), from_lane(j, diagonal));
    if (j == lane_index()) solved.x = x;
    if (in_own) y = multiply_add(negated(own), x, y);
    if (in_next) solved.carry = multiply_add(negated(next), x, solved.carry);
  }
  return solved;
}

}  // namespace blasalt::gpu::solve
