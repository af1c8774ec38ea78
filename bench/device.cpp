#include "bench/device.hpp"

#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <climits>
#include <cstring>
#include <memory>
#include <vector>

#include "blasalt/error.hpp"
#include "blasalt/matrix.hpp"

namespace blasalt::bench {
namespace {

/// Flops for one multiprocessor in one cycle, by the quickest means that an engine has on that GPU.
struct PeakRates {
  int compute_capability;
  double in_half;
  double in_float;
  double in_double;
};

/// On Hopper a float product is three half products. Other GPUs' floors leave the arithmetic out.
constexpr std::array kPeakRates{PeakRates{80, 2048, 128, 128}, PeakRates{90, 4096, 4096.0 / 3, 256}};

constexpr double kKilo = 1e3;
constexpr double kTransfersPerMemoryCycle = 2;
constexpr int kLaunchesTimed = 100;

void check(cudaError_t status) {
  if (status != cudaSuccess) throw DeviceError(fmt::format("bench: {}", cudaGetErrorString(status)));
}

using Event = std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)>;

Event make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event));
  return {event, cudaEventDestroy};
}

double attribute(const Context& context, cudaDeviceAttr which) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, context.device().index));
  return value;
}

}  // namespace

void make_current(const Context& context) {
  if (context.is_gpu()) check(cudaSetDevice(context.device().index));
}

void copy_bytes(const Context& context, void* to, const void* from, std::size_t bytes) {
  if (context.is_gpu()) {
    check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
  } else {
    std::memcpy(to, from, bytes);
  }
}

void fill_spaced(const Context& context, std::byte* to, Index pitch, std::span<const std::byte> value, Index count) {
  if (!context.is_gpu()) {
    for (Index i = 0; i < count; ++i) std::ranges::copy(value, to + i * pitch);
    return;
  }
  std::vector<std::byte> copies;
  for (Index i = 0; i < count; ++i) copies.insert(copies.end(), value.begin(), value.end());
  check(cudaMemcpy2D(to, pitch, copies.data(), value.size(), value.size(), count, cudaMemcpyHostToDevice));
}

double time_calls(const Context& context, const Call& call, int repeats) {
  const auto run = [&] {
    for (int done = 0; done < repeats; ++done) call();
  };
  if (!context.is_gpu()) {
    const auto start = std::chrono::steady_clock::now();
    run();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / repeats;
  }
  const Event start = make_event();
  const Event end = make_event();
  check(cudaDeviceSynchronize());
  check(cudaEventRecord(start.get(), context.stream()));
  run();
  check(cudaEventRecord(end.get(), context.stream()));
  check(cudaEventSynchronize(end.get()));
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start.get(), end.get()));
  return milliseconds / kKilo / repeats;
}

Floor::Floor(const Context& context) : compute_capability_(context.device().compute_capability) {
  if (!context.is_gpu()) return;
  // CUDA gives clocks in kHz, and the bus's width in bits.
  const double memory_cycles = attribute(context, cudaDevAttrMemoryClockRate) * kKilo;
  const double bus_bytes = attribute(context, cudaDevAttrGlobalMemoryBusWidth) / CHAR_BIT;
  seconds_per_byte_ = 1 / (memory_cycles * kTransfersPerMemoryCycle * bus_bytes);
  seconds_per_processor_cycle_ = 1 / (attribute(context, cudaDevAttrClockRate) * kKilo * context.device().processors);

  // Clearing one word stands for the smallest launch.
  Vector<float> word(context, 1);
  const Call launch = [&] { check(cudaMemsetAsync(word.data(), 0, sizeof(float), context.stream())); };
  launch();
  launch_seconds_ = time_calls(context, launch, kLaunchesTimed);
}

double Floor::seconds(ElementType type, double flops, double bytes) const {
  double cycles = 0;
  for (const PeakRates& peak : kPeakRates) {
    if (peak.compute_capability != compute_capability_) continue;
    cycles = flops / (type == ElementType::Float16 ? peak.in_half : is_single(type) ? peak.in_float : peak.in_double);
  }
  return std::max({launch_seconds_, cycles * seconds_per_processor_cycle_, bytes * seconds_per_byte_});
}

}  // namespace blasalt::bench
