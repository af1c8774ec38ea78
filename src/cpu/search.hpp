// The search for a vector's largest or smallest magnitude. OpenBLAS's makes no promise about NaN.
#pragma once

#ifdef __x86_64__
#include <emmintrin.h>
#endif

#include <array>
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
    const Index block = x.size < kLongBlock * 4 ? kShortBlock : kLongBlock;
    for (Index first = 0; first < x.size; first += block) {
      const Lanes candidates = extremes(x.part(first, block));
      if (any(kLargest ? candidates > best : candidates < best)) {
        for (Index lane = 0; lane < kLanes; ++lane) best = better<Real>(candidates[lane], best);
        start = first;
      }
    }
    start += x.stride == 1 ? lacking(best, &x[start], x.size - start, 1)
                           : lacking(best, &x[start], x.size - start, x.stride);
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
  static constexpr Index kChains = 4;        // independent ones, which hide a comparison's latency
  static constexpr Index kShortBlock = 256;  // each block costs a test, and one block is read twice
  static constexpr Index kLongBlock = 1024;
  static constexpr Index kPart = kChains * kLanes;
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

  static bool any(Words truths) {
#ifdef __x86_64__
    return _mm_movemask_epi8(reinterpret_cast<__m128i>(truths)) != 0;
#else
    return std::bit_cast<std::array<std::uint64_t, 2> >(truths) != std::array<std::uint64_t, 2>{};
#endif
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
  [[gnu::always_inline]] static Lanes extremes(const T* entries, Index size, Index stride) {
    Lanes chains[kChains];
    for (Lanes& chain : chains) chain = Lanes{} + kWorst;
    Index i = 0;
#pragma GCC unroll 2
    for (; i + kPart <= size; i += kPart) {
      for (Index c = 0; c < kChains; ++c)
        chains[c] = better(magnitudes(entries + (i + c * kLanes) * stride, stride), chains[c]);
    }
    for (Index c = 1; c < kChains; ++c) chains[0] = better(chains[c], chains[0]);
    for (; i < size; ++i) chains[0] = better(Lanes{} + magnitude(entries[i * stride]), chains[0]);
    return chains[0];
  }

  /// The entries in the whole parts that come before the first to hold the magnitude `wanted`.
  [[gnu::always_inline]] static Index lacking(Real wanted, const T* entries, Index size, Index stride) {
    Index i = 0;
    for (; i + kPart <= size; i += kPart) {
      Lanes part = Lanes{} + kWorst;
      for (Index c = 0; c < kChains; ++c) part = better(magnitudes(entries + (i + c * kLanes) * stride, stride), part);
      if (any(part == wanted)) break;
    }
    return i;
  }

  /// The extreme of each lane: kWorst if every entry is NaN.
  static Lanes extremes(const Line<T>& x) {
    return x.stride == 1 ? extremes(x.data, x.size, 1) : extremes(x.data, x.size, x.stride);
  }
};

}  // namespace blasalt::cpu
