// The operations on views. Entries are small whole numbers, so that every answer is exact.
#include <limits>
#include <tuple>

#include "blasalt/blasalt.hpp"
#include "expect.hpp"
#include "formulas.hpp"
#include "support/fixture.hpp"

namespace blasalt::test::formulas {
namespace {

constexpr auto kSymmetric = [](const auto& a) { return symmetric(a, Lower); };
constexpr auto kHermitian = [](const auto& a) { return hermitian(a, Lower); };
constexpr auto kTriangular = [](const auto& a) { return triangular(a, Lower); };
constexpr auto kUnitTriangular = [](const auto& a) { return triangular(a, Lower, Diag::Unit); };

class Operations : public BackendTest {
 protected:
  [[nodiscard]] Matrix<Z> matrix(Index rows, Index cols, const Formula& formula = whole) const {
    Matrix<Z> result(context(), rows, cols);
    result.copy_from(tabulated(rows, cols, formula));
    return result;
  }

  /// Checks the products with A, its transpose, its conjugate and its adjoint.
  void expect_products(const auto& a, const Formula& formula) const {
    const auto expect = [&](const auto& view, const Formula& meaning) {
      Vector<Z> y = holding(context(), ys_);
      multiply(context(), view, holding(context(), xs_).view(), y, {.alpha = 2, .beta = Z(0, 1)});
      const Entries sums = product(meaning, xs_);
      EXPECT_EQ(y.to_host(), tabulated(kOrder, 1, [&](Index i, Index) { return 2.0 * sums[i] + Z(0, 1) * ys_[i]; }));
    };
    expect(a, formula);
    expect(transposed(a), transpose_of(formula));
    expect(conjugated(a), conjugate_of(formula));
    expect(adjoint(a), conjugate_of(transpose_of(formula)));
  }

  void expect_solve_undoes_multiply(const TriangularView<Z>& a, const Formula& formula) const {
    Vector<Z> x = holding(context(), xs_);
    multiply(context(), a, x);
    EXPECT_EQ(x.to_host(), product(formula, xs_));
    solve(context(), a, x);
    EXPECT_EQ(x.to_host(), xs_);
  }

