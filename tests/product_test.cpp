// The table of cases, and what holds for products of any shape.
#include <algorithm>
#include <thread>
#include <tuple>

#include "blasalt/blasalt.hpp"
#include "cases.hpp"
#include "core/backend.hpp"
#include "core/elements.hpp"
#include "support/fixture.hpp"
#include "support/trial.hpp"

namespace blasalt::test {
namespace {

using detail::Operand;
using Row = std::tuple<Group, Device>;

class Table : public ContextTestWith<Row> {
 protected:
  void SetUp() override { open(std::get<Device>(GetParam())); }
};

TEST_P(Table, IsRight) {
  const auto& group = std::get<Group>(GetParam());
  context().set_math_mode(group.math_mode);
  EXPECT_TRUE(passes(context(), group.cases()));
}

std::string row_name(const testing::TestParamInfo<Row>& row) {
  return std::get<Group>(row.param).name + name_of(std::get<Device>(row.param));
}

INSTANTIATE_TEST_SUITE_P(Common, Table,
                         testing::Combine(testing::ValuesIn(common_groups()),
                                          testing::Values(Device::Cpu, Device::Gpu)),
                         row_name);
INSTANTIATE_TEST_SUITE_P(Large, Table,
                         testing::Combine(testing::ValuesIn(large_groups()), testing::Values(Device::Gpu)), row_name);

class Products : public BackendTest {
 protected:
  /// A case for each way of running a product.
  [[nodiscard]] std::vector<Case> routes() const {
    std::vector<Case> cases{general(ElementType::Float16, kTiny), general(ElementType::Float32, kTiled),
                            general(ElementType::Float32, kSliced), general(ElementType::Complex64, {3, 2, 9000})};
    if (context().is_gpu()) cases.insert(cases.end(), {large(ElementType::Float16), large(ElementType::Float32)});
    return cases;
  }
};
BLASALT_SUITE_ON_BOTH(Products);

TEST_P(Products, RepeatBitForBit) {
  Trial trial(context());
  for (const Case& test : routes()) {
    trial.prepare(test);
    const auto run = [&] {
      trial.reset();
      detail::multiply(context(), trial.product());
      return trial.fingerprint();
    };
    const std::size_t untouched = trial.fingerprint();
    const std::size_t first = run();
    EXPECT_NE(first, untouched) << describe(test);
    EXPECT_TRUE(run() == first && run() == first) << describe(test);
  }
}

TEST_P(Products, AreRightWithNoWorkspace) {
  context().set_workspace_limit(0);
  std::vector<Case> cases = routes();
  for (Case& test : cases) test.engine = nullptr;
  EXPECT_TRUE(passes(context(), cases));
  EXPECT_EQ(context().workspace_size(), 0U);
}

/// Each thread repeats its own product with no pause, so that calls which share scratch memory meet.
TEST_P(Products, KeepTheirBitsWhenThreadsShareTheContext) {
  constexpr int kRepeats = 20;
  std::vector<Case> cases = routes();
  cases.push_back(general(ElementType::Float64, kSliced));
  if (context().is_gpu()) cases.push_back(with_ops(large(ElementType::Float32), Op::T, Op::N));

  std::vector<Trial> trials;
  std::vector<std::size_t> alone;
  const auto accumulate = [&](const Trial& trial) {
    for (int i = 0; i < kRepeats; ++i) detail::multiply(context(), trial.product());
  };
  for (Case& test : cases) {
    test.beta = 1;  // so that every call leaves its mark
    Trial& trial = trials.emplace_back(context(), test);
    accumulate(trial);
    alone.push_back(trial.fingerprint());
    trial.reset();
  }
  {
    std::vector<std::jthread> threads;
    threads.reserve(trials.size());
    for (const Trial& trial : trials) threads.emplace_back([&] { EXPECT_NO_THROW(accumulate(trial)); });
  }
  for (std::size_t i = 0; i < trials.size(); ++i) EXPECT_EQ(trials[i].fingerprint(), alone[i]) << describe(cases[i]);
}

/// Moves the operands, one above another, into a matrix so tall that their last columns lie past element 2^31.
void multiply_far_apart(const Context& context, const detail::Product& near) {
  constexpr Index kRowMultiple = 64;
  const auto rounded = [](Index rows) { return (rows / kRowMultiple + 1) * kRowMultiple; };
  const Index size = size_of(near.c.type);
  const Index ld = rounded((Index{1} << 31U) / (std::min(near.n(), near.k()) - 1));
  Matrix<Half> tall(context, ld * size / Index{sizeof(Half)}, std::max(near.n(), near.k()));

  const auto copy = [&](const Operand& from, const Operand& to) {
    context.backend().copy({.to = detail::address_of(to),
                            .from = detail::address_of(from),
                            .bytes = static_cast<std::size_t>(from.rows * size),
                            .count = static_cast<std::size_t>(from.cols),
                            .to_pitch = static_cast<std::size_t>(to.col_stride * size),
                            .from_pitch = static_cast<std::size_t>(from.col_stride * size)});
  };
  detail::Product far = near;
  Index row = 0;
  for (Operand* operand : {&far.a, &far.b, &far.c}) {
    const Operand original = *operand;
    operand->data = tall.data();
    operand->offset = std::exchange(row, row + rounded(original.rows));
    operand->col_stride = ld;
    copy(original, *operand);
  }
  detail::multiply(context, far);
  copy(far.c, near.c);
}

TEST_P(Products, ReachOffsetsPastTwoToThe31) {
  constexpr std::size_t kMemoryNeeded = std::size_t{12} << 30U;
  std::vector<Case> cases{general(ElementType::Float16, {5, 13, 14}), general(ElementType::Float16, kTiled)};
  if (context().is_gpu()) {
    if (context().device().memory_bytes < kMemoryNeeded) GTEST_SKIP() << "the GPU has under 12 GiB";
    cases.insert(cases.end(), {large(ElementType::Float16), large(ElementType::Float32)});
  }
  EXPECT_TRUE(
      passes(context(), cases, [&](const detail::Product& product) { multiply_far_apart(context(), product); }));
}

}  // namespace
}  // namespace blasalt::test
