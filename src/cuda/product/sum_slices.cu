// Adds up the slices of a product whose k was cut, in a fixed order, and finishes it.
#include <algorithm>
#include <bit>

#include "cuda/launch.cuh"
#include "cuda/product/kernels.hpp"
#include "cuda/product/scaling.cuh"

namespace blasalt::gpu {
namespace {

constexpr int kThreads = 512;
constexpr unsigned kSlicesPerThread = 8;  // all in flight at once

/// threadIdx.x picks an entry of C. The blockDim.y threads of that entry take its slices in turn.
template <class T>
__global__ void __launch_bounds__(kThreads)
    sum_slices(const __grid_constant__ Job job, const __grid_constant__ Operand sums) {
  using Sum = SumOf<T>;
  __shared__ Wide<T> shares[kThreads];
  await_earlier_kernels();

  const unsigned entry = blockIdx.x * blockDim.x + threadIdx.x;
  const int col = static_cast<int>(entry % job.n());
  const int row = static_cast<int>(entry / job.n() % job.m());
  const int matrix = static_cast<int>(entry / job.n() / job.m());
  const bool inside = matrix < job.c.count;

  Wide<T> total{};
  if (inside) {
    const Sum* first = matrix_at<const Sum>(sums, Index{matrix} * job.slices) + row * sums.row_stride + col;
    for (unsigned base = threadIdx.y; base < job.slices; base += kSlicesPerThread * blockDim.y) {
      Sum terms[kSlicesPerThread];
#pragma unroll
      for (unsigned i = 0; i < kSlicesPerThread; ++i) {
        const unsigned slice = base + i * blockDim.y;
        terms[i] = slice < job.slices ? run_at<1>(first + slice * sums.batch_stride).at[0] : Sum{};
      }
      Wide<T> part{};
#pragma unroll
      for (const Sum& term : terms) part = part + converted<Wide<T>>(term);
      total = total + part;
    }
  }
  shares[threadIdx.y * blockDim.x + threadIdx.x] = total;
  __syncthreads();
  if (!inside || threadIdx.y != 0) return;

  for (unsigned other = 1; other < blockDim.y; ++other) total = total + shares[other * blockDim.x + threadIdx.x];
  const Scaling<Sum> scaling = final_scaling<T>(job);
  T& target = matrix_at<T>(job.c, matrix)[row * job.c.row_stride + col * job.c.col_stride];
  target = scaling.apply(converted<Sum>(total), scaling.reads_c() ? target : T{});
}

}  // namespace

void launch_sum_slices(const Queue& queue, const Job& job, const Operand& sums) {
  const unsigned wanted = std::bit_ceil(ceil_div(static_cast<unsigned>(job.slices), kSlicesPerThread));
  const unsigned per_entry = std::min<unsigned>(wanted, kThreads / kWarpSize);
  const unsigned per_block = kThreads / per_entry;
  const auto entries = static_cast<unsigned>(job.c.rows * job.c.cols * job.c.count);
  visit_device_type(job.c.type, [&]<class T>(std::type_identity<T>) {
    launch(queue, {.blocks = ceil_div(entries, per_block), .threads = {per_block, per_entry}}, sum_slices<T>, job,
           sums);
  });
}

}  // namespace blasalt::gpu
