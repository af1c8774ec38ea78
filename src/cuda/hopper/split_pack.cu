// The split engine's first pass: scales each line of A and B, splits its entries into high and low halves, writes
// them in the order that the main loop reads, and tells the guard what it saw.
//
// A cluster of blocks takes a strip of 32 lines and goes over it twice: once to find each line's scale, and once to
// convert. A warp takes one step of 32 reals at a time, and a thread 8 reals of 4 lines, so either orientation loads
// 16 bytes at once. Each warp's last step stays in registers, so a strip of up to 2048 reals is read only once.
//
// A complex product becomes a real one of twice the depth. A line of A is (re, im, re, im, ...). A line of B becomes
// two, (re, -im, ...) and (im, re, ...), whose sums with it are the real and imaginary parts of an entry of C.
#include <cooperative_groups.h>

#include <algorithm>
#include <bit>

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
constexpr int kOwnLines = kStripLines / kBlockSide;
constexpr int kOwnReals = kPackedDepth / kLanesPerRow;
constexpr int kFloatsPerLoad = kVectorBytes / sizeof(float);

using Entries = float[kOwnLines][kOwnReals];

/// Reads one thread's entries of a strip, with zeros beyond the panel's edges.
template <class T>
class StripReader {
 public:
  __device__ __forceinline__ StripReader(const Job& job, const Operand& panel, const Work& strip)
      : line_stride_(panel.row_stride * kParts),
        k_stride_(panel.col_stride * kParts),
        lines_(static_cast<int>(panel.rows) - strip.row - row_of_lane() * kOwnLines),
        reals_(static_cast<int>(job.length_of(strip.slice)) * kParts - place_in_row() * kOwnReals),
        first_(reinterpret_cast<const float*>(matrix_at<const T>(panel, strip.matrix)) +
               (strip.row + row_of_lane() * kOwnLines) * line_stride_ +
               (job.first_k(strip.slice) + place_in_row() * kOwnReals / kParts) * k_stride_),
        along_k_(k_stride_ == kParts && aligned_for_runs<kFloatsPerLoad>(first_, line_stride_)),
        across_(line_stride_ == kParts && aligned_for_runs<kFloatsPerLoad>(first_, k_stride_)) {}

  __device__ __forceinline__ void read(int step, Entries& entries) const {
    const float* source = first_ + step * (kPackedDepth / kParts) * k_stride_;
    const int reals = reals_ - step * kPackedDepth;
    const bool whole = lines_ >= kOwnLines && reals >= kOwnReals;
    const auto address_of = [&](int line, int real) {
      return source + line * line_stride_ + real / kParts * k_stride_ + real % kParts;
    };
    if (whole && along_k_) {
      read_runs(entries, address_of, [](int index) { return int2{index / kOwnReals, index % kOwnReals}; });
    } else if (whole && across_) {
      read_runs(entries, address_of, [](int index) {
        return int2{index / kParts % kOwnLines, index / (kParts * kOwnLines) * kParts + index % kParts};
      });
    } else {
#pragma unroll
      for (int line = 0; line < kOwnLines; ++line) {
        const float* address = address_of(line, 0);
#pragma unroll
        for (int real = 0; real < kOwnReals; ++real) {
          entries[line][real] = line < lines_ && real < reals ? address[real % kParts] : 0.0F;
          if ((real + 1) % kParts == 0) address += k_stride_;
        }
      }
    }
  }

 private:
  static constexpr int kParts = kPartsOf<T>;

  /// entry_of(i) is the line and the real of the i-th entry in memory's order.
  template <class AddressOf, class PlaceOf>
  __device__ __forceinline__ static void read_runs(Entries& entries, AddressOf address_of, PlaceOf entry_of) {
#pragma unroll
    for (int index = 0; index < kOwnLines * kOwnReals; index += kFloatsPerLoad) {
      const auto run = load_run<kFloatsPerLoad>(address_of(entry_of(index).x, entry_of(index).y));
#pragma unroll
      for (int i = 0; i < kFloatsPerLoad; ++i) entries[entry_of(index + i).x][entry_of(index + i).y] = run.at[i];
    }
  }

