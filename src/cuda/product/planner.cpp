#include "cuda/product/planner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

#include "cuda/product/cost.hpp"
#include "cuda/product/split_guard.hpp"

namespace blasalt::gpu {
namespace {

/// Slices are multiples of this, which every kernel's step divides.
constexpr Index kSliceGrain = 64;
/// In a shorter sum, the guard would reject even ordinary data. In reals.
constexpr Index kShortestSplitSum = Index{2} * kFewestLargeProducts;
/// The direct kernel adds its terms one by one, which is accurate only for a few.
constexpr Index kLongestDirectSum = 32;
/// Hopper's engines count k in int.
constexpr Index kLongestCountedK = Index{1} << 27;

bool can_run(const Variant& variant, const Product& product, const Hardware& hardware, MathMode mode) {
  if (variant.type != product.c.type) return false;
  const bool counted = product.k() <= kLongestCountedK;
  const bool on_hopper = hardware.hopper_engines && mode == MathMode::Default && counted;
  const bool widen = hardware.fast_fp64 && mode == MathMode::Default;
  switch (variant.method) {
    case Method::Direct:
      return product.k() <= kLongestDirectSum;
    case Method::Fma:
      return !widen;
    case Method::Fp64Mma:
      return widen || !is_single(variant.type);
    case Method::HalfMma:
      return true;
    case Method::HalfWgmma:
      return on_hopper && product.k() > 0;
    case Method::SplitWgmma:
      return on_hopper && product.k() * parts_of(variant.type) >= kShortestSplitSum;
  }
  return false;
}

/// Whether some tiles may turn out, on the device, not to suit the kernel.
bool is_guarded(const Variant& variant, const Product& product) {
  const auto pointers_decide = [](const Operand& panel) { return panel.indirect && copy_engine_reaches(panel); };
  return variant.method == Method::SplitWgmma ||
         (variant.method == Method::HalfWgmma &&
          (pointers_decide(product.a) || pointers_decide(product.b.transposed())));
}

/// The native kernel with the largest tile that divides the guard's.
const Variant* fallback_for(const Variant& guarded) {
  const Shape outer = guarded.cluster_tile();
  return &*std::ranges::find_if(kVariants, [&](const Variant& variant) {
    return variant.type == guarded.type && (variant.method == Method::Fp64Mma || variant.method == Method::HalfMma) &&
           outer.rows % variant.tile.rows == 0 && outer.cols % variant.tile.cols == 0;
  });
}

/// Where C has too few tiles to fill the GPU several times over, cuBLAS may slice k, which also shortens its sums.
/// There a kernel that adds doubles one after another may only take short sums.
bool accurate_enough(const Plan& plan, const CostModel& cost, const Hardware& hardware) {
  constexpr Index kShortSum = 128;
  constexpr int kAmpleTiles = 8;  // for each multiprocessor
  const Variant& variant = *plan.variant;
  if (variant.method != Method::Fp64Mma || is_single(variant.type) || variant.carries()) return true;
  return plan.slice_length <= kShortSum || cost.blocks() >= kAmpleTiles * hardware.multiprocessors;
}

/// Calls visit(plan) for every kernel that can run the product: with k whole, and cut so as to fill the GPU.
template <class Visit>
void for_each_plan(const Product& product, const Hardware& hardware, MathMode mode, Visit visit) {
  for (const Variant& variant : kVariants) {
    if (!can_run(variant, product, hardware, mode)) continue;
    const bool is_split = variant.method == Method::SplitWgmma;
    const bool narrow = variant.method != Method::Direct && variant.tile.cols <= kNarrowSide;
    Plan plan{.variant = &variant,
              .fallback = is_guarded(variant, product) ? fallback_for(variant) : nullptr,
              .transposed = !narrow || product.m() <= product.n(),
              .slice_length = product.k()};
    const CostModel cost(plan, product, hardware);
    const auto offer = [&] {
      plan.seconds = cost.seconds(plan.slices, plan.slice_length);
      if (accurate_enough(plan, cost, hardware)) visit(plan);
    };
    offer();
    if (variant.method == Method::Direct) continue;

    const Index shortest = is_split ? 2 * kShortestSplitSum : kSliceGrain;
    for (const int per_multiprocessor : {1, 2, variant.resident, 2 * variant.resident, 4 * variant.resident}) {
      const Index wanted = std::min(static_cast<Index>(hardware.multiprocessors * per_multiprocessor / cost.blocks()),
                                    product.k() / shortest);
      if (wanted <= plan.slices) continue;
      const Index length = round_up(ceil_div(product.k(), wanted), kSliceGrain);
      if (length >= plan.slice_length) continue;
      plan.slice_length = length;
      plan.slices = static_cast<int>(ceil_div(product.k(), plan.slice_length));
      offer();
    }
  }
}

}  // namespace

Plan plan_product(const Product& product, const Hardware& hardware, MathMode mode) {
  Plan best;
  for_each_plan(product, hardware, mode, [&](const Plan& plan) {
    if (best.variant == nullptr || plan.seconds < best.seconds) best = plan;
  });
  return best;
}

std::vector<Plan> candidate_plans(const Product& product, const Hardware& hardware, MathMode mode) {
  std::vector<Plan> plans;
  for_each_plan(product, hardware, mode, [&](const Plan& plan) { plans.push_back(plan); });
  return plans;
}

Explanation describe(const Plan& plan) {
  const Variant& variant = *plan.variant;
  if (variant.method == Method::Direct) return {.engine = "native", .details = "FMA, no tiles"};
  const auto with = [&](const char* engine, const char* arithmetic) {
    const Shape tile = plan.transposed ? Shape{variant.tile.cols, variant.tile.rows} : variant.tile;
    const std::string slices = plan.slices > 1 ? fmt::format(", k in {} slices", plan.slices) : "";
    return Explanation{.engine = engine,
                       .details = fmt::format("{}, tiles of {} x {}{}", arithmetic, tile.rows, tile.cols, slices)};
  };
  if (variant.method == Method::SplitWgmma) return with("split", "fp16 x 3 under a guard");
  if (variant.method == Method::HalfWgmma) return with("half", "fp16 wgmma");
  if (variant.method == Method::HalfMma) return with("native", "fp16 mma");
  return with("native", variant.method == Method::Fma ? "FMA" : "FP64 mma");
}

bool copy_engine_reaches(const Operand& panel) {
  constexpr Index kLongestStrideBytes = Index{1} << 40;
  const Operand stored = contiguous_axis_last(panel);
  constexpr Index kChunk = kVectorBytes / sizeof(Half);
  const bool rows_aligned = stored.col_stride == 1 && stored.row_stride >= stored.cols &&
                            stored.row_stride % kChunk == 0 &&
                            stored.row_stride < kLongestStrideBytes / Index{sizeof(Half)};
  if (panel.indirect) return rows_aligned;
  return rows_aligned && panel.batch_stride % kChunk == 0 &&
         reinterpret_cast<std::uintptr_t>(panel.origin<const Half>()) % kVectorBytes == 0;
}

}  // namespace blasalt::gpu
