#include "bench/gemm.hpp"

#include <fmt/format.h>

#include <cctype>

#include "blasalt/blasalt.hpp"
#include "core/elements.hpp"
#include "cpu/cblas.hpp"

namespace blasalt::bench {
namespace {

enum class Form : std::uint8_t { Single, Pointers, Strided };

/// One matrix argument, in the forms that the three kinds of call take.
template <class T>
struct Batch {
  Op op;
  T* data;
  T* const* pointers;
  int ld;
  Index stride;
  BatchView<T> view;  ///< of op(X)
};

/// `count` random matrices X, where op(X) is rows x cols.
template <class T>
Batch<T> random_batch(Operands& operands, Form form, char op_letter, int rows, int cols, int count) {
  const Op op = op_letter == 'N' ? Op::N : op_letter == 'T' ? Op::T : Op::C;
  if (op != Op::N) std::swap(rows, cols);
  const Index stride = Index{rows} * cols;
  T* data = static_cast<T*>(operands.add_random(element_type_of<T>(), stride, count));
  T* const* pointers = form == Form::Pointers ? operands.add_pointers(data, stride, count) : nullptr;
  const Memory memory = operands.memory();
  const BatchView<T> stored = form == Form::Pointers ? batch(memory, pointers, count, rows, cols, rows)
                                                     : batch(column_major(memory, data, rows, cols), count, stride);
  return {op, data, pointers, rows, stride, op == Op::N ? stored : op == Op::T ? transposed(stored) : adjoint(stored)};
}

template <class T>
struct Gemm {
  Form form;
  int m;
  int n;
  int k;
  int count;
  Batch<T> a;
  Batch<T> b;
  Batch<T> c;
};

template <class T>
Call through_overloads(const Context& context, const Gemm<T>& gemm) {
  return [&context, gemm] {
    const auto& [form, m, n, k, count, a, b, c] = gemm;
    if (form == Form::Single) {
      blas::gemm(context, a.op, b.op, m, n, k, 1, a.data, a.ld, b.data, b.ld, 0, c.data, c.ld);
    } else if (form == Form::Pointers) {
      blas::gemm_batched(context, a.op, b.op, m, n, k, 1, a.pointers, a.ld, b.pointers, b.ld, 0, c.pointers, c.ld,
                         count);
    } else {
      blas::gemm_strided_batched(context, a.op, b.op, m, n, k, 1, a.data, a.ld, a.stride, b.data, b.ld, b.stride, 0,
                                 c.data, c.ld, c.stride, count);
    }
  };
}

template <class T>
Call through_c(const CublasLibrary& library, const Case& which, const Gemm<T>& gemm) {
  alignas(sizeof(T)) static const T one(1.0f);
  alignas(sizeof(T)) static const T zero(0.0f);
  // Half came after the legacy interface, so its gemm needs no suffix to tell it from an older one.
  const bool bare = which.type == ElementType::Float16 && gemm.form == Form::Single;
  const std::string name = letter_of(which.type) + (bare ? which.routine->name : which.routine->cublas_name);
  const auto& [form, m, n, k, count, a, b, c] = gemm;
  if (form == Form::Single) {
    return library.bind(name, a.op, b.op, m, n, k, &one, a.data, a.ld, b.data, b.ld, &zero, c.data, c.ld);
  }
  if (form == Form::Pointers) {
    return library.bind(name, a.op, b.op, m, n, k, &one, a.pointers, a.ld, b.pointers, b.ld, &zero, c.pointers, c.ld,
                        count);
  }
  return library.bind(name, a.op, b.op, m, n, k, &one, a.data, a.ld, a.stride, b.data, b.ld, b.stride, &zero, c.data,
                      c.ld, c.stride, count);
}

/// A loop over the ordinary product, whatever the form. OpenBLAS has none for half.
template <class T>
Call through_openblas(const Library& library, const Gemm<T>& gemm) {
  if constexpr (std::same_as<T, Half>) {
    return nullptr;
  } else {
    using Factor = decltype(cpu::scalar(T()));
    const auto letter = static_cast<char>(std::tolower(letter_of(element_type_of<T>())));
    auto* const function = library.find<void(CBLAS_ORDER, CBLAS_TRANSPOSE, CBLAS_TRANSPOSE, int, int, int, Factor, T*,
                                             int, T*, int, Factor, T*, int)>(fmt::format("cblas_{}gemm", letter));
    return [function, gemm, one = T(1), zero = T(0)] {
      const auto flag = [](Op op) { return op == Op::N ? CblasNoTrans : op == Op::T ? CblasTrans : CblasConjTrans; };
      const auto& [form, m, n, k, count, a, b, c] = gemm;
      for (int i = 0; i < count; ++i) {
        function(CblasColMajor, flag(a.op), flag(b.op), m, n, k, cpu::scalar(one), a.data + i * a.stride, a.ld,
                 b.data + i * b.stride, b.ld, cpu::scalar(zero), c.data + i * c.stride, c.ld);
      }
    };
  }
}

template <class T>
Problem typed_problem(const Bench& bench, const Case& which, Form form) {
  const auto m = static_cast<int>(which.shape[0]);
  const auto n = static_cast<int>(which.shape[1]);
  const auto k = static_cast<int>(which.shape[2]);
  const auto count = static_cast<int>(form == Form::Single ? 1 : which.shape[3]);
  const Context& context = bench.context();
  Problem problem{.operands = Operands(context), .multiply_adds = 1.0 * m * n * k * count, .depth = k};
  const Batch<T> a = random_batch<T>(problem.operands, form, which.ops[0], m, k, count);
  const Batch<T> b = random_batch<T>(problem.operands, form, which.ops[1], k, n, count);
  const Batch<T> c = random_batch<T>(problem.operands, form, 'N', m, n, count);
  const Gemm<T> gemm{form, m, n, k, count, a, b, c};

  problem.output = {.data = c.data, .type = which.type, .size = c.stride * count};
  problem.elements_moved = static_cast<double>((a.stride + b.stride + c.stride) * count);
  problem.engine = explain(context, a.view, b.view, c.view);
  if (bench.interface() == Interface::Views) {
    problem.ours = [&context, gemm] { multiply(context, gemm.a.view, gemm.b.view, gemm.c.view); };
  } else {
    problem.ours = bench.interface() == Interface::C ? through_c(bench.c_library(), which, gemm)
                                                     : through_overloads(context, gemm);
  }
  if (bench.cublas()) problem.rival = through_c(*bench.cublas(), which, gemm);
  if (bench.openblas()) problem.rival = through_openblas(*bench.openblas(), gemm);
  return problem;
}

Problem problem_of(const Bench& bench, const Case& which, Form form) {
  return detail::visit_host_type(which.type,
                                 [&]<class T>(std::type_identity<T>) { return typed_problem<T>(bench, which, form); });
}

}  // namespace

Problem gemm(const Bench& bench, const Case& which) { return problem_of(bench, which, Form::Single); }
Problem gemm_batched(const Bench& bench, const Case& which) { return problem_of(bench, which, Form::Pointers); }
Problem gemm_strided_batched(const Bench& bench, const Case& which) { return problem_of(bench, which, Form::Strided); }

}  // namespace blasalt::bench
