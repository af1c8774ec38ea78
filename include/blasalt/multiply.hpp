// The matrix product on views.
#pragma once

#include <concepts>
#include <type_traits>

#include "blasalt/context.hpp"
#include "blasalt/detail/operand.hpp"
#include "blasalt/scalar.hpp"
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

template <class X>
using ValueOf = ViewOf<X>::value_type;

template <class A, class B, class C>
concept Multipliable = std::same_as<ValueOf<A>, ValueOf<C>> && std::same_as<ValueOf<B>, ValueOf<C>> &&
                       !std::is_const_v<typename ViewOf<C>::element_type>;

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
  detail::multiply(context, {.a = view(a).operand(),
                             .b = view(b).operand(),
                             .c = view(c).operand(),
                             .alpha = factors.alpha.erased(),
                             .beta = factors.beta.erased()});
}

/// The planner's choice for multiply(context, a, b, c). It reads no entry and computes nothing.
template <Viewable A, Viewable B, Viewable C>
  requires detail::Multipliable<A, B, C>
Explanation explain(const Context& context, A&& a, B&& b, C&& c) {
  return detail::explain(context, {.a = view(a).operand(), .b = view(b).operand(), .c = view(c).operand(), .beta = {}});
}

}  // namespace blasalt
