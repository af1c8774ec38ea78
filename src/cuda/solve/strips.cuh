// Solves a triangle or a wide band, with a block for each strip of rows.
#pragma once

#include "cuda/launch.cuh"
#include "cuda/solve/board.cuh"
#include "cuda/solve/tile.cuh"
#include "cuda/stations.hpp"

namespace blasalt::gpu::solve {

/// Loads straight into the registers of `target`, so that nothing waits for the load until they are used.
/// kAligned says that a complex number's parts can move together.
template <bool kAligned, class T>
__device__ __forceinline__ void load_if(bool wanted, const T* address, T& target) {
  if (wanted) target = kAligned ? run_at<1>(address).at[0] : *address;
}

/// One block's work. A strip is kTiles tiles high and has a solving warp for each. Its other threads are streamers,
/// of which each takes one row of every tile, and every kShares-th column.
template <class T, int kTiles, int kShares, int kGroup, bool kRehearse>
class Strip {
 public:
  using Element = T;
  static constexpr int kRows = kTiles * kTile;
  static constexpr int kStreamers = kShares * kTile;
  static constexpr int kThreads = kRows + kStreamers;

  struct Shared {
    /// The triangle on the diagonal: multipliers in the tiles that Substitution reads, negated entries in the others.
    Tile<T> tiles[kTiles * (kTiles + 1) / 2];
    Run<T, 1> earlier[2][kRows];  // the negated unknowns of two earlier strips
    Run<T, 1> shares[kShares][kRows + 1];
    T reciprocals[kRows];
    alignas(kVectorBytes) Run<T, 1> unknowns[kRows];
    Run<T, 1> carries[kRows];
    unsigned ticket;
  };

  __device__ Strip(const System<T>& system, const Board<T>& board, Shared& shared)
      : system_(system),
        board_(board),
        shared_(shared),
        top_(Index{shared.ticket} * kRows),
        left_(left_of(top_)),
        rounds_(static_cast<int>((top_ - left_) / kRows)) {}

  /// The life of the solving warp of tile `own`.
  __device__ void solve(int own) const {
    const int lane = lane_index();
    const int place = unseen(own * kTile + lane);
    const Index row = top_ + place;
    const int reach = static_cast<int>(std::min(system_.below(), Index{kRows}));
    T y = system_.right_side(row);
    Scaler<T> scaler;
    const T reciprocal = scaler.reciprocal(system_.diagonal(row));
    shared_.reciprocals[place] = reciprocal;
    wait_at(kEveryone, kThreads);
    const bool safe = all_agree(scaler.safe());
    const Substitution<T, kGroup> substitution(tile(own, own), tile(min(own + 1, kTiles - 1), own), reach, reciprocal);
    const bool last = is_last();

    Solved<T> solved;
#pragma unroll 1
    for (int pass = unseen(kRehearse && rounds_ > 0 ? 0 : 1); pass < 2; pass = unseen(pass + 1)) {
      T sum = y;
      if (pass == 1) {
        for (int round = 0; round < rounds_; ++round) {
          const T x = board_.await(left_ + Index{round} * kRows + place, round == rounds_ - 1);
          shared_.earlier[round % 2][place].at[0] = negated(x);
          wait_at(kArrived + own, kStreamers + kWarpSize);
        }
        wait_at(kEveryone, kThreads);
        sum = sum + sum_of_shares<0, kShares>(place);

#pragma unroll 1
        for (int earlier = 0; earlier < own; ++earlier) {
          wait_at(kSolved + earlier, kRows - earlier * kTile);
          if (earlier == own - 1) {
            sum = sum + shared_.carries[place - kTile].at[0];
            break;
          }
          sum = sum + product(own, earlier, reach);
        }
      }
      solved = safe ? substitution.solve(sum) : substitute_plainly(system_, row - lane, sum);
      shared_.carries[place].at[0] = solved.carry;
      shared_.unknowns[place].at[0] = solved.x;
    }
    if (own < kTiles - 1) arrive_at(kSolved + own, kRows - own * kTile);
    if (!last) board_.post(row, solved.x);
    system_.set_unknown(row, solved.x);
  }

