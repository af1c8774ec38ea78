// The split engine's product: float accuracy from three half products.
//
// With each entry packed as high + low, a b = high high + high low + low high, but for a term under 2^-22 of it.
// The tensor cores truncate as they add, which over a long sum would grow into a bias of hundreds of roundoffs. So
// they only ever sum one step of 32 k, small products first, and ordinary rounded additions carry the total.
#include "cuda/hopper/pipeline.cuh"

namespace blasalt::gpu {
namespace {

template <int kIndex>
struct SplitEngine : PipelineShape<kIndex> {
  using Base = PipelineShape<kIndex>;
  using T = typename Base::T;
  using Sources = PackedPanels;
  static constexpr int kParts = kPartsOf<T>;
  static_assert(Base::kDepth * kParts == kPackedDepth);

  /// Asks the guard about every pair of strips in a cluster's tile.
  __device__ __forceinline__ static bool accepts(const Job& job, const Sources& sources, const Work& work) {
    constexpr int kStripsDown = Base::kRows * Base::kBlocksDown / kStripLines;
    constexpr int kStripsAcross = Base::kCols * Base::kBlocksAcross / kStripLines;
    const auto summaries_of = [&](const PackedPanel& panel, int line) {
      return panel.summaries + panel.index_of(work.matrix, work.slice, job.slices, line) / kStripLines;
    };
    const LineSummary* a = summaries_of(sources.a, work.row);
    const LineSummary* b = summaries_of(sources.b, work.col);
    const int length = static_cast<int>(job.length_of(work.slice)) * kParts;
    bool safe = !adds_nothing<T>(job);
    for (int pair = lane_index(); safe && pair < kStripsDown * kStripsAcross; pair += kWarpSize) {
      const LineSummary of_a = a[pair % kStripsDown];
      const LineSummary of_b = b[pair / kStripsDown];
      safe = split_is_safe(of_a, of_b, length);
    }
    return in_whole_warp(safe);
  }

  class Loader {
   public:
    __device__ __forceinline__ Loader(const Job& job, const Sources& sources, const Work& work)
        : sources_(sources),
          a_(sources.a.row(work.matrix, static_cast<int>(job.first_k(work.slice) / Base::kDepth), work.row)),
          b_(sources.b.row(work.matrix, static_cast<int>(job.first_k(work.slice) / Base::kDepth), work.col)) {}

    __device__ __forceinline__ void next(typename Base::Stage& stage, std::uint64_t* full) {
      load_rows<sizeof(stage.a), Base::kBlocksAcross>(a_, stage.a, full);
      load_rows<sizeof(stage.b), Base::kBlocksDown>(b_, stage.b, full);
      a_ += sources_.a.step_bytes();
      b_ += sources_.b.step_bytes();
    }

   private:
    const Sources& sources_;
    const std::byte* a_;
    const std::byte* b_;
  };

  template <class Store>
  __device__ __forceinline__ static void multiply(const Job& job, const Sources& sources, const Work& corner,
                                                  typename Base::Stages& stages, int steps, Store store) {
    const float* row_scales =
        sources.a.scales + sources.a.index_of(corner.matrix, corner.slice, job.slices, corner.row);
    const float* col_scales =
        sources.b.scales + sources.b.index_of(corner.matrix, corner.slice, job.slices, corner.col);
    float own_row_scales[2 * kPasses];
#pragma unroll
    for (int i = 0; i < 2 * kPasses; ++i) own_row_scales[i] = row_scales[i * kBlockSide + row_of_lane()];
    if (lane_index() * kStripLines < Base::kCols) {
      asm volatile("prefetch.global.L1 [%0];" ::"l"(col_scales + lane_index() * kStripLines));
    }

    // While one warpgroup adds a step to its totals, the other keeps the tensor cores busy.
    Sums totals[kPasses] = {};
    Sums sums;
    const int group = group_index();
#pragma unroll 1
    for (int step = 0; step < steps; ++step) {
      const int slot = stages.take();
      // Passes take groups of eight rows in turn, which leaves each warp with adjacent rows.
      const wgmma::Descriptor a(stages[slot].a + group * kPasses * wgmma::kRows * kLineBytes,
                                kPasses * wgmma::kGroupBytes);
      const wgmma::Descriptor b(stages[slot].b, wgmma::kGroupBytes);
#pragma unroll
      for (int pass = 0; pass < kPasses; ++pass) {
        multiply_step(a, pass * wgmma::kGroupBytes, b, sums);
        if (pass == kPasses - 1) stages.release(slot);
#pragma unroll
        for (int i = 0; i < Sums::kSize; ++i) totals[pass].at[i] += sums.at[i];
      }
    }

    // Undo the scaling. The guard has made sure that a product of two scales is exact.
    store([&](int i, int j) {
      constexpr int kOwnCols = 2 / kParts;
      const auto scales = run_at<kOwnCols>(col_scales + (j * kLanesPerRow + place_in_row()) * kOwnCols);
      const auto unscaled = [&](int e) {
        return totals[i % kPasses].entry(i / kPasses, j, e) * (own_row_scales[i] * scales.at[e / kParts]);
      };
      return Run<T, kOwnCols>{unscaled(0), unscaled(1)};
    });
  }

 private:
  using Sums = wgmma::Sums<Base::kLinesOfB>;
  static constexpr int kPasses = Base::kRows / kConsumerGroups / wgmma::kRows;

  /// kSharers blocks need these bytes. Each fetches its part for all of them.
  template <int kBytes, int kSharers>
  __device__ __forceinline__ static void load_rows(const std::byte* source, std::byte* target, std::uint64_t* full) {
    using namespace cuda::ptx;
    constexpr std::uint32_t kOwnBytes = kBytes / kSharers;
    if constexpr (kSharers == 1) {
      cp_async_bulk(space_cluster, space_global, target, source, kOwnBytes, full);
    } else {
      const std::uint32_t offset = Base::rank() * kOwnBytes;
      cp_async_bulk(space_cluster, space_global, target + offset, source + offset, kOwnBytes, full,
                    std::uint16_t{Base::kEveryBlock});
    }
  }

  /// sums = one step's products. Only the last two instructions truncate at the size of the result.
  __device__ __forceinline__ static void multiply_step(const wgmma::Descriptor& a, int rows, const wgmma::Descriptor& b,
                                                       Sums& sums) {
    constexpr int kLow = kPackedDepth * sizeof(Half);
    constexpr int kHop = wgmma::kDepth * sizeof(Half);
    sums.begin_batch();
#pragma unroll
    for (int high = 0; high < kLow; high += kHop) {
      sums.multiply(a.at(rows + high), b.at(kLow + high), high > 0);
      sums.multiply(a.at(rows + kLow + high), b.at(high), true);
    }
#pragma unroll
    for (int high = 0; high < kLow; high += kHop) sums.multiply(a.at(rows + high), b.at(high), true);
    sums.template end_batch<0>();
  }
};

}  // namespace

void launch_split(const Queue& queue, const Variant& variant, const Job& job, const PackedPanels& panels,
                  const WorkList& rejected) {
  const auto launch_variant = [&](auto index) {
    launch_pipeline<SplitEngine<decltype(index)::value>>(queue, job, rejected, panels);
  };
  visit_variant<ElementType::Float32, Method::SplitWgmma>(variant, launch_variant);
  visit_variant<ElementType::Complex32, Method::SplitWgmma>(variant, launch_variant);
}

}  // namespace blasalt::gpu
