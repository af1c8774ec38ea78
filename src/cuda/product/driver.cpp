#include "cuda/product/driver.hpp"

#include "cuda/product/kernels.hpp"
#include "cuda/product/scratch.hpp"

namespace blasalt::gpu {
namespace {

void launch_native(const Queue& queue, const Variant& variant, const Job& job, const WorkList& list) {
  using enum ElementType;
  constexpr std::array kLaunchers{launch_tiled<Float16>, launch_tiled<Float32>, launch_tiled<Float64>,
                                  launch_tiled<Complex32>, launch_tiled<Complex64>};
  kLaunchers.at(static_cast<std::size_t>(variant.type))(queue, variant, job, list);
}

/// Queues one engine's kernels. The host waits for none: a guard's verdicts go from kernel to kernel.
void launch_engine(const Queue& queue, const Plan& plan, Job job, const ScratchLayout& scratch) {
  const Variant& variant = *plan.variant;
  if (variant.method == Method::Direct) {
    launch_direct(queue, job);
  } else if (variant.is_native()) {
    launch_native(queue, variant, job, {});
  } else if constexpr (BLASALT_HOPPER_ENGINES) {
    if (variant.method == Method::HalfWgmma) {
      if (plan.fallback != nullptr) {
        check(cudaMemsetAsync(scratch.rejected.size, 0, sizeof(int), queue.stream), "emptying a list of tiles");
      }
      if (scratch.a.data != job.a.data) launch_realign(queue, job, job.a, scratch.a);
      if (scratch.b.data != job.b.data) launch_realign(queue, job, job.b, scratch.b);
      job.a = scratch.a;
      job.b = scratch.b;
      launch_half(queue, variant, job, scratch.rejected);
    } else {
      launch_split_pack(queue, job, scratch.packed, scratch.rejected);
      launch_split(queue, variant, job, scratch.packed, scratch.rejected);
    }
    if (plan.fallback != nullptr) launch_native(queue, *plan.fallback, job, scratch.rejected);
  }
}

void launch_job(const Queue& queue, const Plan& plan, const Job& job, std::byte* memory) {
  const ScratchLayout scratch = lay_out(plan, job, memory);
  Job summing = job;
  if (plan.slices > 1) summing.c = scratch.slice_sums;
  launch_engine(queue, plan, summing, scratch);
  if (plan.slices > 1) launch_sum_slices(queue, job, scratch.slice_sums);
}

Plan plan_without_scratch(const Product& product, const Hardware& hardware, MathMode mode) {
  return plan_product(product, hardware, {.math_mode = mode, .may_use_scratch = false});
}

}  // namespace

bool run_plan(const Plan& plan, const Product& product, const Queue& queue, Workspace& workspace,
              std::size_t workspace_limit) {
  const Product whole = oriented(plan, product);

  // Cut smaller until the device can spare the memory.
  Scratch scratch;
  std::optional<Cut> cut = cut_to_fit(plan, whole, workspace_limit);
  while (cut && cut->scratch_bytes > 0) {
    const std::size_t allowed = workspace.allowance(cut->scratch_bytes);
    if (allowed == cut->scratch_bytes) scratch = workspace.take(allowed, queue.stream);
    if (scratch) break;
    cut = cut_to_fit(plan, whole, allowed < cut->scratch_bytes ? allowed : allowed / 2);
  }
  if (!cut) return false;

  const Block& block = cut->block;
  for (Index first = 0; first < whole.count(); first += block.count) {
    for (Index row = 0; row < whole.m(); row += block.rows) {
      for (Index col = 0; col < whole.n(); col += block.cols) {
        launch_job(queue, plan, job_for(plan, whole, block, row, col, first), scratch.get());
      }
    }
  }
  return true;
}

Plan plan_within(const Product& product, const Hardware& hardware, MathMode mode, std::size_t workspace_limit) {
  const Plan best = plan_product(product, hardware, {.math_mode = mode});
  return cut_to_fit(best, oriented(best, product), workspace_limit) ? best
                                                                    : plan_without_scratch(product, hardware, mode);
}

void multiply(const Product& product, const Queue& queue, MathMode mode, Workspace& workspace,
              std::size_t workspace_limit) {
  const Plan best = plan_product(product, queue.hardware, {.math_mode = mode});
  if (run_plan(best, product, queue, workspace, workspace_limit)) return;
  run_plan(plan_without_scratch(product, queue.hardware, mode), product, queue, workspace, 0);
}

}  // namespace blasalt::gpu
