// The arithmetic of each kind of Reduction.
//
// A reducer turns one thread's Batch into a Partial, of which the default is neutral and any two can be merged, and
// turns the last Partial into the answer. Sums within a batch are in the entries' own precision, and all later sums are
// in double. That is one operation in double for many entries, which GPUs without fast FP64 can afford too.
#pragma once

#include <cmath>
#include <limits>

#include "blasalt/detail/tasks.hpp"
#include "cuda/map/access.cuh"

namespace blasalt::gpu {

inline constexpr int kReduceThreads = 512;
inline constexpr int kRunsPerBatch = 4;

/// What a thread holds of a vector at one time: runs that lie a block's width apart.
template <class T>
struct Batch {
  static constexpr int kLength = kWidestRun<T>;
  Run<T, kLength> runs[kRunsPerBatch];
  Index start;  ///< the place of the first entry in the vector
  int gap;      ///< between the entries of a run: 1, or kReduceThreads if neighbouring threads hold those in between

  /// Where entry i of a run is in the vector, counted from `start`.
  [[nodiscard]] constexpr int place(int run, int i) const { return run * kReduceThreads * kLength + i * gap; }

  /// Forms a sum for each run, by sum = add(sum, run, i), and adds these up.
  template <class Sum, class Add>
  static __device__ __forceinline__ Sum sum_of(Add add) {
    Sum sums[kRunsPerBatch] = {};
#pragma unroll
    for (int run = 0; run < kRunsPerBatch; ++run) {
#pragma unroll
      for (int i = 0; i < kLength; ++i) sums[run] = add(sums[run], run, i);
    }
    static_assert(kRunsPerBatch == 4);
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
  }
};

template <class Entry>
struct DotReducer {
  using T = Entry;
  using Partial = Wide<T>;
  using Answer = T;
  static constexpr bool kReadsY = true;
  static constexpr RealOf<T> kPadding = 0;
  // conj(x) conj(y) and x conj(y) are the conjugates of x y and conj(x) y.
  bool conjugate_x;
  bool conjugate_answer;

  explicit DotReducer(const detail::Reduction& task)
      : conjugate_x(task.x.conjugated != task.y.conjugated), conjugate_answer(task.y.conjugated) {}

  [[nodiscard]] __device__ Partial reduce(const Batch<T>& x, const Batch<T>& y) const {
    return converted<Partial>(Batch<T>::template sum_of<T>([&](T sum, int run, int i) {
      return multiply_add(conjugated_if(conjugate_x, x.runs[run].at[i]), y.runs[run].at[i], sum);
    }));
  }

  [[nodiscard]] __device__ Answer finish(Partial total) const {
    return conjugated_if(conjugate_answer, converted<T>(total));
  }
};

template <class Entry>
struct SumReducer {
  using T = Entry;
  using Partial = double;
  using Answer = RealOf<T>;
  static constexpr bool kReadsY = false;
  static constexpr RealOf<T> kPadding = 0;

  explicit SumReducer(const detail::Reduction&) {}

  [[nodiscard]] __device__ Partial reduce(const Batch<T>& x) const {
    return Batch<T>::template sum_of<Answer>(
        [&](Answer sum, int run, int i) { return sum + magnitude(x.runs[run].at[i]); });
  }

  [[nodiscard]] __device__ Answer finish(Partial total) const { return static_cast<Answer>(total); }
};

/// Three sums of squares: of entries scaled up, of entries as they are, and of entries scaled down.
struct Squares {
  double small = 0;
  double medium = 0;
  double large = 0;

