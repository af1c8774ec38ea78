// Level 2's entry points: the signatures, and the names that have each.
#include "blasalt/blas/level2.hpp"

#include "cublas/handle.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define BLASALT_GEMV(name, Int, T, routine)                                                                    \
  cublasStatus_t name(cublasHandle_t handle, cublasOperation_t op_a, Int m, Int n, const T* alpha, const T* a, \
                      Int lda, const T* x, Int incx, const T* beta, T* y, Int incy) {                          \
    BLASALT_FORWARD_IF(m > 0 && n > 0, routine, op(op_a), m, n, call.scalar("alpha", alpha), a, lda, x, incx,  \
                       call.scalar("beta", beta), y, incy);                                                    \
  }

#define BLASALT_GBMV(name, Int, T, routine)                                                                        \
  cublasStatus_t name(cublasHandle_t handle, cublasOperation_t op_a, Int m, Int n, Int kl, Int ku, const T* alpha, \
                      const T* a, Int lda, const T* x, Int incx, const T* beta, T* y, Int incy) {                  \
    BLASALT_FORWARD(routine, op(op_a), m, n, kl, ku, call.scalar("alpha", alpha), a, lda, x, incx,                 \
                    call.scalar("beta", beta), y, incy);                                                           \
  }

/// Here alone cuBLAS accepts lda = 0 for an empty matrix.
#define BLASALT_SYMV(name, Int, T, routine)                                                                        \
  cublasStatus_t name(cublasHandle_t handle, cublasFillMode_t fill, Int n, const T* alpha, const T* a, Int lda,    \
                      const T* x, Int incx, const T* beta, T* y, Int incy) {                                       \
    BLASALT_FORWARD(routine, uplo(fill), n, call.scalar("alpha", alpha), a, n == 0 && lda == 0 ? 1 : lda, x, incx, \
                    call.scalar("beta", beta), y, incy);                                                           \
  }

#define BLASALT_SBMV(name, Int, T, routine)                                                                            \
  cublasStatus_t name(cublasHandle_t handle, cublasFillMode_t fill, Int n, Int k, const T* alpha, const T* a, Int lda, \
                      const T* x, Int incx, const T* beta, T* y, Int incy) {                                           \
    BLASALT_FORWARD(routine, uplo(fill), n, k, call.scalar("alpha", alpha), a, lda, x, incx,                           \
                    call.scalar("beta", beta), y, incy);                                                               \
  }

#define BLASALT_SPMV(name, Int, T, routine)                                                                         \
  cublasStatus_t name(cublasHandle_t handle, cublasFillMode_t fill, Int n, const T* alpha, const T* ap, const T* x, \
                      Int incx, const T* beta, T* y, Int incy) {                                                    \
    BLASALT_FORWARD(routine, uplo(fill), n, call.scalar("alpha", alpha), ap, x, incx, call.scalar("beta", beta), y, \
                    incy);                                                                                          \
  }

#define BLASALT_TRMV(name, Int, T, routine)                                                                        \
  cublasStatus_t name(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t op_a, cublasDiagType_t unit, \
                      Int n, const T* a, Int lda, T* x, Int incx) {                                                \
    BLASALT_FORWARD(routine, uplo(fill), op(op_a), diag(unit), n, a, lda, x, incx);                                \
  }

#define BLASALT_TBMV(name, Int, T, routine)                                                                        \
  cublasStatus_t name(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t op_a, cublasDiagType_t unit, \
                      Int n, Int k, const T* a, Int lda, T* x, Int incx) {                                         \
    BLASALT_FORWARD(routine, uplo(fill), op(op_a), diag(unit), n, k, a, lda, x, incx);                             \
  }

#define BLASALT_TPMV(name, Int, T, routine)                                                                        \
  cublasStatus_t name(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t op_a, cublasDiagType_t unit, \
                      Int n, const T* ap, T* x, Int incx) {                                                        \
    BLASALT_FORWARD(routine, uplo(fill), op(op_a), diag(unit), n, ap, x, incx);                                    \
  }

#define BLASALT_GER(name, Int, T, routine)                                                                             \
  cublasStatus_t name(cublasHandle_t handle, Int m, Int n, const T* alpha, const T* x, Int incx, const T* y, Int incy, \
                      T* a, Int lda) {                                                                                 \
    BLASALT_FORWARD(routine, m, n, call.scalar("alpha", alpha), x, incx, y, incy, a, lda);                             \
  }

