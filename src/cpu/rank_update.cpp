#include "cpu/structure.hpp"
#include "cpu/tasks.hpp"

namespace blasalt::cpu {
namespace {

using detail::Mirror;
using detail::RankUpdate;

template <class T>
void update_general(T alpha, const Stored<T>& a, const Line<T>& x, const Line<T>& y) {
  if (y.conjugated) {
    call<T, cblas_sger, cblas_dger, cblas_cgerc, cblas_zgerc>(CblasColMajor, a.m, a.n, scalar(alpha), x.base(), x.inc(),
                                                              y.base(), y.inc(), a.data, a.ld);
  } else {
    call<T, cblas_sger, cblas_dger, cblas_cgeru, cblas_zgeru>(CblasColMajor, a.m, a.n, scalar(alpha), x.base(), x.inc(),
                                                              y.base(), y.inc(), a.data, a.ld);
  }
}

/// For a real symmetric or a Hermitian A.
template <class T>
void update_hermitian(bool rank_two, T alpha, const Stored<T>& a, const Line<T>& x, const Line<T>& y) {
  const bool packed = a.storage == Storage::Packed;
  if (rank_two && packed) {
    call<T, cblas_sspr2, cblas_dspr2, cblas_chpr2, cblas_zhpr2>(CblasColMajor, a.uplo, a.n, scalar(alpha), x.base(),
                                                                x.inc(), y.base(), y.inc(), a.data);
  } else if (rank_two) {
    call<T, cblas_ssyr2, cblas_dsyr2, cblas_cher2, cblas_zher2>(CblasColMajor, a.uplo, a.n, scalar(alpha), x.base(),
                                                                x.inc(), y.base(), y.inc(), a.data, a.ld);
  } else if (packed) {
    call<T, cblas_sspr, cblas_dspr, cblas_chpr, cblas_zhpr>(CblasColMajor, a.uplo, a.n, std::real(alpha), x.base(),
                                                            x.inc(), a.data);
  } else {
    call<T, cblas_ssyr, cblas_dsyr, cblas_cher, cblas_zher>(CblasColMajor, a.uplo, a.n, std::real(alpha), x.base(),
                                                            x.inc(), a.data, a.ld);
  }
}

template <class T>
void update_by_columns(const RankUpdate& task, T alpha, const Line<T>& x, const Line<T>& y) {
  const bool hermitian = task.a.mirror == Mirror::Hermitian;
  Line<T> mirrored_y = y;
  mirrored_y.conjugated = y.conjugated != hermitian;
  for (Index j = 0; j < task.a.cols(); ++j) {
    const Column<T> column = column_of<T>(task.a, j);
    add(times(alpha, y.value(j)), column.beside(x), column.entries);
    if (task.rank_two)
      add(conjugate_if(hermitian, times(alpha, x.value(j))), column.beside(mirrored_y), column.entries);
    if (hermitian) entry_of<T>(task.a, j, j) = std::real(entry_of<T>(task.a, j, j));
  }
}

template <class T>
void update(const RankUpdate& task) {
  const T alpha = task.real_alpha ? T(value_of<RealOf<T>>(task.alpha)) : value_of<T>(task.alpha);
  if (alpha == T(0)) return;
  const auto x = Line<T>::of(task.x);
  const auto y = Line<T>::of(task.y);
  const auto a = stored_form(task.a, x, &y);
  const bool takes = a && a->storage != Storage::Band && !x.conjugated;
  if (takes && task.a.mirror == Mirror::None) {
    update_general(alpha, *a, x, y);
  } else if (takes && (BlasReal<T> || (task.a.mirror == Mirror::Hermitian && y.conjugated))) {
    update_hermitian(task.rank_two, alpha, *a, x, y);
  } else {
    update_by_columns(task, alpha, x, y);
  }
}

}  // namespace

void run(const RankUpdate& task) {
  visit_blas_type(task.x.type, [&]<class T>(std::type_identity<T>) { update<T>(task); });
}

}  // namespace blasalt::cpu
