// The tasks' entrance for layers that have checked their own arguments.
//
// Each function returns at once if there is nothing to do, and otherwise brings the task into the form that tasks.hpp
// promises and hands it to the back end. Shapes must agree, and an output must not be conjugated.
#pragma once

#include "blasalt/context.hpp"
#include "blasalt/detail/tasks.hpp"
#include "blasalt/numbers.hpp"

namespace blasalt::ops {

void run(const Context& context, detail::VectorMap task);
void run(const Context& context, detail::RankUpdate task);
void run(const Context& context, detail::MatrixMap task);
/// A may have no columns; then y = beta y.
void run(const Context& context, detail::VectorProduct task);
void run(const Context& context, detail::VectorSolve task);
void run(const Context& context, const detail::RotationSetup& task);

/// Sends the task's number to `result`. Refuses a null one, and an int that a place might not fit.
void reduce(const char* routine, const Context& context, detail::Reduction task, const detail::AnyPointer& result);

inline Memory memory_of(const Context& context, const detail::AnyPointer& pointer) {
  return pointer.in_context_memory ? context.memory() : Memory::Host;
}

}  // namespace blasalt::ops
