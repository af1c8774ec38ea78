#include "blasalt/reduce.hpp"

#include "core/arguments.hpp"
#include "ops/checks.hpp"
#include "ops/run.hpp"

namespace blasalt::detail {

void reduce(const char* routine, const Context& context, const Reduction& task, const AnyPointer& result) {
  const ops::Checks check(routine, context);
  check.input({"x", task.x});
  if (task.kind == Reduction::Kind::Dot) {
    check.same_shape({"x", task.x}, {"y", task.y});
    check.input({"y", task.y});
  }
  ops::reduce(routine, context, task.kind, task.x, task.y, result);
}

Index place(const char* routine, const Context& context, const Reduction& task) {
  if (task.x.empty()) refuse(routine, "x is empty");
  Index from_one = 0;
  reduce(routine, context, task, Pointer(&from_one));
  return from_one - 1;
}

}  // namespace blasalt::detail
