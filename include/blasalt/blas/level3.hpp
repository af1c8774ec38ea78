// Level 3: products of matrices. blas.hpp gives the conventions.
#pragma once

#include "blasalt/blas/arguments.hpp"

namespace blasalt::detail {

/// Serves the whole gemm family.
BLASALT_API void gemm(const char* routine, const Context& context, Op op_a, Op op_b, Index m, Index n, Index k,
                      const AnyScalar& alpha, const MatrixArgument& a, const MatrixArgument& b, const AnyScalar& beta,
                      const MatrixArgument& c, Index batch_count);

}  // namespace blasalt::detail

namespace blasalt::blas {

/// C = alpha op(A) op(B) + beta C, where op(A) is m x k, op(B) is k x n and C is m x n.
/// With alpha = 0 or k = 0, A and B stay unread; with beta = 0, C does. Half products accumulate in float.
template <Element T>
void gemm(const Context& context, Op op_a, Op op_b, Index m, Index n, Index k, ScalarFor<T> alpha, const T* a,
          Index lda, const T* b, Index ldb, ScalarFor<T> beta, T* c, Index ldc) {
  detail::gemm("gemm", context, op_a, op_b, m, n, k, alpha.erased(), {a, lda}, {b, ldb}, beta.erased(), {c, ldc}, 1);
}

/// gemm on a[i], b[i] and c[i], for each i under batch_count. The arrays are in the context's memory too.
template <Element T>
void gemm_batched(const Context& context, Op op_a, Op op_b, Index m, Index n, Index k, ScalarFor<T> alpha,
                  const T* const* a, Index lda, const T* const* b, Index ldb, ScalarFor<T> beta, T* const* c, Index ldc,
                  Index batch_count) {
  detail::gemm("gemm_batched", context, op_a, op_b, m, n, k, alpha.erased(), {a, lda}, {b, ldb}, beta.erased(),
               {c, ldc}, batch_count);
}

/// gemm on a + i stride_a, b + i stride_b and c + i stride_c, for each i under batch_count.
/// An input's stride may be zero or negative. The outputs must not overlap.
template <Element T>
void gemm_strided_batched(const Context& context, Op op_a, Op op_b, Index m, Index n, Index k, ScalarFor<T> alpha,
                          const T* a, Index lda, Index stride_a, const T* b, Index ldb, Index stride_b,
                          ScalarFor<T> beta, T* c, Index ldc, Index stride_c, Index batch_count) {
  detail::gemm("gemm_strided_batched", context, op_a, op_b, m, n, k, alpha.erased(), {a, lda, stride_a},
               {b, ldb, stride_b}, beta.erased(), {c, ldc, stride_c}, batch_count);
}

/// gemm, with leave to trade accuracy for three real products in place of four. blasalt does not take that leave.
template <BlasElement T>
void gemm3m(const Context& context, Op op_a, Op op_b, Index m, Index n, Index k, ScalarFor<T> alpha, const T* a,
            Index lda, const T* b, Index ldb, ScalarFor<T> beta, T* c, Index ldc) {
  detail::gemm("gemm3m", context, op_a, op_b, m, n, k, alpha.erased(), {a, lda}, {b, ldb}, beta.erased(), {c, ldc}, 1);
}

/// gemm_strided_batched, with the same leave as gemm3m.
template <BlasElement T>
void gemm3m_strided_batched(const Context& context, Op op_a, Op op_b, Index m, Index n, Index k, ScalarFor<T> alpha,
                            const T* a, Index lda, Index stride_a, const T* b, Index ldb, Index stride_b,
                            ScalarFor<T> beta, T* c, Index ldc, Index stride_c, Index batch_count) {
  detail::gemm("gemm3m_strided_batched", context, op_a, op_b, m, n, k, alpha.erased(), {a, lda, stride_a},
               {b, ldb, stride_b}, beta.erased(), {c, ldc, stride_c}, batch_count);
}

}  // namespace blasalt::blas
