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
      {kH, Direct, kStrip, kStrip, 1, 0, 1024, {1.08, 0.41, 0.13}},
      {kH, HalfMma, {128, 128}, {64, 32}, 64, 3, 1, {3400, 1100, 1180}},
      {kH, HalfMma, {64, 64}, {32, 32}, 64, 3, 4, {1120, 537, 704}},
      {kH, HalfMma, {64, 64}, {32, 32}, 32, 5, 4, {1300, 257, 500}},
      {kH, HalfMma, {32, 32}, {16, 16}, 64, 4, 6, {755, 291, 310}},
      {kH, HalfMma, {32, 32}, {32, 32}, 32, 3, 16, {152, 212, 176}},
      {kH, HalfMma, {64, 16}, {16, 16}, 64, 4, 5, {800, 361, 414}},
      {kH, HalfWgmma, {128, 256}, {16, 256}, 64, 4, 1, {5700, 1260, 204}, {2, 1}},
      {kH, HalfWgmma, {128, 128}, {16, 128}, 64, 6, 1, {3030, 938, 157}},
      {kH, HalfWgmma, {128, 64}, {16, 64}, 64, 7, 1, {2310, 630, 100}},

      {kS, Direct, kStrip, kStrip, 1, 0, 1024, {1.70, 0.42, 0.03}},
      {kS, Fma, {64, 64}, {32, 32}, 32, 3, 4, {1280, 2360, 8}},
      {kS, Fma, {32, 16}, {16, 8}, 32, 4, 8, {427, 600, 182}},
      {kS, Fp64Mma, {64, 64}, {32, 32}, 32, 4, 2, {1720, 1180, 347}},
      {kS, Fp64Mma, {32, 32}, {16, 16}, 32, 4, 5, {710, 364, 146}},
      {kS, Fp64Mma, {32, 32}, {16, 32}, 32, 3, 8, {389, 358, 210}},
      {kS, Fp64Mma, {64, 16}, {16, 16}, 32, 4, 5, {680, 414, 272}},
      {kS, SplitWgmma, {256, 128}, {32, 128}, 32, 4, 1, {20700, 1990, 0}, {1, 2}},
      {kS, SplitWgmma, {128, 128}, {16, 128}, 32, 6, 1, {11900, 1100, 0}},
      {kS, SplitWgmma, {128, 64}, {16, 64}, 32, 7, 1, {5780, 766, 0}},

      {kD, Direct, kStrip, kStrip, 1, 0, 1024, {3.32, 0.87, 0.02}},
      {kD, Fp64Mma, {64, 64}, {32, 32}, 16, 4, 2, {2160, 605, 113}},
      {kD, Fp64Mma, {32, 32}, {16, 16}, 16, 4, 5, {613, 221, 88}},
      {kD, Fp64Mma, {64, 16}, {16, 16}, 16, 4, 5, {657, 261, 187}},

      {kC, Direct, kStrip, kStrip, 1, 0, 1024, {2.52, 1.06, 0.01}},
      {kC, Fma, {64, 32}, {32, 16}, 16, 3, 4, {2450, 1710, 25}},
      {kC, Fma, {32, 16}, {16, 8}, 16, 4, 8, {796, 580, 116}},
      {kC, Fp64Mma, {64, 64}, {32, 32}, 16, 4, 2, {2580, 2240, 240}},
      {kC, Fp64Mma, {32, 32}, {16, 16}, 16, 4, 5, {650, 609, 54}},
      {kC, Fp64Mma, {32, 16}, {8, 16}, 16, 4, 6, {630, 321, 57}},
      {kC, SplitWgmma, {256, 64}, {32, 64}, 16, 4, 1, {14800, 1950, 0}, {1, 2}},
      {kC, SplitWgmma, {128, 64}, {16, 64}, 16, 6, 1, {8370, 1050, 0}},
      {kC, SplitWgmma, {128, 32}, {16, 32}, 16, 7, 1, {3820, 700, 0}},

      {kZ, Direct, kStrip, kStrip, 1, 0, 1024, {3.27, 2.13, 0.10}},
      {kZ, Fp64Mma, {64, 64}, {32, 32}, 8, 4, 2, {3850, 1080, 100}},
      {kZ, Fp64Mma, {64, 32}, {16, 32}, 8, 6, 2, {1960, 601, 143}},
      {kZ, Fp64Mma, {32, 32}, {16, 16}, 8, 4, 4, {723, 342, 220}},
      {kZ, Fp64Mma, {32, 16}, {8, 16}, 8, 6, 5, {595, 185, 450}},
  });
}();

}  // namespace blasalt::gpu
