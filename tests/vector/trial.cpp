#include "vector/trial.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <atomic>
#include <bit>
#include <cmath>
#include <cstring>

#include "support/entries.hpp"
#include "support/fill.hpp"
#include "support/parallel.hpp"
#include "support/stream.hpp"

namespace blasalt::test {
namespace {

using enum Slot;

constexpr Index kAlignment = 256;
constexpr Index kGuardBytes = 8 * kAlignment;
constexpr Index kDrawCost = 16;
constexpr int kMostFaults = 4;
constexpr std::array kRotation{0.0, 0.75, -1.5, 0.25, 2.0};  // after the flag
constexpr double kCosine = -0.625;

Index aligned(Index bytes) { return (bytes + kAlignment - 1) / kAlignment * kAlignment; }

void poison(std::byte* begin, std::byte* end, ElementType type, Slot slot) {
  const auto payload = static_cast<std::uint64_t>(slot) + 1;
  const std::uint64_t nan = is_single(type) ? (0x7FA00000U + payload) * 0x100000001U : 0x7FF4000000000000U + payload;
  auto* const words = reinterpret_cast<std::uint64_t*>(begin);
  parallel_for((end - begin) / Index{sizeof(nan)}, 1,
               [&](Index first, Index last) { std::fill(words + first, words + last, nan); });
}

/// In (-1, 1), or one of -2, -1, 1 and 2.
double drawn(std::uint64_t hash, bool integers) {
  constexpr std::array kIntegers{-2.0, -1.0, 1.0, 2.0};
  return integers ? kIntegers[hash % kIntegers.size()] : static_cast<double>(std::bit_cast<Index>(hash)) * 0x1p-63;
}

bool stays_unread(const VectorCase& test, Slot operand, const Snapshot& scalars) {
  const Routine& routine = *test.call.routine;
  const auto is_zero = [&](Slot scalar) {
    return routine.has(scalar) && load(scalars[scalar].type, scalars[scalar].data) == 0.0;
  };
  if (operand == C) return true;
  if (operand == B || (operand == Y && routine.action == Action::Multiply)) return is_zero(Beta);
  if (routine.writes(operand)) return routine.action == Action::Copy;
  return is_zero(Alpha);
}

void write_scalars(const VectorCase& test, const Snapshot& to) {
  for (const auto& [slot, value] : {std::pair{Alpha, test.alpha}, {Beta, test.beta}, {Cosine, kCosine}}) {
    if (test.call.routine->has(slot)) store(to[slot].type, to[slot].data, value);
  }
  if (!test.call.routine->has(H)) return;
  store(to[H].type, to[H].data, test.rotm_flag);
  for (Index at = 1; at < to[H].rows; ++at) {
    const bool diagonal = at == 1 || at == 4;
    if (test.rotm_flag == -1 || test.rotm_flag == (diagonal ? 1 : 0))
      store(to[H].type, to[H].address(at, 0), kRotation[at]);
  }
}

void write_operand(const VectorCase& test, Slot slot, const Stored& to) {
  const Routine& routine = *test.call.routine;
  // A system is well conditioned if its diagonal is at least 1, and the rest of a row has a norm well under that.
  const bool system = slot == A && routine.action == Action::Solve;
  const double scale =
      system ? 1 / std::sqrt(2.0 * static_cast<double>(std::min(to.below + to.above, to.rows)) + 1) : 1;
  const bool hermitian = slot == A && routine.structure == Structure::Hermitian;
  const ElementType real = is_single(to.type) ? ElementType::Float32 : ElementType::Float64;
  for_each_run(to, kDrawCost, [&](Index j, Index first, Index end) {
    const std::uint64_t column = mixed(mixed(test.seed, static_cast<Index>(slot)), j);
    for (Index i = first; i < end; ++i) {
      const std::uint64_t hash = mixed(column, i);
      const Value value(drawn(hash, test.integers), drawn(std::rotl(hash, 32), test.integers));
      if (slot != A || i != j) {
        store(to.type, to.address(i, j), value * scale);
      } else if (test.call[Diag] == 0) {
        store(hermitian ? real : to.type, to.address(i, j), value + (system ? std::copysign(1, value.real()) : 0));
      }
    }
  });
}

std::shared_ptr<std::byte> allocate(cudaError_t (*take)(void**, std::size_t), cudaError_t (*give)(void*), Index bytes) {
  void* memory = nullptr;
  must(take(&memory, bytes));
  return {static_cast<std::byte*>(memory), give};
}

}  // namespace

cublasStatus_t invoke(cublasHandle_t handle, const Invocation& call) {
  void* const function = dlsym(RTLD_DEFAULT, call.c_name().c_str());
  if (function == nullptr) throw std::runtime_error("the library lacks " + call.c_name());
  return catalogue::call_with<cublasStatus_t>(function, call.c_arguments(handle));
}

void VectorTrial::lay_out() {
  size_ = 0;
  for (const bool scalars : {true, false}) {
    for (const Slot slot : call().routine->slots) {
      if (!is_pointer(slot) || is_scalar(slot) != scalars) continue;
      storages_[slot] = call().storage(slot);
      if (slot == C && test_.in_place) {
        regions_[C] = regions_[*test_.in_place];
        continue;
      }
      const ElementType type = storages_[slot].type;
      const Index guard = scalars ? kAlignment : kGuardBytes;
      const bool halfway = test_.real_aligned && is_complex(type);
      const Index origin = size_ + guard + test_.shift[slot] * size_of(type) + (halfway ? size_of(type) / 2 : 0);
      regions_[slot] = {size_, origin, aligned(origin + storages_[slot].extent() * size_of(type)) + guard};
      size_ = regions_[slot].end;
    }
    if (scalars) scalars_size_ = size_;
  }
}

void VectorTrial::reserve() {
  if (size_ <= capacity_) return;
  capacity_ = aligned(size_ + size_ / 2);
  for (std::shared_ptr<std::byte>* buffer : {&memory_, &before_, &after_}) {
    buffer->reset();
    if (!on_gpu_) {
      buffer->reset(static_cast<std::byte*>(std::aligned_alloc(kAlignment, capacity_)), std::free);
    } else if (buffer == &memory_) {
      *buffer = allocate(cudaMalloc, cudaFree, capacity_);
    } else {
      *buffer = allocate(cudaMallocHost, cudaFreeHost, capacity_);
    }
  }
}

Snapshot VectorTrial::snapshot(std::byte* base) const {
  Snapshot all;
  for (const Slot slot : test_.call.routine->slots) all[slot] = {storages_[slot], base + regions_[slot].origin};
  return all;
}

void VectorTrial::prepare(const VectorCase& test) {
  if (on_gpu_) must(cudaStreamSynchronize(stream_));
  test_ = test;
  regions_ = {};
  lay_out();
  reserve();
  host_scalars_.resize(scalars_size_);
  const std::vector<Slot>& slots = call().routine->slots;
  for (const Slot slot : slots) {
    if (!is_pointer(slot)) continue;
    poison(before_.get() + regions_[slot].begin, before_.get() + regions_[slot].end, storages_[slot].type, slot);
    const std::byte* base = is_scalar(slot) && !test.device_scalars ? host_scalars_.data() : memory_.get();
    call()[slot] = catalogue::word_of(base + regions_[slot].origin);
  }
  const Snapshot before = snapshot(before_.get());
  write_scalars(test_, before);
  for (const Slot slot : slots) {
    if (is_operand(slot) && !stays_unread(test_, slot, before)) write_operand(test_, slot, before[slot]);
  }
  reset();
}

void VectorTrial::reset() {
  returned_scalars_.clear();
  if (on_gpu_) {
    must(cudaMemcpyAsync(memory_.get(), before_.get(), size_, cudaMemcpyHostToDevice, stream_));
  } else {
    std::memcpy(memory_.get(), before_.get(), size_);
  }
}

void VectorTrial::withhold() {
  must(cudaMemsetAsync(memory_.get(), 0xFF, size_, stream_));
  must(cudaStreamSynchronize(stream_));
}

cublasStatus_t VectorTrial::run(cublasHandle_t handle) {
  cublasSetPointerMode(handle, test_.device_scalars ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST);
  std::copy_n(before_.get(), scalars_size_, host_scalars_.begin());
  const cublasStatus_t status = invoke(handle, call());
  if (!test_.device_scalars) returned_scalars_ = host_scalars_;
  std::ranges::fill(host_scalars_, std::byte{0xFF});
  return status;
}

void VectorTrial::download() {
  if (on_gpu_) {
    must(cudaMemcpyAsync(after_.get(), memory_.get(), size_, cudaMemcpyDeviceToHost, stream_));
    must(cudaStreamSynchronize(stream_));
  } else {
    std::memcpy(after_.get(), memory_.get(), size_);
  }
  std::ranges::copy(returned_scalars_, after_.get());
}

std::string VectorTrial::stray_write() const {
  std::atomic<bool> same = true;
  parallel_for(size_, 1, [&](Index first, Index last) {
    if (std::memcmp(before_.get() + first, after_.get() + first, last - first) != 0) same = false;
  });
  if (same) return "";
  const Index at = std::mismatch(before_.get(), before_.get() + size_, after_.get()).first - before_.get();
  const Slot slot = *std::ranges::find_if(
      test_.call.routine->slots, [&](Slot one) { return at >= regions_[one].begin && at < regions_[one].end; });
  return fmt::format("a stray write at byte {} of {}", at - regions_[slot].origin, name_of(slot));
}

testing::AssertionResult VectorTrial::is_right() {
  download();
  const Snapshot before = snapshot(before_.get());
  const Snapshot after = snapshot(after_.get());
  std::string fault;
  if (!does_nothing(test_, before)) {
    fault = wrong_output(test_, before, after);
    // With the outputs put back, nothing may differ.
    for (const Slot slot : call().routine->slots) {
      if (!call().routine->writes(slot)) continue;
      for_each_run(after[slot], 1, [&](Index j, Index first, Index end) {
        const Index run = is_matrix(slot) || after[slot].stride == 1 ? end - first : 1;
        for (Index i = first; i < end; i += run) {
          std::memcpy(after[slot].address(i, j), before[slot].address(i, j), run * size_of(after[slot].type));
        }
      });
    }
  }
  if (fault.empty()) fault = stray_write();
  return fault.empty() ? testing::AssertionSuccess() : testing::AssertionFailure() << describe(test_) << ": " << fault;
}

bool VectorTrial::is_untouched() {
  download();
  return stray_write().empty();
}

std::size_t VectorTrial::fingerprint() {
  download();
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(after_.get()), static_cast<std::size_t>(size_)});
}

testing::AssertionResult passes(cublasHandle_t handle, bool on_gpu, std::span<const VectorCase> cases) {
  // Their memory is kept from test to test, as pinning it takes longer than most cases.
  static std::array trials{VectorTrial(false), VectorTrial(true)};
  VectorTrial& trial = trials.at(on_gpu ? 1 : 0);
  if (cases.empty()) return testing::AssertionFailure() << "there are no cases";
  int faults = 0;
  std::string lines;
  for (const VectorCase& test : cases) {
    std::string fault;
    try {
      trial.prepare(test);
      const bool served = trial.run(handle) == CUBLAS_STATUS_SUCCESS;
      fault = served ? trial.is_right().message() : describe(test) + ": " + blasaltGetLastErrorMessage();
    } catch (const std::runtime_error& error) {
      return testing::AssertionFailure() << lines << '\n' << describe(test) << ": " << error.what();
    }
    if (!fault.empty() && ++faults <= kMostFaults) lines += '\n' + fault;
  }
  if (faults == 0) return testing::AssertionSuccess();
  return testing::AssertionFailure() << faults << " of " << cases.size() << " cases are wrong:" << lines;
}

}  // namespace blasalt::test
