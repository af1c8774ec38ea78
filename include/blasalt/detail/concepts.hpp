// What the operations ask of their operands at compile time.
#pragma once

#include <concepts>
#include <type_traits>

#include "blasalt/numbers.hpp"
#include "blasalt/view.hpp"

namespace blasalt::detail {

template <class X>
using ValueOf = ViewOf<X>::value_type;

/// A view or an owner of entries of type T, which is not Half, and of at most this rank.
template <class X, class T, Rank kMost>
concept Input =
    Viewable<X> && BlasElement<T> && std::same_as<ValueOf<X>, std::remove_const_t<T>> && ViewOf<X>::rank <= kMost;

template <class X, class T, Rank kMost>
concept Output = Input<X, T, kMost> && !std::is_const_v<typename ViewOf<X>::element_type>;

template <class X, class T = ValueOf<X>>
concept InputVector = Input<X, T, Rank::Vector>;
template <class X, class T = ValueOf<X>>
concept OutputVector = Output<X, T, Rank::Vector>;
template <class X, class T = ValueOf<X>>
concept InputMatrix = Input<X, T, Rank::Matrix>;
template <class X, class T = ValueOf<X>>
concept OutputMatrix = Output<X, T, Rank::Matrix>;

template <class X>
Operand erased(X& x) {
  return view(x).operand();
}

}  // namespace blasalt::detail
