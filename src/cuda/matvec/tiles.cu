// Products with a full or packed matrix or a wide band.
//
// A block sweeps one tile. If that holds the whole sums of its outputs, the block writes them. Otherwise it leaves its
// shares of them in scratch memory, and a second kernel adds the shares in a fixed order. A product in place always
// takes that way, so that no x is overwritten while a block still needs it. A mirrored tile also has shares in the
// outputs that are numbered like its inputs.
#include <bit>

#include "cuda/launch.cuh"
#include "cuda/matvec/sweep.cuh"

namespace blasalt::gpu::matvec {
namespace {

constexpr int kSharesInFlight = 8;

struct Tiling {
  TileShape shape;
  WarpGrid warps;
  int output_shift;
  int strips;
  int tiles_per_strip;  // at most; the blocks of the others do nothing
  Index before;         // as in the job
  Index after;
  Index inputs;
  Index mirrored_start;  // in scratch memory, after the shares that the tiles have in their own strips
  Index mirrored_pitch;

  [[nodiscard]] constexpr Index first_output(Index strip) const { return strip << output_shift; }
  [[nodiscard]] constexpr Index first_input(Index strip) const {
    return std::max<Index>(first_output(strip) - before, 0);
  }
  [[nodiscard]] constexpr Index end_input(Index strip) const {
    return std::min(first_output(strip + 1) + after, inputs);
  }

