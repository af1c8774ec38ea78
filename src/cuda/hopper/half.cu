// The half engine: the copy engine reads the operands as they are stored, and wgmma takes either orientation.
#include "cuda/hopper/pipeline.cuh"
#include "cuda/hopper/tensor_map.hpp"
#include "cuda/product/orientations.hpp"

namespace blasalt::gpu {
namespace {

struct HalfSources {
  CUtensorMap a;
  CUtensorMap b;
};

template <int kIndex>
struct HalfEngine : PipelineShape<kIndex> {
  using Base = PipelineShape<kIndex>;
  using Sources = HalfSources;
  using Sums = wgmma::Sums<Base::kCols>;
  static constexpr int kBoxBytes = kBoxSide * kLineBytes;
  static_assert(Base::kDepth == kBoxSide && Base::kRows == kConsumerGroups * wgmma::kRows);

  /// Only the device can see whether the pointers of a batch are aligned.
  __device__ __forceinline__ static bool accepts(const Job& job, const Sources& /*sources*/, const Work& work) {
    const auto aligned = [&](const Operand& panel) {
      return !panel.indirect ||
             aligned_for_runs<kVectorBytes / sizeof(Half)>(matrix_at<const Half>(panel, work.matrix));
    };
    return adds_nothing<Half>(job) || (aligned(job.a) && aligned(job.b));
  }

  class Loader {
   public:
    __device__ __forceinline__ Loader(const Job& job, const Sources& sources, const Work& work)
        : a_{&sources.a, distance_of(job.a, work.matrix), job.a_along_k, work.row},
          b_{&sources.b, distance_of(job.b, work.matrix), job.b_along_k, work.col},
          k_(static_cast<int>(job.first_k(work.slice))) {}

    __device__ __forceinline__ void next(typename Base::Stage& stage, std::uint64_t* full) {
      load_boxes<Base::kRows, Base::kBlocksAcross>(a_, stage.a, full);
      load_boxes<Base::kCols, Base::kBlocksDown>(b_, stage.b, full);
      k_ += kBoxSide;
    }

   private:
    struct Lines {
      const CUtensorMap* map;
      std::uint64_t distance;  // of the matrix from the map's base
      bool along_k;
      int first;
    };

    __device__ __forceinline__ static std::uint64_t distance_of(const Operand& panel, int matrix) {
      return reinterpret_cast<std::uint64_t>(matrix_at<const Half>(panel, matrix)) - map_base_of(panel);
    }

    /// kSharers blocks need these lines. Each fetches its part of the boxes for all of them.
    template <int kCount, int kSharers>
    __device__ __forceinline__ void load_boxes(const Lines& lines, std::byte* target, std::uint64_t* full) const {
      using namespace cuda::ptx;
      constexpr int kOwnBoxes = kCount / kBoxSide / kSharers;
#pragma unroll
      for (int i = 0; i < kOwnBoxes; ++i) {
        const int box = Base::rank() % kSharers * kOwnBoxes + i;
        const int line = lines.first + box * kBoxSide;
        const std::int32_t corner[] = {lines.along_k ? k_ : line, lines.along_k ? line : k_,
                                       static_cast<std::int32_t>(lines.distance % kCoarseStride / kFineStride),
                                       static_cast<std::int32_t>(lines.distance / kCoarseStride)};
        if constexpr (kSharers == 1) {
          cp_async_bulk_tensor(space_cluster, space_global, target + box * kBoxBytes, lines.map, corner, full);
        } else {
          cp_async_bulk_tensor(space_cluster, space_global, target + box * kBoxBytes, lines.map, corner, full,
                               std::uint16_t{Base::kEveryBlock});
        }
      }
    }

    Lines a_;
    Lines b_;
    int k_;
  };

  template <class Store>
  __device__ __forceinline__ static void multiply(const Job& job, const Sources& /*sources*/, const Work& /*corner*/,
                                                  typename Base::Stages& stages, int steps, Store store) {
    Sums sums{};
    if (steps > 0) {
      with_orientations(job.a_along_k, job.b_along_k,
                        [&](auto a_along_k, auto b_along_k) { add_steps<a_along_k, b_along_k>(stages, steps, sums); });
    }
    store([&](int i, int j) { return Run<float, 2>{sums.entry(i, j, 0), sums.entry(i, j, 1)}; });
  }

 private:
  /// One stage's products stay in flight while the next stage's are issued, so the tensor cores never drain.
  template <bool kAAlongK, bool kBAlongK>
  __device__ __forceinline__ static void add_steps(typename Base::Stages& stages, int steps, Sums& sums) {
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

void launch_half(const Queue& queue, const Variant& variant, const Job& job, const WorkList& rejected) {
  visit_variant<ElementType::Float16, Method::HalfWgmma>(variant, [&](auto index) {
    launch_pipeline<HalfEngine<decltype(index)::value>>(queue, job, rejected,
                                                        {.a = tensor_map_of(job.a), .b = tensor_map_of(job.b)});
  });
}

}  // namespace blasalt::gpu
