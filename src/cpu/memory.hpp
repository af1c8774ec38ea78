// Host memory whose lack is an OutOfMemory.
#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <cstdlib>
#include <memory>

#include "blasalt/error.hpp"

namespace blasalt::cpu {

/// Returns what an allocation of `bytes` gave, unless that is null.
inline void* allocated(const char* routine, void* memory, std::size_t bytes) {
  if (memory == nullptr) throw OutOfMemory(fmt::format("{}: the host cannot allocate {} bytes", routine, bytes));
  return memory;
}

struct Free {
  void operator()(void* memory) const { std::free(memory); }
};

template <class T>
using Scratch = std::unique_ptr<T, Free>;

/// Room for `count` elements, not initialised.
template <class T>
Scratch<T> make_scratch(const char* routine, Index count) {
  if (count == 0) return nullptr;
  const std::size_t bytes = static_cast<std::size_t>(count) * sizeof(T);
  return Scratch<T>(static_cast<T*>(allocated(routine, std::malloc(bytes), bytes)));
}

}  // namespace blasalt::cpu
