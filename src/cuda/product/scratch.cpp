#include "cuda/product/scratch.hpp"

#include <algorithm>
#include <cstdint>

namespace blasalt::gpu {
namespace {

/// Blocks are cut at multiples of this, which every tile's side divides.
constexpr Index kCutSide = 256;
static_assert(std::ranges::all_of(kVariants, [](const Variant& variant) {
  return kCutSide % variant.cluster_tile().rows == 0 && kCutSide % variant.cluster_tile().cols == 0;
}));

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

Operand reachable(const Operand& panel, Carver& carver) {
  if (copy_engine_reaches(panel)) return panel;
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

Index tiles_in(const Block& block, Shape tile) {
  return ceil_div(block.rows, tile.rows) * ceil_div(block.cols, tile.cols) * block.count;
}

/// Whether everything that the plan's kernels count fits in an int.
bool countable(const Plan& plan, const Block& block) {
  const Index pieces = plan.slices > 1
                           ? block.rows * block.cols * block.count  // the sum of slices counts entries
                           : tiles_in(block, (plan.fallback != nullptr ? plan.fallback : plan.variant)->tile);
  return block.rows <= kJobLimit && block.cols <= kJobLimit && pieces <= kJobLimit / plan.slices;
}

/// Fewer matrices while there are several, as that repeats no conversion; then the longer side.
bool halve(Block& block) {
  Index& side = block.rows > block.cols ? block.rows : block.cols;
  if (block.count > 1) {
    block.count = ceil_div(block.count, 2);
  } else if (side > kCutSide) {
    side = round_up(ceil_div(side, 2), kCutSide);
  } else {
    return false;
  }
  return true;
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
    layout.a = reachable(job.a, carver);
    layout.b = reachable(job.b, carver);
  }
  if (plan.variant->method == Method::SplitWgmma) {
    const Shape tile = plan.variant->cluster_tile();
    layout.packed = {.a = packed(job.a, tile.rows, 1, plan.slices, carver),
                     .b = packed(job.b, tile.cols, parts_of(c.type), plan.slices, carver)};
  }
  if (plan.fallback != nullptr) {
    const Shape tile = plan.fallback->tile;
    const Index tiles = tiles_in({.rows = c.rows, .cols = c.cols, .count = c.count}, tile) * plan.slices;
    layout.rejected = {
        .size = carver.take<int>(1), .items = carver.take<Work>(tiles), .tile_rows = tile.rows, .tile_cols = tile.cols};
  }
  layout.bytes = carver.used();
  return layout;
}

Job job_for(const Plan& plan, const Product& product, const Block& block, Index row, Index col, Index first) {
  const Index rows = std::min(block.rows, product.m() - row);
  const Index cols = std::min(block.cols, product.n() - col);
  const Index count = std::min(block.count, product.count() - first);
  return {.a = product.a.block(row, 0, rows, product.k()).matrices(first, count),
          .b = product.b.block(0, col, product.k(), cols).matrices(first, count).transposed(),
          .c = product.c.block(row, col, rows, cols).matrices(first, count),
          .alpha = product.alpha,
          .beta = product.beta,
          .slices = plan.slices,
          .slice_length = plan.slice_length};
}

std::optional<Cut> cut_to_fit(const Plan& plan, const Product& product, std::size_t budget) {
  Block block{.rows = product.m(), .cols = product.n(), .count = product.count()};
  for (bool possible = true; possible; possible = halve(block)) {
    if (!countable(plan, block)) continue;
    const std::size_t bytes = lay_out(plan, job_for(plan, product, block), nullptr).bytes;
    if (bytes <= budget) return Cut{.block = block, .scratch_bytes = bytes};
  }
  return std::nullopt;
}

}  // namespace blasalt::gpu
