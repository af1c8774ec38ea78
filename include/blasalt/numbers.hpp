// Lone numbers among a routine's arguments: real factors of complex entries, and the places where results go.
#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

#include "blasalt/scalar.hpp"
#include "blasalt/types.hpp"

namespace blasalt {

/// BLAS's S, D, C and Z: every Element but Half.
template <class T>
concept BlasElement = Element<T> && (element_type_of<T>() != ElementType::Float16);
template <class T>
concept BlasComplex = BlasElement<T> && is_complex(element_type_of<T>());
template <class T>
concept BlasReal = BlasElement<T> && !BlasComplex<T>;

/// The type of an element's real part.
template <BlasElement T>
using RealOf = std::conditional_t<is_single(element_type_of<T>()), float, double>;

/// A Scalar<T>, or a Scalar<RealOf<T>>. A real factor multiplies the two parts of a complex entry apart.
template <BlasElement T>
class RealOrComplex {
 public:
  template <class Number>
    requires std::convertible_to<Number, Scalar<T>> || std::convertible_to<Number, Scalar<RealOf<T>>>
  RealOrComplex(const Number& number) {
    if constexpr (BlasComplex<T> && std::convertible_to<Number, Scalar<RealOf<T>>>) {
      erased_ = Scalar<RealOf<T>>(number).erased();
      real_part_only_ = true;
    } else {
      erased_ = Scalar<T>(number).erased();
    }
  }

  [[nodiscard]] const detail::AnyScalar& erased() const { return erased_; }
  /// Whether T is complex and the factor is not.
  [[nodiscard]] bool real_part_only() const { return real_part_only_; }

 private:
  detail::AnyScalar erased_;
  bool real_part_only_ = false;
};

/// Where a routine leaves a result, or finds a rotation. A plain pointer converts to one on the host, which the routine
/// has done with on return; device_pointer() makes the other kind.
template <class T>
struct Pointer {
  using element_type = T;

  Pointer(T* pointer, bool device = false) : address(pointer), in_context_memory(device) {}

  template <class Other>
    requires std::convertible_to<Other*, T*>
  Pointer(const Pointer<Other>& other) : Pointer(other.address, other.in_context_memory) {}

  T* address;
  bool in_context_memory;
};

/// An address in the context's memory. It is read and written in stream order, so the host does not wait for it.
template <class T>
Pointer<T> device_pointer(T* address) {
  return {address, true};
}

/// A Pointer that takes its type from the other arguments.
template <class T>
using PointerTo = std::type_identity_t<Pointer<T>>;

/// T, for a T* or a Pointer<T>.
template <class P>
using Pointee = decltype(Pointer(std::declval<P>()))::element_type;

/// Where the place of an entry goes: a pointer or Pointer to an Index or an int.
template <class P>
concept PlacePointer = std::same_as<Pointee<P>, Index> || std::same_as<Pointee<P>, int>;

namespace detail {

/// A Pointer with its type erased.
struct AnyPointer {
  template <class T>
  AnyPointer(const Pointer<T>& pointer)
      : address(const_cast<std::remove_const_t<T>*>(pointer.address)),
        in_context_memory(pointer.in_context_memory),
        to_int(std::same_as<T, int>) {}

  void* address;
  bool in_context_memory;
  bool to_int;
};

}  // namespace detail
}  // namespace blasalt
