#include "bench/vectors.hpp"

#include <cmath>
#include <cstring>
#include <memory>
#include <span>

#include "bench/catalogue.hpp"

namespace blasalt::bench {
namespace {

using catalogue::Action;
using catalogue::Invocation;
using catalogue::Slot;
using catalogue::Storage;
using catalogue::Structure;
using catalogue::word_of;
using enum Slot;  // but Result is the benchmark's own

// No library has a short cut for these, and as a rotation they keep the operands' size from call to call.
constexpr double kSine = 0.6;
constexpr double kCosine = 0.8;
constexpr Index kAlignedElements = 64;

/// A scalar of any type, or rotm's five.
struct alignas(sizeof(cuDoubleComplex)) Numbers {
  /// The rest is zero, so one real number is also a complex one.
  Numbers(ElementType type = ElementType::Float64, const std::vector<double>& reals = {}) {
    const std::vector<float> singles(reals.begin(), reals.end());
    if (is_single(type)) {
      std::ranges::copy(std::as_bytes(std::span(singles)), bytes.begin());
    } else {
      std::ranges::copy(std::as_bytes(std::span(reals)), bytes.begin());
    }
  }

  std::array<std::byte, 6 * sizeof(double)> bytes{};
};

/// What a call's addresses point to on the host.
struct Arguments {
  Invocation call;
  catalogue::PerSlot<Numbers> scalars{};
  catalogue::PerSlot<int> by_reference{};  ///< for Fortran: a size, or a flag's letter
  int place = 0;                           ///< iamax's result; it is compared as a double
  int info = 0;                            ///< LAPACK's last argument

