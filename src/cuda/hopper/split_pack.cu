// The split engine's first pass: scales each line of A and B, splits its entries into high and low halves, writes
// them in the order that the main loop reads, and tells the guard what it saw.
//
// A cluster of blocks takes a strip of 32 lines and goes over it twice: once to find each line's scale, and once to
// convert. The warps take its steps in turn. Each one's last stays in registers, so up to 2048 reals are read only
// once.
//
// A complex product becomes a real one of twice the depth. A line of A is (re, im, re, im, ...). A line of B becomes
// two, (re, -im, ...) and (im, re, ...), whose sums with it are the real and imaginary parts of an entry of C.
#include <algorithm>
#include <bit>
#include <cute/arch/cluster_sm90.hpp>

#include "cuda/hopper/strip_reader.cuh"
#include "cuda/hopper/wgmma.cuh"
#include "cuda/launch.cuh"
#include "cuda/product/fragments.cuh"
#include "cuda/product/kernels.hpp"
#include "cuda/product/scaling.cuh"

namespace blasalt::gpu {
namespace {

constexpr int kMostWarps = 8;
constexpr int kResident = 3;
constexpr int kMostBlocks = 8;  // in a cluster

/// The sum over the lanes that share a line.
__device__ __forceinline__ Census gathered(Census census) {
#pragma unroll
  for (int mask = 1; mask < kLanesPerRow; mask *= 2) {
    census.add({.large = __shfl_xor_sync(kWholeWarp, census.large, mask),
                .tiny = __shfl_xor_sync(kWholeWarp, census.tiny, mask),
                .large_sum = __shfl_xor_sync(kWholeWarp, census.large_sum, mask)});
  }
  return census;
}

/// The sum of the first `count` rows, for one line a lane.
__device__ __forceinline__ Census total_of(const Census (*rows)[kStripLines], int count) {
  Census total{};
  for (int row = 0; row < count; ++row) total.add(rows[row][lane_index()]);
  return total;
}

/// The worst case over a strip, from one line a lane.
__device__ __forceinline__ LineSummary worst_of(const LineSummary& own) {
  return {.not_large = __reduce_max_sync(kWholeWarp, own.not_large),
          .tiny = __reduce_max_sync(kWholeWarp, own.tiny),
          .peak = __reduce_max_sync(kWholeWarp, own.peak),
          .lowest_exponent = static_cast<std::int16_t>(__reduce_min_sync(kWholeWarp, int{own.lowest_exponent})),
          .highest_exponent = static_cast<std::int16_t>(__reduce_max_sync(kWholeWarp, int{own.highest_exponent}))};
}

/// Eight reals as high + low.
struct Halves {
  static constexpr int kPairs = kOwnReals / 2;
  Run<__half2, kPairs> high;
  Run<__half2, kPairs> low;

  __device__ __forceinline__ void set(int pair, float first, float second) {
    high.at[pair] = __floats2half2_rn(first, second);
    low.at[pair] = __floats2half2_rn(first - __low2float(high.at[pair]), second - __high2float(high.at[pair]));
  }

  /// Writes change(pair) for each pair to this lane's two chunks of a packed line. `rows` is the strip's first.
  template <class Change>
  __device__ __forceinline__ void store(std::byte* rows, int line, Change change) const {
    const auto store_chunk = [&](int chunk, Run<__half2, kPairs> pairs) {
#pragma unroll
      for (__half2& pair : pairs.at) pair = change(pair);
      std::byte* target = rows + line * kLineBytes + (chunk ^ line % wgmma::kGroupRows) * kVectorBytes;
      store_run(target, pairs);
    };
    store_chunk(place_in_row(), high);
    store_chunk(place_in_row() + kLanesPerRow, low);
  }
};

/// What the blocks of a cluster tell one another about their strip. Every thread makes every call.
class Exchange {
 public:
  __device__ __forceinline__ void initialize() {
    if (thread_index() < kStripLines) block_tops_[thread_index()] = 0;
    __syncthreads();
  }

  /// Finds the tops of the whole strip, from those of the calling thread's entries.
  __device__ __forceinline__ void share(const LineTop (&own)[kOwnLines], int blocks) {
#pragma unroll
    for (int i = 0; i < kOwnLines; ++i) atomicMax(&block_tops_[row_of_lane() * kOwnLines + i], own[i].bits);
    cute::cluster_sync();
    if (warp_index() == 0) {
      unsigned top = 0;
#pragma unroll
      for (int block = 0; block < kMostBlocks; ++block) {
        if (block < blocks) top = max(top, in_block(block).block_tops_[lane_index()]);
      }
      tops_[lane_index()] = {top};
    }
    __syncthreads();
  }

  [[nodiscard]] __device__ LineTop top(int line) const { return tops_[line]; }

  /// Adds up the counts in a fixed order, over lanes and warps, and hands them to the first block.
  __device__ __forceinline__ void share(const Census (&own)[kOwnLines], int rank) {
#pragma unroll
    for (int i = 0; i < kOwnLines; ++i) {
      const Census census = gathered(own[i]);
      if (place_in_row() == 0) of_warps_[warp_index()][row_of_lane() * kOwnLines + i] = census;
    }
    __syncthreads();
    if (warp_index() == 0) {
      in_block(0).of_blocks_[rank][lane_index()] = total_of(of_warps_, static_cast<int>(blockDim.x / kWarpSize));
    }
    cute::cluster_sync();
  }

  /// In the first block, the count for the line with the calling lane's number.
  [[nodiscard]] __device__ Census census(int blocks) const { return total_of(of_blocks_, blocks); }

