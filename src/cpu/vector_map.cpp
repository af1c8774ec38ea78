#include <utility>

#include "cpu/line.hpp"
#include "cpu/tasks.hpp"

namespace blasalt::cpu {
namespace {

using detail::VectorMap;

template <class T>
void scale_parts(RealOf<T> alpha, const Line<T>& y) {
  if (y.stride == 1) {
    scale(alpha, {reinterpret_cast<RealOf<T>*>(y.data), y.size * Index{sizeof(T) / sizeof(alpha)}, 1});
  } else {
    for (Index i = 0; i < y.size; ++i) y[i] *= alpha;
  }
}

template <class T>
void exchange(const Line<T>& x, const Line<T>& y) {
  if (x.plain() && y.plain()) {
    call<T, cblas_sswap, cblas_dswap, cblas_cswap, cblas_zswap>(y.n(), x.base(), x.inc(), y.base(), y.inc());
  } else {
    for (Index i = 0; i < y.size; ++i) std::swap(x[i], y[i]);
  }
}

/// (x, y) = (h11 x + h12 y, h21 x + h22 y).
template <class T, class Sine>
void transform(RealOf<T> h11, Sine h21, Sine h12, RealOf<T> h22, const Line<T>& x, const Line<T>& y) {
  for (Index i = 0; i < y.size; ++i) {
    const T first = x[i];
    const T second = y[i];
    x[i] = h11 * first + h12 * second;
    y[i] = h21 * first + h22 * second;
  }
}

template <class T>
void rotate(const VectorMap& task, const Line<T>& x, const Line<T>& y) {
  const auto c = value_of<RealOf<T>>(task.c);
  if (BlasComplex<T> && !task.real_alpha) {
    const T s = value_of<T>(task.alpha);
    transform(c, -conjugate_if(true, s), s, c, x, y);
    return;
  }
  const auto s = value_of<RealOf<T>>(task.alpha);
  if (x.plain() && y.plain()) {
    call<T, cblas_srot, cblas_drot, cblas_csrot, cblas_zdrot>(y.n(), x.base(), x.inc(), y.base(), y.inc(), c, s);
  } else {
    transform(c, -s, s, c, x, y);
  }
}

/// A host's parameters always come by value. OpenBLAS's rotm is a loop like this one.
template <class T>
void rotate_modified(const VectorMap& task, const Line<T>& x, const Line<T>& y) {
  const auto [flag, h11, h21, h12, h22] = task.parameters;
  if (flag < 0) {
    transform(T(h11), T(h21), T(h12), T(h22), x, y);
  } else if (flag == 0) {
    transform(T(1), T(h21), T(h12), T(1), x, y);
  } else {
    transform(T(h11), T(-1), T(1), T(h22), x, y);
  }
}

/// Flattened, so that the lines stay in registers.
template <class T>
[[gnu::flatten]] void map(const VectorMap& task) {
  const auto x = Line<T>::of(task.x);
  const auto y = Line<T>::of(task.y);
  switch (task.kind) {
    case VectorMap::Kind::Copy:
      copy(x, y);
      break;
    case VectorMap::Kind::Scale:
      task.real_alpha ? scale_parts(value_of<RealOf<T>>(task.alpha), y) : scale(value_of<T>(task.alpha), y);
      break;
    case VectorMap::Kind::Add:
      if (const T alpha = value_of<T>(task.alpha); alpha != T(0)) add(alpha, x, y);
      break;
    case VectorMap::Kind::Swap:
      exchange(x, y);
      break;
    case VectorMap::Kind::Rotate:
      rotate(task, x, y);
      break;
    case VectorMap::Kind::ModifiedRotate:
      if constexpr (BlasReal<T>) rotate_modified(task, x, y);
      break;
  }
}

}  // namespace

void run(const VectorMap& task) {
  visit_blas_type(task.y.type, [&]<class T>(std::type_identity<T>) { map<T>(task); });
}

}  // namespace blasalt::cpu
