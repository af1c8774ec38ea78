// The table. A new routine is a row here and a function that builds its Problem, or else a row of the catalogue.
#include "bench/cases.hpp"
#include "bench/gemm.hpp"
#include "bench/vectors.hpp"

namespace blasalt::bench {
namespace {

/// From launch-bound to several times the size of any cache.
std::vector<Shape> shapes_of(const catalogue::Routine& entry) {
  if (entry.is_level1()) return {{4096}, {1 << 20}, {1 << 25}};
  if (entry.is_band())
    return {{4096, 8}, {entry.action == catalogue::Action::Solve ? 32768 : 1 << 20, 16}, {16384, 512}};
  if (entry.has(catalogue::Slot::M)) return {{256, 256}, {2048, 2048}, {8192, 8192}, {1 << 19, 32}, {32, 1 << 19}};
  return {{256}, {2048}, {8192}};
}

std::vector<Routine> with_catalogue(std::vector<Routine> table) {
  for (const catalogue::Routine& entry : catalogue::routines()) {
    const char* const family = entry.is_level1() ? "level1" : entry.is_reshape() ? "reshape" : "level2";
    table.push_back({family, entry.name, "", entry.types, shapes_of(entry), catalogued, &entry});
  }
  return table;
}

}  // namespace

const std::vector<Routine>& routines() {
  static const std::vector<Shape> products = {
      {64, 64, 64},       {128, 128, 128},    {256, 256, 256},    {512, 512, 512},     // launch-bound
      {1024, 1024, 1024}, {2048, 2048, 2048}, {4096, 4096, 4096}, {8192, 8192, 8192},  // chip-filling
      {8192, 8192, 256},  {64, 64, 262144},                                            // short and long k
      {262144, 64, 64},   {8192, 16, 8192},                                            // skinny
  };
  static const std::vector<Shape> batches = {
      {8, 8, 8, 100000}, {32, 32, 32, 10000}, {128, 128, 128, 1000}, {1024, 1024, 1024, 16}};

  static const std::vector<Routine> table = with_catalogue({
      {"gemm", "gemm", "gemm_v2", "HSDCZ", products, gemm},
      {"gemm", "gemm3m", "gemm3m", "CZ", products, gemm},
      {"gemm", "gemm_batched", "gemmBatched", "HSDCZ", batches, gemm_batched},
      {"gemm", "gemm_strided_batched", "gemmStridedBatched", "HSDCZ", batches, gemm_strided_batched},
      {"gemm", "gemm3m_strided_batched", "gemm3mStridedBatched", "C", batches, gemm_strided_batched},
  });
  return table;
}

}  // namespace blasalt::bench
