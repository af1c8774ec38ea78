// Copies a panel of halves that the copy engine cannot reach to scratch memory where it can.
#include <cutlass/fast_math.h>

#include <cstdint>
#include <type_traits>

#include "cuda/launch.cuh"
#include "cuda/product/kernels.hpp"
#include "cuda/product/scaling.cuh"

namespace blasalt::gpu {
namespace {

constexpr int kChunk = kVectorBytes / sizeof(Half);
constexpr int kThreads = 128;
constexpr int kOwnRows = 4;

/// Both operands are row-major. A thread moves one chunk in each of a few rows; `to` has room for whole chunks.
__global__ void __launch_bounds__(kThreads)
    realign(const __grid_constant__ Job job, const __grid_constant__ Operand from, const __grid_constant__ Operand to,
            cutlass::FastDivmodU64 across, cutlass::FastDivmodU64 down) {
  await_earlier_kernels();
  std::uint64_t chunk = 0;
  std::uint64_t strip = 0;
  const auto matrix =
      static_cast<Index>(down.divmod(strip, across.divmod(chunk, std::uint64_t{blockIdx.x} * kThreads + threadIdx.x)));
  if (matrix >= to.count || adds_nothing<Half>(job)) return;
  const int row = static_cast<int>(strip) * kOwnRows;
  const int col = static_cast<int>(chunk) * kChunk;
  const int rows = static_cast<int>(from.rows) - row;
  const int cols = static_cast<int>(from.cols) - col;

  const Half* source = matrix_at<const Half>(from, matrix) + row * from.row_stride + col * from.col_stride;
  Run<Half, kChunk> chunks[kOwnRows] = {};
  const auto read_in_runs_of = [&](auto length) {
#pragma unroll
    for (int i = 0; i < kOwnRows; ++i) {
#pragma unroll
      for (int j = 0; j < kChunk; j += length) {
        if (i >= rows || j >= cols) continue;
        const auto run = load_run<length>(source + i * from.row_stride + j * (length == 1 ? from.col_stride : 1));
#pragma unroll
        for (int e = 0; e < length; ++e) chunks[i].at[j + e] = run.at[e];
      }
    }
  };
  const auto allows = [&](auto length) {
    return from.col_stride == 1 && from.cols % length == 0 && aligned_for_runs<length>(source, from.row_stride);
  };
  constexpr std::integral_constant<int, kChunk> kChunks;
  constexpr std::integral_constant<int, 2> kPairs;
  if (allows(kChunks)) {
    read_in_runs_of(kChunks);
  } else if (allows(kPairs)) {
    read_in_runs_of(kPairs);
  } else {
    read_in_runs_of(std::integral_constant<int, 1>{});
  }

  Half* target = matrix_at<Half>(to, matrix) + row * to.row_stride + col;
#pragma unroll
  for (int i = 0; i < kOwnRows; ++i) {
    if (i < rows) store_run(target + i * to.row_stride, chunks[i]);
  }
}

}  // namespace

void launch_realign(const Queue& queue, const Job& job, const Operand& panel, const Operand& copy) {
  const Operand from = contiguous_axis_last(panel);
  const Index chunks = ceil_div(from.cols, kChunk);
  const Index strips = ceil_div(from.rows, kOwnRows);
  launch(
      queue, {.blocks = static_cast<unsigned>(ceil_div(chunks * strips * copy.count, kThreads)), .threads = kThreads},
      realign, job, from, contiguous_axis_last(copy), cutlass::FastDivmodU64(chunks), cutlass::FastDivmodU64(strips));
}

}  // namespace blasalt::gpu
