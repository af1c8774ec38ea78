// What a cuBLAS handle stands for, and the frame around every entry point that takes one.
#pragma once

#include <atomic>
#include <cstring>

#include "blasalt/context.hpp"
#include "blasalt/flags.hpp"
#include "blasalt/numbers.hpp"
#include "blasalt/scalar.hpp"
#include "cublas/api.hpp"
#include "cublas/status.hpp"

namespace blasalt::cublas {

/// Every setting is atomic, as the context's are, so threads share a handle without a lock.
struct Handle {
  Context context;
  std::atomic<cublasPointerMode_t> pointer_mode = CUBLAS_POINTER_MODE_HOST;
  std::atomic<cublasAtomicsMode_t> atomics_mode = CUBLAS_ATOMICS_NOT_ALLOWED;
  std::atomic<cublasMath_t> math_mode = CUBLAS_DEFAULT_MATH;
};

/// The only place that knows what a cublasHandle_t points to. Throws NOT_INITIALIZED for null.
Handle& state_of(const char* routine, cublasHandle_t handle);

/// Whether this process has ever made a CPU handle.
bool has_made_cpu_handle();

/// One call of a BLAS routine: translates its C arguments, under the pointer mode that held when it began.
class Call {
 public:
  Call(const char* routine, const Handle& handle)
      : routine_(routine), context_(&handle.context), pointer_mode_(handle.pointer_mode) {}

  [[nodiscard]] const Context& context() const { return *context_; }

  template <Element T>
  [[nodiscard]] Scalar<T> scalar(const char* name, const T* pointer) const {
    check_not_null(routine_, name, pointer);
    if (pointer_mode_ == CUBLAS_POINTER_MODE_DEVICE) return on_device(pointer);
    T value{};  // callers cast from std::complex, which is less aligned than T
    std::memcpy(static_cast<void*>(&value), static_cast<const void*>(pointer), sizeof(T));
    return value;
  }

  /// A result, or a rotation's numbers.
  template <class T>
  [[nodiscard]] Pointer<T> pointer(T* address) const {
    return {address, pointer_mode_ == CUBLAS_POINTER_MODE_DEVICE};
  }

 private:
  const char* routine_;
  const Context* context_;
  cublasPointerMode_t pointer_mode_;
};

/// Unchecked: the overloads refuse a value that is none of the flag's.
inline Op op(cublasOperation_t operation) { return static_cast<Op>(operation); }
inline Uplo uplo(cublasFillMode_t mode) { return static_cast<Uplo>(mode); }
inline Diag diag(cublasDiagType_t type) { return static_cast<Diag>(type); }
inline Side side(cublasSideMode_t mode) { return static_cast<Side>(mode); }

/// Runs body(call), and returns its status.
template <class Body>
cublasStatus_t serve(const char* routine, cublasHandle_t handle, const Body& body) noexcept {
  return status_of([&] { body(Call(routine, state_of(routine, handle))); });
}

}  // namespace blasalt::cublas

/// The body of an entry point whose first parameter is `handle`. The arguments may use `call`.
#define BLASALT_FORWARD(routine, ...) BLASALT_FORWARD_IF(true, routine, __VA_ARGS__)

/// The same, where cuBLAS succeeds without a look at the other arguments unless `condition` holds.
#define BLASALT_FORWARD_IF(condition, routine, ...)                                        \
  return blasalt::cublas::serve(#routine, handle, [&](const blasalt::cublas::Call& call) { \
    if (condition) blasalt::blas::routine(call.context(), __VA_ARGS__);                    \
  })

/// Applies a signature to a name, with int sizes, and to its _64 twin.
#define BLASALT_TWINS(signature, name, ...) signature(name, int, __VA_ARGS__) signature(name##_64, int64_t, __VA_ARGS__)

/// BLASALT_TWINS for the S and D forms of a name, for its C and Z forms, and for all four.
#define BLASALT_REAL(signature, name, routine) \
  BLASALT_TWINS(signature, cublasS##name, float, routine) BLASALT_TWINS(signature, cublasD##name, double, routine)
#define BLASALT_COMPLEX(signature, name, routine)             \
  BLASALT_TWINS(signature, cublasC##name, cuComplex, routine) \
  BLASALT_TWINS(signature, cublasZ##name, cuDoubleComplex, routine)
#define BLASALT_ALL(signature, name, routine) \
  BLASALT_REAL(signature, name, routine) BLASALT_COMPLEX(signature, name, routine)
