// BLAS routines with cuBLAS's arguments in cuBLAS's order. Matrices are column-major, in the context's memory.
//
// The element type comes from the pointers. A scalar is a value, or on_device(pointer).
// A bad flag, size, leading dimension or pointer throws InvalidArgument, which names it, and nothing is written.
#pragma once

#include <type_traits>

#include "blasalt/context.hpp"
#include "blasalt/scalar.hpp"
#include "blasalt/types.hpp"

namespace blasalt::detail {

/// One matrix argument as the caller spelled it: a pointer or an array of pointers, its ld, and its batch stride.
struct MatrixArgument {
  template <Element T>
  MatrixArgument(const T* first, Index leading, Index step = 0)
      : data(first), ld(leading), stride(step), type(element_type_of<T>()), indirect(false) {}

  template <Element T>
  MatrixArgument(const T* const* pointers, Index leading)
      : data(static_cast<const void*>(pointers)), ld(leading), stride(1), type(element_type_of<T>()), indirect(true) {}

  const void* data;
  Index ld;
  Index stride;
  ElementType type;
  bool indirect;
};

/// Serves the whole gemm family.
BLASALT_API void gemm(const char* routine, const Context& context, Op op_a, Op op_b, Index m, Index n, Index k,
                      const AnyScalar& alpha, const MatrixArgument& a, const MatrixArgument& b, const AnyScalar& beta,
                      const MatrixArgument& c, Index batch_count);

}  // namespace blasalt::detail

namespace blasalt::blas {

/// A scalar takes its type from the operands, so that a plain 1 serves in every precision.
template <class T>
using ScalarFor = const std::type_identity_t<Scalar<T>>&;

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
template <Element T>
  requires(element_type_of<T>() != ElementType::Float16)
void gemm3m(const Context& context, Op op_a, Op op_b, Index m, Index n, Index k, ScalarFor<T> alpha, const T* a,
            Index lda, const T* b, Index ldb, ScalarFor<T> beta, T* c, Index ldc) {
  detail::gemm("gemm3m", context, op_a, op_b, m, n, k, alpha.erased(), {a, lda}, {b, ldb}, beta.erased(), {c, ldc}, 1);
}

/// gemm_strided_batched, with the same leave as gemm3m.
template <Element T>
  requires(element_type_of<T>() != ElementType::Float16)
void gemm3m_strided_batched(const Context& context, Op op_a, Op op_b, Index m, Index n, Index k, ScalarFor<T> alpha,
                            const T* a, Index lda, Index stride_a, const T* b, Index ldb, Index stride_b,
                            ScalarFor<T> beta, T* c, Index ldc, Index stride_c, Index batch_count) {
  detail::gemm("gemm3m_strided_batched", context, op_a, op_b, m, n, k, alpha.erased(), {a, lda, stride_a},
               {b, ldb, stride_b}, beta.erased(), {c, ldc, stride_c}, batch_count);
}

}  // namespace blasalt::blas
