// Level 1's entry points: the signatures, and the names that have each.
#include "blasalt/blas/level1.hpp"

#include "cublas/handle.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define BLASALT_PLACE(name, Int, T, routine)                                             \
  cublasStatus_t name(cublasHandle_t handle, Int n, const T* x, Int incx, Int* result) { \
    BLASALT_FORWARD(routine, n, x, incx, call.pointer(result));                          \
  }

#define BLASALT_NORM(name, Int, T, routine)                                                    \
  cublasStatus_t name(cublasHandle_t handle, Int n, const T* x, Int incx, RealOf<T>* result) { \
    BLASALT_FORWARD(routine, n, x, incx, call.pointer(result));                                \
  }

#define BLASALT_DOT(name, Int, T, routine)                                                                   \
  cublasStatus_t name(cublasHandle_t handle, Int n, const T* x, Int incx, const T* y, Int incy, T* result) { \
    BLASALT_FORWARD(routine, n, x, incx, y, incy, call.pointer(result));                                     \
  }

#define BLASALT_COPY(name, Int, T, routine)                                                 \
  cublasStatus_t name(cublasHandle_t handle, Int n, const T* x, Int incx, T* y, Int incy) { \
    BLASALT_FORWARD(routine, n, x, incx, y, incy);                                          \
  }

#define BLASALT_SWAP(name, Int, T, routine)                                           \
  cublasStatus_t name(cublasHandle_t handle, Int n, T* x, Int incx, T* y, Int incy) { \
    BLASALT_FORWARD(routine, n, x, incx, y, incy);                                    \
  }

#define BLASALT_AXPY(name, Int, T, routine)                                                                 \
  cublasStatus_t name(cublasHandle_t handle, Int n, const T* alpha, const T* x, Int incx, T* y, Int incy) { \
    BLASALT_FORWARD_IF(n > 0, routine, n, call.scalar("alpha", alpha), x, incx, y, incy);                   \
  }

#define BLASALT_SCAL(name, Int, T, Alpha)                                                 \
  cublasStatus_t name(cublasHandle_t handle, Int n, const Alpha* alpha, T* x, Int incx) { \
    BLASALT_FORWARD_IF(n > 0 && incx > 0, scal, n, call.scalar("alpha", alpha), x, incx); \
  }

#define BLASALT_ROT(name, Int, T, Sine)                                                                 \
  cublasStatus_t name(cublasHandle_t handle, Int n, T* x, Int incx, T* y, Int incy, const RealOf<T>* c, \
                      const Sine* s) {                                                                  \
    BLASALT_FORWARD_IF(n > 0, rot, n, x, incx, y, incy, call.scalar("c", c), call.scalar("s", s));      \
  }

#define BLASALT_ROTM(name, Int, T, routine)                                                           \
  cublasStatus_t name(cublasHandle_t handle, Int n, T* x, Int incx, T* y, Int incy, const T* param) { \
    BLASALT_FORWARD(routine, n, x, incx, y, incy, call.pointer(param));                               \
  }

#define BLASALT_ROTG(name, T)                                                                  \
  cublasStatus_t name(cublasHandle_t handle, T* a, T* b, RealOf<T>* c, T* s) {                 \
    BLASALT_FORWARD(rotg, call.pointer(a), call.pointer(b), call.pointer(c), call.pointer(s)); \
  }

#define BLASALT_ROTMG(name, T)                                                                     \
  cublasStatus_t name(cublasHandle_t handle, T* d1, T* d2, T* x1, const T* y1, T* param) {         \
    BLASALT_FORWARD(rotmg, call.pointer(d1), call.pointer(d2), call.pointer(x1), call.pointer(y1), \
                    call.pointer(param));                                                          \
  }
// NOLINTEND(bugprone-macro-parentheses)

using blasalt::RealOf;

