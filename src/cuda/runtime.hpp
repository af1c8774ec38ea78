// The CUDA runtime's failures as exceptions, and its per-thread state as scopes.
#pragma once

#include <cuda_runtime_api.h>

#include "cuda/hardware.hpp"

namespace blasalt::gpu {

/// Where a call's kernels go.
struct Queue {
  cudaStream_t stream;
  const Hardware& hardware;
};

/// Throws OutOfMemory or DeviceError, saying what was being done.
[[noreturn]] void fail(cudaError_t status, const char* doing);

inline void check(cudaError_t status, const char* doing) {
  if (status != cudaSuccess) fail(status, doing);
}

/// A function of CUDA's driver, or null. It is found through the runtime, so the library loads where there is no
/// driver.
void* driver_function(const char* name) noexcept;

/// Binds a device to the calling thread, and afterwards puts back what was bound before, even if that was nothing.
/// It never throws, so destructors may use it: after a failure here, the next CUDA call fails too.
class DeviceScope {
 public:
  explicit DeviceScope(int device) noexcept;
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope();

 private:
  void* previous_ = nullptr;  // the driver's context
  bool changed_ = false;
};

/// While any thread captures a graph, CUDA refuses all threads the calls that manage memory. This lifts that ban.
class OutsideCapture {
 public:
  OutsideCapture() noexcept { cudaThreadExchangeStreamCaptureMode(&mode_); }
  OutsideCapture(const OutsideCapture&) = delete;
  OutsideCapture& operator=(const OutsideCapture&) = delete;
  ~OutsideCapture() { cudaThreadExchangeStreamCaptureMode(&mode_); }

 private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

}  // namespace blasalt::gpu
