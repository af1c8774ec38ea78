// The native engine's three kinds of arithmetic. Each holds one warp's kRows x kCols sums in the epilogue's layout.
//
//   Panel                 how its operands are staged
//   add(a, b, part)       adds one of the kParts parts of a stage
//   pair(i, j)            this lane's two sums in 8 x 8 block (i, j)
#pragma once

#include <cute/arch/mma_sm80.hpp>
#include <cute/arch/mma_sm90.hpp>

#include <cstdint>

#include "cuda/native/element_panel.cuh"
#include "cuda/native/half_panel.cuh"
#include "cuda/numbers.cuh"

namespace blasalt::gpu {

/// One operand of a warp: the current stage of a panel, and the warp's first line in it.
template <class Panel, class T>
struct Staged {
  const Panel& panel;
  const T* stage;
  int line;

  /// Entry (line + lane_line + more_lines, lane_k + more_k), where the `more` are constants.
  [[nodiscard]] __device__ __forceinline__ T entry(int lane_line, int lane_k, int more_lines, int more_k) const {
    return conjugated_if(panel.conjugated(), Panel::entry(stage, line + lane_line, lane_k, more_lines, more_k));
  }
};

/// Ordinary fused multiply-adds in T's own precision.
template <class T, int kRows, int kCols>
class FmaSums {
 public:
  template <int kLines, int kThreads>
  using Panel = ElementPanel<T, kLines, kThreads>;
  static constexpr int kPartDepth = 4;
  static constexpr int kParts = kLineBytes / sizeof(T) / kPartDepth;

  template <class A, class B>
  __device__ __forceinline__ void add(const A& a, const B& b, int part) {
#pragma unroll
    for (int k = 0; k < kPartDepth; ++k) {
      T left[kDown];
#pragma unroll
      for (int i = 0; i < kDown; ++i) left[i] = a.entry(row_of_lane(), part * kPartDepth, i * kBlockSide, k);
#pragma unroll
      for (int j = 0; j < 2 * kAcross; ++j) {
        const T right = b.entry(2 * place_in_row(), part * kPartDepth, j / 2 * kBlockSide + j % 2, k);
#pragma unroll
        for (int i = 0; i < kDown; ++i) sums_[i][j] = multiply_add(left[i], right, sums_[i][j]);
      }
    }
  }

  [[nodiscard]] __device__ __forceinline__ Run<T, 2> pair(int i, int j) const {
    return {sums_[i][2 * j], sums_[i][2 * j + 1]};
  }

 private:
  static constexpr int kDown = kRows / kBlockSide;
  static constexpr int kAcross = kCols / kBlockSide;
  T sums_[kDown][2 * kAcross] = {};
};

/// The FP64 tensor cores. Floats are widened on their way in: where these cores run as fast as float FMAs do, that
/// makes every product exact and every sum 29 bits more accurate, at no cost.
template <class T, int kRows, int kCols, int kPartDepth>
class Fp64MmaSums {
 public:
  template <int kLines, int kThreads>
  using Panel = ElementPanel<T, kLines, kThreads>;
  static constexpr int kParts = kLineBytes / sizeof(T) / kPartDepth;

  template <class A, class B>
  __device__ __forceinline__ void add(const A& a, const B& b, int part) {
    double right[kAcross][kPlanes][kQuads];
#pragma unroll
    for (int j = 0; j < kAcross; ++j) {
#pragma unroll
      for (int q = 0; q < kQuads; ++q) {
        widen(b.entry(row_of_lane(), place_in_row(), j * kBlockSide, (part * kQuads + q) * kLanesPerRow), right[j], q);
      }
    }
#pragma unroll
    for (int i = 0; i < kDown; ++i) {
      double left[kPlanes][2 * kQuads];
#pragma unroll
      for (int e = 0; e < 2 * kQuads; ++e) {
        const int k = (part * kQuads + e / 2) * kLanesPerRow;
        widen(a.entry(row_of_lane(), place_in_row(), (2 * i + e % 2) * kBlockSide, k), left, e);
      }
#pragma unroll
      for (int plane = 0; plane < kPlanes; ++plane) {
#pragma unroll
        for (int j = 0; j < kAcross; ++j) mma(sums_[i][j][plane], left[kRe], right[j][plane]);
      }
      if constexpr (kIsComplex<T>) {
#pragma unroll
        for (int j = 0; j < kAcross; ++j) mma(sums_[i][j][kIm], left[kIm], right[j][kRe]);
#pragma unroll
        for (double& x : left[kIm]) x = -x;
#pragma unroll
        for (int j = 0; j < kAcross; ++j) mma(sums_[i][j][kRe], left[kIm], right[j][kIm]);
      }
    }
  }

