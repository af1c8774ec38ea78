// Contexts, and the matrices and vectors that own memory in them.
#include <algorithm>
#include <bit>
#include <complex>
#include <limits>
#include <tuple>

#include "expect.hpp"
#include "support/fixture.hpp"

namespace blasalt::test {
namespace {

class Contexts : public BackendTest {};
BLASALT_SUITE_ON_BOTH(Contexts);

TEST_P(Contexts, DescribeTheirDevice) {
  const bool gpu = GetParam() == Device::Gpu;
  const DeviceInfo& device = context().device();
  EXPECT_EQ(context().memory(), gpu ? Memory::Device : Memory::Host);
  EXPECT_EQ(device.index, gpu ? 0 : -1);
  EXPECT_EQ(device.memory_bytes > 0, gpu);
  EXPECT_GT(device.processors, 0);
  EXPECT_FALSE(device.name.empty());
  const Matrix<float> a(context(), 2, 2);
  Matrix<float> c(context(), 2, 2);
  EXPECT_EQ(std::ranges::count(device.engines, explain(context(), a, a, c).engine), 1);
}

TEST_P(Contexts, TheDefaultTakesTheBestDevice) {
  const auto usable = [](const DeviceInfo& gpu) { return !gpu.engines.empty(); };
  EXPECT_EQ(Context().is_gpu(), std::ranges::any_of(gpus(), usable));
}

TEST_P(Contexts, ShareSettingsWithTheirCopiesAlone) {
  Context copy = context();
  const Context other = context().is_gpu() ? Context(Gpu{}) : Context(Cpu{});
  copy.set_math_mode(MathMode::Pedantic);
  copy.set_workspace_limit(123);
  copy.set_stream(cudaStreamPerThread);
  const auto settings = [](const Context& x) { return std::tuple(x.math_mode(), x.workspace_limit(), x.stream()); };
  EXPECT_TRUE(settings(context()) == std::tuple(MathMode::Pedantic, 123U, cudaStreamPerThread));
  EXPECT_TRUE(settings(other) == std::tuple(MathMode::Default, kDefaultWorkspaceLimit, nullptr));
}

TEST_P(Contexts, RefuseAnUnknownMathMode) {
  EXPECT_TRUE(refuses("mode is 9", [&] { context().set_math_mode(std::bit_cast<MathMode>(std::uint8_t{9})); }));
  EXPECT_EQ(context().math_mode(), MathMode::Default);
}

TEST_P(Contexts, StayUsableAfterRunningOutOfMemory) {
  constexpr Index kOrder = Index{1} << 24U;
  const auto a = holding<float>(context(), {1, 2});
  EXPECT_THROW(Matrix<double>(context(), kOrder, kOrder), OutOfMemory);
  Matrix<float> c(context(), 2, 2);
  multiply(context(), a, transposed(a), c);
  EXPECT_EQ(c.to_host(), (Floats{1, 2, 2, 4}));
}

TEST(Devices, AMissingOneIsUnavailable) {
  for (const int index : {-1, 1000}) EXPECT_THROW(Context(Gpu{index}), DeviceUnavailable) << index;
}

class Arrays : public BackendTest {};
BLASALT_SUITE_ON_BOTH(Arrays);

TEST_P(Arrays, StartAsZerosEvenInReusedMemory) {
  holding(context(), Floats(6, 7));
  const Matrix<float> matrix(context(), 2, 3);
  EXPECT_EQ((std::vector{matrix.rows(), matrix.cols(), matrix.ld(), matrix.size()}), (std::vector<Index>{2, 3, 2, 6}));
  EXPECT_EQ(matrix.to_host(), Floats(6, 0));
  EXPECT_EQ(Vector<float>(context(), 3).to_host(), Floats(3, 0));
}

TEST_P(Arrays, MakeTheIdentityInEveryKindOfType) {
  using Complex = std::complex<double>;
  EXPECT_EQ(Matrix<float>::identity(context(), 3).to_host(), (Floats{1, 0, 0, 0, 1, 0, 0, 0, 1}));
  EXPECT_EQ(Matrix<Complex>::identity(context(), 2).to_host(), (std::vector<Complex>{1, 0, 0, 1}));
  const std::vector<Half> halves = Matrix<Half>::identity(context(), 2).to_host();
  EXPECT_EQ(Floats(halves.begin(), halves.end()), (Floats{1, 0, 0, 1}));
}

TEST_P(Arrays, MayBeEmpty) {
  Matrix<float> matrix(context(), 0, 3);
  matrix.copy_from(Floats{});
  EXPECT_EQ(matrix.ld(), 1);
  EXPECT_TRUE(matrix.to_host().empty());
  EXPECT_EQ(Matrix<float>::identity(context(), 0).size(), 0);
}

TEST_P(Arrays, CopyFromAndToAnyHostLayout) {
  const Floats rows{1, 2, 3, -1, 4, 5, 6, -1};
  Matrix<float> matrix(context(), 2, 3);
  matrix.copy_from(row_major(Memory::Host, rows.data(), 2, 3, 4));
  EXPECT_EQ(matrix.to_host(), (Floats{1, 4, 2, 5, 3, 6}));

  Floats padded(9, -1);
  matrix.copy_to(column_major(Memory::Host, padded.data(), 2, 3, 3));
  EXPECT_EQ(padded, (Floats{1, 4, -1, 2, 5, -1, 3, 6, -1}));

  using Complex = std::complex<float>;
  const std::vector<Complex> entries{{1, 2}, {3, 4}};
  Vector<Complex> vector(context(), 2);
  vector.copy_from(conjugated(vector_view(Memory::Host, &entries[1], 2, -1)));
  EXPECT_EQ(vector.to_host(), (std::vector<Complex>{{3, -4}, {1, -2}}));
}

TEST_P(Arrays, MoveTheirMemoryAndKeepTheirContextAlive) {
  auto first = holding<float>(context().is_gpu() ? Context(Gpu{}) : Context(Cpu{}), {1, 2});
  const float* address = first.data();
  Vector<float> second = std::move(first);
  auto third = holding<float>(context(), {3});
  third = std::move(second);
  EXPECT_EQ(third.data(), address);
  EXPECT_EQ(third.to_host(), (Floats{1, 2}));
  EXPECT_EQ(first.size() + second.size(), 0);  // NOLINT(bugprone-use-after-move): that state is documented
}

TEST_P(Arrays, RefuseImpossibleSizesAndCopies) {
  constexpr Index kLargest = std::numeric_limits<Index>::max();
  EXPECT_TRUE(refuses("Matrix: the shape is -1 x 2", [&] { Matrix<float>(context(), -1, 2); }));
  EXPECT_TRUE(refuses("overflows", [&] { Matrix<float>(context(), Index{1} << 31U, Index{1} << 31U); }));
  EXPECT_TRUE(refuses("overflows", [&] { Vector<Half>(context(), kLargest); }));

  Matrix<float> matrix(context(), 2, 3);
  Floats host(7, 1);
  EXPECT_TRUE(refuses("has 7 elements, but this array is 2 x 3", [&] { matrix.copy_from(host); }));
  EXPECT_TRUE(refuses("copy_to: the other side has 7", [&] { matrix.copy_to(host); }));
  EXPECT_TRUE(refuses("is 3 x 2", [&] { matrix.copy_from(column_major(Memory::Host, host.data(), 3, 2)); }));
  EXPECT_TRUE(refuses("in device memory", [&] { matrix.copy_to(column_major(Memory::Device, host.data(), 2, 3)); }));
  EXPECT_EQ(matrix.to_host(), Floats(6, 0));
  EXPECT_EQ(host, Floats(7, 1));
}

}  // namespace
}  // namespace blasalt::test
