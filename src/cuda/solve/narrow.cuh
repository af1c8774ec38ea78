// Solves a band of at most kTile diagonals under the main one. That is one long chain, so it stays in one block.
#pragma once

#include "cuda/launch.cuh"
#include "cuda/solve/tile.cuh"

namespace blasalt::gpu::solve {

template <class T, int kWarps>
struct NarrowShared {
  /// The multiplier of (i, j) is at [i % kTile][j % kTile], so the tile under a diagonal tile fills its unused half.
  Tile<T> tiles[kWarps];
  T carries[kWarps][kTile];
};

/// Fills `tile` with the multipliers of the columns from `first` on, and returns the reciprocal of this lane's
/// diagonal.
///
/// Each lane keeps to one diagonal, and neighbouring lanes share a column or a row, whichever is contiguous.
template <class T>
__device__ __forceinline__ T prepare_columns(const System<T>& system, Index first, Tile<T>& tile, Scaler<T>& scaler) {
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

  const T diagonal = system.diagonal(first + lane_index());
#pragma unroll
  for (int i = 0; i < kBatch; ++i) load(0, i);
  const T reciprocal = scaler.reciprocal(diagonal);
#pragma unroll 1
  for (int line = 0; line < kTile; line += kBatch * lines_at_once) {
#pragma unroll
    for (int i = 0; i < kBatch; ++i) {
      const int column = column_of(line, i);
      tile.at[(column + distance) % kTile][column] = scaler.multiplier(batch[i], from_lane(column, reciprocal));
    }
    if (const int next = line + kBatch * lines_at_once; next < kTile) {
#pragma unroll
      for (int i = 0; i < kBatch; ++i) load(next, i);
    }
  }
  return reciprocal;
}

/// The warps take the tiles in turn. One substitutes, while the others fetch and scale the columns of their next tiles.
/// Warp w waits at barrier w for the carry of the warp before it. The storage is not packed.
template <class T, int kWarps, int kGroup>
__global__ void __launch_bounds__(kWarps* kWarpSize, 1) solve_narrow(const __grid_constant__ System<T> system) {
  extern __shared__ uint4 shared_memory[];
  auto& shared = *reinterpret_cast<NarrowShared<T, kWarps>*>(shared_memory);
  const int lane = unseen(lane_index());
  const int warp = from_lane(0, warp_index());  // which tells the compiler that the lanes stay together
  const int successor = (warp + 1) % kWarps;
  Tile<T>& tile = shared.tiles[warp];
  await_earlier_kernels();

  for (Index first = warp * kTile; first < system.size(); first += kWarps * kTile) {
    T y = system.right_side(first + lane);
    Scaler<T> scaler;
    const T reciprocal = prepare_columns(system, first, tile, scaler);
    const bool safe = __all_sync(kWholeWarp, scaler.safe()) != 0;
    __syncwarp();
    const Substitution<T, kGroup> substitution(tile, tile, static_cast<int>(system.below()), reciprocal);

    if (first > 0) {
      wait_at(warp, 2 * kWarpSize);
      y = y + shared.carries[warp][lane];
    }
    const Solved<T> solved = safe ? substitution.solve(y) : substitute_plainly(system, first, y);
    shared.carries[successor][lane] = solved.carry;
    if (first + kTile < system.size()) arrive_at(successor, 2 * kWarpSize);
    system.set_unknown(first + lane, solved.x);
    __syncwarp();
  }
}

template <class T, int kWarps, int kGroup>
void launch_narrow(const Queue& queue, const System<T>& system) {
  constexpr int kBytes = sizeof(NarrowShared<T, kWarps>);
  const auto kernel = solve_narrow<T, kWarps, kGroup>;
  allow_shared_memory(kernel, kBytes);
  launch(queue, {.blocks = 1, .threads = kWarps * kWarpSize, .shared_bytes = kBytes}, kernel, system);
}

}  // namespace blasalt::gpu::solve
