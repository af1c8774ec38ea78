// multiply on views, as users write it, against answers worked out by hand.
#include <bit>
#include <complex>
#include <cuda/std/complex>
#include <cuda/std/mdspan>
#include <limits>
#include <tuple>

#include "expect.hpp"
#include "support/fixture.hpp"

namespace blasalt::test {
namespace {

/// A = [1 2 3; 4 5 6] and B = [7 8; 9 10; 11 12], row after row. Their product is [58 64; 139 154].
class Views : public BackendTest {
 protected:
  [[nodiscard]] Vector<float> rows_of_a() const { return holding<float>(context(), {1, 2, 3, 4, 5, 6}); }
  [[nodiscard]] Vector<float> rows_of_b() const { return holding<float>(context(), {7, 8, 9, 10, 11, 12}); }
  [[nodiscard]] Memory memory() const { return context().memory(); }

  /// With x = (1 + 2i, 3 - i) and y = (2 + i, i): x^T y = 1 + 8i, and x^H y = 3.
  template <class Complex>
  void check_complex_type() {
    const auto x = holding<Complex>(context(), {{1, 2}, {3, -1}});
    const auto y = holding<Complex>(context(), {{2, 1}, {0, 1}});
    Vector<Complex> dots(context(), 3);
    multiply(context(), transposed(x), y, dots.view().segment(0, 1));
    multiply(context(), adjoint(x), y, dots.view().segment(1, 1), {.alpha = Complex{1, 2}});
    multiply(context(), transposed(x), conjugated(y), dots.view().segment(2, 1), {.alpha = 2});
    const std::vector<Complex> host = dots.to_host();
    using Real = std::conditional_t<sizeof(Complex) == sizeof(cuComplex), float, double>;
    const auto* parts = reinterpret_cast<const Real*>(host.data());
    EXPECT_EQ(Floats(parts, parts + 6), (Floats{1, 8, 3, 6, 6, 0}));
  }
};
BLASALT_SUITE_ON_BOTH(Views);

TEST_P(Views, MixRowMajorAndColumnMajor) {
  const auto a = rows_of_a();
  const auto b = rows_of_b();
  Matrix<float> c(context(), 2, 2);
  multiply(context(), row_major(memory(), a.data(), 2, 3), transposed(column_major(memory(), b.data(), 2, 3)), c);
  EXPECT_EQ(c.to_host(), (Floats{58, 139, 64, 154}));
  multiply(context(), row_major(memory(), a.data(), 2, 3), row_major(memory(), b.data(), 3, 2),
           row_major(memory(), c.data(), 2, 2), {.alpha = 2, .beta = -1});
  EXPECT_EQ(c.to_host(), (Floats{58, -11, 214, 154}));
}

TEST_P(Views, UpdateOneBlockOfAMatrixFromTwoOthers) {
  Matrix<float> whole(context(), 3, 3);
  whole.copy_from(Floats{1, 2, 3, 4, 5, 6, 7, 8, 9});
  const MatrixView<float> all = whole.view();
  multiply(context(), all.block(1, 0, 2, 1), all.block(0, 1, 1, 2), all.block(1, 1, 2, 2), {.alpha = -1, .beta = 1});
  EXPECT_EQ(whole.to_host(), (Floats{1, 2, 3, 4, -3, -6, 7, -6, -12}));
}

TEST_P(Views, TakeRowsColumnsAndBackwardVectors) {
  const auto a = rows_of_a();
  const auto b = rows_of_b();
  const auto left = row_major(memory(), a.data(), 2, 3);
  Matrix<float> c(context(), 2, 2);
  multiply(context(), left, row_major(memory(), b.data(), 3, 2).column(1), c.view().row(0));
  multiply(context(), left, vector_view(memory(), b.data() + 4, 3, -2), c.view().row(1));
  EXPECT_EQ(c.to_host(), (Floats{64, 50, 154, 131}));
}

TEST_P(Views, BroadcastAlongAStrideOfZero) {
  const auto a = rows_of_a();
  Vector<float> sums(context(), 2);
  multiply(context(), row_major(memory(), a.data(), 2, 3), vector_view(memory(), a.data() + 1, 3, 0), sums);
  EXPECT_EQ(sums.to_host(), (Floats{12, 30}));
}

TEST_P(Views, TakeMdspans) {
  namespace cs = cuda::std;
  using Extents = cs::dextents<int, 2>;
  const auto a = rows_of_a();
  const auto b = rows_of_b();
  Vector<float> c(context(), 4);
  const auto left = view(memory(), cs::mdspan<const float, Extents>(a.data(), 2, 3));
  multiply(context(), left, view(memory(), cs::mdspan<const float, cs::extents<int, 3, 2>>(b.data())),
           view(memory(), cs::mdspan<float, Extents, cs::layout_left>(c.data(), 2, 2)));
  EXPECT_EQ(c.to_host(), (Floats{58, 139, 64, 154}));
  multiply(context(), left, view(memory(), cs::mdspan<const float, cs::dextents<int, 1>>(b.data(), 3)),
           c.view().segment(2, 2));
  EXPECT_EQ(c.to_host(), (Floats{58, 139, 50, 122}));
}

TEST_P(Views, TakeEverySpellingOfComplex) {
  check_complex_type<std::complex<float>>();
  check_complex_type<cuda::std::complex<double>>();
  check_complex_type<cuComplex>();
}

TEST_P(Views, ShareOneMatrixAcrossABatch) {
  const auto a = rows_of_a();
  const auto b = rows_of_b();
  const auto factors = holding<float>(context(), {2, 0});
  const auto right = row_major(memory(), b.data(), 3, 2);
  Vector<float> c(context(), 4);
  multiply(context(), batch(row_major(memory(), a.data(), 1, 3), 2, 3), right,
           batch(row_major(memory(), c.data(), 1, 2), 2, 2),
           {.alpha = on_device(factors.data()), .beta = on_device(factors.data() + 1)});
  EXPECT_EQ(c.to_host(), (Floats{116, 128, 278, 308}));

  // A double has room for a pointer, and copies keep its bits.
  const auto pointers =
      holding<double>(context(), {std::bit_cast<double>(c.data() + 2), std::bit_cast<double>(c.data())});
  multiply(context(), batch(row_major(memory(), a.data(), 1, 3), 2, 3), right,
           batch(memory(), reinterpret_cast<float* const*>(pointers.data()), 2, 1, 2, 1));
  EXPECT_EQ(c.to_host(), (Floats{139, 154, 58, 64}));
}

TEST_P(Views, MultiplyNamesWhatIsWrongAndWritesNothing) {
  const Floats before(12, 7);
  const auto input = holding(context(), Floats(12, 1));
  auto output = holding(context(), before);
  const auto in = [&](Index rows, Index cols) { return column_major(memory(), input.data(), rows, cols); };
  const auto out = [&](Index rows, Index cols) { return column_major(memory(), output.data(), rows, cols); };
  const auto refused = [&](const char* words, BatchView<const float> a, BatchView<const float> b, BatchView<float> c) {
    EXPECT_TRUE(refuses(words, [&] { multiply(context(), a, b, c); }));
    EXPECT_TRUE(refuses("explain: ", [&] { explain(context(), a, b, c); })) << words;
    EXPECT_EQ(output.to_host(), before) << words;
  };
  const Memory elsewhere = context().is_gpu() ? Memory::Host : Memory::Device;
  float* const null = nullptr;

  refused("multiply: A is 2 x 3 and B is 4 x 2", in(2, 3), in(4, 2), out(2, 2));
  refused("C is 3 x 4, but A is 2 x 3 and B is 3 x 4", in(2, 3), in(3, 4), out(3, 4));
  refused("C is 2 x 3, but", in(2, 3), in(3, 4), out(2, 3));
  refused("C is 3 matrices of 2 x 2, but A is 2 matrices", batch(in(2, 2), 2, 4), in(2, 2), batch(out(2, 2), 3, 4));
  refused("B is 2 matrices", in(2, 2), batch(in(2, 2), 2, 4), out(2, 2));
  refused("A is in", column_major(elsewhere, input.data(), 2, 2), in(2, 2), out(2, 2));
  refused("C is in", in(2, 2), in(2, 2), column_major(elsewhere, output.data(), 2, 2));
  refused("B is null", in(2, 2), column_major(memory(), null, 2, 2), out(2, 2));
  refused("C overlaps A", out(2, 2), in(2, 2), out(2, 2));
  refused("C overlaps B", in(2, 2), out(3, 4).block(1, 1, 2, 2), out(3, 4).block(0, 0, 2, 2));
  refused("overlaps itself", in(2, 2), in(2, 2), strided(memory(), output.data(), 2, 2, 1, 1));
  refused("overlaps itself", in(2, 2), in(2, 2), batch(out(2, 2), 2, 0));

  const Matrix<cuComplex> a(context(), 1, 1);
  Matrix<cuComplex> c(context(), 1, 1);
  EXPECT_TRUE(refuses("C is conjugated", [&] { multiply(context(), a, a, conjugated(c)); }));
}

TEST(ViewMakers, NameWhatIsWrong) {
  constexpr Index kLargest = std::numeric_limits<Index>::max();
  constexpr Memory kHost = Memory::Host;
  Floats storage(12);
  float* data = storage.data();
  const MatrixView<float> matrix = column_major(kHost, data, 3, 4);

  EXPECT_TRUE(refuses("column_major: ld is 2", [&] { column_major(kHost, data, 3, 1, 2); }));
  EXPECT_TRUE(refuses("row_major: ld is 3", [&] { row_major(kHost, data, 1, 4, 3); }));
  EXPECT_TRUE(refuses("batch: ld is 0", [&] { batch(kHost, &data, 1, 0, 0, 0); }));
  EXPECT_TRUE(refuses("2 x -1", [&] { strided(kHost, data, 2, -1, 1, 2); }));
  EXPECT_TRUE(refuses("-1 matrices", [&] { batch(matrix, -1, 12); }));
  EXPECT_TRUE(refuses("overflows", [&] { vector_view(kHost, data, kLargest / 2); }));
  EXPECT_TRUE(refuses("overflows", [&] { vector_view(kHost, data, 2, -kLargest - 1); }));
  EXPECT_TRUE(refuses("overflows", [&] { strided(kHost, data, kLargest, kLargest, 0, 0); }));
  EXPECT_TRUE(refuses("overflows", [&] { batch(matrix, 3, kLargest / 4); }));
  EXPECT_TRUE(refuses("block: 2 rows from 2 on", [&] { std::ignore = matrix.block(2, 0, 2, 1); }));
  EXPECT_TRUE(refuses("columns from 1 on", [&] { std::ignore = matrix.block(0, 1, 1, kLargest); }));
  EXPECT_TRUE(refuses("column: ", [&] { std::ignore = matrix.column(4); }));
  EXPECT_TRUE(refuses("row: ", [&] { std::ignore = matrix.row(-1); }));
  EXPECT_TRUE(refuses("segment: ", [&] { std::ignore = matrix.row(0).segment(3, 2); }));
  EXPECT_TRUE(refuses("address is null", [&] { on_device<float>(nullptr); }));
}

template <class A, class C>
constexpr bool kMultiplies = requires(Context context, A a, C c) { multiply(context, a, a, c); };
static_assert(kMultiplies<MatrixView<const float>, MatrixView<float>>);
static_assert(!kMultiplies<MatrixView<float>, MatrixView<const float>>, "an output must be writable");
static_assert(!kMultiplies<MatrixView<double>, MatrixView<float>>, "the types must agree");

}  // namespace
}  // namespace blasalt::test
