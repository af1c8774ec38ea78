#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>

#include "blasalt/context.hpp"
#include "blasalt/error.hpp"
#include "cli/commands.hpp"

namespace blasalt::cli {
namespace {

constexpr double kGibibyte = 1 << 30;

void print_engines(const DeviceInfo& device) {
  if (device.engines.empty()) {
    fmt::print("  engines: none, as this build has no kernels for it\n");
  } else {
    fmt::print("  engines: {}\n", fmt::join(device.engines, ", "));
  }
}

/// Opens the device, or prints why that fails.
template <class Device>
std::optional<Context> open(const char* kind, Device device) try {
  return Context(device);
} catch (const DeviceUnavailable& error) {
  fmt::print("No {}. {}\n", kind, error.what());
  return std::nullopt;
}

}  // namespace

int run_info() {
  fmt::print("blasalt {}\n", version());
  const std::vector<DeviceInfo> found = gpus();
  if (found.empty()) open("GPU", Gpu{});
  for (const DeviceInfo& gpu : found) {
    fmt::print("GPU {}: {}, compute capability {:.1f}, {} multiprocessors, {:.1f} GiB\n", gpu.index, gpu.name,
               gpu.compute_capability / 10.0, gpu.processors, static_cast<double>(gpu.memory_bytes) / kGibibyte);
    print_engines(gpu);
  }
  if (const std::optional<Context> cpu = open("CPU back end", Cpu{})) {
    fmt::print("{}, {} threads\n", cpu->device().name, cpu->device().processors);
    print_engines(cpu->device());
  }
  return EXIT_SUCCESS;
}

}  // namespace blasalt::cli
