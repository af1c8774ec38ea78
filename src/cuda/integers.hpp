// Rounding, for host and device code alike.
#pragma once

namespace blasalt::gpu {

/// For x >= 0 and step > 0.
template <class Integer>
constexpr Integer ceil_div(Integer x, decltype(x) step) {
  return (x + step - 1) / step;
}

template <class Integer>
constexpr Integer round_up(Integer x, decltype(x) step) {
  return ceil_div(x, step) * step;
}

inline constexpr int kWarpSize = 32;
/// The widest load or store of one thread.
inline constexpr int kVectorBytes = 16;
/// A cache line, and one row across all the banks of shared memory.
inline constexpr int kLineBytes = 128;

}  // namespace blasalt::gpu
