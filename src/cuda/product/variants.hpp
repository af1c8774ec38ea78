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
  double per_tile;
  double per_step;
  double per_unaligned_step;  // added where an operand is too poorly aligned to be read at full speed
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
  /// Whether it has the registers to sum doubles in two levels, which is as accurate as cutting k into many slices.
  [[nodiscard]] constexpr bool carries() const {
    constexpr Index kRegisterFileBytes = 256 << 10;
    const Index bytes_of_sums = Index{resident} * tile.rows * tile.cols * size_of(type);
    return method == Method::Fp64Mma && !is_single(type) && 2 * bytes_of_sums <= kRegisterFileBytes / 2;
  }
  [[nodiscard]] constexpr bool is_native() const { return method != Method::HalfWgmma && method != Method::SplitWgmma; }
};

/// The direct kernel's "tile" is one thread's: this many rows of one column.
inline constexpr int kDirectRows = 4;
/// A tile of no more columns lies along the short side of C, even if that leaves the job's C column-major.
inline constexpr int kNarrowSide = 16;
/// The unit in which the L2 cache is read.
inline constexpr int kSectorBytes = 32;
/// What a block may have of shared memory on every GPU from sm_80 on, and on Hopper.
inline constexpr int kPortableSharedBytes = 99 << 10;
inline constexpr int kHopperSharedBytes = 227 << 10;

constexpr int parts_of(ElementType type) { return is_complex(type) ? 2 : 1; }
constexpr ElementType sum_type_of(ElementType type) {
  return type == ElementType::Float16 ? ElementType::Float32 : type;
}

inline constexpr auto kVariants = [] {
  using enum Method;
  constexpr ElementType kH = ElementType::Float16;
  constexpr ElementType kS = ElementType::Float32;
  constexpr ElementType kD = ElementType::Float64;
  constexpr ElementType kC = ElementType::Complex32;
  constexpr ElementType kZ = ElementType::Complex64;
  constexpr Shape kStrip{kDirectRows, 1};
  // type, method, tile, warp, depth, stages, resident, cycles, cluster
  return std::to_array<Variant>({
      {kH, Direct, kStrip, kStrip, 1, 0, 1024, {1.20, 0.41, 0.13}},
      {kH, HalfMma, {128, 128}, {64, 32}, 64, 3, 1, {3430, 1200, 1390}},
      {kH, HalfMma, {64, 64}, {32, 32}, 64, 3, 4, {1240, 559, 684}},
      {kH, HalfMma, {64, 64}, {32, 32}, 32, 5, 4, {1210, 277, 331}},
      {kH, HalfMma, {32, 32}, {16, 16}, 64, 4, 6, {814, 291, 310}},
      {kH, HalfMma, {32, 32}, {32, 32}, 32, 3, 16, {199, 219, 152}},
      {kH, HalfMma, {64, 16}, {16, 16}, 64, 4, 5, {889, 361, 414}},
      {kH, HalfWgmma, {128, 256}, {16, 256}, 64, 4, 1, {5710, 1220, 234}, {2, 1}},
      {kH, HalfWgmma, {128, 128}, {16, 128}, 64, 6, 1, {3030, 938, 110}},
      {kH, HalfWgmma, {128, 64}, {16, 64}, 64, 7, 1, {2310, 630, 100}},

      {kS, Direct, kStrip, kStrip, 1, 0, 1024, {1.89, 0.42, 0.07}},
      {kS, Fma, {64, 64}, {32, 32}, 32, 3, 4, {1280, 2360, 8}},
      {kS, Fma, {32, 16}, {16, 8}, 32, 4, 8, {427, 600, 182}},
      {kS, Fp64Mma, {64, 64}, {32, 32}, 32, 4, 2, {1850, 1180, 347}},
      {kS, Fp64Mma, {32, 32}, {16, 16}, 32, 4, 5, {766, 364, 151}},
      {kS, Fp64Mma, {32, 32}, {16, 32}, 32, 3, 8, {432, 358, 191}},
      {kS, Fp64Mma, {64, 16}, {16, 16}, 32, 4, 5, {734, 414, 247}},
      {kS, SplitWgmma, {256, 128}, {32, 128}, 32, 4, 1, {19400, 1990, 0}, {1, 2}},
      {kS, SplitWgmma, {128, 128}, {16, 128}, 32, 6, 1, {10800, 1100, 0}},
      {kS, SplitWgmma, {128, 64}, {16, 64}, 32, 7, 1, {5780, 766, 0}},

      {kD, Direct, kStrip, kStrip, 1, 0, 1024, {3.31, 0.84, 0.02}},
      {kD, Fp64Mma, {128, 128}, {64, 32}, 16, 3, 1, {6500, 2400, 400}},
      {kD, Fp64Mma, {64, 64}, {32, 32}, 16, 4, 3, {1730, 610, 124}},
      {kD, Fp64Mma, {128, 64}, {64, 32}, 16, 4, 2, {3420, 1210, 221}},
      {kD, Fp64Mma, {64, 64}, {32, 32}, 16, 4, 2, {2400, 624, 87}},
      {kD, Fp64Mma, {32, 32}, {16, 16}, 16, 4, 5, {681, 219, 88}},
      {kD, Fp64Mma, {64, 16}, {16, 16}, 16, 4, 5, {688, 269, 144}},

      {kC, Direct, kStrip, kStrip, 1, 0, 1024, {2.29, 1.07, 0.02}},
      {kC, Fma, {64, 32}, {32, 16}, 16, 3, 4, {2230, 1730, 25}},
      {kC, Fma, {32, 16}, {16, 8}, 16, 4, 8, {773, 580, 129}},
      {kC, Fp64Mma, {64, 64}, {32, 32}, 16, 4, 2, {2580, 2240, 240}},
      {kC, Fp64Mma, {32, 32}, {16, 16}, 16, 4, 5, {670, 609, 32}},
      {kC, Fp64Mma, {32, 16}, {8, 16}, 16, 4, 6, {630, 321, 57}},
      {kC, SplitWgmma, {256, 64}, {32, 64}, 16, 4, 1, {13900, 1950, 0}, {1, 2}},
      {kC, SplitWgmma, {128, 64}, {16, 64}, 16, 6, 1, {8370, 1050, 0}},
      {kC, SplitWgmma, {128, 32}, {16, 32}, 16, 7, 1, {3820, 700, 0}},

      {kZ, Direct, kStrip, kStrip, 1, 0, 1024, {3.18, 2.13, 0.10}},
      {kZ, Fp64Mma, {64, 64}, {32, 32}, 8, 4, 2, {3300, 1150, 100}},
      {kZ, Fp64Mma, {64, 32}, {16, 32}, 8, 6, 2, {2180, 607, 100}},
      {kZ, Fp64Mma, {32, 32}, {16, 16}, 8, 4, 4, {723, 346, 100}},
      {kZ, Fp64Mma, {32, 16}, {8, 16}, 8, 6, 5, {661, 181, 100}},
  });
}();

}  // namespace blasalt::gpu
