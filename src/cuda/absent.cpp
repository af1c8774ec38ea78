// Stands in for the CUDA back end in a build for the CPU alone.
#include <fmt/format.h>

#include "blasalt/error.hpp"
#include "core/backend.hpp"

namespace blasalt::detail {

std::unique_ptr<Backend> make_gpu_backend(int index) {
  throw DeviceUnavailable(
      fmt::format("Context: GPU {} cannot be used, as blasalt was built for the CPU alone (BLASALT_CUDA=OFF)", index));
}

std::vector<DeviceInfo> list_gpus() { return {}; }

}  // namespace blasalt::detail
