// The factors alpha and beta: a value, or a place on the device that a kernel reads when it runs.
#pragma once

#include <concepts>
#include <type_traits>

#include "blasalt/error.hpp"
#include "blasalt/types.hpp"

namespace blasalt {

namespace detail {

/// A Scalar with its type erased. Two doubles hold every element type exactly.
struct AnyScalar {
  double re = 0;
  double im = 0;
  const void* address = nullptr;  // if set, the value is there, in the type of the output

  /// Whether the host can tell that the scalar equals `value`.
  [[nodiscard]] constexpr bool known_to_be(double value) const { return address == nullptr && re == value && im == 0; }
};

}  // namespace detail

/// A factor for operands of type T. Any number converts to one; on_device() makes the other kind.
template <Element T>
class Scalar {
 public:
  template <class Number>
    requires std::is_arithmetic_v<Number> || std::same_as<Number, Half>
  Scalar(Number value) : erased_{.re = static_cast<double>(value)} {}

  template <Element Complex>
    requires(is_complex(element_type_of<T>()) && is_complex(element_type_of<Complex>()))
  Scalar(Complex value) {
    if constexpr (requires { value.x; }) {
      erased_ = {.re = value.x, .im = value.y};
    } else {
      erased_ = {.re = value.real(), .im = value.imag()};
    }
  }

  explicit Scalar(detail::AnyScalar erased) : erased_(erased) {}

  [[nodiscard]] const detail::AnyScalar& erased() const { return erased_; }

 private:
  detail::AnyScalar erased_;
};

/// The value at `address`, in the context's memory. It is read in stream order, so the host does not wait for it.
template <Element T>
Scalar<T> on_device(const T* address) {
  if (address == nullptr) throw InvalidArgument("on_device: address is null");
  return Scalar<T>(detail::AnyScalar{.address = address});
}

}  // namespace blasalt
