#include "support/case.hpp"

#include <fmt/format.h>

#include <string_view>

namespace blasalt::test {
namespace {

constexpr std::array kFillNames{
    "Signed", "Positive",   "WideRange", "ScaledLines", "ScaledInner",   "Huge",      "Subnormal",   "Underflow",
    "Sparse", "Triangular", "ZeroLines", "AwkwardLine", "TinyImaginary", "NonFinite", "Permutation", "Integers"};
static_assert(kFillNames.size() == static_cast<std::size_t>(Fill::Integers) + 1);

std::string field(const char* name, Index value, Index usual) {
  return value == usual ? "" : fmt::format(" {}={}", name, value);
}

std::string flag(const char* name, bool set) { return set ? fmt::format(" {}", name) : ""; }

std::string describe_layout(const Layout& layout) {
  return std::string_view("NTC").at(static_cast<std::size_t>(layout.op)) + field("padding", layout.padding, 0) +
         field("ld_multiple", layout.ld_multiple, 1) + field("shift", layout.shift, 0) +
         flag("real_aligned", layout.real_aligned) + field("gap", layout.batch_gap, 0) +
         flag("backward", layout.order == BatchOrder::Backward) + flag("shared", layout.order == BatchOrder::Shared) +
         field("step", layout.step, 1) + flag("reversed", layout.reversed) + flag("conjugated", layout.conjugated);
}

}  // namespace

char letter_of(ElementType type) { return std::string_view("HSDCZ").at(static_cast<std::size_t>(type)); }

std::string describe(const Case& test) {
  const auto number = [&](Value value) {
    const bool real = !is_complex(test.type) || value.imag() == 0;
    return real ? fmt::format("{}", value.real()) : fmt::format("{}{:+}i", value.real(), value.imag());
  };
  return fmt::format("{} m={} n={} k={}{}{} A[{}] B[{}] C[{}] alpha={} beta={}{} {} seed={}", letter_of(test.type),
                     test.m, test.n, test.k, field("count", test.count, 1), flag("pointer_arrays", test.pointer_arrays),
                     describe_layout(test.a), describe_layout(test.b), describe_layout(test.c), number(test.alpha),
                     number(test.beta), flag("by_address", test.scalars_by_address),
                     kFillNames.at(static_cast<std::size_t>(test.fill)), test.seed);
}

}  // namespace blasalt::test
