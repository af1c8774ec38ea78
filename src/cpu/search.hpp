// The search for a vector's largest or smallest magnitude. OpenBLAS's makes no promise about NaN.
#pragma once

#ifdef __x86_64__
#include <emmintrin.h>
#endif

#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>

#include "cpu/line.hpp"

namespace blasalt::cpu {

template <class T, bool kLargest>
class Search {
 public:
  /// Counted from 1. Finds the first block that holds the extreme, then its part, and then the entry.
  static Index place(const Line<T>& x) {
    if (x.size == 0) return 0;
    Real best = kWorst;
    Index start = 0;
    for (Index first = 0; first < x.size; first += kBlock) {
      const Real candidate = extreme(x.part(first, kBlock));
      if (better(candidate, best) != best) {
        best = candidate;
        start = first;
      }
    }
    while (extreme(x.part(start, kPart)) != best) start += kPart;
    for (Index i = start; i < x.size; ++i) {
      if (magnitude(x[i]) == best) return i + 1;
    }
    return 1;
  }

 private:
  using Real = RealOf<T>;
  static constexpr int kBytes = 16;
  using Lanes [[gnu::vector_size(kBytes)]] = Real;
  using Pair [[gnu::vector_size(kBytes)]] = double;
  using Word = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;
  using Words [[gnu::vector_size(kBytes)]] = Word;
  static constexpr Index kLanes = kBytes / sizeof(Real);
  static constexpr Index kChains = 4;  // independent ones, which hide a comparison's latency
  static constexpr Index kBlock = 512;
  static constexpr Index kPart = 32;
  static constexpr Real kWorst = kLargest ? 0 : std::numeric_limits<Real>::infinity();

  /// Keeps `best` against a NaN.
  template <class Number>
  static Number better(Number candidate, Number best) {
#ifdef __x86_64__  // the compiler would spend four instructions on what these do in one
    if constexpr (sizeof(Number) == kBytes && std::same_as<Real, float>) {
      return kLargest ? _mm_max_ps(candidate, best) : _mm_min_ps(candidate, best);
    } else if constexpr (sizeof(Number) == kBytes) {
      return kLargest ? _mm_max_pd(candidate, best) : _mm_min_pd(candidate, best);
    }
#endif
    return (kLargest ? candidate > best : candidate < best) ? candidate : best;
  }

  /// The absolute values of the parts of as many entries as fill the lanes.
  static Lanes absolute(const T* entries, Index stride) {
    Words words;
    if (stride == 1 || sizeof(T) == kBytes) {
      std::memcpy(&words, entries, kBytes);
    } else if constexpr (std::same_as<T, float>) {
      words = reinterpret_cast<Words>(Lanes{entries[0], entries[stride], entries[2 * stride], entries[3 * stride]});
    } else if constexpr (sizeof(T) == sizeof(double)) {
      words = reinterpret_cast<Words>(Pair{std::bit_cast<double>(entries[0]), std::bit_cast<double>(entries[stride])});
    }
    return reinterpret_cast<Lanes>(words & std::numeric_limits<Word>::max());
  }

  /// Of kLanes entries.
  static Lanes magnitudes(const T* entries, Index stride) {
    const Lanes low = absolute(entries, stride);
    if constexpr (BlasReal<T>) {
      return low;
    } else {
      const Lanes high = absolute(entries + kLanes / 2 * stride, stride);
      if constexpr (kLanes == 2) {
        return __builtin_shufflevector(low, high, 0, 2) + __builtin_shufflevector(low, high, 1, 3);
      } else {
        return __builtin_shufflevector(low, high, 0, 2, 4, 6) + __builtin_shufflevector(low, high, 1, 3, 5, 7);
      }
    }
  }

  /// Inlined, so that a stride of 1 gets code of its own.
  [[gnu::always_inline]] static Real extreme(const T* entries, Index size, Index stride) {
    Lanes chains[kChains];
    for (Lanes& chain : chains) chain = Lanes{} + kWorst;
    Index i = 0;
    for (; i + kChains * kLanes <= size; i += kChains * kLanes) {
      for (Index c = 0; c < kChains; ++c)
        chains[c] = better(magnitudes(entries + (i + c * kLanes) * stride, stride), chains[c]);
    }
    for (Index c = 1; c < kChains; ++c) chains[0] = better(chains[c], chains[0]);
    Real best = kWorst;
    for (Index lane = 0; lane < kLanes; ++lane) best = better<Real>(chains[0][lane], best);
    for (; i < size; ++i) best = better(magnitude(entries[i * stride]), best);
    return best;
  }

  /// kWorst if every entry is NaN.
  static Real extreme(const Line<T>& x) {
    return x.stride == 1 ? extreme(x.data, x.size, 1) : extreme(x.data, x.size, x.stride);
  }
};

}  // namespace blasalt::cpu
