// OpenBLAS's routines under untyped names, and the layouts that they take.
#pragma once

#include <cblas.h>

#include <complex>
#include <concepts>
#include <limits>
#include <optional>

#include "blasalt/detail/operand.hpp"

namespace blasalt::cpu {

/// The largest size or leading dimension that OpenBLAS is given. Its own rounding of a size must not overflow.
inline constexpr Index kLargestSize = std::numeric_limits<int>::max() / 2 + 1;

/// A matrix as op(X), where X is column-major.
struct Layout {
  CBLAS_TRANSPOSE op = CblasNoTrans;
  blasint ld = 1;
};

/// Nothing unless the matrix is column-major, with a leading dimension that OpenBLAS can take.
inline std::optional<blasint> leading_dimension(const detail::Operand& matrix) {
  const Index ld = matrix.col_stride;
  if (matrix.row_stride != 1 || ld < matrix.rows || ld > kLargestSize) return std::nullopt;
  return static_cast<blasint>(ld);
}

inline CBLAS_TRANSPOSE op_of(bool transposed, bool conjugated) {
  if (transposed) return conjugated ? CblasConjTrans : CblasTrans;
  return conjugated ? CblasConjNoTrans : CblasNoTrans;
}

/// Nothing if OpenBLAS cannot read the matrix where it lies.
inline std::optional<Layout> layout_of(const detail::Operand& matrix) {
  if (const auto ld = leading_dimension(matrix)) {
    return Layout{.op = op_of(false, matrix.conjugated), .ld = *ld};
  }
  if (const auto ld = leading_dimension(matrix.transposed())) {
    return Layout{.op = op_of(true, matrix.conjugated), .ld = *ld};
  }
  return std::nullopt;
}

/// A matrix that OpenBLAS can take as it lies.
template <class T>
struct Argument {
  T* data;
  Layout layout;
};

/// Calls whichever of a routine's S, D, C and Z forms is for T.
template <class T, auto kFloat, auto kDouble, auto kComplexFloat, auto kComplexDouble, class... Args>
auto call(Args... args) {
  if constexpr (std::same_as<T, float>) {
    return kFloat(args...);
  } else if constexpr (std::same_as<T, double>) {
    return kDouble(args...);
  } else if constexpr (std::same_as<T, std::complex<float>>) {
    return kComplexFloat(args...);
  } else {
    return kComplexDouble(args...);
  }
}

/// The same, for a routine that has only the real forms or only the complex ones.
template <class T, auto kSingle, auto kDouble, class... Args>
auto call_by_precision(Args... args) {
  return call<T, kSingle, kDouble, kSingle, kDouble>(args...);
}

/// CBLAS takes a real scalar by value and a complex one by address.
template <class T>
auto scalar(const T& value) {
  if constexpr (std::floating_point<T>) {
    return value;
  } else {
    return &value;
  }
}

template <class T>
void gemm(Index m, Index n, Index k, T alpha, Argument<T> a, Argument<T> b, T beta, Argument<T> c) {
  call<T, cblas_sgemm, cblas_dgemm, cblas_cgemm, cblas_zgemm>(
      CblasColMajor, a.layout.op, b.layout.op, static_cast<blasint>(m), static_cast<blasint>(n),
      static_cast<blasint>(k), scalar(alpha), a.data, a.layout.ld, b.data, b.layout.ld, scalar(beta), c.data,
      c.layout.ld);
}

}  // namespace blasalt::cpu