  // NOLINTBEGIN(readability-identifier-naming): the tests are subclasses
  const Entries xs_ = tabulated(kOrder, 1, whole);
  const Entries ys_ = tabulated(kOrder, 1, [](Index i, Index) { return whole(2 * i, 3); });
  // NOLINTEND(readability-identifier-naming)
};
BLASALT_SUITE_ON_BOTH(Operations);

TEST_P(Operations, MultiplyMirroredMatricesInEveryStorage) {
  for (const Storage storage : kStorages) {
    SCOPED_TRACE(static_cast<int>(storage));
    const auto lower = [&](Index i, Index j) { return i - j <= width_of(storage) ? whole(i, j) : 0; };
    Stored a(context(), storage, whole);
    expect_products(a.as(kSymmetric), [&](Index i, Index j) { return i >= j ? lower(i, j) : lower(j, i); });
    expect_products(a.as(kHermitian), [&](Index i, Index j) {
      return i == j ? whole(i, i).real() : i > j ? lower(i, j) : std::conj(lower(j, i));
    });
  }
}

TEST_P(Operations, MultiplyAndSolveTrianglesInEveryStorage) {
  for (const Storage storage : kStorages) {
    for (const bool unit : {false, true}) {
      SCOPED_TRACE(testing::Message() << static_cast<int>(storage) << (unit ? " unit" : ""));
      const Formula formula = [&](Index i, Index j) -> Z {
        if (i == j) return unit ? 1 : Z(0, 2);
        return i > j && i - j <= width_of(storage) && j % 2 == 0 && i % 2 == 1 ? whole(i, j) : 0;  // well conditioned
      };
      Stored stored(context(), storage, [&](Index i, Index j) { return unit && i == j ? kNan : formula(i, j); });
      const TriangularView<Z> a = unit ? stored.as(kUnitTriangular) : stored.as(kTriangular);
      expect_products(a, formula);
      expect_solve_undoes_multiply(a, formula);
      expect_solve_undoes_multiply(conjugated(a), conjugate_of(formula));
      expect_solve_undoes_multiply(transposed(a), transpose_of(formula));
    }
  }
}

TEST_P(Operations, MultiplyGeneralMatricesAndTheirBands) {
  const Matrix<Z> a = matrix(kOrder, kOrder);
  expect_products(a.view(), whole);
  expect_products(band(a, 2, 5), [](Index i, Index j) { return i - j <= 2 && j - i <= 5 ? whole(i, j) : 0; });
  expect_products(band(a, 30, 99), [](Index i, Index j) { return i - j <= 30 ? whole(i, j) : 0; });
  expect_products(band_storage(a.view().block(0, 0, 4, kOrder), kOrder, 1),
                  [](Index i, Index j) { return i - j <= 2 && j - i <= 1 ? whole(1 + i - j, j) : 0; });
}

TEST_P(Operations, MultiplyWithoutColumnsStillScales) {
  const Matrix<float> a(context(), 2, 0);
  const Vector<float> x(context(), 0);
  Vector<float> y = holding<float>(context(), {1, 2});
  multiply(context(), a, x, y, {.beta = 3});
  EXPECT_EQ(y.to_host(), (Floats{3, 6}));
}

TEST_P(Operations, ExplainTheWayThatAVectorTakes) {
  const auto details = [&]<class T>(std::type_identity<T>) {
    Matrix<T> a(context(), 4, 4);
    Matrix<T> c(context(), 4, 1);
    return explain(context(), a, a.view().column(0), c.view().column(0)).details;
  };
  EXPECT_NE(details(std::type_identity<float>{}).find("matrix-vector"), std::string::npos);
  EXPECT_EQ(details(std::type_identity<Half>{}).find("matrix-vector"), std::string::npos);
}

TEST_P(Operations, MultiplyByADiagonal) {
  const Vector<Z> d = holding(context(), xs_);
  Matrix<Z> a = matrix(kOrder, 3);
  Matrix<Z> c(context(), 3, kOrder);
  multiply(context(), transposed(a), adjoint(diagonal(d)), c);
  EXPECT_EQ(c.to_host(), tabulated(3, kOrder, [&](Index i, Index j) { return whole(j, i) * std::conj(xs_[j]); }));
  multiply(context(), transposed(a), diagonal(d), transposed(a));
  multiply(context(), diagonal(d), a, a);
  EXPECT_EQ(a.to_host(), tabulated(kOrder, 3, [&](Index i, Index j) { return xs_[i] * xs_[i] * whole(i, j); }));
}

TEST_P(Operations, UpdateMirroredMatricesInEveryStorage) {
  const Vector<Z> x = holding(context(), xs_);
  const Vector<Z> y = holding(context(), ys_);
  const Z alpha(1, 2);
  for (const Storage storage : {Storage::ByColumns, Storage::ByRows, Storage::Scattered, Storage::Packed}) {
    SCOPED_TRACE(static_cast<int>(storage));
    Stored s(context(), storage, whole);
    rank_one_update(context(), x, s.as(kSymmetric), alpha);
    rank_two_update(context(), x, y, s.as(kSymmetric));
    EXPECT_TRUE(s.holds(
        [&](Index i, Index j) { return whole(i, j) + alpha * xs_[i] * xs_[j] + xs_[i] * ys_[j] + ys_[i] * xs_[j]; }));

    Stored h(context(), storage, whole);
    rank_one_update(context(), x, h.as(kHermitian), 3);
    rank_two_update(context(), x, y, h.as(kHermitian), alpha);
    EXPECT_TRUE(h.holds([&](Index i, Index j) {
      const Z sum = whole(i, j) + 3.0 * xs_[i] * std::conj(xs_[j]) + alpha * xs_[i] * std::conj(ys_[j]) +
                    std::conj(alpha * xs_[j]) * ys_[i];
      return i == j ? sum.real() : sum;
    }));
  }
}

TEST_P(Operations, UpdateGeneralMatrices) {
  const Vector<Z> x = holding(context(), xs_);
  const Vector<Z> y = holding<Z>(context(), {{1, 2}, {3, -1}});
  Matrix<Z> a = matrix(kOrder, 2);
  rank_one_update(context(), x, conjugated(y), a, 2);
  rank_one_update(context(), y, conjugated(x), transposed(a));
  const Entries ys = y.to_host();
  EXPECT_EQ(a.to_host(), tabulated(kOrder, 2, [&](Index i, Index j) {
              return whole(i, j) + 2.0 * xs_[i] * std::conj(ys[j]) + std::conj(xs_[i]) * ys[j];
            }));
}

TEST_P(Operations, CopyBetweenStorages) {
  const Formula zero = [](Index, Index) { return 0; };
  Matrix<Z> full = matrix(kOrder, kOrder);
  for (const Storage storage : kStorages) {
    SCOPED_TRACE(static_cast<int>(storage));
    const auto source = band(full, width_of(storage), width_of(storage));
    Stored stored(context(), storage, zero);
    copy(context(), triangular(source, Lower), stored.as(kTriangular));
    EXPECT_TRUE(stored.holds(whole));

    Matrix<Z> upper(context(), kOrder, kOrder);
    copy(context(), stored.as(kHermitian), hermitian(band(upper, 0, width_of(storage)), Upper));
    EXPECT_EQ(upper.to_host(), tabulated(kOrder, kOrder, [&](Index i, Index j) {
                return i <= j && j - i <= width_of(storage) ? std::conj(whole(j, i)) : 0;
              }));
  }
}

TEST_P(Operations, CopyAndAddMatricesInAnyLayout) {
  constexpr Index kRows = 150;
  const Matrix<Z> a = matrix(5, kRows);
  Matrix<Z> c(context(), kRows, 5);
  copy(context(), adjoint(a), c);
  EXPECT_EQ(c.to_host(), tabulated(kRows, 5, conjugate_of(transpose_of(whole))));
  add(context(), a, transposed(c), transposed(c), {.alpha = 2});
  EXPECT_EQ(c.to_host(),
            tabulated(kRows, 5, [](Index i, Index j) { return 2.0 * whole(j, i) + std::conj(whole(j, i)); }));
  add(context(), adjoint(a), c, c, {.alpha = Z(0, 1), .beta = 0});
  EXPECT_EQ(c.to_host(), tabulated(kRows, 5, [](Index i, Index j) { return Z(0, 1) * std::conj(whole(j, i)); }));
}

TEST_P(Operations, MapVectors) {
  Vector<float> x = holding<float>(context(), {1, 2, 3});
  Vector<float> y(context(), 3);
  copy(context(), vector_view(context().memory(), x.data() + 2, 3, -1), y);
  add(context(), x, y, 2);
  EXPECT_EQ(y.to_host(), (Floats{5, 6, 7}));
  scale(context(), y, on_device(x.data() + 1));
  swap(context(), x, y);
  rotate(context(), x, y, 2, 3);
  EXPECT_EQ(x.to_host(), (Floats{23, 30, 37}));
  EXPECT_EQ(y.to_host(), (Floats{-28, -32, -36}));
}

TEST_P(Operations, ScaleComplexEntriesByARealFactorPartByPart) {
  constexpr double kInf = std::numeric_limits<double>::infinity();
  Vector<Z> x = holding<Z>(context(), {{kInf, 1}, {2, 3}});
  scale(context(), x, 2);
  scale(context(), x.view().segment(1, 1), Z(0, 1));
  EXPECT_EQ(x.to_host(), (Entries{{kInf, 2}, {-6, 4}}));
}

TEST_P(Operations, ReduceVectors) {
  const Vector<Z> x = holding<Z>(context(), {{1, 2}, {0, -4}, {2, 0}});
  EXPECT_EQ(dot(context(), x, x), Z(-15, 4));
  EXPECT_EQ(dot(context(), x, conjugated(x)), Z(25, 0));
  EXPECT_DOUBLE_EQ(norm(context(), x), 5);
  EXPECT_EQ(absolute_sum(context(), vector_view(context().memory(), x.data(), 4, 0)), 12);
  EXPECT_EQ(place_of_largest(context(), x), 1);
  EXPECT_EQ(place_of_smallest(context(), vector_view(context().memory(), x.data() + 2, 3, -1)), 0);

  Vector<double> result(context(), 1);
  absolute_sum(context(), x, device_pointer(result.data()));
  EXPECT_EQ(result.to_host().front(), 9);
}

TEST_P(Operations, RefuseWrongShapesAndNameBoth) {
  Context& on = context();
  Matrix<Z> a = matrix(3, 3);
  Matrix<Z> wide = matrix(3, 4);
  Vector<Z> x(on, 3);
  Vector<Z> y(on, 4);
  EXPECT_TRUE(refuses("A is 3 x 3 and B is 4 x 1", [&] { multiply(on, symmetric(a, Lower), y, x); }));
  EXPECT_TRUE(refuses("solve: A is 3 x 3 and x is 4 x 1", [&] { solve(on, triangular(a, Upper), y); }));
  EXPECT_TRUE(refuses("D is 4 x 4 and A is 3 x 3", [&] { multiply(on, diagonal(y), a, a); }));
  EXPECT_TRUE(refuses("A is 3 x 3, but the update is 3 x 4", [&] { rank_one_update(on, x, y, a); }));
  EXPECT_TRUE(refuses("copy: A is 3 x 4, but C is 3 x 3", [&] { copy(on, wide, a); }));
  EXPECT_TRUE(refuses("add: B is 3 x 4, but C is 3 x 3", [&] { add(on, a, wide, a); }));
  EXPECT_TRUE(refuses("swap: x is 3 x 1, but y is 4 x 1", [&] { swap(on, x, y); }));
  EXPECT_TRUE(refuses("dot: x is 3 x 1, but y is 4 x 1", [&] { std::ignore = dot(on, x, y); }));
  EXPECT_TRUE(refuses("x is empty", [&] { std::ignore = place_of_largest(on, x.view().segment(0, 0)); }));
  EXPECT_TRUE(refuses("hermitian: the matrix is 3 x 4", [&] { hermitian(wide, Lower); }));
  EXPECT_TRUE(refuses("has 4 entries, but a triangle of order 2 has 3", [&] { packed(y, 2); }));
  EXPECT_TRUE(refuses("the main diagonal and 3 above", [&] { band_storage(a, 3, 3); }));
  EXPECT_TRUE(refuses("below is -1", [&] { band(a, -1, 0); }));
  EXPECT_TRUE(refuses("A is a band", [&] { rank_one_update(on, x, symmetric(band(a, 1, 1), Lower)); }));
  EXPECT_TRUE(refuses("but C stores 0 and 2", [&] { copy(on, triangular(a, Lower), triangular(a, Upper)); }));
  EXPECT_TRUE(refuses("unit diagonal", [&] { copy(on, kUnitTriangular(a.view()), kTriangular(a.view())); }));
  EXPECT_EQ(a.to_host(), tabulated(3, 3, whole));
}

TEST_P(Operations, RefuseOutputsThatOverlapOrAreConjugated) {
  Context& on = context();
  Matrix<Z> a = matrix(3, 3);
  Vector<Z> x(on, 3);
  const VectorView<Z> row = a.view().row(1);
  EXPECT_TRUE(refuses("C overlaps B", [&] { multiply(on, symmetric(a, Lower), x, x); }));
  EXPECT_TRUE(refuses("x overlaps A", [&] { solve(on, triangular(a, Lower), row); }));
  EXPECT_TRUE(refuses("x overlaps A", [&] { multiply(on, triangular(packed(x, 2), Lower), x.view().segment(1, 2)); }));
  EXPECT_TRUE(refuses("A overlaps y", [&] { rank_one_update(on, x, row, a); }));
  EXPECT_TRUE(refuses("C overlaps A", [&] { copy(on, transposed(a), a); }));
  EXPECT_TRUE(refuses("C overlaps A", [&] { copy(on, vector_view(on.memory(), x.data() + 2, 3, -1), x); }));
  EXPECT_TRUE(refuses("y overlaps x", [&] { rotate(on, row, a.view().column(2), 0, 1); }));
  EXPECT_TRUE(refuses("overlaps itself", [&] { scale(on, vector_view(on.memory(), a.data(), 3, 0), 2); }));
  EXPECT_TRUE(refuses("A is conjugated", [&] { rank_one_update(on, x, adjoint(hermitian(a, Lower))); }));
  EXPECT_EQ(a.to_host(), tabulated(3, 3, whole));
}

template <class A, class X>
concept Solvable = requires(const Context& context, A a, X x) { solve(context, a, x); };

static_assert(Solvable<TriangularView<const float>, VectorView<float>>);
static_assert(!Solvable<TriangularView<float>, MatrixView<float>>);
static_assert(!Solvable<TriangularView<float>, VectorView<const float>>);
static_assert(!Solvable<TriangularView<float>, VectorView<double>>);
static_assert(!Solvable<BandView<float>, VectorView<float>>);

}  // namespace
}  // namespace blasalt::test::formulas
