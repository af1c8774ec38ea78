#include <fmt/format.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <system_error>

#include "bench/chart.hpp"
#include "bench/report.hpp"
#include "cli/commands.hpp"

namespace blasalt::cli {
namespace {

Context open_device(const std::string& device) {
  if (device == "auto") return {};
  if (device == "cpu") return Context(Cpu{});
  return Context(Gpu{device == "gpu" ? 0 : std::stoi(device)});
}

/// Puts what has been written so far on the disk, or throws.
void flush(std::ofstream& file, const std::string& path) {
  if (!file.flush()) throw std::system_error(errno, std::generic_category(), fmt::format("cannot write '{}'", path));
}

/// Stays closed if there is no path.
std::ofstream open_file(const std::string& path) {
  if (path.empty()) return {};
  std::ofstream file(path);
  flush(file, path);
  return file;
}

}  // namespace

int run_bench(const BenchOptions& options) {
  Context context = open_device(options.device);
  if (options.pedantic) context.set_math_mode(MathMode::Pedantic);
  const std::vector<bench::Case> cases = bench::select_cases(options.selection, context.is_gpu());
  const bench::Bench bench(context, options.interface);
  std::ofstream csv = open_file(options.csv);
  std::ofstream svg = open_file(options.svg);

  if (csv.is_open()) bench::write_csv_header(csv);
  std::vector<bench::Result> results;
  bool failed = false;
  for (const bench::Case& which : cases) {
    fmt::print(stderr, "[{}/{}] {}\n", results.size() + 1, cases.size(), which.name());
    const bench::Result& result = results.emplace_back(bench.measure(which, options.rounds));
    failed = failed || !result.failure.empty();
    if (csv.is_open()) {
      bench::write_csv_row(csv, bench, result);
      flush(csv, options.csv);
    }
  }

  bench::write_table(std::cout, bench, results, options.details);
  if (svg.is_open()) {
    bench::write_chart(svg, bench, results);
    flush(svg, options.svg);
  }
  return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

}  // namespace blasalt::cli
