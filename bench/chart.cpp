#include "bench/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string_view>
#include <vector>

namespace blasalt::bench {
namespace {

// Lengths in pixels. A panel's margins hold its title and its axes' labels.
constexpr double kPlotWidth = 270;
constexpr double kPlotHeight = 170;
constexpr double kLeftMargin = 54;
constexpr double kTopMargin = 36;
constexpr double kPanelWidth = kLeftMargin + kPlotWidth + 26;
constexpr double kPanelHeight = kTopMargin + kPlotHeight + 48;
constexpr double kHeadingHeight = 56;
constexpr double kLine = 18;  // from one line of text to the next
constexpr double kGap = 6;    // between a label and what it names
constexpr double kLegendStep = 100;
constexpr double kDotRadius = 3;
constexpr std::size_t kColumns = 3;
constexpr int kMostTicks = 5;

constexpr const char* kOurColour = "#0b66c3";
constexpr const char* kRivalColour = "#d9730d";
constexpr const char* kGridColour = "#e3e5e8";

struct Point {
  double size;  ///< log2 of the geometric mean of the sizes, a batch's count aside
  double ours;
  double rival;
};

struct Panel {
  std::string title;
  std::vector<Point> points;  ///< by size
  bool square;                ///< whether each has equal sizes
  const char* axis;
};

Panel panel_of(std::span<const Result> results) {
  std::vector<Point> all;
  std::vector<Point> square;
  for (const Result& result : results) {
    if (!result.failure.empty()) continue;
    const auto sizes = std::span(result.which.shape).first(std::min<std::size_t>(result.which.shape.size(), 3));
    double logarithms = 0;
    for (const Index size : sizes) logarithms += std::log2(size);
    all.push_back({.size = logarithms / static_cast<double>(sizes.size()),
                   .ours = result.rate(result.our_seconds),
                   .rival = result.rate(result.rival_seconds)});
    if (std::ranges::min(sizes) == std::ranges::max(sizes)) square.push_back(all.back());
  }
  const bool mostly_square = square.size() >= 2 && 2 * square.size() >= all.size();
  const Case& which = results.front().which;
  Panel panel{which.typed_name(), mostly_square ? square : all, mostly_square,
              mostly_square ? "m = n = k" : "cube root of m n k"};
  if (which.routine->bound_by_memory()) {
    panel.title += ", in GB/s";
    panel.axis = mostly_square ? "n" : "geometric mean of the sizes";
  }
  std::ranges::sort(panel.points, {}, &Point::size);
  return panel;
}

std::vector<Panel> panels_of(std::span<const Result> results) {
  std::vector<Panel> panels;
  for (auto first = results.begin(); first != results.end();) {
    const auto elsewhere = [&](const Result& other) { return other.which.typed_name() != first->which.typed_name(); };
    const auto last = std::find_if(first, results.end(), elsewhere);
    if (Panel panel = panel_of({first, last}); !panel.points.empty()) panels.push_back(std::move(panel));
    first = last;
  }
  return panels;
}

/// The least of 1, 2, 5, 10, 20, ... and their tenths that covers `range` in kMostTicks steps.
double tick_step(double range) {
  const double power = std::pow(10, std::floor(std::log10(range / kMostTicks)));
  for (const double multiple : {1, 2, 5}) {
    if (multiple * power * kMostTicks >= range) return multiple * power;
  }
  return 10 * power;
}

void write_text(std::ostream& out, double x, double y, std::string_view text, std::string_view attributes) {
  out << fmt::format("<text x='{:.1f}' y='{:.1f}' {}>{}</text>\n", x, y, attributes, text);
}

void write_dot(std::ostream& out, double x, double y, const char* colour) {
  out << fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='{}' fill='{}'/>\n", x, y, kDotRadius, colour);
}

/// The origin is the plot's top left corner.
void write_panel(std::ostream& out, const Panel& panel) {
  const auto first = static_cast<int>(std::floor(panel.points.front().size));
  const int last = std::max(first + 1, static_cast<int>(std::ceil(panel.points.back().size)));
  double fastest = 0;
  for (const Point& point : panel.points) fastest = std::max({fastest, point.ours, point.rival});
  const double step = tick_step(fastest);
  const auto steps = static_cast<int>(std::ceil(fastest / step));
  const auto x_of = [&](double size) { return (size - first) / (last - first) * kPlotWidth; };
  const auto y_of = [&](double rate) { return (1 - rate / (steps * step)) * kPlotHeight; };

  write_text(out, 0, -2 * kGap, panel.title, "font-size='14' font-weight='bold'");
  for (int tick = 0; tick <= steps; ++tick) {
    const double y = y_of(tick * step);
    out << fmt::format("<path d='M0 {:.1f}h{}' stroke='{}'/>\n", y, kPlotWidth, kGridColour);
    write_text(out, -kGap, y, fmt::format("{:g}", tick * step), "text-anchor='end' dy='0.35em'");
  }
  for (int power = last; power >= first; power -= 1 + (last - first) / (2 * kMostTicks)) {
    write_text(out, x_of(power), kPlotHeight + kLine, fmt::format("{}", std::exp2(power)), "text-anchor='middle'");
  }
  write_text(out, kPlotWidth / 2, kPlotHeight + 2 * kLine, panel.axis, "text-anchor='middle'");

  const bool joined = panel.square && std::ranges::adjacent_find(panel.points, {}, &Point::size) == panel.points.end();
  for (const auto& [rate, colour] : {std::pair(&Point::rival, kRivalColour), std::pair(&Point::ours, kOurColour)}) {
    std::string corners;
    for (const Point& point : panel.points) {
      if (point.*rate == 0) continue;
      write_dot(out, x_of(point.size), y_of(point.*rate), colour);
      corners += fmt::format("{:.1f},{:.1f} ", x_of(point.size), y_of(point.*rate));
    }
    if (joined)
      out << fmt::format("<polyline points='{}' fill='none' stroke='{}' stroke-width='2'/>\n", corners, colour);
  }
}

void write_heading(std::ostream& out, const Bench& bench, std::span<const Result> results) {
  const bool products =
      std::ranges::any_of(results, [](const Result& one) { return !one.which.routine->bound_by_memory(); });
  write_text(out, kLeftMargin, kLine + kGap, (products ? "TFLOP/s on " : "GB/s on ") + bench.context().device().name,
             "font-size='14'");
  const auto write_key = [&](double x, const char* name, const char* colour) {
    write_dot(out, x + kDotRadius, kHeadingHeight - 2 * kGap, colour);
    write_text(out, x + 2 * kGap, kHeadingHeight - 2 * kGap, name,
               fmt::format("dy='0.35em' font-size='13' font-weight='bold' fill='{}'", colour));
  };
  write_key(kLeftMargin, "blasalt", kOurColour);
  if (bench.rival_absence().empty()) write_key(kLeftMargin + kLegendStep, bench.rival_name(), kRivalColour);
}

}  // namespace

void write_chart(std::ostream& out, const Bench& bench, std::span<const Result> results) {
  const std::vector<Panel> panels = panels_of(results);
  const std::size_t columns = std::clamp<std::size_t>(panels.size(), 2, kColumns);  // the heading needs two
  const std::size_t rows = (panels.size() + columns - 1) / columns;
  out << fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' font-family='sans-serif' "
      "font-size='11' fill='#30343a'>\n<rect width='100%' height='100%' fill='white'/>\n",
      kPanelWidth * static_cast<double>(columns), kHeadingHeight + kPanelHeight * static_cast<double>(rows));
  write_heading(out, bench, results);
  for (std::size_t index = 0; index < panels.size(); ++index) {
    const std::size_t row = index / columns;
    out << fmt::format("<g transform='translate({} {})'>\n",
                       kLeftMargin + kPanelWidth * static_cast<double>(index % columns),
                       kHeadingHeight + kTopMargin + kPanelHeight * static_cast<double>(row));
    write_panel(out, panels[index]);
    out << "</g>\n";
  }
  out << "</svg>\n";
}

}  // namespace blasalt::bench