  [[nodiscard]] __device__ __forceinline__ Run<T, 2> pair(int i, int j) const {
    const auto narrow = [&](int e) {
      const auto& planes = sums_[i / 2][j];
      if constexpr (kIsComplex<T>) {
        return T{static_cast<decltype(T::re)>(planes[kRe][e]), static_cast<decltype(T::re)>(planes[kIm][e])};
      } else {
        return static_cast<T>(planes[kRe][e]);
      }
    };
    return {narrow(i % 2 * 2), narrow(i % 2 * 2 + 1)};
  }

 private:
  // One mma covers 16 rows, 8 columns and kQuads groups of four k. Real and imaginary parts are separate planes.
  static constexpr int kDown = kRows / (2 * kBlockSide);
  static constexpr int kAcross = kCols / kBlockSide;
  static constexpr int kQuads = kPartDepth / kLanesPerRow;
  static constexpr int kPlanes = kIsComplex<T> ? 2 : 1;
  static constexpr int kRe = 0;
  static constexpr int kIm = 1;

  template <int kSize>
  __device__ __forceinline__ static void widen(T x, double (&planes)[kPlanes][kSize], int index) {
    if constexpr (kIsComplex<T>) {
      planes[kRe][index] = x.re;
      planes[kIm][index] = x.im;
    } else {
      planes[kRe][index] = x;
    }
  }

  __device__ __forceinline__ static void mma(double (&d)[4], const double (&a)[2 * kQuads], const double (&b)[kQuads]) {
#if __CUDA_ARCH__ == 900
    if constexpr (kQuads == 1) {
      cute::SM90::MMA_16x8x4_F64F64F64F64_TN::fma(d[0], d[1], d[2], d[3], a[0], a[1], b[0], d[0], d[1], d[2], d[3]);
    } else if constexpr (kQuads == 2) {
      cute::SM90::MMA_16x8x8_F64F64F64F64_TN::fma(d[0], d[1], d[2], d[3], a[0], a[1], a[2], a[3], b[0], b[1], d[0], d[1],
                                                  d[2], d[3]);
    } else {
      cute::SM90::MMA_16x8x16_F64F64F64F64_TN::fma(d[0], d[1], d[2], d[3], a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], b[0], b[1], b[2], b[3], d[0], d[1],
                                                  d[2], d[3]);
    }
#else
#pragma unroll
    for (int q = 0; q < kQuads; ++q) {
      cute::SM80_8x8x4_F64F64F64F64_TN::fma(d[0], d[1], a[2 * q], b[q], d[0], d[1]);
      cute::SM80_8x8x4_F64F64F64F64_TN::fma(d[2], d[3], a[2 * q + 1], b[q], d[2], d[3]);
    }
#endif
  }

  double sums_[kDown][kAcross][kPlanes][4] = {};
};

/// The half tensor cores, through mma.sync, with sums in float.
template <int kRows, int kCols>
class HalfMmaSums {
 public:
  template <int kLines, int kThreads>
  using Panel = HalfPanel<kLines, kThreads>;
  static constexpr int kPartDepth = 16;
  static constexpr int kParts = kLineBytes / sizeof(Half) / kPartDepth;

  template <class A, class B>
  __device__ __forceinline__ void add(const A& a, const B& b, int part) {
    std::uint32_t left[kDown][4];
    std::uint32_t right[kAcross / 2][4];
    a.panel.template load_fragments<true>(a.stage, a.line, part * kPartDepth, left);
    b.panel.template load_fragments<false>(b.stage, b.line, part * kPartDepth, right);
#pragma unroll
    for (int i = 0; i < kDown; ++i) {
#pragma unroll
      for (int j = 0; j < kAcross; ++j) {
        float (&d)[4] = sums_[i][j];
        const std::uint32_t* y = &right[j / 2][j % 2 * 2];
        cute::SM80_16x8x16_F32F16F16F32_TN::fma(d[0], d[1], d[2], d[3], left[i][0], left[i][1], left[i][2], left[i][3],
                                                y[0], y[1], d[0], d[1], d[2], d[3]);
      }
    }
  }

  [[nodiscard]] __device__ __forceinline__ Run<float, 2> pair(int i, int j) const {
    return {sums_[i / 2][j][i % 2 * 2], sums_[i / 2][j][i % 2 * 2 + 1]};
  }

 private:
  static constexpr int kDown = kRows / (2 * kBlockSide);
  static constexpr int kAcross = kCols / kBlockSide;
  float sums_[kDown][kAcross][4] = {};
};

}  // namespace blasalt::gpu
