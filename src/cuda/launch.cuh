// How every kernel is launched, and how it begins.
//
// From compute capability 9.0 on, a kernel may be placed on the chip while the one before it is still running, which
// hides the gap between launches. In exchange, every kernel calls await_earlier_kernels() before it touches global
// memory or returns.
#pragma once

#include <cuda_runtime.h>

#include "cuda/runtime.hpp"

namespace blasalt::gpu {

struct LaunchShape {
  dim3 blocks;
  dim3 threads;
  int shared_bytes = 0;
  unsigned cluster = 1;
  bool early = true;  // whether it may be placed before the last kernel has finished
};

inline constexpr int kUnaskedSharedBytes = 48 << 10;
/// What a block may have of shared memory on every GPU from sm_80 on, and on Hopper.
inline constexpr int kPortableSharedBytes = 99 << 10;
inline constexpr int kHopperSharedBytes = 227 << 10;

/// A kernel must ask for more than kUnaskedSharedBytes. Always ask for its most, as other threads may launch it too.
template <class... Parameters>
void allow_shared_memory(void (*kernel)(Parameters...), int bytes) {
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes), "preparing a kernel");
}

template <class... Parameters, class... Arguments>
void launch(const Queue& queue, const LaunchShape& shape, void (*kernel)(Parameters...),
            const Arguments&... arguments) {
  cudaLaunchAttribute attributes[2]{};
  unsigned count = 0;
  if (queue.hardware.early_launch && shape.early) {
    attributes[count].id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attributes[count++].val.programmaticStreamSerializationAllowed = 1;
  }
  if (shape.cluster > 1) {
    attributes[count].id = cudaLaunchAttributeClusterDimension;
    attributes[count++].val.clusterDim = {shape.cluster, 1, 1};
  }
  const cudaLaunchConfig_t config{.gridDim = shape.blocks,
                                  .blockDim = shape.threads,
                                  .dynamicSmemBytes = static_cast<size_t>(shape.shared_bytes),
                                  .stream = queue.stream,
                                  .attrs = attributes,
                                  .numAttrs = count};
  check(cudaLaunchKernelEx(&config, kernel, arguments...), "launching a kernel");
}

/// Returns once all earlier work on the stream has finished, and lets the next kernel be placed.
__device__ __forceinline__ void await_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

}  // namespace blasalt::gpu
