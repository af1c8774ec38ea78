// Fixtures that give a test a fresh context, or skip it visibly. Every test that needs a GPU has Gpu in its name.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <memory>
#include <string>

#include "blasalt/context.hpp"

namespace blasalt::test {

enum class Device : std::uint8_t { Cpu, Gpu };

std::string name_of(Device device);

class ContextTest : public testing::Test {
 protected:
  /// Skips the test if there is no GPU with kernels, or no OpenBLAS. With BLASALT_TEST_REQUIRE_CPU set, as it is under
  /// CTest, a CPU back end that does not load is a failure.
  void open(Device device);

  [[nodiscard]] Context& context() const { return *context_; }

 private:
  std::unique_ptr<Context> context_;
};

/// For TEST_F. Derive a fixture with Gpu in its name.
class GpuTest : public ContextTest {
 protected:
  void SetUp() override { open(Device::Gpu); }
};

template <class Parameter>
// NOLINTNEXTLINE(misc-multiple-inheritance): GoogleTest's way to give a fixture a parameter
class ContextTestWith : public ContextTest, public testing::WithParamInterface<Parameter> {};

/// For TEST_P, in a suite made by BLASALT_SUITE_ON_BOTH.
class BackendTest : public ContextTestWith<Device> {
 protected:
  void SetUp() override { open(GetParam()); }
};

}  // namespace blasalt::test

/// Runs a suite's tests as Suite.Test/Cpu and Suite.Test/Gpu.
#define BLASALT_SUITE_ON_BOTH(Suite)                                           \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(Device::Cpu, Device::Gpu), \
                           [](const auto& instance) { return name_of(instance.param); })