 private:
  __device__ Exchange& in_block(int rank) { return *static_cast<Exchange*>(__cluster_map_shared_rank(this, rank)); }

  unsigned block_tops_[kStripLines];
  LineTop tops_[kStripLines];
  Census of_warps_[kMostWarps][kStripLines];
  Census of_blocks_[kMostBlocks][kStripLines];
};

/// Scales, counts and splits one thread's reals of one line.
__device__ __forceinline__ Halves convert(const float (&reals)[kOwnReals], float scale, bool conjugate,
                                          Census& census) {
  Halves halves;
#pragma unroll
  for (int pair = 0; pair < Halves::kPairs; ++pair) {
    const float even = reals[2 * pair] * scale;
    const float odd = reals[2 * pair + 1] * (conjugate ? -scale : scale);
    census.count(reals[2 * pair], even);
    census.count(reals[2 * pair + 1], odd);
    halves.set(pair, even, odd);
  }
  return halves;
}

/// `blocks` make a cluster.
template <class T>
__global__ void __launch_bounds__(kMostWarps* kWarpSize, kResident)
    split_pack(const __grid_constant__ Job job, const __grid_constant__ PackedPanels panels, unsigned strips_of_a,
               int blocks, int* list_size) {
  constexpr int kParts = kPartsOf<T>;
  __shared__ Exchange exchange;
  exchange.initialize();
  await_earlier_kernels();
  if (blockIdx.x == 0 && thread_index() == 0) *list_size = 0;
  if (adds_nothing<T>(job)) return;

  // Find this cluster's strip.
  const unsigned own = blockIdx.x / blocks;
  const int rank = static_cast<int>(cute::block_rank_in_cluster());
  const bool is_a = own < strips_of_a;
  const Operand& panel = is_a ? job.a : job.b;
  const PackedPanel& packed = is_a ? panels.a : panels.b;
  const int index = static_cast<int>(is_a ? own : own - strips_of_a);
  const int strips = packed.lines / kStripLines;
  const Work strip{
      .row = index % strips * kStripLines, .matrix = index / strips / job.slices, .slice = index / strips % job.slices};
  const StripReader<T> reader(job, panel, strip);
  const int length = static_cast<int>(job.length_of(strip.slice)) * kParts;
  const int steps = ceil_div(length, kPackedDepth);
  const int block_warps = static_cast<int>(blockDim.x / kWarpSize);
  const int warps = blocks * block_warps;
  const int own_line = row_of_lane() * kOwnLines;

  // First reading: each line's largest magnitude.
  Entries entries;
  LineTop own_tops[kOwnLines] = {};
  int step = rank * block_warps + warp_index();
  for (; step < steps; step += warps) {
    reader.read(step, entries);
#pragma unroll
    for (int i = 0; i < kOwnLines; ++i) {
#pragma unroll
      for (const float entry : entries[i]) own_tops[i].include(entry);
    }
  }
  exchange.share(own_tops, blocks);

  // Second reading, backwards, as the end is the likeliest to be in a cache: scale, count, split and store.
  Census own_censuses[kOwnLines] = {};
  const int first_step = static_cast<int>(job.first_k(strip.slice) * kParts / kPackedDepth);
  for (step -= warps; step >= 0; step -= warps) {
    if (step + warps < steps) reader.read(step, entries);  // the last is still in registers
    std::byte* rows = packed.row(strip.matrix, first_step + step, strip.row);
#pragma unroll
    for (int i = 0; i < kOwnLines; ++i) {
      const Halves halves = convert(entries[i], exchange.top(own_line + i).scale(), panel.conjugated, own_censuses[i]);
      if (kIsComplex<T> && !is_a) {
        halves.store(rows, 2 * (own_line + i), [](__half2 z) { return __half2{z.x, -z.y}; });
        halves.store(rows, 2 * (own_line + i) + 1, [](__half2 z) { return __half2{z.y, z.x}; });
      } else {
        halves.store(rows, own_line + i, [](__half2 pair) { return pair; });
      }
    }
  }

  // One warp reports, a line a lane.
  exchange.share(own_censuses, rank);
  if (warp_index() != 0 || rank != 0) return;
  const LineTop top = exchange.top(lane_index());
  const Index first = packed.index_of(strip.matrix, strip.slice, job.slices, strip.row);
  packed.scales[first + lane_index()] = top.unscale();
  const LineSummary summary = worst_of(summarize(top, exchange.census(blocks), length));
  if (lane_index() == 0) packed.summaries[first / kStripLines] = summary;
}

}  // namespace

void launch_split_pack(const Queue& queue, const Job& job, const PackedPanels& panels, const WorkList& rejected) {
  const auto strips_of = [&](const PackedPanel& panel) {
    return static_cast<unsigned>(panel.lines / kStripLines * panel.matrices * job.slices);
  };
  const Index steps = ceil_div(job.slice_length * parts_of(job.a.type), kPackedDepth);
  const unsigned cluster =
      std::min<unsigned>(std::bit_ceil(static_cast<unsigned>(ceil_div(steps, kMostWarps))), kMostBlocks);
  const LaunchShape shape{
      .blocks = (strips_of(panels.a) + strips_of(panels.b)) * cluster,
      .threads = static_cast<unsigned>(std::min<Index>(ceil_div(steps, cluster), kMostWarps)) * kWarpSize,
      .cluster = cluster};
  launch(queue, shape, is_complex(job.a.type) ? split_pack<Complex<float>> : split_pack<float>, job, panels,
         strips_of(panels.a), static_cast<int>(cluster), rejected.size);
}

}  // namespace blasalt::gpu
