#include "ops/run.hpp"

#include <limits>
#include <utility>

#include "core/arguments.hpp"
#include "core/backend.hpp"
#include "core/rotations.hpp"
#include "core/storage.hpp"
#include "ops/multiply.hpp"
#include "ops/overlap.hpp"
#include "ops/strides.hpp"

namespace blasalt::ops {
namespace {

using detail::MatrixMap;
using detail::Operand;
using detail::Structured;
using detail::VectorMap;

/// Gives a vector of one entry a stride of 1, whatever it came with.
void tidy(Operand& vector) {
  if (vector.rows == 1) vector.row_stride = 1;
}

void tidy(Structured& matrix) {
  if (!matrix.packed()) matrix.entries = with_plain_strides(matrix.entries);
}

bool changes_nothing(const VectorMap& task) {
  switch (task.kind) {
    case VectorMap::Kind::Copy:
    case VectorMap::Kind::Swap:
      return same_entries(task.x, task.y) && !task.x.conjugated;
    case VectorMap::Kind::Scale:
      return task.alpha.known_to_be(1);
    case VectorMap::Kind::Add:
      return task.alpha.known_to_be(0);
    case VectorMap::Kind::ModifiedRotate:
      return task.parameters_address == nullptr && task.parameters[0] == detail::rotations::kIdentity;
    case VectorMap::Kind::Rotate:
      break;
  }
  return false;
}

bool changes_nothing(const MatrixMap& task) {
  const auto is_output = [&](const Operand& input) { return same_entries(input, task.c.entries) && !input.conjugated; };
  if (task.kind == MatrixMap::Kind::Copy) return same_entries(task.a, task.c) && !task.a.entries.conjugated;
  return task.kind == MatrixMap::Kind::Add &&
         ((task.alpha.known_to_be(1) && task.beta.known_to_be(0) && is_output(task.a.entries)) ||
          (task.alpha.known_to_be(0) && task.beta.known_to_be(1) && is_output(task.b)));
}

void transpose(MatrixMap& task) {
  task.a = task.a.transposed();
  task.c = task.c.transposed();
  if (task.kind == MatrixMap::Kind::Add) {
    task.b = task.b.transposed();
  } else if (task.kind != MatrixMap::Kind::Copy) {
    task.kind = task.kind == MatrixMap::Kind::ScaleRows ? MatrixMap::Kind::ScaleCols : MatrixMap::Kind::ScaleRows;
  }
}

}  // namespace

void run(const Context& context, VectorMap& task) {
  if (task.y.empty() || changes_nothing(task)) return;
  tidy(task.x);
  tidy(task.y);
  context.backend().run(task);
}

void run(const Context& context, detail::RankUpdate task) {
  if (task.a.entries.empty() || task.alpha.known_to_be(0)) return;
  tidy(task.a);
  tidy(task.x);
  tidy(task.y);
  if (!task.a.column_major()) {  // A^T += alpha y x^T, whatever the mirror
    task.a = task.a.transposed();
    std::swap(task.x, task.y);
  }
  context.backend().run(task);
}

void run(const Context& context, MatrixMap task) {
  if (task.c.entries.empty() || changes_nothing(task)) return;
  tidy(task.a);
  tidy(task.c);
  task.b = with_plain_strides(task.b);
  if (!task.c.column_major()) transpose(task);
  context.backend().run(task);
}

void run(const Context& context, detail::VectorProduct task) {
  if (task.y.empty() || (task.alpha.known_to_be(0) && task.beta.known_to_be(1))) return;
  if (task.a.cols() == 0) {
    multiply(context, {.a = task.a.entries, .b = task.x, .c = task.y, .alpha = task.alpha, .beta = task.beta});
    return;
  }
  if (task.in_place && task.a.unit_diagonal && task.a.below == 0 && task.a.above == 0) return;
  tidy(task.a);
  tidy(task.x);
  tidy(task.y);
  if (!task.a.column_major()) task.a = detail::from_other_triangle(task.a);
  context.backend().run(task);
}

void run(const Context& context, detail::VectorSolve task) {
  if (task.x.empty() || (task.a.unit_diagonal && task.a.below == 0 && task.a.above == 0)) return;
  tidy(task.a);
  tidy(task.x);
  context.backend().run(task);
}

void run(const Context& context, const detail::RotationSetup& task) {
  if (task.memory == Memory::Host) {
    detail::set_up_rotation(task);
  } else {
    context.backend().run(task);
  }
}

void run(const char* routine, const Context& context, detail::Reduction& task) {
  if (task.result == nullptr) detail::refuse(routine, "result is null");
  if (!task.wide_index && task.x.rows > std::numeric_limits<int>::max()) {
    detail::refuse(routine, "x has {} entries, so result must point to an Index and not to an int", task.x.rows);
  }
  tidy(task.x);
  tidy(task.y);
  context.backend().run(task);
}

}  // namespace blasalt::ops
