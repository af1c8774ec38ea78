// Calls that other BLAS libraries have got wrong, through the C library.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <complex>

#include "expect.hpp"
#include "handle_fixture.hpp"

namespace blasalt::test {
namespace {

constexpr cublasOperation_t kN = CUBLAS_OP_N;
constexpr cublasStatus_t kSuccess = CUBLAS_STATUS_SUCCESS;
constexpr float kOne = 1;
constexpr float kZero = 0;

class KnownCases : public HandleTest {};
BLASALT_SUITE_ON_BOTH(KnownCases);

TEST_P(KnownCases, SmallHalfProduct) {
  const auto a = holding<Half>(context(), {0, 1, 2, 3, 4, 5});
  const auto b = holding<Half>(context(), {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
  Vector<Half> c(context(), 8);
  const Half one = kOne;
  const Half zero = kZero;
  ASSERT_EQ(cublasHgemm(handle(), kN, kN, 2, 4, 3, &one, a.data(), 2, b.data(), 3, &zero, c.data(), 2), kSuccess);
  const std::vector<Half> result = c.to_host();
  EXPECT_EQ(Floats(result.begin(), result.end()), (Floats{10, 13, 28, 40, 46, 67, 64, 94}));
}

TEST_P(KnownCases, ComplexProductOverwritesNan) {
  const cuComplex one{1, 0};
  const cuComplex zero{0, 0};
  const auto ones = holding(context(), std::vector(4, one));
  auto c = holding(context(), std::vector(4, cuComplex{NAN, NAN}));
  ASSERT_EQ(cublasCgemm(handle(), kN, kN, 2, 2, 2, &one, ones.data(), 2, ones.data(), 2, &zero, c.data(), 2), kSuccess);
  for (const cuComplex entry : c.to_host()) EXPECT_EQ(std::complex(entry.x, entry.y), 2.0F);
}

TEST_P(KnownCases, BatchWithNoDepthIsZeroed) {
  constexpr int kRows = 43200;
  constexpr int kCount = 10;
  const Vector<float> unread(context(), 1);
  auto c = holding(context(), Floats(kRows * kCount, 7));
  ASSERT_EQ(cublasSgemmStridedBatched(handle(), kN, kN, kRows, 1, 0, &kOne, unread.data(), kRows, 0, unread.data(), 1,
                                      0, &kZero, c.data(), kRows, kRows, kCount),
            kSuccess);
  EXPECT_EQ(std::ranges::count(c.to_host(), 0), c.size());
}

TEST_P(KnownCases, IdentityKeepsTheTwelfthBit) {
  constexpr int kCols = 128;
  constexpr float kEntry = 1024.5;
  const auto a = Matrix<float>::identity(context(), 3);
  const auto b = holding(context(), Floats(3 * kCols, kEntry));
  Matrix<float> c(context(), 3, kCols);
  ASSERT_EQ(cublasSgemm(handle(), kN, kN, 3, kCols, 3, &kOne, a.data(), 3, b.data(), 3, &kZero, c.data(), 3), kSuccess);
  EXPECT_EQ(std::ranges::count(c.to_host(), kEntry), c.size());
}

TEST_P(KnownCases, VeryLongSum) {
  using Clock = std::chrono::steady_clock;
  constexpr int kDepth = 8000000;
  // Time for any GPU to read the operands, but not for one chain of eight million additions.
  constexpr double kMostSeconds = 0.005;
  constexpr int kAttempts = 3;
  const double one = 1;
  const double zero = 0;
  const auto ones = holding(context(), std::vector(2 * kDepth, one));
  for (const int m : {1, 2}) {
    Matrix<double> c(context(), m, 2);
    double best = INFINITY;
    for (int attempt = 0; attempt < (context().is_gpu() ? kAttempts : 1); ++attempt) {
      const Clock::time_point start = Clock::now();
      ASSERT_EQ(
          cublasDgemm(handle(), kN, kN, m, 2, kDepth, &one, ones.data(), m, ones.data(), kDepth, &zero, c.data(), m),
          kSuccess);
      context().synchronize();
      best = std::min(best, std::chrono::duration<double>(Clock::now() - start).count());
    }
    EXPECT_EQ(c.to_host(), std::vector<double>(c.size(), kDepth));
    EXPECT_TRUE(!context().is_gpu() || best < kMostSeconds) << "m = " << m << " took " << best << " s";
  }
}

TEST_P(KnownCases, RowMajorDataWithTheOperandsSwapped) {
  const auto a = holding<float>(context(), {1, 2, 3, 4, 5, 6});
  const auto b = holding<float>(context(), {7, 8, 9, 10, 11, 12});
  Vector<float> c(context(), 4);
  ASSERT_EQ(cublasSgemm(handle(), kN, kN, 2, 2, 3, &kOne, b.data(), 2, a.data(), 3, &kZero, c.data(), 2), kSuccess);
  EXPECT_EQ(c.to_host(), (Floats{58, 64, 139, 154}));
}

}  // namespace
}  // namespace blasalt::test
