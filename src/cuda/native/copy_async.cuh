// cp.async: a copy from global to shared memory that passes through no register.
#pragma once

#include <cstdint>

#include "cuda/integers.hpp"

namespace blasalt::gpu {

/// Copies the first `valid_bytes` of kBytes, and fills the rest with zeros. It reads nothing past them.
/// CuTe's wrappers take all or nothing, which a ragged edge of halves cannot use.
template <int kBytes>
__device__ __forceinline__ void copy_async(void* shared, const void* global, int valid_bytes) {
  const auto target = static_cast<std::uint32_t>(__cvta_generic_to_shared(shared));
  if constexpr (kBytes == kVectorBytes) {  // the one size that may pass the L1 cache by
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(target), "l"(global), "r"(valid_bytes));
  } else {
    asm volatile("cp.async.ca.shared.global.L2::128B [%0], [%1], %2, %3;" ::"r"(target), "l"(global), "n"(kBytes),
                 "r"(valid_bytes));
  }
}

}  // namespace blasalt::gpu
