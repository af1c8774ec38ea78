// Numbers from vectors. A function that returns its number waits for it; given a device_pointer(), it does not.
//
// Each throws InvalidArgument if the sizes disagree, or a vector is not in the context's memory.
#pragma once

#include "blasalt/context.hpp"
#include "blasalt/detail/concepts.hpp"
#include "blasalt/detail/tasks.hpp"

namespace blasalt {

namespace detail {

BLASALT_API void reduce(const char* routine, const Context& context, const Reduction& task, const AnyPointer& result);
/// Counted from 0.
BLASALT_API Index place(const char* routine, const Context& context, const Reduction& task);

}  // namespace detail

/// x^T y, or 0 for empty vectors. Pass conjugated(x) for x^H y.
template <detail::InputVector X, detail::InputVector<detail::ValueOf<X>> Y>
void dot(const Context& context, X&& x, Y&& y, PointerTo<detail::ValueOf<X>> result) {
  detail::reduce("dot", context, {.kind = detail::Reduction::Kind::Dot, .x = detail::erased(x), .y = detail::erased(y)},
                 result);
}

template <detail::InputVector X, detail::InputVector<detail::ValueOf<X>> Y>
[[nodiscard]] auto dot(const Context& context, X&& x, Y&& y) {
  detail::ValueOf<X> result{};
  blasalt::dot(context, x, y, &result);
  return result;
}

/// The Euclidean norm, with no overflow or underflow on the way.
template <detail::InputVector X>
void norm(const Context& context, X&& x, PointerTo<RealOf<detail::ValueOf<X>>> result) {
  detail::reduce("norm", context, {.kind = detail::Reduction::Kind::Norm, .x = detail::erased(x)}, result);
}

template <detail::InputVector X>
[[nodiscard]] auto norm(const Context& context, X&& x) {
  RealOf<detail::ValueOf<X>> result = 0;
  blasalt::norm(context, x, &result);
  return result;
}

/// The sum of |re| + |im| over the entries.
template <detail::InputVector X>
void absolute_sum(const Context& context, X&& x, PointerTo<RealOf<detail::ValueOf<X>>> result) {
  detail::reduce("absolute_sum", context, {.kind = detail::Reduction::Kind::Sum, .x = detail::erased(x)}, result);
}

template <detail::InputVector X>
[[nodiscard]] auto absolute_sum(const Context& context, X&& x) {
  RealOf<detail::ValueOf<X>> result = 0;
  blasalt::absolute_sum(context, x, &result);
  return result;
}

/// The place, counted from 0, of the first largest |re| + |im|. NaN is passed over, and all NaN gives 0.
/// Throws InvalidArgument for an empty vector.
template <detail::InputVector X>
[[nodiscard]] Index place_of_largest(const Context& context, X&& x) {
  return detail::place("place_of_largest", context, {.kind = detail::Reduction::Kind::Largest, .x = detail::erased(x)});
}

/// Likewise, of the first smallest.
template <detail::InputVector X>
[[nodiscard]] Index place_of_smallest(const Context& context, X&& x) {
  return detail::place("place_of_smallest", context,
                       {.kind = detail::Reduction::Kind::Smallest, .x = detail::erased(x)});
}

}  // namespace blasalt
