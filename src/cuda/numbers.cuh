// The element types as kernels see them, and the little arithmetic that they need.
#pragma once

#include <cuda_fp16.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <cuda/std/bit>
#include <limits>
#include <tuple>
#include <type_traits>

#include "blasalt/detail/operand.hpp"
#include "blasalt/scalar.hpp"
#include "blasalt/types.hpp"
#include "cuda/integers.hpp"

namespace blasalt::gpu {

inline constexpr unsigned kWholeWarp = 0xffffffffU;

__device__ __forceinline__ int thread_index() { return static_cast<int>(threadIdx.x); }
__device__ __forceinline__ int lane_index() { return static_cast<int>(threadIdx.x % kWarpSize); }
__device__ __forceinline__ int warp_index() { return static_cast<int>(threadIdx.x / kWarpSize); }

__device__ __forceinline__ bool in_whole_warp(bool holds) {
  return __all_sync(kWholeWarp, static_cast<int>(holds)) != 0;
}

/// Aligned only as its parts are, like std::complex. Wider accesses go through Run, after a check.
template <class Real>
struct Complex {
  Real re;
  Real im;
};

template <class T>
struct PartsOf {
  using Real = T;
};
template <class Part>
struct PartsOf<Complex<Part>> {
  using Real = Part;
};

template <class T>
using RealOf = typename PartsOf<T>::Real;
template <class T>
inline constexpr int kPartsOf = sizeof(T) / sizeof(RealOf<T>);
template <class T>
inline constexpr bool kIsComplex = kPartsOf<T> == 2;

template <ElementType kType>
using DeviceType = std::tuple_element_t<static_cast<std::size_t>(kType),
                                        std::tuple<Half, float, double, Complex<float>, Complex<double>>>;

/// The type in which sums of T are kept and scaled.
template <class T>
using SumOf = std::conditional_t<std::is_same_v<T, Half>, float, T>;

/// Floats are added as doubles, so that their total is rounded only once.
template <class T>
using Wide = std::conditional_t<kIsComplex<T>, Complex<double>, double>;

/// Calls visitor(std::type_identity<T>{}) with the device type T that `type` names.
template <class Visitor>
void visit_device_type(ElementType type, Visitor visitor) {
  using enum ElementType;
  if (type == Float16) visitor(std::type_identity<DeviceType<Float16>>{});
  if (type == Float32) visitor(std::type_identity<DeviceType<Float32>>{});
  if (type == Float64) visitor(std::type_identity<DeviceType<Float64>>{});
  if (type == Complex32) visitor(std::type_identity<DeviceType<Complex32>>{});
  if (type == Complex64) visitor(std::type_identity<DeviceType<Complex64>>{});
}

/// visit_device_type, for the tasks that never hold Half.
template <class Visitor>
void visit_blas_type(ElementType type, Visitor visitor) {
  visit_device_type(type, [&]<class T>(std::type_identity<T> identity) {
    if constexpr (!std::is_same_v<T, Half>) visitor(identity);
  });
}

/// Adjacent elements that move in as few instructions as possible.
template <class T, int kLength>
struct alignas(std::min<std::size_t>(sizeof(T) * kLength, kVectorBytes)) Run {
  T at[kLength];
};

template <int kLength, class T>
__device__ __forceinline__ auto& run_at(T* address) {
  using Plain = Run<std::remove_const_t<T>, kLength>;
  return *reinterpret_cast<std::conditional_t<std::is_const_v<T>, const Plain, Plain>*>(address);
}

/// x, but the compiler forgets what it knew of it, and so computes nothing from it any earlier than here.
template <class T>
__device__ __forceinline__ T unseen(T x) {
  if constexpr (kIsComplex<T>) {
    x = {unseen(x.re), unseen(x.im)};
  } else if constexpr (std::is_same_v<T, double>) {  // NOLINT(bugprone-branch-clone): the registers differ
    asm volatile("" : "+d"(x));
  } else if constexpr (std::is_same_v<T, float>) {
    asm volatile("" : "+f"(x));
  } else {
    asm volatile("" : "+r"(x));
  }
  return x;
}

/// The built-in type that moves kBytes in one instruction.
template <std::size_t kBytes>
using Word =
    std::tuple_element_t<std::countr_zero(kBytes / sizeof(Half)), std::tuple<unsigned short, unsigned, uint2, uint4>>;

/// One load from global memory. Left to itself, the compiler sometimes takes a run apart.
template <int kLength, class T>
__device__ __forceinline__ Run<T, kLength> load_run(const T* address) {
  const auto bits = __ldca(reinterpret_cast<const Word<sizeof(T) * kLength>*>(address));
  Run<T, kLength> run;
  memcpy(static_cast<void*>(&run), &bits, sizeof(run));
  return run;
}

template <int kLength, class T>
__device__ __forceinline__ void store_run(void* address, const Run<T, kLength>& run) {
  using Bits = Word<sizeof(run)>;
  Bits bits;
  memcpy(&bits, &run, sizeof(run));
  __stwb(static_cast<Bits*>(address), bits);
}

/// The first entry of one matrix of a batch.
template <class T>
__device__ __forceinline__ T* matrix_at(const detail::Operand& operand, Index index) {
  T* first = operand.origin<T>(index);
  __builtin_assume(__isGlobal(first));  // which the compiler cannot know of a pointer from an array
  return first;
}

/// Whether runs of kLength may start at `first`, and at every multiple of `stride` elements from it.
template <int kLength, class T>
__device__ __forceinline__ bool aligned_for_runs(const T* first, Index stride = 0) {
  const auto bits = reinterpret_cast<std::uintptr_t>(first) | static_cast<std::uintptr_t>(stride) * sizeof(T);
  return bits % alignof(Run<T, kLength>) == 0;
}

template <class T>
__device__ __forceinline__ bool is_zero(T x) {
  if constexpr (kIsComplex<T>) {
    return x.re == 0 && x.im == 0;
  } else {
    return x == 0;
  }
}

/// Works on the bits, because arithmetic on doubles would compete with the FP64 tensor cores.
template <class Real>
__device__ __forceinline__ Real negated_if(bool negate, Real x) {
  using Bits = std::conditional_t<sizeof(Real) == sizeof(std::uint32_t), std::uint32_t, std::uint64_t>;
  const Bits sign = Bits{negate} << (std::numeric_limits<Bits>::digits - 1);
  return cuda::std::bit_cast<Real>(cuda::std::bit_cast<Bits>(x) ^ sign);
}

template <class T>
__device__ __forceinline__ T conjugated_if(bool conjugate, T x) {
  if constexpr (kIsComplex<T>) x.im = negated_if(conjugate, x.im);
  return x;
}

template <class Real>
__device__ __forceinline__ Complex<Real> operator+(Complex<Real> x, Complex<Real> y) {
  return {x.re + y.re, x.im + y.im};
}

/// |re| + |im|.
template <class T>
__device__ __forceinline__ RealOf<T> magnitude(T x) {
  if constexpr (kIsComplex<T>) {
    return fabs(x.re) + fabs(x.im);
  } else {
    return fabs(x);
  }
}

template <class To, class From>
__device__ __forceinline__ To converted(From x) {
  if constexpr (kIsComplex<From>) {
    return {static_cast<RealOf<To>>(x.re), static_cast<RealOf<To>>(x.im)};
  } else {
    return static_cast<To>(x);
  }
}

/// x y + sum.
template <class T>
__device__ __forceinline__ T multiply_add(T x, T y, T sum) {
  if constexpr (kIsComplex<T>) {
    return {fma(-x.im, y.im, fma(x.re, y.re, sum.re)), fma(x.im, y.re, fma(x.re, y.im, sum.im))};
  } else {
    return fma(x, y, sum);
  }
}

/// factor x. A real factor scales the parts of x apart, so that an infinite part leaves the other alone.
template <class T>
__device__ __forceinline__ T scale(T factor, T x) {
  if constexpr (kIsComplex<T>) {
    const T plain{factor.re * x.re, factor.re * x.im};
    return factor.im == 0 ? plain : T{fma(-factor.im, x.im, plain.re), fma(factor.im, x.re, plain.im)};
  } else {
    return factor * x;
  }
}

/// The value of a scalar that goes with operands of type T.
template <class T>
__device__ __forceinline__ SumOf<T> value_of(const detail::AnyScalar& scalar) {
  if (scalar.address != nullptr) return static_cast<SumOf<T>>(*static_cast<const T*>(scalar.address));
  if constexpr (kIsComplex<T>) {
    return {static_cast<RealOf<T>>(scalar.re), static_cast<RealOf<T>>(scalar.im)};
  } else {
    return static_cast<SumOf<T>>(scalar.re);
  }
}

}  // namespace blasalt::gpu
