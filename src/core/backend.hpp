// What the operations need from a device. The CUDA and CPU back ends meet the rest of the library here.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "blasalt/context.hpp"
#include "blasalt/detail/operand.hpp"
#include "blasalt/detail/tasks.hpp"

namespace blasalt::detail {

/// What a user can change on a context. A call reads each once, so threads may share them.
struct Settings {
  std::atomic<cudaStream_t> stream = nullptr;
  std::atomic<MathMode> math_mode = MathMode::Default;
  std::atomic<std::size_t> workspace_limit = kDefaultWorkspaceLimit;
};

/// A copy of `count` runs of `bytes` each, whose starts lie a pitch apart. Either side may be on the host.
struct Transfer {
  void* to;
  const void* from;
  std::size_t bytes;
  std::size_t count = 1;
  std::size_t to_pitch = bytes;
  std::size_t from_pitch = bytes;
};

class Backend {
 public:
  explicit Backend(DeviceInfo device) : device_(std::move(device)) {}
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  [[nodiscard]] const DeviceInfo& device() const { return device_; }
  [[nodiscard]] Memory memory() const { return device_.index < 0 ? Memory::Host : Memory::Device; }
  [[nodiscard]] Settings& settings() { return settings_; }

  /// Returns zeroed memory for `bytes` > 0, aligned for any element, or throws OutOfMemory.
  virtual void* allocate(std::size_t bytes) = 0;
  /// Waits for work that may still use the memory.
  virtual void deallocate(void* memory) noexcept = 0;
  /// Runs after the work queued so far, and has finished on return.
  virtual void copy(const Transfer& transfer) = 0;
  virtual void synchronize() = 0;

  [[nodiscard]] virtual std::size_t workspace_size() = 0;
  virtual void release_workspace() = 0;

  /// The product is checked and in normal form:
  /// - C is neither empty nor conjugated, and its columns are the more contiguous axis;
  /// - A, B and C have the same type and count;
  /// - an axis of one entry has the stride that a tight matrix would give it;
  /// - k is 0 if the host knows alpha to be 0. With k = 0 the call is C = beta C, whatever alpha holds.
  /// Strides may still be anything, and a scalar may be an address.
  virtual void multiply(const Product& product) = 0;
  [[nodiscard]] virtual Explanation explain(const Product& product) = 0;

  /// Each task is checked, and in the form that tasks.hpp describes.
  virtual void run(const VectorMap& task) = 0;
  virtual void run(const Reduction& task) = 0;
  virtual void run(const RankUpdate& task) = 0;
  virtual void run(const MatrixMap& task) = 0;
  virtual void run(const VectorProduct& task) = 0;
  virtual void run(const VectorSolve& task) = 0;
  virtual void run(const RotationSetup& task) = 0;

 private:
  DeviceInfo device_;
  Settings settings_;
};

/// From src/cuda/, or from its stand-in in a build for the CPU alone. Throws DeviceUnavailable.
std::unique_ptr<Backend> make_gpu_backend(int index);
std::vector<DeviceInfo> list_gpus();

/// Opens libblasalt_cpu.so on first use. Throws DeviceUnavailable.
std::unique_ptr<Backend> make_cpu_backend();

}  // namespace blasalt::detail
