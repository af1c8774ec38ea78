// geam with a transposed input, which is turned in shared memory so that every access follows its own matrix's lines.
#include "cuda/matrix_map/crossed_add.hpp"

#include <algorithm>

#include "cuda/launch.cuh"
#include "cuda/map/access.cuh"

namespace blasalt::gpu {
namespace {

/// A tile is square, and its lines are at least two cache lines long.
template <class T>
constexpr int kSide = sizeof(T) == sizeof(float) ? 64 : 32;
template <class T>
constexpr int kThreads = sizeof(T) == sizeof(double) ? 128 : 256;
/// Adjacent blocks take this many tiles of a row of tiles before they move down, so that both ways stay local.
constexpr unsigned kPanelTiles = 2;

/// A matrix as the lines along which its entries are closest: its rows if it is `crossed`, and otherwise its columns.
template <class T>
struct Lines {
  T* first;
  Index along;
  Index across;
  bool crossed;
  bool conjugated;

  Lines(const detail::Operand& matrix, bool is_crossed)
      : first(matrix.origin<T>()),
        along(is_crossed ? matrix.col_stride : matrix.row_stride),
        across(is_crossed ? matrix.row_stride : matrix.col_stride),
        crossed(is_crossed),
        conjugated(matrix.conjugated) {}
};

struct Tiling {
  Index rows;
  Index cols;
  unsigned down;    // tiles
  unsigned across;  // tiles in a panel
};

/// A block takes a tile. A thread takes one place in every few lines of it: in rows until the turn, then in columns.
/// The term of B joins before the turn if B is crossed too, and otherwise after it, in the thread that writes the
/// entry.
template <class Mover, class T = typename Mover::T>
__global__ void __launch_bounds__(kThreads<T>)
    crossed_add(const Tiling tiling, const Lines<T> a, const Lines<T> b, const Lines<T> c, const Factor<T> a_factor,
                const Factor<T> b_factor) {
  constexpr int kStep = kThreads<T> / kSide<T>;
  constexpr int kDepth = kSide<T> / kStep;
  __shared__ Run<T, 1> tile[kSide<T>][kSide<T> + 1];

  const unsigned block = gridDim.x - 1 - blockIdx.x;
  const unsigned level = block / tiling.across;
  const Index row = Index{level % tiling.down} * kSide<T>;
  const Index col = Index{level / tiling.down * tiling.across + block % tiling.across} * kSide<T>;
  const int height = static_cast<int>(std::min<Index>(tiling.rows - row, kSide<T>));
  const int width = static_cast<int>(std::min<Index>(tiling.cols - col, kSide<T>));
  const int place = thread_index() % kSide<T>;
  const int line = thread_index() / kSide<T>;

  // Calls visit(k, address) for each of this thread's entries of a matrix.
  const auto for_entries = [&](const Lines<T>& matrix, bool crossed, bool wanted, auto visit) {
    const int lines = wanted && place < (crossed ? width : height) ? (crossed ? height : width) - line : 0;
    T* address =
        matrix.first + ((crossed ? col : row) + place) * matrix.along + ((crossed ? row : col) + line) * matrix.across;
#pragma unroll
    for (int k = 0; k < kDepth; ++k, address += kStep * matrix.across) {
      if (k * kStep < lines) visit(k, address);
    }
  };

  await_earlier_kernels();
  const T alpha = a_factor.get();
  const T beta = b_factor.get();
  T as[kDepth] = {};
  T bs[kDepth] = {};
  for_entries(a, true, !is_zero(alpha), [&](int k, const T* address) { as[k] = Mover::load(address).at[0]; });
  for_entries(b, b.crossed, !is_zero(beta), [&](int k, const T* address) { bs[k] = Mover::load(address).at[0]; });
  const auto plus_b = [&](bool joins, T sum, int k) {
    return joins && !is_zero(beta) ? sum + scale(beta, conjugated_if(b.conjugated, bs[k])) : sum;
  };

#pragma unroll
  for (int k = 0; k < kDepth; ++k) {
    tile[place][line + k * kStep] = {plus_b(b.crossed, scale(alpha, conjugated_if(a.conjugated, as[k])), k)};
  }
  __syncthreads();
#pragma unroll
  for (int k = 0; k < kDepth; ++k) as[k] = plus_b(!b.crossed, tile[line + k * kStep][place].at[0], k);
  for_entries(c, false, true, [&](int k, T* address) { Mover::store(address, {as[k]}); });
}

}  // namespace

void launch_crossed_add(const Queue& queue, const detail::MatrixMap& task) {
  visit_blas_type(task.c.entries.type, [&]<class T>(std::type_identity<T>) {
    const Lines<T> a(task.a.entries, true);
    const Lines<T> b(task.b, !detail::Structured::general(task.b).column_major());
    const Lines<T> c(task.c.entries, false);
    const auto across = static_cast<unsigned>(ceil_div(task.c.cols(), kSide<T>));
    const unsigned panels = ceil_div(across, kPanelTiles);
    const Tiling tiling{.rows = task.c.rows(),
                        .cols = task.c.cols(),
                        .down = static_cast<unsigned>(ceil_div(task.c.rows(), kSide<T>)),
                        .across = ceil_div(across, panels)};
    visit_entry_access<T>({a.first, b.first, c.first}, [&]<class Mover>(Mover) {
      launch(queue, {.blocks = panels * tiling.down * tiling.across, .threads = kThreads<T>}, crossed_add<Mover>,
             tiling, a, b, c, Factor<T>(task.alpha), Factor<T>(task.beta));
    });
  });
}

}  // namespace blasalt::gpu
