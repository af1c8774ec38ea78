#include <cmath>
#include <limits>

#include "cpu/line.hpp"
#include "cpu/search.hpp"
#include "cpu/tasks.hpp"

namespace blasalt::cpu {
namespace {

using detail::Reduction;

template <class T>
RealOf<T> absolute_sum(const Line<T>& x) {
  double sum = 0;
  for (Index first = 0; first < x.size; first += kSumPiece) {
    const Line<T> piece = x.part(first, kSumPiece);
    if (piece.walkable()) {
      sum +=
          call<T, cblas_sasum, cblas_dasum, cblas_scasum, cblas_dzasum>(piece.n(), piece.base(), std::abs(piece.inc()));
    } else {
      for (Index i = 0; i < piece.size; ++i) sum += magnitude(piece[i]);
    }
  }
  return static_cast<RealOf<T>>(sum);
}

/// OpenBLAS's answer stands if it is an ordinary number; its kernels differ on infinities and subnormals.
template <class T>
RealOf<T> norm(const Line<T>& x) {
  static_assert(std::numeric_limits<long double>::max_exponent > 4 * std::numeric_limits<double>::max_exponent);
  if (x.size > 0 && x.walkable()) {
    const auto quick =
        call<T, cblas_snrm2, cblas_dnrm2, cblas_scnrm2, cblas_dznrm2>(x.n(), x.base(), std::abs(x.inc()));
    if (std::isnormal(quick)) return quick;
  }
  long double squares = 0;
  for (Index i = 0; i < x.size; ++i) {
    const long double re = std::real(x[i]);
    const long double im = std::imag(x[i]);
    squares += re * re + im * im;
  }
  return static_cast<RealOf<T>>(std::sqrt(squares));
}

void write_place(const Reduction& task, Index place) {
  if (task.wide_index) {
    *static_cast<Index*>(task.result) = place;
  } else {
    *static_cast<int*>(task.result) = static_cast<int>(place);
  }
}

/// Flattened, so that the lines stay in registers.
template <class T>
[[gnu::flatten]] void reduce(const Reduction& task) {
  const auto x = Line<T>::of(task.x);
  switch (task.kind) {
    case Reduction::Kind::Dot:
      *static_cast<T*>(task.result) = dot(x, Line<T>::of(task.y));
      break;
    case Reduction::Kind::Sum:
      *static_cast<RealOf<T>*>(task.result) = absolute_sum(x);
      break;
    case Reduction::Kind::Norm:
      *static_cast<RealOf<T>*>(task.result) = norm(x);
      break;
    case Reduction::Kind::Largest:
      write_place(task, Search<T, true>::place(x));
      break;
    case Reduction::Kind::Smallest:
      write_place(task, Search<T, false>::place(x));
      break;
  }
}

}  // namespace

void run(const Reduction& task) {
  visit_blas_type(task.x.type, [&]<class T>(std::type_identity<T>) { reduce<T>(task); });
}

}  // namespace blasalt::cpu
