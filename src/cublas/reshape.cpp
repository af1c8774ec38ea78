// The entry points of geam, dgmm, tpttr and trttp.
#include "blasalt/blas/reshape.hpp"

#include "cublas/handle.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define BLASALT_GEAM(name, Int, T, routine)                                                                            \
  cublasStatus_t name(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, Int m, Int n,             \
                      const T* alpha, const T* a, Int lda, const T* beta, const T* b, Int ldb, T* c, Int ldc) {        \
    BLASALT_FORWARD(routine, op(op_a), op(op_b), m, n, call.scalar("alpha", alpha), a, lda, call.scalar("beta", beta), \
                    b, ldb, c, ldc);                                                                                   \
  }

#define BLASALT_DGMM(name, Int, T, routine)                                                                        \
  cublasStatus_t name(cublasHandle_t handle, cublasSideMode_t mode, Int m, Int n, const T* a, Int lda, const T* x, \
                      Int incx, T* c, Int ldc) {                                                                   \
    BLASALT_FORWARD(routine, side(mode), m, n, a, lda, x, incx, c, ldc);                                           \
  }

#define BLASALT_TPTTR(name, T)                                                                           \
  cublasStatus_t name(cublasHandle_t handle, cublasFillMode_t fill, int n, const T* ap, T* a, int lda) { \
    BLASALT_FORWARD(tpttr, uplo(fill), n, ap, a, lda);                                                   \
  }

#define BLASALT_TRTTP(name, T)                                                                           \
  cublasStatus_t name(cublasHandle_t handle, cublasFillMode_t fill, int n, const T* a, int lda, T* ap) { \
    BLASALT_FORWARD(trttp, uplo(fill), n, a, lda, ap);                                                   \
  }
// NOLINTEND(bugprone-macro-parentheses)

using blasalt::cublas::op;
using blasalt::cublas::side;
using blasalt::cublas::uplo;

extern "C" {

BLASALT_ALL(BLASALT_GEAM, geam, geam)
BLASALT_ALL(BLASALT_DGMM, dgmm, dgmm)

BLASALT_TPTTR(cublasStpttr, float)
BLASALT_TPTTR(cublasDtpttr, double)
BLASALT_TPTTR(cublasCtpttr, cuComplex)
BLASALT_TPTTR(cublasZtpttr, cuDoubleComplex)

BLASALT_TRTTP(cublasStrttp, float)
BLASALT_TRTTP(cublasDtrttp, double)
BLASALT_TRTTP(cublasCtrttp, cuComplex)
BLASALT_TRTTP(cublasZtrttp, cuDoubleComplex)

}  // extern "C"
