// Random operands in a context's memory, and the comparison of two results there.
#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "blasalt/context.hpp"
#include "blasalt/detail/buffer.hpp"

namespace blasalt::bench {

/// `count` numbers drawn uniformly from (-1, 1).
template <class Real>
std::vector<Real> random_values(std::size_t count, std::uint32_t seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<std::conditional_t<std::same_as<Real, double>, double, float>> uniform(-1, 1);
  std::vector<Real> values(count);
  for (Real& value : values) value = static_cast<Real>(uniform(random));
  return values;
}

/// Adjacent elements in a context's memory.
struct Elements {
  void* data = nullptr;
  ElementType type = ElementType::Float32;
  Index size = 0;
};

/// Owns the memory of one problem.
class Operands {
 public:
  explicit Operands(const Context& context) : context_(context) {}

  [[nodiscard]] Memory memory() const { return context_.memory(); }

  /// `count` runs of `size` elements, whose real and imaginary parts are like random_values', times `scale`.
  void* add_random(ElementType type, Index size, Index count, double scale = 1);

  /// The array of first + i * stride, for each i under `count`.
  template <class T>
  T* const* add_pointers(T* first, Index stride, Index count) {
    std::vector<T*> pointers(static_cast<std::size_t>(count));
    for (Index i = 0; i < count; ++i) pointers[static_cast<std::size_t>(i)] = first + i * stride;
    static_assert(sizeof(T*) == size_of(ElementType::Float64));
    return static_cast<T* const*>(add_copy({static_cast<void*>(pointers.data()), ElementType::Float64, count}).data);
  }

  /// The original may be on the host.
  Elements add_copy(const Elements& original);
  void assign(const Elements& to, const Elements& from) const;

  /// The largest difference between two runs' real or imaginary parts, over the largest in `expected` or `least_scale`
  /// if that is more. Infinite unless all are finite. If `sampled`, only parts of a long run count: both ends, and some
  /// between.
  [[nodiscard]] double distance(const Elements& got, const Elements& expected, double least_scale, bool sampled) const;

 private:
  void* add(ElementType type, Index size, Index count);

  Context context_;
  std::vector<detail::Buffer> buffers_;
};

}  // namespace blasalt::bench
