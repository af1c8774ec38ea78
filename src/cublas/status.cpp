#include "cublas/status.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <new>
#include <string_view>

#include "blasalt/error.hpp"
#include "core/arguments.hpp"

namespace blasalt::cublas {
namespace {

constexpr std::size_t kMessageBytes = 512;

/// Of fixed size, so that running out of memory can be reported.
std::array<char, kMessageBytes>& last_message() {
  thread_local std::array<char, kMessageBytes> message{};
  return message;
}

cublasStatus_t report(cublasStatus_t status, std::string_view message) {
  *std::ranges::copy(message.substr(0, kMessageBytes - 1), last_message().begin()).out = '\0';
  return status;
}

struct Description {
  cublasStatus_t status;
  const char* name;
  const char* meaning;
};

constexpr auto kDescriptions = std::to_array<Description>({
    {CUBLAS_STATUS_SUCCESS, "CUBLAS_STATUS_SUCCESS", "success"},
    {CUBLAS_STATUS_NOT_INITIALIZED, "CUBLAS_STATUS_NOT_INITIALIZED", "there is no handle, or no device to make one on"},
    {CUBLAS_STATUS_ALLOC_FAILED, "CUBLAS_STATUS_ALLOC_FAILED", "out of memory"},
    {CUBLAS_STATUS_INVALID_VALUE, "CUBLAS_STATUS_INVALID_VALUE", "an argument is invalid"},
    {CUBLAS_STATUS_ARCH_MISMATCH, "CUBLAS_STATUS_ARCH_MISMATCH", "the GPU lacks a feature that the call needs"},
    {CUBLAS_STATUS_MAPPING_ERROR, "CUBLAS_STATUS_MAPPING_ERROR", "a copy to or from the device failed"},
    {CUBLAS_STATUS_EXECUTION_FAILED, "CUBLAS_STATUS_EXECUTION_FAILED", "CUDA reported a failure"},
    {CUBLAS_STATUS_INTERNAL_ERROR, "CUBLAS_STATUS_INTERNAL_ERROR", "the library failed unexpectedly"},
    {CUBLAS_STATUS_NOT_SUPPORTED, "CUBLAS_STATUS_NOT_SUPPORTED", "the library does not offer this case"},
    {CUBLAS_STATUS_LICENSE_ERROR, "CUBLAS_STATUS_LICENSE_ERROR", "a licence is missing"},
});

Description describe(cublasStatus_t status) {
  constexpr const char* kUnknown = "unrecognized status";
  const auto* const found = std::ranges::find(kDescriptions, status, &Description::status);
  return found != kDescriptions.end() ? *found : Description{.status = status, .name = kUnknown, .meaning = kUnknown};
}

}  // namespace

void check_not_null(const char* routine, const char* name, const void* pointer) {
  if (pointer == nullptr) detail::refuse(routine, "{} is null", name);
}

cublasStatus_t report_exception() noexcept {
  try {
    throw;
  } catch (const StatusError& error) {
    return report(error.status(), error.what());
  } catch (const InvalidArgument& error) {
    return report(CUBLAS_STATUS_INVALID_VALUE, error.what());
  } catch (const OutOfMemory& error) {
    return report(CUBLAS_STATUS_ALLOC_FAILED, error.what());
  } catch (const DeviceUnavailable& error) {
    return report(CUBLAS_STATUS_NOT_INITIALIZED, error.what());
  } catch (const DeviceError& error) {
    return report(CUBLAS_STATUS_EXECUTION_FAILED, error.what());
  } catch (const std::bad_alloc&) {
    return report(CUBLAS_STATUS_ALLOC_FAILED, "the host is out of memory");
  } catch (const std::exception& error) {
    return report(CUBLAS_STATUS_INTERNAL_ERROR, error.what());
  } catch (...) {
    return report(CUBLAS_STATUS_INTERNAL_ERROR, "an exception of unknown type");
  }
}

}  // namespace blasalt::cublas

namespace impl = blasalt::cublas;

extern "C" {

const char* cublasGetStatusName(cublasStatus_t status) { return impl::describe(status).name; }
const char* cublasGetStatusString(cublasStatus_t status) { return impl::describe(status).meaning; }
const char* blasaltGetLastErrorMessage() { return impl::last_message().data(); }

}  // extern "C"
