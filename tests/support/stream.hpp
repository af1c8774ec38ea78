#pragma once

#include <cuda_runtime_api.h>

#include <atomic>
#include <chrono>
#include <stdexcept>
#include <thread>

namespace blasalt::test {

inline void must(cudaError_t error) {
  if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
}

/// A stream that the default stream does not wait for, and that a test can hold up.
class Stream {
 public:
  Stream() { must(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking)); }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() {
    release();
    cudaStreamSynchronize(stream_);
    cudaStreamDestroy(stream_);
  }

  [[nodiscard]] cudaStream_t get() const { return stream_; }
  [[nodiscard]] bool is_idle() const { return cudaStreamQuery(stream_) == cudaSuccess; }
  [[nodiscard]] bool is_held() const { return held_ && Clock::now() < deadline_; }

  /// Later work waits until release(), or at most for `patience`, so that a fault cannot hang the test.
  void hold(std::chrono::milliseconds patience = std::chrono::seconds(1)) {
    deadline_ = Clock::now() + patience;
    held_ = true;
    must(cudaLaunchHostFunc(stream_, wait, this));
  }

  /// Whatever was queued on the default stream by mistake runs first.
  void release() {
    cudaStreamSynchronize(nullptr);
    held_ = false;
  }

 private:
  using Clock = std::chrono::steady_clock;

  static void wait(void* self) {
    const auto& stream = *static_cast<const Stream*>(self);
    while (stream.is_held()) std::this_thread::yield();
  }

  cudaStream_t stream_ = nullptr;
  std::atomic<bool> held_ = false;
  Clock::time_point deadline_;
};

}  // namespace blasalt::test
