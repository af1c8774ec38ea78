// Special values and special calls, whose answers are given here rather than by the reference.
#include <cmath>
#include <limits>

#include "expect.hpp"
#include "handle_fixture.hpp"
#include "vector/numbers.hpp"
#include "vector/trial.hpp"

namespace blasalt::test {
namespace {

using catalogue::routine_named;
using catalogue::word_of;
using enum Slot;

constexpr cublasStatus_t kSuccess = CUBLAS_STATUS_SUCCESS;
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kInf = std::numeric_limits<double>::infinity();
constexpr std::array kVectorTypes{ElementType::Float32, ElementType::Float64, ElementType::Complex32,
                                  ElementType::Complex64};
/// Within one warp, and across many blocks.
constexpr std::array<Index, 2> kLengths{9, 70001};

/// `length` copies of `usual`, but for the given places, which count from 1.
Values mostly(Value usual, Index length, const std::vector<std::pair<Index, Value>>& others = {}) {
  Values values(length, usual);
  for (const auto& [place, value] : others) values.at(place - 1) = value;
  return values;
}

class Contract : public HandleTest {
 protected:
  /// The host result of a reduction of one vector.
  double reduce(const char* name, ElementType type, const Values& values) {
    Numbers x(context(), type, values);
    Invocation call = plain_case(routine_named(name), type, {std::ssize(values)}).call;
    std::array<int, 2> result{};
    call[X] = word_of(x.at());
    call[Result] = word_of(result.data());
    EXPECT_EQ(invoke(handle(), call), kSuccess);
    return call.routine->finds_a_place() ? result[0] : load(call.storage(Result).type, result.data()).real();
  }

