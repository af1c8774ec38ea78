// Checks that many routines make, and the one way in which they fail.
#pragma once

#include <fmt/format.h>

#include <string>
#include <utility>

#include "blasalt/detail/operand.hpp"
#include "blasalt/error.hpp"
#include "blasalt/flags.hpp"

namespace blasalt::detail {

/// Throws InvalidArgument with the message "routine: what".
template <class... Args>
[[noreturn]] void refuse(const char* routine, fmt::format_string<Args...> what, Args&&... args) {
  throw InvalidArgument(fmt::format("{}: {}", routine, fmt::format(what, std::forward<Args>(args)...)));
}

inline void check_size(const char* routine, const char* name, Index size) {
  if (size < 0) refuse(routine, "{} is {}, but must not be negative", name, size);
}

inline void check_uplo(const char* routine, Uplo uplo) {
  if (uplo != Lower && uplo != Upper) refuse(routine, "uplo is {}, but must be Lower or Upper", static_cast<int>(uplo));
}

inline void check_diag(const char* routine, Diag diag) {
  if (diag != Diag::NonUnit && diag != Diag::Unit) {
    refuse(routine, "diag is {}, but must be NonUnit or Unit", static_cast<int>(diag));
  }
}

/// "3 x 4", or "5 matrices of 3 x 4".
std::string shape_of(const Operand& operand);

/// Refuses an operand that is not in `memory`, or has entries but a null pointer.
void check_reachable(const char* routine, const char* name, const Operand& operand, Memory memory);

}  // namespace blasalt::detail
