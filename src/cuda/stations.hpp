// Counters and small scratch memory that stay with a stream, so that a short kernel pays for no allocation.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>

#include "cuda/workspace.hpp"

namespace blasalt::gpu {

/// One stream's memory.
class Station;

/// Memory for the kernels that one call queues on one stream. No other call gets it until this object is gone.
class Loan {
 public:
  /// Zero when the first kernel starts. The kernels must leave them zero.
  [[nodiscard]] unsigned* counters() const { return counters_; }

  /// Holds anything. Aligned to a cache line.
  template <class T>
  [[nodiscard]] T* memory() const {
    return reinterpret_cast<T*>(memory_);
  }

  /// kMailboxBytes of host memory that kernels can write, at the same address. Not for a call that is being captured.
  [[nodiscard]] void* mailbox() const;
  static constexpr std::size_t kMailboxBytes = 64;

 private:
  friend class Stations;
  std::shared_ptr<Station> station_;
  std::unique_lock<std::mutex> turn_;
  Scratch scratch_;
  unsigned* counters_ = nullptr;
  std::byte* memory_ = nullptr;
};

/// The stations' device must be current in every call.
class Stations {
 public:
  static constexpr std::size_t kCounters = std::size_t{64} << 10U;
  static constexpr std::size_t kBytes = (std::size_t{4} << 20U) - kCounters * sizeof(unsigned);

  explicit Stations(Workspace& workspace) : workspace_(workspace) {}

  /// What exceeds a station, and everything in a call that is being captured, comes from the workspace.
  /// Throws OutOfMemory.
  [[nodiscard]] Loan lend(cudaStream_t stream, std::size_t counters, std::size_t bytes);

  /// Waits for the device, and frees every station that is not lent out.
  void release();

 private:
  std::shared_ptr<Station> station_of(cudaStream_t stream);

  Workspace& workspace_;
  std::mutex mutex_;
  std::map<unsigned long long, std::shared_ptr<Station>> stations_;  // by stream id, which CUDA never reuses
};

}  // namespace blasalt::gpu
