// The CPU back end. Every call has finished when it returns, and no scratch memory outlives a call.
#include "core/backend.hpp"

#include <cblas.h>
#include <fmt/format.h>

#include <cstdlib>
#include <cstring>
#include <string_view>

#include "core/rotations.hpp"
#include "cpu/entry.hpp"
#include "cpu/memory.hpp"
#include "cpu/multiply.hpp"
#include "cpu/tasks.hpp"

namespace blasalt::cpu {
namespace {

constexpr const char* kEngine = "openblas";

DeviceInfo this_cpu() {
  // The configuration reads "OpenBLAS 0.3.30 DYNAMIC_ARCH ...".
  const std::string_view config = openblas_get_config();
  const std::string_view version = config.substr(0, config.find(' ', config.find(' ') + 1));
  return {.name = fmt::format("CPU ({}, {} core)", version, openblas_get_corename()),
          .processors = openblas_get_num_threads(),
          .engines = {kEngine}};
}

class CpuBackend final : public detail::Backend {
 public:
  CpuBackend() : Backend(this_cpu()) {}

  void* allocate(std::size_t bytes) override { return allocated("allocate", std::calloc(bytes, 1), bytes); }
  void deallocate(void* memory) noexcept override { std::free(memory); }

  void copy(const detail::Transfer& transfer) override {
    for (std::size_t run = 0; run < transfer.count; ++run) {
      std::memmove(static_cast<std::byte*>(transfer.to) + run * transfer.to_pitch,
                   static_cast<const std::byte*>(transfer.from) + run * transfer.from_pitch, transfer.bytes);
    }
  }

  void synchronize() override {}
  std::size_t workspace_size() override { return 0; }
  void release_workspace() override {}

  void multiply(const detail::Product& product) override { cpu::multiply(product); }
  void run(const detail::VectorMap& task) override { cpu::run(task); }
  void run(const detail::RotationSetup& task) override { detail::set_up_rotation(task); }
  void run(const detail::Reduction& task) override { cpu::run(task); }
  void run(const detail::RankUpdate& task) override { cpu::run(task); }
  void run(const detail::MatrixMap& task) override { cpu::run(task); }
  void run(const detail::VectorProduct& task) override { cpu::run(task); }
  void run(const detail::VectorSolve& task) override { cpu::run(task); }

  Explanation explain(const detail::Product& product) override {
    return {.engine = kEngine, .details = describe(product)};
  }
};

}  // namespace
}  // namespace blasalt::cpu

blasalt::detail::Backend* blasalt_new_cpu_backend() { return new blasalt::cpu::CpuBackend; }
