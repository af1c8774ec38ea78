// Arithmetic on the host's element types.
#pragma once

#include <complex>
#include <concepts>
#include <type_traits>

#include "blasalt/numbers.hpp"
#include "core/elements.hpp"

namespace blasalt::cpu {

/// The type that OpenBLAS computes in for operands of type T.
template <class T>
using Working = std::conditional_t<std::same_as<T, Half>, float, T>;

/// visit_host_type for a task, whose type is never Half.
template <class Visitor>
void visit_blas_type(ElementType type, const Visitor& visitor) {
  detail::visit_host_type(type, [&]<class T>(std::type_identity<T> tag) {
    if constexpr (BlasElement<T>) visitor(tag);
  });
}

template <class T>
Working<T> value_of(const detail::AnyScalar& scalar) {
  if (scalar.address != nullptr) return static_cast<Working<T>>(*static_cast<const T*>(scalar.address));
  if constexpr (BlasComplex<T>) {
    return T(std::complex(scalar.re, scalar.im));
  } else {
    return static_cast<Working<T>>(scalar.re);
  }
}

template <class T>
T conjugate_if(bool condition, T value) {
  if constexpr (BlasComplex<T>) return {value.real(), condition ? -value.imag() : value.imag()};
  return value;
}

/// |re| + |im|.
template <class T>
RealOf<T> magnitude(T entry) {
  if constexpr (BlasComplex<T>) {
    return std::abs(entry.real()) + std::abs(entry.imag());
  } else {
    return std::abs(entry);
  }
}

/// The textbook product. std::complex's own looks for infinities in every result, which keeps loops from vectorising.
template <class T>
T times(T a, T b) {
  if constexpr (BlasComplex<T>) {
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
  } else {
    return a * b;
  }
}

}  // namespace blasalt::cpu
