#include "blasalt/context.hpp"

#include <algorithm>

#include "core/arguments.hpp"
#include "core/backend.hpp"

namespace blasalt {
namespace {

std::unique_ptr<detail::Backend> best_backend() {
  const std::vector<DeviceInfo> found = gpus();
  const auto usable = std::ranges::find_if(found, [](const DeviceInfo& gpu) { return !gpu.engines.empty(); });
  return usable == found.end() ? detail::make_cpu_backend() : detail::make_gpu_backend(usable->index);
}

}  // namespace

std::vector<DeviceInfo> gpus() { return detail::list_gpus(); }

const char* version() { return BLASALT_VERSION; }

Context::Context() : backend_(best_backend()) {}
Context::Context(Gpu gpu) : backend_(detail::make_gpu_backend(gpu.index)) {}
Context::Context(Cpu /*cpu*/) : backend_(detail::make_cpu_backend()) {}

const DeviceInfo& Context::device() const { return backend_->device(); }
Memory Context::memory() const { return backend_->memory(); }

cudaStream_t Context::stream() const { return backend_->settings().stream; }
void Context::set_stream(cudaStream_t stream) { backend_->settings().stream = stream; }
void Context::synchronize() const { backend_->synchronize(); }

MathMode Context::math_mode() const { return backend_->settings().math_mode; }

void Context::set_math_mode(MathMode mode) {
  if (mode != MathMode::Default && mode != MathMode::Pedantic) {
    detail::refuse("set_math_mode", "mode is {}, but must be Default or Pedantic", static_cast<int>(mode));
  }
  backend_->settings().math_mode = mode;
}

std::size_t Context::workspace_limit() const { return backend_->settings().workspace_limit; }

void Context::set_workspace_limit(std::size_t bytes) {
  backend_->settings().workspace_limit = bytes;
  if (workspace_size() > bytes) release_workspace();
}

std::size_t Context::workspace_size() const { return backend_->workspace_size(); }
void Context::release_workspace() { backend_->release_workspace(); }

}  // namespace blasalt
