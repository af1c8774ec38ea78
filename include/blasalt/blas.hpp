// BLAS routines with cuBLAS's arguments in cuBLAS's order. Matrices are column-major, in the context's memory.
//
// The element type comes from the pointers. A scalar is a value, or on_device(pointer). A result goes through a host
// pointer, and is ready on return, or through device_pointer(pointer), and is written in stream order.
//
// Entry i of a vector of n entries is x[i * inc], or x[(i + 1 - n) * inc] if inc is negative. Level 1, gemv and dgmm
// also take an increment of 0: such an input repeats one entry, and such an output gets only the last entry's result.
//
// A bad flag, size, increment, leading dimension or pointer throws InvalidArgument, which names it, and nothing is
// written.
#pragma once

#include "blasalt/blas/level1.hpp"   // IWYU pragma: export
#include "blasalt/blas/level2.hpp"   // IWYU pragma: export
#include "blasalt/blas/level3.hpp"   // IWYU pragma: export
#include "blasalt/blas/reshape.hpp"  // IWYU pragma: export