  __device__ Squares operator+(const Squares& other) const {
    return {small + other.small, medium + other.medium, large + other.large};
  }
};

/// Blue's method, with one choice of scale for a whole batch. The plain sum of a batch's squares shows whether it is
/// safe, and only a batch for which it is not is squared again. NaN always goes to the medium sum.
template <class Entry>
struct NormReducer {
  using T = Entry;
  using Partial = Squares;
  using Answer = RealOf<T>;
  static constexpr bool kReadsY = false;
  static constexpr RealOf<T> kPadding = 0;
  /// Between 1 / kSafe and kSafe, a sum has lost nothing to underflow, and any number of such sums can be added.
  static constexpr Answer kSafe = std::is_same_v<Answer, float> ? 0x1p80 : 0x1p900;
  /// Makes the square of the least subnormal a normal number, and its inverse makes that of the largest number finite.
  static constexpr Answer kUp = std::is_same_v<Answer, float> ? 0x1p90 : 0x1p600;
  static constexpr Answer kDown = 1 / kUp;

  explicit NormReducer(const detail::Reduction&) {}

  [[nodiscard]] __device__ Partial reduce(const Batch<T>& x) const {
    const auto squares = [&](Answer factor) {
      const auto add_square = [&](Answer sum, Answer part) { return fma(factor * part, factor * part, sum); };
      return Batch<T>::template sum_of<Answer>([&](Answer sum, int run, int i) {
        const T entry = x.runs[run].at[i];
        if constexpr (kIsComplex<T>) {
          return add_square(add_square(sum, entry.re), entry.im);
        } else {
          return add_square(sum, entry);
        }
      });
    };
    const Answer plain = squares(1);
    if (plain < 1 / kSafe) return {.small = squares(kUp)};
    if (plain > kSafe) return {.large = squares(kDown)};
    return {.medium = plain};
  }

  [[nodiscard]] __device__ Answer finish(const Partial& total) const {
    if (total.large > 0) return static_cast<Answer>(sqrt(total.large + total.medium * kDown * kDown) * kUp);
    if (total.medium == 0) return static_cast<Answer>(sqrt(total.small) * kDown);
    return static_cast<Answer>(sqrt(total.medium + total.small * kDown * kDown));
  }
};

/// The largest key so far, and the first place that has it. Adding two keeps the better.
template <class Real>
struct Leader {
  static constexpr Index kNowhere = std::numeric_limits<Index>::max();
  Index place = kNowhere;
  Real key = -std::numeric_limits<Real>::infinity();

  __device__ Leader operator+(const Leader& other) const {
    return other.key > key || (other.key == key && other.place < place) ? other : *this;
  }
};

/// The key is the magnitude, negated in a search for the smallest. NaN loses every comparison, and so never leads.
template <class Entry>
struct SearchReducer {
  using T = Entry;
  using Partial = Leader<RealOf<T>>;
  using Answer = Index;
  static constexpr bool kReadsY = false;
  static constexpr RealOf<T> kPadding = std::numeric_limits<RealOf<T>>::quiet_NaN();
  bool smallest;
  bool empty;

  explicit SearchReducer(const detail::Reduction& task)
      : smallest(task.kind == detail::Reduction::Kind::Smallest), empty(task.x.rows == 0) {}

  [[nodiscard]] __device__ Partial reduce(const Batch<T>& x) const {
    constexpr int kLength = Batch<T>::kLength;
    RealOf<T> best = Partial{}.key;
    int slot = -1;
    // Backwards, so that the earliest of equals is the last to take the lead.
#pragma unroll
    for (int run = kRunsPerBatch - 1; run >= 0; --run) {
#pragma unroll
      for (int i = kLength - 1; i >= 0; --i) {
        const RealOf<T> key = negated_if(smallest, magnitude(x.runs[run].at[i]));
        if (key >= best) {
          best = key;
          slot = run * kLength + i;
        }
      }
    }
    return {.place = slot < 0 ? Partial::kNowhere : x.start + x.place(slot / kLength, slot % kLength), .key = best};
  }

  [[nodiscard]] __device__ Answer finish(const Partial& total) const {
    return empty ? 0 : total.place == Partial::kNowhere ? 1 : total.place + 1;
  }
};

}  // namespace blasalt::gpu
