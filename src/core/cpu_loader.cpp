// OpenBLAS is loaded late and privately, so that it never captures the BLAS calls of the program around us.
#include <dlfcn.h>
#include <fmt/format.h>

#include "blasalt/error.hpp"
#include "core/backend.hpp"
#include "cpu/entry.hpp"

namespace blasalt::detail {
namespace {

using Factory = decltype(&blasalt_new_cpu_backend);

/// The library lies beside this one, and is never closed: its code serves every CPU context.
Factory load_factory() {
  void* library = dlopen("libblasalt_cpu.so", RTLD_NOW | RTLD_LOCAL);
  void* factory = library == nullptr ? nullptr : dlsym(library, "blasalt_new_cpu_backend");
  if (factory == nullptr) {
    throw DeviceUnavailable(fmt::format("Context: the CPU needs libblasalt_cpu.so and OpenBLAS: {}", dlerror()));
  }
  return reinterpret_cast<Factory>(factory);
}

}  // namespace

std::unique_ptr<Backend> make_cpu_backend() {
  static const Factory factory = load_factory();
  return std::unique_ptr<Backend>(factory());
}

}  // namespace blasalt::detail
