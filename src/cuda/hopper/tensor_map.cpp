#include "cuda/hopper/tensor_map.hpp"

#include <cudaTypedefs.h>
#include <fmt/format.h>

#include <array>
#include <bit>
#include <limits>

#include "blasalt/error.hpp"
#include "cuda/runtime.hpp"

namespace blasalt::gpu {

CUtensorMap tensor_map_of(const Operand& panel) {
  static const auto encode =
      reinterpret_cast<PFN_cuTensorMapEncodeTiled_v12000>(driver_function("cuTensorMapEncodeTiled"));
  constexpr cuuint64_t kCoarseSteps = std::numeric_limits<std::uint64_t>::max() / kCoarseStride + 1;
  const Operand stored = contiguous_axis_last(panel);
  const auto count = [](Index value) { return static_cast<cuuint64_t>(value); };
  const std::array sizes{count(stored.cols), count(stored.rows), kCoarseStride / kFineStride, kCoarseSteps};
  const std::array strides{count(stored.row_stride) * sizeof(Half), kFineStride, kCoarseStride};
  constexpr std::array<cuuint32_t, 4> kBox{kBoxSide, kBoxSide, 1, 1};
  constexpr std::array<cuuint32_t, 4> kEveryElement{1, 1, 1, 1};
  CUtensorMap map;
  const CUresult status =
      encode(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, sizes.size(), std::bit_cast<void*>(map_base_of(panel)),
             sizes.data(), strides.data(), kBox.data(), kEveryElement.data(), CU_TENSOR_MAP_INTERLEAVE_NONE,
             CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  if (status != CUDA_SUCCESS) {
    throw DeviceError(
        fmt::format("describing an operand to the copy engine: driver error {}", static_cast<int>(status)));
  }
  return map;
}

}  // namespace blasalt::gpu