  /// Runs `check` for each type and length, and names them in a failure.
  static void for_each_vector(const std::function<void(ElementType, Index)>& check) {
    for (const ElementType type : kVectorTypes) {
      for (const Index n : kLengths) {
        SCOPED_TRACE(letter_of(type) + (" n=" + std::to_string(n)));
        check(type, n);
      }
    }
  }
};
BLASALT_SUITE_ON_BOTH(Contract);

TEST_P(Contract, PlacesTakeTheEarliestTie) {
  EXPECT_EQ(reduce("iamax", ElementType::Float32, {1, -5, 5, 2}), 2);
  for_each_vector([&](ElementType type, Index n) {
    const Values values = mostly(2, n, {{n / 3, -5}, {n / 2, -1}, {n - 2, 5}, {n - 1, 1}, {n, 5}});
    EXPECT_EQ(reduce("iamax", type, values), n / 3);
    EXPECT_EQ(reduce("iamin", type, values), n / 2);
    for (const char* name : {"iamax", "iamin"}) {
      for (const double all : {0.0, kInf}) EXPECT_EQ(reduce(name, type, mostly(all, n)), 1) << name << ' ' << all;
    }
  });
}

TEST_P(Contract, PlacesPassOverNan) {
  for_each_vector([&](ElementType type, Index n) {
    const Values values = mostly(2, n, {{1, kNan}, {3, kNan}, {n - 2, 7}, {n - 1, 1}, {n, kNan}});
    EXPECT_EQ(reduce("iamax", type, values), n - 2);
    EXPECT_EQ(reduce("iamin", type, values), n - 1);
    for (const char* name : {"iamax", "iamin"}) {
      EXPECT_EQ(reduce(name, type, mostly(kNan, n)), 1) << name;
      for (const double only : {0.0, kInf}) {
        EXPECT_EQ(reduce(name, type, mostly(kNan, n, {{n - 1, only}})), n - 1) << name << ' ' << only;
      }
    }
  });
}

TEST_P(Contract, ComplexMagnitudesAddTheParts) {
  for (const ElementType type : {ElementType::Complex32, ElementType::Complex64}) {
    const Values values{{9, kNan}, {0, -5}, {3, -3}};
    EXPECT_EQ(reduce("iamax", type, values), 3);
    EXPECT_EQ(reduce("iamin", type, values), 2);
    EXPECT_EQ(reduce("asum", type, {{0, -5}, {3, -3}}), 11);
  }
}

TEST_P(Contract, NormNeitherOverflowsNorUnderflows) {
  for_each_vector([&](ElementType type, Index n) {
    const bool single = is_single(type);
    const int top = single ? std::numeric_limits<float>::max_exponent : std::numeric_limits<double>::max_exponent;
    const int digits = single ? std::numeric_limits<float>::digits : std::numeric_limits<double>::digits;
    const auto expect_norm = [&](const Values& values, double norm, int exponent) {
      const double scaled = std::ldexp(reduce("nrm2", type, values), -exponent);
      EXPECT_NEAR(scaled, norm, std::ldexp(norm, 3 - digits)) << "at 2^" << exponent;
    };
    // From the top of the range, past where squares leave it, down to the least subnormal.
    for (const int exponent :
         {top - 3, top / 2, top / 2 - 3, 0, -top / 2, -top / 2 - digits / 2, 2 - top, 3 - top - digits}) {
      const double unit = std::ldexp(1, exponent);
      const Value four = is_complex(type) ? Value(0, 4 * unit) : 4 * unit;
      expect_norm(mostly(0, n, {{2, -3 * unit}, {n, four}}), 5, exponent);
    }
    // No square leaves the range in the second, but their sum does.
    for (const int exponent : {top - 10, top / 2 - 1, 2 - top}) {
      expect_norm(mostly(std::ldexp(1, exponent), n), std::sqrt(n), exponent);
    }
    expect_norm(mostly(std::ldexp(1, 2 - top), n, {{3, 1}, {n - 1, std::ldexp(1, top - 1)}}), 1, top - 1);
    // Two sizes that may be summed apart, and both count.
    for (int exponent = 4 - top; exponent < top - 4 && n == kLengths.front(); exponent += single ? 1 : 2) {
      expect_norm(mostly(0, n, {{1, std::ldexp(1, exponent)}, {n, std::ldexp(8, exponent)}}), std::sqrt(65), exponent);
    }
  });
}

TEST_P(Contract, NormAndSumKeepInfAndNan) {
  for_each_vector([&](ElementType type, Index n) {
    for (const char* name : {"nrm2", "asum"}) {
      EXPECT_EQ(reduce(name, type, mostly(0, n)), 0) << name;
      EXPECT_EQ(reduce(name, type, mostly(1, n, {{2, -kInf}, {n, kInf}})), kInf) << name;
      EXPECT_TRUE(std::isnan(reduce(name, type, mostly(0, n, {{n - 1, kNan}})))) << name;
      EXPECT_TRUE(std::isnan(reduce(name, type, mostly(1, n, {{2, kInf}, {n, kNan}})))) << name;
    }
  });
}

TEST_P(Contract, ScalMultipliesEvenByZero) {
  for (const char* name : {"scal", "scal_real"}) {
    for (const ElementType type : routine_named(name).element_types()) {
      for (const bool on_device : {false, true}) {
        const Value zero = 0;
        Numbers device_zero(context(), type, {zero});
        Numbers x(context(), type, mostly(3, 100, {{2, kNan}, {99, kInf}}));
        Invocation call = plain_case(routine_named(name), type, {100}).call;
        call[X] = word_of(x.at());
        call[Alpha] = word_of(on_device ? device_zero.at() : &zero);
        cublasSetPointerMode(handle(), on_device ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST);
        ASSERT_EQ(invoke(handle(), call), kSuccess);
        const Values result = x.to_host();
        EXPECT_TRUE(std::isnan(result[1].real()) && std::isnan(result[98].real()) && result[0] == zero)
            << call.c_name();
        // A real factor scales the parts apart.
        EXPECT_TRUE(!call.routine->real_alpha || result[98].imag() == 0) << call.c_name();
      }
    }
  }
}

TEST_P(Contract, GemvTakesAZeroIncrementForItsOutput) {
  for (const ElementType type : kVectorTypes) {
    VectorCase test = plain_case(routine_named("gemv"), type, {1, 5});
    test.call[IncY] = 0;
    EXPECT_TRUE(passes(handle(), context().is_gpu(), {&test, 1}));
  }
}

TEST_P(Contract, GeamInPlaceNeedsTheSameLayout) {
  VectorTrial trial(context().is_gpu());
  for (const ElementType type : kVectorTypes) {
    for (const auto& [input, flag] : {std::pair{A, Trans}, {B, TransB}}) {
      VectorCase test = plain_case(routine_named("geam"), type, {5});
      pad(test, 1);
      test.in_place = input;
      for (const auto& [slot, bad] : {std::pair<Slot, Index>{flag, CUBLAS_OP_T}, {flag, CUBLAS_OP_C}, {Ldc, 5}}) {
        trial.prepare(test);
        trial.call()[slot] = bad;
        EXPECT_EQ(trial.run(handle()), CUBLAS_STATUS_INVALID_VALUE) << describe(test) << ": " << name_of(slot);
        trial.call()[N] = 0;
        EXPECT_EQ(trial.run(handle()), kSuccess) << describe(test) << ": empty, " << name_of(slot);
        EXPECT_TRUE(trial.is_untouched()) << describe(test);
      }
    }
  }
}

TEST_P(Contract, LowerPackedStorageRunsDownEachColumn) {
  const auto full = holding<float>(context(), {1, 2, 3, NAN, 4, 5, NAN, NAN, 6});
  Vector<float> packed(context(), 6);
  ASSERT_EQ(cublasStrttp(handle(), CUBLAS_FILL_MODE_LOWER, 3, full.data(), 3, packed.data()), kSuccess);
  EXPECT_EQ(packed.to_host(), (Floats{1, 2, 3, 4, 5, 6}));
}

TEST_P(Contract, AZeroOnTheDiagonalEndsASolveWithInf) {
  constexpr int kOrder = 300;
  Floats band(2 * kOrder, 1);
  band[2 * (kOrder / 2)] = 0;
  const auto a = holding(context(), band);
  auto x = holding(context(), Floats(kOrder, 1));
  ASSERT_EQ(cublasStbsv(handle(), CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, kOrder, 1, a.data(), 2,
                        x.data(), 1),
            kSuccess);
  const Floats solution = x.to_host();
  for (int i = 0; i < kOrder; ++i) {
    ASSERT_TRUE(i < kOrder / 2 ? solution[i] == (i % 2 == 0 ? 1.0f : 0.0f) : !std::isfinite(solution[i])) << i;
  }
}

}  // namespace
}  // namespace blasalt::test
