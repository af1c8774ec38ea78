// The table. A new routine is a row here, and a function that builds its Problem.
#include "bench/cases.hpp"
#include "bench/gemm.hpp"

namespace blasalt::bench {

const std::vector<Routine>& routines() {
  static const std::vector<Shape> products = {
      {64, 64, 64},       {128, 128, 128},    {256, 256, 256},    {512, 512, 512},     // launch-bound
      {1024, 1024, 1024}, {2048, 2048, 2048}, {4096, 4096, 4096}, {8192, 8192, 8192},  // chip-filling
      {8192, 8192, 256},  {64, 64, 262144},                                            // short and long k
      {262144, 64, 64},   {8192, 16, 8192},                                            // skinny
  };
  static const std::vector<Shape> batches = {
      {8, 8, 8, 100000}, {32, 32, 32, 10000}, {128, 128, 128, 1000}, {1024, 1024, 1024, 16}};

  static const std::vector<Routine> table = {
      {"gemm", "gemm", "gemm_v2", "HSDCZ", products, gemm},
      {"gemm", "gemm3m", "gemm3m", "CZ", products, gemm},
      {"gemm", "gemm_batched", "gemmBatched", "HSDCZ", batches, gemm_batched},
      {"gemm", "gemm_strided_batched", "gemmStridedBatched", "HSDCZ", batches, gemm_strided_batched},
      {"gemm", "gemm3m_strided_batched", "gemm3mStridedBatched", "C", batches, gemm_strided_batched},
  };
  return table;
}

}  // namespace blasalt::bench
