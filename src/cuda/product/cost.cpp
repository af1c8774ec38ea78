#include "cuda/product/cost.hpp"
#include <algorithm>
namespace blasalt::gpu {
Index blocks_of(const Plan& plan, const Product& product) {
  const Variant& variant = *plan.variant;
  const Shape tile = variant.cluster_tile();
  const Index rows = plan.transposed ? product.n() : product.m();
  const Index cols = plan.transposed ? product.m() : product.n();
  return ceil_div(rows, tile.rows) * ceil_div(cols, tile.cols) * product.count() * variant.cluster.rows * variant.cluster.cols;
}
double estimate_seconds(const Plan& plan, const Product& product, const Hardware& hardware) {
  const Variant& v = *plan.variant;
  const double per = double(ceil_div(blocks_of(plan, product) * plan.slices, hardware.multiprocessors));
  return per * (v.cycles.per_step * double(plan.slice_length + 32) / v.depth) / 1.75e9 + (plan.slices > 1 ? 4e-6 : 0) + (v.method == Method::SplitWgmma ? 15e-6 : 0) + double(product.count() * size_of(v.type)) * double(product.m() * product.n() + (product.m() + product.n()) * product.k() * (v.method == Method::SplitWgmma ? 4 : 1)) / 3e12;
}
}
