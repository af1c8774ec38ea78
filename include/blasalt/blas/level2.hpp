// Level 2: a matrix and vectors. blas.hpp gives the conventions.
//
// Only what a matrix stores is read or written: not its padding, its other triangle, a unit diagonal or a band's
// corners. A Hermitian diagonal's imaginary parts stay unread, and an update sets them to 0. With alpha = 0 the
// operands that it scales stay unread, and with beta = 0, y does. If A is empty, nothing is written.
//
// Band storage with ku diagonals above the main one keeps entry (i, j) at a[ku + i - j + j * lda]; a triangle's ku is k
// if it is Upper, and 0 if Lower. Packed storage keeps a triangle's columns one after another, without gaps.
#pragma once

#include "blasalt/blas/arguments.hpp"
#include "blasalt/detail/structured.hpp"

namespace blasalt::detail {

BLASALT_API void gemv(const Context& context, Op op, Index m, Index n, const AnyScalar& alpha, const MatrixArgument& a,
                      const VectorArgument& x, const AnyScalar& beta, const VectorArgument& y);
BLASALT_API void gbmv(const Context& context, Op op, Index m, Index n, Index kl, Index ku, const AnyScalar& alpha,
                      const MatrixArgument& a, const VectorArgument& x, const AnyScalar& beta, const VectorArgument& y);
BLASALT_API void ger(const char* routine, const Context& context, bool conjugate_y, Index m, Index n,
                     const AnyScalar& alpha, const VectorArgument& x, const VectorArgument& y, const MatrixArgument& a);

/// Each of these serves its routine's kin in every storage, and with either mirror.
BLASALT_API void symv(const char* routine, const Context& context, Mirror mirror, const TriangleArgument& a,
                      const AnyScalar& alpha, const VectorArgument& x, const AnyScalar& beta, const VectorArgument& y);
BLASALT_API void syr(const char* routine, const Context& context, Mirror mirror, const TriangleArgument& a,
                     const AnyScalar& alpha, const VectorArgument& x);
BLASALT_API void syr2(const char* routine, const Context& context, Mirror mirror, const TriangleArgument& a,
                      const AnyScalar& alpha, const VectorArgument& x, const VectorArgument& y);
BLASALT_API void trmv(const char* routine, const Context& context, Op op, Diag diag, const TriangleArgument& a,
                      const VectorArgument& x);
BLASALT_API void trsv(const char* routine, const Context& context, Op op, Diag diag, const TriangleArgument& a,
                      const VectorArgument& x);

}  // namespace blasalt::detail

