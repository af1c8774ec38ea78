// A typed vector on the host, and the level-1 steps from which the other routines are made where OpenBLAS lacks them.
#pragma once

#include <algorithm>
#include <cstdlib>

#include "cpu/cblas.hpp"
#include "cpu/numbers.hpp"

namespace blasalt::cpu {

/// Under this many entries a loop is done before a call to OpenBLAS has begun.
inline constexpr Index kShortestCall = 16;

/// A long sum is taken in pieces, which are added in double, so that a float's partial sums never swamp their terms.
inline constexpr Index kSumPiece = Index{1} << 18U;

template <class T>
struct Line {
  T* data;
  Index size;
  Index stride;
  bool conjugated = false;

  static Line of(const detail::Operand& vector) {
    return {vector.origin<T>(), vector.rows, vector.row_stride, vector.conjugated};
  }

  /// The entry as it is stored, and as it is meant.
  T& operator[](Index i) const { return data[i * stride]; }
  [[nodiscard]] T value(Index i) const { return conjugate_if(conjugated, data[i * stride]); }

  /// Up to `length` entries from `first` on.
  [[nodiscard]] Line part(Index first, Index length) const {
    return {data + first * stride, std::min(length, size - first), stride, conjugated};
  }

  /// Whether OpenBLAS can walk it. Its threads mishandle a stride of 0.
  [[nodiscard]] bool walkable() const { return stride != 0 && size * std::abs(stride) <= kLargestSize; }
  /// Whether OpenBLAS can take it as it lies.
  [[nodiscard]] bool plain() const { return walkable() && !conjugated; }

  /// BLAS's n, pointer and increment. The pointer is to the lowest address.
  [[nodiscard]] blasint n() const { return static_cast<blasint>(size); }
  [[nodiscard]] T* base() const { return stride < 0 ? data + (size - 1) * stride : data; }
  [[nodiscard]] blasint inc() const { return static_cast<blasint>(stride); }
};

/// y = x.
template <class T>
void copy(const Line<T>& x, const Line<T>& y) {
  if (y.size >= kShortestCall && x.plain() && y.plain()) {
    call<T, cblas_scopy, cblas_dcopy, cblas_ccopy, cblas_zcopy>(y.n(), x.base(), x.inc(), y.base(), y.inc());
  } else {
    for (Index i = 0; i < y.size; ++i) y[i] = x.value(i);
  }
}

/// y = alpha y. OpenBLAS's kernels differ on what 0 and NaN do, so those factors stay here.
template <class T>
void scale(T alpha, const Line<T>& y) {
  if (y.stride > 0 && y.plain() && std::isnormal(std::abs(std::real(alpha)) + std::abs(std::imag(alpha)))) {
    call<T, cblas_sscal, cblas_dscal, cblas_cscal, cblas_zscal>(y.n(), scalar(alpha), y.base(), y.inc());
  } else {
    for (Index i = 0; i < y.size; ++i) y[i] = times(alpha, y[i]);
  }
}

/// y = alpha x + y. It multiplies even by 0.
template <class T>
void add(T alpha, const Line<T>& x, const Line<T>& y) {
  if (y.size >= kShortestCall && x.plain() && y.plain() && alpha != T(0)) {
    call<T, cblas_saxpy, cblas_daxpy, cblas_caxpy, cblas_zaxpy>(y.n(), scalar(alpha), x.base(), x.inc(), y.base(),
                                                                y.inc());
  } else {
    for (Index i = 0; i < y.size; ++i) y[i] += times(alpha, x.value(i));
  }
}

template <class T>
using Wide = std::conditional_t<BlasComplex<T>, std::complex<double>, double>;

template <class T>
Wide<T> dot_of_piece(const Line<T>& x, const Line<T>& y) {
  if (x.size < kShortestCall || !x.walkable() || !y.walkable()) {
    Wide<T> sum = 0;
    for (Index i = 0; i < x.size; ++i) sum += times<Wide<T>>(x.value(i), y.value(i));
    return sum;
  }
  if constexpr (BlasReal<T>) {
    return call_by_precision<T, cblas_sdot, cblas_ddot>(x.n(), x.base(), x.inc(), y.base(), y.inc());
  } else {
    T sum;  // of x^T y or x^H y, which is the conjugate of the answer if y is conjugated
    if (x.conjugated == y.conjugated) {
      call_by_precision<T, cblas_cdotu_sub, cblas_zdotu_sub>(x.n(), x.base(), x.inc(), y.base(), y.inc(), &sum);
    } else {
      call_by_precision<T, cblas_cdotc_sub, cblas_zdotc_sub>(x.n(), x.base(), x.inc(), y.base(), y.inc(), &sum);
    }
    return conjugate_if(y.conjugated, sum);
  }
}

/// The sum of x[i] y[i].
template <class T>
T dot(const Line<T>& x, const Line<T>& y) {
  Wide<T> sum = 0;
  for (Index i = 0; i < x.size; i += kSumPiece) sum += dot_of_piece(x.part(i, kSumPiece), y.part(i, kSumPiece));
  return static_cast<T>(sum);
}

}  // namespace blasalt::cpu
