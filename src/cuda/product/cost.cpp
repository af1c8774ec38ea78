// A plan's time is that of its main kernel, plus the passes before and after it. The main kernel is bound by the
// busiest multiprocessor's work, by the latency of its rounds of blocks, or by memory. The constants are fitted to an
// H100. They rank plans well enough on other GPUs, whose clock, bandwidth and size come from the device.
#include "cuda/product/cost.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace blasalt::gpu {
namespace {

/// For each kernel of a call, or the taking of scratch memory that comes with it.
constexpr double kLaunchSeconds = 3e-6;
/// Emptying the half engine's list of tiles and running through it. Neither overlaps a kernel, so each counts twice.
constexpr int kGuardLaunches = 4;
/// The shares of peak bandwidth that a product reaches, and a pass that converts or adds up.
constexpr double kProductBandwidth = 0.85;
constexpr double kPassBandwidth = 0.7;

/// Cycles in which a block only waits. Others on the same multiprocessor can hide them.
constexpr double kTileLatency = 1000;
constexpr double kStepLatency = 150;
constexpr double kRegisterCopyLatency = 1350;  // a step of halves that cp.async cannot move
constexpr double kDirectStepLatency = 250;     // with no copies ahead, every few k wait for memory
/// The share of the full cost of misalignment, for rows that start inside a sector and for halves that move in pairs.
constexpr double kPartialPenalty = 0.3;

double real(Index value) { return static_cast<double>(value); }

/// A little more than the larger: limits of like size do not overlap perfectly.
double soft_max(double x, double y) {
  const double larger = std::max(x, y);
  const double ratio = std::min(x, y) / larger;
  return larger * (1 + ratio * ratio * ratio / 4);
}

/// From 0, if the variant reads the panel at full speed, to 1.
double misalignment(const Variant& variant, const Operand& panel) {
  const Operand stored = contiguous_axis_last(panel);
  const Index starts = stored.row_stride | panel.offset | (panel.indirect ? 0 : panel.batch_stride);
  const std::uintptr_t base = panel.indirect ? 0 : reinterpret_cast<std::uintptr_t>(panel.data);
  const std::uintptr_t bits =
      base | static_cast<std::uintptr_t>(starts) * static_cast<std::uintptr_t>(size_of(panel.type));
  if (variant.method == Method::SplitWgmma) return 0;
  if (variant.method == Method::HalfWgmma) return bits % kLineBytes != 0 && copy_engine_reaches(panel) ? 1 : 0;
  if (stored.col_stride != 1) return 1;
  if (bits % kSectorBytes == 0) return 0;
  if (bits % kVectorBytes == 0) return kPartialPenalty;
  return panel.type == ElementType::Float16 && bits % (2 * sizeof(Half)) == 0 ? kPartialPenalty : 1;
}

double bytes_of(const Operand& panel) {
  return real(panel.rows) * real(panel.cols) * real(distinct_matrices(panel) * size_of(panel.type));
}

}  // namespace

CostModel::CostModel(const Plan& plan, const Product& product, const Hardware& hardware)
    : variant_(*plan.variant), hardware_(hardware) {
  const Operand a = plan.transposed ? product.b.transposed() : product.a;
  const Operand b = plan.transposed ? product.a : product.b.transposed();
  const Shape tile = variant_.cluster_tile();
  const Index down = ceil_div(a.rows, tile.rows);
  const Index across = ceil_div(b.rows, tile.cols);
  blocks_ = real(down * across * product.count()) * variant_.cluster.rows * variant_.cluster.cols;
  unaligned_ =
      (misalignment(variant_, a) * tile.rows + misalignment(variant_, b) * tile.cols) / (tile.rows + tile.cols);

  const double entries = real(product.m()) * real(product.n()) * real(product.count());
  const double output_bytes = entries * real(size_of(variant_.type)) * (product.beta.known_to_be(0) ? 1 : 2);
  slice_bytes_ = entries * real(size_of(sum_type_of(variant_.type)));
  double input_bytes = bytes_of(a) + bytes_of(b);

  double pass_bytes = 0;
  int launches = 1;
  if (variant_.method == Method::SplitWgmma) {
    const double packed = bytes_of(a) * real(down * tile.rows) / real(a.rows) +
                          bytes_of(b) * real(across * tile.cols * parts_of(b.type)) / real(b.rows);
    pass_bytes = input_bytes + packed;
    input_bytes = packed;
    ++launches;
  } else if (variant_.method == Method::HalfWgmma) {
    for (const Operand& panel : {a, b}) {
      if (copy_engine_reaches(panel)) continue;
      pass_bytes += 2 * bytes_of(panel);
      ++launches;
    }
    if (plan.fallback != nullptr) launches += kGuardLaunches;
  }
  memory_seconds_ = (input_bytes + output_bytes) / (kProductBandwidth * hardware.bytes_per_second);
  other_seconds_ = launches * kLaunchSeconds + pass_bytes / (kPassBandwidth * hardware.bytes_per_second);
}

double CostModel::seconds(int slices, Index slice_length) const {
  const double steps = real(ceil_div(slice_length, variant_.depth));
  const Cycles& cycles = variant_.cycles;
  const double busy = cycles.per_tile + steps * (cycles.per_step + unaligned_ * cycles.per_unaligned_step);
  const double tiles = std::ceil(blocks_ * slices / hardware_.multiprocessors);  // on the busiest multiprocessor

  double total = tiles * busy + kTileLatency;  // a pipeline waits only once
  if (variant_.is_native()) {
    const double copy_latency = variant_.type == ElementType::Float16 ? unaligned_ * kRegisterCopyLatency : 0;
    const double step_latency = variant_.method == Method::Direct ? kDirectStepLatency : kStepLatency + copy_latency;
    const double waiting = kTileLatency + steps * step_latency;
    total = soft_max(tiles * busy, std::ceil(tiles / variant_.resident) * (busy + waiting));
  }
  const double summing = kLaunchSeconds + slices * slice_bytes_ / (kPassBandwidth * hardware_.bytes_per_second);
  return soft_max(total / hardware_.cycles_per_second, memory_seconds_) + other_seconds_ + (slices > 1 ? summing : 0);
}

}  // namespace blasalt::gpu
