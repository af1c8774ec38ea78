#include "netlib/adaptor.hpp"

#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <cctype>
#include <cstdio>
#include <cstring>
#include <map>
#include <utility>

#include "bench/catalogue.hpp"

// Only the testers of level 2 define it.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" __attribute__((weak, visibility("default"))) void xerbla_(const char* name, const int* place,
                                                                     std::size_t length);

namespace blasalt::netlib {
namespace {

using catalogue::Invocation;
using catalogue::Slot;

constexpr int kSkipped = 77;
/// Room for one operand of the testers' largest order, 65.
constexpr Index kOperandBytes = Index{1} << 17U;
constexpr Index kStageBytes = 3 * kOperandBytes;
constexpr std::size_t kFortranNameLength = 6;

[[noreturn]] void stop(const char* why, int status = EXIT_FAILURE) {
  std::fprintf(stderr, "%s\n", why);
  std::_Exit(status);
}

void must(cudaError_t error) {
  if (error != cudaSuccess) stop(cudaGetErrorString(error));
}

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

struct Session {
  Session() {
    if ((on_gpu ? cublasCreate(&handle) : blasaltCreateCpu(&handle)) != CUBLAS_STATUS_SUCCESS) {
      stop(blasaltGetLastErrorMessage(), on_gpu ? kSkipped : EXIT_FAILURE);
    }
    for (const catalogue::Routine& routine : catalogue::routines()) {
      for (const ElementType type : routine.element_types()) {
        const Invocation call(routine, type);
        entries.emplace(call.fortran_name(), std::pair(call, dlsym(RTLD_DEFAULT, call.c_name().c_str())));
      }
    }
    if (!on_gpu) return;
    must(cudaMallocHost(&pinned, kStageBytes));
    must(cudaMalloc(&device, kStageBytes));
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() { std::fprintf(stderr, "blasalt answered %d calls on the %s\n", calls, on_gpu ? "gpu" : "cpu"); }

  bool on_gpu = setting("BLASALT_NETLIB_DEVICE") == "gpu";
  std::string spoilt = setting("BLASALT_NETLIB_SPOIL");
  cublasHandle_t handle = nullptr;
  std::map<std::string, std::pair<Invocation, void*>, std::less<>> entries;
  void* pinned = nullptr;
  void* device = nullptr;
  int calls = 0;
};

Session& session() {
  static Session only;
  return only;
}

cublasStatus_t run(void* function, const Invocation& call) {
  return catalogue::call_with<cublasStatus_t>(function, call.c_arguments(handle()));
}

/// All operands go to the GPU in one copy and come back in one, inputs too, so that the tester sees any change to them.
cublasStatus_t run_staged(void* function, Invocation call) {
  struct Staged {
    void* original;
    std::byte* pinned;
    Index bytes;
  };
  const Session& state = session();
  std::vector<Staged> operands;
  Index used = 0;
  for (const Slot slot : call.routine->slots) {
    if (!is_operand(slot)) continue;
    const Staged operand{reinterpret_cast<void*>(call[slot]), static_cast<std::byte*>(state.pinned) + used,
                         call.storage(slot).extent() * size_of(call.type)};
    if (operand.bytes > kOperandBytes) stop("an operand is too large to stage");
    std::memcpy(operand.pinned, operand.original, operand.bytes);
    operands.push_back(operand);
    call[slot] = catalogue::word_of(state.device) + used;
    used += operand.bytes;
  }
  must(cudaMemcpyAsync(state.device, state.pinned, used, cudaMemcpyHostToDevice));
  const cublasStatus_t status = run(function, call);
  must(cudaMemcpy(state.pinned, state.device, used, cudaMemcpyDeviceToHost));
  for (const auto& [original, pinned, bytes] : operands) {
    if (std::memcmp(original, pinned, bytes) != 0) std::memcpy(original, pinned, bytes);  // an input may be a constant
  }
  return status;
}

/// The library's messages start as "gbmv: lda is 0".
void report_refusal(const Invocation& call) {
  const std::string_view message = blasaltGetLastErrorMessage();
  const std::vector<Slot>& slots = call.routine->slots;
  const auto named = std::ranges::find_if(slots, [&](Slot slot) {
    return message.find(": " + std::string(slot == Slot::Trans ? "op" : name_of(slot)) + " is ") !=
           std::string_view::npos;
  });
  if (named == slots.end() || xerbla_ == nullptr) stop(blasaltGetLastErrorMessage());
  const auto place = static_cast<int>(named - slots.begin() + 1);
  std::string name = call.fortran_name();
  for (char& letter : name) letter = static_cast<char>(std::toupper(letter));
  name.resize(kFortranNameLength, ' ');
  xerbla_(name.data(), &place, name.size());
}

}  // namespace

cublasHandle_t handle() {
  ++session().calls;
  return session().handle;
}

void require(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) stop(blasaltGetLastErrorMessage());
}

void forward(std::string_view name, void* first, std::va_list rest, void* result) {
  const Session& state = session();
  auto [call, function] = state.entries.find(name)->second;
  for (const Slot slot : call.routine->slots) {
    void* const argument = slot == Slot::Result ? result : first ? std::exchange(first, nullptr) : va_arg(rest, void*);
    if (is_flag(slot)) {
      // An unknown letter becomes a value that no flag of cuBLAS has.
      call[slot] = static_cast<Index>(letters_of(slot).find(*static_cast<const char*>(argument)));
    } else {
      call[slot] = is_pointer(slot) ? catalogue::word_of(argument) : *static_cast<const int*>(argument);
    }
  }
  if (name == state.spoilt && call[Slot::N] > 1) --call[Slot::N];
  const cublasStatus_t status = state.on_gpu ? run_staged(function, call) : run(function, call);
  if (status == CUBLAS_STATUS_INVALID_VALUE) {
    report_refusal(call);
  } else {
    require(status);
  }
}

}  // namespace blasalt::netlib
