#include "bench/bench.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <limits>
#include <vector>

namespace blasalt::bench {
namespace {

/// A call quicker than this is repeated within a sample, so that the clock's own cost is shared.
constexpr double kQuickSeconds = 100e-6;
constexpr int kQuickRepeats = 10;
constexpr double kSlowSeconds = 5e-3;
constexpr int kRounds = 7;
constexpr int kSlowRounds = 3;

constexpr int kCublasPedanticMath = 2;

/// Rounding errors add up like a random walk. Libraries add in blocks, so a very long sum is no worse than a long one.
double tolerance(ElementType type, Index depth) {
  constexpr Index kLongSum = 4096;
  constexpr double kMargin = 4;
  constexpr double kHalfEpsilon = 0x1p-10;
  const double walk = std::sqrt(std::min(depth, kLongSum));
  if (type == ElementType::Float16) return kHalfEpsilon * (kMargin + walk);  // cuBLAS accumulates in half
  const double epsilon =
      is_single(type) ? std::numeric_limits<float>::epsilon() : std::numeric_limits<double>::epsilon();
  return epsilon * kMargin * (1 + walk);
}

double median(std::vector<double> samples) {
  std::ranges::sort(samples);
  return samples[samples.size() / 2];
}

Context made_current(const Context& context) {
  make_current(context);
  return context;
}

}  // namespace

double Result::teraflops(double seconds) const {
  constexpr double kTera = 1e12;
  return seconds > 0 ? flops / seconds / kTera : 0;
}

double Result::gigabytes_per_second(double seconds) const {
  constexpr double kGiga = 1e9;
  return seconds > 0 ? bytes / seconds / kGiga : 0;
}

double Result::rate(double seconds) const {
  return which.routine->bound_by_memory() ? gigabytes_per_second(seconds) : teraflops(seconds);
}

double Result::ratio() const { return failure.empty() ? rival_seconds / our_seconds : 0; }

Bench::Bench(const Context& context, Interface interface)
    : context_(made_current(context)), interface_(interface), floor_(context) {
  if (!context.is_gpu()) {
    openblas_.emplace("libblasalt_cpu.so");  // a search of it reaches the very OpenBLAS that blasalt uses
    return;
  }
  try {
    cublas_.emplace("libcublas.so.13", "cublasCreate_v2");
  } catch (const std::runtime_error& error) {
    rival_absence_ = error.what();
  }
}

const CublasLibrary& Bench::c_library() const {
  if (!c_library_) {
    c_library_.emplace("libblasalt_cublas.so", context_.is_gpu() ? "cublasCreate_v2" : "blasaltCreateCpu");
    if (context_.math_mode() == MathMode::Pedantic) c_library_->bind("SetMathMode", kCublasPedanticMath)();
  }
  return *c_library_;
}

Result Bench::measure(const Case& which, int rounds) const {
  Result result{.which = which};
  try {
    Problem problem = which.routine->build(*this, which);
    result.engine = problem.engine;
    result.flops = problem.multiply_adds * (is_complex(which.type) ? 8 : 2);
    result.bytes = problem.elements_moved * static_cast<double>(size_of(which.type));
    result.floor_seconds = floor_.seconds(which.type, result.flops, result.bytes);
    run(problem, rounds, result);
  } catch (const std::exception& error) {
    result.failure = error.what();
  }
  return result;
}

void Bench::run(Problem& problem, int rounds, Result& result) const {
  Operands& operands = problem.operands;
  const Elements initial = operands.add_copy(problem.output);
  const auto sample = [&](const Call& call, int repeats) {
    if (!call) return 0.0;
    operands.assign(problem.output, initial);
    return time_calls(context_, call, repeats);
  };

  // The first calls load kernels and take scratch memory, so they give the answers but no time.
  sample(problem.ours, 1);
  if (problem.rival) {
    const Elements ours = operands.add_copy(problem.output);
    sample(problem.rival, 1);
    // Bringing all of a huge output to the host would take a hundred times as long as a routine that only moves it.
    const bool sampled = context_.is_gpu() && result.which.routine->bound_by_memory();
    const double distance =
        operands.distance(ours, problem.output, problem.sums_grow ? std::sqrt(problem.depth) : 1, sampled);
    const double limit = tolerance(result.which.type, problem.depth);
    if (distance > limit) result.failure = fmt::format("the answers differ by {:.1e}, over {:.1e}", distance, limit);
  }

  const double slowest = std::max(sample(problem.rival, 1), sample(problem.ours, 1));
  const int repeats = slowest < kQuickSeconds ? kQuickRepeats : 1;
  if (rounds == 0) rounds = slowest < kSlowSeconds ? kRounds : kSlowRounds;
  std::vector<double> theirs;
  std::vector<double> ours;
  for (int round = 0; round < rounds; ++round) {
    theirs.push_back(sample(problem.rival, repeats));
    ours.push_back(sample(problem.ours, repeats));
  }
  result.rival_seconds = median(theirs);
  result.our_seconds = median(ours);
}

}  // namespace blasalt::bench
