// The kernel families besides the product, as the back end calls them. Each queues its work and returns, unless a
// result goes to the host.
#pragma once

#include "blasalt/detail/tasks.hpp"
#include "cuda/runtime.hpp"
#include "cuda/stations.hpp"

namespace blasalt::gpu {

void run(const Queue& queue, const detail::VectorMap& task);
void run(const Queue& queue, const detail::RotationSetup& task);
void run(const Queue& queue, Stations& stations, const detail::Reduction& task);
void run(const Queue& queue, const detail::RankUpdate& task);
void run(const Queue& queue, const detail::MatrixMap& task);
void run(const Queue& queue, Stations& stations, const detail::VectorProduct& task);
void run(const Queue& queue, Stations& stations, const detail::VectorSolve& task);

}  // namespace blasalt::gpu
