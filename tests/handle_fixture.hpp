#pragma once

#include <memory>
#include <stdexcept>

#include "blasalt/cublas.h"
#include "support/fixture.hpp"

namespace blasalt::test {

struct DestroyHandle {
  void operator()(cublasHandle_t handle) const { EXPECT_EQ(cublasDestroy(handle), CUBLAS_STATUS_SUCCESS); }
};

using OwnedHandle = std::unique_ptr<cublasContext, DestroyHandle>;

/// A C handle on the context's device. It starts on the default stream.
inline OwnedHandle make_handle(const Context& context) {
  cublasHandle_t handle = nullptr;
  if ((context.is_gpu() ? cublasCreate(&handle) : blasaltCreateCpu(&handle)) != CUBLAS_STATUS_SUCCESS) {
    throw std::runtime_error(blasaltGetLastErrorMessage());
  }
  return OwnedHandle(handle);
}

/// Adds a C handle on the context's device. Both start on the default stream, so their work is ordered.
class HandleTest : public BackendTest {
 protected:
  void SetUp() override {
    BackendTest::SetUp();
    if (!IsSkipped() && !HasFatalFailure()) handle_ = make_handle(context());
  }

  [[nodiscard]] cublasHandle_t handle() const { return handle_.get(); }

 private:
  OwnedHandle handle_;
};

}  // namespace blasalt::test
