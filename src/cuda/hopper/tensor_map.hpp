// Describes a panel of halves to Hopper's copy engine.
#pragma once

#include <cuda.h>

#include "cuda/product/job.hpp"

namespace blasalt::gpu {

/// The engine copies square boxes of this many halves a side, and fills what lies outside the panel with zeros.
inline constexpr int kBoxSide = 64;

struct TensorMap {
  CUtensorMap map;  // axes: the contiguous one, the other one, the batch
  bool along_k;
  bool shared;  // one matrix serves the whole batch
};

/// The panel must be one that copy_engine_reaches().
TensorMap tensor_map_of(const Operand& panel);

}  // namespace blasalt::gpu
