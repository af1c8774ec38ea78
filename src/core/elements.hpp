// The host's type for each ElementType, and the copy between host layouts.
#pragma once

#include <algorithm>
#include <complex>
#include <cstddef>
#include <type_traits>

#include "blasalt/detail/operand.hpp"

namespace blasalt::detail {

/// Calls visitor(std::type_identity<T>{}) with the host type T that `type` names.
template <class Visitor>
decltype(auto) visit_host_type(ElementType type, Visitor&& visitor) {
  switch (type) {
    case ElementType::Float16:
      return visitor(std::type_identity<Half>{});
    case ElementType::Float32:
      return visitor(std::type_identity<float>{});
    case ElementType::Float64:
      return visitor(std::type_identity<double>{});
    case ElementType::Complex32:
      return visitor(std::type_identity<std::complex<float>>{});
    case ElementType::Complex64:
      break;
  }
  return visitor(std::type_identity<std::complex<double>>{});
}

/// The address of the first entry of an operand that has no pointer array.
inline std::byte* address_of(const Operand& operand) {
  return static_cast<std::byte*>(operand.data) + operand.offset * size_of(operand.type);
}

/// A tight, column-major host matrix at `data`, with the shape and type of `like`.
inline Operand tight_like(const Operand& like, void* data) {
  return {.data = data,
          .rows = like.rows,
          .cols = like.cols,
          .row_stride = 1,
          .col_stride = std::max<Index>(like.rows, 1),
          .type = like.type};
}

/// to = from, for two host matrices of one shape, with any strides and conjugation.
template <class To, class From = To>
void copy_entries(const Operand& from, const Operand& to) {
  const From* source = from.origin<const From>();
  To* target = to.origin<To>();
  for (Index j = 0; j < from.cols; ++j) {
    for (Index i = 0; i < from.rows; ++i) {
      From entry = source[i * from.row_stride + j * from.col_stride];
      if constexpr (is_complex(element_type_of<From>())) {
        if (from.conjugated != to.conjugated) entry = std::conj(entry);
      }
      target[i * to.row_stride + j * to.col_stride] = static_cast<To>(entry);
    }
  }
}

}  // namespace blasalt::detail
