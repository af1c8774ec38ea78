// rotg and rotmg, in all their types and both pointer modes.
#include <cmath>
#include <limits>

#include "expect.hpp"
#include "handle_fixture.hpp"
#include "vector/numbers.hpp"

namespace blasalt::test {
namespace {

constexpr cublasStatus_t kSuccess = CUBLAS_STATUS_SUCCESS;
/// Marks what must stay unwritten.
constexpr double kOld = 77;

struct Example {
  Values before;
  Values after;
};

/// Calls a routine on the consecutive numbers at an address.
using Generator = std::function<cublasStatus_t(cublasHandle_t, void*)>;

template <class T, class Real>
Generator rotg(cublasStatus_t (*routine)(cublasHandle_t, T*, T*, Real*, T*)) {
  return [routine](cublasHandle_t handle, void* numbers) {
    T* const x = static_cast<T*>(numbers);
    return routine(handle, x, x + 1, reinterpret_cast<Real*>(x + 2), x + 3);
  };
}

template <class T>
Generator rotmg(cublasStatus_t (*routine)(cublasHandle_t, T*, T*, T*, const T*, T*)) {
  return [routine](cublasHandle_t handle, void* numbers) {
    T* const x = static_cast<T*>(numbers);
    return routine(handle, x, x + 1, x + 2, x + 3, x + 4);
  };
}

class Rotations : public HandleTest {
 protected:
  void expect(ElementType type, const Generator& setup, const std::vector<Example>& examples) {
    const double epsilon =
        is_single(type) ? std::numeric_limits<float>::epsilon() : std::numeric_limits<double>::epsilon();
    for (const auto& [before, after] : examples) {
      for (const cublasPointerMode_t mode : {CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE}) {
        Values padded = before;
        padded.resize(after.size(), kOld);
        const Values got = outcome(type, setup, padded, mode);
        for (std::size_t i = 0; i < after.size(); ++i) {
          EXPECT_LE(std::abs(got[i] - after[i]), 4 * epsilon * std::abs(after[i]))
              << letter_of(type) << " mode " << mode << ' ' << testing::PrintToString(before) << ": number " << i
              << " is " << got[i] << ", not " << after[i];
        }
      }
    }
  }

 private:
  Values outcome(ElementType type, const Generator& setup, Values values, cublasPointerMode_t mode) {
    cublasSetPointerMode(handle(), mode);
    if (mode == CUBLAS_POINTER_MODE_DEVICE) {
      Numbers numbers(context(), type, values);
      EXPECT_EQ(setup(handle(), numbers.at()), kSuccess);
      return numbers.to_host();
    }
    // Complex numbers are aligned only as std::complex would be.
    std::vector<std::byte> bytes((values.size() + 1) * size_of(type));
    std::byte* const first = bytes.data() + (is_complex(type) ? size_of(type) / 2 : 0);
    for (std::size_t i = 0; i < values.size(); ++i) store(type, first + i * size_of(type), values[i]);
    EXPECT_EQ(setup(nullptr, first), CUBLAS_STATUS_NOT_INITIALIZED);
    EXPECT_EQ(setup(handle(), first), kSuccess);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = load(type, first + i * size_of(type));
    return values;
  }
};
BLASALT_SUITE_ON_BOTH(Rotations);

/// Powers of two whose squares a type cannot hold.
std::array<double, 3> scales(ElementType type) {
  return is_single(type) ? std::array{1.0, 0x1p100, 0x1p-100} : std::array{1.0, 0x1p900, 0x1p-900};
}

// (a, b) gives (r, z, c, s).
TEST_P(Rotations, RealRotg) {
  const double root = std::sqrt(0.5);
  for (const auto& [type, setup] :
       {std::pair{ElementType::Float32, rotg(cublasSrotg)}, {ElementType::Float64, rotg(cublasDrotg)}}) {
    for (const double u : scales(type)) {
      expect(type, setup,
             {{{4 * u, 3 * u}, {5 * u, 0.6, 0.8, 0.6}},
              {{-4 * u, 3 * u}, {-5 * u, -0.6, 0.8, -0.6}},
              {{3 * u, -4 * u}, {-5 * u, -1 / 0.6, -0.6, 0.8}},
              {{u, -u}, {-u / root, -1 / root, -root, root}},
              {{0, -2 * u}, {-2 * u, 1, 0, 1}},
              {{-2 * u, 0}, {-2 * u, 0, 1, 0}},
              {{0, 0}, {0, 0, 1, 0}}});
    }
  }
}

// (a, b) gives (r, b, c, s).
TEST_P(Rotations, ComplexRotg) {
  for (const auto& [type, setup] :
       {std::pair{ElementType::Complex32, rotg(cublasCrotg)}, {ElementType::Complex64, rotg(cublasZrotg)}}) {
    for (const double u : scales(type)) {
      const Value a(3 * u, -4 * u);
      const Value b(0, 12 * u);
      expect(
          type, setup,
          {{{a, b}, {a * 2.6, b, 5.0 / 13, Value(-9.6, -7.2) / 13.0}}, {{0, a}, {a, a, 0, 1}}, {{a, 0}, {a, 0, 1, 0}}});
    }
  }
}

// (d1, d2, x1, y1) gives (d1, d2, x1, y1, flag, h11, h21, h12, h22).
TEST_P(Rotations, Rotmg) {
  constexpr double kGamma = 4096;
  constexpr double kTiny = 0x1p-30;
  for (const auto& [type, setup] :
       {std::pair{ElementType::Float32, rotmg(cublasSrotmg)}, {ElementType::Float64, rotmg(cublasDrotmg)}}) {
    const double shrink = 1.3828125 * kGamma * kGamma;
    expect(type, setup,
           {{{2, 2, 4, 2}, {1.6, 1.6, 5, 2, 0, kOld, -0.5, 0.5, kOld}},
            {{2, 2, 2, 4}, {1.6, 1.6, 5, 4, 1, 0.5, kOld, kOld, 0.5}},
            {{-1, 2, 3, 4}, {0, 0, 0, 4, -1, 0, 0, 0, 0}},
            {{1, 2, 3, 0}, {1, 2, 3, 0, -2, kOld, kOld, kOld, kOld}},
            {{1, 0, 3, 4}, {1, 0, 3, 4, -2, kOld, kOld, kOld, kOld}},
            {{1.6e9, 8e8, 8, 7}, {1.6e9 / shrink, 8e8 / shrink, 45312, 7, -1, 4096, -3584, 1792, 4096}},
            {{kTiny, kTiny, 4, 2},
             {0.8 / 64, 0.8 / 64, 5 / kGamma, 2, -1, 1 / kGamma, -0.5 / kGamma, 0.5 / kGamma, 1 / kGamma}}});
  }
}

TEST_P(Rotations, RescaledRotationZeroesItsOwnVector) {
  double d1 = 1.6e9;
  double d2 = 8e8;
  double x1 = 8;
  const double y1 = 7;
  std::array<double, 5> h{};
  ASSERT_EQ(cublasDrotmg(handle(), &d1, &d2, &x1, &y1, h.data()), kSuccess);
  EXPECT_EQ(h, (std::array<double, 5>{-1, 4096, -3584, 1792, 4096}));
  auto pair = holding<double>(context(), {8, 7});
  ASSERT_EQ(cublasDrotm(handle(), 1, pair.data(), 1, pair.data() + 1, 1, h.data()), kSuccess);
  EXPECT_EQ(pair.to_host(), (std::vector<double>{45312, 0}));
}

}  // namespace
}  // namespace blasalt::test
