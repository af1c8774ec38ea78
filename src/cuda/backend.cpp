// The CUDA back end: one GPU, its workspace, and the calls that the operations make on them.
#include "core/backend.hpp"

#include <fmt/format.h>

#include <memory>

#include "cuda/devices.hpp"
#include "cuda/families.hpp"
#include "cuda/product/blocks.hpp"
#include "cuda/product/driver.hpp"
#include "cuda/runtime.hpp"
#include "cuda/workspace.hpp"

namespace blasalt::gpu {
namespace {

class GpuBackend final : public detail::Backend {
 public:
  explicit GpuBackend(const Device& device)
      : Backend(device.info), hardware_(device.hardware), workspace_(device.info.index) {}

  /// Waits for the whole GPU, since programs often destroy a stream before the context that used it. Failures are
  /// ignored: contexts also go after a fault, and while CUDA shuts down.
  ~GpuBackend() override {
    const DeviceScope scope(device().index);
    cudaDeviceSynchronize();
  }

  void* allocate(std::size_t bytes) override {
    const DeviceScope scope(device().index);
    void* memory = nullptr;
    if (const cudaError_t status = cudaMalloc(&memory, bytes); status != cudaSuccess) {
      // The workspace may be what fills the device.
      release_workspace();
      check(cudaMalloc(&memory, bytes), fmt::format("allocating {} bytes on GPU {}", bytes, device().index).c_str());
    }
    std::unique_ptr<void, decltype(&cudaFree)> owner(memory, cudaFree);
    // Waiting makes the zeros visible to every stream.
    check(cudaMemsetAsync(memory, 0, bytes, settings().stream), "zeroing memory");
    synchronize();
    return owner.release();
  }

  void deallocate(void* memory) noexcept override {
    const DeviceScope scope(device().index);
    cudaFree(memory);
  }

  void copy(const detail::Transfer& transfer) override {
    const DeviceScope scope(device().index);
    const auto& [to, from, bytes, count, to_pitch, from_pitch] = transfer;
    cudaStream_t stream = settings().stream;
    check(count == 1 ? cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream)  // a pitch has a limit of 2 GiB
                     : cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, bytes, count, cudaMemcpyDefault, stream),
          "copying");
    synchronize();
  }

  void synchronize() override {
    const DeviceScope scope(device().index);
    check(cudaStreamSynchronize(settings().stream), "waiting for the stream");
  }

  std::size_t workspace_size() override { return workspace_.size(); }

  void release_workspace() override {
    const DeviceScope scope(device().index);
    synchronize();
    stations_.release();
    workspace_.release();
  }

  void multiply(const Product& product) override {
    const DeviceScope scope(device().index);
    gpu::multiply(product, {.stream = settings().stream, .hardware = hardware_}, settings().math_mode, workspace_,
                  settings().workspace_limit);
  }

  Explanation explain(const Product& product) override {
    return describe(choose(product, hardware_, settings().math_mode, settings().workspace_limit).plan);
  }

  void run(const detail::VectorMap& task) override { queue(task); }
  void run(const detail::RotationSetup& task) override { queue(task); }
  void run(const detail::Reduction& task) override { queue(stations_, task); }
  void run(const detail::RankUpdate& task) override { queue(task); }
  void run(const detail::MatrixMap& task) override { queue(task); }
  void run(const detail::VectorProduct& task) override { queue(stations_, task); }
  void run(const detail::VectorSolve& task) override { queue(stations_, task); }

 private:
  template <class... Arguments>
  void queue(Arguments&... arguments) {
    const DeviceScope scope(device().index);
    gpu::run({.stream = settings().stream, .hardware = hardware_}, arguments...);
  }

  Hardware hardware_;
  Workspace workspace_;
  Stations stations_{workspace_};
};

}  // namespace
}  // namespace blasalt::gpu

std::unique_ptr<blasalt::detail::Backend> blasalt::detail::make_gpu_backend(int index) {
  return std::make_unique<gpu::GpuBackend>(gpu::usable_device(index));
}
