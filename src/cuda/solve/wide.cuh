// Solves a triangle or a wide band, with a block for each strip of rows.
#pragma once

#include "cuda/launch.cuh"
#include "cuda/solve/board.cuh"
#include "cuda/solve/streamer.cuh"
#include "cuda/stations.hpp"

namespace blasalt::gpu::solve {

/// Adds up kCount of a row's shares, in pairs.
template <int kCount, class T>
__device__ __forceinline__ T sum_of_shares(const StripShared<T>& shared, int place, int first = 0) {
  if constexpr (kCount == 1) {
    return shared.shares[first][place].at[0];
  } else {
    return sum_of_shares<kCount / 2>(shared, place, first) +
           sum_of_shares<kCount / 2>(shared, place, first + kCount / 2);
  }
}

/// This lane's row of the strip's tile (i, j), times the unknowns of tile j, within `reach` of the diagonal.
template <class T>
__device__ __forceinline__ T tile_product(StripShared<T>& shared, int i, int j, int reach) {
  constexpr int kRun = kVectorBytes / sizeof(T);
  const unsigned columns = columns_from((i - j) * kTile + lane_index() - reach);
  T sums[2]{};
#pragma unroll
  for (int first = 0; first < kTile; first += kRun) {
    const auto entries = run_at<kRun>(&shared.tile(i, j).at[lane_index()][first]);
    const auto unknowns = run_at<kRun>(shared.unknowns[j * kTile + first].at);
#pragma unroll
    for (int k = 0; k < kRun; ++k) {
      T& sum = sums[(first + k) % 2];
      if ((columns & (1U << (first + k))) != 0) sum = multiply_add(entries.at[k], unknowns.at[k], sum);
    }
  }
  return sums[0] + sums[1];
}

/// The solving warp of tile `own`. It first fetches the unknowns of that tile of every earlier strip, for the
/// streamers. Of its own strip, the tile just above comes as a carry, and there is time to multiply by the ones before
/// that.
template <class T>
__device__ __forceinline__ void solve_tile(const System<T>& system, const Board<T>& board, const Strip<T>& strip,
                                           StripShared<T>& shared, int own, const Divisor<T>& divisor, bool scaled) {
  constexpr int kLastTile = Strip<T>::kTiles - 1;
  const int place = unseen(thread_index());
  const int reach = static_cast<int>(std::min(system.below(), Index{Strip<T>::kRows}));
  const Substitution<T> substitution(shared.tile(own, own), shared.tile(min(own + 1, kLastTile), own), reach, divisor);

  for (int round = 0; round < strip.rounds; ++round) {
    const Index unknown = strip.left + Index{round} * Strip<T>::kRows + place;
    const auto seen = board.look(unknown);
#pragma unroll 1
    for (int j = 0; j <= kLastTile; ++j) {
      if (j == own) shared.earlier[place].at[0] = negated(board.await(unknown, seen));
      Strip<T>::meet_everyone();
    }
  }
  Strip<T>::meet_everyone();
  T y = shared.unknowns[place].at[0] + sum_of_shares<Strip<T>::kShares>(shared, place);

#pragma unroll 1
  for (int j = 0; j < own - 1; ++j) {
    Strip<T>::meet_after_tile(j);
    y = y + tile_product(shared, own, j, reach);
  }
  if (own > 0) {
    Strip<T>::meet_after_tile(own - 1);
    y = y + shared.carries[place - kTile].at[0];
  }
  const Solved<T> solved = scaled ? substitution.solve(y) : substitution.solve_unscaled(y);
  if (own < kLastTile) {
    shared.carries[place].at[0] = solved.carry;
    shared.unknowns[place].at[0] = solved.x;
    Strip<T>::meet_after_tile(own);
  }
  if (!strip.last) board.post(strip.top + place, solved.x);
  system.set_unknown(strip.top + place, solved.x);
}

/// Blocks take strips in the order in which they start, so a block waits only for blocks that are running or done.
///
/// While it waits, a block prepares its triangle and applies every unknown that appears on the board. Once the strip
/// before it is solved, all that remains is one tile of columns, and then the substitution, in which its solving warps
/// follow one another. The ticket counter wraps round to zero, and the board is left empty.
template <class T>
__global__ void __launch_bounds__(Strip<T>::kThreads, 1)
    solve_wide(const __grid_constant__ System<T> system, const __grid_constant__ Board<T> board, unsigned* tickets) {
  auto& shared = dynamic_shared<StripShared<T>>();
  await_earlier_kernels();
  if (thread_index() == 0) shared.ticket = gridDim.x == 1 ? 0 : atomicInc(tickets, gridDim.x - 1);
  __syncthreads();

  const Strip<T> strip(system, uniform(shared.ticket));
  const int warp = uniform(warp_index());
  const bool solving = warp < Strip<T>::kTiles;
  const int number = thread_index() - Strip<T>::kRows;
  const Streamer<T> streamer(system, strip, number);

  // Prepare the triangle.
  typename Streamer<T>::Entries entries{};
  Divisor<T> divisor{};
  if (solving) {
    const Index row = strip.top + thread_index();
    const T right_side = system.right_side(row);
    divisor = Divisor(system.diagonal(row));
    shared.reciprocals[thread_index()].at[0] = divisor.reciprocal();
    shared.unknowns[thread_index()].at[0] = right_side;
  } else {
    streamer.load_triangle(entries);
  }
  __syncthreads();
  const bool safe = solving ? divisor.in_range() : streamer.store_triangle(entries, shared, true);
  const bool scaled = uniform(__syncthreads_and(static_cast<int>(safe))) != 0;
  if (!scaled) {
    if (!solving) streamer.store_triangle(entries, shared, false);
    __syncthreads();
  }

  if (solving) {
    solve_tile(system, board, strip, shared, warp, divisor, scaled);
  } else {
    if (kIsComplex<T> && aligned_for_runs<1>(system.entries())) {
      streamer.template apply_earlier_strips<true>(shared);
    } else {
      streamer.template apply_earlier_strips<false>(shared);
    }

    // The earlier strips have posted, so they have finished reading. Erase what no later strip reads.
    const Index end = strip.last ? strip.top : Strip<T>::left_of(system, strip.top + Strip<T>::kRows);
    for (Index i = strip.left + number; i < end; i += Strip<T>::kStreamers) board.erase(i);
  }
}

template <class T>
void launch_wide(const Queue& queue, Stations& stations, const System<T>& system) {
  const auto strips = static_cast<unsigned>(ceil_div(system.size(), Strip<T>::kRows));
  const std::size_t board_counters = std::size_t{strips - 1} * Strip<T>::kRows * Board<T>::kCountersPerUnknown;
  const Loan loan = stations.lend(queue.stream, board_counters + 1, 0);
  allow_shared_memory(solve_wide<T>, sizeof(StripShared<T>));
  launch(queue, {.blocks = strips, .threads = Strip<T>::kThreads, .shared_bytes = sizeof(StripShared<T>)},
         solve_wide<T>, system, Board<T>(loan.counters()), loan.counters() + board_counters);
}

}  // namespace blasalt::gpu::solve
