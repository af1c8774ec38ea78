// Where exceptions become statuses.
#pragma once

#include <stdexcept>
#include <string>

#include "cublas/api.hpp"

namespace blasalt::cublas {

/// A failure whose status no exception of the C++ interface stands for.
class StatusError : public std::runtime_error {
 public:
  StatusError(cublasStatus_t status, const std::string& message) : std::runtime_error(message), status_(status) {}

  [[nodiscard]] cublasStatus_t status() const { return status_; }

 private:
  cublasStatus_t status_;
};

/// Throws InvalidArgument if `pointer`, the argument `name`, is null.
void check_not_null(const char* routine, const char* name, const void* pointer);

/// *pointer = value, for a call that answers through its argument `name`.
template <class T>
void answer(const char* routine, const char* name, T* pointer, T value) {
  check_not_null(routine, name, static_cast<const void*>(pointer));
  *pointer = value;
}

/// The status of the exception being handled. Its message becomes the thread's last.
cublasStatus_t report_exception() noexcept;

template <class Body>
cublasStatus_t status_of(const Body& body) noexcept {
  try {
    body();
    return CUBLAS_STATUS_SUCCESS;
  } catch (...) {
    return report_exception();
  }
}

}  // namespace blasalt::cublas
