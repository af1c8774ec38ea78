// The native engine's main kernel: any type, on any GPU from compute capability 8.0 on.
//
// A block forms one tile of C, and each of its warps a rectangle of that tile. The panels pass through a ring of stages
// in shared memory, a step of k at a time: while one stage is multiplied, copies into all the others are in flight.
#pragma once

#include <cute/arch/copy_sm80.hpp>

#include <algorithm>
#include <type_traits>
#include <utility>

#include "cuda/launch.cuh"
#include "cuda/native/arithmetic.cuh"
#include "cuda/native/panel.cuh"
#include "cuda/product/epilogue.cuh"
#include "cuda/product/kernels.hpp"
#include "cuda/product/orientations.hpp"
#include "cuda/product/schedule.cuh"

namespace blasalt::gpu {

/// After this many waves of blocks, it no longer matters where the first were placed.
inline constexpr int kEvenWaves = 4;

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
  static constexpr bool kSmall = kRows * kCols <= 1024;
  static constexpr bool kCarries = kVariant.carries();
  /// How many k a two-level sum takes before it carries. That stalls the tensor cores, so large tiles do it less often.
  static constexpr unsigned kCarriedDepth = kSmall ? 32 : 128;
  /// The assembler gives its best schedule of FP64 tensor instructions to one loop of a kernel, and the others run 8%
  /// slower. So tiles that those instructions bound get a kernel for each orientation.
  static constexpr bool kKernelPerOrientation = kVariant.method == Method::Fp64Mma && !kSmall;
  static constexpr int kWarps = kVariant.warps();
  static constexpr int kThreads = kWarps * kWarpSize;

  using T = DeviceType<kVariant.type>;
  using Sums = std::conditional_t<kVariant.method == Method::HalfMma, HalfMmaSums<kWarpRows, kWarpCols>,
                                  std::conditional_t<kVariant.method == Method::Fma, FmaSums<T, kWarpRows, kWarpCols>,
                                                     Fp64MmaSums<T, kWarpRows, kWarpCols, kCarries>>>;
  using End = Epilogue<T, kWarpRows, kWarpCols>;
  static constexpr int kDepth = kVariant.depth;

  struct Stage {
    T a[kRows * kDepth];
    T b[kCols * kDepth];
  };

  /// The rows and columns of the tile that lie before a warp's rectangle.
  static constexpr Shape corner_of(unsigned warp) {
    constexpr unsigned kAcross = kCols / kWarpCols;
    return {.rows = static_cast<int>(warp / kAcross) * kWarpRows, .cols = static_cast<int>(warp % kAcross) * kWarpCols};
  }

  /// The patches of the epilogue take the stages' place. A short k needs fewer stages, so more blocks fit at once.
  static constexpr int shared_bytes(Index k) {
    const auto stages = static_cast<std::size_t>(std::min<Index>(kStages, ceil_div(k, kDepth)));
    return static_cast<int>(std::max(stages * sizeof(Stage), kWarps * sizeof(typename End::Memory)));
  }
};

/// The first entries of a tile's two panels.
template <class T>
struct Inputs {
  const T* a;
  const T* b;
};

