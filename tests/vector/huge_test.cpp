// Vectors and matrices past 2^31 elements.
#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

#include "expect.hpp"
#include "handle_fixture.hpp"
#include "support/stream.hpp"

namespace blasalt::test {
namespace {

constexpr cublasStatus_t kSuccess = CUBLAS_STATUS_SUCCESS;
constexpr Index kPast = Index{1} << 31U;
constexpr Index kLength = kPast + 4099;
constexpr float kOne = 1;
constexpr float kZero = 0;

/// Has one vector, long enough for any test here.
class GpuHuge : public GpuTest {
 protected:
  static constexpr int kRows = 65133;
  static constexpr int kCols = 35783;

  void SetUp() override {
    GpuTest::SetUp();
    if (IsSkipped()) return;
    handle_ = make_handle(context());
    try {
      memory_ = std::make_unique<Vector<float>>(context(), Index{kRows} * kCols);
    } catch (const OutOfMemory& error) {
      GTEST_SKIP() << error.what();
    }
  }

  [[nodiscard]] cublasHandle_t handle() const { return handle_.get(); }
  [[nodiscard]] float* data() { return memory_->data(); }

  void set(Index place, float value) { must(cudaMemcpy(data() + place, &value, sizeof(value), cudaMemcpyDefault)); }

  [[nodiscard]] float get(Index place) {
    float value = 0;
    must(cudaMemcpy(&value, data() + place, sizeof(value), cudaMemcpyDefault));
    return value;
  }

  void fill_with_ones() {
    set(0, 1);
    for (Index done = 1; done < memory_->size(); done *= 2) {
      must(
          cudaMemcpy(data() + done, data(), std::min(done, memory_->size() - done) * sizeof(float), cudaMemcpyDefault));
    }
  }

  /// The places of the largest and the smallest of the first `length`.
  [[nodiscard]] std::pair<Index, Index> extremes(Index length) {
    std::pair<Index, Index> places;
    EXPECT_EQ(cublasIsamax_64(handle(), length, data(), 1, &places.first), kSuccess);
    EXPECT_EQ(cublasIsamin_64(handle(), length, data(), 1, &places.second), kSuccess);
    return places;
  }

 private:
  OwnedHandle handle_;
  std::unique_ptr<Vector<float>> memory_;
};

TEST_F(GpuHuge, ReductionsReachTheEnd) {
  set(5, 3);
  set(kPast + 1, -4);
  set(kLength - 1, 12);
  set(kLength, NAN);
  float result = 0;
  EXPECT_EQ(cublasSasum_64(handle(), kLength, data(), 1, &result), kSuccess);
  EXPECT_EQ(result, 19);
  EXPECT_EQ(cublasSnrm2_64(handle(), kLength, data(), 1, &result), kSuccess);
  EXPECT_FLOAT_EQ(result, 13);
  EXPECT_EQ(cublasSdot_64(handle(), kLength, data(), 1, data(), 1, &result), kSuccess);
  EXPECT_EQ(result, 169);
  // Three entries, whose offsets are too large for the ints that describe them.
  EXPECT_EQ(cublasSasum(handle(), 3, data(), (kLength - 1) / 2, &result), kSuccess);
  EXPECT_EQ(result, 12);

  fill_with_ones();
  set(kPast + 7, -2);
  set(kLength - 1, 0.5);
  EXPECT_EQ(extremes(kLength), std::pair(kPast + 8, kLength));
  EXPECT_EQ(cublasSasum_64(handle(), kLength, data(), 1, &result), kSuccess);
  EXPECT_NEAR(result, kLength, 1e-6 * kLength);
}

TEST_F(GpuHuge, MapsReachTheEnd) {
  fill_with_ones();
  const float three = 3;
  ASSERT_EQ(cublasSscal_64(handle(), kLength, &three, data(), 1), kSuccess);
  EXPECT_EQ(get(0), 3);
  EXPECT_EQ(extremes(kLength + 1), std::pair(Index{1}, kLength + 1));

  const auto two = holding<float>(context(), {2});
  ASSERT_EQ(cublasSaxpy_64(handle(), kLength, &three, two.data(), 0, data(), -1), kSuccess);
  EXPECT_EQ(get(kLength - 1), 9);
  EXPECT_EQ(get(kLength), 1);
  EXPECT_EQ(extremes(kLength), std::pair(Index{1}, Index{1}));
}

TEST_F(GpuHuge, GemvAndGerOnOnes) {
  fill_with_ones();
  const auto x = holding(context(), Floats(kRows, 1));
  auto y = holding(context(), Floats(kRows, NAN));
  const auto count_of = [&](cublasOperation_t op, float expected) {
    EXPECT_EQ(cublasSgemv(handle(), op, kRows, kCols, &kOne, data(), kRows, x.data(), 1, &kZero, y.data(), 1),
              kSuccess);
    return std::ranges::count(y.to_host(), expected);
  };
  EXPECT_EQ(count_of(CUBLAS_OP_T, kRows), kCols);
  ASSERT_EQ(cublasSger(handle(), kRows, kCols, &kOne, x.data(), 1, x.data(), 1, data(), kRows), kSuccess);
  EXPECT_EQ(count_of(CUBLAS_OP_N, 2 * kCols), kRows);
}

TEST_F(GpuHuge, PackedTrianglesOfOnes) {
  constexpr int kOrder = 66001;
  static_assert(Index{kOrder} * (kOrder + 1) / 2 > kPast);
  fill_with_ones();
  const Floats ones(kOrder, 1);
  Floats rising(kOrder);
  std::iota(rising.begin(), rising.end(), 1.0f);
  auto x = holding(context(), ones);
  Vector<float> y(context(), kOrder);
  for (const cublasFillMode_t uplo : {CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER}) {
    const cublasOperation_t op = uplo == CUBLAS_FILL_MODE_LOWER ? CUBLAS_OP_N : CUBLAS_OP_T;
    ASSERT_EQ(cublasStpmv(handle(), uplo, op, CUBLAS_DIAG_NON_UNIT, kOrder, data(), x.data(), 1), kSuccess);
    EXPECT_TRUE(x.to_host() == rising) << "tpmv, uplo " << uplo;
    x.copy_from(rising);
    ASSERT_EQ(cublasStpsv(handle(), uplo, op, CUBLAS_DIAG_NON_UNIT, kOrder, data(), x.data(), 1), kSuccess);
    EXPECT_TRUE(x.to_host() == ones) << "tpsv, uplo " << uplo;
    x.copy_from(ones);
  }
  ASSERT_EQ(cublasSspr(handle(), CUBLAS_FILL_MODE_LOWER, kOrder, &kOne, x.data(), 1, data()), kSuccess);
  ASSERT_EQ(cublasSspmv(handle(), CUBLAS_FILL_MODE_UPPER, kOrder, &kOne, data(), x.data(), 1, &kZero, y.data(), 1),
            kSuccess);
  EXPECT_EQ(std::ranges::count(y.to_host(), 2 * kOrder), kOrder);
}

}  // namespace
}  // namespace blasalt::test
