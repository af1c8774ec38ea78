#include "bench/library.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <stdexcept>

namespace blasalt::bench {
namespace {

void* loaded(void* result) {
  if (result == nullptr) throw std::runtime_error(dlerror());
  return result;
}

}  // namespace

Library::Library(const char* file) : library_(loaded(dlopen(file, RTLD_NOW | RTLD_LOCAL))) {}

void* Library::address_of(const std::string& name) const { return loaded(address_if_any(name)); }

void* Library::address_if_any(const std::string& name) const { return dlsym(library_, name.c_str()); }

CublasLibrary::CublasLibrary(const char* file, const char* create)
    : library_(file), handle_(nullptr, library_.find<int(void*)>("cublasDestroy_v2")) {
  void* handle = nullptr;
  check(create, library_.find<int(void**)>(create)(&handle));
  handle_.reset(handle);
}

Call CublasLibrary::bind(const catalogue::Invocation& call) const {
  const std::string name = call.c_name();
  return [name, function = library_.address_of(name), words = call.c_arguments(handle_.get())] {
    check(name.c_str(), catalogue::call_with<int>(function, words));
  };
}

void CublasLibrary::check(const char* function, int status) {
  if (status != 0) throw std::runtime_error(fmt::format("{} gave the status {}", function, status));
}

}  // namespace blasalt::bench
