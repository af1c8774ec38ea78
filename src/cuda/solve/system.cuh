// The one case that the solving kernels know: a lower triangle or band.
#pragma once

#include "blasalt/detail/tasks.hpp"
#include "cuda/numbers.cuh"

namespace blasalt::gpu::solve {

/// The same matrix with its rows and its columns in reverse order. A must be square.
constexpr detail::Structured reversed(const detail::Structured& a) {
  const Index last = a.rows() - 1;
  detail::Structured result = a;
  result.entries.offset += a.row_offset(last) + a.col_offset(last);
  result.entries.row_stride = a.row_offset(last - 1) - a.row_offset(last);
  result.entries.col_stride = a.col_offset(last - 1) - a.col_offset(last);
  std::swap(result.below, result.above);
  return result;
}

/// The offsets of evenly spaced columns, one after the other, for two additions each.
class Columns {
 public:
  constexpr Columns(const detail::Structured& a, Index first, int spacing)
      : offset_(a.col_offset(first)),
        step_(a.col_offset(first + spacing) - offset_),
        growth_(a.col_curve * spacing * spacing) {}

  __device__ Index next() {
    const Index result = offset_;
    offset_ += step_;
    step_ += growth_;
    asm("" : "+l"(offset_), "+l"(step_));  // or the compiler keeps many multiples of them in registers
    return result;
  }

 private:
  Index offset_;
  Index step_;
  int growth_;
};

/// L x = b, where x replaces b. An upper system is this one in reverse order. As conj(L) x = b is L conj(x) = conj(b),
/// a conjugation applies to the vector alone, on its way in and out.
template <class T>
class System {
 public:
  explicit System(const detail::VectorSolve& task)
      : a_(task.a.above > 0 ? reversed(task.a) : task.a),
        entries_(a_.entries.origin<const T>()),
        x_(task.x.origin<T>() + (task.a.above > 0 ? (size() - 1) * task.x.row_stride : 0)),
        x_stride_(task.a.above > 0 ? -task.x.row_stride : task.x.row_stride),
        column_major_(task.a.column_major()) {}

  [[nodiscard]] constexpr const detail::Structured& layout() const { return a_; }
  [[nodiscard]] constexpr Index size() const { return a_.rows(); }
  [[nodiscard]] constexpr Index below() const { return a_.below; }
  [[nodiscard]] constexpr bool column_major() const { return column_major_; }
  [[nodiscard]] constexpr const T* entries() const { return entries_; }

  /// Entry (i, j) is row(i)[layout().col_offset(j)].
  [[nodiscard]] __device__ const T* row(Index i) const {
    const T* start = entries_ + a_.row_offset(i);
    asm("" : "+l"(start));  // or the compiler adds entries_ again for every load
    __builtin_assume(__isGlobal(start));
    return start;
  }

  /// How many columns, from `origin` on, lie left of the band in row i. Past the last row, all do.
  [[nodiscard]] constexpr int first_column(Index i, Index origin) const {
    return i < size() ? static_cast<int>(std::max<Index>(i - below() - origin, 0)) : std::numeric_limits<int>::max();
  }

  // Past the last row, the system goes on as 1 x = 0.
  [[nodiscard]] __device__ T diagonal(Index i) const {
    return i < size() && !a_.unit_diagonal ? row(i)[a_.col_offset(i)] : T{1};
  }
  [[nodiscard]] __device__ T right_side(Index i) const {
    return i < size() ? conjugated_if(a_.entries.conjugated, x_[i * x_stride_]) : T{};
  }
  __device__ void set_unknown(Index i, T x) const {
    if (i < size()) x_[i * x_stride_] = conjugated_if(a_.entries.conjugated, x);
  }

 private:
  detail::Structured a_;
  const T* entries_;
  T* x_;
  Index x_stride_;
  bool column_major_;
};

}  // namespace blasalt::gpu::solve
