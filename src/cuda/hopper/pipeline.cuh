// The one kernel behind Hopper's engines.
//
// A block stays on its multiprocessor and forms one tile after another. One warp produces: it picks the next tile,
// and has the copy engine fill a ring of stages. Two warpgroups consume: each multiplies its half of the tile's rows
// and stores them, while the ring already fills for the next tile. The blocks of a cluster take neighbouring tiles
// and fetch the panel that they have in common only once.
//
// An engine derives from PipelineShape and supplies what differs:
//   Sources                       where its operands are
//   accepts(job, sources, work)   whether to form a cluster's tile, or pass it on; the whole producer warp asks
//   Loader(job, sources, work)    whose next(stage, barrier) starts the copies of one step
//   multiply(...)                 a consumer's part: forms the sums, and hands them to the epilogue
#pragma once

#include <cutlass/arch/reg_reconfig.h>

#include <algorithm>
#include <cute/arch/cluster_sm90.hpp>

#include "cuda/hopper/ring.cuh"
#include "cuda/hopper/wgmma.cuh"
#include "cuda/launch.cuh"
#include "cuda/product/epilogue.cuh"
#include "cuda/product/kernels.hpp"
#include "cuda/product/schedule.cuh"

namespace blasalt::gpu {

inline constexpr int kConsumerGroups = 2;
inline constexpr int kConsumerWarps = kConsumerGroups * wgmma::kWarps;
inline constexpr int kPipelineThreads = (kConsumerWarps + wgmma::kWarps) * kWarpSize;

/// The warpgroup's number, in a form that the compiler knows to be the same across a warp.
__device__ __forceinline__ int group_index() { return __shfl_sync(kWholeWarp, warp_index() / wgmma::kWarps, 0); }

/// The types and sizes that follow from one row of kVariants.
template <int kIndex>
struct PipelineShape {
  static constexpr Variant kVariant = kVariants[kIndex];
  static constexpr int kRows = kVariant.tile.rows;
  static constexpr int kCols = kVariant.tile.cols;
  static constexpr int kDepth = kVariant.depth;
  static constexpr int kStages = kVariant.stages;
  static constexpr int kBlocksDown = kVariant.cluster.rows;    // these share B
  static constexpr int kBlocksAcross = kVariant.cluster.cols;  // these share A
  static constexpr int kBlocks = kBlocksDown * kBlocksAcross;
  static_assert(kBlocksDown == 1 || kBlocksAcross == 1);

  using T = DeviceType<kVariant.type>;
  static constexpr int kLinesOfB = kIsComplex<T> ? 2 * kCols : kCols;
  static constexpr int kWarpRows = kRows / kConsumerWarps;
  using End = Epilogue<T, kWarpRows, kCols>;

  struct alignas(wgmma::kGroupBytes) Stage {
    std::byte a[kRows * kLineBytes];
    std::byte b[kLinesOfB * kLineBytes];
  };
  using Stages = Ring<Stage, kStages, kBlocks>;

  __device__ __forceinline__ static int rank() { return static_cast<int>(blockIdx.x % kBlocks); }
  static constexpr std::uint16_t kEveryBlock = (1U << unsigned{kBlocks}) - 1;
};

template <class Engine>
struct PipelineMemory {
  static constexpr int kOrders = 2;
  static constexpr int kNoMoreWork = -1;  // in an order's `matrix`
  using Orders = Ring<Work, kOrders, 1>;

