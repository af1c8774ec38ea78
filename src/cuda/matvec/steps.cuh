// The steps that the matrix-vector kernels share: staging, the diagonal's term, meeting other blocks, and writing y.
#pragma once

#include <cuda_pipeline_primitives.h>

#include "cuda/matvec/job.hpp"
#include "cuda/numbers.cuh"
#include "cuda/product/scaling.cuh"

namespace blasalt::gpu::matvec {

/// Calls visitor.operator()<T, kSums>() with the job's element type and sums.
template <class Visitor>
void visit_job(const VectorJob& job, Visitor visitor) {
  visit_blas_type(job.s.entries.type, [&]<class T>(std::type_identity<T>) {
    if (job.sums == Sums::Rows) visitor.template operator()<T, Sums::Rows>();
    if (job.sums == Sums::Cols) visitor.template operator()<T, Sums::Cols>();
    if (job.sums == Sums::Both) visitor.template operator()<T, Sums::Both>();
  });
}

template <class T>
__device__ __forceinline__ T* shared_entries() {
  extern __shared__ uint4 shared_words[];
  return static_cast<T*>(__builtin_assume_aligned(shared_words, kVectorBytes));
}

template <class T>
__device__ __forceinline__ Scaling<T> scaling_of(const VectorJob& job) {
  return {.alpha = value_of<T>(job.alpha), .beta = value_of<T>(job.beta)};
}

template <class T>
__device__ __forceinline__ const T* x_at(const VectorJob& job, Index index) {
  return static_cast<const T*>(job.x) + index * job.x_stride;
}

template <class T>
__device__ __forceinline__ T* y_at(const VectorJob& job, Index index) {
  return static_cast<T*>(job.y) + index * job.y_stride;
}

template <class T>
__device__ __forceinline__ const T* entry_at(const VectorJob& job, Index i, Index j) {
  return static_cast<const T*>(job.entries) + job.s.row_offset(i) + job.s.col_offset(j);
}

/// Starts to copy the first kParts parts of a number to shared memory, one by one.
template <class T, int kParts = kPartsOf<T>>
__device__ __forceinline__ void stage_parts(T* target, const T* source) {
  using Real = RealOf<T>;
#pragma unroll
  for (int part = 0; part < kParts; ++part) {
    __pipeline_memcpy_async(reinterpret_cast<Real*>(target) + part, reinterpret_cast<const Real*>(source) + part,
                            sizeof(Real));
  }
}

/// Starts to copy `count` entries of a vector to shared memory. The whole block calls it.
template <class T>
__device__ __forceinline__ void stage_vector(T* target, const T* source, Index stride, int count) {
#pragma unroll 1
  for (int i = thread_index(); i < count; i += kThreads) stage_parts(target + i, source + i * stride);
}

/// Waits for the whole block, and for every copy that it has started.
__device__ __forceinline__ void await_staging() {
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
}

/// What a diagonal that is not Plain adds to an output. Reads no more of `entry` than counts.
template <class T>
__device__ __forceinline__ T diagonal_term(const VectorJob& job, const T* entry, T x) {
  x = conjugated_if(job.in_rows.of_x != job.in_rows.of_sum, x);
  if (job.diagonal == Diagonal::Unit) return x;
  if constexpr (kIsComplex<T>) {
    if (job.diagonal == Diagonal::RealPart) return {entry->re * x.re, entry->re * x.im};
  }
  return multiply_add(conjugated_if(job.in_rows.of_sum, *entry), x, T{});
}

/// Applies a shuffle to each part.
template <class T, class Shuffle>
__device__ __forceinline__ T shuffled(T x, Shuffle shuffle) {
  if constexpr (kIsComplex<T>) {
    return {shuffle(x.re), shuffle(x.im)};
  } else {
    return shuffle(x);
  }
}

template <class T>
__device__ __forceinline__ T exchanged(T x, int distance) {
  return shuffled(x, [distance](auto part) { return __shfl_xor_sync(kWholeWarp, part, distance); });
}

template <int kCount, class T>
__device__ __forceinline__ T sum_in_pairs(const T* terms) {
  if constexpr (kCount == 1) {
    return *terms;
  } else {
    return sum_in_pairs<kCount / 2>(terms) + sum_in_pairs<kCount / 2>(terms + kCount / 2);
  }
}

/// A number that another block of this kernel has written to scratch memory.
template <class T>
__device__ __forceinline__ T load_published(const T* address) {
  return cuda::std::bit_cast<T>(__ldcg(reinterpret_cast<const Word<sizeof(T)>*>(address)));
}

/// A counter at which `expected` blocks arrive. Without a counter, there is no meeting.
struct Meeting {
  unsigned* counter = nullptr;
  unsigned expected = 0;
};

struct Lateness {
  bool at[2];
};

/// Arrives at two meetings, and tells at which this block came last. There it sees all that the others wrote before
/// they came, and they have finished reading. Nobody waits, and the last to come leaves the counter zero.
__device__ __forceinline__ Lateness arrive(Meeting first, Meeting second) {
  __shared__ Lateness last;
  __syncthreads();
  if (threadIdx.x < 2) {
    const Meeting meeting = threadIdx.x == 0 ? first : second;
    unsigned earlier = 0;
    if (meeting.counter != nullptr) {
      asm volatile("atom.acq_rel.gpu.global.inc.u32 %0, [%1], %2;"
                   : "=r"(earlier)
                   : "l"(meeting.counter), "r"(meeting.expected - 1)
                   : "memory");
    }
    last.at[threadIdx.x] = meeting.counter != nullptr && earlier == meeting.expected - 1;
  }
  __syncthreads();
  return last;
}

}  // namespace blasalt::gpu::matvec
