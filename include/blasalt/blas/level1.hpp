// Level 1: vectors of n entries. With n <= 0 a call writes no vector, and a reduction gives 0.
// blas.hpp gives the conventions.
#pragma once

#include "blasalt/blas/arguments.hpp"
#include "blasalt/detail/tasks.hpp"

namespace blasalt::detail {

/// Each of these completes a task that lacks only its vectors, and runs it.
BLASALT_API void map(const char* routine, const Context& context, Index n, const VectorArgument& x,
                     const VectorArgument& y, VectorMap task);
BLASALT_API void scal(const Context& context, Index n, const VectorArgument& x, VectorMap task);

BLASALT_API void rotm(const Context& context, Index n, const VectorArgument& x, const VectorArgument& y,
                      const AnyPointer& param);
BLASALT_API void dot(const char* routine, const Context& context, bool conjugate_x, Index n, const VectorArgument& x,
                     const VectorArgument& y, const AnyPointer& result);
BLASALT_API void reduce(const char* routine, const Context& context, Reduction::Kind kind, Index n,
                        const VectorArgument& x, const AnyPointer& result);
BLASALT_API void rotg(const Context& context, ElementType type, const AnyPointer& a, const AnyPointer& b,
                      const AnyPointer& c, const AnyPointer& s);
BLASALT_API void rotmg(const Context& context, ElementType type, const AnyPointer& d1, const AnyPointer& d2,
                       const AnyPointer& x1, const AnyPointer& y1, const AnyPointer& param);

}  // namespace blasalt::detail

namespace blasalt::blas {

/// y = x.
template <BlasElement T>
void copy(const Context& context, Index n, const T* x, Index incx, T* y, Index incy) {
  detail::map("copy", context, n, {x, incx}, {y, incy}, {.kind = detail::VectorMap::Kind::Copy});
}

/// (x, y) = (y, x).
template <BlasElement T>
void swap(const Context& context, Index n, T* x, Index incx, T* y, Index incy) {
  detail::map("swap", context, n, {x, incx}, {y, incy}, {.kind = detail::VectorMap::Kind::Swap});
}

/// y = alpha x + y. With alpha = 0, x stays unread.
template <BlasElement T>
void axpy(const Context& context, Index n, ScalarFor<T> alpha, const T* x, Index incx, T* y, Index incy) {
  detail::map("axpy", context, n, {x, incx}, {y, incy},
              {.kind = detail::VectorMap::Kind::Add, .alpha = alpha.erased()});
}

/// x = alpha x, where alpha may be real. It multiplies even by 0, so NaN survives. With incx <= 0 nothing happens.
template <BlasElement T>
void scal(const Context& context, Index n, const std::type_identity_t<RealOrComplex<T>>& alpha, T* x, Index incx) {
  detail::scal(context, n, {x, incx},
               {.kind = detail::VectorMap::Kind::Scale, .alpha = alpha.erased(), .real_alpha = alpha.real_part_only()});
}

/// (x, y) = (c x + s y, c y - conj(s) x), where s may be real.
template <BlasElement T>
void rot(const Context& context, Index n, T* x, Index incx, T* y, Index incy, ScalarFor<RealOf<T>> c,
         const std::type_identity_t<RealOrComplex<T>>& s) {
  detail::map("rot", context, n, {x, incx}, {y, incy},
              {.kind = detail::VectorMap::Kind::Rotate,
               .alpha = s.erased(),
               .real_alpha = s.real_part_only(),
               .c = c.erased()});
}

/// (x, y) = H (x, y), where param is flag, h11, h21, h12, h22. Flag -1 gives all of H, 0 implies a unit diagonal, 1
/// implies h12 = 1 and h21 = -1, and -2 the identity. Implied entries stay unread.
template <BlasReal T>
void rotm(const Context& context, Index n, T* x, Index incx, T* y, Index incy, PointerTo<const T> param) {
  detail::rotm(context, n, {x, incx}, {y, incy}, param);
}

/// Finds the c and s with which rot takes (a, b) to (r, 0), and stores r in a. A real b becomes s if |a| > |b|, and
/// otherwise 1 / c, or 1 if c = 0; a complex b is kept. All four are on the host, or all are device_pointer()s.
template <class P, BlasElement T = Pointee<P>>
void rotg(const Context& context, P a, PointerTo<T> b, PointerTo<RealOf<T>> c, PointerTo<T> s) {
  detail::rotg(context, element_type_of<T>(), Pointer(a), b, c, s);
}

/// Finds rotm's param for the H that zeroes the second entry of (sqrt(d1) x1, sqrt(d2) y1), and updates d1, d2 and x1.
/// Entries that the flag implies stay unwritten. All five are on the host, or all are device_pointer()s.
template <class P, BlasReal T = Pointee<P>>
void rotmg(const Context& context, P d1, PointerTo<T> d2, PointerTo<T> x1, PointerTo<const T> y1, PointerTo<T> param) {
  detail::rotmg(context, element_type_of<T>(), Pointer(d1), d2, x1, y1, param);
}

/// result = x^T y.
template <BlasReal T>
void dot(const Context& context, Index n, const T* x, Index incx, const T* y, Index incy, PointerTo<T> result) {
  detail::dot("dot", context, false, n, {x, incx}, {y, incy}, result);
}

/// result = x^T y.
template <BlasComplex T>
void dotu(const Context& context, Index n, const T* x, Index incx, const T* y, Index incy, PointerTo<T> result) {
  detail::dot("dotu", context, false, n, {x, incx}, {y, incy}, result);
}

/// result = x^H y.
template <BlasComplex T>
void dotc(const Context& context, Index n, const T* x, Index incx, const T* y, Index incy, PointerTo<T> result) {
  detail::dot("dotc", context, true, n, {x, incx}, {y, incy}, result);
}

/// The sum of |re| + |im| over x; 0 if incx <= 0.
template <BlasElement T>
void asum(const Context& context, Index n, const T* x, Index incx, PointerTo<RealOf<T>> result) {
  detail::reduce("asum", context, detail::Reduction::Kind::Sum, n, {x, incx}, result);
}

/// The Euclidean norm of x, with no overflow or underflow on the way; 0 if incx <= 0.
template <BlasElement T>
void nrm2(const Context& context, Index n, const T* x, Index incx, PointerTo<RealOf<T>> result) {
  detail::reduce("nrm2", context, detail::Reduction::Kind::Norm, n, {x, incx}, result);
}

/// The place, counted from 1, of the first largest |re| + |im|; 0 if incx <= 0. NaN is passed over; all NaN gives 1.
template <BlasElement T, PlacePointer P>
void iamax(const Context& context, Index n, const T* x, Index incx, P result) {
  detail::reduce("iamax", context, detail::Reduction::Kind::Largest, n, {x, incx}, Pointer(result));
}

/// Like iamax, for the first smallest.
template <BlasElement T, PlacePointer P>
void iamin(const Context& context, Index n, const T* x, Index incx, P result) {
  detail::reduce("iamin", context, detail::Reduction::Kind::Smallest, n, {x, incx}, Pointer(result));
}

}  // namespace blasalt::blas
