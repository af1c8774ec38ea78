// A handle's settings, and the calls that need no handle.
#include <dlfcn.h>

#include <algorithm>
#include <bit>
#include <set>
#include <string>
#include <thread>

#include "cases.hpp"
#include "expect.hpp"
#include "handle_fixture.hpp"
#include "routines.hpp"
#include "support/stream.hpp"
#include "support/trial.hpp"

namespace blasalt::test {
namespace {

constexpr cublasStatus_t kSuccess = CUBLAS_STATUS_SUCCESS;
constexpr cublasStatus_t kInvalid = CUBLAS_STATUS_INVALID_VALUE;
constexpr cublasStatus_t kNoHandle = CUBLAS_STATUS_NOT_INITIALIZED;

void sgemm(cublasHandle_t handle, const Trial& trial) {
  const std::vector<Routine> routines = entry_points(handle);
  std::ranges::find(routines, "cublasSgemm", &Routine::name)->call({trial.test(), trial.product()});
}

class Handle : public HandleTest {
 protected:
  /// The modes 0..last are kept, and no other. A C caller may pass any int.
  template <class Mode>
  void check_modes(cublasStatus_t (*set_mode)(cublasHandle_t, Mode), cublasStatus_t (*get)(cublasHandle_t, Mode*),
                   int last) {
    const auto set = [&](int value) { return set_mode(handle(), std::bit_cast<Mode>(value)); };
    const auto current = [&] {
      Mode mode{};
      return get(handle(), &mode) == kSuccess ? static_cast<int>(mode) : -1;
    };
    EXPECT_EQ(current(), 0);
    for (int value = 0; value <= last; ++value) ASSERT_TRUE(set(value) == kSuccess && current() == value) << value;
    EXPECT_TRUE(set(-1) == kInvalid && set(last + 1) == kInvalid);
    EXPECT_EQ(current(), last);
    EXPECT_EQ(get(handle(), nullptr), kInvalid);
    Mode mode{};
    EXPECT_TRUE(set_mode(nullptr, mode) == kNoHandle && get(nullptr, &mode) == kNoHandle);
  }
};
BLASALT_SUITE_ON_BOTH(Handle);

TEST_P(Handle, KeepsItsPointerMode) { check_modes(cublasSetPointerMode, cublasGetPointerMode, 1); }
TEST_P(Handle, KeepsItsAtomicsMode) { check_modes(cublasSetAtomicsMode, cublasGetAtomicsMode, 1); }
TEST_P(Handle, KeepsItsMathMode) { check_modes(cublasSetMathMode, cublasGetMathMode, 31); }

TEST_P(Handle, KeepsItsStream) {
  cudaStream_t stream = cudaStreamLegacy;
  EXPECT_TRUE(cublasGetStream(handle(), &stream) == kSuccess && stream == nullptr);
  EXPECT_EQ(cublasSetStream(handle(), cudaStreamPerThread), kSuccess);
  EXPECT_TRUE(cublasGetStream(handle(), &stream) == kSuccess && stream == cudaStreamPerThread);
  EXPECT_EQ(cublasGetStream(handle(), nullptr), kInvalid);
  EXPECT_TRUE(cublasSetStream(nullptr, stream) == kNoHandle && cublasGetStream(nullptr, &stream) == kNoHandle);
}

/// Engines differ in their bits, so a match with the C++ interface shows which one a handle's state selects.
TEST_P(Handle, OnlyPedanticMathChangesTheEngine) {
  Trial trial(context(), context().is_gpu() ? large(ElementType::Float32) : general(ElementType::Float32, kTiled));
  const auto bits_of = [&](const std::function<void()>& run) {
    trial.reset();
    run();
    return trial.fingerprint();
  };
  const auto bits_in = [&](MathMode mode) {
    context().set_math_mode(mode);
    return bits_of([&] { detail::multiply(context(), trial.product()); });
  };
  const std::size_t usual = bits_in(MathMode::Default);
  const std::size_t pedantic = bits_in(MathMode::Pedantic);

  Vector<float> workspace(context(), 64);
  ASSERT_EQ(cublasSetWorkspace(handle(), workspace.data() + 4, 16), kSuccess);
  for (const int mode : {2, 3, 18, 1, 0}) {
    ASSERT_EQ(cublasSetMathMode(handle(), static_cast<cublasMath_t>(mode)), kSuccess);
    EXPECT_EQ(bits_of([&] { sgemm(handle(), trial); }), mode == 2 || mode == 18 ? pedantic : usual) << mode;
  }
}

TEST_P(Handle, TakesAnEmptyWorkspace) {
  EXPECT_EQ(cublasSetWorkspace(handle(), nullptr, 0), kSuccess);
  EXPECT_EQ(cublasSetWorkspace(nullptr, nullptr, 0), kNoHandle);
}

TEST_P(Handle, IsSharedByThreads) {
  constexpr int kThreads = 4;
  constexpr int kCalls = 10;
  std::vector<std::jthread> threads;
  threads.reserve(kThreads);
  for (int thread = 0; thread < kThreads; ++thread) {
    threads.emplace_back([this, thread] {
      Case test = general(ElementType::Float32, {9 + thread, 18, 800});
      Trial trial(context());
      for (int call = 0; call < kCalls; ++call, ++test.seed) {
        ASSERT_NO_THROW(trial.prepare(test); sgemm(handle(), trial); ASSERT_TRUE(trial.is_right()));
      }
    });
  }
}

TEST_P(Handle, NeverLoadsCublas) {
  sgemm(handle(), Trial(context(), general(ElementType::Float32, kTiny)));
  EXPECT_EQ(dlopen("libcublas.so.13", RTLD_LAZY | RTLD_NOLOAD), nullptr);
}

class HandleOnGpu : public GpuTest {};

TEST_F(HandleOnGpu, UsesItsStreamAndDestroyWaitsForIt) {
  Trial trial(context(), general(ElementType::Float32, kTiled));
  Stream stream;
  cublasHandle_t handle = nullptr;
  ASSERT_EQ(cublasCreate(&handle), kSuccess);
  ASSERT_EQ(cublasSetStream(handle, stream.get()), kSuccess);
  sgemm(handle, trial);  // loading a kernel may wait for the device
  must(cudaStreamSynchronize(stream.get()));
  trial.withhold();

  stream.hold(std::chrono::milliseconds(50));
  trial.deliver(stream.get());
  sgemm(handle, trial);
  EXPECT_EQ(cublasDestroy(handle), kSuccess);
  EXPECT_TRUE(stream.is_idle());
  EXPECT_TRUE(trial.is_right());
}

TEST_F(HandleOnGpu, OutlivesItsStream) {
  Trial trial(context(), general(ElementType::Float32, kSliced));
  cublasHandle_t handle = nullptr;
  ASSERT_EQ(cublasCreate(&handle), kSuccess);
  {
    const Stream stream;
    ASSERT_EQ(cublasSetStream(handle, stream.get()), kSuccess);
    sgemm(handle, trial);
  }
  EXPECT_EQ(cublasDestroy(handle), kSuccess);
  EXPECT_TRUE(trial.is_right());
}

TEST(CLibrary, CreateNeverFallsBackToTheCpu) {
  if (!gpus().empty()) GTEST_SKIP() << "this machine has a GPU";
  cublasHandle_t handle = nullptr;
  EXPECT_EQ(cublasCreate(&handle), kNoHandle);
  EXPECT_EQ(handle, nullptr);
}

TEST(CLibrary, CreateAndDestroyRefuseNull) {
  EXPECT_EQ(cublasCreate(nullptr), kInvalid);
  EXPECT_EQ(blasaltCreateCpu(nullptr), kInvalid);
  EXPECT_EQ(cublasDestroy(nullptr), kNoHandle);
}

TEST(CLibrary, GivesItsVersionWithoutAHandle) {
  int value = 0;
  EXPECT_TRUE(cublasGetVersion(nullptr, &value) == kSuccess && value == 130100);
  EXPECT_TRUE(cublasGetProperty(MAJOR_VERSION, &value) == kSuccess && value == 13);
  EXPECT_TRUE(cublasGetProperty(MINOR_VERSION, &value) == kSuccess && value == 1);
  EXPECT_TRUE(cublasGetProperty(PATCH_LEVEL, &value) == kSuccess && value == 0);
  EXPECT_EQ(cublasGetProperty(std::bit_cast<libraryPropertyType>(PATCH_LEVEL + 1), &value), kInvalid);
  EXPECT_TRUE(cublasGetVersion(nullptr, nullptr) == kInvalid && cublasGetProperty(MAJOR_VERSION, nullptr) == kInvalid);
  EXPECT_EQ(cublasGetCudartVersion(), std::size_t{CUDART_VERSION});
}

#define BLASALT_NAMED(status) std::pair(status, #status)

TEST(CLibrary, NamesAndExplainsEveryStatus) {
  const auto unknown = std::bit_cast<cublasStatus_t>(2);
  EXPECT_STREQ(cublasGetStatusName(unknown), "unrecognized status");
  std::set<std::string> meanings{cublasGetStatusString(unknown)};
  for (const auto& [status, name] :
       {BLASALT_NAMED(CUBLAS_STATUS_SUCCESS), BLASALT_NAMED(CUBLAS_STATUS_NOT_INITIALIZED),
        BLASALT_NAMED(CUBLAS_STATUS_ALLOC_FAILED), BLASALT_NAMED(CUBLAS_STATUS_INVALID_VALUE),
        BLASALT_NAMED(CUBLAS_STATUS_ARCH_MISMATCH), BLASALT_NAMED(CUBLAS_STATUS_MAPPING_ERROR),
        BLASALT_NAMED(CUBLAS_STATUS_EXECUTION_FAILED), BLASALT_NAMED(CUBLAS_STATUS_INTERNAL_ERROR),
        BLASALT_NAMED(CUBLAS_STATUS_NOT_SUPPORTED), BLASALT_NAMED(CUBLAS_STATUS_LICENSE_ERROR)}) {
    EXPECT_STREQ(cublasGetStatusName(status), name);
    EXPECT_TRUE(meanings.insert(cublasGetStatusString(status)).second) << name;
  }
}

TEST(CLibrary, EachThreadKeepsItsLastError) {
  ASSERT_EQ(cublasGetVersion(nullptr, nullptr), kInvalid);
  std::jthread([] {
    EXPECT_STREQ(blasaltGetLastErrorMessage(), "");
    cublasDestroy(nullptr);
    EXPECT_STREQ(blasaltGetLastErrorMessage(), "cublasDestroy: handle is null");
  }).join();
  int version = 0;
  ASSERT_EQ(cublasGetVersion(nullptr, &version), kSuccess);
  EXPECT_STREQ(blasaltGetLastErrorMessage(), "cublasGetVersion: version is null");
}

}  // namespace
}  // namespace blasalt::test
