/* The calls that libblasalt_cublas.so adds to cuBLAS's. NVIDIA's own header declares the rest. */
#pragma once

#include <cublas_v2.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Like cublasCreate, but the handle computes on the CPU: operands, pointer arrays and scalars are all in host memory,
 * the stream is ignored, and a call has finished on return. Gives CUBLAS_STATUS_NOT_INITIALIZED without OpenBLAS.
 *
 * From then on cublasSetVector, cublasGetMatrix and their kin also work where there is no GPU, from host to host. */
cublasStatus_t blasaltCreateCpu(cublasHandle_t* handle);

/* Why the calling thread's latest failed call failed, or "" if none has. The thread's next failure overwrites it. */
const char* blasaltGetLastErrorMessage(void);

#ifdef __cplusplus
}
#endif
