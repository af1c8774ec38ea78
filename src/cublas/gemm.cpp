// The gemm family's entry points: three signatures, and the names that have each.
#include "blasalt/blas/level3.hpp"
#include "cublas/handle.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define BLASALT_GEMM(name, Int, T, routine)                                                                       \
  cublasStatus_t name(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, Int m, Int n, Int k, \
                      const T* alpha, const T* a, Int lda, const T* b, Int ldb, const T* beta, T* c, Int ldc) {   \
    BLASALT_FORWARD(routine, op(op_a), op(op_b), m, n, k, call.scalar("alpha", alpha), a, lda, b, ldb,            \
                    call.scalar("beta", beta), c, ldc);                                                           \
  }

#define BLASALT_GEMM_BATCHED(name, Int, T, routine)                                                               \
  cublasStatus_t name(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, Int m, Int n, Int k, \
                      const T* alpha, const T* const* a, Int lda, const T* const* b, Int ldb, const T* beta,      \
                      T* const* c, Int ldc, Int count) {                                                          \
    BLASALT_FORWARD(routine, op(op_a), op(op_b), m, n, k, call.scalar("alpha", alpha), a, lda, b, ldb,            \
                    call.scalar("beta", beta), c, ldc, count);                                                    \
  }

#define BLASALT_GEMM_STRIDED(name, Int, T, routine)                                                               \
  cublasStatus_t name(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, Int m, Int n, Int k, \
                      const T* alpha, const T* a, Int lda, long long stride_a, const T* b, Int ldb,               \
                      long long stride_b, const T* beta, T* c, Int ldc, long long stride_c, Int count) {          \
    BLASALT_FORWARD(routine, op(op_a), op(op_b), m, n, k, call.scalar("alpha", alpha), a, lda, stride_a, b, ldb,  \
                    stride_b, call.scalar("beta", beta), c, ldc, stride_c, count);                                \
  }
// NOLINTEND(bugprone-macro-parentheses)

using blasalt::cublas::op;

extern "C" {

BLASALT_TWINS(BLASALT_GEMM, cublasHgemm, __half, gemm)
BLASALT_TWINS(BLASALT_GEMM, cublasSgemm_v2, float, gemm)
BLASALT_TWINS(BLASALT_GEMM, cublasDgemm_v2, double, gemm)
BLASALT_TWINS(BLASALT_GEMM, cublasCgemm_v2, cuComplex, gemm)
BLASALT_TWINS(BLASALT_GEMM, cublasZgemm_v2, cuDoubleComplex, gemm)
BLASALT_TWINS(BLASALT_GEMM, cublasCgemm3m, cuComplex, gemm3m)
BLASALT_TWINS(BLASALT_GEMM, cublasZgemm3m, cuDoubleComplex, gemm3m)

BLASALT_TWINS(BLASALT_GEMM_BATCHED, cublasHgemmBatched, __half, gemm_batched)
BLASALT_TWINS(BLASALT_GEMM_BATCHED, cublasSgemmBatched, float, gemm_batched)
BLASALT_TWINS(BLASALT_GEMM_BATCHED, cublasDgemmBatched, double, gemm_batched)
BLASALT_TWINS(BLASALT_GEMM_BATCHED, cublasCgemmBatched, cuComplex, gemm_batched)
BLASALT_TWINS(BLASALT_GEMM_BATCHED, cublasZgemmBatched, cuDoubleComplex, gemm_batched)

BLASALT_TWINS(BLASALT_GEMM_STRIDED, cublasHgemmStridedBatched, __half, gemm_strided_batched)
BLASALT_TWINS(BLASALT_GEMM_STRIDED, cublasSgemmStridedBatched, float, gemm_strided_batched)
BLASALT_TWINS(BLASALT_GEMM_STRIDED, cublasDgemmStridedBatched, double, gemm_strided_batched)
BLASALT_TWINS(BLASALT_GEMM_STRIDED, cublasCgemmStridedBatched, cuComplex, gemm_strided_batched)
BLASALT_TWINS(BLASALT_GEMM_STRIDED, cublasZgemmStridedBatched, cuDoubleComplex, gemm_strided_batched)
BLASALT_TWINS(BLASALT_GEMM_STRIDED, cublasCgemm3mStridedBatched, cuComplex, gemm3m_strided_batched)

}  // extern "C"
