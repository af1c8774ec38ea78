// Set/GetVector and Set/GetMatrix, in all their forms.
#include <limits>

#include "expect.hpp"
#include "handle_fixture.hpp"
#include "support/stream.hpp"

namespace blasalt::test {
namespace {

/// A vector is a matrix of one row, whose leading dimension is its increment.
struct Copy {
  Index rows;
  Index cols;
  Index from_ld;
  Index to_ld;
  Index element_size = sizeof(float);
};

struct Copier {
  const char* name;
  bool is_matrix;
  bool is_async;
  std::function<cublasStatus_t(const Copy&, const void*, void*, cudaStream_t)> call;
};

template <class... Parameters>
Copier copier(const char* name, cublasStatus_t (*function)(Parameters...)) {
  constexpr bool kAsync = (std::is_same_v<Parameters, cudaStream_t> || ...);
  constexpr bool kMatrix = sizeof...(Parameters) == (kAsync ? 8 : 7);
  return {name, kMatrix, kAsync, [function](const Copy& x, const void* from, void* to, cudaStream_t stream) {
            const auto call = [&](auto... shape) {
              if constexpr (kAsync) {
                return function(shape..., x.element_size, from, x.from_ld, to, x.to_ld, stream);
              } else {
                return function(shape..., x.element_size, from, x.from_ld, to, x.to_ld);
              }
            };
            if constexpr (kMatrix) {
              return call(x.rows, x.cols);
            } else {
              return call(x.cols);
            }
          }};
}

#define BLASALT_FORMS(name)                                                                \
  copier(#name, name), copier(#name "_64", name##_64), copier(#name "Async", name##Async), \
      copier(#name "Async_64", name##Async_64)

std::vector<Copier> setters() { return {BLASALT_FORMS(cublasSetVector), BLASALT_FORMS(cublasSetMatrix)}; }
std::vector<Copier> getters() { return {BLASALT_FORMS(cublasGetVector), BLASALT_FORMS(cublasGetMatrix)}; }

const Floats kSource{1, 2, 3, 4, 5, 6, 7, 8};
const Floats kBlank(kSource.size(), -1);

struct Expectation {
  Copy copy;
  cublasStatus_t status;
  Floats target = kBlank;
  bool matrices_only = false;
  bool vectors_only = false;
};

const std::vector<Expectation> kExpectations{
    {{1, 4, 1, 1}, CUBLAS_STATUS_SUCCESS, {1, 2, 3, 4, -1, -1, -1, -1}},
    {{1, 3, 2, 3}, CUBLAS_STATUS_SUCCESS, {1, -1, -1, 3, -1, -1, 5, -1}},
    {{1, 2, 3, 2, sizeof(double)}, CUBLAS_STATUS_SUCCESS, {1, 2, -1, -1, 7, 8, -1, -1}},
    {{1, 3, 1, 2}, CUBLAS_STATUS_SUCCESS, {1, -1, 2, -1, 3, -1, -1, -1}},
    {{1, 3, 2, 1}, CUBLAS_STATUS_SUCCESS, {1, 3, 5, -1, -1, -1, -1, -1}},
    {{1, 0, 1, 1}, CUBLAS_STATUS_SUCCESS},
    {{1, 2, 0, 1}, CUBLAS_STATUS_INVALID_VALUE},
    {{1, 0, 1, -1}, CUBLAS_STATUS_INVALID_VALUE},
    {{1, 2, 1, 1, 0}, CUBLAS_STATUS_INVALID_VALUE},
    {.copy = {1, -1, 1, 1}, .status = CUBLAS_STATUS_MAPPING_ERROR, .vectors_only = true},
    {{2, 3, 2, 2}, CUBLAS_STATUS_SUCCESS, {1, 2, 3, 4, 5, 6, -1, -1}, true},
    {{2, 2, 3, 5}, CUBLAS_STATUS_SUCCESS, {1, 2, -1, -1, -1, 4, 5, -1}, true},
    {{0, 2, 1, 1}, CUBLAS_STATUS_SUCCESS, kBlank, true},
    {{-1, 2, 2, 2}, CUBLAS_STATUS_INVALID_VALUE, kBlank, true},
    {{2, -1, 2, 2}, CUBLAS_STATUS_INVALID_VALUE, kBlank, true},
    {{2, 2, 1, 2}, CUBLAS_STATUS_MAPPING_ERROR, kBlank, true},
    {{2, 2, 2, 1}, CUBLAS_STATUS_MAPPING_ERROR, kBlank, true},
};

class Transfers : public HandleTest {
 protected:
  /// `run` makes the call on a blank target, and returns the status and the target.
  static void check(const std::vector<Copier>& copiers,
                    const std::function<std::pair<cublasStatus_t, Floats>(const Copier&, const Copy&)>& run) {
    for (const Copier& copier : copiers) {
      for (const Expectation& expected : kExpectations) {
        if (copier.is_matrix ? expected.vectors_only : expected.matrices_only) continue;
        ASSERT_EQ(run(copier, expected.copy), std::pair(expected.status, expected.target))
            << copier.name << ", case " << &expected - kExpectations.data();
      }
    }
  }
};
BLASALT_SUITE_ON_BOTH(Transfers);

TEST_P(Transfers, SetLeavesGapsAlone) {
  auto target = holding(context(), kBlank);
  check(setters(), [&](const Copier& copier, const Copy& copy) {
    target.copy_from(kBlank);
    const cublasStatus_t status = copier.call(copy, kSource.data(), target.data(), nullptr);
    return std::pair(status, target.to_host());
  });
}

TEST_P(Transfers, GetLeavesGapsAlone) {
  const auto source = holding(context(), kSource);
  check(getters(), [&](const Copier& copier, const Copy& copy) {
    Floats target = kBlank;
    const cublasStatus_t status = copier.call(copy, source.data(), target.data(), nullptr);
    if (copier.is_async) context().synchronize();
    return std::pair(status, target);
  });
}

TEST_P(Transfers, TakeStridesPastTwoGibibytes) {
  constexpr int kIncrement = (1 << 29U) + 1;
  Vector<float> wide(context(), kIncrement + 1);
  ASSERT_EQ(cublasSetVector(2, sizeof(float), kSource.data(), 1, wide.data(), kIncrement), CUBLAS_STATUS_SUCCESS);
  Floats end(2);
  ASSERT_EQ(cublasGetVector(2, sizeof(float), wide.data() + kIncrement - 1, 1, end.data(), 1), CUBLAS_STATUS_SUCCESS);
  EXPECT_EQ(end, (Floats{0, 2}));
}

TEST_P(Transfers, RefuseNullAndOverflow) {
  Floats target = kBlank;
  const Index enormous = std::numeric_limits<Index>::max() / 2;
  EXPECT_EQ(cublasSetVector(2, sizeof(float), nullptr, 1, target.data(), 1), CUBLAS_STATUS_MAPPING_ERROR);
  EXPECT_EQ(cublasSetVector(2, sizeof(float), kSource.data(), 1, nullptr, 1), CUBLAS_STATUS_MAPPING_ERROR);
  EXPECT_EQ(cublasSetVector_64(2, sizeof(float), kSource.data(), enormous, target.data(), 1),
            CUBLAS_STATUS_INVALID_VALUE);
  EXPECT_EQ(target, kBlank);
}

class TransfersOnGpu : public GpuTest {};

TEST_F(TransfersOnGpu, AsyncFormsQueueOnTheirStream) {
  const auto source = holding(context(), kSource);
  auto relay = holding(context(), kBlank);
  auto target = holding(context(), kBlank);
  std::vector<Copier> copiers = setters();
  for (const Copier& getter : getters()) copiers.push_back(getter);
  for (const Copier& copier : copiers) {
    if (!copier.is_async) continue;
    relay.copy_from(kBlank);
    target.copy_from(kBlank);
    Stream stream;
    stream.hold();
    must(cudaMemcpyAsync(relay.data(), source.data(), kSource.size() * sizeof(float), cudaMemcpyDefault, stream.get()));
    ASSERT_EQ(copier.call({1, source.size(), 1, 1}, relay.data(), target.data(), stream.get()), CUBLAS_STATUS_SUCCESS);
    EXPECT_TRUE(stream.is_held()) << copier.name;
    stream.release();
    must(cudaStreamSynchronize(stream.get()));
    EXPECT_EQ(target.to_host(), kSource) << copier.name;
  }
}

}  // namespace
}  // namespace blasalt::test
