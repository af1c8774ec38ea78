// The native engine's three kinds of arithmetic. Each holds one warp's kRows x kCols sums as fragments.cuh lays them
// out.
//
//   kPartDepth                  how many k it takes at a time
//   Fragments                   one lane's operands for such a part, with load(a, b, k) from shared memory
//   add(fragments, conjugate)   adds their products, with A conjugated if asked
//   pair(i, j)                  this lane's two sums in 8 x 8 block (i, j)
#pragma once

#include <cstdint>
#include <cute/arch/copy_sm75.hpp>
#include <cute/arch/mma_sm80.hpp>
#include <cute/arch/mma_sm90.hpp>
#include <utility>

#include "cuda/numbers.cuh"
#include "cuda/product/fragments.cuh"

namespace blasalt::gpu {

/// One operand of a warp: a stage, the warp's first line in it, and the calling lane.
template <class T, class Layout>
struct Staged {
  static constexpr bool kRowsAreLines = Layout::kRowsAreLines;
  const T* stage;
  int line;
  int lane;

  /// Entry (line + lane_line + more_lines, lane_k + more_k), where the `more` are constants.
  [[nodiscard]] __device__ __forceinline__ const T* address(int lane_line, int lane_k, int more_lines,
                                                            int more_k) const {
    return stage + Layout::locate(line + lane_line, lane_k, more_lines, more_k);
  }
  [[nodiscard]] __device__ __forceinline__ T entry(int lane_line, int lane_k, int more_lines, int more_k) const {
    return run_at<1>(address(lane_line, lane_k, more_lines, more_k)).at[0];
  }
};

/// Ordinary fused multiply-adds in T's own precision.
template <class T, int kRows, int kCols>
class FmaSums {
  static constexpr int kOwnRows = kRows / kBlockSide;
  static constexpr int kOwnCols = kCols / kLanesPerRow;

 public:
  static constexpr int kPartDepth = 1;

  struct Fragments {
    T left[kOwnRows];
    T right[kOwnCols];

    template <class A, class B>
    __device__ __forceinline__ void load(const A& a, const B& b, int k) {
#pragma unroll
      for (int i = 0; i < kOwnRows; ++i) left[i] = a.entry(row_of(a.lane), 0, i * kBlockSide, k);
#pragma unroll
      for (int j = 0; j < kOwnCols; ++j) right[j] = b.entry(2 * place_of(b.lane), 0, j / 2 * kBlockSide + j % 2, k);
    }
  };

  __device__ __forceinline__ void add(const Fragments& fragments, bool conjugate) {
#pragma unroll
    for (int i = 0; i < kOwnRows; ++i) {
      const T left = conjugated_if(conjugate, fragments.left[i]);
#pragma unroll
      for (int j = 0; j < kOwnCols; ++j) sums_[i][j] = multiply_add(left, fragments.right[j], sums_[i][j]);
    }
  }

  [[nodiscard]] __device__ __forceinline__ Run<T, 2> pair(int i, int j) const {
    return {sums_[i][2 * j], sums_[i][2 * j + 1]};
  }

 private:
  T sums_[kOwnRows][kOwnCols] = {};
};

/// d += a b on the FP64 tensor cores, for 16 x 8 by 8 x 8. A lane has k and k + 4, in rows r and r + 8 of `a`.
__device__ __forceinline__ void fp64_mma(double (&d)[4], const double (&a)[4], const double (&b)[2]) {
#if __CUDA_ARCH__ == 900  // Hopper needs the larger instruction to reach its full rate
  cute::SM90::MMA_16x8x8_F64F64F64F64_TN::fma(d[0], d[1], d[2], d[3], a[0], a[1], a[2], a[3], b[0], b[1], d[0], d[1],
                                              d[2], d[3]);
#else
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    cute::SM80_8x8x4_F64F64F64F64_TN::fma(d[0], d[1], a[2 * half], b[half], d[0], d[1]);
    cute::SM80_8x8x4_F64F64F64F64_TN::fma(d[2], d[3], a[2 * half + 1], b[half], d[2], d[3]);
  }
#endif
}

/// x or -x, with `zero` worked into all its bits. An mma wants its operands in adjacent registers, and if one value has
/// two places there, the assembler moves it about before every instruction. It leaves distinct values alone.
__device__ __forceinline__ double distinct_copy(double x, bool negate, unsigned zero) {
  const double value = negated_if(negate, x);
  return __hiloint2double(__double2hiint(value) ^ static_cast<int>(zero),
                          __double2loint(value) ^ static_cast<int>(zero));
}

/// The FP64 tensor cores. Floats are widened on their way in: where these cores run as fast as float FMAs do, that
/// makes every product exact and every sum 29 bits more accurate, at no cost.
///
/// The real instruction also multiplies 8 x 4 by 4 x 8 complex numbers, as
///
///     | re |   | a.re  -a.im |   | b.re |
///     | im | = | a.im   a.re | * | b.im |
template <class T, int kRows, int kCols, bool kCarries>
class Fp64MmaSums {
  using Real = RealOf<T>;
  static constexpr int kOwnRows = kRows / kBlockSide;
  static constexpr int kOwnK = 2 / kPartsOf<T>;
  static constexpr int kDown = kOwnRows * kPartsOf<T> / 2;
  static constexpr int kAcross = kCols / kBlockSide;

 public:
  static constexpr int kPartDepth = kOwnK * kLanesPerRow;