  /// The life of a streamer.
  __device__ void stream(int streamer) const {
    Streamer me{.row = system_.column_major() ? streamer % kTile : streamer / kShares,
                .share = system_.column_major() ? streamer / kTile : streamer % kShares};
#pragma unroll
    for (int i = 0; i < kTiles; ++i) {
      me.rows[i] = system_.row(top_ + i * kTile + me.row);
      me.starts[i] = system_.first_column(top_ + i * kTile + me.row, left_);
    }
    prepare_triangle(me);
    if (kIsComplex<T> && aligned_for_runs<1>(system_.entries())) {
      apply_earlier_strips<true>(me);
    } else {
      apply_earlier_strips<false>(me);
    }
    wait_at(kEveryone, kThreads);

    // The strips before this one have posted, and so have finished reading. It erases what no later one reads.
    const Index end = is_last() ? top_ : left_of(top_ + kRows);
    for (Index i = left_ + streamer; i < end; i += kStreamers) board_.erase(i);
  }

 private:
  static constexpr int kColumns = kTile / kShares;  // of one tile, for one streamer

  struct Streamer {
    int row;    // within each tile
    int share;  // its first column
    const T* rows[kTiles];
    int starts[kTiles];  // where the band begins in those rows, counted from left_
  };

  // The block's barriers. The last two have one for each tile.
  static constexpr int kEveryone = 1;
  static constexpr int kArrived = 2;
  static constexpr int kSolved = kArrived + kTiles;

  /// Where the first strip starts on which the strip at `top` depends.
  [[nodiscard]] __device__ Index left_of(Index top) const {
    return std::max<Index>(top - system_.below(), 0) / kRows * kRows;
  }
  [[nodiscard]] __device__ bool is_last() const { return top_ + kRows >= system_.size(); }
  [[nodiscard]] __device__ Tile<T>& tile(int i, int j) const { return shared_.tiles[i * (i + 1) / 2 + j]; }

  /// A barrier for the whole block, which its warps may reach at different places in the code.
  static __device__ bool all_agree(bool vote) {
    int result = 0;
    asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; bar.red.and.pred p, %2, %3, p; selp.s32 %0, 1, 0, p; }"
                 : "=r"(result)
                 : "r"(static_cast<int>(vote)), "n"(kEveryone), "n"(kThreads)
                 : "memory");
    return result != 0;
  }

  template <int kFirst, int kCount>
  [[nodiscard]] __device__ T sum_of_shares(int place) const {
    if constexpr (kCount == 1) {
      return shared_.shares[kFirst][place].at[0];
    } else {
      return sum_of_shares<kFirst, kCount / 2>(place) + sum_of_shares<kFirst + kCount / 2, kCount / 2>(place);
    }
  }

  /// This lane's row of tile (i, j), times the unknowns of tile j.
  [[nodiscard]] __device__ T product(int i, int j, int reach) const {
    constexpr int kRun = 4;
    const unsigned columns = columns_from((i - j) * kTile + lane_index() - reach);
    T sums[2]{};
#pragma unroll
    for (int first = 0; first < kTile; first += kRun) {
      const auto entries = run_at<kRun>(&tile(i, j).at[lane_index()][first]);
      const auto unknowns = run_at<kRun>(shared_.unknowns[j * kTile + first].at);
#pragma unroll
      for (int k = 0; k < kRun; ++k) {
        if ((columns >> (first + k) & 1U) != 0) sums[k % 2] = multiply_add(entries.at[k], unknowns.at[k], sums[k % 2]);
      }
    }
    return sums[0] + sums[1];
  }

  /// Fills Shared::tiles, and votes on whether its multipliers are safe.
  __device__ void prepare_triangle(const Streamer& me) const {
    const auto for_each_entry = [&](auto visit) {
#pragma unroll
      for (int j = 0; j < kTiles; ++j) {
#pragma unroll
        for (int k = 0; k < kColumns; ++k) {
#pragma unroll
          for (int i = j; i < kTiles; ++i) visit(i, j, k, me.share + k * kShares);
        }
      }
    };
    T entries[kTiles][kTiles][kColumns]{};
    Columns columns(system_.layout(), top_ + me.share, kShares);
    Index offset = 0;
    const int passed = rounds_ * kRows;
    for_each_entry([&](int i, int j, int k, int column) {
      if (i == j) offset = columns.next();
      const bool stored = passed + j * kTile + column >= me.starts[i] && (i > j || column < me.row);
      load_if<false>(stored, me.rows[i] + offset, entries[i][j][k]);
    });
    wait_at(kEveryone, kThreads);
    Scaler<T> scaler;
    for_each_entry([&](int i, int j, int k, int column) {
      const T entry = entries[i][j][k];
      tile(i, j).at[me.row][column] =
          i - j > 1 ? negated(entry) : scaler.multiplier(entry, shared_.reciprocals[j * kTile + column]);
    });
    all_agree(scaler.safe());
  }

  /// Fills Shared::shares. Each round takes the columns of one earlier strip, a tile at a time as its unknowns arrive.
  /// The entries wait in registers, and those of the next round are loaded as soon as there is room.
  template <bool kAligned>
  __device__ void apply_earlier_strips(const Streamer& me) const {
    int skipped[kTiles];  // how many of this round's columns, from this thread's first on, lie left of the band
#pragma unroll
    for (int i = 0; i < kTiles; ++i) skipped[i] = me.starts[i] - me.share;
    Columns columns(system_.layout(), left_ + me.share, kShares);

    T entries[kTiles][kColumns][kTiles]{};
    const auto fetch = [&](int j, int ahead) {
#pragma unroll
      for (int k = 0; k < kColumns; ++k) {
        const Index offset = columns.next();
#pragma unroll
        for (int i = 0; i < kTiles; ++i) {
          load_if<kAligned>(ahead + j * kTile + k * kShares >= skipped[i], me.rows[i] + offset, entries[j][k][i]);
        }
      }
    };
    if (rounds_ > 0) {
#pragma unroll
      for (int j = 0; j < kTiles; ++j) fetch(j, 0);
    }

    T sums[kTiles]{};
#pragma unroll 1
    for (int round = 0; round < rounds_; ++round) {
#pragma unroll
      for (int j = 0; j < kTiles; ++j) {
        wait_at(kArrived + j, kStreamers + kWarpSize);
#pragma unroll
        for (int k = 0; k < kColumns; ++k) {
          const int column = j * kTile + k * kShares;
          const T x = shared_.earlier[round % 2][column + me.share].at[0];
#pragma unroll
          for (int i = 0; i < kTiles; ++i) {
            if (column >= skipped[i]) sums[i] = multiply_add(entries[j][k][i], x, sums[i]);
          }
        }
        if (round + 1 < rounds_) fetch(j, kRows);
      }
#pragma unroll
      for (int i = 0; i < kTiles; ++i) skipped[i] -= kRows;
    }
#pragma unroll
    for (int i = 0; i < kTiles; ++i) shared_.shares[me.share][i * kTile + me.row].at[0] = sums[i];
  }

  const System<T>& system_;
  const Board<T>& board_;
  Shared& shared_;
  Index top_;
  Index left_;
  int rounds_;
};

