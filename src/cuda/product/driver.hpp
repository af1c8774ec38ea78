// Runs a product on the GPU: plans it, finds scratch memory, and queues the kernels block by block.
#pragma once

#include <cstddef>

#include "cuda/product/planner.hpp"
#include "cuda/runtime.hpp"
#include "cuda/workspace.hpp"

namespace blasalt::gpu {

/// Queues a product in normal form, in one piece, by a plan of the caller's. Throws OutOfMemory.
void run_plan(const Plan& plan, const Product& product, const Queue& queue, Workspace& workspace);

/// Queues a product in normal form. It makes do with whatever scratch memory the limit and the device allow.
void multiply(const Product& product, const Queue& queue, MathMode mode, Workspace& workspace,
              std::size_t workspace_limit);

}  // namespace blasalt::gpu
