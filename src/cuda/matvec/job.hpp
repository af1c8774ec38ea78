// A matrix-vector product as its kernels see it: over the stored matrix S, whose columns are the contiguous axis.
#pragma once

#include <algorithm>
#include <cstdint>

#include "blasalt/detail/tasks.hpp"
#include "cuda/runtime.hpp"
#include "cuda/stations.hpp"

namespace blasalt::gpu::matvec {

/// Which lines of S are summed.
enum class Sums : std::uint8_t {
  Rows,  ///< S x
  Cols,  ///< S^T x
  Both,  ///< both of these, for a mirrored matrix
};

/// What the diagonal holds. Any but a Plain one belongs to a triangle, and is a term apart from the sums.
enum class Diagonal : std::uint8_t { Plain, Unit, Once, RealPart };

/// Sums of conj(s) x are formed as conj(sum of s conj(x)), so that no entry of S has to be changed.
struct Conjugation {
  bool of_x;
  bool of_sum;
};

struct VectorJob {
  detail::Structured s;
  const void* entries;  // S(0, 0)
  const void* x;
  void* y;
  Index x_stride;
  Index y_stride;
  detail::AnyScalar alpha;
  detail::AnyScalar beta;
  Index lowest;  // the sums take the entries with lowest <= i - j <= highest
  Index highest;
  Sums sums;
  Diagonal diagonal;
  Conjugation in_rows;
  Conjugation in_cols;
  bool in_place;
  bool aligned;  // whether a complex entry of S can be one load

  [[nodiscard]] constexpr Index outputs() const { return sums == Sums::Rows ? s.rows() : s.cols(); }
  [[nodiscard]] constexpr Index inputs() const { return sums == Sums::Rows ? s.cols() : s.rows(); }

  /// The line of S that belongs to output p meets the inputs from p - before() to p + after().
  [[nodiscard]] constexpr Index before() const { return sums == Sums::Rows ? s.below : s.above; }
  [[nodiscard]] constexpr Index after() const { return sums == Sums::Rows ? s.above : s.below; }

  [[nodiscard]] constexpr Index diagonals() const { return s.below + s.above + 1; }
};

inline constexpr int kThreads = 256;

/// Whether the job is small enough for the direct kernel, and laid out as that needs.
bool suits_direct(const VectorJob& job);
void launch_direct(const Queue& queue, Stations& stations, const VectorJob& job);

/// How many outputs a block of the band kernel should form, or 0 if that kernel does not suit the job.
int band_width(const Hardware& hardware, const VectorJob& job);
void launch_band(const Queue& queue, Stations& stations, const VectorJob& job, int width);

}  // namespace blasalt::gpu::matvec
