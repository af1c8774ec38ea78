// The planner's model of how long a plan takes.
#pragma once

#include "cuda/product/planner.hpp"

namespace blasalt::gpu {

/// The tiles that cover C, for all of the batch and one slice of k.
Index blocks_of(const Plan& plan, const Product& product);

double estimate_seconds(const Plan& plan, const Product& product, const Hardware& hardware);

}  // namespace blasalt::gpu
