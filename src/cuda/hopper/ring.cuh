// A queue in shared memory from one producing thread to several consuming warps.
#pragma once

#include <cutlass/arch/barrier.h>

#include <cstdint>
#include <cuda/ptx>

#include "cuda/numbers.cuh"

namespace blasalt::gpu {

/// Each slot has two barriers: `full` turns over when its contents have arrived, and `empty` when every consumer has
/// let it go. In a cluster of kBlocks, each producer also writes to its peers, so it waits for their consumers too.
template <int kSlots, int kBlocks>
struct RingBarriers {
  std::uint64_t full[kSlots];
  std::uint64_t empty[kSlots];

  __device__ __forceinline__ void initialize(int consumer_warps) {
    if (thread_index() >= kSlots) return;
    cuda::ptx::mbarrier_init(&full[thread_index()], 1);
    cuda::ptx::mbarrier_init(&empty[thread_index()], consumer_warps * kBlocks);
    cutlass::arch::fence_barrier_init();
  }
};

/// One thread's place in a ring.
template <class Slot, int kSlots, int kBlocks>
class Ring {
 public:
  __device__ __forceinline__ Ring(Slot (&slots)[kSlots], RingBarriers<kSlots, kBlocks>& barriers)
      : slots_(slots), barriers_(barriers) {}

  /// Producer: waits for a free slot, and has copy(slot, barrier) start bulk copies that fill all of it.
  template <class Copy>
  __device__ __forceinline__ void fill(Copy copy) {
    using namespace cuda::ptx;
    wait(barriers_.empty[index_], lap_ ^ 1U);
    mbarrier_arrive_expect_tx(sem_release, scope_cta, space_shared, &barriers_.full[index_], sizeof(Slot));
    copy(slots_[index_], &barriers_.full[index_]);
    advance();
  }

  /// Producer: waits for a free slot, and stores a value in it.
  __device__ __forceinline__ void send(const Slot& value) {
    wait(barriers_.empty[index_], lap_ ^ 1U);
    slots_[index_] = value;
    cuda::ptx::mbarrier_arrive(&barriers_.full[index_]);
    advance();
  }

  /// Consumer: waits for the next slot, and returns its index.
  __device__ __forceinline__ int take() {
    const int index = index_;
    wait(barriers_.full[index], lap_);
    advance();
    return index;
  }

  __device__ __forceinline__ const Slot& operator[](int index) const { return slots_[index]; }

  /// Consumer: the whole warp has finished with a slot.
  __device__ __forceinline__ void release(int index) {
    if constexpr (kBlocks == 1) {
      if (lane_index() == 0) cuda::ptx::mbarrier_arrive(&barriers_.empty[index]);
    } else {
      cutlass::arch::ClusterBarrier::arrive(&barriers_.empty[index], lane_index(), lane_index() < kBlocks);
    }
  }

 private:
  __device__ __forceinline__ static void wait(std::uint64_t& barrier, std::uint32_t lap) {
    while (!cuda::ptx::mbarrier_try_wait_parity(&barrier, lap)) {
    }
  }

  __device__ __forceinline__ void advance() {
    if (++index_ == kSlots) {
      index_ = 0;
      lap_ ^= 1U;
    }
  }

  Slot* slots_;
  RingBarriers<kSlots, kBlocks>& barriers_;
  int index_ = 0;
  std::uint32_t lap_ = 0;  // whether this is an odd trip round the ring
};

}  // namespace blasalt::gpu
