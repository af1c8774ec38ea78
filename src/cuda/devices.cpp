#include "cuda/devices.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "blasalt/error.hpp"
#include "core/backend.hpp"
#include "cuda/runtime.hpp"

namespace blasalt::gpu {
namespace {

// Compute capabilities, as major * 10 + minor, that the build has machine code for, and those that it has PTX for.
constexpr int kMinorsPerMajor = 10;
constexpr int kHopper = 90;
constexpr std::initializer_list<int> kMachineCode{BLASALT_MACHINE_CODE};
constexpr std::initializer_list<int> kPortableCode{BLASALT_PORTABLE_CODE};

/// The capability of the code that the driver would run on a GPU; 0 if there is none.
int code_for(int capability) {
  int best = 0;
  for (const int code : kMachineCode) {
    if (code <= capability && code / kMinorsPerMajor == capability / kMinorsPerMajor) best = std::max(best, code);
  }
  if (best != 0) return best;
  for (const int code : kPortableCode) {
    if (code <= capability) best = std::max(best, code);
  }
  return best;
}

Device describe_device(int index) {
  const auto attribute = [&](cudaDeviceAttr which) {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, which, index), "reading the GPU's attributes");
    return value;
  };
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, index), "reading the GPU's properties");
  const int capability = properties.major * kMinorsPerMajor + properties.minor;
  const int code = code_for(capability);

  constexpr double kHertzPerKilohertz = 1e3;
  constexpr double kBytesPerPinAndCycle = 2.0 / 8;  // a bit on each edge of the clock
  Device device{.info = {.name = properties.name,
                         .index = index,
                         .compute_capability = capability,
                         .processors = properties.multiProcessorCount,
                         .memory_bytes = properties.totalGlobalMem,
                         .engines = {}},
                .hardware = {.multiprocessors = properties.multiProcessorCount,
                             .cycles_per_second = kHertzPerKilohertz * attribute(cudaDevAttrClockRate),
                             .bytes_per_second = kHertzPerKilohertz * attribute(cudaDevAttrMemoryClockRate) *
                                                 properties.memoryBusWidth * kBytesPerPinAndCycle,
                             .fast_fp64 = attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio) <= 2,
                             .hopper_engines = BLASALT_HOPPER_ENGINES && capability == kHopper,
                             .early_launch = code >= kHopper}};
  if (code != 0) device.info.engines = {"native"};
  if (device.hardware.hopper_engines) device.info.engines.insert(device.info.engines.end(), {"half", "split"});
  return device;
}

}  // namespace

Device usable_device(int index) {
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    throw DeviceUnavailable(fmt::format("Context: no GPU can be used; CUDA {} says: {}", CUDART_VERSION / 1000,
                                        cudaGetErrorString(status)));
  }
  if (index < 0 || index >= count) {
    throw DeviceUnavailable(fmt::format("Context: there is no GPU {}; the numbers run from 0 to {}", index, count - 1));
  }
  Device device = describe_device(index);
  if (device.info.engines.empty()) {
    throw DeviceUnavailable(
        fmt::format("Context: GPU {} ({}) is sm_{}, but this build has kernels for sm_{}; the release preset covers "
                    "sm_80 and later",
                    index, device.info.name, device.info.compute_capability,
                    fmt::join(kMachineCode.begin(), kMachineCode.end(), ", sm_")));
  }
  return device;
}

}  // namespace blasalt::gpu

std::vector<blasalt::DeviceInfo> blasalt::detail::list_gpus() {
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess) return {};
  std::vector<DeviceInfo> gpus;
  gpus.reserve(static_cast<std::size_t>(count));
  for (int index = 0; index < count; ++index) gpus.push_back(gpu::describe_device(index).info);
  return gpus;
}
