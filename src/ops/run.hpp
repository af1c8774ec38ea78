// The tasks' entrance for layers that have checked their own arguments.
//
// Each function returns at once if there is nothing to do, and otherwise brings the task into the form that tasks.hpp
// promises and hands it to the back end. Shapes must agree, and an output must not be conjugated.
// Level 1's tasks are changed in place, as a copy would cost a good part of a short call.
#pragma once

#include "blasalt/context.hpp"
#include "blasalt/detail/tasks.hpp"
#include "blasalt/numbers.hpp"

namespace blasalt::ops {

void run(const Context& context, detail::VectorMap& task);
void run(const Context& context, detail::RankUpdate task);
void run(const Context& context, detail::MatrixMap task);
/// A may have no columns; then y = beta y.
void run(const Context& context, detail::VectorProduct task);
void run(const Context& context, detail::VectorSolve task);
void run(const Context& context, const detail::RotationSetup& task);

/// Refuses a null result, and an int that a place might not fit.
void run(const char* routine, const Context& context, detail::Reduction& task);

inline Memory memory_of(const Context& context, const detail::AnyPointer& pointer) {
  return pointer.in_context_memory ? context.memory() : Memory::Host;
}

/// Sends the number to `result`. The task is built in one go, which spares zeroing it first.
[[gnu::always_inline]] inline void reduce(const char* routine, const Context& context, detail::Reduction::Kind kind,
                                          const detail::Operand& x, const detail::Operand& y,
                                          const detail::AnyPointer& result) {
  detail::Reduction task{.kind = kind,
                         .x = x,
                         .y = y,
                         .result = result.address,
                         .result_memory = memory_of(context, result),
                         .wide_index = !result.to_int};
  run(routine, context, task);
}

}  // namespace blasalt::ops