namespace blasalt::blas {

/// y = alpha op(A) x + beta y, where A is m x n.
template <BlasElement T>
void gemv(const Context& context, Op op, Index m, Index n, ScalarFor<T> alpha, const T* a, Index lda, const T* x,
          Index incx, ScalarFor<T> beta, T* y, Index incy) {
  detail::gemv(context, op, m, n, alpha.erased(), {a, lda}, {x, incx}, beta.erased(), {y, incy});
}

/// gemv in band storage, with kl diagonals below the main one and ku above.
template <BlasElement T>
void gbmv(const Context& context, Op op, Index m, Index n, Index kl, Index ku, ScalarFor<T> alpha, const T* a,
          Index lda, const T* x, Index incx, ScalarFor<T> beta, T* y, Index incy) {
  detail::gbmv(context, op, m, n, kl, ku, alpha.erased(), {a, lda}, {x, incx}, beta.erased(), {y, incy});
}

/// y = alpha A x + beta y, for a symmetric A of order n.
template <BlasElement T>
void symv(const Context& context, Uplo uplo, Index n, ScalarFor<T> alpha, const T* a, Index lda, const T* x, Index incx,
          ScalarFor<T> beta, T* y, Index incy) {
  detail::symv("symv", context, detail::Mirror::Symmetric, detail::TriangleArgument::full(uplo, n, a, lda),
               alpha.erased(), {x, incx}, beta.erased(), {y, incy});
}

/// symv in band storage, with k diagonals beside the main one.
template <BlasReal T>
void sbmv(const Context& context, Uplo uplo, Index n, Index k, ScalarFor<T> alpha, const T* a, Index lda, const T* x,
          Index incx, ScalarFor<T> beta, T* y, Index incy) {
  detail::symv("sbmv", context, detail::Mirror::Symmetric, detail::TriangleArgument::band(uplo, n, k, a, lda),
               alpha.erased(), {x, incx}, beta.erased(), {y, incy});
}

/// symv in packed storage.
template <BlasReal T>
void spmv(const Context& context, Uplo uplo, Index n, ScalarFor<T> alpha, const T* ap, const T* x, Index incx,
          ScalarFor<T> beta, T* y, Index incy) {
  detail::symv("spmv", context, detail::Mirror::Symmetric, detail::TriangleArgument::packed(uplo, n, ap),
               alpha.erased(), {x, incx}, beta.erased(), {y, incy});
}

/// y = alpha A x + beta y, for a Hermitian A of order n.
template <BlasComplex T>
void hemv(const Context& context, Uplo uplo, Index n, ScalarFor<T> alpha, const T* a, Index lda, const T* x, Index incx,
          ScalarFor<T> beta, T* y, Index incy) {
  detail::symv("hemv", context, detail::Mirror::Hermitian, detail::TriangleArgument::full(uplo, n, a, lda),
               alpha.erased(), {x, incx}, beta.erased(), {y, incy});
}

/// hemv in band storage, with k diagonals beside the main one.
template <BlasComplex T>
void hbmv(const Context& context, Uplo uplo, Index n, Index k, ScalarFor<T> alpha, const T* a, Index lda, const T* x,
          Index incx, ScalarFor<T> beta, T* y, Index incy) {
  detail::symv("hbmv", context, detail::Mirror::Hermitian, detail::TriangleArgument::band(uplo, n, k, a, lda),
               alpha.erased(), {x, incx}, beta.erased(), {y, incy});
}

/// hemv in packed storage.
template <BlasComplex T>
void hpmv(const Context& context, Uplo uplo, Index n, ScalarFor<T> alpha, const T* ap, const T* x, Index incx,
          ScalarFor<T> beta, T* y, Index incy) {
  detail::symv("hpmv", context, detail::Mirror::Hermitian, detail::TriangleArgument::packed(uplo, n, ap),
               alpha.erased(), {x, incx}, beta.erased(), {y, incy});
}

/// x = op(A) x, for a triangular A of order n.
template <BlasElement T>
void trmv(const Context& context, Uplo uplo, Op op, Diag diag, Index n, const T* a, Index lda, T* x, Index incx) {
  detail::trmv("trmv", context, op, diag, detail::TriangleArgument::full(uplo, n, a, lda), {x, incx});
}

/// trmv in band storage, with k diagonals beside the main one.
template <BlasElement T>
void tbmv(const Context& context, Uplo uplo, Op op, Diag diag, Index n, Index k, const T* a, Index lda, T* x,
          Index incx) {
  detail::trmv("tbmv", context, op, diag, detail::TriangleArgument::band(uplo, n, k, a, lda), {x, incx});
}

/// trmv in packed storage.
template <BlasElement T>
void tpmv(const Context& context, Uplo uplo, Op op, Diag diag, Index n, const T* ap, T* x, Index incx) {
  detail::trmv("tpmv", context, op, diag, detail::TriangleArgument::packed(uplo, n, ap), {x, incx});
}

/// x = op(A)^-1 x, for a triangular A of order n. A zero on the diagonal gives Inf or NaN.
template <BlasElement T>
void trsv(const Context& context, Uplo uplo, Op op, Diag diag, Index n, const T* a, Index lda, T* x, Index incx) {
  detail::trsv("trsv", context, op, diag, detail::TriangleArgument::full(uplo, n, a, lda), {x, incx});
}

/// trsv in band storage, with k diagonals beside the main one.
template <BlasElement T>
void tbsv(const Context& context, Uplo uplo, Op op, Diag diag, Index n, Index k, const T* a, Index lda, T* x,
          Index incx) {
  detail::trsv("tbsv", context, op, diag, detail::TriangleArgument::band(uplo, n, k, a, lda), {x, incx});
}

/// trsv in packed storage.
template <BlasElement T>
void tpsv(const Context& context, Uplo uplo, Op op, Diag diag, Index n, const T* ap, T* x, Index incx) {
  detail::trsv("tpsv", context, op, diag, detail::TriangleArgument::packed(uplo, n, ap), {x, incx});
}

/// A += alpha x y^T, where A is m x n.
template <BlasReal T>
void ger(const Context& context, Index m, Index n, ScalarFor<T> alpha, const T* x, Index incx, const T* y, Index incy,
         T* a, Index lda) {
  detail::ger("ger", context, false, m, n, alpha.erased(), {x, incx}, {y, incy}, {a, lda});
}

/// A += alpha x y^T, where A is m x n.
template <BlasComplex T>
void geru(const Context& context, Index m, Index n, ScalarFor<T> alpha, const T* x, Index incx, const T* y, Index incy,
          T* a, Index lda) {
  detail::ger("geru", context, false, m, n, alpha.erased(), {x, incx}, {y, incy}, {a, lda});
}

/// A += alpha x y^H, where A is m x n.
template <BlasComplex T>
void gerc(const Context& context, Index m, Index n, ScalarFor<T> alpha, const T* x, Index incx, const T* y, Index incy,
          T* a, Index lda) {
  detail::ger("gerc", context, true, m, n, alpha.erased(), {x, incx}, {y, incy}, {a, lda});
}

/// A += alpha x x^T, for a symmetric A of order n.
template <BlasElement T>
void syr(const Context& context, Uplo uplo, Index n, ScalarFor<T> alpha, const T* x, Index incx, T* a, Index lda) {
  detail::syr("syr", context, detail::Mirror::Symmetric, detail::TriangleArgument::full(uplo, n, a, lda),
              alpha.erased(), {x, incx});
}

/// syr in packed storage.
template <BlasReal T>
void spr(const Context& context, Uplo uplo, Index n, ScalarFor<T> alpha, const T* x, Index incx, T* ap) {
  detail::syr("spr", context, detail::Mirror::Symmetric, detail::TriangleArgument::packed(uplo, n, ap), alpha.erased(),
              {x, incx});
}

/// A += alpha x x^H, for a Hermitian A of order n and a real alpha.
template <BlasComplex T>
void her(const Context& context, Uplo uplo, Index n, ScalarFor<RealOf<T>> alpha, const T* x, Index incx, T* a,
         Index lda) {
  detail::syr("her", context, detail::Mirror::Hermitian, detail::TriangleArgument::full(uplo, n, a, lda),
              alpha.erased(), {x, incx});
}

/// her in packed storage.
template <BlasComplex T>
void hpr(const Context& context, Uplo uplo, Index n, ScalarFor<RealOf<T>> alpha, const T* x, Index incx, T* ap) {
  detail::syr("hpr", context, detail::Mirror::Hermitian, detail::TriangleArgument::packed(uplo, n, ap), alpha.erased(),
              {x, incx});
}

/// A += alpha x y^T + alpha y x^T, for a symmetric A of order n.
template <BlasElement T>
void syr2(const Context& context, Uplo uplo, Index n, ScalarFor<T> alpha, const T* x, Index incx, const T* y,
          Index incy, T* a, Index lda) {
  detail::syr2("syr2", context, detail::Mirror::Symmetric, detail::TriangleArgument::full(uplo, n, a, lda),
               alpha.erased(), {x, incx}, {y, incy});
}

/// syr2 in packed storage.
template <BlasReal T>
void spr2(const Context& context, Uplo uplo, Index n, ScalarFor<T> alpha, const T* x, Index incx, const T* y,
          Index incy, T* ap) {
  detail::syr2("spr2", context, detail::Mirror::Symmetric, detail::TriangleArgument::packed(uplo, n, ap),
               alpha.erased(), {x, incx}, {y, incy});
}

/// A += alpha x y^H + conj(alpha) y x^H, for a Hermitian A of order n.
template <BlasComplex T>
void her2(const Context& context, Uplo uplo, Index n, ScalarFor<T> alpha, const T* x, Index incx, const T* y,
          Index incy, T* a, Index lda) {
  detail::syr2("her2", context, detail::Mirror::Hermitian, detail::TriangleArgument::full(uplo, n, a, lda),
               alpha.erased(), {x, incx}, {y, incy});
}

/// her2 in packed storage.
template <BlasComplex T>
void hpr2(const Context& context, Uplo uplo, Index n, ScalarFor<T> alpha, const T* x, Index incx, const T* y,
          Index incy, T* ap) {
  detail::syr2("hpr2", context, detail::Mirror::Hermitian, detail::TriangleArgument::packed(uplo, n, ap),
               alpha.erased(), {x, incx}, {y, incy});
}

}  // namespace blasalt::blas
