#include "cases.hpp"

#include <array>
#include <initializer_list>
#include <random>

namespace blasalt::test {
namespace {

using Cases = std::vector<Case>;

constexpr std::array kOperands{&Case::a, &Case::b, &Case::c};
/// Those with a part of 0 or 1 catch a test of the real part alone.
constexpr std::array<Value, 5> kScalars{Value(0), Value(1), kBeta, Value(0, 0.5), Value(1, -0.5)};
/// One under, at and over each size of tile.
constexpr std::array<Index, 17> kEdges{1, 2, 3, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129};

/// Each shape in each type, with general scalars.
Cases in_every_type(std::initializer_list<Shape> shapes) {
  Cases cases;
  for (const ElementType type : kTypes) {
    for (const Shape shape : shapes) cases.push_back(general(type, shape));
  }
  return cases;
}

Cases transpositions() {
  Cases cases;
  for (const Case& base : in_every_type({kTiny, {16, 12, 24}, kTiled, {70, 9, 36}, {10, 134, 20}})) {
    for (const Op op_a : kOps) {
      for (const Op op_b : kOps) {
        const Case test = with_ops(base, op_a, op_b);
        cases.insert(cases.end(), {test, aligned(test), misaligned(test)});
      }
    }
  }
  return cases;
}

Cases tile_edges() {
  Cases cases;
  for (const ElementType type : kTypes) {
    for (std::size_t i = 0; i < 3 * kEdges.size(); ++i) {
      const std::size_t round = i / kEdges.size();
      const auto edge = [&](std::size_t ahead) { return kEdges[(i + ahead) % kEdges.size()]; };
      const Case test = general(type, {edge(0), edge(1 + 5 * round), edge(8 + round)});
      cases.push_back(aligned(with_ops(test, kOps[i % 2], kOps[i / 2 % 2])));
    }
  }
  return cases;
}

/// One operand at a time is spoilt, as each may choose its own width of access.
Cases alignments() {
  Cases cases;
  for (const Case& base : in_every_type({{8, 4, 16}, {64, 48, 32}, {24, 32, 1024}})) {
    for (const auto operand : kOperands) {
      for (const Layout& layout : {Layout{.shift = 1}, Layout{.padding = 1}, Layout{.real_aligned = true}}) {
        if (layout.real_aligned && !is_complex(base.type)) continue;
        Case& test = cases.emplace_back(base);
        test.*operand = layout;
        test.scalars_by_address = true;
      }
    }
  }
  return cases;
}

Cases scalars() {
  Cases cases;
  for (Case test : in_every_type({kTiny, kTiled, kSliced, {33, 20, 0}, {4, 3, 0}})) {
    const std::size_t distinct = is_complex(test.type) && test.k != kSliced.k ? kScalars.size() : 3;
    for (std::size_t pair = 0; pair < distinct * distinct; ++pair) {
      test.alpha = kScalars[pair / distinct];
      test.beta = kScalars[pair % distinct];
      for (const bool by_address : {false, true}) {
        test.scalars_by_address = by_address;
        cases.push_back(test);
      }
    }
  }
  return cases;
}

Cases empty_products() {
  Cases cases = in_every_type({{0, 3, 7}, {5, 0, 7}, {0, 0, 0}});
  for (Case test : in_every_type({kTiny})) {
    test.count = 0;
    cases.push_back(test);
    test.pointer_arrays = true;
    cases.push_back(test);
  }
  return cases;
}

Cases batches() {
  using enum BatchOrder;
  constexpr std::array<std::array<BatchOrder, 3>, 4> kOrders{{{Forward, Forward, Forward},
                                                              {Shared, Backward, Forward},
                                                              {Backward, Shared, Forward},
                                                              {Shared, Shared, Backward}}};
  Cases cases;
  for (const Case& base : in_every_type({kTiny, {16, 8, 24}, {40, 24, 32}, {18, 20, 700}, {6, 4, 0}})) {
    for (const bool pointer_arrays : {false, true}) {
      for (std::size_t i = 0; i < kOrders.size(); ++i) {
        Case& test = cases.emplace_back(with_ops(base, kOps[i % 3], kOps[i / 2]));
        test.count = base.m == kTiny.m ? 301 : 3;
        test.pointer_arrays = pointer_arrays;
        for (std::size_t side = 0; side < kOperands.size(); ++side) {
          (test.*kOperands[side]).order = kOrders[i][side];
          (test.*kOperands[side]).batch_gap = static_cast<Index>(i % 2);  // only the first matrix is then aligned
        }
      }
    }
  }
  return cases;
}

/// More matrices than a CUDA grid has rows.
Cases long_batches() {
  Cases cases = in_every_type({{3, 2, 4}});
  cases.push_back(general(ElementType::Float32, {17, 1, 2}));
  cases.push_back(general(ElementType::Float16, {2, 18, 1}));
  for (std::size_t i = 0; i < cases.size(); ++i) {
    cases[i].count = 66001;
    cases[i].pointer_arrays = i % 2 == 0;
  }
  return cases;
}

/// What only views can express.
Cases strides() {
  constexpr std::array kLayouts{Layout{.op = Op::T},
                                Layout{.step = -1},
                                Layout{.reversed = true},
                                Layout{.padding = 1, .step = 3},
                                Layout{.op = Op::T, .step = -2, .reversed = true},
                                Layout{.conjugated = true}};
  Cases cases;
  for (const Case& base : in_every_type({kTiny, kTiled, {19, 1, 23}, {1, 19, 23}, {20, 17, 1}})) {
    for (const Layout& layout : kLayouts) {
      for (const auto operand : kOperands) {
        if (layout.conjugated && operand == &Case::c) continue;
        cases.emplace_back(base).*operand = layout;
      }
    }
  }
  // Long enough on each axis for the CPU to copy them in several blocks.
  for (Case test : in_every_type({{1100, 5, 9}, {5, 1100, 9}, {9, 5, 1100}})) {
    test.a = {.step = 2, .conjugated = true};
    test.b = {.op = Op::T, .step = -1};
    test.c = {.step = 2, .reversed = true};
    cases.push_back(test);
  }
  return cases;
}

Cases lopsided() {
  Cases cases = in_every_type({{1, 1, 20011},
                               {3, 2, 30000},
                               {16, 11, 4099},
                               {40, 33, 3001},
                               {3001, 5, 70},
                               {7, 2500, 150},
                               {1025, 1, 513},
                               {1, 900, 700},
                               {16, 200, 1000},
                               {400, 330, 3},
                               {2, 70001, 1}});
  for (std::size_t i = 0; i < cases.size(); ++i) cases[i] = with_ops(cases[i], kOps[i % 3], kOps[i / 3 % 3]);
  return cases;
}

Cases small_hard_inputs() {
  Cases cases;
  for (const Case& base : in_every_type({{9, 7, 12}, {43, 35, 130}})) {
    const Cases more = hard_inputs(base);
    cases.insert(cases.end(), more.begin(), more.end());
  }
  return cases;
}

}  // namespace

Case general(ElementType type, Shape shape) {
  return {.type = type, .m = shape.m, .n = shape.n, .k = shape.k, .alpha = kAlpha, .beta = kBeta};
}

Case with_ops(Case test, Op op_a, Op op_b) {
  test.a.op = op_a;
  test.b.op = op_b;
  return test;
}

Case aligned(Case test) {
  for (const auto operand : kOperands) (test.*operand).ld_multiple = 8;
  return test;
}

Case misaligned(Case test) {
  for (const auto operand : kOperands) test.*operand = {.op = (test.*operand).op, .padding = 3, .shift = 1};
  return test;
}

std::vector<Case> hard_inputs(const Case& base) {
  Cases cases;
  for (int number = 0; number <= static_cast<int>(Fill::Integers); ++number) {
    Case test = base;
    test.fill = static_cast<Fill>(number);
    if (test.fill == Fill::TinyImaginary && !is_complex(test.type)) continue;
    // With a beta, a tile that two engines both compute comes out wrong.
    if (test.fill == Fill::AwkwardLine || test.fill == Fill::NonFinite || test.fill == Fill::Triangular) {
      cases.push_back(with_ops(test, Op::C, Op::T));
    }
    test.alpha = 1;
    test.beta = 0;
    cases.push_back(test);
  }
  return cases;
}

std::vector<Case> random_cases(std::uint64_t seed, int count) {
  std::mt19937_64 random(seed);
  const auto pick = [&](const auto& choices) { return choices[random() % choices.size()]; };
  const auto below = [&](Index limit) { return static_cast<Index>(random() % limit); };
  const auto one_in = [&](Index chances) { return below(chances) == 0; };
  const auto size = [&] { return one_in(2) ? pick(kEdges) : below(100); };
  const auto layout = [&](bool input) {
    return Layout{.op = input ? pick(kOps) : kOps[one_in(4) ? 1 : 0],
                  .padding = one_in(2) ? below(9) : 0,
                  .ld_multiple = one_in(3) ? 8 : 1,
                  .shift = one_in(4) ? below(4) : 0,
                  .real_aligned = one_in(8),
                  .batch_gap = one_in(2) ? below(9) : 0,
                  .order = static_cast<BatchOrder>(below(input ? 3 : 2)),
                  .step = one_in(8) ? pick(std::array{-2, -1, 3}) : 1,
                  .reversed = one_in(8),
                  .conjugated = input && one_in(8)};
  };
  Cases cases(count);
  for (Case& test : cases) {
    test = {.type = pick(kTypes),
            .m = size(),
            .n = size(),
            .k = size(),
            .count = one_in(4) ? below(5) : 1,
            .pointer_arrays = one_in(4),
            .a = layout(true),
            .b = layout(true),
            .c = layout(false),
            .alpha = one_in(2) ? kAlpha : pick(kScalars),
            .beta = pick(kScalars),
            .scalars_by_address = one_in(2),
            .fill = one_in(4) ? Fill::Positive : Fill::Signed,
            .seed = random() % 1000000};
  }
  return cases;
}

std::vector<Group> common_groups() {
  return {{"Transpositions", transpositions},
          {"TileEdges", tile_edges},
          {"Alignments", alignments},
          {"Scalars", scalars},
          {"Empty", empty_products},
          {"Batches", batches},
          {"LongBatches", long_batches},
          {"Strides", strides},
          {"Lopsided", lopsided},
          {"HardInputs", small_hard_inputs},
          {"Random", [] { return random_cases(1, 600); }},
          {"RandomPedantic", [] { return random_cases(2, 50); }, MathMode::Pedantic}};
}

}  // namespace blasalt::test
