// Matrices of small whole numbers, given as formulas and laid out in each storage.
#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <functional>
#include <limits>
#include <vector>

#include "blasalt/blasalt.hpp"

namespace blasalt::test::formulas {

using Z = std::complex<double>;
using Entries = std::vector<Z>;

inline constexpr Index kOrder = 37;  // long enough for the CPU to hand columns to OpenBLAS
inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

/// A matrix on the host, as a formula.
using Formula = std::function<Z(Index, Index)>;

inline Z whole(Index i, Index j) {
  return {static_cast<double>((3 * i + 5 * j) % 7 - 3), static_cast<double>((i + 2 * j) % 5 - 2)};
}

inline Entries tabulated(Index rows, Index cols, const Formula& formula) {
  Entries entries;
  for (Index k = 0; k < rows * cols; ++k) entries.push_back(formula(k % rows, k / rows));
  return entries;
}

inline Entries product(const Formula& a, const Entries& x) {
  return tabulated(kOrder, 1, [&](Index i, Index) {
    Z sum = 0;
    for (Index j = 0; j < kOrder; ++j) sum += a(i, j) * x[j];
    return sum;
  });
}

inline Formula transpose_of(const Formula& a) {
  return [a](Index i, Index j) { return a(j, i); };
}
inline Formula conjugate_of(const Formula& a) {
  return [a](Index i, Index j) { return std::conj(a(i, j)); };
}

/// The ways to store the lower band of `whole`.
enum class Storage : std::uint8_t { ByColumns, ByRows, Scattered, Band, Packed };
inline constexpr Storage kStorages[] = {Storage::ByColumns, Storage::ByRows, Storage::Scattered, Storage::Band,
                                        Storage::Packed};
inline constexpr Index kWidth = 20;

inline Index width_of(Storage storage) { return storage == Storage::Band ? kWidth : kOrder - 1; }

/// A lower triangle or band in one of the storages, among NaN.
class Stored {
 public:
  Stored(const Context& context, Storage storage, const Formula& formula)
      : storage_(storage), memory_(context, 2 * kOrder * kOrder) {
    Entries host(memory_.size(), Z(kNan, kNan));
    for_each_entry([&](Index i, Index j, Index place) { host[place] = formula(i, j); });
    memory_.copy_from(host);
  }

  /// make(source), for the source of triangles that this storage is.
  auto as(const auto& make) {
    const Memory memory = memory_.view().memory();
    if (storage_ == Storage::Packed) return make(packed(memory_.view().segment(0, kOrder * (kOrder + 1) / 2), kOrder));
    if (storage_ == Storage::Band)
      return make(band_storage(column_major(memory, memory_.data(), kWidth + 1, kOrder), kOrder, 0));
    return make(strided(memory, memory_.data(), kOrder, kOrder, place_of(1, 0), place_of(0, 1)));
  }

  /// Whether the stored entries follow the formula, and all else is still NaN.
  [[nodiscard]] bool holds(const Formula& formula) const {
    Entries host = memory_.to_host();
    bool right = true;
    for_each_entry([&](Index i, Index j, Index place) { right &= std::exchange(host[place], kNan) == formula(i, j); });
    return right && std::ranges::all_of(host, [](Z entry) { return std::isnan(entry.real()); });
  }

 private:
  [[nodiscard]] Index place_of(Index i, Index j) const {
    if (storage_ == Storage::Packed) return i + j * (2 * kOrder - j - 1) / 2;
    if (storage_ == Storage::Band) return i - j + j * (kWidth + 1);
    if (storage_ == Storage::ByRows) return i * kOrder + j;
    return (i + j * kOrder) * (storage_ == Storage::Scattered ? 2 : 1);
  }

  void for_each_entry(const std::function<void(Index, Index, Index)>& visit) const {
    for (Index j = 0; j < kOrder; ++j) {
      for (Index i = j; i < std::min(kOrder, j + width_of(storage_) + 1); ++i) visit(i, j, place_of(i, j));
    }
  }

  Storage storage_;
  Vector<Z> memory_;
};

}  // namespace blasalt::test::formulas
