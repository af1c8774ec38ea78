#include "cases.hpp"

namespace blasalt::test {
namespace {

using Cases = std::vector<Case>;
using enum ElementType;

/// Enough tiles to fill a large GPU, so that the planner takes its biggest; and a size in between.
Cases native_tiles() {
  Cases cases;
  for (const ElementType type : kTypes) {
    const Case big = general(type, {1700, 1601, 45});
    const Case middling = general(type, {790, 701, 100});
    cases.insert(cases.end(), {aligned(big), misaligned(with_ops(big, Op::C, Op::T)),
                               aligned(with_ops(middling, Op::T, Op::N)), with_ops(middling, Op::N, Op::C)});
    if (type == Float16 || is_single(type)) cases.push_back(large(type));
  }
  for (Case& test : cases) test.engine = "native";
  return cases;
}

/// Outside pedantic mode, floats too shallow for the split engine may take other native kernels.
Cases default_tiles() {
  return {large(Float64), with_ops(large(Complex64), Op::C, Op::N), aligned(general(Float32, {1700, 1601, 45})),
          with_ops(general(Complex32, {1300, 1201, 29}), Op::C, Op::T)};
}

template <ElementType kType>
Cases layouts() {
  const Case base = large(kType);
  Cases cases{base, with_ops(base, Op::N, Op::C), with_ops(base, Op::C, Op::N), with_ops(base, Op::T, Op::T)};
  cases[1].beta = 0;
  cases[2].scalars_by_address = true;

  Case& unread = cases.emplace_back(base);
  unread.alpha = 0;
  unread.scalars_by_address = true;

  Case& overwritten = cases.emplace_back(base);
  overwritten.beta = 0;
  overwritten.scalars_by_address = true;
  overwritten.c.op = Op::T;

  // The planner is free to refuse these layouts to a fast engine.
  Case any_engine = base;
  any_engine.engine = nullptr;
  Case& odd = cases.emplace_back(misaligned(any_engine));
  odd.a.real_aligned = odd.b.real_aligned = odd.c.real_aligned = true;

  Case& strided = cases.emplace_back(any_engine);
  strided.a = {.step = -1, .conjugated = true};
  strided.b = {.op = Op::T, .step = 2, .reversed = true};
  strided.c = {.step = 2};
  return cases;
}

/// As much work as kLarge, in other proportions: narrow, deep, shallow, and in batches.
template <ElementType kType>
Cases shapes() {
  Cases cases;
  for (const Shape shape : {Shape{5001, 250, 1001}, Shape{270, 250, 18001}, Shape{3001, 2900, 130}}) {
    cases.push_back(aligned(general(kType, shape)));
  }
  cases[1].fill = Fill::Positive;

  Case& pair = cases.emplace_back(large(kType));
  pair.count = 2;
  pair.a.order = BatchOrder::Shared;
  pair.b.order = BatchOrder::Backward;

  Case& many = cases.emplace_back(aligned(with_ops(general(kType, {530, 490, 510}), Op::T, Op::N)));
  many.count = 10;
  many.pointer_arrays = true;
  many.fill = Fill::AwkwardLine;
  return cases;
}

Cases half_inputs() {
  Cases cases = hard_inputs(large(Float16));
  std::erase_if(cases, [](const Case& test) {
    return test.fill != Fill::Positive && test.fill != Fill::Subnormal && test.fill != Fill::NonFinite &&
           test.fill != Fill::Integers;
  });
  return cases;
}

}  // namespace

Case large(ElementType type) {
  Case test = aligned(general(type, kLarge));
  test.engine = type == Float16 ? "half" : is_single(type) ? "split" : "native";
  return test;
}

std::vector<Group> large_groups() {
  return {{"PedanticTiles", native_tiles, MathMode::Pedantic},
          {"DefaultTiles", default_tiles},
          {"HalfLayouts", layouts<Float16>},
          {"HalfShapes", shapes<Float16>},
          {"HalfHardInputs", half_inputs},
          {"SplitLayouts", layouts<Float32>},
          {"SplitShapes", shapes<Float32>},
          {"SplitHardInputs", [] { return hard_inputs(large(Float32)); }},
          {"SplitComplexLayouts", layouts<Complex32>},
          {"SplitComplexShapes", shapes<Complex32>},
          {"SplitComplexHardInputs", [] { return hard_inputs(large(Complex32)); }}};
}

}  // namespace blasalt::test
