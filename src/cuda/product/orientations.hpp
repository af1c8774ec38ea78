// Turns the orientations of a job's two panels into constants, so that each pair gets a main loop of its own.
#pragma once

#include <type_traits>

namespace blasalt::gpu {

/// Calls body(a_along_k, b_along_k) with both as std::bool_constants. A flag that is one already costs no branch.
template <class A, class B, class Body>
__attribute__((always_inline)) constexpr void with_orientations(A a_along_k, B b_along_k, const Body& body) {
  if constexpr (std::is_same_v<A, bool>) {
    a_along_k ? with_orientations(std::true_type{}, b_along_k, body)
              : with_orientations(std::false_type{}, b_along_k, body);
  } else if constexpr (std::is_same_v<B, bool>) {
    b_along_k ? body(a_along_k, std::true_type{}) : body(a_along_k, std::false_type{});
  } else {
    body(a_along_k, b_along_k);
  }
}

}  // namespace blasalt::gpu
