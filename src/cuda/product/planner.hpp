// Chooses how to run a product, by estimating the time of every kernel that could.
#pragma once

#include <vector>

#include "blasalt/context.hpp"
#include "cuda/hardware.hpp"
#include "cuda/product/job.hpp"
#include "cuda/product/variants.hpp"

namespace blasalt::gpu {

struct Plan {
  const Variant* variant = nullptr;
  const Variant* fallback = nullptr;  // the native kernel for the tiles that a guard rejects
  bool transposed = true;             // run C^T = B^T A^T, which makes a column-major C row-major
  int slices = 1;                     // of k, summed afterwards in a fixed order
  Index slice_length = 0;
  double seconds = 0;  // the estimate
};

/// The product as the plan's kernels take it.
constexpr Product oriented(const Plan& plan, const Product& product) {
  return plan.transposed ? product.transposed() : product;
}

/// The plan with the lowest estimate, for a product in normal form. It depends on no entry, and on no pointer but for
/// its alignment.
Plan plan_product(const Product& product, const Hardware& hardware, MathMode mode);

/// All the plans that plan_product() compares.
std::vector<Plan> candidate_plans(const Product& product, const Hardware& hardware, MathMode mode);

Explanation describe(const Plan& plan);

/// Whether the half engine can read a panel where it is. A batch of pointers is taken on trust until it runs.
bool copy_engine_reaches(const Operand& panel);

}  // namespace blasalt::gpu
