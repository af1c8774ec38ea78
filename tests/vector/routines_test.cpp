// Every routine of the catalogue against its reference, through the C library.
#include <tuple>

#include "handle_fixture.hpp"
#include "vector/trial.hpp"

namespace blasalt::test {
namespace {

using enum Slot;

constexpr Index kNoFlag = 7;

/// Runs as Routines.Test/gemv_Cpu and so on.
class Routines : public ContextTestWith<std::tuple<std::string, Device>> {
 protected:
  void SetUp() override {
    open(std::get<Device>(GetParam()));
    if (!IsSkipped() && !HasFatalFailure()) handle_ = make_handle(context());
  }

  [[nodiscard]] static const Routine& routine() { return catalogue::routine_named(std::get<std::string>(GetParam())); }
  [[nodiscard]] cublasHandle_t handle() const { return handle_.get(); }
  [[nodiscard]] bool on_gpu() const { return context().is_gpu(); }

 private:
  OwnedHandle handle_;
};

std::vector<std::string> routine_names() {
  std::vector<std::string> names;
  for (const Routine& routine : catalogue::routines()) names.push_back(routine.name);
  return names;
}

INSTANTIATE_TEST_SUITE_P(
    , Routines, testing::Combine(testing::ValuesIn(routine_names()), testing::Values(Device::Cpu, Device::Gpu)),
    [](const auto& instance) { return std::get<0>(instance.param) + '_' + name_of(std::get<1>(instance.param)); });

// For compute-sanitizer: --gtest_filter='*Quick*Gpu'
TEST_P(Routines, Quick) { EXPECT_TRUE(passes(handle(), on_gpu(), quick_cases(routine()))); }

TEST_P(Routines, Small) { EXPECT_TRUE(passes(handle(), on_gpu(), small_cases(routine()))); }

TEST_P(Routines, Large) { EXPECT_TRUE(passes(handle(), on_gpu(), large_cases(routine(), on_gpu()))); }

TEST_P(Routines, ZeroScalarsLeaveTheirOperandsUnread) {
  std::vector<VectorCase> cases;
  for (const ElementType type : routine().element_types()) {
    for (Index variant = 0; variant < 8; ++variant) {
      VectorCase& test = cases.emplace_back(plain_case(routine(), type, {140, 133, 4, 6}, variant));
      if (variant % 4 < 3) test.alpha = 0;
      test.beta = std::array<Value, 4>{kBeta, 1, 0, 0}.at(variant % 4);
      test.device_scalars = variant >= 4;
      test.rotm_flag = static_cast<int>(variant % 4) - 2;
      if (!routine().has(Alpha) && !routine().has(H)) break;
    }
  }
  EXPECT_TRUE(passes(handle(), on_gpu(), cases));
}

/// Every call here breaks one rule.
std::vector<std::pair<Slot, Index>> refusals(const Invocation& call) {
  const Routine& routine = *call.routine;
  const bool gemv = routine.name == "gemv";
  std::vector<std::pair<Slot, Index>> all;
  for (const Slot slot : routine.slots) {
    if (routine.is_level1()) {
      if (slot == Result && routine.action != Action::Dot) all.emplace_back(slot, 0);
    } else if (is_flag(slot)) {
      all.emplace_back(slot, kNoFlag);
    } else if (is_size(slot) && !gemv) {
      all.emplace_back(slot, -1);
    } else if (slot == Lda || slot == Ldb || slot == Ldc) {
      all.emplace_back(slot, call[slot] - 1);
    } else if (is_scalar(slot) || ((slot == IncX || slot == IncY) && !gemv && !routine.is_reshape())) {
      all.emplace_back(slot, 0);
    }
  }
  return all;
}

TEST_P(Routines, RefuseBadArgumentsAndWriteNothing) {
  VectorTrial trial(on_gpu());
  for (const ElementType type : routine().element_types()) {
    for (Index variant = 0; variant < 4; ++variant) {
      VectorCase test = plain_case(routine(), type, {6, 4, 2, 1}, variant);
      test.call.wide = routine().has_wide_twin() && variant % 2 == 1;
      test.device_scalars = variant >= 2;
      trial.prepare(test);
      EXPECT_EQ(trial.run(nullptr), CUBLAS_STATUS_NOT_INITIALIZED) << describe(test);
      for (const auto& [slot, bad] : refusals(test.call)) {
        const Index good = std::exchange(trial.call()[slot], bad);
        EXPECT_EQ(trial.run(handle()), CUBLAS_STATUS_INVALID_VALUE) << describe(test) << ": " << name_of(slot);
        EXPECT_TRUE(trial.is_untouched()) << describe(test) << ": " << name_of(slot);
        trial.call()[slot] = good;
      }
    }
  }
}

TEST_P(Routines, CheckEmptyCallsTooWhereCublasDoes) {
  VectorTrial trial(on_gpu());
  const std::string& name = routine().name;
  for (const ElementType type : routine().element_types()) {
    // Level 1 and gemv take a negative size for an empty one.
    const bool lenient = routine().is_level1() || name == "gemv";
    const VectorCase test = plain_case(routine(), type, {3, lenient ? -1 : 0, 1, 1});
    trial.prepare(test);
    EXPECT_EQ(trial.run(handle()), CUBLAS_STATUS_SUCCESS) << describe(test);
    EXPECT_TRUE(trial.is_right());
    for (const auto& [slot, bad] : refusals(test.call)) {
      const bool accepted = name == "gemv" || (slot == Lda && (name == "symv" || name == "hemv"));
      trial.reset();
      const Index good = std::exchange(trial.call()[slot], bad);
      EXPECT_EQ(trial.run(handle()), accepted ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE)
          << describe(test) << ": " << name_of(slot);
      EXPECT_TRUE(trial.is_untouched()) << describe(test) << ": " << name_of(slot);
      trial.call()[slot] = good;
    }
  }
}

TEST_P(Routines, RepeatBitForBit) {
  VectorTrial trial(on_gpu());
  for (Index variant = 0; variant < 2; ++variant) {
    const VectorCase test = spread_case(routine(), variant);
    trial.prepare(test);
    ASSERT_EQ(trial.run(handle()), CUBLAS_STATUS_SUCCESS) << describe(test);
    const std::size_t first = trial.fingerprint();
    for (int repeat = 0; repeat < 3; ++repeat) {
      trial.reset();
      ASSERT_EQ(trial.run(handle()), CUBLAS_STATUS_SUCCESS);
      EXPECT_EQ(trial.fingerprint(), first) << describe(test);
    }
  }
}

}  // namespace
}  // namespace blasalt::test