  void publish_place() {
    const double widened = place;
    std::memcpy(scalars[Slot::Result].bytes.data(), &widened, sizeof(widened));
  }
};

Invocation invocation_of(const Case& which) {
  const catalogue::Routine& routine = *which.routine->entry;
  Invocation call(routine, which.type);
  std::size_t flags = 0;
  for (const Slot slot : routine.slots) {
    if (is_flag(slot)) call[slot] = static_cast<Index>(letters_of(slot).find(which.ops.at(flags++)));
  }
  call[M] = which.shape.front();
  call[N] = routine.is_band() ? which.shape.front() : which.shape.back();
  call[K] = call[Kl] = call[Ku] = which.shape.back();
  // With a negative increment, a routine of one vector would do nothing.
  call[IncX] = call[IncY] = routine.is_level1() && !routine.has(Y) ? std::abs(which.increment) : which.increment;
  for (const Slot matrix : {A, B, C}) call[stride_of(matrix)] = call.storage(matrix).least_ld();
  return call;
}

/// A well-conditioned triangle: the diagonal is 1, and the rest of a row has a norm well under that.
void* add_system(const Context& context, Operands& operands, const Storage& a) {
  const auto band = static_cast<double>(std::min(a.below + a.above, a.rows));
  auto* const data = static_cast<std::byte*>(operands.add_random(a.type, a.extent(), 1, 1 / std::sqrt(2 * band + 1)));
  const Index bytes = size_of(a.type);
  const Numbers one(a.type, {1});
  const Index run = a.kind == Storage::Kind::Packed ? 1 : a.rows;  // of evenly spaced entries
  for (Index i = 0; i < a.rows; i += run) {
    fill_spaced(context, data + a.offset(i, i) * bytes, (a.offset(1, 1) - a.offset(0, 0)) * bytes,
                std::span(one.bytes).first(bytes), run);
  }
  return data;
}

void add_operands(const Context& context, Invocation& call, Problem& problem) {
  const catalogue::Routine& routine = *call.routine;
  const bool two_outputs = routine.writes(X) && routine.writes(Y);
  for (const Slot slot : routine.slots) {
    if (!is_operand(slot)) continue;
    const Storage storage = call.storage(slot);
    const Index room = (storage.extent() + kAlignedElements - 1) / kAlignedElements * kAlignedElements;
    if (two_outputs && slot == Y) {
      call[Y] = call[X] + room * size_of(call.type);  // so that both are compared
    } else if (slot == A && routine.action == Action::Solve) {
      call[A] = word_of(add_system(context, problem.operands, storage));
    } else {
      const Index count = two_outputs ? 2 : 1;
      void* const data = problem.operands.add_random(call.type, room, count);
      call[slot] = word_of(data);
      if (routine.writes(slot)) problem.output = {data, call.type, room * count};
    }
    const bool updated = routine.writes(slot) && slot != C && routine.action != Action::Copy;
    problem.elements_moved += static_cast<double>(storage.entries()) * (updated ? 2 : 1);
  }
}

void add_scalars(Arguments& arguments, Problem& problem) {
  Invocation& call = arguments.call;
  arguments.scalars[Alpha] = Numbers(call.type, {kSine});
  arguments.scalars[Beta] = arguments.scalars[Cosine] = Numbers(call.type, {kCosine});
  arguments.scalars[H] = Numbers(call.type, {-1, kCosine, -kSine, kSine, kCosine});
  for (const Slot slot : {Alpha, Beta, Cosine, H, Slot::Result}) call[slot] = word_of(&arguments.scalars[slot]);
  if (!call.routine->has(Slot::Result)) return;
  problem.output = {&arguments.scalars[Slot::Result], call.storage(Slot::Result).type, 1};
  if (!call.routine->finds_a_place()) return;
  call[Slot::Result] = word_of(&arguments.place);
  problem.output.type = ElementType::Float64;
}

void count_arithmetic(const Invocation& call, Problem& problem) {
  const catalogue::Routine& routine = *call.routine;
  const Index n = call.storage(X).rows;
  if (routine.is_level1()) {
    problem.multiply_adds = static_cast<double>(n);
    if (routine.has(Slot::Result) && !routine.finds_a_place()) problem.depth = n;
    return;
  }
  const Storage a = call.storage(A);
  const bool mirrored = routine.structure == Structure::Symmetric || routine.structure == Structure::Hermitian;
  const Index uses = mirrored && routine.has(Y) ? 2 : 1;
  problem.multiply_adds = static_cast<double>(a.entries() * uses);
  if (routine.action == Action::Multiply || routine.action == Action::Solve) {
    problem.depth = std::min((a.below + a.above) * uses + 1, n);
  }
  problem.sums_grow = routine.action != Action::Solve;
}

Call through_c(const CublasLibrary& library, const std::shared_ptr<Arguments>& arguments) {
  const Call call = library.bind(arguments->call);
  return [arguments, call, place = arguments->call.routine->finds_a_place()] {
    call();
    if (place) arguments->publish_place();
  };
}

template <class Returned>
Call keeping_result(void* function, const catalogue::Words& words, const std::shared_ptr<Arguments>& arguments) {
  return [=, result = reinterpret_cast<void*>(arguments->call[Slot::Result]), place = std::same_as<Returned, int>] {
    const auto value = catalogue::call_with<Returned>(function, words);
    std::memcpy(result, &value, sizeof(value));
    if (place) arguments->publish_place();
  };
}

/// By Fortran's names, whose arguments are in cuBLAS's order. Empty if OpenBLAS lacks the routine.
Call through_openblas(const Library& library, const std::shared_ptr<Arguments>& arguments) {
  const Invocation& call = arguments->call;
  const catalogue::Routine& routine = *call.routine;
  void* const function = library.address_if_any(call.fortran_name() + '_');
  if (function == nullptr || routine.action == Action::AddMatrices) return nullptr;  // its geam is another routine
  // Its complex syr2, which is no part of BLAS, is wrong for negative increments.
  if (routine.name == "syr2" && is_complex(call.type) && call[IncX] < 0) return nullptr;

  catalogue::Words words{};
  std::ranges::transform(routine.slots, words.begin(), [&](Slot slot) {
    if (is_pointer(slot)) return call[slot];
    arguments->by_reference[slot] = is_flag(slot) ? letters_of(slot)[call[slot]] : static_cast<int>(call[slot]);
    return word_of(&arguments->by_reference[slot]);
  });
  words[routine.slots.size()] = word_of(&arguments->info);
  if (!routine.has(Slot::Result)) return [function, words, arguments] { catalogue::call_with<void>(function, words); };
  if (routine.finds_a_place()) return keeping_result<int>(function, words, arguments);
  const ElementType type = call.storage(Slot::Result).type;
  if (type == ElementType::Float32) return keeping_result<float>(function, words, arguments);
  if (type == ElementType::Float64) return keeping_result<double>(function, words, arguments);
  if (type == ElementType::Complex32) return keeping_result<cuComplex>(function, words, arguments);
  return keeping_result<cuDoubleComplex>(function, words, arguments);
}

}  // namespace

Problem catalogued(const Bench& bench, const Case& which) {
  const auto arguments = std::make_shared<Arguments>(Arguments{invocation_of(which)});
  Problem problem{.operands = Operands(bench.context()), .engine = {"-", "through the C library"}};
  add_operands(bench.context(), arguments->call, problem);
  add_scalars(*arguments, problem);
  count_arithmetic(arguments->call, problem);
  problem.ours = through_c(bench.c_library(), arguments);
  if (bench.cublas()) problem.rival = through_c(*bench.cublas(), arguments);
  if (bench.openblas()) problem.rival = through_openblas(*bench.openblas(), arguments);
  return problem;
}

}  // namespace blasalt::bench
