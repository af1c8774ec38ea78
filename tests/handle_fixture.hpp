#pragma once

#include "blasalt/cublas.h"
#include "support/fixture.hpp"

namespace blasalt::test {

/// Adds a C handle on the context's device. Both start on the default stream, so their work is ordered.
class HandleTest : public BackendTest {
 protected:
  void SetUp() override {
    BackendTest::SetUp();
    if (IsSkipped() || HasFatalFailure()) return;
    ASSERT_EQ(context().is_gpu() ? cublasCreate(&handle_) : blasaltCreateCpu(&handle_), CUBLAS_STATUS_SUCCESS)
        << blasaltGetLastErrorMessage();
  }

  void TearDown() override {
    if (handle_ == nullptr) return;
    EXPECT_EQ(cublasDestroy(handle_), CUBLAS_STATUS_SUCCESS);
  }

  [[nodiscard]] cublasHandle_t handle() const { return handle_; }

 private:
  cublasHandle_t handle_ = nullptr;
};

}  // namespace blasalt::test
