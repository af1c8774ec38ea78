// Views of matrices with structure: triangular, symmetric, Hermitian, banded and diagonal, in full, band or packed
// storage. Making or changing one moves no data, and operations neither read nor write what it leaves out.
//
//     symmetric(a, Lower)                              // of a full matrix
//     triangular(band_storage(ab, n, k), Upper)        // BLAS's tb
//     hermitian(packed(ap, n), Lower)                  // BLAS's hp
//
// A wrong shape, width or flag throws InvalidArgument. Where an operation refuses overlap, all of the view from which a
// structured one was made counts.
#pragma once

#include <cstdint>

#include "blasalt/detail/concepts.hpp"
#include "blasalt/detail/structured.hpp"
#include "blasalt/flags.hpp"

namespace blasalt {

enum class Structure : std::uint8_t { Band, Triangular, Symmetric, Hermitian };

namespace detail {

/// A StructuredView with its type erased.
struct AnyStructured {
  Structured matrix;
  Operand storage;  // the plain view from which it was made, conjugated as it is

  static AnyStructured general(const Operand& matrix) { return {Structured::general(matrix), matrix}; }
};

BLASALT_API AnyStructured band(const Operand& matrix, Index below, Index above);
BLASALT_API AnyStructured band_storage(const Operand& storage, Index rows, Index above);
BLASALT_API void check_packed(const Operand& storage, Index order);
BLASALT_API AnyStructured packed(const Operand& storage, Index order, Uplo uplo);
BLASALT_API AnyStructured triangle(Structure structure, const AnyStructured& square, Uplo uplo, Diag diag);

}  // namespace detail

/// T is const in a view that is only read.
template <BlasElement T, Structure kStructure>
class StructuredView {
 public:
  using element_type = T;
  using value_type = std::remove_const_t<T>;

  explicit StructuredView(const detail::AnyStructured& erased) : erased_(erased) {}

  [[nodiscard]] Index rows() const { return erased_.matrix.rows(); }
  [[nodiscard]] Index cols() const { return erased_.matrix.cols(); }
  [[nodiscard]] const detail::AnyStructured& erased() const { return erased_; }

 private:
  detail::AnyStructured erased_;
};

template <BlasElement T>
using BandView = StructuredView<T, Structure::Band>;
template <BlasElement T>
using TriangularView = StructuredView<T, Structure::Triangular>;

/// Packed storage, which becomes a matrix when triangular(), symmetric() or hermitian() says which triangle it holds.
template <BlasElement T>
struct Packed {
  VectorView<T> entries;
  Index order;
};

/// The square matrix with these entries on its diagonal, and zeros elsewhere.
template <BlasElement T>
struct DiagonalView {
  VectorView<T> entries;
};

/// The main diagonal of A, with `below` diagonals under it and `above` over it. The rest counts as zero.
template <detail::InputMatrix A>
auto band(A&& a, Index below, Index above) {
  return BandView<typename ViewOf<A>::element_type>(detail::band(detail::erased(a), below, above));
}

/// The matrix of `rows` rows whose entry (i, j) is entry (above + i - j, j) of `storage`, or zero if there is none.
/// So `storage` has a row for each diagonal, the uppermost first, and a column for each column.
template <detail::InputMatrix A>
auto band_storage(A&& storage, Index rows, Index above) {
  return BandView<typename ViewOf<A>::element_type>(detail::band_storage(detail::erased(storage), rows, above));
}

/// A triangle's columns one after another, in a vector of order (order + 1) / 2 adjacent entries.
template <detail::InputVector X>
auto packed(X&& entries, Index order) {
  detail::check_packed(detail::erased(entries), order);
  return Packed<typename ViewOf<X>::element_type>{view(entries), order};
}

template <detail::InputVector X>
auto diagonal(X&& entries) {
  return DiagonalView<typename ViewOf<X>::element_type>{view(entries)};
}

namespace detail {

/// What a triangle is taken from, as a band.
template <InputMatrix A>
auto as_band(A&& a, Uplo) {
  return BandView<typename ViewOf<A>::element_type>(AnyStructured::general(erased(a)));
}
template <class T>
BandView<T> as_band(const BandView<T>& a, Uplo) {
  return a;
}
template <class T>
BandView<T> as_band(const Packed<T>& a, Uplo uplo) {
  return BandView<T>(packed(a.entries.operand(), a.order, uplo));
}

template <class A>
concept HasTriangles = requires(A&& a) { as_band(std::forward<A>(a), Lower); };

template <Structure kStructure, class T>
StructuredView<T, kStructure> triangle(const BandView<T>& square, Uplo uplo, Diag diag = Diag::NonUnit) {
  return StructuredView<T, kStructure>(triangle(kStructure, square.erased(), uplo, diag));
}

}  // namespace detail

/// One triangle of a square view, Matrix, band or packed storage, with zeros in the other.
template <detail::HasTriangles A>
auto triangular(A&& a, Uplo uplo, Diag diag = Diag::NonUnit) {
  return detail::triangle<Structure::Triangular>(detail::as_band(a, uplo), uplo, diag);
}

/// One triangle, with its transpose in the other.
template <detail::HasTriangles A>
auto symmetric(A&& a, Uplo uplo) {
  return detail::triangle<Structure::Symmetric>(detail::as_band(a, uplo), uplo);
}

/// One triangle, with its conjugate transpose in the other. The diagonal's imaginary parts count as zero.
template <detail::HasTriangles A>
auto hermitian(A&& a, Uplo uplo) {
  return detail::triangle<Structure::Hermitian>(detail::as_band(a, uplo), uplo);
}

template <class T, Structure kStructure>
auto transposed(const StructuredView<T, kStructure>& a) {
  return StructuredView<T, kStructure>({a.erased().matrix.transposed(), a.erased().storage});
}

template <class T, Structure kStructure>
auto conjugated(const StructuredView<T, kStructure>& a) {
  return StructuredView<T, kStructure>({a.erased().matrix.conjugate(), a.erased().storage.conjugate()});
}

template <class T, Structure kStructure>
auto adjoint(const StructuredView<T, kStructure>& a) {
  return conjugated(transposed(a));
}

template <class T>
DiagonalView<T> transposed(const DiagonalView<T>& d) {
  return d;
}

template <class T>
DiagonalView<T> conjugated(const DiagonalView<T>& d) {
  return {conjugated(d.entries)};
}

template <class T>
DiagonalView<T> adjoint(const DiagonalView<T>& d) {
  return conjugated(d);
}

}  // namespace blasalt
