// What the benchmark can time, and the choice among it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "bench/catalogue.hpp"
#include "blasalt/types.hpp"

namespace blasalt::bench {

class Bench;
struct Case;
struct Problem;

/// A routine's sizes. A product has m, n and k, and then the count if it is a batch. A vector or a triangle has n, a
/// general matrix m and n, and a band n and the k diagonals on each side that it has.
using Shape = std::vector<Index>;

/// One row of the table.
struct Routine {
  std::string family;
  std::string name;           ///< in blasalt::blas
  std::string cublas_name;    ///< without "cublas" and the type's letter
  std::string types;          ///< some of HSDCZ
  std::vector<Shape> shapes;  ///< those timed by default, all of one length
  Problem (*build)(const Bench&, const Case&);
  const catalogue::Routine* entry = nullptr;  ///< of all but the products

  [[nodiscard]] bool bound_by_memory() const { return entry != nullptr; }
};

const std::vector<Routine>& routines();

struct Case {
  const Routine* routine;
  ElementType type;
  Shape shape;
  std::string ops;      ///< a letter for each flag: of NTC for a transposition, and otherwise as in Fortran
  Index increment = 1;  ///< of every vector

  /// "Sgemm".
  [[nodiscard]] std::string typed_name() const;
  /// "64x64x8".
  [[nodiscard]] std::string sizes() const;
  /// "Sgemm 64x64x8 NT", or "Strsv 512 LTN inc=2".
  [[nodiscard]] std::string name() const;
};

/// BLAS's letter for the type.
char letter_of(ElementType type);

/// Reads "64x64x8". Throws std::invalid_argument unless each size is from 1 to 2^31 - 1, as cuBLAS's are.
Shape parse_shape(const std::string& text);

struct Selection {
  std::string filter;  ///< a regular expression, searched for in "family name"
  std::string types = "HSDCZ";
  std::vector<std::string> ops;  ///< if empty, NN; but random for random shapes, and also TN in the catalogue
  std::vector<Index> increments{1};
  std::vector<Shape> shapes;  ///< each goes to the routines with as many sizes
  int random_shapes = 0;      ///< how many m x n x k to draw, with each size log-uniform
  Index largest_random_size = 16384;
  std::uint32_t seed = 1;
};

/// The given and the random shapes. With neither, the table's; but a CPU is spared those that would take it minutes.
/// Throws std::invalid_argument if the filter is malformed or nothing is left.
std::vector<Case> select_cases(const Selection& selection, bool on_gpu);

}  // namespace blasalt::bench
