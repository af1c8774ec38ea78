// Brings blocks of an operand into a form that OpenBLAS can take, copying only when it has to.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdlib>
#include <type_traits>

#include "core/elements.hpp"
#include "cpu/cblas.hpp"
#include "cpu/half.hpp"
#include "cpu/numbers.hpp"

namespace blasalt::cpu {

/// The most rows and columns of a copied block: 16 MiB at most, and enough arithmetic to hide the copy.
inline constexpr Index kStagedSize = 1024;

enum class Role : std::uint8_t { Input, Output };

/// Whether the operand must be copied, for its type or its strides. An output cannot be transposed.
inline bool needs_copy(const detail::Operand& operand, Role role) {
  return operand.type == ElementType::Float16 ||
         !(role == Role::Input ? layout_of(operand).has_value() : leading_dimension(operand).has_value());
}

/// The elements of scratch memory that a Stage needs.
inline Index staged_entries(const detail::Operand& operand, Role role) {
  return needs_copy(operand, role) ? std::min(operand.rows, kStagedSize) * std::min(operand.cols, kStagedSize) : 0;
}

/// Serves one block of an operand at a time.
template <class T>
class Stage {
 public:
  /// `scratch` has room for staged_entries(operand, role).
  Stage(const detail::Operand& operand, Role role, Working<T>* scratch)
      : scratch_(needs_copy(operand, role) ? scratch : nullptr),
        layout_(layout_of(operand).value_or(Layout{})),
        by_rows_(role == Role::Input && std::abs(operand.row_stride) > std::abs(operand.col_stride)) {}

  /// The most rows and columns that a block may have.
  [[nodiscard]] Index block_size() const { return scratch_ ? kStagedSize : kLargestSize; }

  /// Where OpenBLAS finds the block, or leaves it. Reads nothing.
  [[nodiscard]] Argument<Working<T>> place(const detail::Operand& block) const {
    if (!scratch_) return {.data = block.origin<Working<T>>(), .layout = layout_};
    const Layout layout{.op = by_rows_ ? CblasTrans : CblasNoTrans, .ld = static_cast<blasint>(oriented(block).rows)};
    return {.data = scratch_, .layout = layout};
  }

  /// place(block), holding the block's entries.
  [[nodiscard]] Argument<Working<T>> load(const detail::Operand& block) const {
    if (scratch_) copy(oriented(block), staged(block));
    return place(block);
  }

  /// Takes what is at place(block) to the block.
  void store(const detail::Operand& block) const {
    if (scratch_) copy(staged(block), oriented(block));
  }

 private:
  /// A copy runs along the operand's more contiguous axis.
  [[nodiscard]] detail::Operand oriented(const detail::Operand& block) const {
    return by_rows_ ? block.transposed() : block;
  }

  [[nodiscard]] detail::Operand staged(const detail::Operand& block) const {
    detail::Operand result = detail::tight_like(oriented(block), scratch_);
    result.type = element_type_of<Working<T>>();
    return result;
  }

  static void copy(const detail::Operand& from, const detail::Operand& to) {
    if constexpr (std::same_as<T, Half>) {
      convert_precision(from, to);
    } else {
      detail::copy_entries<T>(from, to);
    }
  }

  Working<T>* scratch_;  // null if the operand is not copied
  Layout layout_;        // of an operand that is not copied
  bool by_rows_;
};

}  // namespace blasalt::cpu
