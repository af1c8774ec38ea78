// Products with a narrow band, whose storage is one nearly contiguous run.
//
// A block owns a stretch of outputs. It copies every entry that they need to shared memory, all at once, and then a
// thread sums each output. While copying, a thread keeps to one diagonal, and neighbouring threads take neighbouring
// entries of the run. In shared memory each diagonal is a line, so that neighbouring outputs read neighbouring words.
//
// In place, the outputs at one end of a stretch are the next block's inputs. They wait in scratch memory, and whichever
// of the two blocks finishes later writes them; or, in a long band, a second kernel.
#include <bit>

#include "cuda/launch.cuh"
#include "cuda/matvec/steps.cuh"

namespace blasalt::gpu::matvec {
namespace {

constexpr int kMostSharedBytes = kUnaskedSharedBytes - kLineBytes;
constexpr int kUsualSharedBytes = 39 << 10;  // five blocks fit a multiprocessor, so some copy while others add
constexpr int kMostDiagonals = kThreads / 2;
/// Blocks that meet hold their place longer. Past this many for each multiprocessor, a second launch costs less.
constexpr int kMeetingBlocks = 2;
constexpr int kWidest = 8 * kThreads;

/// Shared memory holds the lines, then x with a margin at each end, then the old y.
struct BandLayout {
  int width;      // outputs of a block
  int diagonals;  // line d holds the entries with i - j = d - above
  int pitch;      // from one line to the next
  int margin;     // no input is further than this from its output

  constexpr BandLayout(const VectorJob& job, int outputs)
      : width(outputs),
        diagonals(static_cast<int>(job.diagonals())),
        pitch(outputs),
        margin(static_cast<int>(std::max(job.s.below, job.s.above))) {
    if (job.sums == Sums::Both) pitch += margin;
    // A column's entries must land an odd distance apart, or they share banks.
    const bool staggered = job.sums == Sums::Rows || (job.sums == Sums::Both && job.s.below > 0);
    if ((pitch % 2 == 1) == staggered) ++pitch;
  }

