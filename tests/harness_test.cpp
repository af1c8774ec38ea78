// The harness must reject each kind of fault that it exists to find.
#include <array>
#include <cmath>

#include "blasalt/multiply.hpp"
#include "cases.hpp"
#include "core/elements.hpp"
#include "support/entries.hpp"
#include "support/fixture.hpp"
#include "support/trial.hpp"

namespace blasalt::test {
namespace {

using detail::Operand;
using detail::Product;

/// Large enough to be judged on samples.
constexpr Shape kSampled{300, 290, 140};

class HarnessOnCpu : public ContextTest {
 protected:
  void SetUp() override { open(Device::Cpu); }

  /// Whether a right product, which `spoil` then changes, fails with these words.
  testing::AssertionResult rejects(const Case& test, const std::string& words, const Runner& spoil) {
    const testing::AssertionResult result = passes(context(), std::array{test}, [&](const Product& product) {
      detail::multiply(context(), product);
      spoil(product);
    });
    if (!result && std::string(result.message()).find(words) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << describe(test) << " gave '" << result.message() << "'";
  }
};

void add(const Operand& operand, Index row, Index col, Value amount) {
  std::byte* entry = detail::address_of(operand.block(row, col, 1, 1));
  store(operand.type, entry, load(operand.type, entry) + amount);
}

TEST_F(HarnessOnCpu, SeesAnErrorOfAHundredRoundoffs) {
  for (const ElementType type : {ElementType::Float32, ElementType::Complex64}) {
    const double roundoff = type == ElementType::Float32 ? 0x1p-24 : 0x1p-53;
    const double error = 100 * roundoff * kTiled.k / 2;
    const Value amount = is_complex(type) ? Value(0, error) : error;
    EXPECT_TRUE(rejects(general(type, kTiled), "(40, 22)", [&](const Product& p) { add(p.c, 40, 22, amount); }));
  }
}

TEST_F(HarnessOnCpu, SeesOneWrongEntryAnywhereInALargeProduct) {
  for (const ElementType type : kTypes) {
    for (const double amount : {1.0, std::nan("")}) {
      EXPECT_TRUE(rejects(general(type, kSampled), "C[0](201, ", [&](const Product& p) { add(p.c, 201, 77, amount); }));
    }
  }
}

TEST_F(HarnessOnCpu, SeesStrayWrites) {
  const Case test = misaligned(general(ElementType::Float64, kTiny));
  EXPECT_TRUE(rejects(test, "5 elements from the start of C", [](const Product& p) { add(p.c, 5, 0, 1e64); }));
  EXPECT_TRUE(rejects(test, "from the start of C", [](const Product& p) { add(p.c, -1, 0, 1e64); }));
  EXPECT_TRUE(rejects(test, "from the start of B", [](const Product& p) { add(p.b, 1, 1, 1); }));
}

TEST_F(HarnessOnCpu, PoisonsWhatMustStayUnread) {
  Case test = misaligned(general(ElementType::Float32, kTiny));
  const auto is_nan = [](const Operand& operand, Index row) {
    return std::isnan(load(operand.type, detail::address_of(operand.block(row, 0, 1, 1))).real());
  };
  Trial trial(context(), test);
  const Product& product = trial.product();
  EXPECT_TRUE(is_nan(product.a, -1) && is_nan(product.b, test.k));
  EXPECT_FALSE(is_nan(product.a, 0) || is_nan(product.b, 0) || is_nan(product.c, 0));
  test.alpha = test.beta = 0;
  trial.prepare(test);
  EXPECT_TRUE(is_nan(product.a, 0) && is_nan(product.b, 0) && is_nan(product.c, 0));
}

TEST_F(HarnessOnCpu, HoldsExactProductsToTheLastBit) {
  Case test = general(ElementType::Float32, kTiled);
  test.fill = Fill::Permutation;
  test.alpha = 1;
  test.beta = 0;
  EXPECT_TRUE(rejects(test, "C[0](0, 0)", [](const Product& product) {
    auto* first = product.c.origin<float>();
    *first = std::nextafter(*first, 2.0F);
  }));
}

}  // namespace
}  // namespace blasalt::test
