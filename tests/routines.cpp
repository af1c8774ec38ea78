#include "routines.hpp"

#include <array>
#include <tuple>

#include "blasalt/blas.hpp"
#include "core/elements.hpp"
#include "support/entries.hpp"

namespace blasalt::test {
namespace {

GemmArguments::Matrix matrix_of(const detail::Operand& operand, Op op) {
  return {operand.data, op == Op::N ? operand.col_stride : operand.row_stride, operand.batch_stride};
}

/// Calls `routine` with the sizes, scalars and matrices of one form, in cuBLAS's order.
template <Form kForm, class T, class Flag, class AnyRoutine, class Factor>
auto spread(const AnyRoutine& routine, const GemmArguments& x, const Factor& alpha, const Factor& beta) {
  const auto op_a = static_cast<Flag>(x.op_a);
  const auto op_b = static_cast<Flag>(x.op_b);
  using Input = std::conditional_t<kForm == Form::PointerArrays, const T* const*, const T*>;
  using Output = std::conditional_t<kForm == Form::PointerArrays, T* const*, T*>;
  const auto* a = static_cast<Input>(x.a.data);
  const auto* b = static_cast<Input>(x.b.data);
  auto* c = static_cast<Output>(x.c.data);
  if constexpr (kForm == Form::Single) {
    return routine(op_a, op_b, x.m, x.n, x.k, alpha, a, x.a.ld, b, x.b.ld, beta, c, x.c.ld);
  } else if constexpr (kForm == Form::PointerArrays) {
    return routine(op_a, op_b, x.m, x.n, x.k, alpha, a, x.a.ld, b, x.b.ld, beta, c, x.c.ld, x.count);
  } else {
    return routine(op_a, op_b, x.m, x.n, x.k, alpha, a, x.a.ld, x.a.stride, b, x.b.ld, x.b.stride, beta, c, x.c.ld,
                   x.c.stride, x.count);
  }
}

template <Form kForm, class T, class Overload>
Routine overload(const char* name, const Overload& routine) {
  return {name, element_type_of<T>(), kForm, true, [routine](const GemmArguments& x) {
            spread<kForm, T, Op>(routine, x, Scalar<T>(x.alpha), Scalar<T>(x.beta));
          }};
}

/// A scalar as a C caller holds it. On the host it is aligned only as std::complex would be.
class Pointee {
 public:
  Pointee(ElementType type, const detail::AnyScalar& scalar, bool null) : address_(scalar.address), null_(null) {
    store(type, &storage_[1], {scalar.re, scalar.im});
  }

  [[nodiscard]] const void* address() const { return null_ ? nullptr : address_ ? address_ : &storage_[1]; }

 private:
  alignas(cuDoubleComplex) std::array<double, 3> storage_{};
  const void* address_;
  bool null_;
};

void raise(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_INVALID_VALUE) throw InvalidArgument(blasaltGetLastErrorMessage());
  if (status == CUBLAS_STATUS_NOT_INITIALIZED) throw DeviceUnavailable(blasaltGetLastErrorMessage());
  if (status != CUBLAS_STATUS_SUCCESS) throw Error(blasaltGetLastErrorMessage());
}

template <Form kForm, class Int, class T, class... Rest>
Routine entry_point(const char* name, cublasHandle_t handle,
                    cublasStatus_t (*function)(cublasHandle_t, cublasOperation_t, cublasOperation_t, Int, Int, Int,
                                               const T*, Rest...)) {
  constexpr ElementType kType = element_type_of<T>();
  return {name, kType, kForm, sizeof(Int) == sizeof(Index), [=](const GemmArguments& x) {
            const Pointee alpha(kType, x.alpha, x.null_alpha);
            const Pointee beta(kType, x.beta, x.null_beta);
            cublasSetPointerMode(handle, x.alpha.address ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST);
            raise(spread<kForm, T, cublasOperation_t>([&](auto... arguments) { return function(handle, arguments...); },
                                                      x, static_cast<const T*>(alpha.address()),
                                                      static_cast<const T*>(beta.address())));
          }};
}

}  // namespace

GemmArguments::GemmArguments(const Case& test, const detail::Product& product)
    : op_a(test.a.op),
      op_b(test.b.op),
      m(test.m),
      n(test.n),
      k(test.k),
      count(test.count),
      a(matrix_of(product.a, op_a)),
      b(matrix_of(product.b, op_b)),
      c(matrix_of(product.c, Op::N)),
      alpha(product.alpha),
      beta(product.beta) {}

#define BLASALT_OVERLOAD(form, name) \
  overload<Form::form, T>(#name, [context](const auto&... arguments) { blas::name(context, arguments...); })

std::vector<Routine> overloads(const Context& context) {
  std::vector<Routine> routines;
  for (const ElementType type : kTypes) {
    detail::visit_host_type(type, [&]<class T>(std::type_identity<T>) {
      routines.push_back(BLASALT_OVERLOAD(Single, gemm));
      routines.push_back(BLASALT_OVERLOAD(PointerArrays, gemm_batched));
      routines.push_back(BLASALT_OVERLOAD(Strided, gemm_strided_batched));
      if constexpr (!std::is_same_v<T, Half>) {
        routines.push_back(BLASALT_OVERLOAD(Single, gemm3m));
        routines.push_back(BLASALT_OVERLOAD(Strided, gemm3m_strided_batched));
      }
    });
  }
  return routines;
}

#define BLASALT_BOTH_WIDTHS(form, name) \
  entry_point<Form::form>(#name, handle, name), entry_point<Form::form>(#name "_64", handle, name##_64)

std::vector<Routine> entry_points(cublasHandle_t handle) {
  return {BLASALT_BOTH_WIDTHS(Single, cublasHgemm),
          BLASALT_BOTH_WIDTHS(Single, cublasSgemm),
          BLASALT_BOTH_WIDTHS(Single, cublasDgemm),
          BLASALT_BOTH_WIDTHS(Single, cublasCgemm),
          BLASALT_BOTH_WIDTHS(Single, cublasZgemm),
          BLASALT_BOTH_WIDTHS(Single, cublasCgemm3m),
          BLASALT_BOTH_WIDTHS(Single, cublasZgemm3m),
          BLASALT_BOTH_WIDTHS(PointerArrays, cublasHgemmBatched),
          BLASALT_BOTH_WIDTHS(PointerArrays, cublasSgemmBatched),
          BLASALT_BOTH_WIDTHS(PointerArrays, cublasDgemmBatched),
          BLASALT_BOTH_WIDTHS(PointerArrays, cublasCgemmBatched),
          BLASALT_BOTH_WIDTHS(PointerArrays, cublasZgemmBatched),
          BLASALT_BOTH_WIDTHS(Strided, cublasHgemmStridedBatched),
          BLASALT_BOTH_WIDTHS(Strided, cublasSgemmStridedBatched),
          BLASALT_BOTH_WIDTHS(Strided, cublasDgemmStridedBatched),
          BLASALT_BOTH_WIDTHS(Strided, cublasCgemmStridedBatched),
          BLASALT_BOTH_WIDTHS(Strided, cublasZgemmStridedBatched),
          BLASALT_BOTH_WIDTHS(Strided, cublasCgemm3mStridedBatched)};
}

}  // namespace blasalt::test
