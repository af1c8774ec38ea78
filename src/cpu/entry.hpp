// The one function that libblasalt_cpu.so exports, and that libblasalt.so looks up.
#pragma once

#include "core/backend.hpp"

/// A new CPU back end, which the caller owns.
extern "C" BLASALT_API blasalt::detail::Backend* blasalt_new_cpu_backend();
