// A case's operands in a device's memory, and the call of its C entry point.
#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <span>

#include "blasalt/cublas.h"
#include "vector/reference.hpp"

namespace blasalt::test {

/// Calls the C library's entry point of that name. Throws std::runtime_error if it has none.
cublasStatus_t invoke(cublasHandle_t handle, const Invocation& call);

/// One allocation holds the scalars and the operands, each between guard zones. All that must stay unread is a
/// signalling NaN with the operand's own payload: reading it spoils the result, and any update of it changes its bits.
class VectorTrial {
 public:
  /// Copies run on `stream`, which must be the handle's.
  explicit VectorTrial(bool on_gpu, cudaStream_t stream = nullptr) : on_gpu_(on_gpu), stream_(stream) {}

  /// Lays out a case. One that differs from the last only in numbers keeps every address.
  void prepare(const VectorCase& test);
  /// Queues the return of what prepare() wrote.
  void reset();
  /// On a GPU, leaves only NaN until reset(). Work that is not ordered after that then gives a wrong result.
  void withhold();

  /// With its addresses. A test may spoil it before run().
  [[nodiscard]] Invocation& call() { return test_.call; }
  /// Sets the case's pointer mode. Host scalars last only for the call, and a host result is taken at its return.
  cublasStatus_t run(cublasHandle_t handle);

  // These wait for the stream.

  /// Whether the outputs are right, and every other byte is as it was. A failure is one line.
  [[nodiscard]] testing::AssertionResult is_right();
  [[nodiscard]] bool is_untouched();
  /// A hash of all the bits.
  [[nodiscard]] std::size_t fingerprint();

 private:
  struct Region {
    Index begin = 0;  ///< these count bytes from the start of the allocation
    Index origin = 0;
    Index end = 0;
  };

  void lay_out();
  void reserve();
  [[nodiscard]] Snapshot snapshot(std::byte* base) const;
  void download();
  [[nodiscard]] std::string stray_write() const;

  bool on_gpu_;
  cudaStream_t stream_;
  VectorCase test_{.call = Invocation(catalogue::routines().front(), ElementType::Float32)};
  catalogue::PerSlot<Region> regions_;
  catalogue::PerSlot<Storage> storages_;
  Index scalars_size_ = 0;
  Index size_ = 0;
  Index capacity_ = 0;
  std::shared_ptr<std::byte> memory_;
  std::shared_ptr<std::byte> before_;
  std::shared_ptr<std::byte> after_;
  std::vector<std::byte> host_scalars_;      ///< what the call sees in the host pointer mode,
  std::vector<std::byte> returned_scalars_;  ///< and what it left there
};

/// Runs and judges the cases in turn. A failure has one line for each of the first few that are wrong.
testing::AssertionResult passes(cublasHandle_t handle, bool on_gpu, std::span<const VectorCase> cases);

}  // namespace blasalt::test
