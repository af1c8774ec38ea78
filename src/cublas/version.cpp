// The release of cuBLAS that the library behaves as, whichever header it was built against.
#include <cuda_runtime_api.h>

#include "core/arguments.hpp"
#include "cublas/status.hpp"

namespace blasalt::cublas {
namespace {

constexpr int kMajor = 13;
constexpr int kMinor = 1;
constexpr int kPatch = 0;
constexpr int kFieldRadix = 100;
constexpr int kVersion = (kMajor * kFieldRadix + kMinor) * kFieldRadix + kPatch;

int property(libraryPropertyType type) {
  switch (static_cast<int>(type)) {
    case MAJOR_VERSION:
      return kMajor;
    case MINOR_VERSION:
      return kMinor;
    case PATCH_LEVEL:
      return kPatch;
    default:
      detail::refuse("cublasGetProperty", "type is {}, which names no property", static_cast<int>(type));
  }
}

}  // namespace
}  // namespace blasalt::cublas

namespace impl = blasalt::cublas;

extern "C" {

cublasStatus_t cublasGetVersion_v2(cublasHandle_t /*handle*/, int* version) {
  return impl::status_of([&] { impl::answer("cublasGetVersion", "version", version, impl::kVersion); });
}

cublasStatus_t cublasGetProperty(libraryPropertyType type, int* value) {
  return impl::status_of([&] { impl::answer("cublasGetProperty", "value", value, impl::property(type)); });
}

size_t cublasGetCudartVersion() { return CUDART_VERSION; }

}  // extern "C"
