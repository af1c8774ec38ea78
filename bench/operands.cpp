#include "bench/operands.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "bench/device.hpp"
#include "core/elements.hpp"

namespace blasalt::bench {
namespace {

/// Operands repeat after this many numbers. It is prime, so that columns and the matrices of a batch still differ.
constexpr std::size_t kPeriod = 262139;
/// How many numbers are brought to the host at a time.
constexpr std::size_t kChunk = std::size_t{1} << 20U;
constexpr std::size_t kSampledChunks = 4;

/// Calls visitor(std::type_identity<Real>{}, count) for the real numbers that make up the elements.
template <class Visitor>
auto visit_reals(const Elements& elements, const Visitor& visitor) {
  return detail::visit_host_type(elements.type, [&]<class T>(std::type_identity<T> type) {
    const auto size = static_cast<std::size_t>(elements.size);
    if constexpr (is_complex(element_type_of<T>())) {
      return visitor(std::type_identity<typename T::value_type>{}, 2 * size);
    } else {
      return visitor(type, size);
    }
  });
}

}  // namespace

void* Operands::add(ElementType type, Index size, Index count) {
  return buffers_.emplace_back(context_, "bench", type, size, count).operand().data;
}

void* Operands::add_random(ElementType type, Index size, Index count, double scale) {
  void* const data = add(type, size, count);
  visit_reals({data, type, size * count}, [&]<class Real>(std::type_identity<Real>, std::size_t total) {
    Real* const reals = static_cast<Real*>(data);
    auto period = random_values<Real>(std::min(total, kPeriod), static_cast<std::uint32_t>(buffers_.size()));
    for (Real& value : period) value = static_cast<Real>(static_cast<double>(value) * scale);
    copy_bytes(context_, reals, period.data(), period.size() * sizeof(Real));
    for (std::size_t filled = period.size(); filled < total; filled *= 2) {
      copy_bytes(context_, reals + filled, reals, std::min(filled, total - filled) * sizeof(Real));
    }
  });
  return data;
}

Elements Operands::add_copy(const Elements& original) {
  const Elements copy{add(original.type, original.size, 1), original.type, original.size};
  assign(copy, original);
  return copy;
}

void Operands::assign(const Elements& to, const Elements& from) const {
  copy_bytes(context_, to.data, from.data, static_cast<std::size_t>(from.size * size_of(from.type)));
}

double Operands::distance(const Elements& got, const Elements& expected, double least_scale, bool sampled) const {
  return visit_reals(got, [&]<class Real>(std::type_identity<Real>, std::size_t total) {
    std::vector<Real> ours(std::min(total, kChunk));
    std::vector<Real> theirs(ours.size());
    double worst = 0;
    double scale = least_scale;
    const std::size_t step = sampled ? total / kChunk / kSampledChunks + 1 : 1;
    for (std::size_t first = 0; first < total; first += kChunk) {
      if (first / kChunk % step != 0 && first + kChunk < total) continue;
      const std::size_t count = std::min(kChunk, total - first);
      copy_bytes(context_, ours.data(), static_cast<const Real*>(got.data) + first, count * sizeof(Real));
      copy_bytes(context_, theirs.data(), static_cast<const Real*>(expected.data) + first, count * sizeof(Real));
      for (std::size_t i = 0; i < count; ++i) {
        const auto reference = static_cast<double>(theirs[i]);
        const double difference = std::abs(static_cast<double>(ours[i]) - reference);
        if (!std::isfinite(difference)) return std::numeric_limits<double>::infinity();
        worst = std::max(worst, difference);
        scale = std::max(scale, std::abs(reference));
      }
    }
    return worst / scale;
  });
}

}  // namespace blasalt::bench
