// dot, asum, nrm2, iamax and iamin: one kernel and one launch, over the reducers of reducers.cuh.
//
// The order of the additions depends on the length, the GPU and whether the vectors are contiguous, but not on where
// they lie.
#include <algorithm>
#include <cub/block/block_reduce.cuh>

#include "cuda/families.hpp"
#include "cuda/launch.cuh"
#include "cuda/reduce/delivery.cuh"
#include "cuda/reduce/reducers.cuh"

namespace blasalt::gpu {
namespace {

constexpr int kBlocksPerMultiprocessor = 2;
/// One block gets through this many chunks sooner than several blocks can meet.
constexpr Index kMostChunksAlone = 3;

/// The entries in one batch of each of a block's threads.
template <class T>
constexpr int kChunk = kReduceThreads * kRunsPerBatch * Batch<T>::kLength;

template <class T>
struct Source {
  const T* first;
  Index stride;

  explicit Source(const detail::Operand& vector) : first(vector.origin<const T>()), stride(vector.row_stride) {}

  /// The batch that starts at entry `start`. Only `left` entries exist from there, and `padding` stands for the rest.
  [[nodiscard]] __device__ __forceinline__ Batch<T> load(Index start, bool contiguous, int left,
                                                         RealOf<T> padding) const {
    constexpr int kLength = Batch<T>::kLength;
    Batch<T> batch{.start = start, .gap = contiguous ? 1 : kReduceThreads};
    if (contiguous && aligned_for_runs<kLength>(first) && batch.place(kRunsPerBatch - 1, kLength) <= left) {
#pragma unroll
      for (int run = 0; run < kRunsPerBatch; ++run)
        batch.runs[run] = load_run<kLength>(first + start + batch.place(run, 0));
      return batch;
    }
    const T* run_start = first + start * stride;
    const Index step = batch.gap * stride;
#pragma unroll
    for (int run = 0; run < kRunsPerBatch; ++run, run_start += batch.place(1, 0) * stride) {
#pragma unroll
      for (int i = 0; i < kLength; ++i)
        batch.runs[run].at[i] = batch.place(run, i) < left ? run_start[i * step] : T{padding};
    }
    return batch;
  }
};

/// Where blocks leave their partial results, and count themselves. A lone block needs none.
template <class Partial>
struct Meeting {
  Partial* partials;
  unsigned* arrivals;
};

/// The blocks take chunks in turn. The last block to finish adds up the results of all, in the order of their indices.
template <class Reducer, class T = typename Reducer::T, class Partial = typename Reducer::Partial>
__global__ void __launch_bounds__(kReduceThreads, kBlocksPerMultiprocessor)
    reduce(const Source<T> x, const Source<T> y, const Index size, const Reducer reducer,
           const Meeting<Partial> meeting, const Delivery delivery) {
  using BlockReduce = cub::BlockReduce<Partial, kReduceThreads>;
  __shared__ typename BlockReduce::TempStorage storage;
  const auto block_total = [&](const Partial& partial) {
    return BlockReduce(storage).Reduce(partial, [](const Partial& a, const Partial& b) { return a + b; });
  };
  await_earlier_kernels();

  Partial total{};
  const bool contiguous = x.stride == 1 && (!Reducer::kReadsY || y.stride == 1);
  const Index own = Index{blockIdx.x} * kChunk<T> + thread_index() * (contiguous ? Batch<T>::kLength : 1);
#pragma unroll 1
  for (Index start = own; start < size; start += Index{gridDim.x} * kChunk<T>) {
    const int left = static_cast<int>(std::min<Index>(size - start, kChunk<T>));
    const Batch<T> xs = x.load(start, contiguous, left, Reducer::kPadding);
    if constexpr (Reducer::kReadsY) {
      total = total + reducer.reduce(xs, y.load(start, contiguous, left, Reducer::kPadding));
    } else {
      total = total + reducer.reduce(xs);
    }
  }
  total = block_total(total);

  if (gridDim.x > 1) {
    bool last = false;
    if (threadIdx.x == 0) {
      meeting.partials[blockIdx.x] = total;
      __threadfence();
      last = atomicInc(meeting.arrivals, gridDim.x - 1) == gridDim.x - 1;  // which wraps round to 0
      if (last) __threadfence();
    }
    if (__syncthreads_or(static_cast<int>(last)) == 0) return;
    total = {};
#pragma unroll 1
    for (unsigned block = threadIdx.x; block < gridDim.x; block += kReduceThreads) {
      total = total + meeting.partials[block];
    }
    total = block_total(total);
  }
  if (threadIdx.x == 0) delivery.send(reducer.finish(total));
}

template <class Reducer>
void launch_reduction(const Queue& queue, Stations& stations, const detail::Reduction& task) {
  using T = typename Reducer::T;
  using Partial = typename Reducer::Partial;
  using Answer = typename Reducer::Answer;
  const std::size_t bytes = std::is_same_v<Answer, Index> && !task.wide_index ? sizeof(int) : sizeof(Answer);
  const bool to_host = task.result_memory == Memory::Host;
  if (to_host && task.x.rows == 0) {
    std::memset(task.result, 0, bytes);
    return;
  }

  const auto chunks = ceil_div(task.x.rows, kChunk<T>);
  const Index most = Index{queue.hardware.multiprocessors} * kBlocksPerMultiprocessor;
  const auto blocks = static_cast<unsigned>(chunks <= kMostChunksAlone ? 1 : std::min(chunks, most));
  const Loan loan = blocks > 1 ? stations.lend(queue.stream, 1, blocks * sizeof(Partial))
                    : to_host  ? stations.lend(queue.stream, 0, 0)
                               : Loan{};
  Delivery delivery(task.result, bytes);
  if (to_host) delivery.redirect(loan);

  // Two vectors that both run backwards give the same terms forwards, where they can move in runs.
  const bool turn = Reducer::kReadsY && task.x.row_stride < 0 && task.y.row_stride < 0;
  const Source<T> x(turn ? reversed(task.x) : task.x);
  const Source<T> y(turn ? reversed(task.y) : task.y);
  launch(queue, {.blocks = blocks, .threads = kReduceThreads}, reduce<Reducer>, x, y, task.x.rows, Reducer(task),
         Meeting<Partial>{loan.memory<Partial>(), loan.counters()}, delivery);
  if (to_host) delivery.receive(queue.stream, task.result);
}

}  // namespace

void run(const Queue& queue, Stations& stations, const detail::Reduction& task) {
  visit_blas_type(task.x.type, [&]<class T>(std::type_identity<T>) {
    switch (task.kind) {
      case detail::Reduction::Kind::Dot:
        return launch_reduction<DotReducer<T>>(queue, stations, task);
      case detail::Reduction::Kind::Sum:
        return launch_reduction<SumReducer<T>>(queue, stations, task);
      case detail::Reduction::Kind::Norm:
        return launch_reduction<NormReducer<T>>(queue, stations, task);
      case detail::Reduction::Kind::Largest:
      case detail::Reduction::Kind::Smallest:
        return launch_reduction<SearchReducer<T>>(queue, stations, task);
    }
  });
}

}  // namespace blasalt::gpu
