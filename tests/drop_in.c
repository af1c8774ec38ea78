/* An ordinary cuBLAS program in C, linked to libblasalt_cublas.so in place of -lcublas.
 * Its argument is "gpu", or "cpu" to run the same calls on a CPU handle. */
#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "blasalt/cublas.h"

enum { M = 2, N = 4, K = 3, ENTRIES = M * K + K * N + M * N, SKIPPED = 77 };

static void expect(int condition, const char* what) {
  if (condition) return;
  printf("%s failed; the last error was '%s'\n", what, blasaltGetLastErrorMessage());
  exit(EXIT_FAILURE);
}

#define MUST(call) expect((call) == CUBLAS_STATUS_SUCCESS, #call)

static void multiply(cublasHandle_t handle, float* memory) {
  const float host_a[M * K] = {0, 1, 2, 3, 4, 5};
  const float host_b[K * N] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
  const float expected[M * N] = {10, 13, 28, 40, 46, 67, 64, 94};
  const float one = 1;
  const float zero = 0;
  float result[M * N];
  float* a = memory;
  float* b = a + M * K;
  float* c = b + K * N;

  MUST(cublasSetMatrix(M, K, sizeof(float), host_a, M, a, M));
  MUST(cublasSetVector(K * N, sizeof(float), host_b, 1, b, 1));
  MUST(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, M, N, K, &one, a, M, b, K, &zero, c, M));
  expect(cublasSgemm(handle, -1, CUBLAS_OP_N, M, N, K, &one, a, M, b, K, &one, c, M) == CUBLAS_STATUS_INVALID_VALUE,
         "refusing an operation of -1");
  MUST(cublasGetMatrix(M, N, sizeof(float), c, M, result, M));
  for (int i = 0; i < M * N; ++i) expect(result[i] == expected[i], "the product");
  MUST(cublasDestroy(handle));
}

int main(int argc, char** argv) {
  cublasHandle_t handle = NULL;

  if (argc == 2 && strcmp(argv[1], "cpu") == 0) {
    float memory[ENTRIES] = {0};
    int devices = 0;
    if (cudaGetDeviceCount(&devices) != cudaSuccess) {
      expect(cublasSetVector(1, sizeof(float), memory, 1, memory + 1, 1) == CUBLAS_STATUS_MAPPING_ERROR,
             "refusing a copy with neither a GPU nor a CPU handle");
    }
    MUST(blasaltCreateCpu(&handle));
    multiply(handle, memory);
    return EXIT_SUCCESS;
  }

  const cublasStatus_t created = cublasCreate(&handle);
  if (created == CUBLAS_STATUS_NOT_INITIALIZED) {
    printf("skipped: %s\n", blasaltGetLastErrorMessage());
    return SKIPPED;
  }
  MUST(created);
  void* memory = NULL;
  expect(cudaMalloc(&memory, ENTRIES * sizeof(float)) == cudaSuccess, "cudaMalloc");
  multiply(handle, memory);
  cudaFree(memory);
  return EXIT_SUCCESS;
}
