// The whole C++ interface.
#pragma once

#include "blasalt/blas.hpp"       // IWYU pragma: export
#include "blasalt/context.hpp"    // IWYU pragma: export
#include "blasalt/entrywise.hpp"  // IWYU pragma: export
#include "blasalt/error.hpp"      // IWYU pragma: export
#include "blasalt/matrix.hpp"     // IWYU pragma: export
#include "blasalt/multiply.hpp"   // IWYU pragma: export
#include "blasalt/reduce.hpp"     // IWYU pragma: export
#include "blasalt/solve.hpp"      // IWYU pragma: export
#include "blasalt/structure.hpp"  // IWYU pragma: export
#include "blasalt/update.hpp"     // IWYU pragma: export
#include "blasalt/view.hpp"       // IWYU pragma: export
