// x = A^-1 x for a triangular A: picks the kernel by the width of the band.
#include "cuda/families.hpp"
#include "cuda/solve/narrow.cuh"
#include "cuda/solve/wide.cuh"

namespace blasalt::gpu {
namespace solve {
namespace {

constexpr int kDiagonalThreads = 256;

/// With no entry under the diagonal there is no chain, and each thread has one unknown.
template <class T>
__global__ void __launch_bounds__(kDiagonalThreads) solve_diagonal(const __grid_constant__ System<T> system) {
  await_earlier_kernels();
  const Index i = Index{blockIdx.x} * kDiagonalThreads + thread_index();
  system.set_unknown(i, Divisor(system.diagonal(i)).divide(system.right_side(i)));
}

template <class T>
void launch_for(const Queue& queue, Stations& stations, const System<T>& system) {
  if (system.below() == 0) {
    const auto blocks = static_cast<unsigned>(ceil_div(system.size(), kDiagonalThreads));
    launch(queue, {.blocks = blocks, .threads = kDiagonalThreads}, solve_diagonal<T>, system);
  } else if (system.below() <= kTile && !system.layout().packed()) {
    launch_narrow(queue, system);
  } else {
    launch_wide(queue, stations, system);
  }
}

}  // namespace
}  // namespace solve

void run(const Queue& queue, Stations& stations, const detail::VectorSolve& task) {
  visit_blas_type(task.x.type,
                  [&]<class T>(std::type_identity<T>) { solve::launch_for(queue, stations, solve::System<T>(task)); });
}

}  // namespace blasalt::gpu
