// Any routine of the catalogue, on tight operands. blasalt is called through its C library, whatever the interface.
#pragma once

#include "bench/bench.hpp"
#include "bench/cases.hpp"

namespace blasalt::bench {

Problem catalogued(const Bench& bench, const Case& which);

}  // namespace blasalt::bench
