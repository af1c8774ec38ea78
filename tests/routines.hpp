// Every overload and C entry point of the gemm family, behind one signature.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "blasalt/context.hpp"
#include "blasalt/cublas.h"
#include "blasalt/detail/operand.hpp"
#include "support/case.hpp"

namespace blasalt::test {

struct GemmArguments {
  struct Matrix {
    void* data;
    Index ld;
    Index stride;
  };

  /// The call that computes a trial's product.
  GemmArguments(const Case& test, const detail::Product& product);

  Op op_a;
  Op op_b;
  Index m;
  Index n;
  Index k;
  Index count;
  Matrix a;
  Matrix b;
  Matrix c;
  detail::AnyScalar alpha;
  detail::AnyScalar beta;
  bool null_alpha = false;  ///< only C can say these
  bool null_beta = false;
};

enum class Form : std::uint8_t { Single, PointerArrays, Strided };

struct Routine {
  std::string name;
  ElementType type;
  Form form;
  bool wide;  ///< takes 64-bit sizes
  std::function<void(const GemmArguments&)> call;
};

std::vector<Routine> overloads(const Context& context);

/// A status becomes an exception with the library's message: InvalidArgument for INVALID_VALUE, DeviceUnavailable for
/// NOT_INITIALIZED, and Error for the rest.
std::vector<Routine> entry_points(cublasHandle_t handle);

}  // namespace blasalt::test