extern "C" {

BLASALT_TWINS(BLASALT_PLACE, cublasIsamax_v2, float, iamax)
BLASALT_TWINS(BLASALT_PLACE, cublasIdamax_v2, double, iamax)
BLASALT_TWINS(BLASALT_PLACE, cublasIcamax_v2, cuComplex, iamax)
BLASALT_TWINS(BLASALT_PLACE, cublasIzamax_v2, cuDoubleComplex, iamax)
BLASALT_TWINS(BLASALT_PLACE, cublasIsamin_v2, float, iamin)
BLASALT_TWINS(BLASALT_PLACE, cublasIdamin_v2, double, iamin)
BLASALT_TWINS(BLASALT_PLACE, cublasIcamin_v2, cuComplex, iamin)
BLASALT_TWINS(BLASALT_PLACE, cublasIzamin_v2, cuDoubleComplex, iamin)

BLASALT_TWINS(BLASALT_NORM, cublasSasum_v2, float, asum)
BLASALT_TWINS(BLASALT_NORM, cublasDasum_v2, double, asum)
BLASALT_TWINS(BLASALT_NORM, cublasScasum_v2, cuComplex, asum)
BLASALT_TWINS(BLASALT_NORM, cublasDzasum_v2, cuDoubleComplex, asum)
BLASALT_TWINS(BLASALT_NORM, cublasSnrm2_v2, float, nrm2)
BLASALT_TWINS(BLASALT_NORM, cublasDnrm2_v2, double, nrm2)
BLASALT_TWINS(BLASALT_NORM, cublasScnrm2_v2, cuComplex, nrm2)
BLASALT_TWINS(BLASALT_NORM, cublasDznrm2_v2, cuDoubleComplex, nrm2)

BLASALT_REAL(BLASALT_DOT, dot_v2, dot)
BLASALT_COMPLEX(BLASALT_DOT, dotu_v2, dotu)
BLASALT_COMPLEX(BLASALT_DOT, dotc_v2, dotc)
BLASALT_ALL(BLASALT_COPY, copy_v2, copy)
BLASALT_ALL(BLASALT_SWAP, swap_v2, swap)
BLASALT_ALL(BLASALT_AXPY, axpy_v2, axpy)
BLASALT_REAL(BLASALT_ROTM, rotm_v2, rotm)

BLASALT_TWINS(BLASALT_SCAL, cublasSscal_v2, float, float)
BLASALT_TWINS(BLASALT_SCAL, cublasDscal_v2, double, double)
BLASALT_TWINS(BLASALT_SCAL, cublasCscal_v2, cuComplex, cuComplex)
BLASALT_TWINS(BLASALT_SCAL, cublasZscal_v2, cuDoubleComplex, cuDoubleComplex)
BLASALT_TWINS(BLASALT_SCAL, cublasCsscal_v2, cuComplex, float)
BLASALT_TWINS(BLASALT_SCAL, cublasZdscal_v2, cuDoubleComplex, double)

BLASALT_TWINS(BLASALT_ROT, cublasSrot_v2, float, float)
BLASALT_TWINS(BLASALT_ROT, cublasDrot_v2, double, double)
BLASALT_TWINS(BLASALT_ROT, cublasCrot_v2, cuComplex, cuComplex)
BLASALT_TWINS(BLASALT_ROT, cublasZrot_v2, cuDoubleComplex, cuDoubleComplex)
BLASALT_TWINS(BLASALT_ROT, cublasCsrot_v2, cuComplex, float)
BLASALT_TWINS(BLASALT_ROT, cublasZdrot_v2, cuDoubleComplex, double)

BLASALT_ROTG(cublasSrotg_v2, float)
BLASALT_ROTG(cublasDrotg_v2, double)
BLASALT_ROTG(cublasCrotg_v2, cuComplex)
BLASALT_ROTG(cublasZrotg_v2, cuDoubleComplex)
BLASALT_ROTMG(cublasSrotmg_v2, float)
BLASALT_ROTMG(cublasDrotmg_v2, double)

}  // extern "C"
