#include "bench/cases.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <random>
#include <regex>
#include <stdexcept>
#include <string_view>

namespace blasalt::bench {
namespace {

constexpr std::string_view kOpLetters = "NTC";
constexpr double kLargestCpuVolume = 1 << 30;   // the product of a shape's sizes
constexpr double kLargestCpuOperand = 1 << 24;  // the same, where memory is the limit

/// A case that has no routine or type yet.
struct Layout {
  Shape shape;
  std::string ops;

  bool operator==(const Layout&) const = default;
};

bool takes(const Routine& routine, const Shape& shape) { return routine.shapes.front().size() == shape.size(); }

double volume_of(const Shape& shape) { return std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies()); }

void add_layouts(std::vector<Layout>& layouts, const Shape& shape, const Selection& selection,
                 const std::string& usual) {
  if (selection.ops.empty()) layouts.push_back({shape, usual});
  for (const std::string& ops : selection.ops) layouts.push_back({shape, ops});
}

std::vector<Layout> random_layouts(const Selection& selection) {
  std::vector<Layout> layouts;
  std::mt19937 random(selection.seed);
  std::uniform_real_distribution exponent(0.0, 1.0);
  const auto size = [&] { return Index{std::llround(std::pow(selection.largest_random_size, exponent(random)))}; };
  const auto op = [&] { return kOpLetters[random() % kOpLetters.size()]; };
  for (int drawn = 0; drawn < selection.random_shapes; ++drawn) {
    const Shape shape{size(), size(), size()};
    add_layouts(layouts, shape, selection, {op(), op()});
  }
  return layouts;
}

/// The letters for a routine's flags: its transpositions from `ops`, and else lower, non-unit and left.
std::string flags_of(const catalogue::Routine& entry, const std::string& ops) {
  using enum catalogue::Slot;
  std::string flags;
  for (const catalogue::Slot slot : entry.slots) {
    if (is_flag(slot)) flags += slot == Trans ? ops[0] : slot == TransB ? ops[1] : letters_of(slot).front();
  }
  return flags;
}

std::vector<Layout> layouts_of(const Routine& routine, const Selection& selection, bool on_gpu) {
  const bool from_table = selection.shapes.empty() && selection.random_shapes == 0;
  const double largest = routine.bound_by_memory() ? kLargestCpuOperand : kLargestCpuVolume;
  std::vector<Layout> layouts;
  for (const Shape& shape : from_table ? routine.shapes : selection.shapes) {
    if (from_table && !on_gpu && volume_of(shape) > largest) continue;
    add_layouts(layouts, shape, selection, "NN");
    if (routine.entry && selection.ops.empty()) layouts.push_back({shape, "TN"});
  }
  if (routine.entry == nullptr) {
    std::ranges::copy(random_layouts(selection), std::back_inserter(layouts));
    return layouts;
  }
  std::vector<Layout> distinct;
  for (const auto& [shape, ops] : layouts) {
    const Layout layout{shape, flags_of(*routine.entry, ops)};
    if (std::ranges::count(distinct, layout) == 0) distinct.push_back(layout);
  }
  return distinct;
}

std::regex compile(const std::string& filter) try { return std::regex(filter); } catch (const std::regex_error& error) {
  throw std::invalid_argument(fmt::format("the filter '{}' is not a regular expression: {}", filter, error.what()));
}

}  // namespace

char letter_of(ElementType type) { return catalogue::kTypeLetters[static_cast<std::size_t>(type)]; }

std::string Case::typed_name() const { return letter_of(type) + routine->name; }
std::string Case::sizes() const { return fmt::format("{}", fmt::join(shape, "x")); }

std::string Case::name() const {
  return fmt::format("{} {}{}{}{}", typed_name(), sizes(), ops.empty() ? "" : " ", ops,
                     increment == 1 ? "" : fmt::format(" inc={}", increment));
}

Shape parse_shape(const std::string& text) {
  Shape shape;
  const char* const end = text.data() + text.size();
  for (const char* next = text.data();; ++next) {
    int size = 0;
    next = std::from_chars(next, end, size).ptr;
    if (size < 1 || (next != end && *next != 'x')) {
      throw std::invalid_argument(fmt::format("the shape '{}' must be sizes from 1 to {} joined by x, as in 64x64x8",
                                              text, std::numeric_limits<int>::max()));
    }
    shape.push_back(size);
    if (next == end) return shape;
  }
}

std::vector<Case> select_cases(const Selection& selection, bool on_gpu) {
  const std::regex filter = compile(selection.filter);
  for (const Shape& shape : selection.shapes) {
    if (std::ranges::none_of(routines(), [&](const Routine& routine) { return takes(routine, shape); })) {
      throw std::invalid_argument(
          fmt::format("no routine takes the shape {}: a product takes MxNxK or MxNxKxBATCH, and the rest N, MxN or NxK",
                      fmt::join(shape, "x")));
    }
  }

  std::vector<Case> cases;
  for (const Routine& routine : routines()) {
    const std::vector<Layout> layouts = layouts_of(routine, selection, on_gpu);
    const bool has_vectors = routine.entry != nullptr && routine.entry->has(catalogue::Slot::X);
    for (const char letter : routine.types) {
      if (selection.types.find(letter) == std::string::npos) continue;
      const auto type = static_cast<ElementType>(catalogue::kTypeLetters.find(letter));
      for (const auto& [shape, ops] : layouts) {
        for (const Index increment : has_vectors ? selection.increments : std::vector<Index>{1}) {
          const Case one{.routine = &routine, .type = type, .shape = shape, .ops = ops, .increment = increment};
          if (takes(routine, shape) && std::regex_search(routine.family + ' ' + one.name(), filter))
            cases.push_back(one);
        }
      }
    }
  }
  if (cases.empty()) {
    throw std::invalid_argument("no case matches; the filter sees names such as 'gemm Sgemm 1024x1024x1024 NN'");
  }
  return cases;
}

}  // namespace blasalt::bench
