// The sum of two matrices of which at least one lies across the output.
#pragma once

#include "blasalt/detail/tasks.hpp"
#include "cuda/runtime.hpp"

namespace blasalt::gpu {

/// An Add whose A is not column_major(). B may lie either way.
void launch_crossed_add(const Queue& queue, const detail::MatrixMap& task);

}  // namespace blasalt::gpu
