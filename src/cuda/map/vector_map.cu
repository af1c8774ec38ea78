// axpy, copy, scal, swap, rot and rotm: one kernel, over the maps of pair_maps.cuh.
#include <algorithm>

#include "cuda/families.hpp"
#include "cuda/launch.cuh"
#include "cuda/map/pair_maps.cuh"

namespace blasalt::gpu {
namespace {

constexpr int kThreads = 256;
constexpr int kBytesPerThread = 32;  // of each vector, all in flight at once

template <class Body>
constexpr int kRunsPerThread = kBytesPerThread / sizeof(typename Body::Values);

/// Two vectors, cut into a head, a body of whole runs, and a tail that is shorter than a run.
template <class T>
struct Vectors {
  T* x;
  T* y;
  Index x_stride;
  Index y_stride;
  Index runs;
  int head;
  int tail;
  int stretch;  // runs for one block
};

/// Maps up to kRuns runs, a block's width apart. The first starts at entry `first`, and `left` runs follow from there.
template <class Mover, int kRuns, Traffic kTraffic, class T, class Function>
__device__ __forceinline__ void map_runs(const Vectors<T>& vectors, Index first, int left, Function apply) {
  constexpr int kStep = kThreads * Mover::kLength;
  const Index x_stride = Mover::kLength > 1 ? 1 : vectors.x_stride;
  const Index y_stride = Mover::kLength > 1 ? 1 : vectors.y_stride;
  T* x = vectors.x + first * x_stride;
  T* y = vectors.y + first * y_stride;
  typename Mover::Values xs[kRuns] = {};
  typename Mover::Values ys[kRuns] = {};
#pragma unroll
  for (int run = 0; run < kRuns; ++run) {
    if (kTraffic.reads_x && run * kThreads < left) xs[run] = Mover::load(x + run * kStep * x_stride);
    if (kTraffic.reads_y && run * kThreads < left) ys[run] = Mover::load(y + run * kStep * y_stride);
  }
#pragma unroll
  for (int run = 0; run < kRuns; ++run) {
#pragma unroll
    for (int i = 0; i < Mover::kLength; ++i) apply(xs[run].at[i], ys[run].at[i]);
    if (kTraffic.writes_x && run * kThreads < left) Mover::store(x + run * kStep * x_stride, xs[run]);
    if (run * kThreads < left) Mover::store(y + run * kStep * y_stride, ys[run]);
  }
}

/// A block takes one stretch of the body. If there is a head or a tail, one more block takes them, an entry a thread.
/// The first blocks take the last stretches, which an earlier kernel is the most likely to have left in the L2 cache.
template <class Body, class Map>
__global__ void __launch_bounds__(kThreads) map_vectors(const Vectors<typename Body::T> vectors, const Map map) {
  constexpr int kRuns = kRunsPerThread<Body>;
  await_earlier_kernels();
  const auto [apply, idle] = map.bind();
  if (idle) return;

  const int thread = thread_index();
  const Index start = Index{gridDim.x - 1 - blockIdx.x} * vectors.stretch;
  if (start < vectors.runs) {
    const int left = static_cast<int>(std::min<Index>(vectors.runs - start, vectors.stretch)) - thread;
    map_runs<Body, kRuns, Map::kTraffic>(vectors, vectors.head + (start + thread) * Body::kLength, left, apply);
  } else {
    const Index entry = thread < vectors.head ? thread : thread + vectors.runs * Body::kLength;
    const int left = vectors.head + vectors.tail - thread;
    map_runs<Access<typename Body::T, 1, false>, 1, Map::kTraffic>(vectors, entry, left, apply);
  }
}

template <class T, template <class> class Map>
void launch_map(const Queue& queue, const detail::VectorMap& task) {
  // The order of the pairs is free, so y always runs forwards.
  const auto oriented = [&](const detail::Operand& vector) {
    return task.y.row_stride < 0 ? reversed(vector) : vector;
  };
  const detail::Operand y = oriented(task.y);
  const detail::Operand x = Map<T>::kTraffic.reads_x ? oriented(task.x) : y;
  Vectors<T> vectors{.x = x.origin<T>(), .y = y.origin<T>(), .x_stride = x.row_stride, .y_stride = y.row_stride};

  // The body starts on one of y's cache lines, so that no two warps write to one line.
  const int head_bytes = y.row_stride == 1 ? (kLineBytes - misalignment(vectors.y, kLineBytes)) % kLineBytes : 0;
  vectors.head = static_cast<int>(std::min<Index>(head_bytes / sizeof(T), y.rows));

  const auto launch_with = [&]<class Body>(Body) {
    vectors.runs = (y.rows - vectors.head) / Body::kLength;
    vectors.tail = (y.rows - vectors.head) % Body::kLength;
    // Strided entries bring their neighbours along. Too many in flight would leave the L2 cache before their writes.
    const Index spread = std::max({std::abs(x.row_stride), y.row_stride, Index{1}});
    vectors.stretch = std::max(static_cast<int>(kRunsPerThread<Body> / spread), 1) * kThreads;
    const Index blocks = ceil_div(vectors.runs, vectors.stretch) + (vectors.head + vectors.tail > 0 ? 1 : 0);
    launch(queue, {.blocks = static_cast<unsigned>(blocks), .threads = kThreads}, map_vectors<Body, Map<T>>, vectors,
           Map<T>(task));
  };
  const auto takes_runs = [&](const T* first, Index stride) {
    return stride == 1 && misalignment(first + vectors.head, kVectorBytes) == 0;
  };
  if (takes_runs(vectors.x, x.row_stride) && takes_runs(vectors.y, y.row_stride)) {
    launch_with(Access<T, kWidestRun<T>>{});
  } else {
    visit_entry_access<T>({vectors.x, vectors.y}, launch_with);
  }
}

}  // namespace

void run(const Queue& queue, const detail::VectorMap& task) {
  visit_blas_type(task.y.type, [&]<class T>(std::type_identity<T>) {
    switch (task.kind) {
      case detail::VectorMap::Kind::Copy:
        return launch_map<T, CopyMap>(queue, task);
      case detail::VectorMap::Kind::Scale:
        return launch_map<T, ScaleMap>(queue, task);
      case detail::VectorMap::Kind::Add:
        return launch_map<T, AddMap>(queue, task);
      case detail::VectorMap::Kind::Swap:
        return launch_map<T, SwapMap>(queue, task);
      case detail::VectorMap::Kind::Rotate:
        return launch_map<T, RotateMap>(queue, task);
      case detail::VectorMap::Kind::ModifiedRotate:
        if constexpr (!kIsComplex<T>) launch_map<T, ModifiedRotateMap>(queue, task);
    }
  });
}

}  // namespace blasalt::gpu
