// The element types, sizes and flags that every layer shares.
#pragma once

#include <cuComplex.h>
#include <cuda_fp16.h>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#define BLASALT_API __attribute__((visibility("default")))

namespace blasalt {

/// Sizes, strides and leading dimensions. Strides count elements.
using Index = std::int64_t;

using Half = __half;

/// op(A) is A, its transpose, or its conjugate transpose. The values are cuBLAS's.
enum class Op : int { N = 0, T = 1, C = 2 };

/// Where a view's elements live.
enum class Memory : std::uint8_t { Host, Device };

/// BLAS's H, S, D, C and Z.
enum class ElementType : std::uint8_t { Float16, Float32, Float64, Complex32, Complex64 };

constexpr bool is_complex(ElementType type) { return type == ElementType::Complex32 || type == ElementType::Complex64; }

/// Whether the type is float or complex float.
constexpr bool is_single(ElementType type) { return type == ElementType::Float32 || type == ElementType::Complex32; }

/// Bytes in one element.
constexpr Index size_of(ElementType type) {
  switch (type) {
    case ElementType::Float16:
      return sizeof(Half);
    case ElementType::Float32:
      return sizeof(float);
    case ElementType::Float64:
      return sizeof(double);
    case ElementType::Complex32:
      return sizeof(cuComplex);
    case ElementType::Complex64:
      return sizeof(cuDoubleComplex);
  }
  return 0;
}

namespace detail {

/// std::complex, cuda::std::complex, and any other class with their interface and layout.
template <class T, class Real>
concept ComplexClass = std::same_as<typename T::value_type, Real> && sizeof(T) == 2 * sizeof(Real) && requires(T z) {
  { z.real() } -> std::convertible_to<Real>;
  { z.imag() } -> std::convertible_to<Real>;
};

template <class T>
concept RealElement = std::same_as<T, Half> || std::same_as<T, float> || std::same_as<T, double>;
template <class T>
concept Complex32Element = std::same_as<T, cuComplex> || ComplexClass<T, float>;
template <class T>
concept Complex64Element = std::same_as<T, cuDoubleComplex> || ComplexClass<T, double>;

}  // namespace detail

/// Half, float, double, or a complex float or double in any of the usual spellings; possibly const.
template <class T>
concept Element = detail::RealElement<std::remove_const_t<T>> || detail::Complex32Element<std::remove_const_t<T>> ||
                  detail::Complex64Element<std::remove_const_t<T>>;

template <Element T>
consteval ElementType element_type_of() {
  using Plain = std::remove_const_t<T>;
  if (std::same_as<Plain, Half>) return ElementType::Float16;
  if (std::same_as<Plain, float>) return ElementType::Float32;
  if (std::same_as<Plain, double>) return ElementType::Float64;
  return detail::Complex32Element<Plain> ? ElementType::Complex32 : ElementType::Complex64;
}

}  // namespace blasalt
