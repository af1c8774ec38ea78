// How the stored entries of a matrix are shared out, so that each is visited once and no block is spent on the rest.
//
// A thread takes a few entries of one column, and a warp a stretch of it. Each column's stretches start on its own
// cache lines, so an odd leading dimension or packed storage costs nothing. A block takes one strip of a group of
// adjacent columns, which share in the L1 cache whatever depends on the row alone. Adjacent groups form a panel, and
// blocks go through a panel strip by strip, so that the L2 cache shares it further. A triangle's panels are counted
// from its short end, and each has one strip more than the last.
//
// Short columns are swept sideways: the caller transposes its task, and the lanes of a warp take adjacent columns,
// which are now adjacent in memory, and run on into the next row. A thread's entries are always 32 rows apart, so in a
// matrix without gaps every access of a warp is again to whole cache lines.
//
// Whole lines matter most to an update: on an H100, one whose accesses straddle lines takes up to three times as long.
#pragma once

#include <cutlass/fast_math.h>

#include <algorithm>
#include <bit>

#include "blasalt/detail/structured.hpp"
#include "cuda/launch.cuh"
#include "cuda/map/access.cuh"
#include "cuda/matrix_map/columns.cuh"

namespace blasalt::gpu {

inline constexpr int kSweepWarps = 4;
inline constexpr int kSweepThreads = kSweepWarps * kWarpSize;

/// Entries for each thread, all in flight at once.
template <class T>
inline constexpr int kSweepDepth = 2 * kVectorBytes / sizeof(T);

/// The rows that a warp's entries span.
template <class T>
inline constexpr int kStretch = kWarpSize * kSweepDepth<T>;

/// Whether the task that writes `output` should be transposed, and swept sideways.
template <class T>
bool sweeps_sideways(const detail::Structured& output) {
  const bool general = output.below == output.rows() - 1 && output.above == output.cols() - 1 && !output.packed();
  const bool gapless = output.entries.col_stride == output.rows();
  return general && output.rows() < (gapless ? kSweepWarps : 1) * kStretch<T>;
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
  enum class Outline : std::uint8_t { Even, Lower, Upper, Sideways };

  Index rows;
  Index cols;
  Index below;
  Index above;
  cutlass::FastDivmod groups;  ///< in a panel; sideways, the columns
  cutlass::FastDivmod strips;  ///< in a panel, if the outline is even
  int slack;                   ///< how far before its first entry a stretch may start: a power of two, less one
  Outline outline;
};

/// Fills in how the sweep is cut, and returns its blocks. The warps of a block are threadIdx.y's columns, or sideways
/// its stretches.
template <class T>
LaunchShape cut(Sweep& sweep) {
  constexpr Index kMostGroups = 4;
  if (sweep.outline == Sweep::Outline::Sideways) {
    sweep.groups = static_cast<int>(sweep.cols);
    const Index warps = ceil_div(sweep.rows, kStretch<T>) * sweep.cols;
    return {.blocks = static_cast<unsigned>(ceil_div(warps, kSweepWarps)), .threads = {kWarpSize, kSweepWarps}};
  }
  const auto width = static_cast<unsigned>(std::bit_floor(std::min<std::size_t>(sweep.cols, kSweepWarps)));
  const Index strip = kSweepWarps / width * kStretch<T>;
  const Index strips = ceil_div(std::min(sweep.rows, sweep.below + sweep.above + 1) + sweep.slack, strip);
  Index groups = strip / width;
  Index tiles = strips * (strips + 1) / 2;
  if (sweep.outline == Sweep::Outline::Even) {
    const Index panels = ceil_div(sweep.cols, kMostGroups * width);
    groups = ceil_div(sweep.cols, panels * width);
    tiles = panels * strips;
    sweep.strips = static_cast<int>(strips);
  }
  sweep.groups = static_cast<int>(groups);
  return {.blocks = static_cast<unsigned>(tiles * groups), .threads = {kSweepThreads / width, width}};
}

/// Launches kernel(sweep, arguments...) over the stored entries of `output`.
template <class T, class... Parameters, class... Arguments>
void launch_sweep(const Queue& queue, const detail::Structured& output, bool sideways,
                  void (*kernel)(Sweep, Parameters...), const Arguments&... arguments) {
  using enum Sweep::Outline;
  Sweep sweep{.rows = output.rows(), .cols = output.cols(), .below = output.below, .above = output.above};
  const bool triangle = sweep.rows == sweep.cols && std::min(sweep.below, sweep.above) == 0 &&
                        sweep.below + sweep.above == sweep.rows - 1 && sweep.cols >= kWarpSize;
  sweep.outline = sideways ? Sideways : !triangle ? Even : sweep.above == 0 ? Lower : Upper;

  const detail::Operand& entries = output.entries;
  const bool on_lines = !output.packed() && sweep.above == sweep.cols - 1 &&
                        misalignment(entries.origin<T>(), kLineBytes) == 0 &&
                        entries.col_stride * sizeof(T) % kLineBytes == 0;
  if (sideways || (entries.row_stride == 1 && !on_lines)) sweep.slack = kLineBytes / sizeof(T) - 1;

  const LaunchShape shape = cut<T>(sweep);
  launch(queue, shape, kernel, sweep, arguments...);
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
    const auto block =
        static_cast<int>(sweep.outline == Sweep::Outline::Lower ? blockIdx.x : gridDim.x - 1 - blockIdx.x);
    if (!kDense && sweep.outline == Sweep::Outline::Sideways) {
      place_sideways(sweep, output, block);
    } else {
      place_in_column(sweep, output, block);
    }
  }