/// Adds one tile's products over one slice of k to the calling warp's sums.
template <class Config, bool kAAlongK, bool kBAlongK>
__device__ __forceinline__ void add_products(const Job& job, const Work& work, const Inputs<typename Config::T>& inputs,
                                             typename Config::Stage* stages, typename Config::Sums& sums) {
  using T = typename Config::T;
  using Sums = typename Config::Sums;
  using LayoutA = StageLayout<T, Config::kRows, Config::kDepth, kAAlongK>;
  using LayoutB = StageLayout<T, Config::kCols, Config::kDepth, kBAlongK>;
  constexpr int kStages = Config::kStages;
  constexpr int kParts = Config::kDepth / Sums::kPartDepth;
  static_assert(kParts % 2 == 0);

  // Hiding where this number comes from stops the compiler from working out the addresses of all four orientations
  // ahead of the loop over tiles, where they would crowd the registers.
  const unsigned thread = unseen(threadIdx.x) % Config::kThreads;
  const auto lane = static_cast<int>(thread % kWarpSize);
  const Shape corner = Config::corner_of(thread / kWarpSize);
  PanelReader<T, LayoutA, Config::kThreads> a(job.a, inputs.a, work.row, job.first_k(work.slice), thread);
  PanelReader<T, LayoutB, Config::kThreads> b(job.b, inputs.b, work.col, job.first_k(work.slice), thread);

  // Every refill commits a group of copies, even an empty one, so that the count of groups tells which have landed.
  Index uncopied = job.length_of(work.slice);
  const auto refill = [&](int stage, auto steady) {
    if constexpr (steady) {
      a.copy_steady(stages[stage].a);
      b.copy_steady(stages[stage].b);
    } else if (uncopied > 0) {
      const auto depth = static_cast<int>(std::min<Index>(uncopied, Config::kDepth));
      a.copy_any(stages[stage].a, depth);
      b.copy_any(stages[stage].b, depth);
    }
    uncopied -= Config::kDepth;
    cute::cp_async_fence();
  };
#pragma unroll 1
  for (int stage = 0; stage < kStages; ++stage) refill(stage, std::false_type{});

  // Two sets of fragments take turns, so that one part is read from shared memory while the last is multiplied.
  typename Sums::Fragments fragments[2];
  int stage = 0;
  const auto load = [&](int part) {
    fragments[part % 2].load(Staged<T, LayoutA>{stages[stage].a, corner.rows, lane},
                             Staged<T, LayoutB>{stages[stage].b, corner.cols, lane}, part * Sums::kPartDepth);
  };
  const bool conjugate = job.a.conjugated != job.b.conjugated;  // the caller conjugates the sums if B is conjugated
  const auto add_all_but_last_part = [&] {
#pragma unroll
    for (int part = 0; part < kParts - 1; ++part) {
      load(part + 1);
      sums.add(fragments[part % 2], conjugate);
    }
  };
  const auto add_last_part_and_advance = [&](auto steady) {
    // After this barrier the next stage has landed for every thread, and no warp still reads this one.
    cute::cp_async_wait<kStages - 2>();
    __syncthreads();
    const int spent = std::exchange(stage, stage + 1 == kStages ? 0 : stage + 1);
    load(0);
    sums.add(fragments[1], conjugate);
    refill(spent, steady);
  };

  cute::cp_async_wait<kStages - 1>();
  __syncthreads();
  load(0);
  // With aligned panels a full step has no branch, so the compiler spreads its copies among the arithmetic.
  constexpr int kMostSteps = (Config::kCarries ? Config::kCarriedDepth : kJobLimit) / Config::kDepth;
  while (a.steady() && b.steady() && uncopied >= Config::kDepth) {
#pragma unroll 1
    for (auto steps = static_cast<int>(std::min<Index>(uncopied / Config::kDepth, kMostSteps)); steps > 0; --steps) {
      add_all_but_last_part();
      add_last_part_and_advance(std::true_type{});
    }
    if constexpr (Config::kCarries) sums.carry();
  }
#pragma unroll 1
  for (unsigned steps = 1;; ++steps) {
    add_all_but_last_part();
    if (uncopied <= -(kStages - 1) * Config::kDepth) break;
    add_last_part_and_advance(std::false_type{});
    if constexpr (Config::kCarries) {
      if (steps % kMostSteps == 0) sums.carry();
    }
  }
  sums.add(fragments[1], conjugate);
}

