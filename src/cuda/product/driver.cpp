#include "cuda/product/driver.hpp"

#include "cuda/product/blocks.hpp"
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

void launch_blocks(const Queue& queue, const Plan& plan, const Product& whole, const Block& block, std::byte* memory) {
  for (Index first = 0; first < whole.count(); first += block.count) {
    for (Index row = 0; row < whole.m(); row += block.rows) {
      for (Index col = 0; col < whole.n(); col += block.cols) {
        launch_job(queue, plan, job_for(plan, whole, block, row, col, first), memory);
      }
    }
  }
}

}  // namespace

void run_plan(const Plan& plan, const Product& product, const Queue& queue, Workspace& workspace) {
  const Product whole = oriented(plan, product);
  const Job job = job_for(plan, whole, {.rows = whole.m(), .cols = whole.n(), .count = whole.count()});
  const Scratch scratch = workspace.require(lay_out(plan, job, nullptr).bytes, queue.stream);
  launch_job(queue, plan, job, scratch.get());
}

void multiply(const Product& product, const Queue& queue, MathMode mode, Workspace& workspace,
              std::size_t workspace_limit) {
  // Ask for less until the device can spare it.
  for (std::size_t budget = workspace_limit;;) {
    const auto [plan, cut] = choose(product, queue.hardware, mode, budget);
    const std::size_t allowed = workspace.allowance(cut.scratch_bytes);
    const Scratch scratch = workspace.take(allowed == cut.scratch_bytes ? allowed : 0, queue.stream);
    if (scratch || cut.scratch_bytes == 0) {
      launch_blocks(queue, plan, oriented(plan, product), cut.block, scratch.get());
      return;
    }
    budget = allowed < cut.scratch_bytes ? allowed : allowed / 2;
  }
}

}  // namespace blasalt::gpu
