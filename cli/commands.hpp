// The program's subcommands. Each returns the exit status, or throws.
#pragma once

#include <string>

#include "bench/bench.hpp"

namespace blasalt::cli {

struct BenchOptions {
  bench::Selection selection;
  std::string device = "auto";  ///< or "cpu", "gpu", or a GPU's number
  bench::Interface interface = bench::Interface::Overloads;
  bool pedantic = false;
  bool details = false;
  int rounds = 0;
  std::string csv;
  std::string svg;
};

int run_bench(const BenchOptions& options);
int run_info();

}  // namespace blasalt::cli
