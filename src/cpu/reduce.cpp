#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

#include "cpu/line.hpp"
#include "cpu/tasks.hpp"

namespace blasalt::cpu {
namespace {

using detail::Reduction;

template <class T>
RealOf<T> magnitude(T entry) {
  if constexpr (BlasComplex<T>) {
    return std::abs(entry.real()) + std::abs(entry.imag());
  } else {
    return std::abs(entry);
  }
}

template <class T>
RealOf<T> absolute_sum(const Line<T>& x) {
  double sum = 0;
  for (Index first = 0; first < x.size; first += kSumPiece) {
    const Line<T> piece = x.part(first, kSumPiece);
    if (piece.walkable()) {
      sum +=
          call<T, cblas_sasum, cblas_dasum, cblas_scasum, cblas_dzasum>(piece.n(), piece.base(), std::abs(piece.inc()));
    } else {
      for (Index i = 0; i < piece.size; ++i) sum += magnitude(piece[i]);
    }
  }
  return static_cast<RealOf<T>>(sum);
}

/// OpenBLAS's answer stands if it is an ordinary number; its kernels differ on infinities and subnormals.
template <class T>
RealOf<T> norm(const Line<T>& x) {
  static_assert(std::numeric_limits<long double>::max_exponent > 4 * std::numeric_limits<double>::max_exponent);
  if (x.size > 0 && x.walkable()) {
    const auto quick =
        call<T, cblas_snrm2, cblas_dnrm2, cblas_scnrm2, cblas_dznrm2>(x.n(), x.base(), std::abs(x.inc()));
    if (std::isnormal(quick)) return quick;
  }
  long double squares = 0;
  for (Index i = 0; i < x.size; ++i) {
    const long double re = std::real(x[i]);
    const long double im = std::imag(x[i]);
    squares += re * re + im * im;
  }
  return static_cast<RealOf<T>>(std::sqrt(squares));
}

/// The search for the largest or smallest magnitude. OpenBLAS's can lose the answer beside a NaN.
template <class T, bool kLargest>
class Search {
 public:
  /// Finds the first block that holds the extreme, and then the entry in it.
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
    for (Index i = start; i < x.size; ++i) {
      if (magnitude(x[i]) == best) return i + 1;
    }
    return 1;
  }

 private:
  using Real = RealOf<T>;
  static constexpr int kBytes = 16;
  using Lanes [[gnu::vector_size(kBytes)]] = Real;
  using Word = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;
  using Words [[gnu::vector_size(kBytes)]] = Word;
  static constexpr Index kLanes = kBytes / sizeof(Real);
  static constexpr Index kChains = 4;  // independent ones, which hide a comparison's latency
  static constexpr Index kBlock = 128;
  static constexpr Real kWorst = kLargest ? 0 : std::numeric_limits<Real>::infinity();

  /// Keeps `best` against a NaN.
  template <class Number>
  static Number better(Number candidate, Number best) {
    if constexpr (kLargest) return candidate > best ? candidate : best;
    return candidate < best ? candidate : best;
  }

  static Lanes absolute(const T* entries) {
    Words words;
    std::memcpy(&words, entries, sizeof(words));
    return reinterpret_cast<Lanes>(words & std::numeric_limits<Word>::max());
  }

  /// Of kLanes adjacent entries.
  static Lanes magnitudes(const T* entries) {
    const Lanes low = absolute(entries);
    if constexpr (BlasReal<T>) {
      return low;
    } else {
      const Lanes high = absolute(entries + kLanes / 2);
      if constexpr (kLanes == 2) {
        return Lanes{low[0], high[0]} + Lanes{low[1], high[1]};
      } else {
        return Lanes{low[0], low[2], high[0], high[2]} + Lanes{low[1], low[3], high[1], high[3]};
      }
    }
  }

  static Real extreme(const Line<T>& block) {
    Lanes chains[kChains];
    for (Lanes& chain : chains) chain = Lanes{} + kWorst;
    Index i = 0;
    for (; block.stride == 1 && i + kChains * kLanes <= block.size; i += kChains * kLanes) {
      for (Index c = 0; c < kChains; ++c) chains[c] = better(magnitudes(block.data + i + c * kLanes), chains[c]);
    }
    for (Index c = 1; c < kChains; ++c) chains[0] = better(chains[c], chains[0]);
    Real best = kWorst;
    for (Index lane = 0; lane < kLanes; ++lane) best = better<Real>(chains[0][lane], best);
    for (; i < block.size; ++i) best = better(magnitude(block[i]), best);
    return best;
  }
};

void write_place(const Reduction& task, Index place) {
  if (task.wide_index) {
    *static_cast<Index*>(task.result) = place;
  } else {
    *static_cast<int*>(task.result) = static_cast<int>(place);
  }
}

template <class T>
void reduce(const Reduction& task) {
  const auto x = Line<T>::of(task.x);
  switch (task.kind) {
    case Reduction::Kind::Dot:
      *static_cast<T*>(task.result) = dot(x, Line<T>::of(task.y));
      break;
    case Reduction::Kind::Sum:
      *static_cast<RealOf<T>*>(task.result) = absolute_sum(x);
      break;
    case Reduction::Kind::Norm:
      *static_cast<RealOf<T>*>(task.result) = norm(x);
      break;
    case Reduction::Kind::Largest:
      write_place(task, Search<T, true>::place(x));
      break;
    case Reduction::Kind::Smallest:
      write_place(task, Search<T, false>::place(x));
      break;
  }
}

}  // namespace

void run(const Reduction& task) {
  visit_blas_type(task.x.type, [&]<class T>(std::type_identity<T>) { reduce<T>(task); });
}

}  // namespace blasalt::cpu
