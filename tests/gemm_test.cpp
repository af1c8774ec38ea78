// The gemm family through the overloads and through the C library: every routine meets the same calls.
#include <array>
#include <limits>

#include "cases.hpp"
#include "expect.hpp"
#include "handle_fixture.hpp"
#include "routines.hpp"
#include "support/trial.hpp"

namespace blasalt::test {
namespace {

using detail::Product;

/// Gives each size, leading dimension and stride its own value, so that no two can be swapped unseen.
Case case_for(const Routine& routine, Shape shape = kTiny) {
  Case test = general(routine.type, shape);
  test.count = routine.form == Form::Single ? 1 : 4;
  test.pointer_arrays = routine.form == Form::PointerArrays;
  test.a = {.padding = 6, .batch_gap = 2};
  test.b = {.padding = 1, .shift = 1, .batch_gap = 5};
  test.c = {.padding = 1, .batch_gap = 1};
  return test;
}

std::vector<Case> cases_for(const Routine& routine) {
  std::vector<Case> cases;
  for (const Op op_a : kOps) {
    for (const Op op_b : kOps) {
      cases.push_back(with_ops(case_for(routine), op_a, op_b));
      cases.back().scalars_by_address = op_a == op_b;
    }
  }
  cases[1].beta = 0;
  cases[2].a.order = cases[3].b.order = BatchOrder::Shared;
  cases[2].b.order = cases[3].a.order = BatchOrder::Backward;
  for (const Shape shape : {Shape{19, 22, 17}, Shape{5, 3, 0}, Shape{0, 3, 7}, Shape{5, 0, 7}}) {
    cases.push_back(case_for(routine, shape));
  }
  cases.emplace_back(case_for(routine)).alpha = 0;
  if (routine.form != Form::Single) cases.emplace_back(case_for(routine)).count = 0;
  return cases;
}

struct Spoiler {
  const char* words;
  void (*spoil)(GemmArguments&);
};

constexpr Index kEnormous = std::numeric_limits<Index>::max() / 2;

// Each of these is refused even in a call that would have nothing to do.
constexpr std::array kBadArguments{
    Spoiler{"op_a is 3", [](GemmArguments& x) { x.op_a = static_cast<Op>(CUBLAS_OP_CONJG); }},
    Spoiler{"op_b is 3", [](GemmArguments& x) { x.op_b = static_cast<Op>(CUBLAS_OP_CONJG); }},
    Spoiler{" m is -1", [](GemmArguments& x) { x.m = -1; }},
    Spoiler{" n is -2", [](GemmArguments& x) { x.n = -2; }},
    Spoiler{" k is -3", [](GemmArguments& x) { x.k = -3; }},
    Spoiler{"lda is 4", [](GemmArguments& x) { x.a.ld = kTiny.m - 1; }},
    Spoiler{"lda is 6", [](GemmArguments& x) { x.op_a = Op::T, x.a.ld = kTiny.k - 1; }},
    Spoiler{"ldb is 6", [](GemmArguments& x) { x.b.ld = kTiny.k - 1; }},
    Spoiler{"ldb is 0", [](GemmArguments& x) { x.k = x.b.ld = 0; }},
    Spoiler{"ldc is 4", [](GemmArguments& x) { x.c.ld = kTiny.m - 1; }},
};
constexpr Spoiler kBadCount{"batch_count is -1", [](GemmArguments& x) { x.count = -1; }};
constexpr std::array kNullScalars{
    Spoiler{"alpha is null", [](GemmArguments& x) { x.null_alpha = true; }},
    Spoiler{"beta is null", [](GemmArguments& x) { x.null_beta = true; }},
};

constexpr std::array kNullMatrices{
    Spoiler{" a is null", [](GemmArguments& x) { x.a.data = nullptr; }},
    Spoiler{" b is null", [](GemmArguments& x) { x.b.data = nullptr; }},
    Spoiler{" c is null", [](GemmArguments& x) { x.c.data = nullptr; }},
};
constexpr std::array kOverflows{
    Spoiler{"overflows", [](GemmArguments& x) { x.a.ld = kEnormous; }},
    Spoiler{"overflows", [](GemmArguments& x) { x.c.ld = kEnormous; }},
    Spoiler{"overflows", [](GemmArguments& x) { x.n = kEnormous; }},
};
constexpr Spoiler kStrideOverflow{"overflows", [](GemmArguments& x) { x.b.stride = -kEnormous; }};

class Gemm : public HandleTest {
 protected:
  [[nodiscard]] std::vector<Routine> routines() const {
    std::vector<Routine> all = overloads(context());
    for (const Routine& routine : entry_points(handle())) all.push_back(routine);
    return all;
  }