  struct Fragments {
    T left[kOwnRows][kOwnK];
    T right[kAcross][kOwnK];

    template <class A, class B>
    __device__ __forceinline__ void load(const A& a, const B& b, int k) {
#pragma unroll
      for (int q = 0; q < kOwnK; ++q, k += kLanesPerRow) {
#pragma unroll
        for (int j = 0; j < kAcross; ++j) right[j][q] = b.entry(row_of(b.lane), place_of(b.lane), j * kBlockSide, k);
#pragma unroll
        for (int i = 0; i < kOwnRows; ++i) left[i][q] = a.entry(row_of(a.lane), place_of(a.lane), i * kBlockSide, k);
      }
    }
  };

  __device__ __forceinline__ void add(const Fragments& fragments, bool conjugate) {
#pragma unroll
    for (int block = 0; block < kDown * kAcross; ++block) {
      const auto* a = &fragments.left[block / kAcross * kOwnK];
      const T* b = fragments.right[block % kAcross];
      if constexpr (kIsComplex<T>) {
        // The grid has one axis, so the other two give zeros that the compiler cannot see.
        const double re = a[0][0].re;
        const double im = a[0][0].im;
        fp64_mma(sums_[block],
                 {distinct_copy(re, false, blockIdx.y), distinct_copy(im, conjugate, blockIdx.y),
                  distinct_copy(im, !conjugate, blockIdx.z), distinct_copy(re, false, blockIdx.z)},
                 {b->re, b->im});
      } else {
        fp64_mma(sums_[block], {a[0][0], a[1][0], a[0][1], a[1][1]}, {b[0], b[1]});
      }
    }
  }

  /// Moves the sums so far into totals of their own, so that later terms are rounded at a smaller size.
  __device__ __forceinline__ void carry() {
#pragma unroll
    for (int index = 0; index < 4 * kDown * kAcross; ++index) {
      totals_[index / 4][index % 4] += std::exchange(sums_[index / 4][index % 4], 0.0);
    }
  }

  [[nodiscard]] __device__ __forceinline__ Run<T, 2> pair(int i, int j) const {
    const int block = i / kOwnK * kAcross + j;
    const auto sum = [&](int e) {
      return static_cast<Real>(kCarries ? totals_[block][e] + sums_[block][e] : sums_[block][e]);
    };
    if constexpr (kIsComplex<T>) {
      return {T{sum(0), sum(2)}, T{sum(1), sum(3)}};
    } else {
      return {sum(i % 2 * 2), sum(i % 2 * 2 + 1)};
    }
  }

 private:
  double sums_[kDown * kAcross][4] = {};
  double totals_[kDown * kAcross][4] = {};
};

/// The half tensor cores, through mma.sync, with sums in float.
template <int kRows, int kCols>
class HalfMmaSums {
  static constexpr int kSquare = 2 * kBlockSide;
  static constexpr int kDown = kRows / kSquare;
  static constexpr int kAcross = kCols / kBlockSide;

 public:
  static constexpr int kPartDepth = kSquare;

  struct Fragments {
    std::uint32_t left[kDown][4];
    std::uint32_t right[kAcross / 2][4];

    /// mma wants the four 8 x 8 blocks of a square lines first on its left, and k first on its right.
    template <class A, class B>
    __device__ __forceinline__ void load(const A& a, const B& b, int k) {
      const int block = a.lane / kBlockSide;
      load_squares(a, block % 2 * kBlockSide, block / 2 * kBlockSide, k, left);
      load_squares(b, block / 2 * kBlockSide, block % 2 * kBlockSide, k, right);
    }

    /// Eight lanes point at the rows of each block, and ldmatrix transposes those that run across lines.
    template <class Operand, int kCount>
    __device__ __forceinline__ static void load_squares(const Operand& operand, int block_line, int block_k, int k,
                                                        std::uint32_t (&squares)[kCount][4]) {
      using Load = std::conditional_t<Operand::kRowsAreLines, cute::SM75_U32x4_LDSM_N, cute::SM75_U16x8_LDSM_T>;
      (Operand::kRowsAreLines ? block_line : block_k) += operand.lane % kBlockSide;
#pragma unroll
      for (int i = 0; i < kCount; ++i) {
        const auto* row =
            reinterpret_cast<const cute::uint128_t*>(operand.address(block_line, block_k, i * kSquare, k));
        Load::copy(*row, squares[i][0], squares[i][1], squares[i][2], squares[i][3]);
      }
    }
  };

  __device__ __forceinline__ void add(const Fragments& fragments, bool /*conjugate*/) {
#pragma unroll
    for (int block = 0; block < kDown * kAcross; ++block) {
      const int j = block % kAcross;
      float (&d)[4] = sums_[block / kAcross][j];
      const std::uint32_t* a = fragments.left[block / kAcross];
      const std::uint32_t* b = &fragments.right[j / 2][j % 2 * 2];
      cute::SM80_16x8x16_F32F16F16F32_TN::fma(d[0], d[1], d[2], d[3], a[0], a[1], a[2], a[3], b[0], b[1], d[0], d[1],
                                              d[2], d[3]);
    }
  }

  [[nodiscard]] __device__ __forceinline__ Run<float, 2> pair(int i, int j) const {
    return {sums_[i / 2][j][i % 2 * 2], sums_[i / 2][j][i % 2 * 2 + 1]};
  }

 private:
  float sums_[kDown][kAcross][4] = {};
};

}  // namespace blasalt::gpu
