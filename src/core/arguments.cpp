#include "core/arguments.hpp"

#include <algorithm>
#include <limits>

namespace blasalt::detail {
namespace {

const char* name_of(Memory memory) { return memory == Memory::Host ? "host" : "device"; }

/// Adds the distance between the ends of one axis to `span`. Returns false on overflow.
bool add_axis(Index& span, Index length, Index stride) {
  Index distance = 0;
  return !__builtin_mul_overflow(length - 1, stride, &distance) && distance != std::numeric_limits<Index>::min() &&
         !__builtin_add_overflow(span, std::abs(distance), &span);
}

/// Whether an Index holds both the bytes that the operand spans and the bytes of its entries, which strides may repeat.
bool fits(const Operand& operand) {
  Index span = 1;
  Index bytes = size_of(operand.type);
  return add_axis(span, operand.rows, operand.row_stride) && add_axis(span, operand.cols, operand.col_stride) &&
         add_axis(span, operand.count, operand.batch_stride) && !__builtin_mul_overflow(span, bytes, &span) &&
         !__builtin_mul_overflow(bytes, operand.rows, &bytes) && !__builtin_mul_overflow(bytes, operand.cols, &bytes) &&
         !__builtin_mul_overflow(bytes, operand.count, &bytes);
}

}  // namespace

std::string shape_of(const Operand& operand) {
  if (operand.count == 1) return fmt::format("{} x {}", operand.rows, operand.cols);
  return fmt::format("{} matrices of {} x {}", operand.count, operand.rows, operand.cols);
}

void check_extent(const char* routine, const char* name, const Operand& operand) {
  if (operand.rows < 0 || operand.cols < 0 || operand.count < 0) {
    refuse(routine, "{} is {}, but no size may be negative", name, shape_of(operand));
  }
  if (!operand.empty() && !fits(operand)) {
    refuse(routine, "{} is {} with strides {}, {} and {}, so its size in bytes overflows", name, shape_of(operand),
           operand.row_stride, operand.col_stride, operand.batch_stride);
  }
}

void check_leading_dimension(const char* routine, const char* name, Index ld, Index length) {
  const Index least = std::max<Index>(1, length);
  if (ld < least) refuse(routine, "{} is {}, but must be at least {}", name, ld, least);
}

void check_range(const char* routine, const char* name, Index first, Index length, Index size) {
  if (first < 0 || length < 0 || first > size || length > size - first) {
    refuse(routine, "{} {} from {} on do not lie within the view's {}", length, name, first, size);
  }
}

void check_reachable(const char* routine, const char* name, const Operand& operand, Memory memory) {
  if (operand.memory != memory) {
    refuse(routine, "{} is in {} memory, but must be in {} memory", name, name_of(operand.memory), name_of(memory));
  }
  if (operand.data == nullptr && !operand.empty()) {
    refuse(routine, "{} is null, but is {}", name, shape_of(operand));
  }
}

}  // namespace blasalt::detail
