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

struct Variant {
  ElementType type;
  Method method;
  Shape tile;  // of C, for one block
  Shape warp;
  int stages;
  int resident;  // blocks that one multiprocessor must be able to hold
  int rate;      // multiply-adds of `type` in one cycle of one multiprocessor, measured over a long k on an H100
  int part = 8;
  Shape cluster = {1, 1};

  [[nodiscard]] constexpr int warps() const { return tile.rows / warp.rows * (tile.cols / warp.cols); }
  [[nodiscard]] constexpr Shape cluster_tile() const { return {tile.rows * cluster.rows, tile.cols * cluster.cols}; }
  [[nodiscard]] constexpr bool is_native() const { return method != Method::HalfWgmma && method != Method::SplitWgmma; }
};

/// The direct kernel's "tile" is one thread's: this many rows of one column.
inline constexpr int kDirectRows = 4;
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
      {kH, Direct, kStrip, kStrip, 0, 0, 16},
      {kH, HalfMma, {128, 128}, {64, 32}, 3, 1, 1200},
      {kH, HalfMma, {64, 64}, {32, 32}, 3, 4, 1000},
      {kH, HalfMma, {32, 32}, {16, 16}, 4, 6, 500},
      {kH, HalfMma, {32, 32}, {32, 32}, 2, 16, 500},
      {kH, HalfMma, {64, 16}, {16, 16}, 4, 5, 500},
      {kH, HalfWgmma, {128, 256}, {16, 256}, 4, 1, 3400, 0, {2, 1}},
      {kH, HalfWgmma, {128, 128}, {16, 128}, 6, 1, 2800},
      {kH, HalfWgmma, {128, 64}, {16, 64}, 7, 1, 2000},

      {kS, Direct, kStrip, kStrip, 0, 0, 16},
      {kS, Fma, {128, 64}, {64, 32}, 3, 2, 60},
      {kS, Fp64Mma, {64, 64}, {32, 32}, 4, 3, 105, 4},
      {kS, Fp64Mma, {32, 32}, {16, 16}, 4, 5, 80},
      {kS, Fp64Mma, {64, 16}, {16, 16}, 4, 5, 80},
      {kS, SplitWgmma, {256, 128}, {32, 128}, 4, 1, 1150, 0, {1, 2}},
      {kS, SplitWgmma, {128, 128}, {16, 128}, 6, 1, 1000},
      {kS, SplitWgmma, {128, 64}, {16, 64}, 7, 1, 700},

      {kD, Direct, kStrip, kStrip, 0, 0, 12},
      {kD, Fp64Mma, {128, 128}, {64, 32}, 3, 1, 115, 8},
      {kD, Fp64Mma, {128, 128}, {64, 32}, 4, 1, 115, 4},
      {kD, Fp64Mma, {128, 64}, {64, 32}, 4, 2, 115, 4},
      {kD, Fp64Mma, {128, 64}, {64, 32}, 4, 2, 115, 8},
      {kD, Fp64Mma, {64, 64}, {32, 32}, 4, 3, 105, 8},
      {kD, Fp64Mma, {32, 32}, {16, 16}, 4, 5, 80},
      {kD, Fp64Mma, {64, 16}, {16, 16}, 4, 5, 80},

      {kC, Direct, kStrip, kStrip, 0, 0, 10},
      {kC, Fma, {64, 32}, {32, 16}, 3, 4, 24},
      {kC, Fp64Mma, {64, 64}, {32, 32}, 4, 2, 29, 4},
      {kC, Fp64Mma, {32, 32}, {16, 16}, 4, 4, 25, 4},
      {kC, Fp64Mma, {64, 16}, {16, 16}, 4, 4, 25, 4},
      {kC, SplitWgmma, {256, 64}, {32, 64}, 4, 1, 290, 0, {1, 2}},
      {kC, SplitWgmma, {128, 64}, {16, 64}, 6, 1, 250},
      {kC, SplitWgmma, {128, 32}, {16, 32}, 7, 1, 175},

      {kZ, Direct, kStrip, kStrip, 0, 0, 6},
      {kZ, Fp64Mma, {128, 64}, {32, 32}, 4, 1, 29, 4},
      {kZ, Fp64Mma, {128, 64}, {32, 32}, 4, 1, 29, 8},
      {kZ, Fp64Mma, {64, 64}, {32, 32}, 4, 2, 29, 4},
      {kZ, Fp64Mma, {64, 64}, {32, 32}, 4, 2, 29, 8},
      {kZ, Fp64Mma, {32, 32}, {16, 16}, 4, 4, 25, 4},
      {kZ, Fp64Mma, {32, 16}, {16, 8}, 6, 5, 20, 4},
      {kZ, Fp64Mma, {64, 16}, {16, 16}, 4, 4, 25, 4},
  });
}();

}  // namespace blasalt::gpu
