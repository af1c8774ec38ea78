#include "cuda/workspace.hpp"

#include <algorithm>
#include <cstdint>
#include <tuple>

#include "cuda/runtime.hpp"

namespace blasalt::gpu {
namespace {

/// The pool holds at most one part in this many of the memory that would be free without it.
constexpr std::size_t kShareOfFreeMemory = 4;

}  // namespace

void ReturnInStreamOrder::operator()(std::byte* memory) const noexcept {
  const OutsideCapture even_while_others_capture;
  cudaFreeAsync(memory, stream);
}

Workspace::Workspace(int device) {
  const DeviceScope scope(device);
  const OutsideCapture housekeeping;
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {.type = cudaMemLocationTypeDevice, .id = device};
  check(cudaMemPoolCreate(&pool_, &properties), "creating the workspace");
}

Workspace::~Workspace() {
  const OutsideCapture housekeeping;
  cudaMemPoolDestroy(pool_);
}

std::size_t Workspace::allowance(std::size_t wanted) {
  if (wanted <= allowed_) return wanted;
  const OutsideCapture housekeeping;
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "reading the free memory");
  std::uint64_t share = (free + size()) / kShareOfFreeMemory;
  check(cudaMemPoolSetAttribute(pool_, cudaMemPoolAttrReleaseThreshold, &share), "sizing the workspace");
  const std::size_t allowed = std::min<std::size_t>(wanted, share);
  allowed_ = allowed;
  return allowed;
}

Scratch Workspace::take(std::size_t bytes, cudaStream_t stream) {
  if (bytes == 0) return {nullptr, {stream}};
  const OutsideCapture even_while_others_capture;
  void* memory = nullptr;
  const cudaError_t status = cudaMallocFromPoolAsync(&memory, bytes, pool_, stream);
  if (status == cudaErrorMemoryAllocation) {
    allowed_ = 0;
    return {nullptr, {stream}};
  }
  check(status, "taking scratch memory");
  return {static_cast<std::byte*>(memory), {stream}};
}

Scratch Workspace::require(std::size_t bytes, cudaStream_t stream) {
  std::ignore = allowance(bytes);  // which sets how much the pool keeps afterwards
  Scratch scratch = take(bytes, stream);
  if (!scratch && bytes > 0) fail(cudaErrorMemoryAllocation, "taking scratch memory");
  return scratch;
}

std::size_t Workspace::size() const {
  const OutsideCapture housekeeping;
  std::uint64_t bytes = 0;
  check(cudaMemPoolGetAttribute(pool_, cudaMemPoolAttrReservedMemCurrent, &bytes), "reading the workspace's size");
  return bytes;
}

void Workspace::release() {
  allowed_ = 0;
  check(cudaMemPoolTrimTo(pool_, 0), "releasing the workspace");
}

}  // namespace blasalt::gpu
