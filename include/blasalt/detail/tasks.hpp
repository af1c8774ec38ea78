// The operations besides the matrix product, with their element types erased. Back ends take them as they stand here.
//
// A vector is an Operand of one column: entry i is origin<T>()[i * row_stride]. That stride may be negative, or zero in
// an input. An input may be conjugated, and an output never is. The operands of a task have one type, which is not
// Half. A scalar's address is in the context's memory, and holds that type unless a comment says otherwise. A back end
// sees no task whose output is empty, or that the host can tell changes nothing.
#pragma once

#include <cstdint>

#include "blasalt/detail/operand.hpp"
#include "blasalt/detail/structured.hpp"

namespace blasalt::detail {

/// Entry by entry, over vectors of one size.
struct VectorMap {
  enum class Kind : std::uint8_t {
    Copy,            ///< y = x
    Scale,           ///< y = alpha y, multiplying even by 0; there is no x
    Add,             ///< y = alpha x + y; with alpha = 0, x stays unread
    Swap,            ///< (x, y) = (y, x)
    Rotate,          ///< (x, y) = (c x + alpha y, c y - conj(alpha) x)
    ModifiedRotate,  ///< (x, y) = H (x, y), for real types
  };

  Kind kind = Kind::Copy;
  Operand x;
  Operand y;
  AnyScalar alpha;
  bool real_alpha = false;  ///< alpha has the type of an entry's real part, and scales both parts apart
  AnyScalar c;              ///< always of that real type

  /// H as BLAS gives it: flag, h11, h21, h12, h22. Entries that the flag implies stay unread.
  double parameters[5] = {};
  const void* parameters_address = nullptr;  ///< if set, they are there
};

/// One number from vectors of one size. An empty vector gives 0, and is the one empty task that a back end sees.
struct Reduction {
  enum class Kind : std::uint8_t {
    Dot,       ///< the sum of x[i] y[i], in their type
    Sum,       ///< the sum of |re| + |im|, in the real type
    Norm,      ///< the Euclidean norm, in the real type, with no overflow or underflow on the way
    Largest,   ///< the place of the first largest |re| + |im|, counted from 1; NaN is passed over, and all NaN gives 1
    Smallest,  ///< likewise
  };

  Kind kind = Kind::Dot;
  Operand x;
  Operand y;  ///< for Dot
  void* result = nullptr;
  Memory result_memory = Memory::Host;  ///< a result on the host is ready on return
  bool wide_index = true;               ///< a place is an int64_t, and otherwise an int
};

/// BLAS's rotg and rotmg. Every pointer is to one number in `memory`, but for the five of `parameters`.
struct RotationSetup {
  ElementType type = ElementType::Float32;
  Memory memory = Memory::Host;  ///< a back end sees only those on a device
  bool modified = false;
  // rotg
  void* a = nullptr;
  void* b = nullptr;
  void* c = nullptr;
  void* s = nullptr;
  // rotmg
  void* d1 = nullptr;
  void* d2 = nullptr;
  void* x1 = nullptr;
  const void* y1 = nullptr;
  void* parameters = nullptr;
};

/// Adds to the stored entries of A, which is column_major(), general or a mirrored triangle, and not conjugated:
///
///     A += alpha x y^T,   and if `rank_two` also the transpose of that term, conjugated if A is Hermitian.
///
/// So y is conj(x) in a Hermitian update of rank one. A Hermitian diagonal's imaginary parts stay unread and become 0.
/// With alpha = 0, nothing is read or written.
struct RankUpdate {
  Structured a;
  Operand x;
  Operand y;
  AnyScalar alpha;
  bool real_alpha = false;
  bool rank_two = false;
};

/// Entry by entry, into the stored entries of C, which is column_major(). An input may be the very same view as C.
struct MatrixMap {
  enum class Kind : std::uint8_t {
    Copy,  ///< C = A, where both store the same entries, though in any storage; there is no mirror or unit diagonal
    Add,   ///< C = alpha A + beta B, all general; a zero factor leaves its operand unread
    ScaleRows,  ///< C = diag(b) A, for a vector b; both general
    ScaleCols,  ///< C = A diag(b)
  };

  Kind kind = Kind::Copy;
  Structured a;
  Operand b;
  Structured c;
  AnyScalar alpha;
  AnyScalar beta;
};

/// y = alpha A x + beta y. With alpha = 0, A and x stay unread; with beta = 0, y does. A has at least one column.
/// A mirrored A is a column_major() triangle or band, and a Hermitian one's imaginary diagonal stays unread.
struct VectorProduct {
  Structured a;
  Operand x;
  Operand y;
  AnyScalar alpha{.re = 1};
  AnyScalar beta;
  bool in_place = false;  ///< x and y are the same view; then A is triangular, alpha is 1 and beta is 0
};

/// x = A^-1 x, for a triangular A: one of `below` and `above` is 0. A zero on the diagonal gives Inf or NaN.
struct VectorSolve {
  Structured a;
  Operand x;
};

}  // namespace blasalt::detail
