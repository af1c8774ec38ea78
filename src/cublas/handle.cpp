// The life of a handle.
#include "cublas/handle.hpp"

#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include "blasalt/error.hpp"

namespace blasalt::cublas {
namespace {

std::atomic<bool>& cpu_handle_flag() {
  static std::atomic<bool> made = false;
  return made;
}

Gpu current_gpu() {
  Gpu gpu;
  if (const cudaError_t error = cudaGetDevice(&gpu.index); error != cudaSuccess) {
    throw DeviceUnavailable(fmt::format("cublasCreate: there is no GPU: {}", cudaGetErrorString(error)));
  }
  return gpu;
}

cublasHandle_t new_handle(const Context& context) {
  return reinterpret_cast<cublasHandle_t>(new Handle{.context = context});
}

}  // namespace

Handle& state_of(const char* routine, cublasHandle_t handle) {
  if (handle == nullptr) throw StatusError(CUBLAS_STATUS_NOT_INITIALIZED, fmt::format("{}: handle is null", routine));
  return *reinterpret_cast<Handle*>(handle);
}

bool has_made_cpu_handle() { return cpu_handle_flag(); }

}  // namespace blasalt::cublas

namespace impl = blasalt::cublas;

extern "C" {

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle) {
  return impl::status_of([&] {
    impl::check_not_null("cublasCreate", "handle", static_cast<const void*>(handle));
    *handle = impl::new_handle(blasalt::Context(impl::current_gpu()));
  });
}

cublasStatus_t blasaltCreateCpu(cublasHandle_t* handle) {
  return impl::status_of([&] {
    impl::check_not_null("blasaltCreateCpu", "handle", static_cast<const void*>(handle));
    *handle = impl::new_handle(blasalt::Context(blasalt::Cpu{}));
    impl::cpu_handle_flag() = true;
  });
}

cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) {
  return impl::status_of([&] { delete &impl::state_of("cublasDestroy", handle); });
}

}  // extern "C"
