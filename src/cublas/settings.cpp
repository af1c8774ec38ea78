// The calls that read and change a handle's settings.
#include "core/arguments.hpp"
#include "cublas/handle.hpp"

namespace blasalt::cublas {
namespace {

/// A math mode is one of four choices in its low bits, under three flags that only grant or withhold permissions.
constexpr unsigned kMathChoiceMask = 3;
constexpr int kLastMathMode = 31;

/// Stores a mode, which must lie in 0..last.
template <class Mode>
void store(const char* routine, std::atomic<Mode>& setting, Mode mode, int last) {
  const auto value = static_cast<int>(mode);
  if (value < 0 || value > last) detail::refuse(routine, "mode is {}, but must be from 0 to {}", value, last);
  setting = mode;
}

template <class Mode>
cublasStatus_t set_mode(const char* routine, cublasHandle_t handle, std::atomic<Mode> Handle::* setting, Mode mode,
                        int last) {
  return status_of([&] { store(routine, state_of(routine, handle).*setting, mode, last); });
}

template <class Mode>
cublasStatus_t get_mode(const char* routine, cublasHandle_t handle, std::atomic<Mode> Handle::* setting, Mode* mode) {
  return status_of([&] { answer(routine, "mode", mode, (state_of(routine, handle).*setting).load()); });
}

}  // namespace
}  // namespace blasalt::cublas

namespace impl = blasalt::cublas;

extern "C" {

cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream) {
  return impl::status_of([&] { impl::state_of("cublasSetStream", handle).context.set_stream(stream); });
}

cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t* stream) {
  constexpr const char* kRoutine = "cublasGetStream";
  return impl::status_of(
      [&] { impl::answer(kRoutine, "stream", stream, impl::state_of(kRoutine, handle).context.stream()); });
}

cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t mode) {
  return impl::set_mode("cublasSetPointerMode", handle, &impl::Handle::pointer_mode, mode, CUBLAS_POINTER_MODE_DEVICE);
}

cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t* mode) {
  return impl::get_mode("cublasGetPointerMode", handle, &impl::Handle::pointer_mode, mode);
}

/// The mode is only remembered: no kernel adds floating-point numbers atomically.
cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode) {
  return impl::set_mode("cublasSetAtomicsMode", handle, &impl::Handle::atomics_mode, mode, CUBLAS_ATOMICS_ALLOWED);
}

cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t* mode) {
  return impl::get_mode("cublasGetAtomicsMode", handle, &impl::Handle::atomics_mode, mode);
}

/// PEDANTIC selects the native engine. Every other mode is the default, as none obliges the library to lose precision.
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  return impl::status_of([&] {
    constexpr const char* kRoutine = "cublasSetMathMode";
    impl::Handle& state = impl::state_of(kRoutine, handle);
    impl::store(kRoutine, state.math_mode, mode, impl::kLastMathMode);
    const bool pedantic = (static_cast<unsigned>(mode) & impl::kMathChoiceMask) == CUBLAS_PEDANTIC_MATH;
    state.context.set_math_mode(pedantic ? blasalt::MathMode::Pedantic : blasalt::MathMode::Default);
  });
}

cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) {
  return impl::get_mode("cublasGetMathMode", handle, &impl::Handle::math_mode, mode);
}

/// The memory goes unused. Programs size it for cuBLAS, at a few MiB, which as a cap would starve the fast engines.
cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void* /*workspace*/, size_t /*bytes*/) {
  return impl::status_of([&] { impl::state_of("cublasSetWorkspace", handle); });
}

}  // extern "C"
