// A case's operands in a context's memory, and the runner that takes cases through them.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "blasalt/context.hpp"
#include "blasalt/detail/operand.hpp"
#include "blasalt/matrix.hpp"
#include "support/case.hpp"

namespace blasalt::test {

/// One allocation holds A, B and C between guard zones, their pointer arrays, and the scalars.
/// All that must stay unread is NaN: whatever surrounds the entries of A and B, those entries too if alpha = 0, and C's
/// if beta = 0. A finite pattern surrounds C's entries, since NaN would survive a stray update.
class Trial {
 public:
  explicit Trial(const Context& context);
  Trial(const Context& context, const Case& test);

  /// Lays out another case in the same memory. One that differs only in numbers keeps every address.
  void prepare(const Case& test);
  /// Restores what prepare() wrote.
  void reset();

  /// On a GPU, reset() in two steps: the first leaves only NaN, and the second queues the operands' arrival.
  /// Work that is not ordered after it on that stream then gives a wrong result.
  void withhold();
  void deliver(cudaStream_t stream);

  /// With the scalars rounded to the type.
  [[nodiscard]] const Case& test() const { return test_; }
  /// Every operand has C's count and an offset of 0. The product is not reduced to normal form.
  [[nodiscard]] const detail::Product& product() const { return product_; }

  // These wait for the context's stream.

  /// Whether C is right, and every other byte is as it was. A failure is one line.
  [[nodiscard]] testing::AssertionResult is_right();
  /// Whether every byte, C's included, is as it was.
  [[nodiscard]] bool is_untouched();
  /// A hash of C's bits.
  [[nodiscard]] std::size_t fingerprint();

 private:
  /// Positions count bytes from the start of the allocation.
  struct Region {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::size_t origin = 0;    ///< of entry (0, 0) of the first matrix
    std::size_t pointers = 0;  ///< of the pointer array
    detail::Operand shape;

    [[nodiscard]] detail::Operand within(std::byte* base) const;
  };

  std::size_t take(Index bytes);
  Region place(const Layout& layout, Index rows, Index cols);
  void write_operands();
  detail::Operand publish(const Region& region);
  detail::AnyScalar publish(std::size_t position, Value& value);
  [[nodiscard]] std::byte* base();
  void download();
  [[nodiscard]] std::string stray_write() const;

  Context context_;
  Vector<double> memory_;
  Vector<double> withheld_;
  Case test_;
  std::array<Region, 3> regions_;
  detail::Product product_;
  std::size_t size_ = 0;
  std::vector<std::byte> before_;
  std::vector<std::byte> after_;
};

/// Queues or computes a product, on the stream of the context that the cases run in.
using Runner = std::function<void(const detail::Product&)>;
using CaseRunner = std::function<void(const Case&, const detail::Product&)>;

/// Runs and judges the cases in turn. A failure has one line for each of the first few that are wrong.
testing::AssertionResult passes(const Context& context, std::span<const Case> cases, const CaseRunner& runner);
testing::AssertionResult passes(const Context& context, std::span<const Case> cases, const Runner& runner);
/// Through multiply().
testing::AssertionResult passes(const Context& context, std::span<const Case> cases);

/// Whether the context has no such engine, or would give it the product.
testing::AssertionResult runs_on(const Context& context, const detail::Product& product, const std::string& engine);

}  // namespace blasalt::test
