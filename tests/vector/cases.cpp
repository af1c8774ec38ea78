#include "vector/cases.hpp"

#include <fmt/format.h>

#include <cmath>
#include <initializer_list>

#include "support/fill.hpp"

namespace blasalt::test {
namespace {

using enum Slot;

/// The most combinations of flags that a routine has: uplo, trans and diag.
constexpr Index kFlagCombinations = 12;
constexpr Index kRandomCases = 36;
/// Few enough to print briefly.
constexpr std::uint64_t kSeeds = 1000000;

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_(seed) {}

  /// From 0 up to, but not including, `count`.
  Index below(Index count) { return static_cast<Index>((state_ = mixed(state_, 0)) % count); }
  bool one_in(Index count) { return below(count) == 0; }
  /// From 1 to `largest`, log-uniformly.
  Index size(Index largest) {
    constexpr Index kSteps = 1 << 20;
    return std::llround(std::pow(largest, static_cast<double>(below(kSteps)) / kSteps));
  }
  template <class T>
  T among(std::initializer_list<T> choices) {
    return choices.begin()[below(std::ssize(choices))];
  }

 private:
  std::uint64_t state_;
};

/// Whether the contract gives a meaning to this vector's zero increment.
bool takes_zero_increment(const Routine& routine, Slot vector) {
  if (routine.action == Action::Scale) return true;
  return !routine.writes(vector) && (routine.is_level1() || routine.is_reshape() || routine.name == "gemv");
}

/// What leaves the choice of a kernel alone.
void vary_modes(VectorCase& test, Dice& dice) {
  const Routine& routine = *test.call.routine;
  test.call.wide = routine.has_wide_twin() && dice.one_in(2);
  test.device_scalars = dice.one_in(2);
  test.integers = routine.action != Action::Solve && dice.one_in(2);
  test.rotm_flag = dice.among({-1, 0, 1});
  test.beta = dice.among<Value>({kBeta, kBeta, 0, 1});
}

void vary_layout(VectorCase& test, Dice& dice) {
  Invocation& call = test.call;
  for (const Slot slot : call.routine->slots) {
    if (!is_operand(slot)) continue;
    test.shift[slot] = dice.among({0, 0, 1, 2, 3});
    if (is_matrix(slot)) {
      call[stride_of(slot)] += dice.among({0, 1, 3, 8});
    } else {
      call[stride_of(slot)] = dice.among({1, 1, 2, -1, -3});
    }
  }
  test.real_aligned = is_complex(call.type) && dice.one_in(3);
}

void share_output(VectorCase& test, Dice& dice) {
  Invocation& call = test.call;
  if (!call.routine->is_reshape() || call.routine->action == Action::Repack || !dice.one_in(3)) return;
  const Slot input = call.routine->has(B) && dice.one_in(2) ? B : A;
  if (call[input == A ? Trans : TransB] != 0) return;
  test.in_place = input;
  call[Ldc] = call[stride_of(input)];
}

/// What makes a routine leave an operand unread, broadcast one, or do nothing.
void add_special_values(VectorCase& test, Dice& dice) {
  const Routine& routine = *test.call.routine;
  test.alpha = dice.among<Value>({kAlpha, kAlpha, kAlpha, 0, 1, {0, 1}});
  if (dice.one_in(8)) test.rotm_flag = -2;
  for (const Slot vector : {X, Y}) {
    if (takes_zero_increment(routine, vector) && dice.one_in(6)) test.call[stride_of(vector)] = 0;
  }
  // Equal terms would all round the same way.
  if (routine.action == Action::Dot && test.call[IncX] == 0 && test.call[IncY] == 0) test.integers = true;
}

enum class Variety : std::uint8_t { Aligned, AnyLayout, Anything };

/// Appends a case whose seed follows from its place in the list. Flags that are not given are drawn.
void add(std::vector<VectorCase>& cases, const Routine& routine, ElementType type, Sizes sizes, Variety variety,
         std::optional<Index> flags = {}) {
  const std::uint64_t seed = mixed(&routine - catalogue::routines().data(), std::ssize(cases)) % kSeeds;
  Dice dice(seed);
  VectorCase test = plain_case(routine, type, sizes, flags.value_or(dice.below(kFlagCombinations)));
  test.seed = seed;
  vary_modes(test, dice);
  if (variety == Variety::Aligned) {
    constexpr Index kRun = 4;  // the most elements in 16 bytes
    for (const Slot ld : {Lda, Ldb, Ldc}) test.call[ld] += -test.call[ld] & (kRun - 1);
  } else {
    vary_layout(test, dice);
  }
  if (variety == Variety::Anything) add_special_values(test, dice);
  // These do nothing unless the increment is positive, which small cases are enough to show.
  if (variety != Variety::Anything && routine.is_level1() && !routine.has(Y)) {
    test.call[IncX] = std::abs(test.call[IncX]);
  }
  share_output(test, dice);
  cases.push_back(test);
}

/// Each is run twice in every type: aligned, and in any layout.
std::vector<Sizes> boundary_sizes(const Routine& routine, bool on_gpu) {
  const Index scale = on_gpu ? 8 : 1;
  if (routine.is_level1()) {
    return {{1023}, {1024}, {2049}, {4096}, {4099}, {8191}, {16385}, {65536}, {100003}, {125001 * scale}};
  }
  std::vector<Sizes> sizes;
  if (routine.is_band()) {
    sizes = {{1025, 1025, 0},
             {2049, 2049, 1, 2},
             {1024, 1024, 7, 8},
             {1500, 1500, 16, 15},
             {777, 777, 31, 0},
             {1027, 1027, 32, 33},
             {700, 700, 65, 63},
             {400, 400, 128, 129},
             {257, 257, 300, 2},
             {300, 300, 257, 1},
             {4001 * scale, 4001 * scale, 3, 1}};
    if (on_gpu) sizes.insert(sizes.end(), {{4100, 4100, 127, 40}, {1300, 1300, 1030, 513}});
    if (routine.has(M)) sizes.insert(sizes.end(), {{3000, 130, 40, 9}, {130, 3000, 9, 40}, {3000, 20, 2999, 3}});
    return sizes;
  }
  sizes = {{191}, {255}, {256}, {257}};
  if (on_gpu) sizes.insert(sizes.end(), {{385}, {512}, {515}, {1025}});
  if (routine.has(M)) {
    for (const Index narrow : {1, 3, 33}) {
      const Index length = 8000 * scale / (narrow + 1) * 2 + 3;
      sizes.insert(sizes.end(), {{length, narrow}, {narrow, length}});
    }
  }
  return sizes;
}

/// Each is run once, and the types take turns.
std::vector<Sizes> largest_sizes(const Routine& routine, bool on_gpu) {
  if (routine.is_level1() && !on_gpu) return {{2000003}};
  if (routine.is_level1()) return {{3000017}, {2097152}, {2500001}, {2097153}};
  if (routine.is_band() && !on_gpu) return {{2100, 2100, 300, 200}};
  if (routine.is_band()) return {{1000003, 1000003, 2, 1}, {20011, 20011, 130, 70}, {3001, 3001, 1100, 200}};
  if (!on_gpu) return {{1100, 1030}};
  if (routine.has(M)) return {{2300, 4100}, {2048, 2048}, {1000003, 2}, {2, 1000003}, {20011, 130}, {130, 20011}};
  return {{4133}, {2048}, {2100}, {1537}};
}

}  // namespace

