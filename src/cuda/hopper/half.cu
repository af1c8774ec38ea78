// The half engine: the copy engine reads the operands as they are stored, and wgmma takes either orientation.
#include "cuda/hopper/pipeline.cuh"
#include "cuda/hopper/tensor_map.hpp"

namespace blasalt::gpu {
namespace {

struct HalfSources {
  TensorMap a;
  TensorMap b;
};

template <int kIndex>
struct HalfEngine : PipelineShape<kIndex> {
  using Base = PipelineShape<kIndex>;
  using Sources = HalfSources;
  using Sums = wgmma::Sums<Base::kCols>;
  static constexpr int kBoxBytes = kBoxSide * kLineBytes;
  static_assert(Base::kDepth == kBoxSide && Base::kRows == kConsumerGroups * wgmma::kRows);

  __device__ __forceinline__ static bool accepts(const Job& /*job*/, const Sources& /*sources*/, const Work& /*work*/) {
    return true;
  }

  __device__ __forceinline__ static void load(const Sources& sources, const Work& work, int step,
                                              typename Base::Stage& stage, std::uint64_t* full) {
    load_panel<Base::kRows, Base::kBlocksAcross>(sources.a, work.matrix, work.row, step * kBoxSide, stage.a, full);
    load_panel<Base::kCols, Base::kBlocksDown>(sources.b, work.matrix, work.col, step * kBoxSide, stage.b, full);
  }

  __device__ __forceinline__ static void consume(const Job& job, const Sources& sources, const Work& work,
                                                 typename Base::Stages& stages, typename Base::Patch& patch) {
    const int steps = __shfl_sync(kWholeWarp, steps_of<HalfEngine>(job, work), 0);
    Sums sums{};
    if (steps > 0) {
      with_orientations(sources.a.along_k, sources.b.along_k,
                        [&](auto a_along_k, auto b_along_k) { multiply<a_along_k, b_along_k>(stages, steps, sums); });
    }
    Base::End::store(job, Base::corner_of_warp(work), patch,
                     [&](int i, int j) { return Run<float, 2>{sums.entry(i, j, 0), sums.entry(i, j, 1)}; });
  }

 private:
  /// kSharers blocks need these lines. Each fetches its part of the boxes for all of them.
  template <int kLines, int kSharers>
  __device__ __forceinline__ static void load_panel(const TensorMap& panel, int matrix, int first_line, int k,
                                                    std::byte* target, std::uint64_t* full) {
    using namespace cuda::ptx;
    constexpr int kOwnBoxes = kLines / kBoxSide / kSharers;
#pragma unroll
    for (int i = 0; i < kOwnBoxes; ++i) {
      const int box = Base::rank() % kSharers * kOwnBoxes + i;
      const int line = first_line + box * kBoxSide;
      const std::int32_t corner[] = {panel.along_k ? k : line, panel.along_k ? line : k, panel.shared ? 0 : matrix};
      if constexpr (kSharers == 1) {
        cp_async_bulk_tensor(space_cluster, space_global, target + box * kBoxBytes, &panel.map, corner, full);
      } else {
        cp_async_bulk_tensor(space_cluster, space_global, target + box * kBoxBytes, &panel.map, corner, full,
                             std::uint16_t{Base::kEveryBlock});
      }
    }
  }

  /// One stage's products stay in flight while the next stage's are issued, so the tensor cores never drain.
  template <bool kAAlongK, bool kBAlongK>
  __device__ __forceinline__ static void multiply(typename Base::Stages& stages, int steps, Sums& sums) {
    constexpr int kBytesPerKOfA = kAAlongK ? sizeof(Half) : kLineBytes;
    constexpr int kBytesPerKOfB = kBAlongK ? sizeof(Half) : kLineBytes;
    const int group = group_index();
    int previous = 0;
#pragma unroll 1
    for (int step = 0; step < steps; ++step) {
      const int slot = stages.take();
      const wgmma::Descriptor a(stages[slot].a + group * kBoxBytes, wgmma::kGroupBytes, kBoxBytes);
      const wgmma::Descriptor b(stages[slot].b, wgmma::kGroupBytes, kBoxBytes);
      sums.begin_batch();
#pragma unroll
      for (int k = 0; k < kBoxSide; k += wgmma::kDepth) {
        sums.template multiply<kAAlongK, kBAlongK>(a.at(k * kBytesPerKOfA), b.at(k * kBytesPerKOfB), true);
      }
      sums.template end_batch<1>();
      if (step > 0) stages.release(previous);
      previous = slot;
    }
    sums.template wait<0>();
    stages.release(previous);
  }
};

}  // namespace

void launch_half(const Queue& queue, const Variant& variant, const Job& job) {
  visit_variant<ElementType::Float16, Method::HalfWgmma>(variant, [&](auto index) {
    launch_pipeline<HalfEngine<decltype(index)::value>>(
        queue, job, [&] { return HalfSources{.a = tensor_map_of(job.a), .b = tensor_map_of(job.b)}; });
  });
}

}  // namespace blasalt::gpu
