// A product to test, as plain data.
#pragma once

#include <array>
#include <complex>
#include <cstdint>
#include <string>

#include "blasalt/types.hpp"

namespace blasalt::test {

/// Holds a number of any element type. A real type ignores the imaginary part.
using Value = std::complex<double>;

inline constexpr std::array kTypes{ElementType::Float16, ElementType::Float32, ElementType::Float64,
                                   ElementType::Complex32, ElementType::Complex64};
inline constexpr std::array kOps{Op::N, Op::T, Op::C};

/// General scalars that every type holds exactly.
inline constexpr Value kAlpha{0.75, 0.5};
inline constexpr Value kBeta{-1.25, 0.25};

/// What A and B hold. A line is a row of A or a column of B. Half gets narrower ranges than those given here.
enum class Fill : std::uint8_t {
  Signed,         ///< uniform in (-1, 1); the rest are variations of this
  Positive,       ///< nothing cancels, so a biased rounding adds up
  WideRange,      ///< each entry scaled by up to 2^20 or 2^-20
  ScaledLines,    ///< each line scaled by up to 2^40 or 2^-40
  ScaledInner,    ///< such scales along k, which cancel between A and B
  Huge,           ///< A reaches the largest finite values
  Subnormal,      ///< A is subnormal, but the result is not
  Underflow,      ///< the result is subnormal, but A and B are not
  Sparse,         ///< about two entries in a row of A
  Triangular,     ///< A lower, B upper
  ZeroLines,      ///< every third line is zero
  AwkwardLine,    ///< one line on each side has a huge entry that meets only zeros
  TinyImaginary,  ///< imaginary parts scaled by 2^-50
  NonFinite,      ///< an Inf in A and a NaN in B
  Permutation,    ///< each row of A selects a row of B; exact if alpha = 1 and beta = 0
  Integers,       ///< small ones; likewise exact
};

enum class BatchOrder : std::uint8_t { Forward, Backward, Shared };

/// How an operand lies in memory. Distances count elements. The default is tight, column-major and aligned.
struct Layout {
  Op op = Op::N;              ///< the operand is op(X), and the rest describes X
  Index padding = 0;          ///< added to the leading dimension,
  Index ld_multiple = 1;      ///< which is then rounded up to a multiple of this
  Index shift = 0;            ///< from a 256-byte boundary
  bool real_aligned = false;  ///< a complex operand starts half an element later
  Index batch_gap = 0;        ///< between matrices
  BatchOrder order = BatchOrder::Forward;
  // Only views can express these three.
  Index step = 1;           ///< from one row to the next; may be negative
  bool reversed = false;    ///< columns run backwards
  bool conjugated = false;  ///< on top of op
};

struct Case {
  ElementType type = ElementType::Float32;
  Index m = 0;
  Index n = 0;
  Index k = 0;
  Index count = 1;
  bool pointer_arrays = false;
  Layout a{};
  Layout b{};
  Layout c{};
  Value alpha = 1;  ///< rounded to the type, as beta is
  Value beta = 0;
  bool scalars_by_address = false;
  Fill fill = Fill::Signed;
  std::uint64_t seed = 0;
  const char* engine = nullptr;  ///< if the device has this engine, explain() must name it
};

/// H, S, D, C or Z.
char letter_of(ElementType type);

/// One line that gives whatever differs from the defaults.
std::string describe(const Case& test);

}  // namespace blasalt::test
