#pragma once

#include <functional>

#include "blasalt/types.hpp"

namespace blasalt::test {

/// Calls body(first, last) on ranges that cover [0, count), in threads if there are enough items of `cost` operations.
/// A loop inside a threaded one runs in its caller's thread. The body must not throw.
void parallel_for(Index count, Index cost, const std::function<void(Index, Index)>& body);

}  // namespace blasalt::test
