// cuBLAS's extensions that add, transpose, scale and repack matrices. blas.hpp gives the conventions.
#pragma once

#include "blasalt/blas/arguments.hpp"

namespace blasalt::detail {

BLASALT_API void geam(const Context& context, Op op_a, Op op_b, Index m, Index n, const AnyScalar& alpha,
                      const MatrixArgument& a, const AnyScalar& beta, const MatrixArgument& b, const MatrixArgument& c);
BLASALT_API void dgmm(const Context& context, Side side, Index m, Index n, const MatrixArgument& a,
                      const VectorArgument& x, const MatrixArgument& c);
BLASALT_API void copy_triangle(const char* routine, const Context& context, const TriangleArgument& from,
                               const TriangleArgument& to);

}  // namespace blasalt::detail

namespace blasalt::blas {

/// C = alpha op(A) + beta op(B), where C is m x n. A zero factor leaves its operand unread.
/// C may be A or B if that operand is not transposed and has C's leading dimension.
template <BlasElement T>
void geam(const Context& context, Op op_a, Op op_b, Index m, Index n, ScalarFor<T> alpha, const T* a, Index lda,
          ScalarFor<T> beta, const T* b, Index ldb, T* c, Index ldc) {
  detail::geam(context, op_a, op_b, m, n, alpha.erased(), {a, lda}, beta.erased(), {b, ldb}, {c, ldc});
}

/// C = diag(x) A on the Left, or A diag(x) on the Right, where A and C are m x n. C may be A if ldc = lda.
template <BlasElement T>
void dgmm(const Context& context, Side side, Index m, Index n, const T* a, Index lda, const T* x, Index incx, T* c,
          Index ldc) {
  detail::dgmm(context, side, m, n, {a, lda}, {x, incx}, {c, ldc});
}

/// Copies a triangle of order n from packed to full storage. A's other triangle stays as it is.
template <BlasElement T>
void tpttr(const Context& context, Uplo uplo, Index n, const T* ap, T* a, Index lda) {
  detail::copy_triangle("tpttr", context, detail::TriangleArgument::packed(uplo, n, ap),
                        detail::TriangleArgument::full(uplo, n, a, lda));
}

/// Copies a triangle of order n from full to packed storage.
template <BlasElement T>
void trttp(const Context& context, Uplo uplo, Index n, const T* a, Index lda, T* ap) {
  detail::copy_triangle("trttp", context, detail::TriangleArgument::full(uplo, n, a, lda),
                        detail::TriangleArgument::packed(uplo, n, ap));
}

}  // namespace blasalt::blas