  /// Stops at a routine's first fault.
  static testing::AssertionResult refuses_all(Trial& trial, const Routine& routine, const Case& test,
                                              const std::vector<Spoiler>& spoilers) {
    trial.prepare(test);
    for (const Spoiler& spoiler : spoilers) {
      GemmArguments arguments(trial.test(), trial.product());
      spoiler.spoil(arguments);
      testing::AssertionResult result = refuses(spoiler.words, [&] { routine.call(arguments); });
      if (!result) return result << " in " << routine.name << ", " << describe(test);
    }
    if (trial.is_untouched()) return testing::AssertionSuccess();
    return testing::AssertionFailure() << routine.name << " wrote before it refused";
  }
};
BLASALT_SUITE_ON_BOTH(Gemm);

TEST_P(Gemm, EveryRoutineComputes) {
  for (const Routine& routine : routines()) {
    const auto run = [&](const Case& test, const Product& product) { routine.call({test, product}); };
    ASSERT_TRUE(passes(context(), cases_for(routine), run)) << routine.name;
  }
}

TEST_P(Gemm, NamesABadArgumentBeforeAnyQuickReturn) {
  Trial trial(context());
  for (const Routine& routine : routines()) {
    std::vector<Spoiler> spoilers(kBadArguments.begin(), kBadArguments.end());
    if (routine.form != Form::Single) spoilers.push_back(kBadCount);
    ASSERT_TRUE(refuses_all(trial, routine, case_for(routine), spoilers));
    ASSERT_TRUE(refuses_all(trial, routine, case_for(routine, {kTiny.m, 0, kTiny.k}), spoilers));
  }
}

TEST_P(Gemm, RefusesNullMatricesAndSizesThatOverflow) {
  Trial trial(context());
  for (const Routine& routine : routines()) {
    std::vector<Spoiler> spoilers(kNullMatrices.begin(), kNullMatrices.end());
    if (routine.wide) spoilers.insert(spoilers.end(), kOverflows.begin(), kOverflows.end());
    if (routine.form == Form::Strided) spoilers.push_back(kStrideOverflow);
    ASSERT_TRUE(refuses_all(trial, routine, case_for(routine), spoilers));
  }
}

TEST_P(Gemm, RefusesNullScalarsInBothPointerModes) {
  Trial trial(context());
  for (const Routine& routine : entry_points(handle())) {
    for (const bool by_address : {false, true}) {
      Case test = case_for(routine);
      test.scalars_by_address = by_address;
      ASSERT_TRUE(refuses_all(trial, routine, test, {kNullScalars.begin(), kNullScalars.end()}));
    }
  }
}

TEST_P(Gemm, TakesNullForMatricesThatStayUnread) {
  for (const Routine& routine : routines()) {
    std::vector<Case> cases{case_for(routine, {5, 3, 0}), case_for(routine), case_for(routine)};
    cases[1].alpha = cases[2].alpha = 0;
    cases[2].scalars_by_address = true;
    const auto run = [&](const Case& test, const Product& product) {
      GemmArguments arguments(test, product);
      arguments.a.data = arguments.b.data = nullptr;
      routine.call(arguments);
    };
    ASSERT_TRUE(passes(context(), cases, run)) << routine.name;
  }
}

TEST_P(Gemm, ANullHandleIsNotInitializedWhateverElseIsWrong) {
  Trial trial(context());
  for (const Routine& routine : entry_points(nullptr)) {
    trial.prepare(case_for(routine));
    GemmArguments arguments(trial.test(), trial.product());
    arguments.m = -1;
    ASSERT_TRUE(refuses<DeviceUnavailable>("handle is null", [&] { routine.call(arguments); })) << routine.name;
  }
}

}  // namespace
}  // namespace blasalt::test
