// How the kernels that pass over memory once take their scalars and move their entries.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <type_traits>

#include "cuda/numbers.cuh"

namespace blasalt::gpu {

/// A scalar that the host has already rounded to T, or its place on the device.
template <class T>
class Factor {
 public:
  using Real = RealOf<T>;

  /// If `real`, the scalar has no imaginary part, and none is read.
  explicit Factor(const detail::AnyScalar& scalar, bool real = false)
      : address_(static_cast<const Real*>(scalar.address)),
        re_(static_cast<Real>(scalar.re)),
        im_(real ? 0 : static_cast<Real>(scalar.im)),
        real_(real) {}

  [[nodiscard]] __device__ __forceinline__ T get() const {
    const Real re = address_ ? address_[0] : re_;
    if constexpr (kIsComplex<T>) {
      return {re, address_ && !real_ ? address_[1] : im_};
    } else {
      return re;
    }
  }

 private:
  const Real* address_;
  Real re_;
  Real im_;
  bool real_;
};

/// Moves kRunLength adjacent entries in one instruction. If not kAligned, it moves one complex entry part by part.
template <class Entry, int kRunLength = 1, bool kAligned = true>
struct Access {
  using T = Entry;
  using Values = Run<T, kRunLength>;
  static constexpr int kLength = kRunLength;

  static __device__ __forceinline__ Values load(const T* address) {
    if constexpr (kAligned) {
      return load_run<kLength>(address);
    } else {
      return {*address};
    }
  }

  static __device__ __forceinline__ void store(T* address, const Values& values) {
    if constexpr (kAligned) {
      store_run(address, values);
    } else {
      *address = values.at[0];
    }
  }
};

template <class T>
inline constexpr int kWidestRun = kVectorBytes / sizeof(T);

/// How far `address` is past a multiple of `boundary` bytes.
inline int misalignment(const void* address, std::size_t boundary) {
  return static_cast<int>(reinterpret_cast<std::uintptr_t>(address) % boundary);
}

/// Calls visitor(Access{}) with the quickest way to move single entries that serves all of the arrays.
template <class T, class Visitor>
void visit_entry_access(std::initializer_list<const T*> arrays, Visitor visitor) {
  if constexpr (kIsComplex<T>) {
    for (const T* array : arrays) {
      if (misalignment(array, sizeof(T)) != 0) return visitor(Access<T, 1, false>{});
    }
  }
  visitor(Access<T>{});
}

/// The same vector from its far end.
constexpr detail::Operand reversed(detail::Operand vector) {
  vector.offset += (vector.rows - 1) * vector.row_stride;
  vector.row_stride = -vector.row_stride;
  return vector;
}

}  // namespace blasalt::gpu