  typename Engine::Stage stages[Engine::kStages];
  typename Engine::End::Memory patches[kConsumerWarps];
  Work orders[kOrders];
  RingBarriers<Engine::kStages, Engine::kBlocks> stage_barriers;
  RingBarriers<kOrders, 1> order_barriers;
};

/// How many stages a tile takes.
template <class Engine>
__device__ __forceinline__ int steps_of(const Job& job, const Work& work) {
  return adds_nothing<typename Engine::T>(job) ? 0
                                               : static_cast<int>(ceil_div(job.length_of(work.slice), Engine::kDepth));
}

/// Puts the native tiles that cover a cluster's tile on the list.
template <class Engine>
__device__ __forceinline__ void pass_on(const Job& job, const Work& work, const WorkList& list) {
  const int down = ceil_div(std::min(job.m() - work.row, Engine::kRows * Engine::kBlocksDown), list.tile_rows);
  const int across = ceil_div(std::min(job.n() - work.col, Engine::kCols * Engine::kBlocksAcross), list.tile_cols);
  Work* items = list.items + atomicAdd(list.size, down * across);
#pragma unroll 1
  for (int i = 0; i < down * across; ++i) {
    items[i] = {.row = work.row + i % down * list.tile_rows,
                .col = work.col + i / down * list.tile_cols,
                .matrix = work.matrix,
                .slice = work.slice};
  }
}

template <class Engine>
__device__ __forceinline__ void produce(const Job& job, const Schedule& schedule,
                                        const typename Engine::Sources& sources, const WorkList& rejected,
                                        PipelineMemory<Engine>& memory) {
  using T = typename Engine::T;
  typename Engine::Stages stages(memory.stages, memory.stage_barriers);
  typename PipelineMemory<Engine>::Orders orders(memory.orders, memory.order_barriers);
  const int clusters = static_cast<int>(gridDim.x / Engine::kBlocks);
  for (int index = static_cast<int>(blockIdx.x / Engine::kBlocks); index < schedule.size(); index += clusters) {
    Work work = schedule[index];
    if (!Engine::accepts(job, sources, work)) {
      if (Engine::rank() == 0 && lane_index() == 0) pass_on<Engine>(job, work, rejected);
      continue;
    }
    work.row += Engine::rank() % Engine::kBlocksDown * Engine::kRows;
    work.col += Engine::rank() % Engine::kBlocksAcross * Engine::kCols;
    if (lane_index() == 0) {
      orders.send(work);
      if (int steps = steps_of<Engine>(job, work); steps > 0) {
        typename Engine::Loader loader(job, sources, work);
#pragma unroll 1
        for (; steps > 0; --steps) stages.fill([&](auto& stage, std::uint64_t* full) { loader.next(stage, full); });
      }
    }
    __syncwarp();
    prefetch_output<T, Engine::kRows, Engine::kCols, kWarpSize>(job, work, output_of<T>(job, work), lane_index());
  }
  if (lane_index() == 0) orders.send({.matrix = PipelineMemory<Engine>::kNoMoreWork});
  __syncwarp();
}

template <class Engine>
__device__ __forceinline__ void consume(const Job& job, const typename Engine::Sources& sources,
                                        PipelineMemory<Engine>& memory) {
  typename Engine::Stages stages(memory.stages, memory.stage_barriers);
  typename PipelineMemory<Engine>::Orders orders(memory.orders, memory.order_barriers);
  while (true) {
    const int slot = orders.take();
    Work corner = orders[slot];
    if (in_whole_warp(corner.matrix == PipelineMemory<Engine>::kNoMoreWork)) return;  // and every lane has read it
    orders.release(slot);

    corner.row += warp_index() * Engine::kWarpRows;
    const int steps = __shfl_sync(kWholeWarp, steps_of<Engine>(job, corner), 0);
    void* output = output_of<typename Engine::T>(job, corner);
    Engine::multiply(job, sources, corner, stages, steps,
                     [&](auto sums) { Engine::End::store(job, corner, output, memory.patches[warp_index()], sums); });
  }
}

template <class Engine>
__global__ void __launch_bounds__(kPipelineThreads, 1)
    pipelined_product(const __grid_constant__ Job job, const __grid_constant__ Schedule schedule,
                      const __grid_constant__ typename Engine::Sources sources,
                      const __grid_constant__ WorkList rejected) {
  // The three warpgroups start with 168 registers a thread. The producer hands most of its own to the consumers.
  constexpr int kProducerRegisters = 40;
  constexpr int kConsumerRegisters = 232;
  extern __shared__ __align__(wgmma::kGroupBytes) std::byte pipeline_memory[];
  auto& memory = *reinterpret_cast<PipelineMemory<Engine>*>(pipeline_memory);

  memory.stage_barriers.initialize(kConsumerWarps);
  memory.order_barriers.initialize(kConsumerWarps);
  if constexpr (Engine::kBlocks > 1) {
    cute::cluster_sync();
  } else {
    __syncthreads();
  }
  await_earlier_kernels();

  if (group_index() == kConsumerGroups) {
    cutlass::arch::warpgroup_reg_dealloc<kProducerRegisters>();
    if (warp_index() == kConsumerWarps) produce(job, schedule, sources, rejected, memory);
  } else {
    cutlass::arch::warpgroup_reg_alloc<kConsumerRegisters>();
    consume(job, sources, memory);
  }
  if constexpr (Engine::kBlocks > 1) cute::cluster_sync();  // a peer may still be arriving at this block's barriers
}

template <class Engine>
void launch_pipeline(const Queue& queue, const Job& job, const WorkList& rejected,
                     const typename Engine::Sources& sources) {
  constexpr int kSharedBytes = sizeof(PipelineMemory<Engine>);
  static_assert(kSharedBytes <= kHopperSharedBytes);
  allow_shared_memory(pipelined_product<Engine>, kSharedBytes);
  const Shape tile = Engine::kVariant.cluster_tile();
  const int one_wave = queue.hardware.multiprocessors / Engine::kBlocks;
  const Schedule schedule(job, tile.rows, tile.cols, one_wave);
  const int clusters = std::min(schedule.size(), one_wave);
  launch(queue,
         {.blocks = static_cast<unsigned>(clusters * Engine::kBlocks),
          .threads = kPipelineThreads,
          .shared_bytes = kSharedBytes,
          .cluster = Engine::kBlocks},
         pipelined_product<Engine>, job, schedule, sources, rejected);
}

}  // namespace blasalt::gpu
