// The benchmark's own use of a device: copies, a clock, and the limits that no library can beat.
#pragma once

#include <cstddef>
#include <span>

#include "bench/library.hpp"
#include "blasalt/context.hpp"

namespace blasalt::bench {

/// Makes the context's GPU the current one, as cuBLAS and the rest of this file need.
void make_current(const Context& context);

/// Each side is on the host or in the context's memory. Runs after the calls queued so far.
void copy_bytes(const Context& context, void* to, const void* from, std::size_t bytes);

/// Writes `count` copies of a host value, `pitch` bytes apart, into the context's memory.
void fill_spaced(const Context& context, std::byte* to, Index pitch, std::span<const std::byte> value, Index count);

/// Seconds for each of `repeats` calls in a row, from an idle device. On a GPU, events time the host's share too.
double time_calls(const Context& context, const Call& call, int repeats);

/// The least time that the device needs for some work.
class Floor {
 public:
  explicit Floor(const Context& context);

  /// The largest of a launch, the arithmetic at peak rate and the traffic at peak bandwidth. 0 on the CPU.
  [[nodiscard]] double seconds(ElementType type, double flops, double bytes) const;

 private:
  double launch_seconds_ = 0;
  double seconds_per_byte_ = 0;
  double seconds_per_processor_cycle_ = 0;
  int compute_capability_;
};

}  // namespace blasalt::bench
