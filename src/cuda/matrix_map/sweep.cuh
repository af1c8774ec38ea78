// How the stored entries of a matrix are shared out, so that each is visited once and no block is spent on the rest.
//
// A thread takes a few entries of one column, and a warp a stretch of it. Each column's stretches start on its own
// cache lines, so an odd leading dimension or packed storage costs nothing. A block takes one strip of a group of
// adjacent columns, which share in the L1 cache whatever depends on the row alone. Adjacent groups form a panel, and
// blocks go through a panel strip by strip, so that the L2 cache shares it further. A triangle's panels are counted
// from its short end, and each has one strip more than the last.
//
// Columns too short for a warp are swept sideways: the caller transposes its task, and the threads of a warp then take
// adjacent columns, which are now adjacent in memory.
#pragma once

#include <cutlass/fast_math.h>

#include <algorithm>
#include <bit>
#include <initializer_list>

#include "blasalt/detail/structured.hpp"
#include "cuda/launch.cuh"
#include "cuda/map/access.cuh"

namespace blasalt::gpu {

/// The most threads in a block.
inline constexpr int kSweepThreads = 256;

/// Entries for each thread, all in flight at once.
template <class T>
inline constexpr int kSweepDepth = 2 * kVectorBytes / sizeof(T);

/// Structured's row_offset and col_offset, in one long multiplication. A packed matrix's order fits an int.
__device__ __forceinline__ Index curved_offset(Index index, Index stride, int curve) {
  return (2 * stride + curve * static_cast<int>(index - 1)) * index >> 1;
}

/// One column of a matrix, or a vector.
template <class T>
struct Column {
  T* first;
  Index stride;
  bool conjugated;

  static Column of(const detail::Operand& vector) { return {vector.origin<T>(), vector.row_stride, vector.conjugated}; }

  [[nodiscard]] __device__ __forceinline__ T operator[](Index i) const {
    return conjugated_if(conjugated, first[i * stride]);
  }
};

/// What a kernel needs of a Structured to find its columns.
template <class T>
struct Columns {
  Column<T> leftmost;
  Index stride;
  int curve;

  static Columns of(const detail::Structured& matrix) {
    return {Column<T>::of(matrix.entries), matrix.entries.col_stride, matrix.col_curve};
  }

  [[nodiscard]] __device__ __forceinline__ Column<T> operator[](Index j) const {
    return {leftmost.first + curved_offset(j, stride, curve), leftmost.stride, leftmost.conjugated};
  }
};

/// Whether the task that writes `output` should be transposed, and swept sideways.
template <class T>
bool sweeps_sideways(const detail::Structured& output) {
  const bool general = output.below == output.rows() - 1 && output.above == output.cols() - 1 && !output.packed();
  return general && output.rows() < kWarpSize * kSweepDepth<T>;
}

/// The Access for columns that are all contiguous and not swept sideways. A thread's addresses then differ by
/// constants, which halves its instructions.
template <class T>
struct Dense : Access<T> {};

/// Calls visitor(Mover{}) with the quickest Access that serves all of the columns.
template <class T, class Visitor>
void visit_sweep_access(bool sideways, const Column<T>& a, const Column<T>& b, const Column<T>& c, Visitor visitor) {
  visit_entry_access<T>({a.first, b.first, c.first}, [&]<class Mover>(Mover mover) {
    if (std::is_same_v<Mover, Access<T>> && !sideways && a.stride == 1 && b.stride == 1 && c.stride == 1) {
      visitor(Dense<T>{});
    } else {
      visitor(mover);
    }
  });
}

struct Sweep {
  enum class Outline : std::uint8_t { Even, Lower, Upper };

  Index rows;
  Index cols;
  Index below;
  Index above;
  cutlass::FastDivmod groups;  ///< in a panel
  cutlass::FastDivmod strips;  ///< in a panel, if the outline is even
  int slack;  ///< how far above its first entry a column's first stretch may start: a power of two, less one
  Outline outline;
  bool sideways;
};

/// Launches kernel(sweep, arguments...) over the stored entries of `output`.
template <class T, class... Parameters, class... Arguments>
void launch_sweep(const Queue& queue, const detail::Structured& output, bool sideways,
                  void (*kernel)(Sweep, Parameters...), const Arguments&... arguments) {
  constexpr unsigned kWarps = 4;
  constexpr Index kMostGroups = 12;
  Sweep sweep{
      .rows = output.rows(), .cols = output.cols(), .below = output.below, .above = output.above, .sideways = sideways};
  const bool aligned = !output.packed() && sweep.above == sweep.cols - 1 &&
                       misalignment(output.entries.origin<T>(), kLineBytes) == 0 &&
                       output.entries.col_stride * sizeof(T) % kLineBytes == 0;
  const bool triangle = !sideways && sweep.rows == sweep.cols && sweep.cols >= kWarpSize &&
                        std::min(sweep.below, sweep.above) == 0 && sweep.below + sweep.above == sweep.rows - 1;
  if (!sideways && output.entries.row_stride == 1 && !aligned) sweep.slack = kLineBytes / sizeof(T) - 1;

  const auto width =
      static_cast<unsigned>(sideways ? sweep.cols : std::bit_floor(std::min<std::size_t>(sweep.cols, kWarps)));
  const unsigned lanes = sideways ? kSweepThreads / width : kWarps * kWarpSize / width;
  const Index strip = Index{lanes} * kSweepDepth<T>;
  const Index strips = ceil_div(std::min(sweep.rows, sweep.below + sweep.above + 1) + sweep.slack, strip);
  Index tiles = 0;
  if (triangle) {
    sweep.outline = sweep.above == 0 ? Sweep::Outline::Lower : Sweep::Outline::Upper;
    sweep.groups = static_cast<int>(strip / width);
    tiles = strips * (strips + 1) / 2;
  } else {
    const Index groups = ceil_div(sweep.cols, width);
    const Index panels = ceil_div(groups, kMostGroups);
    sweep.groups = static_cast<int>(ceil_div(groups, panels));
    sweep.strips = static_cast<int>(strips);
    tiles = panels * strips;
  }
  const dim3 threads = sideways ? dim3(width, lanes) : dim3(lanes, width);
  launch(queue, {.blocks = static_cast<unsigned>(tiles * sweep.groups.divisor), .threads = threads}, kernel, sweep,
         arguments...);
}

/// One thread's entries: those of rows row(0), row(1) and so on that column col() stores.
template <class Mover>
class Share {
 public:
  using T = typename Mover::T;
  static constexpr int kDepth = kSweepDepth<T>;
  static constexpr bool kDense = std::is_same_v<Mover, Dense<T>>;
  using Values = Run<T, kDepth>;

