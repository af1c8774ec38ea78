#include "bench/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <map>
#include <vector>

namespace blasalt::bench {
namespace {

constexpr double kMicro = 1e6;

/// `absent` stands in for 0.
std::string figure(double value, int decimals, const char* absent = "-") {
  return value > 0 ? fmt::format("{:.{}f}", value, decimals) : absent;
}

std::string verdict_of(const Result& result) {
  if (!result.failure.empty()) return "FAILED: " + result.failure;
  return result.rival_seconds > 0 ? "ok" : "unchecked";
}

double geometric_mean(const std::vector<double>& values) {
  double logarithms = 0;
  for (const double value : values) logarithms += std::log(value);
  return std::exp(logarithms / static_cast<double>(values.size()));
}

void write_means(std::ostream& out, const Bench& bench, std::span<const Result> results) {
  std::map<std::string, std::map<std::string, std::vector<double>>> families;
  const Result* worst = nullptr;
  for (const Result& result : results) {
    if (result.ratio() == 0) continue;
    families[result.which.routine->family][result.which.routine->name].push_back(result.ratio());
    if (worst == nullptr || result.ratio() < worst->ratio()) worst = &result;
  }
  if (worst == nullptr) return;
  out << fmt::format("\nSpeed over {}'s, as geometric means\n", bench.rival_name());
  for (const auto& [family, members] : families) {
    std::vector<double> means;
    for (const auto& [routine, ratios] : members) {
      means.push_back(geometric_mean(ratios));
      out << fmt::format("  {:<26}{:5.2f}x\n", routine, means.back());
    }
    out << fmt::format("  {:<26}{:5.2f}x\n", "the " + family + " family", geometric_mean(means));
  }
  out << fmt::format("  {:<26}{:5.2f}x  {}\n", "the worst case", worst->ratio(), worst->which.name());
}

}  // namespace

void write_table(std::ostream& out, const Bench& bench, std::span<const Result> results, bool with_details) {
  std::size_t width = 0;
  for (const Result& result : results) width = std::max(width, result.which.name().size());
  constexpr const char* kRow = "{:<{}} {:>9} {:>11} {:>11} {:>7} {:>6} {:>6}  {:<8} {}\n";

  out << fmt::format("blasalt {} on {}\n", version(), bench.context().device().name);
  if (!bench.rival_absence().empty()) out << fmt::format("No {}: {}\n", bench.rival_name(), bench.rival_absence());
  out << '\n'
      << fmt::format(kRow, "case", width, "floor us", fmt::format("{} us", bench.rival_name()), "blasalt us", "TFLOP/s",
                     "GB/s", "ratio", "engine", "answer");
  for (const Result& result : results) {
    const double rate = result.rate(result.our_seconds);
    const bool bandwidth = result.which.routine->bound_by_memory();
    out << fmt::format(kRow, result.which.name(), width, figure(result.floor_seconds * kMicro, 1),
                       figure(result.rival_seconds * kMicro, 1), figure(result.our_seconds * kMicro, 1),
                       figure(bandwidth ? 0 : rate, bench.context().is_gpu() ? 1 : 3), figure(bandwidth ? rate : 0, 1),
                       figure(result.ratio(), 2), result.engine.engine,
                       verdict_of(result) + (with_details ? "  " + result.engine.details : ""));
  }
  write_means(out, bench, results);
}

void write_csv_header(std::ostream& out) {
  out << "family,routine,type,sizes,ops,floor_us,rival_us,blasalt_us,blasalt_tflops,ratio,rival,engine,details,"
         "answer,increment,blasalt_gbps\n";
}

void write_csv_row(std::ostream& out, const Bench& bench, const Result& result) {
  const Case& which = result.which;
  out << fmt::format("{},{},{},{},{},", which.routine->family, which.routine->name, letter_of(which.type),
                     which.sizes(), which.ops);
  for (const double value : {result.floor_seconds * kMicro, result.rival_seconds * kMicro, result.our_seconds * kMicro,
                             result.teraflops(result.our_seconds), result.ratio()}) {
    out << figure(value, 3, "") << ',';
  }
  out << bench.rival_name() << ',' << result.engine.engine << ',' << std::quoted(result.engine.details, '"', '"') << ','
      << std::quoted(verdict_of(result), '"', '"')
      << fmt::format(",{},{}\n", which.increment, figure(result.gigabytes_per_second(result.our_seconds), 3, ""));
}

}  // namespace blasalt::bench
