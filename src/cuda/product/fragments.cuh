// How tensor cores spread a matrix over a warp. In each 8 x 8 block of a result, lane l has row l / 4, and columns
// 2 (l % 4) and 2 (l % 4) + 1. Every engine keeps its sums this way, whatever forms them.
#pragma once

#include "cuda/numbers.cuh"

namespace blasalt::gpu {

inline constexpr int kBlockSide = 8;
inline constexpr int kLanesPerRow = 4;

constexpr int row_of(int lane) { return lane / kLanesPerRow; }
constexpr int place_of(int lane) { return lane % kLanesPerRow; }
__device__ __forceinline__ int row_of_lane() { return row_of(lane_index()); }
__device__ __forceinline__ int place_in_row() { return place_of(lane_index()); }

}  // namespace blasalt::gpu