#define BLASALT_SYR(name, Int, T, routine)                                                                             \
  cublasStatus_t name(cublasHandle_t handle, cublasFillMode_t fill, Int n, const T* alpha, const T* x, Int incx, T* a, \
                      Int lda) {                                                                                       \
    BLASALT_FORWARD(routine, uplo(fill), n, call.scalar("alpha", alpha), x, incx, a, lda);                             \
  }

#define BLASALT_HER(name, Int, T, routine)                                                                     \
  cublasStatus_t name(cublasHandle_t handle, cublasFillMode_t fill, Int n, const RealOf<T>* alpha, const T* x, \
                      Int incx, T* a, Int lda) {                                                               \
    BLASALT_FORWARD(routine, uplo(fill), n, call.scalar("alpha", alpha), x, incx, a, lda);                     \
  }

#define BLASALT_SPR(name, Int, T, routine)                                                                     \
  cublasStatus_t name(cublasHandle_t handle, cublasFillMode_t fill, Int n, const RealOf<T>* alpha, const T* x, \
                      Int incx, T* ap) {                                                                       \
    BLASALT_FORWARD(routine, uplo(fill), n, call.scalar("alpha", alpha), x, incx, ap);                         \
  }

#define BLASALT_SYR2(name, Int, T, routine)                                                                      \
  cublasStatus_t name(cublasHandle_t handle, cublasFillMode_t fill, Int n, const T* alpha, const T* x, Int incx, \
                      const T* y, Int incy, T* a, Int lda) {                                                     \
    BLASALT_FORWARD(routine, uplo(fill), n, call.scalar("alpha", alpha), x, incx, y, incy, a, lda);              \
  }

#define BLASALT_SPR2(name, Int, T, routine)                                                                      \
  cublasStatus_t name(cublasHandle_t handle, cublasFillMode_t fill, Int n, const T* alpha, const T* x, Int incx, \
                      const T* y, Int incy, T* ap) {                                                             \
    BLASALT_FORWARD(routine, uplo(fill), n, call.scalar("alpha", alpha), x, incx, y, incy, ap);                  \
  }
// NOLINTEND(bugprone-macro-parentheses)

using blasalt::RealOf;
using blasalt::cublas::diag;
using blasalt::cublas::op;
using blasalt::cublas::uplo;

extern "C" {

BLASALT_ALL(BLASALT_GEMV, gemv_v2, gemv)
BLASALT_ALL(BLASALT_GBMV, gbmv_v2, gbmv)
BLASALT_ALL(BLASALT_SYMV, symv_v2, symv)
BLASALT_REAL(BLASALT_SBMV, sbmv_v2, sbmv)
BLASALT_REAL(BLASALT_SPMV, spmv_v2, spmv)
BLASALT_COMPLEX(BLASALT_SYMV, hemv_v2, hemv)
BLASALT_COMPLEX(BLASALT_SBMV, hbmv_v2, hbmv)
BLASALT_COMPLEX(BLASALT_SPMV, hpmv_v2, hpmv)

BLASALT_ALL(BLASALT_TRMV, trmv_v2, trmv)
BLASALT_ALL(BLASALT_TBMV, tbmv_v2, tbmv)
BLASALT_ALL(BLASALT_TPMV, tpmv_v2, tpmv)
BLASALT_ALL(BLASALT_TRMV, trsv_v2, trsv)
BLASALT_ALL(BLASALT_TBMV, tbsv_v2, tbsv)
BLASALT_ALL(BLASALT_TPMV, tpsv_v2, tpsv)

BLASALT_REAL(BLASALT_GER, ger_v2, ger)
BLASALT_COMPLEX(BLASALT_GER, geru_v2, geru)
BLASALT_COMPLEX(BLASALT_GER, gerc_v2, gerc)
BLASALT_ALL(BLASALT_SYR, syr_v2, syr)
BLASALT_REAL(BLASALT_SPR, spr_v2, spr)
BLASALT_COMPLEX(BLASALT_HER, her_v2, her)
BLASALT_COMPLEX(BLASALT_SPR, hpr_v2, hpr)
BLASALT_ALL(BLASALT_SYR2, syr2_v2, syr2)
BLASALT_REAL(BLASALT_SPR2, spr2_v2, spr2)
BLASALT_COMPLEX(BLASALT_SYR2, her2_v2, her2)
BLASALT_COMPLEX(BLASALT_SPR2, hpr2_v2, hpr2)

}  // extern "C"
