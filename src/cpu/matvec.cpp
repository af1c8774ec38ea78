// Products of a matrix and a vector, and triangular solves.
#include "cpu/memory.hpp"
#include "cpu/structure.hpp"
#include "cpu/tasks.hpp"

namespace blasalt::cpu {
namespace {

using detail::Mirror;
using detail::Structured;

/// y += alpha A x, for an A with no mirror. Returns false if OpenBLAS has no routine for it.
template <class T>
bool add_general(T alpha, const Stored<T>& a, const Line<T>& x, const Line<T>& y) {
  if (a.diag == CblasUnit) return false;
  const T one = 1;
  if (a.storage == Storage::Band) {
    call<T, cblas_sgbmv, cblas_dgbmv, cblas_cgbmv, cblas_zgbmv>(CblasColMajor, a.op, a.m, a.n, a.kl, a.ku,
                                                                scalar(alpha), a.data, a.ld, x.base(), x.inc(),
                                                                scalar(one), y.base(), y.inc());
    return true;
  }
  if (a.storage == Storage::Packed || !a.general()) return false;
  call<T, cblas_sgemv, cblas_dgemv, cblas_cgemv, cblas_zgemv>(CblasColMajor, a.op, a.m, a.n, scalar(alpha), a.data,
                                                              a.ld, x.base(), x.inc(), scalar(one), y.base(), y.inc());
  return true;
}

/// y += alpha A x, for a real symmetric or a Hermitian A. Read by rows, its other triangle is its conjugate.
template <class T>
void add_hermitian(T alpha, const Stored<T>& a, const Line<T>& x, const Line<T>& y) {
  const bool conjugated = a.op == CblasConjNoTrans;
  const CBLAS_ORDER order = conjugated ? CblasRowMajor : CblasColMajor;
  const CBLAS_UPLO uplo = (a.uplo == CblasLower) == conjugated ? CblasUpper : CblasLower;
  const T one = 1;
  if (a.storage == Storage::Full) {
    call<T, cblas_ssymv, cblas_dsymv, cblas_chemv, cblas_zhemv>(order, uplo, a.n, scalar(alpha), a.data, a.ld, x.base(),
                                                                x.inc(), scalar(one), y.base(), y.inc());
  } else if (a.storage == Storage::Band) {
    call<T, cblas_ssbmv, cblas_dsbmv, cblas_chbmv, cblas_zhbmv>(
        order, uplo, a.n, a.kl + a.ku, scalar(alpha), a.data, a.ld, x.base(), x.inc(), scalar(one), y.base(), y.inc());
  } else {
    call<T, cblas_sspmv, cblas_dspmv, cblas_chpmv, cblas_zhpmv>(order, uplo, a.n, scalar(alpha), a.data, x.base(),
                                                                x.inc(), scalar(one), y.base(), y.inc());
  }
}

template <class T>
T diagonal_entry(const Structured& a, Index j) {
  if (a.unit_diagonal) return 1;
  const T& entry = entry_of<T>(a, j, j);
  return a.mirror == Mirror::Hermitian ? T(std::real(entry)) : conjugate_if(a.entries.conjugated, entry);
}

/// y += alpha A x, along A's more contiguous axis. A mirrored column also serves as a row.
template <class T>
void add_by_lines(T alpha, const Structured& a, const Line<T>& x, const Line<T>& y) {
  const bool by_columns = a.column_major();
  const Structured lines = by_columns ? a : a.transposed();
  const bool diagonal_apart = a.unit_diagonal || a.mirror != Mirror::None;
  for (Index j = 0; j < lines.cols(); ++j) {
    Column<T> line = column_of<T>(lines, j, !diagonal_apart);
    if (diagonal_apart) y[j] += times(alpha, times(diagonal_entry<T>(a, j), x.value(j)));
    if (by_columns) add(times(alpha, x.value(j)), line.entries, line.beside(y));
    if (a.mirror == Mirror::Hermitian) line.entries.conjugated = !line.entries.conjugated;
    if (!by_columns || a.mirror != Mirror::None) y[j] += times(alpha, dot(line.entries, line.beside(x)));
  }
}

/// y = alpha A x + beta y. Some of OpenBLAS's kernels read what a zero factor scales, so those factors stay here.
template <class T>
void multiply(T alpha, const Structured& a, const Line<T>& x, T beta, const Line<T>& y) {
  if (beta == T(0)) {
    for (Index i = 0; i < y.size; ++i) y[i] = 0;
  } else if (beta != T(1)) {
    scale(beta, y);
  }
  if (alpha == T(0)) return;
  if (const auto stored = stored_form(a, x, &y); stored && !x.conjugated) {
    if (a.mirror == Mirror::None) {
      if (add_general(alpha, *stored, x, y)) return;
    } else if (BlasReal<T> || a.mirror == Mirror::Hermitian) {
      add_hermitian(alpha, *stored, x, y);
      return;
    }
  }
  add_by_lines(alpha, a, x, y);
}

/// x = A x, for a triangular A.
template <class T>
void multiply_in_place(const Structured& matrix, const Line<T>& x) {
  const auto a = stored_form(matrix, x, &x);
  if (!a) {
    const auto scratch = make_scratch<T>("multiply", x.size);
    const Line<T> original{scratch.get(), x.size, 1};
    copy(x, original);
    multiply(T(1), matrix, original, T(0), x);
  } else if (a->storage == Storage::Full) {
    call<T, cblas_strmv, cblas_dtrmv, cblas_ctrmv, cblas_ztrmv>(CblasColMajor, a->uplo, a->op, a->diag, a->n, a->data,
                                                                a->ld, x.base(), x.inc());
  } else if (a->storage == Storage::Band) {
    call<T, cblas_stbmv, cblas_dtbmv, cblas_ctbmv, cblas_ztbmv>(CblasColMajor, a->uplo, a->op, a->diag, a->n,
                                                                a->kl + a->ku, a->data, a->ld, x.base(), x.inc());
  } else {
    call<T, cblas_stpmv, cblas_dtpmv, cblas_ctpmv, cblas_ztpmv>(CblasColMajor, a->uplo, a->op, a->diag, a->n, a->data,
                                                                x.base(), x.inc());
  }
}

/// Substitution, along A's more contiguous axis.
template <class T>
void solve_by_lines(const Structured& a, const Line<T>& x) {
  const bool by_columns = a.column_major();
  const Structured lines = by_columns ? a : a.transposed();
  for (Index step = 0; step < x.size; ++step) {
    const Index j = a.above == 0 ? step : x.size - 1 - step;
    const Column<T> line = column_of<T>(lines, j, false);
    if (!by_columns) x[j] -= dot(line.entries, line.beside(x));
    if (!a.unit_diagonal) x[j] /= diagonal_entry<T>(a, j);
    if (by_columns) add(-x[j], line.entries, line.beside(x));
  }
}

template <class T>
void solve(const Structured& matrix, const Line<T>& x) {
  const auto a = stored_form<T>(matrix, x, nullptr);
  if (!a) {
    solve_by_lines(matrix, x);
  } else if (a->storage == Storage::Full) {
    call<T, cblas_strsv, cblas_dtrsv, cblas_ctrsv, cblas_ztrsv>(CblasColMajor, a->uplo, a->op, a->diag, a->n, a->data,
                                                                a->ld, x.base(), x.inc());
  } else if (a->storage == Storage::Band) {
    call<T, cblas_stbsv, cblas_dtbsv, cblas_ctbsv, cblas_ztbsv>(CblasColMajor, a->uplo, a->op, a->diag, a->n,
                                                                a->kl + a->ku, a->data, a->ld, x.base(), x.inc());
  } else {
    call<T, cblas_stpsv, cblas_dtpsv, cblas_ctpsv, cblas_ztpsv>(CblasColMajor, a->uplo, a->op, a->diag, a->n, a->data,
                                                                x.base(), x.inc());
  }
}

}  // namespace

void run(const detail::VectorProduct& task) {
  visit_blas_type(task.y.type, [&]<class T>(std::type_identity<T>) {
    const auto y = Line<T>::of(task.y);
    if (task.in_place) {
      multiply_in_place(task.a, y);
    } else {
      multiply(value_of<T>(task.alpha), task.a, Line<T>::of(task.x), value_of<T>(task.beta), y);
    }
  });
}

void run(const detail::VectorSolve& task) {
  visit_blas_type(task.x.type, [&]<class T>(std::type_identity<T>) { solve(task.a, Line<T>::of(task.x)); });
}

}  // namespace blasalt::cpu
