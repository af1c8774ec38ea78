// The native engine's three kinds of arithmetic. Each holds one warp's kRows x kCols sums in the epilogue's layout.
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

#include "cuda/numbers.cuh"
#include "cuda/product/epilogue.cuh"

namespace blasalt::gpu {

/// One operand of a warp: a stage, and the warp's first line in it.
template <class T, class Layout>
struct Staged {
  static constexpr bool kRowsAreLines = Layout::kRowsAreLines;
  const T* stage;
  int line;

  /// Entry (line + lane_line + more_lines, lane_k + more_k), where the `more` are constants.
  [[nodiscard]] __device__ __forceinline__ const T* address(int lane_line, int lane_k, int more_lines, int more_k) const {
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
      for (int i = 0; i < kOwnRows; ++i) left[i] = a.entry(row_of_lane(), 0, i * kBlockSide, k);
#pragma unroll
      for (int j = 0; j < kOwnCols; ++j) right[j] = b.entry(2 * place_in_row(), 0, j / 2 * kBlockSide + j % 2, k);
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

/// The FP64 tensor cores. Floats are widened on their way in: where these cores run as fast as float FMAs do, that
/// makes every product exact and every sum 29 bits more accurate, at no cost.
template <class T, int kRows, int kCols, int kDepth>
class Fp64MmaSums {
  // One mma covers 16 rows, 8 columns and kQuads groups of four k.
  static constexpr int kDown = kRows / (2 * kBlockSide);
  static constexpr int kAcross = kCols / kBlockSide;
  static constexpr int kQuads = kDepth / kLanesPerRow;

 public:
  static constexpr int kPartDepth = kDepth;

  struct Fragments {
    T left[kDown][2 * kQuads];
    T right[kAcross][kQuads];

    template <class A, class B>
    __device__ __forceinline__ void load(const A& a, const B& b, int k) {
#pragma unroll
      for (int q = 0; q < kQuads; ++q, k += kLanesPerRow) {
#pragma unroll
        for (int j = 0; j < kAcross; ++j) right[j][q] = b.entry(row_of_lane(), place_in_row(), j * kBlockSide, k);
#pragma unroll
        for (int i = 0; i < 2 * kDown; ++i) {
          left[i / 2][2 * q + i % 2] = a.entry(row_of_lane(), place_in_row(), i * kBlockSide, k);
        }
      }
    }
  };

  __device__ __forceinline__ void add(const Fragments& fragments, bool conjugate) {
    if constexpr (kIsComplex<T>) {
      const auto re = [](T z) -> double { return z.re; };
      const auto im = [](T z) -> double { return z.im; };
      const auto left_im = [&](T z) -> double { return conjugated_if(conjugate, z).im; };
      add_plane(sums_[kRe], fragments, re, re);
      add_plane(sums_[kIm], fragments, re, im);
      add_plane(sums_[kRe], fragments, [&](T z) { return -left_im(z); }, im);
      add_plane(sums_[kIm], fragments, left_im, re);
    } else {
      const auto widen = [](T x) -> double { return x; };
      add_plane(sums_[kRe], fragments, widen, widen);
    }
  }

  [[nodiscard]] __device__ __forceinline__ Run<T, 2> pair(int i, int j) const {
    const auto narrow = [&](int e) {
      if constexpr (kIsComplex<T>) {
        using Real = decltype(T::re);
        return T{static_cast<Real>(sums_[kRe][i / 2][j][e]), static_cast<Real>(sums_[kIm][i / 2][j][e])};
      } else {
        return static_cast<T>(sums_[kRe][i / 2][j][e]);
      }
    };
    return {narrow(i % 2 * 2), narrow(i % 2 * 2 + 1)};
  }

 private:
  static constexpr int kRe = 0;
  static constexpr int kIm = 1;
  using Plane = double[kDown][kAcross][4];

  /// plane += left(A) right(B), where each function picks a real from an entry.
  template <class Left, class Right>
  __device__ __forceinline__ static void add_plane(Plane& plane, const Fragments& fragments, Left left, Right right) {
#pragma unroll
    for (int block = 0; block < kDown * kAcross; ++block) {
      double (&d)[4] = plane[block / kAcross][block % kAcross];
      const auto a = [&](int e) { return left(fragments.left[block / kAcross][e]); };
      const auto b = [&](int q) { return right(fragments.right[block % kAcross][q]); };
#if __CUDA_ARCH__ == 900
      if constexpr (kQuads == 1) {
        cute::SM90::MMA_16x8x4_F64F64F64F64_TN::fma(d[0], d[1], d[2], d[3], a(0), a(1), b(0), d[0], d[1], d[2], d[3]);
      } else {
        cute::SM90::MMA_16x8x8_F64F64F64F64_TN::fma(d[0], d[1], d[2], d[3], a(0), a(1), a(2), a(3), b(0), b(1), d[0],
                                                    d[1], d[2], d[3]);
      }
#else
#pragma unroll
      for (int q = 0; q < kQuads; ++q) {
        cute::SM80_8x8x4_F64F64F64F64_TN::fma(d[0], d[1], a(2 * q), b(q), d[0], d[1]);
        cute::SM80_8x8x4_F64F64F64F64_TN::fma(d[2], d[3], a(2 * q + 1), b(q), d[2], d[3]);
      }
#endif
    }
  }

  Plane sums_[kIsComplex<T> ? 2 : 1] = {};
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
      const int block = lane_index() / kBlockSide;
      load_squares(a, block % 2 * kBlockSide, block / 2 * kBlockSide, k, left);
      load_squares(b, block / 2 * kBlockSide, block % 2 * kBlockSide, k, right);
    }

    /// Eight lanes point at the rows of each block, and ldmatrix transposes those that run across lines.
    template <class Operand, int kCount>
    __device__ __forceinline__ static void load_squares(const Operand& operand, int block_line, int block_k, int k,
                                                        std::uint32_t (&squares)[kCount][4]) {
      using Load = std::conditional_t<Operand::kRowsAreLines, cute::SM75_U32x4_LDSM_N, cute::SM75_U16x8_LDSM_T>;
      (Operand::kRowsAreLines ? block_line : block_k) += lane_index() % kBlockSide;
#pragma unroll
      for (int i = 0; i < kCount; ++i) {
        const auto* row = reinterpret_cast<const cute::uint128_t*>(operand.address(block_line, block_k, i * kSquare, k));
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
