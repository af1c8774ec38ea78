#include "ops/overlap.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <optional>

#include "core/elements.hpp"

namespace blasalt::ops {
namespace {

using detail::Operand;

/// A matrix as `count` runs of `length` adjacent elements, `pitch` apart. Addresses count elements.
struct Runs {
  Index start;
  Index length;
  Index count;
  Index pitch;
};

/// The same addresses, with each row once and in rising order.
Operand with_rising_rows(Operand matrix) {
  if (matrix.row_stride == 0) matrix.rows = 1;
  if (matrix.row_stride < 0) {
    matrix.offset += (matrix.rows - 1) * matrix.row_stride;
    matrix.row_stride = -matrix.row_stride;
  }
  return matrix;
}

/// Nothing for a matrix whose strides are not those of a vector, a column-major or a row-major matrix.
std::optional<Runs> runs_of(Operand matrix) {
  matrix = with_rising_rows(with_rising_rows(matrix).transposed()).transposed();
  if (matrix.rows != 1 && matrix.row_stride != 1) matrix = matrix.transposed();
  if (matrix.rows != 1 && matrix.row_stride != 1) return std::nullopt;
  const auto start = reinterpret_cast<std::intptr_t>(detail::address_of(matrix)) / size_of(matrix.type);
  if (matrix.cols == 1 || matrix.col_stride == matrix.rows) {
    const Index length = matrix.rows * matrix.cols;
    return Runs{.start = start, .length = length, .count = 1, .pitch = length};
  }
  if (matrix.col_stride < matrix.rows) return std::nullopt;
  return Runs{.start = start, .length = matrix.rows, .count = matrix.cols, .pitch = matrix.col_stride};
}

/// Whether any of the runs meets [start, start + length).
bool meets(const Runs& runs, Index start, Index length) {
  const Index past_first = start - runs.start - runs.length;
  const Index next = past_first < 0 ? 0 : past_first / runs.pitch + 1;  // the first run that ends after `start`
  return next < runs.count && runs.start + next * runs.pitch < start + length;
}

/// Whether some steps along one axis land where one step along another does.
bool axes_collide(Index length, Index stride, Index other_length, Index other_stride) {
  if (length == 1) return false;
  if (stride == 0) return true;
  return other_length > 1 && other_stride % stride == 0 && std::abs(other_stride / stride) < length;
}

}  // namespace

bool overlaps_itself(const Operand& operand) {
  if (operand.empty()) return false;
  const auto collides_with_matrix = [&](Index length, Index stride) {
    return axes_collide(operand.rows, operand.row_stride, length, stride) ||
           axes_collide(operand.cols, operand.col_stride, length, stride);
  };
  return axes_collide(operand.rows, operand.row_stride, operand.cols, operand.col_stride) ||
         axes_collide(operand.cols, operand.col_stride, operand.rows, operand.row_stride) ||
         (!operand.indirect && collides_with_matrix(operand.count, operand.batch_stride));
}

bool overlap(const Operand& first, const Operand& second) {
  if (first.empty() || second.empty()) return false;
  if (first.indirect || second.indirect) return first.data == second.data && first.offset == second.offset;
  const std::optional<Runs> one = runs_of(first);
  const std::optional<Runs> other = runs_of(second);
  if (!one || !other) return detail::address_of(first) == detail::address_of(second);

  // Try the runs of the earlier matrix that end after the later one starts. With equal pitches the second settles it.
  const auto [early, late] = std::minmax(*one, *other, [](const Runs& x, const Runs& y) { return x.start < y.start; });
  const Index near = (late.start - early.start) / early.pitch;
  const Index end = early.pitch == late.pitch ? std::min(near + 2, early.count) : early.count;
  for (Index run = near; run < end; ++run) {
    if (meets(late, early.start + run * early.pitch, early.length)) return true;
  }
  return false;
}

bool same_entries(const Operand& first, const Operand& second) {
  return detail::address_of(first) == detail::address_of(second) && first.rows == second.rows &&
         first.cols == second.cols && (first.rows == 1 || first.row_stride == second.row_stride) &&
         (first.cols == 1 || first.col_stride == second.col_stride);
}

bool same_entries(const detail::Structured& first, const detail::Structured& second) {
  return same_entries(first.entries, second.entries) && first.row_curve == second.row_curve &&
         first.col_curve == second.col_curve;
}

}  // namespace blasalt::ops
