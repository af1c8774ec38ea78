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

void* driver_function(const char* name) noexcept {
  constexpr unsigned kInterfaceVersion = 12000;
  void* address = nullptr;
  cudaGetDriverEntryPointByVersion(name, &address, kInterfaceVersion, cudaEnableDefault);
  return address;
}

// Going back with cudaSetDevice would take memory on a GPU that the caller may never have meant to use.
DeviceScope::DeviceScope(int device) noexcept {
  static const auto get_context = reinterpret_cast<int (*)(void**)>(driver_function("cuCtxGetCurrent"));
  int current = device;
  if (get_context == nullptr || get_context(&previous_) != 0 || cudaGetDevice(&current) != cudaSuccess) return;
  changed_ = (previous_ == nullptr || current != device) && cudaSetDevice(device) == cudaSuccess;
}

DeviceScope::~DeviceScope() {
  static const auto set_context = reinterpret_cast<int (*)(void*)>(driver_function("cuCtxSetCurrent"));
  if (changed_) set_context(previous_);
}

}  // namespace blasalt::gpu
