// Turns a matrix-vector product into a job over the stored matrix, and picks its kernel.
#include <algorithm>
#include <cstdint>

#include "core/elements.hpp"
#include "cuda/families.hpp"
#include "cuda/matvec/tiling.hpp"

namespace blasalt::gpu {
namespace matvec {
namespace {

constexpr Index kStubbyColumn = 8;

Diagonal diagonal_of(const detail::Structured& a) {
  if (a.unit_diagonal) return Diagonal::Unit;
  if (a.mirror == detail::Mirror::None) return Diagonal::Plain;
  return a.mirror == detail::Mirror::Hermitian && is_complex(a.entries.type) ? Diagonal::RealPart : Diagonal::Once;
}

Sums sums_of(const detail::Structured& a) {
  if (a.mirror != detail::Mirror::None) return Sums::Both;
  // Very short columns would leave most lanes idle, so the lanes then go along the rows, and L1 joins their loads.
  const Index length = a.column_major() ? a.rows() : a.cols();
  const bool stubby = !a.packed() && length <= kStubbyColumn && length < std::max(a.rows(), a.cols());
  return a.column_major() != stubby ? Sums::Rows : Sums::Cols;
}

VectorJob job_for(const detail::VectorProduct& task) {
  const Sums sums = sums_of(task.a);
  const detail::Structured s = sums == Sums::Cols ? task.a.transposed() : task.a;
  const Diagonal diagonal = diagonal_of(s);
  const bool apart = diagonal != Diagonal::Plain;
  const auto conjugation = [&](bool of_s) { return Conjugation{.of_x = of_s != task.x.conjugated, .of_sum = of_s}; };
  const void* entries = detail::address_of(s.entries);
  return {.s = s,
          .entries = entries,
          .x = detail::address_of(task.x),
          .y = detail::address_of(task.y),
          .x_stride = task.x.row_stride,
          .y_stride = task.y.row_stride,
          .alpha = task.alpha,
          .beta = task.beta,
          .lowest = apart && s.above == 0 ? 1 : -s.above,
          .highest = apart && s.above > 0 ? -1 : s.below,
          .sums = sums,
          .diagonal = diagonal,
          .in_rows = conjugation(s.entries.conjugated),
          .in_cols = conjugation(s.entries.conjugated != (s.mirror == detail::Mirror::Hermitian)),
          .in_place = task.in_place,
          .aligned = reinterpret_cast<std::uintptr_t>(entries) % size_of(s.entries.type) == 0};
}

}  // namespace

}  // namespace matvec

void run(const Queue& queue, Stations& stations, const detail::VectorProduct& task) {
  const matvec::VectorJob job = matvec::job_for(task);
  if (const int width = matvec::band_width(queue.hardware, job); width > 0) {
    matvec::launch_band(queue, stations, job, width);
  } else if (matvec::suits_direct(job)) {
    matvec::launch_direct(queue, stations, job);
  } else {
    matvec::launch_tiles(queue, stations, job, matvec::choose_tiles(queue.hardware, job));
  }
}

}  // namespace blasalt::gpu
