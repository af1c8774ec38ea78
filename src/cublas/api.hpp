// NVIDIA's declarations, made visible. A definition whose signature differs from its declaration does not compile.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#pragma GCC visibility push(default)
#include "blasalt/cublas.h"  // IWYU pragma: export
#pragma GCC visibility pop
