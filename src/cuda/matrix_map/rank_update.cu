// ger, syr, her, spr, hpr and their kin of rank two: one sweep over the stored entries.
#include "cuda/families.hpp"
#include "cuda/matrix_map/sweep.cuh"

namespace blasalt::gpu {
namespace {

/// Entry (i, j) gains x[i] (alpha y[j]), and if kRankTwo also y[i] (alpha x[j]), conjugated if A is Hermitian.
template <class Mover, bool kRankTwo, class T = typename Mover::T>
__global__ void __launch_bounds__(kSweepThreads)
    update(const Sweep sweep, const Columns<T> a, const Column<T> x, const Column<T> y, const Factor<T> factor,
           const bool hermitian) {
  const Share<Mover> share(sweep, a);
  await_earlier_kernels();
  const T alpha = factor.get();
  if (share.empty() || is_zero(alpha)) return;

  const Index j = share.col();
  const auto old = share.load(a[j]);
  const auto xs = share.load(x);
  const auto ys = kRankTwo ? share.load(y) : xs;
  const T y_j = y[j];
  const T x_j = kRankTwo ? x[j] : y_j;
  const T of_x = scale(alpha, y_j);
  const T of_y = conjugated_if(hermitian, scale(alpha, x_j));
  share.store(a[j], [&](int k) {
    T entry = multiply_add(conjugated_if(x.conjugated, xs.at[k]), of_x, old.at[k]);
    if constexpr (kRankTwo) entry = multiply_add(conjugated_if(y.conjugated != hermitian, ys.at[k]), of_y, entry);
    if constexpr (kIsComplex<T>) {
      if (hermitian && share.row(k) == j) entry.im = 0;
    }
    return entry;
  });
}

}  // namespace

void run(const Queue& queue, const detail::RankUpdate& task) {
  visit_blas_type(task.a.entries.type, [&]<class T>(std::type_identity<T>) {
    const bool sideways = task.a.mirror == detail::Mirror::None && sweeps_sideways<T>(task.a);
    const detail::Structured output = sideways ? task.a.transposed() : task.a;
    const auto a = Columns<T>::of(output);
    const auto x = Column<T>::of(sideways ? task.y : task.x);
    const auto y = Column<T>::of(sideways ? task.x : task.y);
    visit_sweep_access(sideways, a.leftmost, x, y, [&]<class Mover>(Mover) {
      launch_sweep<T>(queue, output, sideways, task.rank_two ? update<Mover, true> : update<Mover, false>, a, x, y,
                      Factor<T>(task.alpha, task.real_alpha), task.a.mirror == detail::Mirror::Hermitian);
    });
  });
}

}  // namespace blasalt::gpu
