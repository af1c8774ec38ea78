// One launch's share of a product, as every engine's kernels see it.
//
// Tensor cores leave each thread with neighbours in a row of C. So a job's C is normally row-major: the planner
// transposes the whole product to make it so. A and B are both given as panels of `lines x k`.
#pragma once

#include <algorithm>

#include "blasalt/detail/operand.hpp"
#include "cuda/integers.hpp"

namespace blasalt::gpu {

using detail::Operand;
using detail::Product;

/// One tile of one matrix of the batch, over one slice of k. `row` and `col` are its first entry's.
struct alignas(kVectorBytes) Work {
  int row;
  int col;
  int matrix;
  int slice;
};

/// The work that a guard has passed on to the native engine, in no set order.
struct WorkList {
  int* size = nullptr;
  Work* items = nullptr;
  int tile_rows = 0;  // of the native kernel that will take it
  int tile_cols = 0;
};

/// Whether neighbours along k are closer in memory than neighbouring lines.
constexpr bool runs_along_k(const Operand& panel) {
  const auto distance = [](Index stride) { return stride < 0 ? -stride : stride; };
  return distance(panel.col_stride) <= distance(panel.row_stride);
}

/// The panel or its transpose, whichever is row-major.
constexpr Operand contiguous_axis_last(const Operand& panel) {
  return runs_along_k(panel) ? panel : panel.transposed();
}

/// An input that the whole batch shares is converted only once.
constexpr Index distinct_matrices(const Operand& panel) { return panel.batch_stride == 0 ? 1 : panel.count; }

/// Rows, columns and tiles of a job stay under this, so kernels count them in int. Only k and offsets need an Index.
inline constexpr Index kJobLimit = Index{1} << 30;

struct Job {
  Operand a;  // m x k
  Operand b;  // n x k: the transpose of the product's B
  Operand c;  // m x n
  detail::AnyScalar alpha;
  detail::AnyScalar beta;

  /// With more than one slice, C stands for their unscaled sums: matrix i * slices + s holds slice s of product i.
  int slices;
  Index slice_length;

  bool a_along_k = runs_along_k(a);
  bool b_along_k = runs_along_k(b);

  [[nodiscard]] constexpr int m() const { return static_cast<int>(c.rows); }
  [[nodiscard]] constexpr int n() const { return static_cast<int>(c.cols); }
  [[nodiscard]] constexpr Index k() const { return a.cols; }
  [[nodiscard]] constexpr Index first_k(int slice) const { return slice * slice_length; }
  [[nodiscard]] constexpr Index length_of(int slice) const { return std::min(slice_length, k() - first_k(slice)); }
};

}  // namespace blasalt::gpu
