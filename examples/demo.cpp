// Multiplies two random matrices on the best device there is, checks the result, and times it beside cuBLAS.
#include <fmt/format.h>

#include <cmath>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <limits>
#include <vector>

#include "bench/bench.hpp"
#include "blasalt/blasalt.hpp"

namespace {

namespace bench = blasalt::bench;

constexpr std::size_t kOrder = 4096;

/// M x, in double precision.
std::vector<double> times(const std::vector<float>& matrix, const std::vector<double>& x) {
  std::vector<double> result(kOrder);
  for (std::size_t j = 0; j < kOrder; ++j) {
    for (std::size_t i = 0; i < kOrder; ++i) result[i] += matrix[i + j * kOrder] * x[j];
  }
  return result;
}

/// |C x - A (B x)| / |A (B x)| for a random x: every entry of C counts, at the cost of three matrix-vector products.
double relative_error(const std::vector<float>& a, const std::vector<float>& b, const std::vector<float>& c) {
  const std::vector<double> x = bench::random_values<double>(kOrder, 3);
  const std::vector<double> got = times(c, x);
  const std::vector<double> expected = times(a, times(b, x));
  double error = 0;
  double norm = 0;
  for (std::size_t i = 0; i < kOrder; ++i) {
    error = std::hypot(error, got[i] - expected[i]);
    norm = std::hypot(norm, expected[i]);
  }
  return error / norm;
}

bool multiply_and_check(const blasalt::Context& context) {
  const std::vector<float> host_a = bench::random_values<float>(kOrder * kOrder, 1);
  const std::vector<float> host_b = bench::random_values<float>(kOrder * kOrder, 2);

  blasalt::Matrix<float> a(context, kOrder, kOrder);
  blasalt::Matrix<float> b(context, kOrder, kOrder);
  blasalt::Matrix<float> c(context, kOrder, kOrder);
  a.copy_from(host_a);
  b.copy_from(host_b);
  multiply(context, a, b, c);

  const blasalt::Explanation plan = explain(context, a, b, c);
  const double error = relative_error(host_a, host_b, c.to_host());
  const double limit = std::numeric_limits<float>::epsilon() * std::sqrt(kOrder);
  fmt::print("engine    {} ({})\n", plan.engine, plan.details);
  fmt::print("error     {:.1e}, {} the limit of {:.1e}\n", error, error <= limit ? "within" : "NOT WITHIN", limit);
  return error <= limit;
}

bool time_beside_rival(const blasalt::Context& context) {
  const bench::Bench timer(context, bench::Interface::Views);
  const bench::Selection sgemm{.filter = "Sgemm ", .shapes = {{kOrder, kOrder, kOrder}}};
  const bench::Result result = timer.measure(bench::select_cases(sgemm, context.is_gpu()).front());
  if (!result.failure.empty()) {
    fmt::print("FAILED    {}\n", result.failure);
    return false;
  }
  fmt::print("blasalt   {:.3g} TFLOP/s\n", result.teraflops(result.our_seconds));
  if (timer.rival_absence().empty()) {
    fmt::print("{:<9} {:.3g} TFLOP/s, so blasalt is {:.2f}x as fast\n", timer.rival_name(),
               result.teraflops(result.rival_seconds), result.ratio());
  } else {
    fmt::print("{:<9} absent ({})\n", timer.rival_name(), timer.rival_absence());
  }
  return true;
}

}  // namespace

int main() try {
  const blasalt::Context context;  // the first GPU, or else the CPU
  fmt::print("product   two random {0} x {0} float matrices\n", kOrder);
  fmt::print("device    {}\n", context.device().name);
  return multiply_and_check(context) && time_beside_rival(context) ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::cerr << "blasalt_demo: " << error.what() << '\n';
  return EXIT_FAILURE;
}
