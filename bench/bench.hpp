// Times one case beside the device's own library, and compares their answers.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "bench/cases.hpp"
#include "bench/device.hpp"
#include "bench/library.hpp"
#include "bench/operands.hpp"
#include "blasalt/multiply.hpp"

namespace blasalt::bench {

/// The way in which blasalt is called.
enum class Interface : std::uint8_t { Views, Overloads, C };

/// A case with its operands in place.
struct Problem {
  Operands operands;
  double multiply_adds = 0;   ///< in the case's type
  Index depth = 1;            ///< the terms in the longest sum
  bool sums_grow = true;      ///< whether an output is about sqrt(depth) in size, rather than about 1
  double elements_moved = 0;  ///< the fewest that must be read or written
  Elements output;
  Explanation engine;
  Call ours;
  Call rival;  ///< empty if there is none
};

/// Times are medians, in seconds; 0 stands for none.
struct Result {
  Case which;
  Explanation engine;
  double flops = 0;
  double bytes = 0;
  double floor_seconds = 0;
  double rival_seconds = 0;
  double our_seconds = 0;
  std::string failure;  ///< an error, or the size of a disagreement

  [[nodiscard]] double teraflops(double seconds) const;
  [[nodiscard]] double gigabytes_per_second(double seconds) const;
  /// The one of those two that limits the routine.
  [[nodiscard]] double rate(double seconds) const;
  /// How many times as fast as the rival blasalt is; 0 without a rival or after a failure.
  [[nodiscard]] double ratio() const;
};

class Bench {
 public:
  /// Every library runs on the default stream, so the context must too.
  Bench(const Context& context, Interface interface);

  /// The two sides alternate for `rounds` rounds; 0 picks a few, and fewer for a slow case.
  /// Whatever goes wrong ends up in the result's failure.
  [[nodiscard]] Result measure(const Case& which, int rounds = 0) const;

  [[nodiscard]] const Context& context() const { return context_; }
  [[nodiscard]] Interface interface() const { return interface_; }
  /// libblasalt_cublas.so, which is opened when it is first wanted.
  [[nodiscard]] const CublasLibrary& c_library() const;

  /// The rival: cuBLAS on a GPU, if it is installed, and OpenBLAS called directly on the CPU.
  [[nodiscard]] const std::optional<CublasLibrary>& cublas() const { return cublas_; }
  [[nodiscard]] const std::optional<Library>& openblas() const { return openblas_; }
  [[nodiscard]] const char* rival_name() const { return context_.is_gpu() ? "cuBLAS" : "OpenBLAS"; }
  /// Why there is no rival; empty if there is one.
  [[nodiscard]] const std::string& rival_absence() const { return rival_absence_; }

 private:
  void run(Problem& problem, int rounds, Result& result) const;

  Context context_;
  Interface interface_;
  Floor floor_;
  mutable std::optional<CublasLibrary> c_library_;
  std::optional<CublasLibrary> cublas_;
  std::optional<Library> openblas_;
  std::string rival_absence_;
};

}  // namespace blasalt::bench
