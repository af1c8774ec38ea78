// What each engine keeps in scratch memory.
#pragma once

#include <cstddef>

#include "cuda/product/job.hpp"
#include "cuda/product/planner.hpp"
#include "cuda/product/split_guard.hpp"

namespace blasalt::gpu {

/// The split engine converts and judges this many lines together.
inline constexpr int kStripLines = 32;
/// A packed row is 128 bytes: the high halves of this many reals, then their low halves.
inline constexpr int kPackedDepth = 32;

/// A panel as the split engine's main loop reads it, whatever its strides, conjugation and alignment were.
struct PackedPanel {
  std::byte* rows = nullptr;         // [matrix][step][packed line], swizzled as wgmma expects
  float* scales = nullptr;           // [matrix][slice][line]
  LineSummary* summaries = nullptr;  // [matrix][slice][strip]
  int lines = 0;                     // padded with zeros to whole tiles
  int copies = 1;                    // packed lines for each line: two for a complex B
  int steps = 0;
  int matrices = 0;  // one if the batch shares the panel

  [[nodiscard]] constexpr Index own(int matrix) const { return matrices == 1 ? 0 : matrix; }

  [[nodiscard]] constexpr Index step_bytes() const { return Index{lines} * copies * kLineBytes; }

  [[nodiscard]] constexpr std::byte* row(int matrix, int step, int line) const {
    return rows + (own(matrix) * steps + step) * step_bytes() + Index{line} * copies * kLineBytes;
  }

  /// The index of a line's scale. Divided by kStripLines, that of its summary.
  [[nodiscard]] constexpr Index index_of(int matrix, int slice, int slices, int line) const {
    return (own(matrix) * slices + slice) * lines + line;
  }
};

struct PackedPanels {
  PackedPanel a;
  PackedPanel b;
};

struct ScratchLayout {
  Operand slice_sums;  // if the plan has more than one slice
  Operand a;           // the half engine's panels: aligned copies, or the job's own
  Operand b;
  PackedPanels packed;  // the split engine's
  WorkList rejected;    // if the plan has a fallback
  std::size_t bytes = 0;
};

/// Places everything that the plan needs for a job from `base` on. With a null base only `bytes` means anything.
ScratchLayout lay_out(const Plan& plan, const Job& job, std::byte* base);

}  // namespace blasalt::gpu