/// Blocks take strips in the order in which they start, so a block waits only for blocks that are running or done.
///
/// While it waits, a block prepares its triangle and applies every unknown that appears on the board. Once the strip
/// before it is solved, all that remains is one tile of columns and the substitution, in which its solving warps follow
/// one another. The ticket counter wraps round to zero, and the board is left empty.
template <class Work, class T = typename Work::Element>
__global__ void __launch_bounds__(Work::kThreads, 1)
    solve_strips(const __grid_constant__ System<T> system, const __grid_constant__ Board<T> board, unsigned* tickets) {
  extern __shared__ uint4 shared_memory[];
  auto& shared = *reinterpret_cast<typename Work::Shared*>(shared_memory);
  await_earlier_kernels();
  if (thread_index() == 0) shared.ticket = gridDim.x == 1 ? 0 : atomicInc(tickets, gridDim.x - 1);
  __syncthreads();

  const Work strip(system, board, shared);
  const int warp = from_lane(0, warp_index());  // which tells the compiler that the lanes stay together
  if (warp * kWarpSize < Work::kRows) {
    strip.solve(warp);
  } else {
    strip.stream(thread_index() - Work::kRows);
  }
}

template <class Work, class T>
void launch_strips(const Queue& queue, Stations& stations, const System<T>& system) {
  constexpr int kBytes = sizeof(typename Work::Shared);
  const auto strips = static_cast<unsigned>(ceil_div(system.size(), Work::kRows));
  const std::size_t board = std::size_t{strips - 1} * Work::kRows * Board<T>::kCountersPerUnknown;
  const Loan loan = stations.lend(queue.stream, board + 1, 0);
  const auto kernel = solve_strips<Work>;
  allow_shared_memory(kernel, kBytes);
  launch(queue, {.blocks = strips, .threads = Work::kThreads, .shared_bytes = kBytes}, kernel, system,
         Board<T>(loan.counters()), loan.counters() + board);
}

}  // namespace blasalt::gpu::solve
