// Updates of rank one and two on views. With alpha = 0, nothing is read or written.
//
// Each throws InvalidArgument, with A untouched, if the shapes disagree, an operand is not in the context's memory, or
// A is a band, is conjugated, or overlaps itself or a vector.
#pragma once

#include "blasalt/context.hpp"
#include "blasalt/structure.hpp"

namespace blasalt {

namespace detail {

/// Conjugates y if A is Hermitian.
BLASALT_API void update(const Context& context, bool rank_two, const Operand& x, const Operand& y,
                        const AnyStructured& a, const AnyScalar& alpha);

template <class T, Structure kStructure>
concept Mirrored = !std::is_const_v<T> && (kStructure == Structure::Symmetric || kStructure == Structure::Hermitian);

}  // namespace detail

/// A += alpha x y^T, where x has an entry for each row of A, and y for each column. Pass conjugated(y) for x y^H.
template <detail::OutputMatrix A, detail::InputVector<detail::ValueOf<A>> X, detail::InputVector<detail::ValueOf<A>> Y>
void rank_one_update(const Context& context, X&& x, Y&& y, A&& a, const Scalar<detail::ValueOf<A>>& alpha = 1) {
  detail::update(context, false, detail::erased(x), detail::erased(y),
                 detail::AnyStructured::general(detail::erased(a)), alpha.erased());
}

/// A += alpha x x^T for a symmetric A, or alpha x x^H, with a real alpha, for a Hermitian one.
/// A Hermitian diagonal's imaginary parts become 0.
template <class T, Structure kStructure, detail::InputVector<T> X>
  requires detail::Mirrored<T, kStructure>
void rank_one_update(const Context& context, X&& x, const StructuredView<T, kStructure>& a,
                     const Scalar<std::conditional_t<kStructure == Structure::Hermitian, RealOf<T>, T>>& alpha = 1) {
  detail::update(context, false, detail::erased(x), detail::erased(x), a.erased(), alpha.erased());
}

/// A += alpha x y^T + alpha y x^T for a symmetric A, or alpha x y^H + conj(alpha) y x^H for a Hermitian one.
/// A Hermitian diagonal's imaginary parts become 0.
template <class T, Structure kStructure, detail::InputVector<T> X, detail::InputVector<T> Y>
  requires detail::Mirrored<T, kStructure>
void rank_two_update(const Context& context, X&& x, Y&& y, const StructuredView<T, kStructure>& a,
                     const Scalar<detail::ValueOf<X>>& alpha = 1) {
  detail::update(context, true, detail::erased(x), detail::erased(y), a.erased(), alpha.erased());
}

}  // namespace blasalt
