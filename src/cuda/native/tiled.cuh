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
#include "cuda/native/panel.cuh"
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
  using End = Epilogue<T, kWarpRows, kWarpCols>;
  static constexpr int kDepth = kLineBytes / sizeof(T);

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
template <class Config, bool kAAlongK, bool kBAlongK>
__device__ __forceinline__ void add_products(const Job& job, const Work& work, int row, int col,
                                             typename Config::Stage* stages, typename Config::Sums& sums) {
  using T = typename Config::T;
  using Sums = typename Config::Sums;
  using LayoutA = StageLayout<T, Config::kRows, kAAlongK>;
  using LayoutB = StageLayout<T, Config::kCols, kBAlongK>;
  constexpr int kStages = Config::kStages;
  constexpr int kParts = Config::kDepth / Sums::kPartDepth;
  static_assert(kParts % 2 == 0);
  PanelReader<T, LayoutA, Config::kThreads> a(job.a, work.matrix, work.row, job.first_k(work.slice));
  PanelReader<T, LayoutB, Config::kThreads> b(job.b, work.matrix, work.col, job.first_k(work.slice));

  // Every refill commits a group of copies, even an empty one, so that the count of groups tells which have landed.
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
  for (int stage = 0; stage < kStages; ++stage) refill(stage);

  // Two sets of fragments take turns, so that one part is read from shared memory while the last is multiplied.
  typename Sums::Fragments fragments[2];
  const auto load = [&](int stage, int part) {
    fragments[part % 2].load(Staged<T, LayoutA>{stages[stage].a, row}, Staged<T, LayoutB>{stages[stage].b, col},
                             part * Sums::kPartDepth);
  };
  const bool conjugate = job.a.conjugated != job.b.conjugated;  // the caller conjugates the sums if B is conjugated
  cute::cp_async_wait<kStages - 1>();
  __syncthreads();
  load(0, 0);

#pragma unroll 1
  for (int stage = 0;;) {
#pragma unroll
    for (int part = 0; part < kParts - 1; ++part) {
      load(stage, part + 1);
      sums.add(fragments[part % 2], conjugate);
    }
    if (uncopied <= -(kStages - 1) * Config::kDepth) break;

    // After this barrier the next stage has landed for every thread, and no warp still reads this one.
    cute::cp_async_wait<kStages - 2>();
    __syncthreads();
    const int next = stage + 1 == kStages ? 0 : stage + 1;
    load(next, 0);
    sums.add(fragments[1], conjugate);
    refill(stage);
    stage = next;
  }
  sums.add(fragments[1], conjugate);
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
      with_orientations(runs_along_k(job.a), runs_along_k(job.b), [&](auto a_along_k, auto b_along_k) {
        add_products<Config, a_along_k, b_along_k>(job, work, row, col,
                                                   reinterpret_cast<typename Config::Stage*>(tiled_memory), sums);
      });
    }
    __syncthreads();

    work.row += row;
    work.col += col;
    Config::End::store(job, work, reinterpret_cast<typename Config::End::Patch*>(tiled_memory)[warp_index()],
                       [&](int i, int j) {
                         auto pair = sums.pair(i, j);
                         for (auto& sum : pair.at) sum = conjugated_if(job.b.conjugated, sum);
                         return pair;
                       });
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
