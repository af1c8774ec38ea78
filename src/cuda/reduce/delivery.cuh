// How a reduction's answer gets to the caller: straight into device memory, or through a mailbox to the host.
//
// In the mailbox, each 32-bit word of the answer travels beside its own mark of arrival, in one 64-bit store. So the
// kernel needs no fence, and the host has the answer sooner than the driver could tell it that the kernel has ended.
#pragma once

#include <chrono>
#include <cstdint>
#include <cstring>

#include "cuda/runtime.hpp"
#include "cuda/stations.hpp"

namespace blasalt::gpu {

class Delivery {
 public:
  /// The answer's first `bytes` go to `result`, on the device.
  Delivery(void* result, std::size_t bytes) : target_(result), words_(static_cast<int>(bytes / sizeof(Payload))) {}

  /// They go to the loan's mailbox instead, which this empties.
  void redirect(const Loan& loan) {
    target_ = loan.mailbox();
    mailed_ = true;
    for (int i = 0; i < words_; ++i) slots()[i] = 0;
  }

  template <class Answer>
  __device__ __forceinline__ void send(const Answer& answer) const {
    constexpr int kWords = sizeof(Answer) / sizeof(Payload);
    static_assert(kWords * sizeof(Slot) <= Loan::kMailboxBytes);
    Payload words[kWords];
    memcpy(words, &answer, sizeof(answer));
#pragma unroll
    for (int i = 0; i < kWords; ++i) {
      if (i >= words_) break;
      if (mailed_) {
        slots()[i] = kArrived | words[i];
      } else {
        static_cast<Payload*>(target_)[i] = words[i];
      }
    }
  }

  /// Waits for the mailbox, and copies the answer to `result`, on the host. A long wait is left to the driver, which
  /// sleeps if the program has asked for that, and reports a stream that has failed.
  void receive(cudaStream_t stream, void* result) const {
    using Clock = std::chrono::steady_clock;
    constexpr std::chrono::microseconds kLongestSpin{250};
    const auto deadline = Clock::now() + kLongestSpin;
    while (!arrived()) {
      if (Clock::now() < deadline) continue;
      check(cudaStreamSynchronize(stream), "waiting for a result");
      break;
    }
    for (int i = 0; i < words_; ++i) {
      const auto word = static_cast<Payload>(slots()[i]);
      std::memcpy(static_cast<Payload*>(result) + i, &word, sizeof(word));
    }
  }

 private:
  using Payload = std::uint32_t;
  using Slot = std::uint64_t;
  static constexpr Slot kArrived = Slot{1} << 32U;

  [[nodiscard]] __host__ __device__ volatile Slot* slots() const { return static_cast<volatile Slot*>(target_); }

  [[nodiscard]] bool arrived() const {
    for (int i = 0; i < words_; ++i) {
      if (slots()[i] < kArrived) return false;
    }
    return true;
  }

  void* target_;
  int words_;
  bool mailed_ = false;
};

}  // namespace blasalt::gpu
