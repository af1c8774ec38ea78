// A Structured as level 2 of OpenBLAS takes it, or else as columns.
#pragma once

#include <cstdint>
#include <optional>

#include "blasalt/detail/structured.hpp"
#include "cpu/line.hpp"

namespace blasalt::cpu {

enum class Storage : std::uint8_t { Full, Band, Packed };

/// A matrix as op(X), in BLAS's terms for the column-major X.
template <class T>
struct Stored {
  Storage storage;
  CBLAS_TRANSPOSE op;
  CBLAS_UPLO uplo;
  CBLAS_DIAG diag;
  blasint m, n, kl, ku;
  T* data;
  blasint ld;

  [[nodiscard]] bool general() const { return kl == m - 1 && ku == n - 1; }
};

/// OpenBLAS copies a level-2 routine's vectors, once for each thread, into a buffer whose size it never checks.
/// On contiguous vectors, a general matrix's routines and the solves do without.
template <class T>
bool fits_buffer(const detail::Structured& a) {
  constexpr Index kBufferBytes = Index{16} << 20U;
  return (a.rows() + a.cols()) * Index{sizeof(T)} <= kBufferBytes / openblas_get_num_threads();
}

/// Nothing if OpenBLAS cannot take the matrix as it lies, beside these vectors. A solve has no y.
template <class T>
std::optional<Stored<T>> stored_form(const detail::Structured& a, const Line<T>& x, const Line<T>* y) {
  const bool transposed = !a.column_major();
  const detail::Structured s = transposed ? a.transposed() : a;
  const Index step = s.entries.col_stride;
  if (s.entries.row_stride != 1 || step >= kLargestSize || !x.walkable() || (y && !y->walkable())) return std::nullopt;

  const bool general = s.below == s.rows() - 1 && s.above == s.cols() - 1;
  const bool triangle = s.rows() == s.cols() && std::min(s.below, s.above) == 0 && s.below + s.above == s.rows() - 1;
  const bool full = (general || triangle) && step >= s.rows();
  const Storage storage = s.packed() ? Storage::Packed : full ? Storage::Full : Storage::Band;
  if (storage == Storage::Band && step < s.below + s.above) return std::nullopt;
  const bool unbuffered = x.stride == 1 && (!y || (general && full && y->stride == 1));
  if (!unbuffered && !fits_buffer<T>(a)) return std::nullopt;

  return Stored<T>{.storage = storage,
                   .op = op_of(transposed, s.entries.conjugated),
                   .uplo = s.below > 0 ? CblasLower : CblasUpper,
                   .diag = s.unit_diagonal ? CblasUnit : CblasNonUnit,
                   .m = static_cast<blasint>(s.rows()),
                   .n = static_cast<blasint>(s.cols()),
                   .kl = static_cast<blasint>(s.below),
                   .ku = static_cast<blasint>(s.above),
                   .data = s.entries.origin<T>() - (storage == Storage::Band ? s.above : 0),
                   .ld = static_cast<blasint>(storage == Storage::Band ? step + 1 : step)};
}

/// Some adjacent entries of a column, from row `first` on.
template <class T>
struct Column {
  Index first;
  Line<T> entries;

  /// The entries of a vector that lie in the same rows.
  [[nodiscard]] Line<T> beside(const Line<T>& vector) const { return vector.part(first, entries.size); }
};

/// The stored entries of column j of a column_major() matrix. Leaving out the diagonal needs a triangle.
template <class T>
Column<T> column_of(const detail::Structured& a, Index j, bool with_diagonal = true) {
  Index first = std::min(a.first_row(j), a.rows());
  Index end = a.end_row(j);
  if (!with_diagonal) a.above == 0 ? ++first : --end;
  T* const top = a.entries.origin<T>() + a.row_offset(first) + a.col_offset(j);
  return {first, {top, end - first, a.entries.row_stride, a.entries.conjugated}};
}

template <class T>
T& entry_of(const detail::Structured& a, Index i, Index j) {
  return a.entries.origin<T>()[a.row_offset(i) + a.col_offset(j)];
}

}  // namespace blasalt::cpu