  [[nodiscard]] __device__ __forceinline__ bool empty() const { return left_ == 0; }
  [[nodiscard]] __device__ __forceinline__ Index col() const { return col_; }
  [[nodiscard]] __device__ __forceinline__ Index row(int k) const { return row_ + k * kWarpSize; }

  /// The column's entries in this thread's rows, not yet conjugated. `curve` is Structured's row_curve.
  [[nodiscard]] __device__ __forceinline__ Values load(const Column<T>& column, int curve = 0) const {
    Values values{};
    const Index stride = kDense ? 1 : column.stride;
    const T* address = column.first + row_ * stride;
#pragma unroll
    for (int k = 0; k < kDepth; ++k, address += kWarpSize * stride) {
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
    for (int k = 0; k < kDepth; ++k, address += kWarpSize * stride) {
      const T value = entry(k);
      if (has(k)) Mover::store(address, {value});
    }
  }

 private:
  __device__ __forceinline__ void place_in_column(const Sweep& sweep, const Columns<T>& output, int block) {
    int group = 0;
    int strip = 0;
    const int tile = sweep.groups.divmod(group, block);
    if (sweep.outline == Sweep::Outline::Even) {
      group += sweep.strips.divmod(strip, tile) * sweep.groups.divisor;
      col_ = Index{group} * blockDim.y + threadIdx.y;
    } else {
      const int panel = triangular_root(tile);
      group += panel * sweep.groups.divisor;
      strip = tile - panel * (panel + 1) / 2;
      const int from_short_end = static_cast<int>(group * blockDim.y + threadIdx.y) - sweep.slack;
      col_ =
          sweep.outline == Sweep::Outline::Lower ? static_cast<int>(sweep.cols) - 1 - from_short_end : from_short_end;
    }
    const Index first = std::max<Index>(col_ - sweep.above, 0);
    const int place = warp_index() * kStretch<T> + lane_index() - entries_past_line(sweep, output[col_].first + first);
    row_ = first + Index{strip} * (blockDim.x * kDepth) + place;
    starts_above_ = strip == 0 && place < 0;
    if (col_ >= 0 && col_ < sweep.cols) end_at(std::min(col_ + sweep.below + 1, sweep.rows));
  }

  /// As many warps as there are columns cover 32 rows. The lanes that would start before these take their last entries.
  __device__ __forceinline__ void place_sideways(const Sweep& sweep, const Columns<T>& output, int block) {
    int warp = 0;
    int col = 0;
    const int strip = sweep.groups.divmod(warp, block * kSweepWarps + static_cast<int>(threadIdx.y));
    const int place = warp * kWarpSize + lane_index() - entries_past_line(sweep, output.leftmost.first);
    row_ = Index{strip} * kStretch<T> +
           sweep.groups.divmod(col, place < 0 ? place + sweep.groups.divisor * kWarpSize : place);
    col_ = col;
    end_at(sweep.rows);
  }

  __device__ __forceinline__ void end_at(Index end) {
    if (row_ < end) left_ = static_cast<int>(std::min<Index>(end - row_, kStretch<T>));
  }

  static __device__ __forceinline__ int entries_past_line(const Sweep& sweep, const T* address) {
    return static_cast<int>(reinterpret_cast<std::uintptr_t>(address) / sizeof(T)) & sweep.slack;
  }

  /// The largest k with k (k + 1) / 2 <= x. The estimate is never too large, and at most one too small.
  static __device__ __forceinline__ int triangular_root(int x) {
    const float twice = 2 * static_cast<float>(x) + 1;
    const auto k = static_cast<int>(twice * rsqrtf(twice) - 1);
    return (k + 1) * (k + 2) / 2 <= x ? k + 1 : k;
  }

  [[nodiscard]] __device__ __forceinline__ bool has(int k) const {
    return k * kWarpSize < left_ && (k > 0 || !starts_above_);
  }

  Index row_ = 0;
  Index col_ = 0;
  int left_ = 0;               // rows from row_ on that belong to this stretch and are stored
  bool starts_above_ = false;  // row_ itself is not stored
};

}  // namespace blasalt::gpu
