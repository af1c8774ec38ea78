// The tasks on the CPU. Each goes to OpenBLAS where that has a routine which can take it and honours its rules.
#pragma once

#include "blasalt/detail/tasks.hpp"

namespace blasalt::cpu {

void run(const detail::VectorMap& task);
void run(const detail::Reduction& task);
void run(const detail::RankUpdate& task);
void run(const detail::MatrixMap& task);
/// Throws OutOfMemory before it writes anything.
void run(const detail::VectorProduct& task);
void run(const detail::VectorSolve& task);

}  // namespace blasalt::cpu
