// Every kernel that the product can use. A row here is all it takes to compile one and offer it to the planner.
#pragma once

#include <array>
#include <cstdint>

#include "blasalt/types.hpp"
#include "cuda/integers.hpp"

namespace blasalt::gpu {

enum class Method : std::uint8_t {
  Direct,      // native engine: FMAs straight from global memory
  Fma,         // native engine: tiles, FMAs
  Fp64Mma,     // native engine: tiles, FP64 tensor cores
  HalfMma,     // native engine: tiles, half tensor cores
  HalfWgmma,   // half engine
  SplitWgmma,  // split engine
};

struct Shape {
  int rows;
  int cols;
};

/// For how many cycles a tile keeps its multiprocessor busy. blasalt_calibrate fits these to measurements.
struct Cycles {
  float per_tile;
  float per_step;
  float per_unaligned_step;  // added where an operand cannot be read 16 bytes at a time
};

struct Variant {
  ElementType type;
  Method method;
  Shape tile;  // of C, for one block
  Shape warp;
  int depth;  // of k, for one step
  int stages;
  int resident;  // blocks that one multiprocessor must be able to hold
  Cycles cycles;
  Shape cluster = {1, 1};

  [[nodiscard]] constexpr int warps() const { return tile.rows / warp.rows * (tile.cols / warp.cols); }
  [[nodiscard]] constexpr Shape cluster_tile() const { return {tile.rows * cluster.rows, tile.cols * cluster.cols}; }
  [[nodiscard]] constexpr bool is_native() const { return method != Method::HalfWgmma && method != Method::SplitWgmma; }
};

/// The direct kernel's "tile" is one thread's: this many rows of one column.
inline constexpr int kDirectRows = 4;
/// A tile of no more columns lies along the short side of C, even if that leaves the job's C column-major.
inline constexpr int kNarrowSide = 16;
inline constexpr int kHopperSharedBytes = 227 << 10;

constexpr int parts_of(ElementType type) { return is_complex(type) ? 2 : 1; }
constexpr ElementType sum_type_of(ElementType type) { return type == ElementType::Float16 ? ElementType::Float32 : type; }

inline constexpr auto kVariants = [] {
  using enum Method;
  constexpr ElementType kH = ElementType::Float16;
  constexpr ElementType kS = ElementType::Float32;
  constexpr ElementType kD = ElementType::Float64;
  constexpr ElementType kC = ElementType::Complex32;
  constexpr ElementType kZ = ElementType::Complex64;
  constexpr Shape kStrip{kDirectRows, 1};
  return std::to_array<Variant>({
      {kH, Direct, kStrip, kStrip, 1, 0, 1024, {1, 0.3, 0}},
      {kH, HalfMma, {128, 128}, {64, 32}, 64, 3, 1, {1000, 873, 0}},
      {kH, HalfMma, {64, 64}, {32, 32}, 64, 3, 4, {1000, 262, 0}},
      {kH, HalfMma, {64, 64}, {32, 32}, 32, 5, 4, {1000, 131, 0}},
      {kH, HalfMma, {32, 32}, {16, 16}, 64, 4, 6, {1000, 131, 0}},
      {kH, HalfMma, {32, 32}, {32, 32}, 32, 3, 16, {1000, 66, 0}},
      {kH, HalfMma, {64, 16}, {16, 16}, 64, 4, 5, {1000, 131, 0}},
      {kH, HalfWgmma, {128, 256}, {16, 256}, 64, 4, 1, {1000, 616, 0}, {2, 1}},
      {kH, HalfWgmma, {128, 128}, {16, 128}, 64, 6, 1, {1000, 374, 0}},
      {kH, HalfWgmma, {128, 64}, {16, 64}, 64, 7, 1, {1000, 262, 0}},

      {kS, Direct, kStrip, kStrip, 1, 0, 1024, {1, 0.3, 0}},
      {kS, Fma, {64, 64}, {32, 32}, 32, 3, 4, {1000, 2184, 0}},
      {kS, Fma, {32, 16}, {16, 8}, 32, 4, 8, {1000, 819, 0}},
      {kS, Fp64Mma, {64, 64}, {32, 32}, 32, 4, 2, {1000, 1200, 0}},
      {kS, Fp64Mma, {32, 32}, {16, 16}, 32, 4, 5, {1000, 409, 0}},
      {kS, Fp64Mma, {32, 32}, {16, 32}, 32, 3, 8, {1000, 409, 0}},
      {kS, Fp64Mma, {64, 16}, {16, 16}, 32, 4, 5, {1000, 409, 0}},
      {kS, SplitWgmma, {256, 128}, {32, 128}, 32, 4, 1, {1000, 911, 0}, {1, 2}},
      {kS, SplitWgmma, {128, 128}, {16, 128}, 32, 6, 1, {1000, 524, 0}},
      {kS, SplitWgmma, {128, 64}, {16, 64}, 32, 7, 1, {1000, 374, 0}},

      {kD, Direct, kStrip, kStrip, 1, 0, 1024, {1, 0.3, 0}},
      {kD, Fp64Mma, {128, 64}, {64, 32}, 16, 4, 2, {1000, 1139, 0}},
      {kD, Fp64Mma, {64, 64}, {32, 32}, 16, 4, 3, {1000, 569, 0}},
      {kD, Fp64Mma, {32, 32}, {16, 16}, 16, 4, 5, {1000, 204, 0}},
      {kD, Fp64Mma, {64, 16}, {16, 16}, 16, 4, 5, {1000, 204, 0}},

      {kC, Direct, kStrip, kStrip, 1, 0, 1024, {1, 0.3, 0}},
      {kC, Fma, {64, 32}, {32, 16}, 16, 3, 4, {1000, 1365, 0}},
      {kC, Fma, {32, 16}, {16, 8}, 16, 4, 8, {1000, 682, 0}},
      {kC, Fp64Mma, {64, 64}, {32, 32}, 16, 4, 2, {1000, 2259, 0}},
      {kC, Fp64Mma, {32, 32}, {16, 16}, 16, 4, 5, {1000, 655, 0}},
      {kC, Fp64Mma, {32, 16}, {8, 16}, 16, 4, 6, {1000, 327, 0}},
      {kC, SplitWgmma, {256, 64}, {32, 64}, 16, 4, 1, {1000, 903, 0}, {1, 2}},
      {kC, SplitWgmma, {128, 64}, {16, 64}, 16, 6, 1, {1000, 524, 0}},
      {kC, SplitWgmma, {128, 32}, {16, 32}, 16, 7, 1, {1000, 374, 0}},

      {kZ, Direct, kStrip, kStrip, 1, 0, 1024, {1, 0.3, 0}},
      {kZ, Fp64Mma, {64, 64}, {32, 32}, 8, 4, 2, {1000, 1129, 0}},
      {kZ, Fp64Mma, {32, 32}, {16, 16}, 8, 4, 4, {1000, 327, 0}},
      {kZ, Fp64Mma, {32, 16}, {8, 16}, 8, 6, 5, {1000, 204, 0}},
  });
}();

}  // namespace blasalt::gpu
