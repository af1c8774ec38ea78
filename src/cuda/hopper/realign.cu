// Copies a panel of halves that the copy engine cannot reach to scratch memory where it can.
#include <algorithm>

#include "cuda/launch.cuh"
#include "cuda/product/epilogue.cuh"
#include "cuda/product/kernels.hpp"

namespace blasalt::gpu {
namespace {

constexpr int kChunk = kVectorBytes / sizeof(Half);
constexpr int kWarps = 8;
constexpr int kRowsPerWarp = 4;
constexpr int kBlockRows = kWarps * kRowsPerWarp;
constexpr int kBlockCols = kWarpSize * kChunk;

/// Both operands are row-major. A thread moves one chunk in each of a few rows; `to` has room for whole chunks.
__global__ void __launch_bounds__(kWarps* kWarpSize)
    realign(const __grid_constant__ Job job, const __grid_constant__ Operand from, const __grid_constant__ Operand to) {
  await_earlier_kernels();
  if (adds_nothing<Half>(job)) return;
  const unsigned across = ceil_div(static_cast<unsigned>(from.cols), kBlockCols);
  const unsigned down = ceil_div(static_cast<unsigned>(from.rows), kBlockRows);
  const unsigned matrix = blockIdx.x / across / down;
  const int row = static_cast<int>(blockIdx.x / across % down) * kBlockRows + warp_index() * kRowsPerWarp;
  const int col = static_cast<int>(blockIdx.x % across) * kBlockCols + lane_index() * kChunk;
  const int cols = static_cast<int>(from.cols) - col;
  const int rows = cols > 0 ? static_cast<int>(from.rows) - row : 0;

  const Half* source = matrix_at<const Half>(from, matrix) + row * from.row_stride + col * from.col_stride;
  Run<Half, kChunk> chunks[kRowsPerWarp] = {};
  if (cols >= kChunk && from.col_stride == 1 && aligned_for_runs<kChunk>(source, from.row_stride)) {
#pragma unroll
    for (int i = 0; i < kRowsPerWarp; ++i) {
      if (i < rows) chunks[i] = load_run<kChunk>(source + i * from.row_stride);
    }
  } else {
#pragma unroll
    for (int i = 0; i < kRowsPerWarp; ++i) {
#pragma unroll
      for (int j = 0; j < kChunk; ++j) {
        if (i < rows && j < cols) chunks[i].at[j] = source[i * from.row_stride + j * from.col_stride];
      }
    }
  }
  Half* target = matrix_at<Half>(to, matrix) + row * to.row_stride + col;
#pragma unroll
  for (int i = 0; i < kRowsPerWarp; ++i) {
    if (i < rows) store_run(target + i * to.row_stride, chunks[i]);
  }
}

}  // namespace

void launch_realign(const Queue& queue, const Job& job, const Operand& panel, const Operand& copy) {
  const Operand from = contiguous_axis_last(panel);
  const Index blocks = ceil_div(from.rows, kBlockRows) * ceil_div(from.cols, kBlockCols) * distinct_matrices(panel);
  launch(queue, {.blocks = static_cast<unsigned>(blocks), .threads = kWarps * kWarpSize}, realign, job, from,
         contiguous_axis_last(copy));
}

}  // namespace blasalt::gpu
