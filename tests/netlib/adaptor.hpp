// Serves calls of Fortran's BLAS with libblasalt_cublas.so, for Netlib's testers.
//
// BLASALT_NETLIB_DEVICE is cpu or gpu. BLASALT_NETLIB_SPOIL names a routine, such as dgemv, that is to be given an n
// which is one too small. At exit a line says how many calls the library answered.
#pragma once

#include <cstdarg>
#include <initializer_list>
#include <string_view>

#include "blasalt/cublas.h"

namespace blasalt::netlib {

/// Counts a call. Ends the process with the status for a skipped test if the GPU is wanted and absent.
cublasHandle_t handle();

/// Ends the process unless the status is success.
void require(cublasStatus_t status);

/// Calls the catalogue's routine that has this Fortran name, with Fortran's arguments. A function's value goes to
/// `result`. A refusal goes to the tester's xerbla, with the place of the argument that the library's message names.
void forward(std::string_view name, void* first, std::va_list rest, void* result);

}  // namespace blasalt::netlib
