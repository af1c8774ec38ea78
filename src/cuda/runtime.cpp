#include "cuda/runtime.hpp"

#include <fmt/format.h>

#include <string>

#include "blasalt/error.hpp"

namespace blasalt::gpu {

void fail(cudaError_t status, const char* doing) {
  const std::string message = fmt::format("{}: {}", doing, cudaGetErrorString(status));
  if (status == cudaErrorMemoryAllocation) throw OutOfMemory(message);
  throw DeviceError(message);
}

}  // namespace blasalt::gpu
