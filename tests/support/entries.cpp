#include "support/entries.hpp"

#include <cstdlib>
#include <cstring>

#include "core/elements.hpp"
#include "support/parallel.hpp"

namespace blasalt::test {
namespace {

using detail::Operand;
using detail::visit_host_type;

/// Drawing an entry takes about as long as this many operations.
constexpr Index kDrawCost = 8;

template <class T>
T narrowed(Value value) {
  if constexpr (is_complex(element_type_of<T>())) {
    return T(value);
  } else if constexpr (std::is_same_v<T, Half>) {
    return static_cast<float>(value.real());
  } else {
    return static_cast<T>(value.real());
  }
}

template <class T>
Value widened(T entry) {
  if constexpr (std::is_same_v<T, Half>) {
    return static_cast<float>(entry);
  } else {
    return entry;
  }
}

/// Calls visit(matrix, row, col, offset) for every entry, in the order of memory.
template <class Visit>
void for_each_entry(const Operand& operand, Index cost, const Visit& visit) {
  const bool by_rows = std::abs(operand.row_stride) > std::abs(operand.col_stride);
  const Operand walked = by_rows ? operand.transposed() : operand;
  parallel_for(walked.count * walked.cols, walked.rows * cost, [&](Index first, Index last) {
    for (Index line = first; line < last; ++line) {
      const Index matrix = line / walked.cols;
      const Index j = line % walked.cols;
      const Index start = matrix * walked.batch_stride + j * walked.col_stride;
      for (Index i = 0; i < walked.rows; ++i) {
        visit(matrix, by_rows ? j : i, by_rows ? i : j, start + i * walked.row_stride);
      }
    }
  });
}

}  // namespace

void store(ElementType type, void* address, Value value) {
  visit_host_type(type, [&]<class T>(std::type_identity<T>) { *static_cast<T*>(address) = narrowed<T>(value); });
}

Value load(ElementType type, const void* address) {
  return visit_host_type(type,
                         [&]<class T>(std::type_identity<T>) { return widened(*static_cast<const T*>(address)); });
}

void read_row(const Operand& operand, Index matrix, Index row, std::span<Value> entries) {
  visit_host_type(operand.type, [&]<class T>(std::type_identity<T>) {
    const T* first = operand.origin<const T>(matrix) + row * operand.row_stride;
    for (Index j = 0; j < operand.cols; ++j) {
      const Value entry = widened(first[j * operand.col_stride]);
      entries[j] = operand.conjugated ? std::conj(entry) : entry;
    }
  });
}

void write_entries(const Operand& operand, const std::function<Value(Index, Index, Index)>& entry) {
  visit_host_type(operand.type, [&]<class T>(std::type_identity<T>) {
    T* first = operand.origin<T>();
    for_each_entry(operand, kDrawCost, [&](Index matrix, Index row, Index col, Index offset) {
      first[offset] = narrowed<T>(entry(matrix, row, col));
    });
  });
}

void copy_bits(const Operand& from, const Operand& to) {
  visit_host_type(from.type, [&]<class T>(std::type_identity<T>) {
    for_each_entry(from, 1, [source = from.origin<const T>(), target = to.origin<T>()](Index, Index, Index, Index at) {
      std::memcpy(static_cast<void*>(target + at), source + at, sizeof(T));
    });
  });
}

}  // namespace blasalt::test
