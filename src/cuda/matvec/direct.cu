// Products with a small matrix, where only the length of the chain of instructions counts.
//
// A block forms a few whole outputs straight from global memory, so no sum is shared between blocks, and a mirrored
// matrix is read twice, from the cache. In place, the outputs wait in scratch memory, and the last block to finish
// writes them all.
#include <cstdlib>
#include <limits>

#include "cuda/launch.cuh"
#include "cuda/matvec/steps.cuh"

namespace blasalt::gpu::matvec {
namespace {

constexpr int kOutputs = 4;  // of a block
template <class T>
constexpr int kDirectThreads = sizeof(T) == kVectorBytes ? 2 * kThreads : kThreads;
template <class T>
constexpr int kTurns = kDirectThreads<T> / kOutputs;  // threads that take an output's inputs in turn
constexpr int kInFlight = 4;
constexpr Index kLongest = 1024;

/// One thread's terms of output p. Offsets fit an int.
template <class T>
__device__ __forceinline__ T sum_turn(const VectorJob& job, int p, int turn) {
  const bool mirrored = job.sums == Sums::Both;
  const auto back = static_cast<int>(mirrored ? job.diagonals() - 1 : job.before());
  const auto ahead = static_cast<int>(mirrored ? job.diagonals() - 1 : job.after());
  const int end = std::min(p + ahead + 1, static_cast<int>(job.inputs()));
  const int apart = job.diagonal == Diagonal::Plain ? -1 : p;
  const bool row_before = mirrored ? job.s.below > 0 : job.sums == Sums::Rows;  // else those inputs meet a column
  const bool row_after = row_before != mirrored;
  const auto row_stride = static_cast<int>(job.s.entries.row_stride);
  const auto col_stride = static_cast<int>(job.s.entries.col_stride);
  const auto x_stride = static_cast<int>(job.x_stride);

  T sum{};
#pragma unroll 1
  for (int base = std::max(p - back, 0) + turn; base < end; base += kInFlight * kTurns<T>) {
    T entries[kInFlight];
    T inputs[kInFlight];
#pragma unroll
    for (int k = 0; k < kInFlight; ++k) {
      const int q = base + k * kTurns<T>;
      const bool in_row = q < p ? row_before : row_after;
      const int i = in_row ? p : q;
      const int j = in_row ? q : p;
      const int offset = i * row_stride + j * col_stride + job.s.col_curve * (j * (j - 1) >> 1);
      const bool counts = q < end && q != apart;
      entries[k] = counts ? load_run<1>(static_cast<const T*>(job.entries) + offset).at[0] : T{};
      inputs[k] = counts ? static_cast<const T*>(job.x)[q * x_stride] : T{};
    }
#pragma unroll
    for (int k = 0; k < kInFlight; ++k) {
      const bool in_row = base + k * kTurns<T> < p ? row_before : row_after;
      const T entry = conjugated_if(in_row ? job.in_rows.of_sum : job.in_cols.of_sum, entries[k]);
      sum = multiply_add(entry, conjugated_if(job.in_rows.of_x != job.in_rows.of_sum, inputs[k]), sum);
    }
  }
  return sum;
}

template <class T>
__global__ void __launch_bounds__(kDirectThreads<T>)
    direct_matvec(const __grid_constant__ VectorJob job, unsigned* counter, T* waiting) {
  constexpr int kDirectWarps = kDirectThreads<T> / kWarpSize;
  __shared__ T sums[kOutputs][kDirectWarps];
  const auto outputs = static_cast<int>(job.outputs());
  const int own = thread_index() % kOutputs;
  const int p = blockIdx.x * kOutputs + own;
  const bool writes = p < outputs && threadIdx.x < kOutputs;
  await_earlier_kernels();

  const Scaling<T> scaling = scaling_of<T>(job);
  const T old = writes && scaling.reads_c() ? *y_at<T>(job, p) : T{};
  T sum{};
  if (p < outputs && !is_zero(scaling.alpha)) {
    const int turn = thread_index() / kOutputs;
    sum = sum_turn<T>(job, p, turn);
    if (turn == kTurns<T> - 1 && job.diagonal != Diagonal::Plain) {
      sum = sum + diagonal_term(job, entry_at<T>(job, p, p), *x_at<T>(job, p));
    }
  }
#pragma unroll
  for (int distance = kOutputs; distance < kWarpSize; distance *= 2) sum = sum + exchanged(sum, distance);
  if (lane_index() < kOutputs) sums[own][warp_index()] = sum;
  __syncthreads();
  if (writes) {
    *(job.in_place ? waiting + p : y_at<T>(job, p)) = scaling.apply(sum_in_pairs<kDirectWarps>(sums[own]), old);
  }

  if (!job.in_place || !arrive({counter, gridDim.x}, {}).at[0]) return;
  constexpr int kEach = kLongest / kDirectThreads<T>;
  T results[kEach];
#pragma unroll
  for (int k = 0; k < kEach; ++k)
    results[k] = load_published(waiting + std::min(thread_index() + k * kDirectThreads<T>, outputs - 1));
#pragma unroll
  for (int k = 0; k < kEach; ++k) {
    if (const int output = thread_index() + k * kDirectThreads<T>; output < outputs) *y_at<T>(job, output) = results[k];
  }
}

}  // namespace

bool suits_direct(const VectorJob& job) {
  constexpr Index kLongestStride = std::numeric_limits<int>::max() / (8 * kLongest);
  const auto fits = [](Index stride) { return std::abs(stride) <= kLongestStride; };
  return job.aligned && std::max(job.outputs(), job.inputs()) <= kLongest && fits(job.s.entries.row_stride) &&
         fits(job.s.entries.col_stride) && fits(job.x_stride);
}

void launch_direct(const Queue& queue, Stations& stations, const VectorJob& job) {
  const Loan loan = job.in_place ? stations.lend(queue.stream, 1, job.outputs() * size_of(job.s.entries.type)) : Loan{};
  const auto blocks = static_cast<unsigned>(ceil_div(job.outputs(), kOutputs));
  visit_blas_type(job.s.entries.type, [&]<class T>(std::type_identity<T>) {
    launch(queue, {.blocks = blocks, .threads = kDirectThreads<T>}, direct_matvec<T>, job, loan.counters(),
           loan.memory<T>());
  });
}

}  // namespace blasalt::gpu::matvec
