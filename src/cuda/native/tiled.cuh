// The native engine's main kernel: any type, on any GPU from compute capability 8.0 on.
//
// A block forms one tile of C, and each of its warps a rectangle of that tile. The panels pass through a ring of stages
// in shared memory, 128 bytes of k at a time: while one stage is multiplied, copies into all the others are in flight.
#pragma once

#include <cute/arch/copy_sm80.hpp>

#include <algorithm>
#include <type_traits>

#include "cuda/launch.cuh"
#include "cuda/native/arithmetic.cuh"
#include "cuda/product/epilogue.cuh"
#include "cuda/product/kernels.hpp"

namespace blasalt::gpu {

/// The types and sizes that follow from one row of kVariants.
template <int kIndex>
struct Tiled {
  static constexpr Variant kVariant = kVariants[kIndex];
  static constexpr int kRows = kVariant.tile.rows;
  static constexpr int kCols = kVariant.tile.cols;
  static constexpr int kWarpRows = kVariant.warp.rows;
  static constexpr int kWarpCols = kVariant.warp.cols;
  static constexpr int kStages = kVariant.stages;
  static constexpr int kResident = kVariant.resident;
  static constexpr int kWarps = kVariant.warps();
  static constexpr int kThreads = kWarps * kWarpSize;

  using T = DeviceType<kVariant.type>;
  using Sums = std::conditional_t<
      kVariant.method == Method::HalfMma, HalfMmaSums<kWarpRows, kWarpCols>,
      std::conditional_t<kVariant.method == Method::Fma, FmaSums<T, kWarpRows, kWarpCols>,
                         Fp64MmaSums<T, kWarpRows, kWarpCols, kVariant.part>>>;
  using PanelA = typename Sums::template Panel<kRows, kThreads>;
  using PanelB = typename Sums::template Panel<kCols, kThreads>;
  using End = Epilogue<T, kWarpRows, kWarpCols>;
  static constexpr int kDepth = PanelA::kDepth;

  struct Stage {
    T a[kRows * kDepth];
    T b[kCols * kDepth];
  };

  /// The patches of the epilogue take the stages' place. A short k needs fewer stages, so more blocks fit at once.
  static constexpr int shared_bytes(Index k) {
    const auto stages = static_cast<std::size_t>(std::min<Index>(kStages, ceil_div(k, kDepth)));
    return static_cast<int>(std::max(stages * sizeof(Stage), kWarps * sizeof(typename End::Patch)));
  }
};

/// Adds one tile's products over one slice of k to the sums of the warp whose rectangle starts at (row, col).
template <class Config>
__device__ __forceinline__ void add_products(const Job& job, const Work& work, int row, int col,
                                             typename Config::Stage* stages, typename Config::Sums& sums) {
  using T = typename Config::T;
  constexpr int kStages = Config::kStages;
  typename Config::PanelA a(job.a, work.matrix, work.row, job.first_k(work.slice));
  typename Config::PanelB b(job.b, work.matrix, work.col, job.first_k(work.slice));

  // Every call commits a group of copies, even an empty one, so that the count of groups tells which have landed.
  Index uncopied = job.length_of(work.slice);
  const auto refill = [&](int stage) {
    if (uncopied > 0) {
      const auto depth = static_cast<int>(std::min<Index>(uncopied, Config::kDepth));
      a.copy_next(stages[stage].a, depth);
      b.copy_next(stages[stage].b, depth);
    }
    uncopied -= Config::kDepth;
    cute::cp_async_fence();
  };
#pragma unroll 1
  for (int stage = 0; stage < kStages - 1; ++stage) refill(stage);

  int current = 0;
  int spent = kStages - 1;
#pragma unroll 1
  while (uncopied > -(kStages - 1) * Config::kDepth) {
    // After this barrier `current` has landed for every thread, and no warp still reads `spent`.
    cute::cp_async_wait<kStages - 2>();
    __syncthreads();
    const Staged<typename Config::PanelA, T> left{.panel = a, .stage = stages[current].a, .line = row};
    const Staged<typename Config::PanelB, T> right{.panel = b, .stage = stages[current].b, .line = col};

    // The copies are issued after the first part, while the arithmetic units are already busy.
    sums.add(left, right, 0);
    refill(spent);
#pragma unroll
    for (int part = 1; part < Config::Sums::kParts; ++part) sums.add(left, right, part);
    spent = current;
    current = current + 1 == kStages ? 0 : current + 1;
  }
}

/// Takes its tiles from `list` if there is one, and from `schedule` otherwise.
template <class Config>
__global__ void __launch_bounds__(Config::kThreads, Config::kResident)
    tiled_product(const __grid_constant__ Job job, const __grid_constant__ Schedule schedule, WorkList list) {
  using T = typename Config::T;
  extern __shared__ __align__(kLineBytes) std::byte tiled_memory[];
  await_earlier_kernels();

  constexpr int kWarpsAcross = Config::kCols / Config::kWarpCols;
  const int row = warp_index() / kWarpsAcross * Config::kWarpRows;
  const int col = warp_index() % kWarpsAcross * Config::kWarpCols;
  const int size = list.size != nullptr ? *list.size : schedule.size;

  for (int index = static_cast<int>(blockIdx.x); index < size; index += static_cast<int>(gridDim.x)) {
    Work work = list.size != nullptr ? list.items[index] : schedule[index];
    prefetch_output<T, Config::kRows, Config::kCols, Config::kThreads>(job, work, thread_index());

    typename Config::Sums sums;
    if (!adds_nothing<T>(job)) {
      add_products<Config>(job, work, row, col, reinterpret_cast<typename Config::Stage*>(tiled_memory), sums);
    }
    __syncthreads();

    work.row += row;
    work.col += col;
    Config::End::store(job, work, reinterpret_cast<typename Config::End::Patch*>(tiled_memory)[warp_index()],
                       [&](int i, int j) { return sums.pair(i, j); });
    __syncthreads();
  }
}

template <ElementType kType>
void launch_tiled(const Queue& queue, const Variant& variant, const Job& job, const WorkList& list) {
  visit_variant<kType, Method::Fma, Method::Fp64Mma, Method::HalfMma>(variant, [&](auto index) {
    using Config = Tiled<decltype(index)::value>;
    const Schedule schedule(job.c, Config::kRows, Config::kCols, job.slices);
    // A list is usually empty, and only the device knows. So it gets no more blocks than start at once.
    const int one_wave = queue.hardware.multiprocessors * Config::kResident;
    const int blocks = list.size != nullptr ? std::min(schedule.size, one_wave) : schedule.size;
    const int shared_bytes = Config::shared_bytes(job.slice_length);
    if (shared_bytes > kUnaskedSharedBytes) allow_shared_memory(tiled_product<Config>, Config::shared_bytes(kJobLimit));
    launch(queue, {.blocks = static_cast<unsigned>(blocks), .threads = Config::kThreads, .shared_bytes = shared_bytes},
           tiled_product<Config>, job, schedule, list);
  });
}

}  // namespace blasalt::gpu
