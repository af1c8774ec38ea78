// The planner, the cutting into blocks and the layout of scratch memory, for GPUs that are only described.
#include "cuda/product/planner.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "cuda/product/blocks.hpp"
#include "cuda/product/scratch.hpp"
#include "support/case.hpp"

namespace blasalt::gpu {
namespace {

using enum ElementType;

constexpr MathMode kDefault = MathMode::Default;
constexpr Hardware kH100{.multiprocessors = 132,
                         .cycles_per_second = 1.98e9,
                         .bytes_per_second = 3.35e12,
                         .fast_fp64 = true,
                         .hopper_engines = true};
constexpr Hardware kA100{
    .multiprocessors = 108, .cycles_per_second = 1.41e9, .bytes_per_second = 2e12, .fast_fp64 = true};
constexpr Hardware kGeForce{.multiprocessors = 128, .cycles_per_second = 2.5e9, .bytes_per_second = 1e12};

/// Tight and column-major. Nothing here reads an entry, so the operands need no memory.
Product product_of(ElementType type, Index m, Index n, Index k, Index count = 1) {
  const auto operand = [&](Index rows, Index cols) {
    return Operand{.rows = rows,
                   .cols = cols,
                   .row_stride = 1,
                   .col_stride = std::max<Index>(rows, 1),
                   .count = count,
                   .batch_stride = count == 1 ? 0 : rows * cols,
                   .type = type,
                   .memory = Memory::Device};
  };
  return {.a = operand(m, k), .b = operand(k, n), .c = operand(m, n)};
}

std::vector<Product> random_products() {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the cases must repeat
  const auto size = [&](double most) {
    return static_cast<Index>(std::exp(std::uniform_real_distribution(0.0, std::log(most))(random)));
  };
  std::vector<Product> products;
  for (const ElementType type : test::kTypes) {
    for (int i = 0; i < 100; ++i) {
      products.push_back(product_of(type, size(3e4), size(3e4), size(1e6) - 1, i % 3 == 0 ? size(1e4) : 1));
    }
  }
  return products;
}

Method method_for(const Product& product, const Hardware& hardware) {
  return plan_product(product, hardware, kDefault).variant->method;
}

TEST(Planner, GivesLargeProductsTheFastestEngineAtHand) {
  EXPECT_EQ(method_for(product_of(Float32, 4096, 4096, 4096), kH100), Method::SplitWgmma);
  EXPECT_EQ(method_for(product_of(Complex32, 1500, 1300, 1100, 3), kH100), Method::SplitWgmma);
  EXPECT_EQ(method_for(product_of(Float16, 4097, 4097, 4097), kH100), Method::HalfWgmma);
  EXPECT_EQ(method_for(product_of(Float64, 4096, 4096, 4096), kH100), Method::Fp64Mma);
  EXPECT_EQ(method_for(product_of(Float16, 4096, 4096, 4096), kA100), Method::HalfMma);
  EXPECT_EQ(method_for(product_of(Float32, 4096, 4096, 4096), kA100), Method::Fp64Mma);
  EXPECT_EQ(method_for(product_of(Float32, 4096, 4096, 4096), kGeForce), Method::Fma);
}

TEST(Planner, FitsTheKernelToAnAwkwardShape) {
  EXPECT_EQ(method_for(product_of(Float32, 8, 8, 8, 100000), kH100), Method::Direct);
  EXPECT_GE(plan_product(product_of(Float64, 64, 64, 262144), kH100, kDefault).slices, 32);
  const Plan tall = plan_product(product_of(Float32, 8192, 12, 8192), kH100, kDefault);
  const Plan wide = plan_product(product_of(Float32, 12, 8192, 8192), kH100, kDefault);
  EXPECT_EQ(tall.variant->tile.cols, kNarrowSide);
  EXPECT_EQ(wide.variant->tile.cols, kNarrowSide);
  EXPECT_NE(tall.transposed, wide.transposed);
}

TEST(Planner, SumsDoublesInTwoLevelsWhereTilesAreFew) {
  for (const ElementType type : {Float64, Complex64}) {
    for (const Index n : {300, 800, 1100, 2000}) {
      const Plan plan = plan_product(product_of(type, n, n, n), kH100, kDefault);
      EXPECT_TRUE(plan.variant->carries() || plan.slice_length <= 128) << n;
    }
  }
}

TEST(Planner, KeepsPedanticModeToPlainArithmetic) {
  for (const Product& product : random_products()) {
    for (const Plan& plan : candidate_plans(product, kH100, MathMode::Pedantic)) {
      ASSERT_TRUE(plan.variant->is_native());
      ASSERT_FALSE(is_single(product.c.type) && plan.variant->method == Method::Fp64Mma);
    }
  }
}

TEST(Planner, CoversKWithSlicesThatStartOnAStep) {
  for (const Product& product : random_products()) {
    for (const Plan& plan : candidate_plans(product, kH100, kDefault)) {
      ASSERT_TRUE(std::isfinite(plan.seconds) && plan.seconds > 0);
      ASSERT_GE(plan.slices * plan.slice_length, product.k());
      if (plan.slices == 1) continue;
      ASSERT_LT((plan.slices - 1) * plan.slice_length, product.k());
      ASSERT_EQ(plan.slice_length % plan.variant->depth, 0);
      if (plan.fallback != nullptr) {
        ASSERT_EQ(plan.slice_length % plan.fallback->depth, 0);
      }
    }
  }
}

TEST(Planner, AlwaysHasAPlanWithoutScratch) {
  for (const Hardware& hardware : {kH100, kA100, kGeForce}) {
    for (const Product& product : random_products()) {
      const auto [plan, cut] = choose(product, hardware, kDefault, 0);
      ASSERT_GT(cut.block.count, 0);
      ASSERT_EQ(lay_out(plan, job_for(plan, oriented(plan, product), cut.block), nullptr).bytes, 0U);
    }
  }
}

TEST(Cutting, KeepsEveryBlockWithinTheBudgetAndOnTileCorners) {
  constexpr std::size_t kBudget = std::size_t{48} << 20U;
  int cut_products = 0;
  for (const Product& original : random_products()) {
    const Plan plan = plan_product(original, kH100, kDefault);
    const Product product = oriented(plan, original);
    const std::optional<Cut> cut = cut_to_fit(plan, product, kBudget);
    if (!cut) continue;
    const Block& block = cut->block;
    const Shape tile = plan.variant->cluster_tile();
    ASSERT_LE(cut->scratch_bytes, kBudget);
    ASSERT_TRUE(block.rows == product.m() || block.rows % tile.rows == 0);
    ASSERT_TRUE(block.cols == product.n() || block.cols % tile.cols == 0);
    const auto last = [](Index size, Index step) { return (size - 1) / step * step; };
    const Job corner = job_for(plan, product, block, last(product.m(), block.rows), last(product.n(), block.cols),
                               last(product.count(), block.count));
    ASSERT_LE(lay_out(plan, corner, nullptr).bytes, cut->scratch_bytes);
    cut_products += static_cast<int>(block.rows < product.m() || block.count < product.count());
  }
  EXPECT_GE(cut_products, 10);
}

TEST(Cutting, LeavesTheLargestProductsFewBlocks) {
  const Product product = product_of(Float32, 32768, 32768, 32768);
  const Cut cut = cut_to_fit(plan_product(product, kH100, kDefault), product, kDefaultWorkspaceLimit).value_or(Cut{});
  EXPECT_GE(std::min(cut.block.rows, cut.block.cols), 8192);
}

TEST(Cutting, GivesWayToAnotherPlanOnlyWhenBlocksWouldStarve) {
  const auto plan_with = [](const Product& product, std::size_t mebibytes) {
    return choose(product, kH100, kDefault, mebibytes << 20U).plan;
  };
  const Product cube = product_of(Float32, 8192, 8192, 8192);
  EXPECT_EQ(plan_with(cube, 200).variant, plan_product(cube, kH100, kDefault).variant);
  EXPECT_TRUE(plan_with(cube, 20).variant->is_native());
  EXPECT_GT(plan_with(product_of(Float32, 256, 256, Index{1} << 22), 4096).slices, 1);
}

TEST(Cutting, KeepsWhatKernelsCountWithinAnInt) {
  for (const Product& product :
       {product_of(Float16, Index{1} << 33, 1, 2), product_of(Float16, 1, 1, 1, Index{1} << 33)}) {
    const Block block = choose(product, kH100, kDefault, 0).cut.block;
    EXPECT_GT(block.count, 0);
    EXPECT_LE(std::max({block.rows, block.cols, block.count}), kJobLimit);
  }
}

TEST(Scratch, PacksAnInputThatTheBatchSharesOnce) {
  Product product = product_of(Float32, 2048, 2048, 2048, 8);
  const Plan plan = plan_product(product, kH100, kDefault);
  const auto bytes = [&] { return cut_to_fit(plan, product, kDefaultWorkspaceLimit).value_or(Cut{}).scratch_bytes; };
  const std::size_t apart = bytes();
  product.a.batch_stride = 0;
  EXPECT_NEAR(static_cast<double>(bytes()) / static_cast<double>(apart), 9.0 / 16, 0.01);
}

}  // namespace
}  // namespace blasalt::gpu
