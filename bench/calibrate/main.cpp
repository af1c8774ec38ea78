// Times every plan of many random products, and fits each kernel's cycles in kVariants to the times.
// Run it after changing a kernel, and copy its figures into src/cuda/product/variants.hpp.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <random>
#include <span>
#include <vector>

#include "bench/device.hpp"
#include "bench/operands.hpp"
#include "cuda/devices.hpp"
#include "cuda/product/cost.hpp"
#include "cuda/product/driver.hpp"

namespace blasalt::gpu {
namespace {

constexpr int kProductsPerType = 250;
constexpr Index kMostEntries = Index{1} << 26;  // in one operand
constexpr double kLongestSeconds = 700e-6;
/// Plans that are this many times slower than the best say little about the planner's choices.
constexpr double kHopeless = 2.5;

struct Sample {
  Product product;
  Plan plan;
  double seconds;
  double weight;  // 1 for a product's fastest plan
};

/// Cubes, batches of cubes, and shapes with three unrelated sizes; half of them aligned.
Product random_product(ElementType type, const std::array<void*, 3>& memory, std::mt19937& random) {
  const auto chance = [&](double probability) { return std::bernoulli_distribution(probability)(random); };
  const auto log_uniform = [&](double low, double high) {
    return static_cast<Index>(std::exp(std::uniform_real_distribution(std::log(low), std::log(high))(random)));
  };
  const Index grain = chance(0.5) ? 8 : 1;
  const bool batched = chance(0.3);
  const bool cube = chance(batched ? 0.8 : 0.3);
  const auto size = [&] {
    return round_up(batched ? log_uniform(4, 1200) : cube ? log_uniform(100, 6000) : log_uniform(8, 400000), grain);
  };
  const Index m = size();
  const Index n = cube ? m : size();
  const Index k = cube ? m : size();
  const Index count = batched ? std::max<Index>(2, log_uniform(1e6, 3e7) / (m * n)) : 1;
  const auto operand = [&](void* data, Index rows, Index cols, bool transposed) {
    return Operand{.data = data,
                   .rows = rows,
                   .cols = cols,
                   .row_stride = transposed ? cols : 1,
                   .col_stride = transposed ? 1 : rows,
                   .count = count,
                   .batch_stride = batched ? rows * cols : 0,
                   .type = type,
                   .memory = Memory::Device};
  };
  return {.a = operand(memory[0], m, k, chance(0.5)),
          .b = operand(memory[1], k, n, chance(0.5)),
          .c = operand(memory[2], m, n, false),
          .beta = {.re = chance(0.5) ? 0.5 : 0}};
}

double time_plan(const Context& context, const bench::Call& call, double estimate) {
  const int repeats = estimate < 100e-6 ? 5 : 1;
  call();
  std::array<double, 3> times{};
  for (double& time : times) time = bench::time_calls(context, call, repeats);
  std::ranges::sort(times);
  return times[1];
}

void add_samples(const Context& context, const Hardware& hardware, ElementType type, std::vector<Sample>& samples) {
  bench::Operands operands(context);
  std::array<void*, 3> memory{};
  for (void*& operand : memory) operand = operands.add_random(type, kMostEntries, 1);
  Workspace workspace(context.device().index);
  std::mt19937 random(static_cast<unsigned>(type));
  for (int done = 0; done < kProductsPerType;) {
    const Product product = random_product(type, memory, random);
    if (std::max({product.m() * product.n(), product.m() * product.k(), product.n() * product.k()}) * product.count() >
        kMostEntries)
      continue;
    const MathMode mode = done % 8 == 0 ? MathMode::Pedantic : MathMode::Default;
    const double best = plan_product(product, hardware, mode).seconds;
    if (best > kLongestSeconds) continue;
    const auto first = static_cast<std::ptrdiff_t>(samples.size());
    for (const Plan& plan : candidate_plans(product, hardware, mode)) {
      if (plan.seconds > kHopeless * best) continue;
      const auto call = [&] { run_plan(plan, product, {nullptr, hardware}, workspace); };
      samples.push_back({product, plan, time_plan(context, call, plan.seconds), 0});
    }
    const std::span own(samples.begin() + first, samples.end());
    const double fastest = std::ranges::min(own, {}, &Sample::seconds).seconds;
    for (Sample& sample : own) sample.weight = std::pow(fastest / sample.seconds, 2);
    const double chosen = std::ranges::min(own, {}, [](const Sample& sample) { return sample.plan.seconds; }).seconds;
    if (chosen > 1.25 * fastest) {
      fmt::print("type {}, {} of {} x {} x {}: the choice takes {:.1f} us, the best plan {:.1f}\n",
                 static_cast<int>(type), product.count(), product.m(), product.n(), product.k(), chosen * 1e6,
                 fastest * 1e6);
    }
    ++done;
  }
}

/// The mean size of log(estimate / time) over one kernel's samples, had it these cycles.
double misfit(const Variant& variant, const Cycles& cycles, const std::vector<Sample>& samples,
              const Hardware& hardware) {
  Variant trial = variant;
  trial.cycles = cycles;
  double sum = 0;
  double weights = 0;
  for (Sample sample : samples) {
    sample.plan.variant = &trial;
    const CostModel cost(sample.plan, sample.product, hardware);
    sum +=
        sample.weight * std::abs(std::log(cost.seconds(sample.plan.slices, sample.plan.slice_length) / sample.seconds));
    weights += sample.weight;
  }
  return sum / weights;
}

/// Scales one figure at a time, by ever smaller factors, while that helps.
Cycles fitted(const Variant& variant, const std::vector<Sample>& samples, const Hardware& hardware) {
  Cycles best = variant.cycles;
  for (const double change : {0.3, -0.3, 0.1, -0.1, 0.03, -0.03, 0.1, -0.1, 0.03, -0.03, 0.01, -0.01}) {
    for (const auto figure : {&Cycles::per_tile, &Cycles::per_step, &Cycles::per_unaligned_step}) {
      constexpr double kLeastGain = 1e-4;
      Cycles trial = best;
      while (trial.*figure *= 1 + change,
             misfit(variant, trial, samples, hardware) + kLeastGain < misfit(variant, best, samples, hardware)) {
        best = trial;
      }
    }
  }
  return best;
}

void calibrate() {
  const Context context(Gpu{});
  const Hardware hardware = usable_device(context.device().index).hardware;
  std::vector<Sample> samples;
  for (const Variant& variant : kVariants) {
    if (variant.method == Method::Direct) add_samples(context, hardware, variant.type, samples);  // once for each type
  }
  for (const Variant& variant : kVariants) {
    std::vector<Sample> own;
    std::ranges::copy_if(samples, std::back_inserter(own),
                         [&](const Sample& sample) { return sample.plan.variant == &variant; });
    if (own.empty()) continue;
    const Cycles cycles = fitted(variant, own, hardware);
    fmt::print("row {:2}: {{{:.4g}, {:.4g}, {:.4g}}}  misfit {:.2f}, from {:.2f}, over {} plans\n",
               &variant - kVariants.data(), cycles.per_tile, cycles.per_step, cycles.per_unaligned_step,
               misfit(variant, cycles, own, hardware), misfit(variant, variant.cycles, own, hardware), own.size());
  }
}

}  // namespace
}  // namespace blasalt::gpu

int main() try {
  blasalt::gpu::calibrate();
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  std::cerr << "blasalt_calibrate: " << error.what() << '\n';
  return EXIT_FAILURE;
}
