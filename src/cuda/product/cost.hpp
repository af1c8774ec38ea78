// The planner's model of how long a plan takes.
#pragma once

#include "cuda/product/planner.hpp"

namespace blasalt::gpu {

/// One kernel on one product, for any slicing of k.
class CostModel {
 public:
  CostModel(const Plan& plan, const Product& product, const Hardware& hardware);

  /// Those that cover C, for all of the batch and one slice.
  [[nodiscard]] double blocks() const { return blocks_; }

  [[nodiscard]] double seconds(int slices, Index slice_length) const;

 private:
  const Variant& variant_;
  const Hardware& hardware_;
  double blocks_;
  double unaligned_;       // the share of a step's lines that are slow to read
  double slice_bytes_;     // of one slice's sums
  double memory_seconds_;  // for the main kernel's traffic
  double other_seconds_;   // for launches, and the passes before the main kernel
};

}  // namespace blasalt::gpu
