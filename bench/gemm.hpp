// C = op(A) op(B) on tight matrices. In blasalt a 3m routine is the ordinary product, so these serve those too.
#pragma once

#include "bench/bench.hpp"
#include "bench/cases.hpp"

namespace blasalt::bench {

Problem gemm(const Bench& bench, const Case& which);
Problem gemm_batched(const Bench& bench, const Case& which);
Problem gemm_strided_batched(const Bench& bench, const Case& which);

}  // namespace blasalt::bench
