// Results as a picture.
#pragma once

#include <ostream>
#include <span>

#include "bench/bench.hpp"

namespace blasalt::bench {

/// An SVG chart of rate against size, with a panel for each routine and type, whose results must be adjacent.
/// Where most of a panel's cases have m = n = k, it shows those alone, as lines. Otherwise every case is a dot.
void write_chart(std::ostream& out, const Bench& bench, std::span<const Result> results);

}  // namespace blasalt::bench