  /// Where a tile's shares in its own strip begin.
  [[nodiscard]] constexpr Index own_shares(Index strip, int tile) const {
    return (strip * tiles_per_strip + tile) << output_shift;
  }
  /// Where the share is that the mirror image of a strip has in an output.
  [[nodiscard]] constexpr Index mirrored_share(Index strip, Index output) const {
    return mirrored_start + strip * mirrored_pitch + output;
  }
};

/// The sum of `count` numbers in shared memory, `pitch` apart.
template <class T>
__device__ __forceinline__ T sum_apart(const T* first, int pitch, int count) {
  T sum = *first;
#pragma unroll 4
  for (int k = 1; k < count; ++k) sum = sum + first[k * pitch];
  return sum;
}

/// Without `shares`, a tile is its strip's only one, and writes y.
template <class T, Sums kSums, bool kFlat>
__global__ void __launch_bounds__(kThreads, !kFlat && kSums == Sums::Both ? 3 : 4)
    tile_product(const __grid_constant__ VectorJob job, const __grid_constant__ Tiling tiling, T* shares) {
  constexpr bool kByRows = kSums == Sums::Rows;
  const int turn = blockIdx.x / tiling.tiles_per_strip;
  const int place = blockIdx.x - turn * tiling.tiles_per_strip;
  const int strip = tiling.before > tiling.after ? tiling.strips - 1 - turn : turn;  // a triangle's longest first
  const Index first_output = tiling.first_output(strip);
  const Index first_input = tiling.first_input(strip) + Index{place} * tiling.shape.inputs;
  const auto within = [](Index value, int least, int most) {
    return static_cast<int>(std::min<Index>(std::max<Index>(value, least), most));
  };
  const int inputs = within(tiling.end_input(strip) - first_input, 0, tiling.shape.inputs);
  const auto outputs =
      static_cast<int>(std::min<Index>((kByRows ? job.s.rows() : job.s.cols()) - first_output, tiling.shape.outputs));
  await_earlier_kernels();
  if (inputs == 0 && shares != nullptr) return;

  Tile tile{.first_row = kByRows ? first_output : first_input,
            .first_col = kByRows ? first_input : first_output,
            .rows = kByRows ? outputs : inputs,
            .cols = kByRows ? inputs : outputs};
  tile.lowest = within(job.lowest - (tile.first_row - tile.first_col), -tile.cols, tile.rows);
  tile.highest = within(job.highest - (tile.first_row - tile.first_col), -tile.cols, tile.rows);

  const WarpGrid& warps = tiling.warps;
  T* row_sums = shared_entries<T>();
  T* col_sums = row_sums + warps.across() * warps.height;
  T* old = row_sums + warps.size();
  const Scaling<T> scaling = scaling_of<T>(job);
  const bool adds = !is_zero(scaling.alpha);
  if (shares == nullptr && scaling.reads_c()) stage_vector(old, y_at<T>(job, first_output), job.y_stride, outputs);
  if (adds) sweep<T, kSums, kFlat>(job, tile, warps);
  await_staging();

  const auto sum_of_row = [&](int row) { return adds ? sum_apart(row_sums + row, warps.height, warps.across()) : T{}; };
  const auto sum_of_col = [&](int col) { return adds ? sum_apart(col_sums + col, warps.width, warps.down()) : T{}; };
#pragma unroll 1
  for (int p = thread_index(); p < outputs; p += kThreads) {
    const T sum = kByRows ? sum_of_row(p) : sum_of_col(p);
    if (kSums != Sums::Both && shares == nullptr) {
      *y_at<T>(job, first_output + p) = scaling.apply(sum, scaling.reads_c() ? old[p] : T{});
    } else {
      store_run(shares + tiling.own_shares(strip, place) + p, Run<T, 1>{sum});
    }
  }
  if constexpr (kSums == Sums::Both) {
    T* mirrored = shares + tiling.mirrored_share(strip, first_input);
#pragma unroll 1
    for (int row = thread_index(); row < inputs; row += kThreads) store_run(mirrored + row, Run<T, 1>{sum_of_row(row)});
  }
}

/// Shares of one output that lie at equal distances.
struct Series {
  Index first;
  Index stride;
  int count;
};

/// threadIdx.x picks an output. The blockDim.y threads of that output take its shares in turn.
template <class T>
__global__ void __launch_bounds__(kThreads)
    add_shares(const __grid_constant__ VectorJob job, const __grid_constant__ Tiling tiling, const T* shares) {
  __shared__ T sums[kThreads];
  const Index output = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  const bool inside = output < job.outputs();
  const Index strip = output >> tiling.output_shift;
  const Index length = inside ? std::max<Index>(tiling.end_input(strip) - tiling.first_input(strip), 0) : 0;
  const Series own{.first = tiling.own_shares(strip, 0) + output - tiling.first_output(strip),
                   .stride = tiling.shape.outputs,
                   .count = static_cast<int>(ceil_div(length, tiling.shape.inputs))};
  const Index first_strip = std::max<Index>(output - tiling.after, 0) >> tiling.output_shift;
  const Index last_strip = std::min(output + tiling.before, tiling.inputs - 1) >> tiling.output_shift;
  const Series mirrored{.first = tiling.mirrored_share(first_strip, output),
                        .stride = tiling.mirrored_pitch,
                        .count = inside && job.sums == Sums::Both ? static_cast<int>(last_strip + 1 - first_strip) : 0};
  await_earlier_kernels();

  const Scaling<T> scaling = scaling_of<T>(job);
  const bool writes = inside && threadIdx.y == 0;
  const T old = writes && scaling.reads_c() ? *y_at<T>(job, output) : T{};
  T sum{};
  if (inside && threadIdx.y == blockDim.y - 1 && job.diagonal != Diagonal::Plain && !is_zero(scaling.alpha)) {
    sum = diagonal_term(job, entry_at<T>(job, output, output), *x_at<T>(job, output));
  }
  const int count = own.count + mirrored.count;
  for (int base = threadIdx.y; base < count; base += kSharesInFlight * blockDim.y) {
    T terms[kSharesInFlight];
#pragma unroll
    for (int k = 0; k < kSharesInFlight; ++k) {
      const int next = base + k * blockDim.y;
      const Index at =
          next < own.count ? own.first + next * own.stride : mirrored.first + (next - own.count) * mirrored.stride;
      terms[k] = next < count ? load_published(shares + at) : T{};
    }
    sum = sum + sum_in_pairs<kSharesInFlight>(terms);
  }
  sums[threadIdx.y * blockDim.x + threadIdx.x] = sum;
  __syncthreads();
  if (writes) *y_at<T>(job, output) = scaling.apply(sum_apart(sums + threadIdx.x, blockDim.x, blockDim.y), old);
}

Tiling tiling_for(const VectorJob& job, const TileShape& shape) {
  const Index length = inputs_of_strip(job, shape.outputs);
  Tiling tiling{.shape = shape,
                .warps = warps_for(job, shape),
                .output_shift = std::countr_zero(static_cast<unsigned>(shape.outputs)),
                .strips = static_cast<int>(ceil_div(job.outputs(), shape.outputs)),
                .tiles_per_strip = static_cast<int>(ceil_div(length, shape.inputs)),
                .before = job.before(),
                .after = job.after(),
                .inputs = job.inputs()};
  tiling.mirrored_start = tiling.own_shares(tiling.strips, 0);
  tiling.mirrored_pitch = round_up(length, kWarpSize);
  return tiling;
}

}  // namespace

void launch_tiles(const Queue& queue, Stations& stations, const VectorJob& job, const TileShape& shape) {
  const Tiling tiling = tiling_for(job, shape);
  const bool mirrored = job.sums == Sums::Both;
  const bool alone = tiling.tiles_per_strip == 1 && !job.in_place && job.diagonal == Diagonal::Plain;
  const Index entry_bytes = size_of(job.s.entries.type);
  const Index shares = mirrored ? tiling.mirrored_share(tiling.strips - 1, job.outputs()) : tiling.mirrored_start;
  const Loan loan = alone ? Loan{} : stations.lend(queue.stream, 0, shares * entry_bytes);
  const LaunchShape sweeping{
      .blocks = static_cast<unsigned>(tiling.strips) * tiling.tiles_per_strip,
      .threads = kThreads,
      .shared_bytes = static_cast<int>((tiling.warps.size() + (alone ? shape.outputs : 0)) * entry_bytes)};

  const Index terms = tiling.tiles_per_strip + (mirrored ? ceil_div(job.diagonals(), shape.outputs) : 0);
  const auto per_output =
      static_cast<unsigned>(std::bit_ceil<std::size_t>(std::min<Index>(ceil_div(terms, kSharesInFlight), kWarpSize)));
  const unsigned per_block = kThreads / per_output;
  const LaunchShape adding{.blocks = static_cast<unsigned>(ceil_div(job.outputs(), per_block)),
                           .threads = {per_block, per_output}};
  visit_job(job, [&]<class T, Sums kSums>() {
    const auto kernel = shape.flat ? tile_product<T, kSums, true> : tile_product<T, kSums, false>;
    launch(queue, sweeping, kernel, job, tiling, loan.memory<T>());
    if (!alone) launch(queue, adding, add_shares<T>, job, tiling, loan.memory<const T>());
  });
}

}  // namespace blasalt::gpu::matvec
