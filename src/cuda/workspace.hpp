// Scratch memory, from a stream-ordered pool: calls on different streams never share it, and no call waits for it.
// In a call that is being captured, CUDA turns the same requests into memory that the graph owns.
#pragma once

#include <cuda_runtime_api.h>

#include <atomic>
#include <cstddef>
#include <memory>

namespace blasalt::gpu {

struct ReturnInStreamOrder {
  cudaStream_t stream;
  void operator()(std::byte* memory) const noexcept;
};

/// Memory for the work that is queued on one stream during this object's life.
using Scratch = std::unique_ptr<std::byte, ReturnInStreamOrder>;

/// The pool's device must be current in every call.
class Workspace {
 public:
  explicit Workspace(int device);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  /// How much a call that would like `wanted` bytes may take. The rest of the program keeps most of the free memory.
  [[nodiscard]] std::size_t allowance(std::size_t wanted);

  /// Null for no bytes, or if the device has no room.
  [[nodiscard]] Scratch take(std::size_t bytes, cudaStream_t stream);

  /// For a call that cannot do with less. Throws OutOfMemory.
  [[nodiscard]] Scratch require(std::size_t bytes, cudaStream_t stream);

  [[nodiscard]] std::size_t size() const;

  /// Gives the device back all that no queued work still uses.
  void release();

 private:
  cudaMemPool_t pool_ = nullptr;
  std::atomic<std::size_t> allowed_ = 0;  // requests up to this size need no new look at the free memory
};

}  // namespace blasalt::gpu
