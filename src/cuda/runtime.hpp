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

/// Makes a device current, and puts the caller's back afterwards.
/// It never throws, so destructors may use it: after a failure here, the next CUDA call fails too.
class DeviceScope {
 public:
  explicit DeviceScope(int device) noexcept : device_(device), previous_(device) {
    cudaGetDevice(&previous_);
    if (previous_ != device_) cudaSetDevice(device_);
  }
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope() {
    if (previous_ != device_) cudaSetDevice(previous_);
  }

 private:
  int device_;
  int previous_;
};

/// Lets this thread do housekeeping that belongs to no stream while some stream is being captured into a graph.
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
