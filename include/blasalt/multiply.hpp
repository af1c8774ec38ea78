// Products of views.
#pragma once

#include <concepts>
#include <type_traits>

#include "blasalt/context.hpp"
#include "blasalt/detail/concepts.hpp"
#include "blasalt/detail/operand.hpp"
#include "blasalt/scalar.hpp"
#include "blasalt/structure.hpp"
#include "blasalt/view.hpp"

namespace blasalt {

template <Element T>
struct Factors {
  Scalar<T> alpha = 1;
  Scalar<T> beta = 0;
};

namespace detail {

BLASALT_API void multiply(const Context& context, const Product& product);
BLASALT_API Explanation explain(const Context& context, const Product& product);

/// The same, where A is one matrix and B is a vector.
BLASALT_API void multiply_vector(const Context& context, const AnyStructured& a, const Operand& x, const Operand& y,
                                 const AnyScalar& alpha, const AnyScalar& beta);
BLASALT_API Explanation explain_vector(const Context& context, const Product& product);

BLASALT_API void multiply_in_place(const Context& context, const AnyStructured& a, const Operand& x);
BLASALT_API void multiply_diagonal(const Context& context, Side side, const Operand& d, const Operand& a,
                                   const Operand& c);

template <class A, class B, class C>
concept Multipliable = std::same_as<ValueOf<A>, ValueOf<C>> && std::same_as<ValueOf<B>, ValueOf<C>> &&
                       !std::is_const_v<typename ViewOf<C>::element_type>;

/// Whether the product goes to the kernels for a matrix and a vector.
template <class A, class B, class C>
concept MatrixTimesVector = InputMatrix<A> && InputVector<B> && OutputMatrix<C>;

}  // namespace detail

/// C = alpha A B + beta C, where A is m x k, B is k x n and C is m x n.
///
/// Each operand is a view, a Matrix or a Vector. If C is a batch, A and B are batches of the same count, or single
/// matrices that every product shares. With alpha = 0, A and B stay unread; with beta = 0, C does.
///
/// Throws InvalidArgument, with C untouched, if the shapes disagree, an operand is not in the context's memory, or C is
/// conjugated or overlaps itself, A or B.
///
///     multiply(context, a, transposed(b), c, {.alpha = 2, .beta = 1});
template <Viewable A, Viewable B, Viewable C>
  requires detail::Multipliable<A, B, C>
void multiply(const Context& context, A&& a, B&& b, C&& c, const Factors<detail::ValueOf<C>>& factors = {}) {
  if constexpr (detail::MatrixTimesVector<A, B, C>) {
    detail::multiply_vector(context, detail::AnyStructured::general(detail::erased(a)), detail::erased(b),
                            detail::erased(c), factors.alpha.erased(), factors.beta.erased());
  } else {
    detail::multiply(context, {.a = view(a).operand(),
                               .b = view(b).operand(),
                               .c = view(c).operand(),
                               .alpha = factors.alpha.erased(),
                               .beta = factors.beta.erased()});
  }
}

/// The planner's choice for multiply(context, a, b, c). It reads no entry and computes nothing.
template <Viewable A, Viewable B, Viewable C>
  requires detail::Multipliable<A, B, C>
Explanation explain(const Context& context, A&& a, B&& b, C&& c) {
  const detail::Product product{.a = view(a).operand(), .b = view(b).operand(), .c = view(c).operand(), .beta = {}};
  return detail::MatrixTimesVector<A, B, C> ? detail::explain_vector(context, product)
                                            : detail::explain(context, product);
}

/// y = alpha A x + beta y, for a structured A and vectors. What stays unread, and what is refused, is as above.
///
///     multiply(context, symmetric(s, Lower), x, y, {.alpha = 2, .beta = 1});
template <class T, Structure kStructure, detail::InputVector<T> X, detail::OutputVector<T> Y>
void multiply(const Context& context, const StructuredView<T, kStructure>& a, X&& x, Y&& y,
              const Factors<detail::ValueOf<Y>>& factors = {}) {
  detail::multiply_vector(context, a.erased(), detail::erased(x), detail::erased(y), factors.alpha.erased(),
                          factors.beta.erased());
}

/// x = A x, for a triangular A and a vector.
template <class T, detail::OutputVector<T> X>
void multiply(const Context& context, const TriangularView<T>& a, X&& x) {
  detail::multiply_in_place(context, a.erased(), detail::erased(x));
}

/// C = D A, which scales the rows of a matrix or the entries of a vector. C may be the very same view as A.
template <class T, detail::InputMatrix<T> A, detail::OutputMatrix<T> C>
void multiply(const Context& context, const DiagonalView<T>& d, A&& a, C&& c) {
  detail::multiply_diagonal(context, Side::Left, d.entries.operand(), detail::erased(a), detail::erased(c));
}

/// C = A D, which scales the columns. C may be the very same view as A.
template <class T, detail::InputMatrix<T> A, detail::OutputMatrix<T> C>
void multiply(const Context& context, A&& a, const DiagonalView<T>& d, C&& c) {
  detail::multiply_diagonal(context, Side::Right, d.entries.operand(), detail::erased(a), detail::erased(c));
}

}  // namespace blasalt
