// Every kernel in kVariants, on shapes that the planner would never give it.
#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "cuda/devices.hpp"
#include "cuda/product/driver.hpp"
#include "support/fixture.hpp"
#include "support/trial.hpp"

namespace blasalt::gpu {
namespace {

using test::Case;
using test::Fill;
using test::Layout;

constexpr Index kSliceLength = 192;

/// Ragged on every side of the variant's tiles, with a k that goes round its ring of stages.
std::vector<Case> cases_for(const Variant& variant) {
  const Shape tile = variant.cluster_tile();
  const bool direct = variant.method == Method::Direct;
  const Case base{
      .type = variant.type, .m = tile.cols + 24, .n = tile.rows + 40, .k = direct ? 19 : 552, .alpha = test::kAlpha};
  std::vector<Case> cases;
  const auto add = [&](const auto& change) {
    Case test = base;
    change(test);
    test.seed = cases.size();
    test.beta = cases.size() % 3 == 0 ? 0 : test::kBeta;
    cases.push_back(test);
  };
  for (const Op op_a : {Op::N, Op::C}) {
    for (const Op op_b : {Op::N, Op::T}) {
      // Aligned; aligned but cut in the middle of a chunk; aligned to two elements; to one.
      for (const Layout& layout : {Layout{}, Layout{.ld_multiple = 8}, Layout{.padding = 2}, Layout{.shift = 1}}) {
        add([&](Case& test) {
          test.a = test.b = test.c = layout;
          test.a.op = op_a;
          test.b.op = op_b;
          if (layout.ld_multiple == 1) return;
          test.m -= 3;
          test.n -= 5;
          test.k -= 7;
        });
      }
    }
  }
  add([](Case& test) { test.b.op = Op::C; });
  add([](Case& test) { test.a = test.b = {.op = Op::C}; });
  add([](Case& test) { test.a = test.b = test.c = {.real_aligned = true}; });
  add([](Case& test) { test.a = test.b = test.c = {.step = -2, .reversed = true}; });
  add([](Case& test) { std::swap(test.m, test.n); });
  add([](Case& test) { test.m = test.n = 3; });
  add([](Case& test) { test.fill = Fill::AwkwardLine; });
  add([](Case& test) { test.fill = Fill::NonFinite; });
  add([](Case& test) {
    test.alpha = 0;
    test.scalars_by_address = true;
  });
  // A gap of four elements leaves every other matrix of halves too poorly aligned for the copy engine.
  for (const Index gap : {0, 4}) {
    for (const bool pointers : {false, true}) {
      add([&](Case& test) {
        test.count = 3;
        test.pointer_arrays = pointers;
        test.a = {.batch_gap = gap, .order = test::BatchOrder::Backward};
        test.b.order = gap == 0 ? test::BatchOrder::Shared : test::BatchOrder::Forward;
      });
    }
  }
  return cases;
}

class GpuKernel : public test::ContextTestWith<int> {
 protected:
  void SetUp() override { open(test::Device::Gpu); }
};

TEST_P(GpuKernel, IsRightWithKWholeAndSliced) {
  const Variant& variant = kVariants.at(GetParam());
  const Hardware hardware = usable_device(context().device().index).hardware;
  const bool widens = variant.method == Method::Fp64Mma && is_single(variant.type);
  if ((!variant.is_native() && !hardware.hopper_engines) || (widens && !hardware.fast_fp64)) {
    GTEST_SKIP() << "this GPU does not use the kernel";
  }
  const MathMode mode = variant.method == Method::Fma ? MathMode::Pedantic : MathMode::Default;
  Workspace workspace(context().device().index);
  test::Trial trial(context());
  for (const Case& test : cases_for(variant)) {
    trial.prepare(test);
    const std::vector<Plan> plans = candidate_plans(trial.product(), hardware, mode);
    const auto found = std::ranges::find(plans, &variant, &Plan::variant);
    ASSERT_NE(found, plans.end()) << describe(test);
    for (const Index length : {test.k, kSliceLength}) {
      if (length > test.k) continue;
      Plan plan = *found;
      plan.slice_length = length;
      plan.slices = static_cast<int>(ceil_div(test.k, length));
      trial.reset();
      run_plan(plan, trial.product(), {nullptr, hardware}, workspace);
      ASSERT_TRUE(trial.is_right()) << describe(plan).details;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, GpuKernel, testing::Range(0, static_cast<int>(kVariants.size())));

}  // namespace
}  // namespace blasalt::gpu
