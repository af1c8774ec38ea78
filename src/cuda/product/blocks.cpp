#include "cuda/product/blocks.hpp"

#include <algorithm>
#include <limits>

#include "cuda/product/cost.hpp"
#include "cuda/product/scratch.hpp"

namespace blasalt::gpu {
namespace {

/// Blocks are cut at multiples of this, which every tile's side divides.
constexpr Index kCutSide = 256;
static_assert(std::ranges::all_of(kVariants, [](const Variant& variant) {
  return kCutSide % variant.cluster_tile().rows == 0 && kCutSide % variant.cluster_tile().cols == 0;
}));

/// Another plan may round differently, so it must be this many times as fast to replace the planner's choice.
constexpr double kWorthChanging = 1.5;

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

Index blocks_in(const Product& product, const Block& block) {
  return ceil_div(product.m(), block.rows) * ceil_div(product.n(), block.cols) * ceil_div(product.count(), block.count);
}

/// For all the blocks, one after another.
double seconds_of(const Plan& plan, const Product& product, const Block& block, const Hardware& hardware) {
  const Product whole = oriented(plan, product);
  const Job job = job_for(plan, whole, block);
  const Product part{.a = job.a, .b = job.b.transposed(), .c = job.c, .alpha = job.alpha, .beta = job.beta};
  return static_cast<double>(blocks_in(whole, block)) *
         CostModel(plan, oriented(plan, part), hardware).seconds(plan.slices, plan.slice_length);
}

}  // namespace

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

Choice choose(const Product& product, const Hardware& hardware, MathMode mode, std::size_t budget) {
  Choice best{.plan = plan_product(product, hardware, mode), .cut = {}};
  double to_beat = std::numeric_limits<double>::infinity();
  if (const std::optional<Cut> cut = cut_to_fit(best.plan, oriented(best.plan, product), budget)) {
    best.cut = *cut;
    if (blocks_in(oriented(best.plan, product), cut->block) == 1) return best;
    to_beat = seconds_of(best.plan, product, cut->block, hardware) / kWorthChanging;
  }
  for (const Plan& plan : candidate_plans(product, hardware, mode)) {
    const std::optional<Cut> cut = cut_to_fit(plan, oriented(plan, product), budget);
    if (!cut) continue;
    if (const double seconds = seconds_of(plan, product, cut->block, hardware); seconds < to_beat) {
      best = {.plan = plan, .cut = *cut};
      to_beat = seconds;
    }
  }
  return best;
}

}  // namespace blasalt::gpu
