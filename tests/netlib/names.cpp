// The Fortran names that Netlib's testers of levels 1 and 2 call.
#include <cstdlib>
#include <vector>

#include "netlib/adaptor.hpp"

using blasalt::netlib::handle;
using blasalt::netlib::require;

// NOLINTBEGIN(readability-identifier-naming, modernize-avoid-variadic-functions, bugprone-macro-parentheses)
#pragma GCC visibility push(default)
extern "C" {

// Every argument is an address. A subroutine's caller ignores the value.
#define BLASALT_FUNCTION(Value, name)                      \
  Value name##_(void* first, ...) {                        \
    Value result{};                                        \
    std::va_list rest;                                     \
    va_start(rest, first);                                 \
    blasalt::netlib::forward(#name, first, rest, &result); \
    va_end(rest);                                          \
    return result;                                         \
  }
#define BLASALT_REAL(name) BLASALT_FUNCTION(int, s##name) BLASALT_FUNCTION(int, d##name)
#define BLASALT_COMPLEX(name) BLASALT_FUNCTION(int, c##name) BLASALT_FUNCTION(int, z##name)
#define BLASALT_ALL(name) BLASALT_REAL(name) BLASALT_COMPLEX(name)

// clang-format off
BLASALT_ALL(axpy) BLASALT_ALL(copy) BLASALT_ALL(scal) BLASALT_ALL(swap) BLASALT_REAL(rot) BLASALT_REAL(rotm)
BLASALT_FUNCTION(int, csscal) BLASALT_FUNCTION(int, zdscal)
BLASALT_FUNCTION(int, isamax) BLASALT_FUNCTION(int, idamax) BLASALT_FUNCTION(int, icamax) BLASALT_FUNCTION(int, izamax)
BLASALT_FUNCTION(float, sasum) BLASALT_FUNCTION(float, scasum) BLASALT_FUNCTION(float, sdot)
BLASALT_FUNCTION(float, snrm2) BLASALT_FUNCTION(float, scnrm2)
BLASALT_FUNCTION(double, dasum) BLASALT_FUNCTION(double, dzasum) BLASALT_FUNCTION(double, ddot)
BLASALT_FUNCTION(double, dnrm2) BLASALT_FUNCTION(double, dznrm2)
BLASALT_FUNCTION(cuComplex, cdotc) BLASALT_FUNCTION(cuDoubleComplex, zdotc)
BLASALT_FUNCTION(cuComplex, cdotu) BLASALT_FUNCTION(cuDoubleComplex, zdotu)

BLASALT_ALL(gemv) BLASALT_ALL(gbmv)
BLASALT_ALL(trmv) BLASALT_ALL(tbmv) BLASALT_ALL(tpmv) BLASALT_ALL(trsv) BLASALT_ALL(tbsv) BLASALT_ALL(tpsv)
BLASALT_REAL(symv) BLASALT_REAL(sbmv) BLASALT_REAL(spmv) BLASALT_COMPLEX(hemv) BLASALT_COMPLEX(hbmv) BLASALT_COMPLEX(hpmv)
BLASALT_REAL(ger) BLASALT_COMPLEX(gerc) BLASALT_COMPLEX(geru)
BLASALT_REAL(syr) BLASALT_REAL(spr) BLASALT_REAL(syr2) BLASALT_REAL(spr2)
BLASALT_COMPLEX(her) BLASALT_COMPLEX(hpr) BLASALT_COMPLEX(her2) BLASALT_COMPLEX(hpr2)

void srotg_(float* a, float* b, float* c, float* s) { require(cublasSrotg(handle(), a, b, c, s)); }
// clang-format on
void drotg_(double* a, double* b, double* c, double* s) { require(cublasDrotg(handle(), a, b, c, s)); }

void srotmg_(float* d1, float* d2, float* x1, const float* y1, float* h) {
  require(cublasSrotmg(handle(), d1, d2, x1, y1, h));
}

void drotmg_(double* d1, double* d2, double* x1, const double* y1, double* h) {
  require(cublasDrotmg(handle(), d1, d2, x1, y1, h));
}

// cuBLAS has neither of these, but the testers call them. So they are ddot on widened copies.
double dsdot_(int* n, const float* x, const int* incx, const float* y, const int* incy) {
  const auto widened = [n](const float* vector, int increment) {
    return std::vector<double>(vector, vector + (*n > 0 ? (*n - 1) * std::abs(increment) + 1 : 0));
  };
  return ddot_(n, widened(x, *incx).data(), incx, widened(y, *incy).data(), incy);
}

float sdsdot_(int* n, const float* start, const float* x, const int* incx, const float* y, const int* incy) {
  return static_cast<float>(*start + dsdot_(n, x, incx, y, incy));
}

}  // extern "C"
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming, modernize-avoid-variadic-functions, bugprone-macro-parentheses)
