// Set/GetVector and Set/GetMatrix. CUDA infers a copy's direction, and a vector is a matrix of one row, so all are one.
#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include <cstddef>
#include <cstring>
#include <limits>
#include <string>

#include "core/arguments.hpp"
#include "core/backend.hpp"
#include "cublas/handle.hpp"

namespace blasalt::cublas {
namespace {

using detail::Transfer;

/// The widest pitch that CUDA's two-dimensional copy takes.
constexpr std::size_t kMaxPitch = std::numeric_limits<int>::max();

/// Where a copy is queued, and whether the call waits for it.
struct Queue {
  cudaStream_t stream = nullptr;
  bool waits = false;
};

constexpr Queue kBlocking{.waits = true};

/// Two column-major matrices of one shape.
struct Copy {
  Index rows;
  Index cols;
  Index element_size;
  const void* from;
  Index from_ld;
  void* to;
  Index to_ld;
};

[[noreturn]] void fail_to_map(const char* routine, const std::string& reason) {
  throw StatusError(CUBLAS_STATUS_MAPPING_ERROR, fmt::format("{}: {}", routine, reason));
}

void check_cuda(const char* routine, cudaError_t error) {
  if (error != cudaSuccess) fail_to_map(routine, cudaGetErrorString(error));
}

void check_positive(const char* routine, const char* name, Index value) {
  if (value <= 0) detail::refuse(routine, "{} is {}, but must be positive", name, value);
}

/// The bytes from one column to the next, on a side of a copy that is not empty.
std::size_t pitch_of(const char* routine, const char* side, const Copy& copy, const void* data, Index ld) {
  if (data == nullptr) fail_to_map(routine, fmt::format("the {} is null", side));
  if (ld < copy.rows) fail_to_map(routine, fmt::format("the {}'s ld is {}, but rows is {}", side, ld, copy.rows));
  if (ld > std::numeric_limits<Index>::max() / copy.element_size / copy.cols) {
    detail::refuse(routine, "the {} has {} steps of {} elements, so its size in bytes overflows", side, copy.cols, ld);
  }
  return static_cast<std::size_t>(ld * copy.element_size);
}

/// A tight copy becomes a single run.
Transfer transfer_of(const char* routine, const Copy& copy) {
  const std::size_t from_pitch = pitch_of(routine, "source", copy, copy.from, copy.from_ld);
  const std::size_t to_pitch = pitch_of(routine, "target", copy, copy.to, copy.to_ld);
  const auto bytes = static_cast<std::size_t>(copy.rows * copy.element_size);
  const auto count = static_cast<std::size_t>(copy.cols);
  if (from_pitch == bytes && to_pitch == bytes) return {.to = copy.to, .from = copy.from, .bytes = bytes * count};
  return {
      .to = copy.to, .from = copy.from, .bytes = bytes, .count = count, .to_pitch = to_pitch, .from_pitch = from_pitch};
}

template <class CopyRun>
void for_each_run(const Transfer& transfer, const CopyRun& copy_run) {
  for (std::size_t run = 0; run < transfer.count; ++run) {
    copy_run(static_cast<std::byte*>(transfer.to) + run * transfer.to_pitch,
             static_cast<const std::byte*>(transfer.from) + run * transfer.from_pitch, transfer.bytes);
  }
}

void copy_through_cuda(const char* routine, const Transfer& transfer, Queue queue) {
  cudaStream_t stream = queue.stream;
  if (transfer.count == 1 || transfer.to_pitch > kMaxPitch || transfer.from_pitch > kMaxPitch) {
    for_each_run(transfer, [&](void* to, const void* from, std::size_t bytes) {
      check_cuda(routine, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
    });
  } else {
    check_cuda(routine, cudaMemcpy2DAsync(transfer.to, transfer.to_pitch, transfer.from, transfer.from_pitch,
                                          transfer.bytes, transfer.count, cudaMemcpyDefault, stream));
  }
  if (queue.waits) check_cuda(routine, cudaStreamSynchronize(stream));
}

/// A program that never asked for the CPU holds only what a failed cudaMalloc left it, and must get cuBLAS's failure.
bool both_sides_are_on_the_host() {
  int devices = 0;
  return has_made_cpu_handle() && cudaGetDeviceCount(&devices) != cudaSuccess;
}

void run(const char* routine, const Copy& copy, Queue queue) {
  check_positive(routine, "the element size", copy.element_size);
  check_positive(routine, "the source's stride", copy.from_ld);
  check_positive(routine, "the target's stride", copy.to_ld);
  if (copy.cols < 0) fail_to_map(routine, fmt::format("n is {}, but must not be negative", copy.cols));
  if (copy.rows == 0 || copy.cols == 0) return;
  const Transfer transfer = transfer_of(routine, copy);
  if (both_sides_are_on_the_host()) {
    for_each_run(transfer, [](void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); });
  } else {
    copy_through_cuda(routine, transfer, queue);
  }
}

cublasStatus_t copy_vector(const char* routine, const Copy& copy, Queue queue) {
  return status_of([&] { run(routine, copy, queue); });
}

cublasStatus_t copy_matrix(const char* routine, const Copy& copy, Queue queue) {
  return status_of([&] {
    detail::check_size(routine, "rows", copy.rows);
    detail::check_size(routine, "cols", copy.cols);
    run(routine, copy, queue);
  });
}

}  // namespace
}  // namespace blasalt::cublas

// A signature's last arguments are the queue, and any further parameter.
#define BLASALT_VECTOR(name, Int, queue, ...)                                                                   \
  cublasStatus_t name(Int n, Int size, const void* x, Int incx, void* y, Int incy __VA_OPT__(, ) __VA_ARGS__) { \
    return copy_vector(#name, {1, n, size, x, incx, y, incy}, queue);                                           \
  }

#define BLASALT_MATRIX(name, Int, queue, ...)                                                                        \
  cublasStatus_t name(Int m, Int n, Int size, const void* a, Int lda, void* b, Int ldb __VA_OPT__(, ) __VA_ARGS__) { \
    return copy_matrix(#name, {m, n, size, a, lda, b, ldb}, queue);                                                  \
  }

using blasalt::cublas::copy_matrix;
using blasalt::cublas::copy_vector;
using blasalt::cublas::kBlocking;
using blasalt::cublas::Queue;

extern "C" {

BLASALT_TWINS(BLASALT_VECTOR, cublasSetVector, kBlocking)
BLASALT_TWINS(BLASALT_VECTOR, cublasGetVector, kBlocking)
BLASALT_TWINS(BLASALT_VECTOR, cublasSetVectorAsync, Queue{stream}, cudaStream_t stream)
BLASALT_TWINS(BLASALT_VECTOR, cublasGetVectorAsync, Queue{stream}, cudaStream_t stream)

BLASALT_TWINS(BLASALT_MATRIX, cublasSetMatrix, kBlocking)
BLASALT_TWINS(BLASALT_MATRIX, cublasGetMatrix, kBlocking)
BLASALT_TWINS(BLASALT_MATRIX, cublasSetMatrixAsync, Queue{stream}, cudaStream_t stream)
BLASALT_TWINS(BLASALT_MATRIX, cublasGetMatrixAsync, Queue{stream}, cudaStream_t stream)

}  // extern "C"
