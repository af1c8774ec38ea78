// geam, dgmm, tpttr and trttp: one sweep over the output's stored entries.
//
// A thread reads all of its entries before it writes any, and no other thread reads them, so an input may be the
// output.
#include <utility>

#include "cuda/families.hpp"
#include "cuda/matrix_map/crossed_add.hpp"
#include "cuda/matrix_map/sweep.cuh"

namespace blasalt::gpu {
namespace {

using detail::MatrixMap;
using detail::Structured;

/// A thinner output would leave most of a square tile empty, and the caches turn its inputs sooner.
constexpr Index kFewestTiledRows = 16;
constexpr Index kFewestTiledCols = 9;

template <class Mover, class T = typename Mover::T>
__global__ void __launch_bounds__(kSweepThreads)
    copy(const Sweep sweep, const Columns<T> a, const int a_row_curve, const Columns<T> c) {
  const Share<Mover> share(sweep, c);
  await_earlier_kernels();
  if (share.empty()) return;
  const Column<T> from = a[share.col()];
  const auto as = a_row_curve == 0 ? share.load(from) : share.load(from, a_row_curve);
  share.store(c[share.col()], [&](int k) { return conjugated_if(from.conjugated, as.at[k]); });
}

template <class Mover, class T = typename Mover::T>
__global__ void __launch_bounds__(kSweepThreads)
    add(const Sweep sweep, const Columns<T> a, const Columns<T> b, const Columns<T> c, const Factor<T> a_factor,
        const Factor<T> b_factor) {
  const Share<Mover> share(sweep, c);
  await_earlier_kernels();
  if (share.empty()) return;
  const T alpha = a_factor.get();
  const T beta = b_factor.get();
  const auto as = share.load_if(!is_zero(alpha), a[share.col()]);
  const auto bs = share.load_if(!is_zero(beta), b[share.col()]);
  share.store(c[share.col()], [&](int k) {
    const T term = scale(alpha, conjugated_if(a.leftmost.conjugated, as.at[k]));
    return is_zero(beta) ? term : term + scale(beta, conjugated_if(b.leftmost.conjugated, bs.at[k]));
  });
}

/// Entry by entry, C = B A, where B repeats a vector in every column or in every row.
template <class Mover, class T = typename Mover::T>
__global__ void __launch_bounds__(kSweepThreads)
    multiply(const Sweep sweep, const Columns<T> a, const Columns<T> b, const Columns<T> c) {
  const Share<Mover> share(sweep, c);
  await_earlier_kernels();
  if (share.empty()) return;
  const auto as = share.load(a[share.col()]);
  const Column<T> factors = b[share.col()];
  const bool one_factor = factors.stride == 0;
  const auto bs = share.load_if(!one_factor, factors);
  const T top = *factors.first;
  share.store(c[share.col()], [&](int k) {
    return scale(conjugated_if(factors.conjugated, one_factor ? top : bs.at[k]),
                 conjugated_if(a.leftmost.conjugated, as.at[k]));
  });
}

/// The second input, as a matrix of the output's shape. A copy has none, and A stands in.
Structured second_input(const MatrixMap& task) {
  if (task.kind == MatrixMap::Kind::Copy) return task.a;
  detail::Operand b = task.b;
  if (task.kind != MatrixMap::Kind::Add) b.col_stride = 0;
  return Structured::general(task.kind == MatrixMap::Kind::ScaleCols ? b.transposed() : b);
}

void launch_swept(const Queue& queue, const MatrixMap& task) {
  visit_blas_type(task.c.entries.type, [&]<class T>(std::type_identity<T>) {
    const bool sideways = sweeps_sideways<T>(task.c);
    const auto oriented = [&](const Structured& matrix) { return sideways ? matrix.transposed() : matrix; };
    const Structured input = oriented(task.a);
    const Structured output = oriented(task.c);
    const auto a = Columns<T>::of(input);
    const auto b = Columns<T>::of(oriented(second_input(task)));
    const auto c = Columns<T>::of(output);
    const bool one_factor = task.kind == (sideways ? MatrixMap::Kind::ScaleRows : MatrixMap::Kind::ScaleCols);
    // Such a column of B is not swept, so it does not keep the others from being dense.
    const Column<T> swept_b{b.leftmost.first, one_factor ? 1 : b.leftmost.stride};
    visit_sweep_access(sideways, a.leftmost, swept_b, c.leftmost, [&]<class Mover>(Mover) {
      if (task.kind == MatrixMap::Kind::Copy) {
        launch_sweep<T>(queue, output, sideways, copy<Mover>, a, int{input.row_curve}, c);
      } else if (task.kind == MatrixMap::Kind::Add) {
        launch_sweep<T>(queue, output, sideways, add<Mover>, a, b, c, Factor<T>(task.alpha), Factor<T>(task.beta));
      } else {
        launch_sweep<T>(queue, output, sideways, multiply<Mover>, a, b, c);
      }
    });
  });
}

/// The same sum, with its terms exchanged.
MatrixMap commuted(MatrixMap task) {
  std::swap(task.a.entries, task.b);
  std::swap(task.alpha, task.beta);
  return task;
}

bool first_term_is_crossed(const MatrixMap& task) { return !task.alpha.known_to_be(0) && !task.a.column_major(); }

}  // namespace

void run(const Queue& queue, const MatrixMap& task) {
  const bool tiled =
      task.kind == MatrixMap::Kind::Add && task.c.rows() >= kFewestTiledRows && task.c.cols() >= kFewestTiledCols;
  if (tiled && first_term_is_crossed(task)) {
    launch_crossed_add(queue, task);
  } else if (tiled && first_term_is_crossed(commuted(task))) {
    launch_crossed_add(queue, commuted(task));
  } else {
    launch_swept(queue, task);
  }
}

}  // namespace blasalt::gpu
