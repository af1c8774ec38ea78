#include "support/fixture.hpp"

#include <cstdlib>
#include <vector>

#include "blasalt/error.hpp"

namespace blasalt::test {

std::string name_of(Device device) { return device == Device::Cpu ? "Cpu" : "Gpu"; }

void ContextTest::open(Device device) {
  if (device == Device::Gpu) {
    static const std::vector<DeviceInfo> found = gpus();
    if (found.empty() || found.front().engines.empty()) GTEST_SKIP() << "no GPU that this build can use";
    context_ = std::make_unique<Context>(Gpu{});
    return;
  }
  // OpenBLAS reads this as it loads. Left to spin, its idle threads would take the cores from the references.
  setenv("OPENBLAS_THREAD_TIMEOUT", "4", 0);
  try {
    context_ = std::make_unique<Context>(Cpu{});
  } catch (const DeviceUnavailable& error) {
    if (std::getenv("BLASALT_TEST_REQUIRE_CPU") != nullptr) FAIL() << error.what();
    GTEST_SKIP() << error.what();
  }
}

}  // namespace blasalt::test