/// Takes its tiles from `list` if there is one, and from `schedule` otherwise.
/// The orientations are the job's, as bools or as constants.
template <class Config, class AAlongK, class BAlongK>
__global__ void __launch_bounds__(Config::kThreads, Config::kResident)
    tiled_product(const __grid_constant__ Job job, const __grid_constant__ Schedule schedule, WorkList list,
                  AAlongK a_orientation, BAlongK b_orientation) {
  using T = typename Config::T;
  extern __shared__ __align__(kLineBytes) std::byte tiled_memory[];
  // Seen through, the address would be worked out afresh for each of its many uses.
  void* memory = __cvta_shared_to_generic(unseen(static_cast<unsigned>(__cvta_generic_to_shared(tiled_memory))));
  await_earlier_kernels();

  const int size = list.size != nullptr ? *list.size : schedule.size();

  for (int index = static_cast<int>(blockIdx.x); index < size; index += static_cast<int>(gridDim.x)) {
    Work work = list.size != nullptr ? list.items[index] : schedule[index];
    const bool adds = !adds_nothing<T>(job);
    // In a batch of pointers these are three loads, which are best in flight together.
    const Inputs<T> inputs{adds ? matrix_at<const T>(job.a, work.matrix) : nullptr,
                           adds ? matrix_at<const T>(job.b, work.matrix) : nullptr};
    void* output = output_of<T>(job, work);
    prefetch_output<T, Config::kRows, Config::kCols, Config::kThreads>(job, work, output, threadIdx.x);

    typename Config::Sums sums;
    if (adds) {
      with_orientations(a_orientation, b_orientation, [&](auto a_along_k, auto b_along_k) {
        add_products<Config, a_along_k, b_along_k>(job, work, inputs, reinterpret_cast<typename Config::Stage*>(memory),
                                                   sums);
      });
    }
    __syncthreads();

    work.row += Config::corner_of(warp_index()).rows;
    work.col += Config::corner_of(warp_index()).cols;
    Config::End::store(job, work, output, reinterpret_cast<typename Config::End::Memory*>(memory)[warp_index()],
                       [&](int i, int j) {
                         auto pair = sums.pair(i, j);
                         for (auto& sum : pair.at) sum = conjugated_if(job.b.conjugated, sum);
                         return pair;
                       });
    if (list.size == nullptr) return;  // the schedule has a block for every tile
    __syncthreads();
  }
}

template <ElementType kType>
void launch_tiled(const Queue& queue, const Variant& variant, const Job& job, const WorkList& list) {
  visit_variant<kType, Method::Fma, Method::Fp64Mma, Method::HalfMma>(variant, [&](auto index) {
    using Config = Tiled<decltype(index)::value>;
    // A list is usually empty, and only the device knows. So it gets no more blocks than start at once.
    const int one_wave = queue.hardware.multiprocessors * Config::kResident;
    const Schedule schedule(job, Config::kRows, Config::kCols, one_wave);
    const int blocks = list.size != nullptr ? std::min(schedule.size(), one_wave) : schedule.size();
    static_assert(Config::shared_bytes(kJobLimit) <= kPortableSharedBytes);
    const int shared_bytes = Config::shared_bytes(job.slice_length);
    // Early blocks go wherever there is room first. With a few for each multiprocessor, that spreads them unevenly.
    const bool early =
        list.size != nullptr || blocks <= queue.hardware.multiprocessors || blocks > kEvenWaves * one_wave;
    const LaunchShape shape{.blocks = static_cast<unsigned>(blocks),
                            .threads = Config::kThreads,
                            .shared_bytes = shared_bytes,
                            .early = early};
    const auto launch_with = [&]<class A, class B>(A a_along_k, B b_along_k) {
      constexpr auto kKernel = tiled_product<Config, A, B>;
      if (shared_bytes > kUnaskedSharedBytes) allow_shared_memory(kKernel, Config::shared_bytes(kJobLimit));
      launch(queue, shape, kKernel, job, schedule, list, a_along_k, b_along_k);
    };
    if constexpr (Config::kKernelPerOrientation) {
      with_orientations(job.a_along_k, job.b_along_k, launch_with);
    } else {
      launch_with(job.a_along_k, job.b_along_k);
    }
  });
}

}  // namespace blasalt::gpu