void pad(VectorCase& test, Index padding) {
  for (const Slot matrix : {A, B, C}) test.call[stride_of(matrix)] = test.call.storage(matrix).least_ld() + padding;
}

VectorCase plain_case(const Routine& routine, ElementType type, Sizes sizes, Index flags) {
  VectorCase test{.call = Invocation(routine, type)};
  Invocation& call = test.call;
  for (const Slot slot : routine.slots) {
    if (!is_flag(slot)) continue;
    const Index values = std::ssize(letters_of(slot));
    call[slot] = flags % values;
    flags /= values;
  }
  call[M] = sizes.m;
  call[N] = sizes.n;
  call[K] = call[Kl] = sizes.below;
  call[Ku] = sizes.above;
  call[IncX] = call[IncY] = 1;
  pad(test, 0);
  return test;
}

std::vector<VectorCase> small_cases(const Routine& routine) {
  std::vector<VectorCase> cases;
  Dice dice(routine.slots.size());
  const Index largest = routine.is_level1() ? 3000 : 150;
  for (const ElementType type : routine.element_types()) {
    for (const Index n : {0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129}) {
      add(cases, routine, type, {n, n, dice.below(n + 2), dice.below(n + 2)}, Variety::Aligned);
      add(cases, routine, type, {dice.size(n + 1), n, dice.below(4), dice.below(4)}, Variety::Anything);
      if (routine.has(M)) add(cases, routine, type, {n, dice.size(n + 1), dice.below(4), 1}, Variety::Anything);
    }
    for (Index flags = 0; flags < kFlagCombinations; ++flags) {
      add(cases, routine, type, {70, 67, 5, 9}, Variety::AnyLayout, flags);
    }
    for (Index drawn = 0; drawn < kRandomCases; ++drawn) {
      add(cases, routine, type,
          {dice.size(largest), dice.size(largest), dice.size(largest) - 1, dice.size(largest) - 1}, Variety::Anything);
    }
  }
  return cases;
}

