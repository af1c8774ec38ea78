// One warp solves 32 unknowns, a lane for each, and hands the next warp their share of its 32 rows.
//
// This is the chain that bounds a solve. With y[j] = L[j][j] x[j], substitution is y[i] -= (L[i][j] / L[j][j]) y[j].
// Those multipliers are made ahead of time, so the chain has no division, and its terms are the same L[i][j] x[j] as
// in plain substitution. Where a multiplier would leave the exponent's range, the columns stay unscaled, and the warp
// divides on the chain.
#pragma once

#include "cuda/solve/division.cuh"
#include "cuda/solve/warps.cuh"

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

/// A bit for each column of a tile, from `first` on.
__device__ __forceinline__ unsigned columns_from(int first) { return __funnelshift_lc(0, ~0U, max(first, 0)); }

/// Made while the warp still waits for its right side. `own` holds the multipliers under the diagonal, and `next` those
/// of the tile below it. Only those within `reach` of the diagonal, which is at least 1, are used.
///
/// A shuffle takes as long as several multiply-adds. So kGroup rows go round at once, and every lane solves their small
/// triangle for itself.
template <class T>
class Substitution {
 public:
  __device__ Substitution(const Tile<T>& own, const Tile<T>& next, int reach, const Divisor<T>& divisor)
      : own_(own),
        next_(next),
        lane_(unseen(lane_index())),
        reach_(unseen(reach)),
        own_columns_(unseen(columns_from(lane_ - reach) & ~columns_from(lane_))),
        next_columns_(unseen(columns_from(kTile + lane_ - reach))),
        divisor_(divisor),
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
        update(first + i, m.row.at[i], next_row.at[i], group[i], y, carry);
      }
    }
    return {scale(divisor_.reciprocal(), y), carry};
  }

  /// The same, where the tiles hold negated entries instead of multipliers.
  [[nodiscard]] __device__ __forceinline__ Solved<T> solve_unscaled(T y) const {
    T carry{};
#pragma unroll 4
    for (int j = 0; j < kTile; ++j) {
      update(j, own_.at[lane_][j], next_.at[lane_][j], from_lane(j, divisor_.divide(y)), y, carry);
    }
    return {divisor_.divide(y), carry};
  }

 private:
  static constexpr int kGroup = kIsComplex<T> ? 2 : 4;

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

  /// Applies a column to this lane's two rows.
  __device__ void update(int column, T own, T next, T solved, T& y, T& carry) const {
    if ((own_columns_ & (1U << column)) != 0) y = multiply_add(own, solved, y);
    if ((next_columns_ & (1U << column)) != 0) carry = multiply_add(next, solved, carry);
  }

  const Tile<T>& own_;
  const Tile<T>& next_;
  int lane_;
  int reach_;
  unsigned own_columns_;
  unsigned next_columns_;
  Divisor<T> divisor_;
  Multipliers first_;
};

}  // namespace blasalt::gpu::solve
