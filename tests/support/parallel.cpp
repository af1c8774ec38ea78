#include "support/parallel.hpp"

#include <algorithm>
#include <thread>

namespace blasalt::test {
namespace {

constexpr Index kLeastCost = Index{1} << 18U;
/// A container may see far more cores than it is allowed to use.
constexpr Index kMostThreads = 16;

}  // namespace

void parallel_for(Index count, Index cost, const std::function<void(Index, Index)>& body) {
  static const Index threads = std::clamp<Index>(std::thread::hardware_concurrency(), 1, kMostThreads);
  if (2 * count <= threads || count == 1 || count * cost < kLeastCost) {
    body(0, count);
    return;
  }
#pragma omp parallel for num_threads(threads)
  for (Index part = 0; part < threads; ++part) body(count * part / threads, count * (part + 1) / threads);
}

}  // namespace blasalt::test
