// The product's kernels, as the host calls them. Each only queues its work.
#pragma once

#include <type_traits>
#include <utility>

#include "cuda/product/job.hpp"
#include "cuda/product/scratch.hpp"
#include "cuda/product/variants.hpp"
#include "cuda/runtime.hpp"

namespace blasalt::gpu {

void launch_direct(const Queue& queue, const Job& job);

/// Forms the tiles on `list`, or all of them if it is null.
template <ElementType kType>
void launch_tiled(const Queue& queue, const Variant& variant, const Job& job, const WorkList& list);

/// Finishes `job` from the sums of its slices.
void launch_sum_slices(const Queue& queue, const Job& job, const Operand& sums);

// These exist in builds for sm_90a.
void launch_realign(const Queue& queue, const Job& job, const Operand& panel, const Operand& copy);
void launch_half(const Queue& queue, const Variant& variant, const Job& job, const WorkList& rejected);
/// Empties `rejected` too.
void launch_split_pack(const Queue& queue, const Job& job, const PackedPanels& panels, const WorkList& rejected);
void launch_split(const Queue& queue, const Variant& variant, const Job& job, const PackedPanels& panels,
                  const WorkList& rejected);

/// Calls visitor with the variant's index in kVariants as a constant, if it has this type and one of these methods.
/// That instantiates the visitor, and so a kernel, for every such row.
template <ElementType kType, Method... kMethods, class Visitor>
void visit_variant(const Variant& variant, const Visitor& visitor) {
  const auto visit = [&]<int kIndex>(std::integral_constant<int, kIndex> index) {
    if constexpr (kVariants[kIndex].type == kType && ((kVariants[kIndex].method == kMethods) || ...)) {
      if (&variant == &kVariants[kIndex]) visitor(index);
    }
  };
  [&]<int... kIndices>(std::integer_sequence<int, kIndices...>) {
    (visit(std::integral_constant<int, kIndices>{}), ...);
  }(std::make_integer_sequence<int, kVariants.size()>{});
}

}  // namespace blasalt::gpu
