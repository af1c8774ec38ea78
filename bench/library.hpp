// Shared libraries that are opened at run time, so that the benchmark starts without them.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "bench/catalogue.hpp"

namespace blasalt::bench {

/// A routine with its arguments bound.
using Call = std::function<void()>;

/// Opened privately, so that two libraries may export the same names, and never closed.
class Library {
 public:
  /// These two throw std::runtime_error with the loader's message.
  explicit Library(const char* file);

  /// Searches the library, and those that it needs.
  template <class Signature>
  [[nodiscard]] Signature* find(const std::string& name) const {
    return reinterpret_cast<Signature*>(address_of(name));
  }

  [[nodiscard]] void* address_of(const std::string& name) const;
  /// Null where those two throw.
  [[nodiscard]] void* address_if_any(const std::string& name) const;

 private:
  void* library_;
};

/// A library with cuBLAS's C interface, NVIDIA's or ours, and one handle of it.
class CublasLibrary {
 public:
  /// `create` names the function that makes the handle.
  CublasLibrary(const char* file, const char* create);

  /// cublas<routine>(handle, args...), whose failure is a std::runtime_error. Each argument must have its parameter's
  /// size and kind, as nothing converts it.
  template <class... Args>
  [[nodiscard]] Call bind(const std::string& routine, Args... args) const {
    const std::string name = "cublas" + routine;
    return [name, function = library_.find<int(void*, Args...)>(name), handle = handle_.get(), args...] {
      check(name.c_str(), function(handle, args...));
    };
  }

  [[nodiscard]] Call bind(const catalogue::Invocation& call) const;

 private:
  static void check(const char* function, int status);

  Library library_;
  std::unique_ptr<void, int (*)(void*)> handle_;
};

}  // namespace blasalt::bench
