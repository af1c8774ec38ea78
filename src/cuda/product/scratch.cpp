#include "cuda/product/scratch.hpp"

#include <algorithm>
#include <cstdint>

namespace blasalt::gpu {
namespace {

/// A long row of a copy starts on a cache line. For a short one that would waste too much, so it starts on a sector.
constexpr Index kLongRow = 512;

/// Hands out consecutive, aligned pieces of memory.
class Carver {
 public:
  explicit Carver(std::byte* base) : base_(base) {}

  template <class T = std::byte>
  T* take(Index count) {
    std::byte* piece = base_ == nullptr ? nullptr : base_ + used_;
    used_ += round_up(static_cast<std::size_t>(count) * sizeof(T), kLineBytes);
    return reinterpret_cast<T*>(piece);
  }

  /// `count` row-major matrices whose rows start at multiples of `alignment` bytes.
  Operand take_matrices(ElementType type, Index rows, Index cols, Index count, Index alignment) {
    const Index pitch = round_up(cols, alignment / size_of(type));
    return {.data = take(count * rows * pitch * size_of(type)),
            .rows = rows,
            .cols = cols,
            .row_stride = pitch,
            .col_stride = 1,
            .count = count,
            .batch_stride = count == 1 ? 0 : rows * pitch,
            .type = type,
            .memory = Memory::Device};
  }

  [[nodiscard]] std::size_t used() const { return used_; }

 private:
  std::byte* base_;
  std::size_t used_ = 0;
};

/// A batch of pointers is read in place only under a guard.
Operand reachable(const Operand& panel, bool guarded, Carver& carver) {
  if (copy_engine_reaches(panel) && (guarded || !panel.indirect)) return panel;
  const Operand stored = contiguous_axis_last(panel);
  const Index alignment = stored.cols >= kLongRow ? kLineBytes : kSectorBytes;
  const Operand copy = carver.take_matrices(panel.type, stored.rows, stored.cols, distinct_matrices(panel), alignment);
  return runs_along_k(panel) ? copy : copy.transposed();
}

PackedPanel packed(const Operand& panel, int tile_lines, int copies, int slices, Carver& carver) {
  PackedPanel result{.lines = round_up(static_cast<int>(panel.rows), tile_lines),
                     .copies = copies,
                     .steps = static_cast<int>(ceil_div(panel.cols * parts_of(panel.type), kPackedDepth)),
                     .matrices = static_cast<int>(distinct_matrices(panel))};
  const Index lines = Index{result.matrices} * result.lines;
  result.rows = carver.take(lines * copies * result.steps * kLineBytes);
  result.scales = carver.take<float>(lines * slices);
  result.summaries = carver.take<LineSummary>(lines * slices / kStripLines);
  return result;
}

}  // namespace

ScratchLayout lay_out(const Plan& plan, const Job& job, std::byte* base) {
  Carver carver(base);
  ScratchLayout layout;
  const Operand& c = job.c;
  if (plan.slices > 1) {
    layout.slice_sums = carver.take_matrices(sum_type_of(c.type), c.rows, c.cols, c.count * plan.slices, kVectorBytes);
  }
  if (plan.variant->method == Method::HalfWgmma) {
    layout.a = reachable(job.a, plan.fallback != nullptr, carver);
    layout.b = reachable(job.b, plan.fallback != nullptr, carver);
  }
  if (plan.variant->method == Method::SplitWgmma) {
    const Shape tile = plan.variant->cluster_tile();
    layout.packed = {.a = packed(job.a, tile.rows, 1, plan.slices, carver),
                     .b = packed(job.b, tile.cols, parts_of(c.type), plan.slices, carver)};
  }
  if (plan.fallback != nullptr) {
    const Shape tile = plan.fallback->tile;
    const Index tiles = ceil_div(c.rows, tile.rows) * ceil_div(c.cols, tile.cols) * c.count * plan.slices;
    layout.rejected = {
        .size = carver.take<int>(1), .items = carver.take<Work>(tiles), .tile_rows = tile.rows, .tile_cols = tile.cols};
  }
  layout.bytes = carver.used();
  return layout;
}

}  // namespace blasalt::gpu
