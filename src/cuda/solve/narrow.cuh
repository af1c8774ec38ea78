// Solves a band of at most kTile diagonals under the main one. That is one long chain, so it stays in one block.
#pragma once

#include "cuda/launch.cuh"
#include "cuda/solve/system.cuh"
#include "cuda/solve/tile.cuh"

namespace blasalt::gpu::solve {

/// The same number for each of a multiprocessor's four schedulers, and as many as shared memory has tiles for.
template <class T>
inline constexpr int kNarrowWarps = std::is_same_v<T, Complex<double>> ? 4 : 8;

template <class T>
struct NarrowShared {
  /// The multiplier of (i, j) is at [i % kTile][j % kTile], so the tile under a diagonal tile fills its unused half.
  Tile<T> tiles[kNarrowWarps<T>];
  Run<T, 1> carries[kNarrowWarps<T>][kTile];
};

/// Fills `tile` with the multipliers of the columns from `first` on, and returns whether this lane's are safe. Lane j
/// gives the reciprocal for column j, and is asked for it once the first loads are under way.
///
/// Each lane keeps to one diagonal, and neighbouring lanes share a column or a row, whichever is contiguous.
template <class T, class Reciprocal>
__device__ __forceinline__ bool prepare_columns(const System<T>& system, Index first, Tile<T>& tile,
                                                Reciprocal reciprocal_of_lane) {
  constexpr int kBatch = 8;  // loads in flight
  const int reach = static_cast<int>(system.below());
  const int line_bits = kWarpSize - __clz(max(reach, kBatch) - 1);
  const int lines_at_once = kWarpSize >> line_bits;
  const int distance = 1 + lane_index() % (1 << line_bits);
  const int first_column = (lane_index() >> line_bits) + (system.column_major() ? 0 : kTile - distance);
  const int columns = distance > reach ? 0 : static_cast<int>(std::min(system.size() - first - distance, Index{kTile}));

  const detail::Operand& strides = system.layout().entries;
  const Index step = strides.row_stride + strides.col_stride;
  const T* entries = system.entries() + first * step + distance * strides.row_stride;
  const auto column_of = [&](int line, int i) { return (first_column + line + i * lines_at_once) & (kTile - 1); };
  T batch[kBatch];
  const auto load = [&](int line, int i) {
    const int column = column_of(line, i);
    batch[i] = column < columns ? entries[column * step] : T{};
  };

#pragma unroll
  for (int i = 0; i < kBatch; ++i) load(0, i);
  const T reciprocal = reciprocal_of_lane();
  bool safe = true;
#pragma unroll 1
  for (int line = 0; line < kTile; line += kBatch * lines_at_once) {
#pragma unroll
    for (int i = 0; i < kBatch; ++i) {
      const int column = column_of(line, i);
      tile.at[(column + distance) % kTile][column] = multiplier(batch[i], from_lane(column, reciprocal), safe);
    }
    if (const int next = line + kBatch * lines_at_once; next < kTile) {
#pragma unroll
      for (int i = 0; i < kBatch; ++i) load(next, i);
    }
  }
  __syncwarp();
  return safe;
}

/// The warps take the tiles in turn. One substitutes, while the others fetch and scale the columns of their next tiles.
/// Each warp has a barrier, at which the warp before it hands over the carry. The storage is not packed.
template <class T>
__global__ void __launch_bounds__(kNarrowWarps<T>* kWarpSize, 1)
    solve_narrow(const __grid_constant__ System<T> system) {
  constexpr int kWarps = kNarrowWarps<T>;
  auto& shared = dynamic_shared<NarrowShared<T>>();
  const int lane = unseen(lane_index());
  const int warp = uniform(warp_index());
  const int successor = (warp + 1) % kWarps;
  Tile<T>& tile = shared.tiles[warp];
  await_earlier_kernels();

  for (Index first = warp * kTile; first < system.size(); first += kWarps * kTile) {
    T y = system.right_side(first + lane);
    const T diagonal = system.diagonal(first + lane);
    Divisor<T> divisor;
    const bool safe = prepare_columns(system, first, tile, [&] {
      divisor = Divisor(diagonal);
      return divisor.reciprocal();
    });
    const bool scaled = in_whole_warp(safe && divisor.in_range());
    if (!scaled) prepare_columns(system, first, tile, [] { return T{1}; });
    const Substitution<T> substitution(tile, tile, static_cast<int>(system.below()), divisor);

    if (first > 0) {
      meet(kFirstBarrier + warp, 2 * kWarpSize);
      y = y + shared.carries[warp][lane].at[0];
    }
    const Solved<T> solved = scaled ? substitution.solve(y) : substitution.solve_unscaled(y);
    if (first + kTile < system.size()) {
      shared.carries[successor][lane].at[0] = solved.carry;
      meet(kFirstBarrier + successor, 2 * kWarpSize);
    }
    system.set_unknown(first + lane, solved.x);
    __syncwarp();
  }
}

template <class T>
void launch_narrow(const Queue& queue, const System<T>& system) {
  allow_shared_memory(solve_narrow<T>, sizeof(NarrowShared<T>));
  launch(queue, {.blocks = 1, .threads = kNarrowWarps<T> * kWarpSize, .shared_bytes = sizeof(NarrowShared<T>)},
         solve_narrow<T>, system);
}

}  // namespace blasalt::gpu::solve
