// What every operation on views asks of its operands.
#pragma once

#include "blasalt/context.hpp"
#include "blasalt/detail/operand.hpp"

namespace blasalt::ops {

/// An operand, and what the operation's documentation calls it.
struct Named {
  const char* name;
  const detail::Operand& operand;
};

/// Each check throws InvalidArgument.
class Checks {
 public:
  Checks(const char* routine, const Context& context) : routine_(routine), memory_(context.memory()) {}

  void same_shape(Named first, Named second) const;

  /// A's columns are as many as B's rows, and C has the shape of their product.
  void product_shapes(Named a, Named b, Named c) const;

  /// It is in the context's memory, is not conjugated, and does not overlap itself.
  void output(Named output) const;

  /// It is in the context's memory.
  void input(Named input) const;
  /// And it shares no entry with the output.
  void input_apart_from(Named input, Named output) const;
  /// Or else it is the very same view.
  void input_apart_or_same(Named input, Named output) const;

  /// All that C = A B needs. `a_storage` is A itself, unless A has structure.
  void product(const detail::Operand& a, const detail::Operand& a_storage, const detail::Operand& b,
               const detail::Operand& c) const;

 private:
  const char* routine_;
  Memory memory_;
};

}  // namespace blasalt::ops
