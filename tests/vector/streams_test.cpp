// Every routine on streams, in graphs, and from several threads.
#include <algorithm>
#include <future>

#include "blasalt/matrix.hpp"
#include "handle_fixture.hpp"
#include "support/graph.hpp"
#include "vector/trial.hpp"

namespace blasalt::test {
namespace {

constexpr cublasStatus_t kSuccess = CUBLAS_STATUS_SUCCESS;

/// Two for each routine, and none that the host must wait for.
std::vector<VectorCase> queued_cases() {
  std::vector<VectorCase> cases;
  for (const Routine& routine : catalogue::routines()) {
    for (const Index variant : {0, 3}) {
      cases.emplace_back(spread_case(routine, variant)).device_scalars = variant == 0 || routine.has(Slot::Result);
    }
  }
  return cases;
}

class GpuStreams : public GpuTest {
 protected:
  [[nodiscard]] OwnedHandle handle_on(const Stream& stream) const {
    OwnedHandle handle = make_handle(context());
    EXPECT_EQ(cublasSetStream(handle.get(), stream.get()), kSuccess);
    return handle;
  }
};

TEST_F(GpuStreams, CallsQueueOnTheHandlesStreamAndReturnAtOnce) {
  Stream stream;
  const OwnedHandle handle = handle_on(stream);
  VectorTrial trial(true, stream.get());
  for (const VectorCase& test : queued_cases()) {
    trial.prepare(test);
    EXPECT_EQ(trial.run(handle.get()), kSuccess) << describe(test);  // loading a kernel may wait for the device
    trial.withhold();

    stream.hold();
    trial.reset();
    trial.run(handle.get());
    EXPECT_TRUE(stream.is_held()) << describe(test);
    stream.release();
    EXPECT_TRUE(trial.is_right());
  }
}

TEST_F(GpuStreams, AHostResultWaitsForTheHandlesStream) {
  Stream stream;
  const OwnedHandle handle = handle_on(stream);
  VectorTrial trial(true, stream.get());
  for (const Routine& routine : catalogue::routines()) {
    if (!routine.has(Slot::Result)) continue;
    trial.prepare(spread_case(routine, 0));
    trial.withhold();
    stream.hold(std::chrono::milliseconds(5));
    trial.reset();
    EXPECT_EQ(trial.run(handle.get()), kSuccess) << routine.name;
    EXPECT_TRUE(trial.is_right());
  }
}

TEST_F(GpuStreams, AHandlesFirstCallCanBeCapturedAndReplayed) {
  const Stream stream;
  VectorTrial trial(true, stream.get());
  for (VectorCase test : queued_cases()) {
    const OwnedHandle handle = handle_on(stream);
    trial.prepare(test);
    const Graph graph(stream.get(), [&] { EXPECT_EQ(trial.run(handle.get()), kSuccess) << describe(test); });
    EXPECT_TRUE(trial.is_untouched()) << describe(test);
    graph.replay();
    EXPECT_TRUE(trial.is_right());

    // A replay reads new operands and device scalars, and gives the bits of a direct call.
    ++test.seed;
    if (test.device_scalars) std::swap(test.alpha, test.beta);
    trial.prepare(test);
    EXPECT_EQ(trial.run(handle.get()), kSuccess) << describe(test);
    const std::size_t direct = trial.fingerprint();
    trial.reset();
    graph.replay();
    EXPECT_EQ(trial.fingerprint(), direct) << describe(test);
    EXPECT_TRUE(trial.is_right());
  }
}

TEST_F(GpuStreams, TwoStreamsOfOneHandleNeverShareScratchMemory) {
  std::array<Stream, 2> streams;
  const OwnedHandle handle = make_handle(context());
  std::array trials{VectorTrial(true, streams[0].get()), VectorTrial(true, streams[1].get())};
  for (VectorCase test : queued_cases()) {
    for (VectorTrial& trial : trials) {
      ++test.seed;
      trial.prepare(test);
    }
    for (Stream& stream : streams) stream.hold(std::chrono::milliseconds(1));
    for (std::size_t i = 0; i < streams.size(); ++i) {
      cublasSetStream(handle.get(), streams[i].get());
      EXPECT_EQ(trials[i].run(handle.get()), kSuccess) << describe(test);
    }
    must(cudaDeviceSynchronize());
    for (VectorTrial& trial : trials) EXPECT_TRUE(trial.is_right());
  }
}

TEST_F(GpuStreams, SolvesFinishWhileOtherStreamsKeepTheGpuFull) {
  constexpr int kOrder = 4096;
  constexpr int kProducts = 4;
  constexpr auto kPatience = std::chrono::seconds(20);
  const Stream busy;
  const OwnedHandle load = handle_on(busy);
  const Matrix<double> a(context(), kOrder, kOrder);
  Matrix<double> c(context(), kOrder, kOrder);
  context().synchronize();
  const double one = 1;

  std::array<Stream, 3> streams;
  const OwnedHandle handle = make_handle(context());
  std::vector<VectorTrial> trials;
  trials.reserve(streams.size());
  for (const Stream& stream : streams) trials.emplace_back(true, stream.get());
  const std::array<std::pair<const char*, Sizes>, 3> solves{
      {{"trsv", {2500}}, {"tpsv", {2500}}, {"tbsv", {40000, 40000, 90}}}};
  for (Index flags = 0; flags < 4; ++flags) {
    for (std::size_t i = 0; i < trials.size(); ++i) {
      trials[i].prepare(
          plain_case(catalogue::routine_named(solves[i].first), ElementType::Float32, solves[i].second, flags));
    }
    must(cudaDeviceSynchronize());
    for (int product = 0; product < kProducts; ++product) {
      ASSERT_EQ(cublasDgemm(load.get(), CUBLAS_OP_N, CUBLAS_OP_N, kOrder, kOrder, kOrder, &one, a.data(), kOrder,
                            a.data(), kOrder, &one, c.data(), kOrder),
                kSuccess);
    }
    for (std::size_t i = 0; i < trials.size(); ++i) {
      cublasSetStream(handle.get(), streams[i].get());
      ASSERT_EQ(trials[i].run(handle.get()), kSuccess);
    }
    const auto deadline = std::chrono::steady_clock::now() + kPatience;
    while (!std::ranges::all_of(streams, &Stream::is_idle)) {
      if (std::chrono::steady_clock::now() < deadline) continue;
      ADD_FAILURE() << "a solve has not finished";
      std::_Exit(EXIT_FAILURE);  // every destructor would wait for it
    }
    for (VectorTrial& trial : trials) EXPECT_TRUE(trial.is_right());
  }
}

class Threads : public HandleTest {};
BLASALT_SUITE_ON_BOTH(Threads);

TEST_P(Threads, ShareAHandle) {
  constexpr Index kThreads = 4;
  constexpr int kRepeats = 3;
  const bool on_gpu = context().is_gpu();
  const auto work = [&](Index thread) {
    VectorTrial trial(on_gpu);
    for (const Routine& routine : catalogue::routines()) {
      trial.prepare(spread_case(routine, thread));
      for (int repeat = 0; repeat < kRepeats; ++repeat) {
        trial.reset();
        EXPECT_EQ(trial.run(handle()), kSuccess) << routine.name;
      }
      EXPECT_TRUE(trial.is_right());
    }
  };
  std::array<std::future<void>, kThreads> threads;
  for (Index thread = 0; thread < kThreads; ++thread) threads[thread] = std::async(std::launch::async, work, thread);
  for (std::future<void>& thread : threads) thread.get();
}

}  // namespace
}  // namespace blasalt::test
