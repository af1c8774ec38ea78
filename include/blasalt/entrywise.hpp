// Operations on views that go entry by entry.
//
// An input of copy or add may be the very same view as the output. Each operation throws InvalidArgument, with nothing
// written, if the shapes disagree, an operand is not in the context's memory, or an output is conjugated, overlaps
// itself, or overlaps another operand in any other way.
#pragma once

#include "blasalt/context.hpp"
#include "blasalt/detail/tasks.hpp"
#include "blasalt/structure.hpp"

namespace blasalt {

/// The factors of a sum's two terms.
template <Element T>
struct Weights {
  Scalar<T> alpha = 1;
  Scalar<T> beta = 1;
};

namespace detail {

BLASALT_API void map(const char* routine, const Context& context, const VectorMap& task);
BLASALT_API void copy(const Context& context, const AnyStructured& a, const AnyStructured& c);
BLASALT_API void add(const Context& context, const AnyScalar& alpha, const Operand& a, const AnyScalar& beta,
                     const Operand& b, const Operand& c);

}  // namespace detail

/// C = A, for vectors or matrices in any layouts. So copy(context, transposed(a), c) transposes.
template <detail::OutputMatrix C, detail::InputMatrix<detail::ValueOf<C>> A>
void copy(const Context& context, A&& a, C&& c) {
  detail::copy(context, detail::AnyStructured::general(detail::erased(a)),
               detail::AnyStructured::general(detail::erased(c)));
}

/// C = A, for two views of one structure in any storages. They must store the same diagonals, or mirror images of
/// them, and neither may have a unit diagonal.
///
///     copy(context, symmetric(a, Lower), symmetric(packed(ap, n), Upper));
template <class From, class T, Structure kStructure>
  requires std::same_as<std::remove_const_t<From>, T>
void copy(const Context& context, const StructuredView<From, kStructure>& a, const StructuredView<T, kStructure>& c) {
  detail::copy(context, a.erased(), c.erased());
}

/// y += alpha x, for vectors. With alpha = 0, x stays unread.
template <detail::OutputVector Y, detail::InputVector<detail::ValueOf<Y>> X>
void add(const Context& context, X&& x, Y&& y, const Scalar<detail::ValueOf<Y>>& alpha = 1) {
  detail::map(
      "add", context,
      {.kind = detail::VectorMap::Kind::Add, .x = detail::erased(x), .y = detail::erased(y), .alpha = alpha.erased()});
}

/// C = alpha A + beta B, for vectors or matrices. A zero factor leaves its operand unread.
template <detail::OutputMatrix C, detail::InputMatrix<detail::ValueOf<C>> A, detail::InputMatrix<detail::ValueOf<C>> B>
void add(const Context& context, A&& a, B&& b, C&& c, const Weights<detail::ValueOf<C>>& weights = {}) {
  detail::add(context, weights.alpha.erased(), detail::erased(a), weights.beta.erased(), detail::erased(b),
              detail::erased(c));
}

/// x = alpha x, for a vector. Alpha may be real. It multiplies even by 0, so NaN survives.
template <detail::OutputVector X>
void scale(const Context& context, X&& x, const RealOrComplex<detail::ValueOf<X>>& alpha) {
  detail::map("scale", context,
              {.kind = detail::VectorMap::Kind::Scale,
               .y = detail::erased(x),
               .alpha = alpha.erased(),
               .real_alpha = alpha.real_part_only()});
}

/// (x, y) = (y, x), for vectors.
template <detail::OutputVector X, detail::OutputVector<detail::ValueOf<X>> Y>
void swap(const Context& context, X&& x, Y&& y) {
  detail::map("swap", context, {.kind = detail::VectorMap::Kind::Swap, .x = detail::erased(x), .y = detail::erased(y)});
}

/// (x, y) = (c x + s y, c y - conj(s) x), for vectors. The sine may be real. blas::rotg finds c and s.
template <detail::OutputVector X, detail::OutputVector<detail::ValueOf<X>> Y>
void rotate(const Context& context, X&& x, Y&& y, const Scalar<RealOf<detail::ValueOf<X>>>& c,
            const RealOrComplex<detail::ValueOf<X>>& s) {
  detail::map("rotate", context,
              {.kind = detail::VectorMap::Kind::Rotate,
               .x = detail::erased(x),
               .y = detail::erased(y),
               .alpha = s.erased(),
               .real_alpha = s.real_part_only(),
               .c = c.erased()});
}

}  // namespace blasalt
