// The native engine's simplest kernel, for matrices smaller than a tile and for sums of a few terms.
//
// A thread forms a few entries of one column of C straight from global memory. Neighbouring threads take neighbouring
// columns, then the next rows, then the next matrix, so a warp stays within a few cache lines and the L1 cache does
// the sharing that tiles in shared memory otherwise would.
#include <cutlass/fast_math.h>

#include "cuda/launch.cuh"
#include "cuda/product/kernels.hpp"
#include "cuda/product/scaling.cuh"

namespace blasalt::gpu {
namespace {

constexpr int kThreads = 128;

/// Adds the products of kDirectRows lines of A with one line of B. kAligned: a complex number can be one load.
template <bool kAligned, class T>
__device__ __forceinline__ void accumulate(const Job& job, const T* a, const T* b, int rows,
                                           SumOf<T> (&sums)[kDirectRows]) {
  constexpr int kUnrolled = !kAligned ? 1 : sizeof(T) <= sizeof(float) ? 8 : 4;
  const auto read = [](const Operand& panel, const T* address) {
    return static_cast<SumOf<T>>(conjugated_if(panel.conjugated, kAligned ? run_at<1>(address).at[0] : *address));
  };
  const T* lines[kDirectRows];
#pragma unroll
  for (int i = 0; i < kDirectRows; ++i) lines[i] = a + std::min(i, rows - 1) * job.a.row_stride;  // spare ones repeat
#pragma unroll kUnrolled
  for (int k = 0; k < static_cast<int>(job.k()); ++k) {
    const SumOf<T> right = read(job.b, b + k * job.b.col_stride);
#pragma unroll
    for (int i = 0; i < kDirectRows; ++i) {
      sums[i] = multiply_add(read(job.a, lines[i] + k * job.a.col_stride), right, sums[i]);
    }
  }
}

template <class T>
__global__ void __launch_bounds__(kThreads)
    direct_product(const __grid_constant__ Job job, cutlass::FastDivmod across, cutlass::FastDivmod down) {
  await_earlier_kernels();
  int col = 0;
  int strip = 0;
  const int matrix = down.divmod(strip, across.divmod(col, static_cast<int>(blockIdx.x * kThreads + threadIdx.x)));
  if (matrix >= job.c.count) return;
  const int row = strip * kDirectRows;
  const int rows = job.m() - row;

  const Scaling<SumOf<T>> scaling = final_scaling<T>(job);
  T* c = matrix_at<T>(job.c, matrix) + row * job.c.row_stride + col * job.c.col_stride;
  T old[kDirectRows] = {};
#pragma unroll
  for (int i = 0; i < kDirectRows; ++i) {
    if (i < rows && scaling.reads_c()) old[i] = c[i * job.c.row_stride];
  }

  SumOf<T> sums[kDirectRows] = {};
  if (!is_zero(scaling.alpha)) {
    const T* a = matrix_at<const T>(job.a, matrix) + row * job.a.row_stride;
    const T* b = matrix_at<const T>(job.b, matrix) + col * job.b.row_stride;
    if (!kIsComplex<T> || (aligned_for_runs<1>(a) && aligned_for_runs<1>(b))) {
      accumulate<true>(job, a, b, rows, sums);
    } else {
      accumulate<false>(job, a, b, rows, sums);
    }
  }

  const bool aligned = aligned_for_runs<1>(c);
#pragma unroll
  for (int i = 0; i < kDirectRows; ++i) {
    if (i >= rows) break;
    const T result = scaling.apply(sums[i], old[i]);
    if (aligned) {
      store_run(c + i * job.c.row_stride, Run<T, 1>{result});
    } else {
      c[i * job.c.row_stride] = result;
    }
  }
}

}  // namespace

void launch_direct(const Queue& queue, const Job& job) {
  const int strips = ceil_div(job.m(), kDirectRows);
  const auto blocks = static_cast<unsigned>(ceil_div(job.c.count * strips * job.n(), kThreads));
  visit_device_type(job.c.type, [&]<class T>(std::type_identity<T>) {
    launch(queue, {.blocks = blocks, .threads = kThreads}, direct_product<T>, job, cutlass::FastDivmod(job.n()),
           cutlass::FastDivmod(strips));
  });
}

}  // namespace blasalt::gpu
