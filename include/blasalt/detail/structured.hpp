// A matrix of which only some diagonals are stored, in strided, band or packed storage.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "blasalt/detail/operand.hpp"

namespace blasalt::detail {

/// What stands opposite the stored triangle.
enum class Mirror : std::uint8_t { None, Symmetric, Hermitian };

/// Entry (i, j) is stored if -above <= i - j <= below; a triangle is a band with one side empty. The others are zero,
/// or mirror a stored one. A unit diagonal counts as stored here, but must be neither read nor written.
///
/// One formula addresses every storage. Band storage is strided, with a column stride of ld - 1. In packed storage
/// each column's stride differs by one from the last's, and that change is the axis's `curve`:
///
///     lower packed, order n:  row_stride 1, col_stride n - 1, col_curve -1
///     upper packed:           row_stride 1, col_stride 1,     col_curve +1
struct Structured {
  Operand entries;  // one matrix, without a pointer array
  Index below = 0;  // at most rows - 1
  Index above = 0;  // at most cols - 1
  Mirror mirror = Mirror::None;
  bool unit_diagonal = false;
  std::int8_t row_curve = 0;
  std::int8_t col_curve = 0;

  /// A matrix with every entry stored.
  static constexpr Structured general(const Operand& entries) {
    return {.entries = entries,
            .below = std::max<Index>(entries.rows - 1, 0),
            .above = std::max<Index>(entries.cols - 1, 0)};
  }

  [[nodiscard]] constexpr Index rows() const { return entries.rows; }
  [[nodiscard]] constexpr Index cols() const { return entries.cols; }
  [[nodiscard]] constexpr bool packed() const { return row_curve != 0 || col_curve != 0; }
  [[nodiscard]] constexpr bool stores(Index i, Index j) const { return i - j <= below && j - i <= above; }

  /// Entry (i, j) is entries.origin<T>()[row_offset(i) + col_offset(j)].
  [[nodiscard]] constexpr Index row_offset(Index i) const {
    return i * entries.row_stride + row_curve * (i * (i - 1) / 2);
  }
  [[nodiscard]] constexpr Index col_offset(Index j) const {
    return j * entries.col_stride + col_curve * (j * (j - 1) / 2);
  }

  /// Column j stores the rows from first_row(j) up to, but not including, end_row(j).
  [[nodiscard]] constexpr Index first_row(Index j) const { return std::max<Index>(j - above, 0); }
  [[nodiscard]] constexpr Index end_row(Index j) const { return std::min(j + below + 1, rows()); }

  /// Whether entries are closer along a column than along a row. If not, they are in transposed().
  [[nodiscard]] constexpr bool column_major() const {
    if (packed()) return row_curve == 0;
    if (entries.row_stride == 1 || entries.col_stride == 1) return entries.row_stride == 1;
    const auto distance = [](Index stride) { return stride < 0 ? -stride : stride; };
    return distance(entries.row_stride) <= distance(entries.col_stride);
  }

  [[nodiscard]] constexpr Structured transposed() const {
    Structured result = *this;
    result.entries = entries.transposed();
    std::swap(result.below, result.above);
    std::swap(result.row_curve, result.col_curve);
    return result;
  }

  [[nodiscard]] constexpr Structured conjugate() const {
    Structured result = *this;
    result.entries = entries.conjugate();
    return result;
  }
};

}  // namespace blasalt::detail