  /// Touches no memory. The first blocks take the end of the matrix, which an earlier kernel is the most likely to have
  /// left in the L2 cache.
  __device__ __forceinline__ Share(const Sweep& sweep, const Columns<T>& output) {
    const bool sideways = !kDense && sweep.sideways;
    const int lanes = static_cast<int>(sideways ? blockDim.y : blockDim.x);
    step_ = sideways ? lanes : kWarpSize;
    const bool lower = sweep.outline == Sweep::Outline::Lower;
    const bool even = sweep.outline == Sweep::Outline::Even;
    int group = 0;
    int strip = 0;
    const int tile = sweep.groups.divmod(group, static_cast<int>(lower ? blockIdx.x : gridDim.x - 1 - blockIdx.x));
    const int panel = even ? sweep.strips.divmod(strip, tile) : triangular_root(tile);
    group += panel * sweep.groups.divisor;
    if (even) {
      col_ = sideways ? Index{threadIdx.x} : Index{group} * blockDim.y + threadIdx.y;
    } else {
      strip = tile - panel * (panel + 1) / 2;
      const int from_short_end = static_cast<int>(group * blockDim.y + threadIdx.y) - sweep.slack;
      col_ = lower ? static_cast<int>(sweep.cols) - 1 - from_short_end : from_short_end;
    }

    const Index first = std::max<Index>(col_ - sweep.above, 0);
    const Index end = std::min(col_ + sweep.below + 1, sweep.rows);
    const int shift =
        static_cast<int>(reinterpret_cast<std::uintptr_t>(output[col_].first + first) / sizeof(T)) & sweep.slack;
    const int lane =
        sideways ? static_cast<int>(threadIdx.y) : warp_index() * (kWarpSize * kDepth) + lane_index() - shift;
    row_ = first + Index{strip} * (lanes * kDepth) + lane;
    starts_above_ = strip == 0 && lane < 0;
    const bool inside = col_ >= 0 && col_ < sweep.cols && row_ < end;
    left_ = inside ? static_cast<int>(std::min<Index>(end - row_, step_ * kDepth)) : 0;
  }

  [[nodiscard]] __device__ __forceinline__ bool empty() const { return left_ == 0; }
  [[nodiscard]] __device__ __forceinline__ Index col() const { return col_; }
  [[nodiscard]] __device__ __forceinline__ Index row(int k) const { return row_ + k * step_; }

  /// The column's entries in this thread's rows, not yet conjugated. `curve` is Structured's row_curve.
  [[nodiscard]] __device__ __forceinline__ Values load(const Column<T>& column, int curve = 0) const {
    Values values{};
    const Index stride = kDense ? 1 : column.stride;
    const T* address = column.first + row_ * stride;
#pragma unroll
    for (int k = 0; k < kDepth; ++k, address += step_ * stride) {
      if (has(k)) values.at[k] = Mover::load(address + curved_offset(row(k), 0, curve)).at[0];
    }
    return values;
  }

  /// load() if `wanted`, and otherwise zeros. It takes no branch, so that later loads need not wait for these.
  [[nodiscard]] __device__ __forceinline__ Values load_if(bool wanted, const Column<T>& column) const {
    Share share = *this;
    if (!wanted) share.left_ = 0;
    return share.load(column);
  }

  /// Stores entry(k) in row(k).
  template <class Function>
  __device__ __forceinline__ void store(const Column<T>& column, Function entry) const {
    const Index stride = kDense ? 1 : column.stride;
    T* address = column.first + row_ * stride;
#pragma unroll
    for (int k = 0; k < kDepth; ++k, address += step_ * stride) {
      const T value = entry(k);
      if (has(k)) Mover::store(address, {value});
    }
  }

 private:
  /// The largest k with k (k + 1) / 2 <= x. The estimate is never too large, and at most one too small.
  static __device__ __forceinline__ int triangular_root(int x) {
    const float twice = 2 * static_cast<float>(x) + 1;
    const auto k = static_cast<int>(twice * rsqrtf(twice) - 1);
    return (k + 1) * (k + 2) / 2 <= x ? k + 1 : k;
  }

  [[nodiscard]] __device__ __forceinline__ bool has(int k) const {
    return k * step_ < left_ && (k > 0 || !starts_above_);
  }

  Index row_;
  Index col_;
  int step_;
  int left_;
  bool starts_above_;
};

}  // namespace blasalt::gpu