std::vector<VectorCase> large_cases(const Routine& routine, bool on_gpu) {
  std::vector<VectorCase> cases;
  const std::vector<ElementType> types = routine.element_types();
  Index turn = 0;
  for (const Sizes& sizes : largest_sizes(routine, on_gpu)) {
    add(cases, routine, types[turn % types.size()], sizes, turn % 3 == 1 ? Variety::Aligned : Variety::AnyLayout, turn);
    ++turn;
  }
  for (const Sizes& sizes : boundary_sizes(routine, on_gpu)) {
    // Each size meets several flags, and each type meets the next ones at the next size.
    Index flags = ++turn;
    for (const Variety variety : {Variety::Aligned, Variety::AnyLayout}) {
      for (const ElementType type : types) add(cases, routine, type, sizes, variety, flags++);
    }
  }
  return cases;
}

std::vector<VectorCase> quick_cases(const Routine& routine) {
  std::vector<VectorCase> cases;
  Index flags = 0;
  for (const ElementType type : routine.element_types()) {
    add(cases, routine, type, {19, 23, 3, 2}, Variety::AnyLayout);
    const Sizes several = routine.is_level1() ? Sizes{20011} : Sizes{300, 270, is_single(type) ? 5 : 70, 40};
    add(cases, routine, type, several, is_complex(type) == is_single(type) ? Variety::AnyLayout : Variety::Aligned,
        flags++);
  }
  return cases;
}

VectorCase spread_case(const Routine& routine, Index variant) {
  const std::vector<ElementType> types = routine.element_types();
  Sizes sizes{530};
  if (routine.is_level1()) sizes = {100003};
  if (routine.is_band()) sizes = {1500, 1500, variant % 2 == 0 ? 100 : 4};
  if (routine.name == "gemv") sizes = variant % 3 == 0 ? Sizes{12, 20011} : Sizes{20011, 12};  // long sums
  VectorCase test = plain_case(routine, types[variant % types.size()], sizes, variant);
  test.seed = variant;
  return test;
}

std::string describe(const VectorCase& test) {
  const Invocation& call = test.call;
  std::string text = call.c_name();
  for (const Slot slot : call.routine->slots) {
    const std::string_view name = name_of(slot);
    if (is_flag(slot) && call[slot] < std::ssize(letters_of(slot))) {
      text += fmt::format(" {}={}", name, letters_of(slot)[call[slot]]);
    } else if (!is_pointer(slot)) {
      text += fmt::format(" {}={}", name, call[slot]);
    } else if (slot == Alpha || slot == Beta) {
      const Value value = slot == Alpha ? test.alpha : test.beta;
      text += fmt::format(" {}={}", name, value.real());
      if (is_complex(call.storage(slot).type)) text += fmt::format("{:+}i", value.imag());
    } else if (slot == H) {
      text += fmt::format(" flag={}", test.rotm_flag);
    } else if (test.shift[slot] != 0) {
      text += fmt::format(" {}+{}", name, test.shift[slot]);
    }
  }
  if (test.in_place) text += fmt::format(" C={}", name_of(*test.in_place));
  return fmt::format("{}{}{}{} seed={}", text, test.real_aligned ? " real_aligned" : "",
                     test.device_scalars ? " device_scalars" : "", test.integers ? " integers" : "", test.seed);
}

}  // namespace blasalt::test
