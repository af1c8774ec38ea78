// What only a GPU has: streams, graphs, a workspace, and memory that runs short.
#include <algorithm>
#include <future>
#include <memory>

#include "cases.hpp"
#include "core/backend.hpp"
#include "expect.hpp"
#include "support/fixture.hpp"
#include "support/graph.hpp"
#include "support/stream.hpp"
#include "support/trial.hpp"

namespace blasalt::test {
namespace {

constexpr std::size_t kMebibyte = std::size_t{1} << 20U;

/// A product for each engine and each use of scratch memory. The last makes the split engine's guard divide its tiles.
std::vector<Case> routes() {
  Case batch = general(ElementType::Complex32, {6, 4, 0});
  batch.count = 3;
  batch.pointer_arrays = true;
  std::vector<Case> cases{batch, general(ElementType::Float64, kTiled), general(ElementType::Float32, {21, 18, 9000}),
                          large(ElementType::Float16), large(ElementType::Float32)};
  cases.back().fill = Fill::AwkwardLine;
  for (Case& test : cases) test.scalars_by_address = test.type != ElementType::Float64;
  return cases;
}

/// Takes all of the GPU's free memory, but for crumbs.
std::vector<std::shared_ptr<void>> hoard() {
  std::size_t free = 0;
  std::size_t total = 0;
  must(cudaMemGetInfo(&free, &total));
  std::vector<std::shared_ptr<void>> blocks;
  for (std::size_t size = free; size >= kMebibyte;) {
    void* block = nullptr;
    if (cudaMalloc(&block, size) == cudaSuccess) {
      blocks.emplace_back(block, cudaFree);
    } else {
      size /= 2;
    }
  }
  return blocks;
}

class Gpus : public GpuTest {
 protected:
  [[nodiscard]] bool has_split_engine() const { return std::ranges::count(context().device().engines, "split") > 0; }
};

TEST_F(Gpus, CallsQueueOnTheContextsStreamAndReturnAtOnce) {
  Stream stream;
  Trial trial(context());
  context().set_stream(stream.get());
  for (const Case& test : routes()) {
    trial.prepare(test);
    detail::multiply(context(), trial.product());  // loading a kernel may wait for the device
    trial.withhold();

    stream.hold();
    trial.deliver(stream.get());
    detail::multiply(context(), trial.product());
    EXPECT_TRUE(stream.is_held()) << describe(test);
    stream.release();
    EXPECT_TRUE(trial.is_right());
  }
  context().set_stream(nullptr);
}

TEST_F(Gpus, TwoStreamsNeverShareScratchMemory) {
  for (Case test : {general(ElementType::Float32, {21, 18, 9000}), large(ElementType::Float32)}) {
    Trial first(context(), test);
    ++test.seed;
    Trial second(context(), test);
    detail::multiply(context(), first.product());
    first.reset();

    Stream one;
    Stream other;
    one.hold(std::chrono::milliseconds(10));
    other.hold(std::chrono::milliseconds(10));
    context().set_stream(one.get());
    detail::multiply(context(), first.product());
    context().set_stream(other.get());
    detail::multiply(context(), second.product());
    context().set_stream(nullptr);
    must(cudaDeviceSynchronize());
    EXPECT_TRUE(first.is_right());
    EXPECT_TRUE(second.is_right());
  }
}

TEST_F(Gpus, AContextsFirstCallCanBeCapturedAndReplayed) {
  const Stream stream;
  context().set_stream(stream.get());
  Trial trial(context());
  for (Case test : routes()) {
    trial.prepare(test);
    Context fresh{Gpu{}};
    fresh.set_stream(stream.get());
    const Graph graph(stream.get(), [&] { detail::multiply(fresh, trial.product()); });
    EXPECT_TRUE(trial.is_untouched()) << describe(test);
    graph.replay();
    EXPECT_TRUE(trial.is_right());

    // A replay reads new operands and device scalars, and needs none of the context's scratch memory.
    fresh.release_workspace();
    ++test.seed;
    test.fill = Fill::Signed;
    if (test.scalars_by_address) std::swap(test.alpha, test.beta);
    trial.prepare(test);
    graph.replay();
    EXPECT_TRUE(trial.is_right());
  }
  context().set_stream(nullptr);
}

TEST_F(Gpus, ACapturedCallGivesTheBitsOfADirectOne) {
  const Stream stream;
  context().set_stream(stream.get());
  Trial trial(context());
  for (const Case& test : routes()) {
    trial.prepare(test);
    detail::multiply(context(), trial.product());
    const std::size_t direct = trial.fingerprint();
    trial.reset();
    const Graph graph(stream.get(), [&] { detail::multiply(context(), trial.product()); });
    graph.replay();
    EXPECT_EQ(trial.fingerprint(), direct) << describe(test);
  }
  context().set_stream(nullptr);
}

TEST_F(Gpus, CuttingAProductIntoBlocksChangesNoBit) {
  if (!has_split_engine()) GTEST_SKIP() << "no engine of this GPU packs its operands";
  Trial trial(context());
  for (const ElementType type : {ElementType::Float32, ElementType::Complex32}) {
    Case test = general(type, {2100, 1900, 600});
    test.fill = type == ElementType::Float32 ? Fill::AwkwardLine : Fill::Signed;
    trial.prepare(test);
    context().set_workspace_limit(kDefaultWorkspaceLimit);
    detail::multiply(context(), trial.product());
    const std::size_t whole = trial.fingerprint();

    // Packed operands are no smaller than the originals, so two thirds of their size cannot hold them.
    context().set_workspace_limit((test.m + test.n) * test.k * size_of(type) * 2 / 3);
    EXPECT_TRUE(runs_on(context(), trial.product(), "split"));
    trial.reset();
    detail::multiply(context(), trial.product());
    EXPECT_EQ(trial.fingerprint(), whole) << describe(test);
    EXPECT_TRUE(trial.is_right());
  }
}

TEST_F(Gpus, TheWorkspaceIsKeptUntilItIsReleased) {
  if (!has_split_engine()) GTEST_SKIP() << "no engine of this GPU packs its operands";
  Trial trial(context(), large(ElementType::Float32));
  const auto size_after_a_call = [&] {
    trial.reset();
    detail::multiply(context(), trial.product());
    context().synchronize();
    return context().workspace_size();
  };
  EXPECT_EQ(context().workspace_size(), 0U);
  const std::size_t size = size_after_a_call();
  EXPECT_GT(size, kMebibyte);
  EXPECT_EQ(size_after_a_call(), size);
  context().release_workspace();
  EXPECT_EQ(context().workspace_size(), 0U);
  EXPECT_EQ(size_after_a_call(), size);
  context().set_workspace_limit(0);
  EXPECT_EQ(context().workspace_size(), 0U);
  EXPECT_TRUE(trial.is_right());
}

TEST_F(Gpus, ProductsRunWhileAnotherThreadCaptures) {
  const Stream own;
  const Stream captured;
  context().set_stream(own.get());
  for (const Case& test : routes()) {
    Trial trial(context(), test);
    const Graph graph(captured.get(), [&] {
      std::async(std::launch::async, [&] { detail::multiply(context(), trial.product()); }).get();
    });
    EXPECT_TRUE(trial.is_right());
  }
}

TEST_F(Gpus, LargeProductsTakeNullInputsWithAZeroAlphaOnTheDevice) {
  for (const ElementType type : {ElementType::Float16, ElementType::Float32}) {
    Case test = large(type);
    test.alpha = 0;
    test.scalars_by_address = true;
    Trial trial(context(), test);
    detail::Product product = trial.product();
    product.a.data = product.b.data = nullptr;
    context().backend().multiply(product);
    EXPECT_TRUE(trial.is_right());
  }
}

TEST_F(Gpus, ProductsSucceedWhenMemoryIsFull) {
  std::vector<Trial> trials;
  {
    // CUDA needs memory to load a kernel, so each is loaded first, through another context.
    Context other{Gpu{}};
    for (const Case& test : routes()) trials.emplace_back(context(), test);
    for (const std::size_t limit : {kDefaultWorkspaceLimit, std::size_t{0}}) {
      other.set_workspace_limit(limit);
      for (const Trial& trial : trials) detail::multiply(other, trial.product());
    }
    other.synchronize();
  }
  const auto blocks = hoard();
  EXPECT_THROW(Matrix<float>(context(), 4096, 4096), OutOfMemory);
  for (Trial& trial : trials) {
    trial.reset();
    detail::multiply(context(), trial.product());
    EXPECT_TRUE(trial.is_right());
  }
}

}  // namespace
}  // namespace blasalt::test
