// Cuts a product into blocks whose scratch memory fits a budget.
#pragma once

#include <cstddef>
#include <optional>

#include "cuda/product/planner.hpp"

namespace blasalt::gpu {

/// A part of C and of the batch. Every block takes all of k, and starts on a tile's corner, so cuts change no bit.
struct Block {
  Index rows;
  Index cols;
  Index count;
};

/// The job for one block of a product, from (row, col) of matrix `first` on; smaller at the edges.
Job job_for(const Plan& plan, const Product& product, const Block& block, Index row = 0, Index col = 0,
            Index first = 0);

struct Cut {
  Block block;
  std::size_t scratch_bytes;
};

/// A large block whose scratch fits in `budget` and whose job is within kJobLimit; nothing if even one tile's does not.
std::optional<Cut> cut_to_fit(const Plan& plan, const Product& product, std::size_t budget);

struct Choice {
  Plan plan;
  Cut cut;  // of the product as the plan orients it
};

/// The planner's choice, cut to fit; or another plan, if that one cannot fit or its blocks would leave the GPU idle.
/// Some plan needs no scratch, so there always is a choice.
Choice choose(const Product& product, const Hardware& hardware, MathMode mode, std::size_t budget);

}  // namespace blasalt::gpu
