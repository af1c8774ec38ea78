#include "blasalt/blas/level1.hpp"

#include <algorithm>
#include <initializer_list>

#include "blas/arguments.hpp"
#include "core/backend.hpp"
#include "core/rotations.hpp"
#include "ops/run.hpp"

namespace blasalt::detail {
namespace {

/// A vector of max(n, 0) entries that the routine is sure to use.
[[gnu::always_inline]] inline Operand used_vector(const char* routine, const char* name, const VectorArgument& argument,
                                                  Memory memory, Index n) {
  const Operand vector = vector_of(routine, name, argument, memory, std::max<Index>(n, 0));
  if (vector.data == nullptr) check_reachable(routine, name, Operand(vector), memory);  // a copy keeps it in registers
  return vector;
}

/// Reads the flag, and the entries of H that it does not imply.
template <class T>
void read_parameters(const T* param, VectorMap& task) {
  const T flag = param[0];
  task.parameters[0] = flag;
  if (flag == T{rotations::kIdentity}) return;
  if (flag != 0) {
    task.parameters[1] = param[1];
    task.parameters[4] = param[4];
  }
  if (flag <= 0) {
    task.parameters[2] = param[2];
    task.parameters[3] = param[3];
  }
}

struct NamedPointer {
  const char* name;
  AnyPointer pointer;
};

/// The one memory that all the pointers are in.
Memory common_memory(const char* routine, const Context& context, std::initializer_list<NamedPointer> arguments) {
  const NamedPointer& first = *arguments.begin();
  for (const auto& [name, pointer] : arguments) {
    if (pointer.address == nullptr) refuse(routine, "{} is null", name);
    if (pointer.in_context_memory != first.pointer.in_context_memory) {
      refuse(routine, "one of {} and {} is a device_pointer, but both or neither must be", first.name, name);
    }
  }
  return ops::memory_of(context, first.pointer);
}

}  // namespace

void map(const char* routine, const Context& context, Index n, const VectorArgument& x, const VectorArgument& y,
         VectorMap task) {
  if (n <= 0) return;
  const Memory memory = context.backend().memory();
  const bool adds = task.kind == VectorMap::Kind::Add;
  task.x = vector_of(routine, "x", x, memory, n);
  task.y = used_vector(routine, "y", y, memory, n);
  check_scaled(routine, "x", task.x, adds ? task.alpha : AnyScalar{.re = 1});
  const bool writes_x = !adds && task.kind != VectorMap::Kind::Copy;
  if (y.inc == 0 || (writes_x && x.inc == 0)) {
    task.x = last_row(task.x);
    task.y = last_row(task.y);
  }
  ops::run(context, task);
}

void scal(const Context& context, Index n, const VectorArgument& x, VectorMap task) {
  if (x.inc <= 0) return;
  task.y = used_vector("scal", "x", x, context.backend().memory(), n);
  ops::run(context, task);
}

void rotm(const Context& context, Index n, const VectorArgument& x, const VectorArgument& y, const AnyPointer& param) {
  if (n <= 0) return;
  VectorMap task{.kind = VectorMap::Kind::ModifiedRotate};
  if (common_memory("rotm", context, {{"param", param}}) == Memory::Device) {
    task.parameters_address = param.address;
  } else if (x.type == ElementType::Float32) {
    read_parameters(static_cast<const float*>(param.address), task);
  } else {
    read_parameters(static_cast<const double*>(param.address), task);
  }
  map("rotm", context, n, x, y, task);
}

void dot(const char* routine, const Context& context, bool conjugate_x, Index n, const VectorArgument& x,
         const VectorArgument& y, const AnyPointer& result) {
  const Memory memory = context.backend().memory();
  Operand first = used_vector(routine, "x", x, memory, n);
  first.conjugated = conjugate_x;
  ops::reduce(routine, context, Reduction::Kind::Dot, first, used_vector(routine, "y", y, memory, n), result);
}

void reduce(const char* routine, const Context& context, Reduction::Kind kind, Index n, const VectorArgument& x,
            const AnyPointer& result) {
  const Operand vector = used_vector(routine, "x", x, context.backend().memory(), x.inc > 0 ? n : 0);
  ops::reduce(routine, context, kind, vector, {}, result);
}

void rotg(const Context& context, ElementType type, const AnyPointer& a, const AnyPointer& b, const AnyPointer& c,
          const AnyPointer& s) {
  const Memory memory = common_memory("rotg", context, {{"a", a}, {"b", b}, {"c", c}, {"s", s}});
  ops::run(
      context,
      RotationSetup{.type = type, .memory = memory, .a = a.address, .b = b.address, .c = c.address, .s = s.address});
}

void rotmg(const Context& context, ElementType type, const AnyPointer& d1, const AnyPointer& d2, const AnyPointer& x1,
           const AnyPointer& y1, const AnyPointer& param) {
  const Memory memory =
      common_memory("rotmg", context, {{"d1", d1}, {"d2", d2}, {"x1", x1}, {"y1", y1}, {"param", param}});
  ops::run(context, RotationSetup{.type = type,
                                  .memory = memory,
                                  .modified = true,
                                  .d1 = d1.address,
                                  .d2 = d2.address,
                                  .x1 = x1.address,
                                  .y1 = y1.address,
                                  .parameters = param.address});
}

}  // namespace blasalt::detail
