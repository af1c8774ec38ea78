// Results as text.
#pragma once

#include <ostream>
#include <span>

#include "bench/bench.hpp"

namespace blasalt::bench {

/// A row for each result, then geometric means of the ratios. In a family's mean, each routine weighs the same.
void write_table(std::ostream& out, const Bench& bench, std::span<const Result> results, bool with_details);

void write_csv_header(std::ostream& out);
void write_csv_row(std::ostream& out, const Bench& bench, const Result& result);

}  // namespace blasalt::bench
