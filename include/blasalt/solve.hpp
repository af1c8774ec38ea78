// Triangular systems on views.
#pragma once

#include "blasalt/context.hpp"
#include "blasalt/structure.hpp"

namespace blasalt {

namespace detail {
BLASALT_API void solve(const Context& context, const AnyStructured& a, const Operand& x);
}

/// x = A^-1 x, for a triangular A of order n and a vector of n entries. A zero on the diagonal gives Inf or NaN.
///
/// Throws InvalidArgument, with x untouched, if the shapes disagree, an operand is not in the context's memory, or x is
/// conjugated or overlaps itself or A.
///
///     solve(context, adjoint(triangular(l, Lower)), x);
template <class T, detail::OutputVector<T> X>
void solve(const Context& context, const TriangularView<T>& a, X&& x) {
  detail::solve(context, a.erased(), detail::erased(x));
}

}  // namespace blasalt
