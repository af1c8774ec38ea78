// geam with a transposed input, which is turned in shared memory so that every access follows its own matrix's lines.
#include "cuda/matrix_map/crossed_add.hpp"

#include <algorithm>

#include "cuda/launch.cuh"
#include "cuda/map/access.cuh"

namespace blasalt::gpu {
namespace {

/// Tiles are square. Floats take wide ones, whose lines are as long as the other types', unless that would leave
/// three quarters of each empty.
constexpr int kNarrowSide = 32;
constexpr int kWideSide = 64;
/// Entries of each input that a thread has in flight.
template <class T>
constexpr int kDepth = sizeof(T) < kVectorBytes ? 8 : 4;
template <class T, int kSide>
constexpr int kThreads = kSide * kSide / kDepth<T>;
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
template <class Mover, int kSide, class T = typename Mover::T>
__global__ void __launch_bounds__(kThreads<T, kSide>)
    crossed_add(const Tiling tiling, const Lines<T> a, const Lines<T> b, const Lines<T> c, const Factor<T> a_factor,
                const Factor<T> b_factor) {
  constexpr int kStep = kThreads<T, kSide> / kSide;
  __shared__ Run<T, 1> tile[kSide][kSide + 1];

  const unsigned block = gridDim.x - 1 - blockIdx.x;
  const unsigned level = block / tiling.across;
  const Index row = Index{level % tiling.down} * kSide;
  const Index col = Index{level / tiling.down * tiling.across + block % tiling.across} * kSide;
  const int height = static_cast<int>(std::min<Index>(tiling.rows - row, kSide));
  const int width = static_cast<int>(std::min<Index>(tiling.cols - col, kSide));
  const int place = thread_index() % kSide;
  const int line = thread_index() / kSide;

  // Calls visit(k, address) for each of this thread's entries of a matrix.
  const auto for_entries = [&](const Lines<T>& matrix, bool crossed, bool wanted, auto visit) {
    const int lines = wanted && place < (crossed ? width : height) ? (crossed ? height : width) - line : 0;
    T* address =
        matrix.first + ((crossed ? col : row) + place) * matrix.along + ((crossed ? row : col) + line) * matrix.across;
#pragma unroll
    for (int k = 0; k < kDepth<T>; ++k, address += kStep * matrix.across) {
      if (k * kStep < lines) visit(k, address);
    }
  };

  await_earlier_kernels();
  const T alpha = a_factor.get();
  const T beta = b_factor.get();
  T as[kDepth<T>] = {};
  T bs[kDepth<T>] = {};
  for_entries(a, true, !is_zero(alpha), [&](int k, const T* address) { as[k] = Mover::load(address).at[0]; });
  for_entries(b, b.crossed, !is_zero(beta), [&](int k, const T* address) { bs[k] = Mover::load(address).at[0]; });
  const auto plus_b = [&](bool joins, T sum, int k) {
    return joins && !is_zero(beta) ? sum + scale(beta, conjugated_if(b.conjugated, bs[k])) : sum;
  };

#pragma unroll
  for (int k = 0; k < kDepth<T>; ++k) {
    tile[place][line + k * kStep] = {plus_b(b.crossed, scale(alpha, conjugated_if(a.conjugated, as[k])), k)};
  }
  __syncthreads();
#pragma unroll
  for (int k = 0; k < kDepth<T>; ++k) as[k] = plus_b(!b.crossed, tile[line + k * kStep][place].at[0], k);
  for_entries(c, false, true, [&](int k, T* address) { Mover::store(address, {as[k]}); });
}

template <class T, int kSide>
void launch_tiles(const Queue& queue, const detail::MatrixMap& task) {
  const Lines<T> a(task.a.entries, true);
  const Lines<T> b(task.b, !detail::Structured::general(task.b).column_major());
  const Lines<T> c(task.c.entries, false);
  const auto across = static_cast<unsigned>(ceil_div(task.c.cols(), kSide));
  const Tiling tiling{.rows = task.c.rows(),
                      .cols = task.c.cols(),
                      .down = static_cast<unsigned>(ceil_div(task.c.rows(), kSide)),
                      .across = std::min(across, kPanelTiles)};
  const LaunchShape shape{.blocks = round_up(across, tiling.across) * tiling.down, .threads = kThreads<T, kSide>};
  visit_entry_access<T>({a.first, b.first, c.first}, [&]<class Mover>(Mover) {
    launch(queue, shape, crossed_add<Mover, kSide>, tiling, a, b, c, Factor<T>(task.alpha), Factor<T>(task.beta));
  });
}

}  // namespace

void launch_crossed_add(const Queue& queue, const detail::MatrixMap& task) {
  if (task.c.entries.type == ElementType::Float32 && std::min(task.c.rows(), task.c.cols()) > kWideSide / 4) {
    launch_tiles<float, kWideSide>(queue, task);
  } else {
    visit_blas_type(task.c.entries.type,
                    [&]<class T>(std::type_identity<T>) { launch_tiles<T, kNarrowSide>(queue, task); });
  }
}

}  // namespace blasalt::gpu
