// Runs a product on the GPU: plans it, finds scratch memory, and queues the kernels block by block.
#pragma once

#include <cstddef>

#include "cuda/product/planner.hpp"
#include "cuda/runtime.hpp"
#include "cuda/workspace.hpp"

namespace blasalt::gpu {

/// Queues a product in normal form. Returns false, with nothing queued, if the plan's scratch memory cannot be had.
bool run_plan(const Plan& plan, const Product& product, const Queue& queue, Workspace& workspace,
              std::size_t workspace_limit);

/// The planner's choice, or its choice among the plans that need no scratch memory if the limit leaves too little.
Plan plan_within(const Product& product, const Hardware& hardware, MathMode mode, std::size_t workspace_limit);

/// Never fails for want of memory.
void multiply(const Product& product, const Queue& queue, MathMode mode, Workspace& workspace,
              std::size_t workspace_limit);

}  // namespace blasalt::gpu
