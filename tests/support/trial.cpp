#include "support/trial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <string_view>

#include "blasalt/multiply.hpp"
#include "core/backend.hpp"
#include "support/checker.hpp"
#include "support/entries.hpp"
#include "support/fill.hpp"
#include "support/stream.hpp"

namespace blasalt::test {
namespace {

using detail::Operand;
using detail::Product;

constexpr Index kAlignment = 256;
constexpr Index kGuardBytes = 4 * kAlignment;
constexpr int kNanByte = 0xFF;     // a NaN in every type
constexpr int kFiniteByte = 0x4D;  // a large number in every type
constexpr int kMostFailures = 3;

Index rounded_up(Index value, Index multiple) { return (value + multiple - 1) / multiple * multiple; }

/// The distance from the lowest address on an axis to its first entry.
Index lead_of(Index length, Index stride) { return stride < 0 && length > 0 ? (1 - length) * stride : 0; }

}  // namespace

Operand Trial::Region::within(std::byte* base) const {
  Operand operand = shape;
  operand.data = base + origin;
  return operand;
}

Trial::Trial(const Context& context) : context_(context), memory_(context, 0), withheld_(context, 0) {}

Trial::Trial(const Context& context, const Case& test) : Trial(context) { prepare(test); }

std::size_t Trial::take(Index bytes) { return std::exchange(size_, size_ + rounded_up(bytes, kAlignment)); }

Trial::Region Trial::place(const Layout& layout, Index rows, Index cols) {
  if (layout.op != Op::N) std::swap(rows, cols);
  const Index size = size_of(test_.type);
  const Index ld = rounded_up(std::max<Index>(rows * std::abs(layout.step), 1) + layout.padding, layout.ld_multiple);
  const Index pitch = ld * cols + layout.batch_gap;
  const bool shared = layout.order == BatchOrder::Shared;
  Operand shape{.rows = rows,
                .cols = cols,
                .row_stride = layout.step,
                .col_stride = layout.reversed ? -ld : ld,
                .count = test_.count,
                .batch_stride = shared ? 0 : (layout.order == BatchOrder::Backward ? -pitch : pitch),
                .type = test_.type,
                .memory = context_.memory()};
  const Index lead =
      lead_of(rows, shape.row_stride) + lead_of(cols, shape.col_stride) + lead_of(shape.count, shape.batch_stride);
  const Index front =
      kGuardBytes + layout.shift * size + (layout.real_aligned && is_complex(test_.type) ? size / 2 : 0);
  if (layout.op != Op::N) shape = shape.transposed();
  if ((layout.op == Op::C) != layout.conjugated) shape = shape.conjugate();

  Region region{.shape = shape};
  region.begin = take(front + pitch * (shared ? 1 : test_.count) * size + kGuardBytes);
  region.end = size_;
  region.origin = region.begin + front + lead * size;
  region.pointers = take(test_.pointer_arrays ? test_.count * Index{sizeof(void*)} : 0);
  return region;
}

std::byte* Trial::base() {
  return reinterpret_cast<std::byte*>(rounded_up(reinterpret_cast<std::intptr_t>(memory_.data()), kAlignment));
}

void Trial::write_operands() {
  const auto& [a, b, c] = regions_;
  std::memset(&before_[c.begin], kFiniteByte, c.end - c.begin);
  const auto write = [&](Operand operand, Side side) {
    if (operand.batch_stride == 0) operand.count = std::min<Index>(operand.count, 1);
    constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
    const bool unread = (side == Side::C ? test_.beta : test_.alpha) == 0.0;
    write_entries(operand, [&](Index matrix, Index line, Index depth) {
      return unread ? Value(kNan, kNan) : entry_of(test_, side, matrix, line, depth);
    });
  };
  write(a.within(before_.data()), Side::A);
  write(b.within(before_.data()).transposed(), Side::B);
  write(c.within(before_.data()), Side::C);
}

Operand Trial::publish(const Region& region) {
  Operand operand = region.within(base());
  if (!test_.pointer_arrays) return operand;
  auto* pointers = reinterpret_cast<std::byte**>(&before_[region.pointers]);
  for (Index matrix = 0; matrix < test_.count; ++matrix) {
    pointers[matrix] = base() + region.origin + matrix * operand.batch_stride * size_of(test_.type);
  }
  operand.data = base() + region.pointers;
  operand.batch_stride = 1;
  operand.indirect = true;
  return operand;
}

detail::AnyScalar Trial::publish(std::size_t position, Value& value) {
  store(test_.type, &before_[position], value);
  value = load(test_.type, &before_[position]);
  if (test_.scalars_by_address) return {.address = base() + position};
  return {.re = value.real(), .im = value.imag()};
}

void Trial::prepare(const Case& test) {
  test_ = test;
  size_ = 0;
  regions_ = {place(test.a, test.m, test.k), place(test.b, test.k, test.n), place(test.c, test.m, test.n)};
  const Index size = size_of(test.type);
  const std::size_t alpha = take(3 * size) + (test.a.real_aligned && is_complex(test.type) ? size / 2 : 0);
  if (before_.size() < size_) {
    memory_ = Vector<double>(context_, static_cast<Index>((size_ + kAlignment) / sizeof(double)));
    before_.resize(size_);
    after_.resize(size_);
  }
  std::memset(before_.data(), kNanByte, size_);
  product_ = {.a = publish(regions_[0]),
              .b = publish(regions_[1]),
              .c = publish(regions_[2]),
              .alpha = publish(alpha, test_.alpha),
              .beta = publish(alpha + size, test_.beta)};
  write_operands();
  reset();
}

void Trial::reset() { context_.backend().copy({.to = base(), .from = before_.data(), .bytes = size_}); }

void Trial::withhold() {
  withheld_ = Vector<double>(context_, static_cast<Index>(size_ / sizeof(double)));
  context_.backend().copy({.to = withheld_.data(), .from = before_.data(), .bytes = size_});
  must(cudaMemsetAsync(base(), kNanByte, size_, context_.stream()));
  context_.synchronize();
}

void Trial::deliver(cudaStream_t stream) {
  must(cudaMemcpyAsync(base(), withheld_.data(), size_, cudaMemcpyDeviceToDevice, stream));
}

void Trial::download() { context_.backend().copy({.to = after_.data(), .from = base(), .bytes = size_}); }

std::string Trial::stray_write() const {
  if (std::memcmp(before_.data(), after_.data(), size_) == 0) return {};
  const std::size_t position = std::ranges::mismatch(before_, after_).in1 - before_.begin();
  for (std::size_t side = 0; side < regions_.size(); ++side) {
    const Region& region = regions_[side];
    if (position < region.begin || position >= region.end) continue;
    const Index distance = static_cast<Index>(position) - static_cast<Index>(region.origin);
    return fmt::format("a stray write {} elements from the start of {}", distance / size_of(test_.type), "ABC"[side]);
  }
  return "a stray write to a scalar or a pointer array";
}

testing::AssertionResult Trial::is_right() {
  download();
  const auto& [a, b, c] = regions_;
  const Outcome outcome{.a = a.within(before_.data()),
                        .b = b.within(before_.data()),
                        .old_c = c.within(before_.data()),
                        .new_c = c.within(after_.data())};
  std::string fault = wrong_entry(test_, outcome);
  if (fault.empty()) {
    copy_bits(outcome.old_c, outcome.new_c);
    fault = stray_write();
  }
  return fault.empty() ? testing::AssertionSuccess() : testing::AssertionFailure() << describe(test_) << ": " << fault;
}

bool Trial::is_untouched() {
  download();
  return stray_write().empty();
}

std::size_t Trial::fingerprint() {
  const Region& c = regions_[2];
  context_.backend().copy({.to = &after_[c.begin], .from = base() + c.begin, .bytes = c.end - c.begin});
  return std::hash<std::string_view>{}({reinterpret_cast<const char*>(&after_[c.begin]), c.end - c.begin});
}

testing::AssertionResult runs_on(const Context& context, const Product& product, const std::string& engine) {
  if (std::ranges::count(context.device().engines, engine) == 0) return testing::AssertionSuccess();
  const Explanation plan = detail::explain(context, product);
  if (plan.engine == engine) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "planned for " << plan.engine << ", not " << engine;
}

testing::AssertionResult passes(const Context& context, std::span<const Case> cases, const CaseRunner& runner) {
  if (cases.empty()) return testing::AssertionFailure() << "there are no cases";
  Trial trial(context);
  std::string faults;
  int failures = 0;
  for (const Case& test : cases) {
    try {
      trial.prepare(test);
      runner(trial.test(), trial.product());
      testing::AssertionResult result = trial.is_right();
      if (result && test.engine != nullptr) {
        result = runs_on(context, trial.product(), test.engine) << ": " << describe(test);
      }
      if (!result) faults += fmt::format("\n{}", result.message());
      if (!result && ++failures == kMostFailures) break;
    } catch (const std::exception& error) {  // the device may be lost, and every later case with it
      faults += fmt::format("\n{}: threw {}", describe(test), error.what());
      break;
    }
  }
  return faults.empty() ? testing::AssertionSuccess() : testing::AssertionFailure() << faults;
}

testing::AssertionResult passes(const Context& context, std::span<const Case> cases, const Runner& runner) {
  return passes(context, cases, [&](const Case&, const Product& product) { runner(product); });
}

testing::AssertionResult passes(const Context& context, std::span<const Case> cases) {
  return passes(context, cases, [&](const Product& product) { detail::multiply(context, product); });
}

}  // namespace blasalt::test