  Index line_stride_;  // in floats
  Index k_stride_;
  int lines_;  // those that exist, from this thread's first on
  int reals_;
  const float* first_;
  bool along_k_;
  bool across_;
};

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

template <class T>
__global__ void __launch_bounds__(kMostWarps* kWarpSize, kResident)
    split_pack(const __grid_constant__ Job job, const __grid_constant__ PackedPanels panels, unsigned strips_of_a,
               int* list_size) {
  constexpr int kParts = kPartsOf<T>;
  const cooperative_groups::cluster_group cluster = cooperative_groups::this_cluster();
  const int blocks = static_cast<int>(cluster.num_blocks());
  const int rank = static_cast<int>(cluster.block_rank());
  __shared__ unsigned block_tops[kStripLines];
  __shared__ unsigned tops[kStripLines];
  __shared__ Census of_warps[kMostWarps][kStripLines];
  __shared__ Census of_blocks[kMostBlocks][kStripLines];  // the first block's is used
  if (thread_index() < kStripLines) block_tops[thread_index()] = 0;
  __syncthreads();
  await_earlier_kernels();
  if (blockIdx.x == 0 && thread_index() == 0) *list_size = 0;
  if (adds_nothing<T>(job)) return;

  // Find this cluster's strip.
  const unsigned own = blockIdx.x / blocks;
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
#pragma unroll
  for (int i = 0; i < kOwnLines; ++i) atomicMax(&block_tops[own_line + i], own_tops[i].bits);
  cluster.sync();
  if (warp_index() == 0) {
    unsigned top = 0;
#pragma unroll
    for (int block = 0; block < kMostBlocks; ++block) {
      if (block < blocks) top = max(top, cluster.map_shared_rank(block_tops, block)[lane_index()]);
    }
    tops[lane_index()] = top;
  }
  __syncthreads();

  // Second reading, backwards, as the end is the likeliest to be in a cache: scale, count, split and store.
  Census own_censuses[kOwnLines] = {};
  const int first_step = static_cast<int>(job.first_k(strip.slice) * kParts / kPackedDepth);
  for (step -= warps; step >= 0; step -= warps) {
    if (step + warps < steps) reader.read(step, entries);  // the last is still in registers
    std::byte* rows = packed.row(strip.matrix, first_step + step, strip.row);
#pragma unroll
    for (int i = 0; i < kOwnLines; ++i) {
      const float scale = LineTop{tops[own_line + i]}.scale();
      const float odd_scale = panel.conjugated ? -scale : scale;
      Halves halves;
#pragma unroll
      for (int pair = 0; pair < Halves::kPairs; ++pair) {
        const float even = entries[i][2 * pair] * scale;
        const float odd = entries[i][2 * pair + 1] * odd_scale;
        own_censuses[i].count(entries[i][2 * pair], even);
        own_censuses[i].count(entries[i][2 * pair + 1], odd);
        halves.set(pair, even, odd);
      }
      if (kIsComplex<T> && !is_a) {
        halves.store(rows, 2 * (own_line + i), [](__half2 z) { return __half2{z.x, -z.y}; });
        halves.store(rows, 2 * (own_line + i) + 1, [](__half2 z) { return __half2{z.y, z.x}; });
      } else {
        halves.store(rows, own_line + i, [](__half2 pair) { return pair; });
      }
    }
  }

  // Add up the counts in a fixed order, over lanes, warps and blocks, and report.
#pragma unroll
  for (int i = 0; i < kOwnLines; ++i) {
    const Census census = gathered(own_censuses[i]);
    if (place_in_row() == 0) of_warps[warp_index()][own_line + i] = census;
  }
  __syncthreads();
  if (warp_index() == 0) cluster.map_shared_rank(of_blocks[rank], 0)[lane_index()] = total_of(of_warps, block_warps);
  cluster.sync();
  if (warp_index() != 0 || rank != 0) return;
  const LineTop top{tops[lane_index()]};
  const Index first = packed.index_of(strip.matrix, strip.slice, job.slices, strip.row);
  packed.scales[first + lane_index()] = top.unscale();
  const LineSummary summary = worst_of(summarize(top, total_of(of_blocks, blocks), length));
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
         strips_of(panels.a), rejected.size);
}

}  // namespace blasalt::gpu
