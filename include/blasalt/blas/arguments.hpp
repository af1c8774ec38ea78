// The arguments of the BLAS routines, on their way from a typed overload to the one function that serves every type.
#pragma once

#include <cstdint>
#include <type_traits>

#include "blasalt/context.hpp"
#include "blasalt/flags.hpp"
#include "blasalt/numbers.hpp"
#include "blasalt/scalar.hpp"
#include "blasalt/types.hpp"

namespace blasalt::detail {

/// One vector argument as the caller spelled it.
struct VectorArgument {
  template <Element T>
  VectorArgument(const T* first, Index increment) : data(first), inc(increment), type(element_type_of<T>()) {}

  const void* data;
  Index inc;
  ElementType type;
};

/// One matrix argument as the caller spelled it: a pointer or an array of pointers, its ld, and its batch stride.
struct MatrixArgument {
  template <Element T>
  MatrixArgument(const T* first, Index leading, Index step = 0)
      : data(first), ld(leading), stride(step), type(element_type_of<T>()), indirect(false) {}

  template <Element T>
  MatrixArgument(const T* const* pointers, Index leading)
      : data(static_cast<const void*>(pointers)), ld(leading), stride(1), type(element_type_of<T>()), indirect(true) {}

  const void* data;
  Index ld;
  Index stride;
  ElementType type;
  bool indirect;
};

/// One triangle of a square matrix, as the caller spelled it.
struct TriangleArgument {
  enum class Storage : std::uint8_t { Full, Band, Packed };

  template <Element T>
  static TriangleArgument full(Uplo uplo, Index n, const T* a, Index lda) {
    return {.storage = Storage::Full, .uplo = uplo, .n = n, .matrix = {a, lda}};
  }
  template <Element T>
  static TriangleArgument band(Uplo uplo, Index n, Index k, const T* a, Index lda) {
    return {.storage = Storage::Band, .uplo = uplo, .n = n, .k = k, .matrix = {a, lda}};
  }
  template <Element T>
  static TriangleArgument packed(Uplo uplo, Index n, const T* ap) {
    return {.storage = Storage::Packed, .uplo = uplo, .n = n, .matrix = {ap, 0}};
  }

  Storage storage;
  Uplo uplo;
  Index n;
  Index k = 0;  // a band's diagonals besides the main one
  MatrixArgument matrix;
};

}  // namespace blasalt::detail

namespace blasalt::blas {

/// A scalar takes its type from the operands, so that a plain 1 serves in every precision.
template <class T>
using ScalarFor = const std::type_identity_t<Scalar<T>>&;

}  // namespace blasalt::blas