  [[nodiscard]] constexpr int x_place() const { return diagonals * pitch + margin; }
  [[nodiscard]] constexpr int y_place() const { return x_place() + width + margin; }
  [[nodiscard]] constexpr int size() const { return y_place() + width; }
};

/// A block's outputs. Rows, columns and inputs are counted from the first of them.
struct Stretch {
  Index first;
  int count;
  int back;  // their inputs run from -back up to end_input
  int end_input;
};

/// How far to the left of the stretch the line of the diagonal i - j = `offset` begins.
template <Sums kSums>
__device__ __forceinline__ int lead_of(int offset) {
  return kSums == Sums::Rows ? offset : kSums == Sums::Both ? std::max(offset, 0) : 0;
}

/// Starts to copy an aligned entry to shared memory. It passes through L1, which is quicker when the targets scatter.
template <class T>
__device__ __forceinline__ void stage_whole(T* target, const T* source) {
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(target));
  asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" : : "r"(address), "l"(source), "n"(sizeof(T)) : "memory");
}

template <class T, Sums kSums>
__device__ __forceinline__ void stage_band(const VectorJob& job, const BandLayout& layout, const Stretch& stretch) {
  const int step = kThreads / static_cast<unsigned>(layout.diagonals);
  const int turn = threadIdx.x / static_cast<unsigned>(layout.diagonals);
  const int line = thread_index() - turn * layout.diagonals;
  const int offset = line - static_cast<int>(job.s.above);
  if (turn >= step || (offset == 0 && job.diagonal == Diagonal::Unit)) return;

  // The columns in which this diagonal joins one of the outputs to an input.
  // The left bound is kept as a distance: ptxas 13.0 loses the sign of a negated operand in a maximum of three.
  int reach = lead_of<kSums>(offset);
  int end = stretch.count - (kSums == Sums::Rows ? offset : kSums == Sums::Both ? std::min(offset, 0) : 0);
  if (kSums != Sums::Cols) reach = std::min(reach, stretch.back);
  if (kSums != Sums::Cols) end = std::min(end, stretch.end_input);
  if (kSums != Sums::Rows) reach = std::min(reach, stretch.back + offset);
  if (kSums != Sums::Rows) end = std::min(end, stretch.end_input - offset);

  int col = turn - lead_of<kSums>(static_cast<int>(job.s.below));
  const Index along = job.s.entries.row_stride + job.s.entries.col_stride;
  const T* source = static_cast<const T*>(job.entries) + (stretch.first + col) * along;
  source += offset * job.s.entries.row_stride;
  T* target = shared_entries<T>() + line * layout.pitch + lead_of<kSums>(offset);
  const auto walk = [&](auto copy) {
#pragma unroll 4
    for (; col < end; col += step, source += step * along) {
      if (col >= -reach) copy(target + col, source);
    }
  };
  if (kIsComplex<T> && offset == 0 && job.diagonal == Diagonal::RealPart) {
    walk([](T* to, const T* from) { stage_parts<T, 1>(to, from); });
  } else if (kIsComplex<T> && !job.aligned) {
    walk([](T* to, const T* from) { stage_parts(to, from); });
  } else {
    walk([](T* to, const T* from) { stage_whole(to, from); });
  }
}

/// The sum of `count` products, whose factors lie `entry_step` and `x_step` apart in shared memory.
template <class T>
__device__ __forceinline__ T sum_line(const T* entries, int entry_step, const T* x, int x_step, int count,
                                      Conjugation conjugation) {
  constexpr int kChains = 4;
  const auto add = [&](int k, T sum) {
    const T input = conjugated_if(conjugation.of_x, run_at<1>(x + k * x_step).at[0]);
    return multiply_add(run_at<1>(entries + k * entry_step).at[0], input, sum);
  };
  T sums[kChains] = {};
  int k = 0;
#pragma unroll 2
  for (; k + kChains <= count; k += kChains) {
#pragma unroll
    for (int chain = 0; chain < kChains; ++chain) sums[chain] = add(k + chain, sums[chain]);
  }
#pragma unroll
  for (int chain = 0; chain < kChains - 1; ++chain) {
    if (k + chain < count) sums[chain] = add(k + chain, sums[chain]);
  }
  return conjugated_if(conjugation.of_sum, (sums[0] + sums[1]) + (sums[2] + sums[3]));
}

template <class T, Sums kSums>
__device__ __forceinline__ T sum_output(const VectorJob& job, const BandLayout& layout, const Stretch& stretch, int p) {
  const T* diagonal = shared_entries<T>() + static_cast<int>(job.s.above) * layout.pitch + p;
  const T* x = shared_entries<T>() + layout.x_place() + p;
  const auto lowest = static_cast<int>(job.lowest);
  const auto highest = static_cast<int>(job.highest);
  T sum = job.diagonal == Diagonal::Plain ? T{} : diagonal_term(job, diagonal, *x);
  if constexpr (kSums != Sums::Cols) {
    const int from = std::max(lowest, p + 1 - stretch.end_input);
    const int count = std::min(highest, p + stretch.back) + 1 - from;
    const int step = layout.pitch + (kSums == Sums::Both && highest <= 0 ? -1 : 0);
    sum = sum + sum_line(diagonal + from * step, step, x - from, -1, count, job.in_rows);
  }
  if constexpr (kSums != Sums::Rows) {
    const int from = std::max(lowest, -(stretch.back + p));
    const int count = std::min(highest + 1, stretch.end_input - p) - from;
    const int step = layout.pitch + (kSums == Sums::Both && highest > 0 ? 1 : 0);
    sum = sum + sum_line(diagonal + from * step, step, x + from, 1, count, job.in_cols);
  }
  return sum;
}

/// Writes one of the outputs that wait at a border. Border b lies between blocks b and b + 1, and has `margin` of them.
template <class T>
__device__ __forceinline__ void release(const VectorJob& job, const BandLayout& layout, const T* waiting, Index border,
                                        int place) {
  const Index output = (border + 1) * layout.width - (job.after() > 0 ? 0 : layout.margin) + place;
  if (place < layout.margin && output < job.outputs()) {
    *y_at<T>(job, output) = load_published(waiting + border * layout.margin + place);
  }
}

template <class T>
__global__ void __launch_bounds__(kThreads)
    release_borders(const __grid_constant__ VectorJob job, const BandLayout layout, const T* waiting, Index borders) {
  await_earlier_kernels();
  const Index border = Index{blockIdx.x} * blockDim.y + threadIdx.y;
  if (border < borders) release(job, layout, waiting, border, thread_index());
}

/// Without `waiting`, no output waits. Without `counters`, one for each border, they wait for the next kernel.
template <class T, Sums kSums>
__global__ void __launch_bounds__(kThreads)
    band_product(const __grid_constant__ VectorJob job, const BandLayout layout, unsigned* counters, T* waiting) {
  const Index first = Index{blockIdx.x} * layout.width;
  const auto count = static_cast<int>(std::min<Index>(layout.width, job.outputs() - first));
  const int back = kSums == Sums::Both ? layout.margin : static_cast<int>(job.before());
  const int ahead = kSums == Sums::Both ? layout.margin : static_cast<int>(job.after());
  const Stretch stretch{.first = first,
                        .count = count,
                        .back = static_cast<int>(std::min<Index>(back, first)),
                        .end_input = static_cast<int>(std::clamp<Index>(job.inputs() - first, -back, count + ahead))};
  await_earlier_kernels();

  const Scaling<T> scaling = scaling_of<T>(job);
  const bool adds = !is_zero(scaling.alpha);
  T* old = shared_entries<T>() + layout.y_place();
  if (adds) {
    stage_band<T, kSums>(job, layout, stretch);
    stage_vector(shared_entries<T>() + layout.x_place() - stretch.back, x_at<T>(job, first - stretch.back),
                 job.x_stride, stretch.end_input + stretch.back);
  }
  if (scaling.reads_c()) stage_vector(old, y_at<T>(job, first), job.y_stride, count);
  await_staging();

  const bool border_before = kSums != Sums::Both && waiting != nullptr && blockIdx.x > 0;
  const bool border_after = kSums != Sums::Both && waiting != nullptr && blockIdx.x + 1 < gridDim.x;
  const Index own_border = Index{blockIdx.x} - (ahead > 0 ? 1 : 0);
  const int edge = ahead > 0 ? 0 : layout.width - layout.margin;
#pragma unroll 1
  for (int p = thread_index(); p < count; p += kThreads) {
    const T sum = adds ? sum_output<T, kSums>(job, layout, stretch, p) : T{};
    const bool waits = (ahead > 0 ? border_before : border_after) && p >= edge && p < edge + layout.margin;
    *(waits ? waiting + own_border * layout.margin + (p - edge) : y_at<T>(job, first + p)) =
        scaling.apply(sum, scaling.reads_c() ? old[p] : T{});
  }
  if (kSums == Sums::Both || counters == nullptr) return;

  const Lateness last = arrive({border_before ? counters + blockIdx.x - 1 : nullptr, 2},
                               {border_after ? counters + blockIdx.x : nullptr, 2});
  const int side = thread_index() / kMostDiagonals;
  if (side == 0 ? last.at[0] : last.at[1]) {
    release(job, layout, waiting, Index{blockIdx.x} + side - 1, thread_index() % kMostDiagonals);
  }
}

int shared_bytes(const VectorJob& job, int width) {
  return BandLayout(job, width).size() * static_cast<int>(size_of(job.s.entries.type));
}

}  // namespace

