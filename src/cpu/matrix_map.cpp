#include "cpu/structure.hpp"
#include "cpu/tasks.hpp"

namespace blasalt::cpu {
namespace {

using detail::MatrixMap;
using detail::Operand;
using detail::Structured;

/// Where an input runs across C's columns, C is walked in strips of this many rows, whose input stays in the cache.
constexpr Index kStripRows = 64;

/// Calls visit(j, column) for pieces that cover the stored entries of C.
template <class T, class Visit>
void for_each_column(const Structured& c, bool in_strips, const Visit& visit) {
  const Index height = in_strips ? kStripRows : c.rows();
  for (Index top = 0; top < c.rows(); top += height) {
    const Index end = std::min(top + height + c.above, c.cols());
    for (Index j = std::max<Index>(top - c.below, 0); j < end; ++j) {
      const Column<T> whole = column_of<T>(c, j);
      const Index first = std::max(top, whole.first);
      visit(j, Column<T>{first, whole.entries.part(first - whole.first, top + height - first)});
    }
  }
}

/// The entries of column j of a general matrix that lie beside `column`.
template <class T>
Line<T> piece_of(const Operand& matrix, Index j, const Column<T>& column) {
  return Line<T>::of(matrix.block(column.first, j, column.entries.size, 1));
}

bool runs_across(const Operand& matrix) { return !Structured::general(matrix).column_major(); }

template <class T>
void copy_stored(const Structured& a, const Structured& c) {
  if (a.column_major()) {
    for (Index j = 0; j < c.cols(); ++j) copy(column_of<T>(a, j).entries, column_of<T>(c, j).entries);
    return;
  }
  for_each_column<T>(c, true, [&](Index j, const Column<T>& column) {
    for (Index i = 0; i < column.entries.size; ++i) {
      column.entries[i] = conjugate_if(a.entries.conjugated, entry_of<T>(a, column.first + i, j));
    }
  });
}

/// C = alpha A, for an alpha that is not 0.
template <class T>
void copy_scaled(T alpha, const Operand& a, const Structured& c) {
  const auto layout = layout_of(a);
  const auto ldc = leading_dimension(c.entries);
  if (layout && ldc && a.origin<T>() != c.entries.origin<T>() && c.cols() <= kLargestSize) {
    const bool transposed = layout->op == CblasTrans || layout->op == CblasConjTrans;
    const Operand stored = transposed ? a.transposed() : a;
    const auto parts = [](const T* entries) { return reinterpret_cast<RealOf<T>*>(const_cast<T*>(entries)); };
    const auto factor = [&] {
      if constexpr (BlasReal<T>) {
        return alpha;
      } else {
        return parts(&alpha);
      }
    };
    call<T, cblas_somatcopy, cblas_domatcopy, cblas_comatcopy, cblas_zomatcopy>(
        CblasColMajor, layout->op, static_cast<blasint>(stored.rows), static_cast<blasint>(stored.cols), factor(),
        parts(a.origin<T>()), layout->ld, parts(c.entries.origin<T>()), *ldc);
    return;
  }
  for_each_column<T>(c, runs_across(a), [&](Index j, const Column<T>& column) {
    const Line<T> x = piece_of(a, j, column);
    for (Index i = 0; i < x.size; ++i) column.entries[i] = times(alpha, x.value(i));
  });
}

/// y = alpha x + beta y, for factors that are not 0. Only for the widest entries does OpenBLAS's one pass beat two.
template <class T>
void scale_and_add(T alpha, const Line<T>& x, T beta, const Line<T>& y) {
  if (beta != T(1)) {
    if (std::same_as<T, std::complex<double>> && x.plain() && y.plain()) {
      cblas_zaxpby(y.n(), &alpha, x.base(), x.inc(), &beta, y.base(), y.inc());
      return;
    }
    scale(beta, y);
  }
  add(alpha, x, y);
}

template <class T>
void add_matrices(T alpha, const Operand& a, T beta, const Operand& b, const Structured& c) {
  if (alpha == T(0) && beta == T(0)) {
    for_each_column<T>(c, false, [](Index, const Column<T>& column) {
      for (Index i = 0; i < column.entries.size; ++i) column.entries[i] = 0;
    });
  } else if (beta == T(0)) {
    copy_scaled(alpha, a, c);
  } else if (alpha == T(0)) {
    copy_scaled(beta, b, c);
  } else {
    for_each_column<T>(c, runs_across(a) || runs_across(b), [&](Index j, const Column<T>& column) {
      const Line<T> x = piece_of(a, j, column);
      const Line<T> y = piece_of(b, j, column);
      if (y.data == column.entries.data && x.data != y.data && !y.conjugated && x.stride == 1) {
        scale_and_add(alpha, x, beta, y);
      } else {
        for (Index i = 0; i < x.size; ++i) column.entries[i] = times(alpha, x.value(i)) + times(beta, y.value(i));
      }
    });
  }
}

template <class T>
void scale_lines(const MatrixMap& task) {
  const auto factors = Line<T>::of(task.b);
  for_each_column<T>(task.c, !task.a.column_major(), [&](Index j, const Column<T>& column) {
    const Line<T> x = piece_of(task.a.entries, j, column);
    if (task.kind == MatrixMap::Kind::ScaleRows) {
      const Line<T> own = column.beside(factors);
      for (Index i = 0; i < x.size; ++i) column.entries[i] = times(own.value(i), x.value(i));
    } else {
      const T factor = factors.value(j);
      for (Index i = 0; i < x.size; ++i) column.entries[i] = times(factor, x.value(i));
    }
  });
}

}  // namespace

void run(const MatrixMap& task) {
  visit_blas_type(task.c.entries.type, [&]<class T>(std::type_identity<T>) {
    if (task.kind == MatrixMap::Kind::Copy) {
      copy_stored<T>(task.a, task.c);
    } else if (task.kind == MatrixMap::Kind::Add) {
      add_matrices(value_of<T>(task.alpha), task.a.entries, value_of<T>(task.beta), task.b, task.c);
    } else {
      scale_lines<T>(task);
    }
  });
}

}  // namespace blasalt::cpu
