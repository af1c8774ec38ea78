#include "cuda/stations.hpp"

#include "blasalt/error.hpp"
#include "cuda/integers.hpp"
#include "cuda/runtime.hpp"

namespace blasalt::gpu {
namespace {

/// Nothing tells a library that a stream is gone. So past this many, all are dropped, and live streams get new ones.
constexpr std::size_t kMostStations = 64;
constexpr std::size_t kCounterBytes = Stations::kCounters * sizeof(unsigned);

/// Freeing waits for the device, so no queued kernel loses its memory.
template <cudaError_t (*kFree)(void*)>
struct Free {
  void operator()(void* memory) const noexcept {
    const OutsideCapture housekeeping;
    kFree(memory);
  }
};

}  // namespace

class Station {
 public:
  explicit Station(cudaStream_t stream) {
    const OutsideCapture housekeeping;
    void* memory = nullptr;
    check(cudaMalloc(&memory, kCounterBytes + Stations::kBytes), "taking a stream's scratch memory");
    memory_.reset(memory);
    check(cudaMemsetAsync(memory, 0, kCounterBytes, stream), "zeroing a stream's counters");
  }

  [[nodiscard]] std::mutex& mutex() { return mutex_; }
  [[nodiscard]] std::byte* memory() const { return static_cast<std::byte*>(memory_.get()); }

  void* mailbox() {
    if (!mailbox_) {
      const OutsideCapture housekeeping;
      void* memory = nullptr;
      check(cudaHostAlloc(&memory, Loan::kMailboxBytes, cudaHostAllocMapped), "mapping host memory");
      mailbox_.reset(memory);
    }
    return mailbox_.get();
  }

 private:
  std::mutex mutex_;
  std::unique_ptr<void, Free<cudaFree>> memory_;
  std::unique_ptr<void, Free<cudaFreeHost>> mailbox_;
};

void* Loan::mailbox() const {
  if (!station_) throw InvalidArgument("a call that is being captured cannot give a result to the host");
  return station_->mailbox();
}

Loan Stations::lend(cudaStream_t stream, std::size_t counters, std::size_t bytes) {
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  check(cudaStreamIsCapturing(stream, &capture), "looking at the stream");
  Loan loan;
  if (capture == cudaStreamCaptureStatusNone) {
    loan.station_ = station_of(stream);
    loan.turn_ = std::unique_lock(loan.station_->mutex());
    loan.counters_ = reinterpret_cast<unsigned*>(loan.station_->memory());
    loan.memory_ = loan.station_->memory() + kCounterBytes;
  }

  const std::size_t own_counters =
      !loan.station_ || counters > kCounters ? round_up(counters * sizeof(unsigned), kLineBytes) : 0;
  const std::size_t own_bytes = !loan.station_ || bytes > kBytes ? bytes : 0;
  loan.scratch_ = workspace_.require(own_counters + own_bytes, stream);
  if (own_counters > 0) {
    loan.counters_ = reinterpret_cast<unsigned*>(loan.scratch_.get());
    check(cudaMemsetAsync(loan.counters_, 0, own_counters, stream), "zeroing counters");
  }
  if (own_bytes > 0) loan.memory_ = loan.scratch_.get() + own_counters;
  return loan;
}

void Stations::release() {
  const std::scoped_lock lock(mutex_);
  stations_.clear();
}

std::shared_ptr<Station> Stations::station_of(cudaStream_t stream) {
  unsigned long long id = 0;
  check(cudaStreamGetId(stream, &id), "looking at the stream");
  const std::scoped_lock lock(mutex_);
  if (const auto found = stations_.find(id); found != stations_.end()) return found->second;
  if (stations_.size() == kMostStations) stations_.clear();
  return stations_.emplace(id, std::make_shared<Station>(stream)).first->second;
}

}  // namespace blasalt::gpu
