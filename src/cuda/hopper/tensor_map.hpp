// Describes a panel of halves to Hopper's copy engine.
#pragma once

#include <cuda.h>

#include <cstdint>

#include "cuda/product/job.hpp"

namespace blasalt::gpu {

/// The engine copies square boxes of this many halves a side, and fills what lies outside the panel with zeros.
inline constexpr int kBoxSide = 64;

/// A map has four axes: a panel's contiguous one, its other one, and two that spell out, in these units, how far a
/// matrix lies from the map's base, modulo 2^64. So one map serves every matrix of any batch.
inline constexpr std::uint64_t kFineStride = kVectorBytes;
inline constexpr std::uint64_t kCoarseStride = std::uint64_t{1} << 34U;

/// The engine faults on boxes outside the panel unless the base is real memory, so it is the operand's own pointer.
__host__ __device__ inline std::uint64_t map_base_of(const Operand& panel) {
  return reinterpret_cast<std::uint64_t>(panel.indirect ? panel.data : panel.origin<Half>()) / kFineStride *
         kFineStride;
}

/// The panel must be one that copy_engine_reaches().
CUtensorMap tensor_map_of(const Operand& panel);

}  // namespace blasalt::gpu
