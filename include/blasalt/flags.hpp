// The flags that describe a triangle, or a side of a product. Their values are cuBLAS's.
#pragma once

namespace blasalt {

// NOLINTBEGIN(performance-enum-size): they carry whatever int a C caller passes

/// Which triangle of a matrix is stored.
enum class Uplo : int { Lower = 0, Upper = 1 };

/// A unit diagonal is all ones, and is neither read nor written.
enum class Diag : int { NonUnit = 0, Unit = 1 };

enum class Side : int { Left = 0, Right = 1 };

// NOLINTEND(performance-enum-size)

using enum Uplo;

}  // namespace blasalt