int band_width(const Hardware& hardware, const VectorJob& job) {
  if (job.s.packed() || job.diagonals() > kMostDiagonals) return 0;
  // Under this, a block would spend more on the corners of its piece of the band than on the rest.
  const int narrowest = round_up(static_cast<int>(job.diagonals()), kWarpSize);
  if (shared_bytes(job, narrowest) > kMostSharedBytes) return 0;
  const Index share = ceil_div(job.outputs(), hardware.multiprocessors);
  int width = narrowest;
  while (width < std::min<Index>(share, kWidest) && shared_bytes(job, width + kWarpSize) <= kUsualSharedBytes) {
    width += kWarpSize;
  }
  return width > kThreads ? width - width % kThreads : width;
}

void launch_band(const Queue& queue, Stations& stations, const VectorJob& job, int width) {
  const BandLayout layout(job, width);
  const Index blocks = ceil_div(job.outputs(), width);
  const Index borders = job.in_place && layout.margin > 0 ? blocks - 1 : 0;
  const std::size_t bytes = borders * layout.margin * size_of(job.s.entries.type);
  const bool meet = blocks <= kMeetingBlocks * queue.hardware.multiprocessors;
  const Loan loan = borders > 0 ? stations.lend(queue.stream, meet ? borders : 0, bytes) : Loan{};
  const LaunchShape shape{
      .blocks = static_cast<unsigned>(blocks), .threads = kThreads, .shared_bytes = shared_bytes(job, width)};
  visit_job(job, [&]<class T, Sums kSums>() {
    launch(queue, shape, band_product<T, kSums>, job, layout, meet ? loan.counters() : nullptr, loan.memory<T>());
    if (borders == 0 || meet) return;
    const unsigned per_border = std::bit_ceil<unsigned>(layout.margin);
    const unsigned per_block = kThreads / per_border;
    launch(queue, {.blocks = static_cast<unsigned>(ceil_div(borders, per_block)), .threads = {per_border, per_block}},
           release_borders<T>, job, layout, loan.memory<const T>(), borders);
  });
}

}  // namespace blasalt::gpu::matvec
