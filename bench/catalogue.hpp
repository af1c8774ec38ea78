// The routines of levels 1 and 2, and those that reshape a matrix, as data: their names, their parameters, and where
// the entries of their operands lie. The benchmark and the tests are each written once over this table.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include "blasalt/types.hpp"

namespace blasalt::catalogue {

inline constexpr std::string_view kTypeLetters = "HSDCZ";  // in the order of ElementType

/// A parameter. Alpha is also a rotation's sine, and H is rotm's five numbers.
// clang-format off
enum class Slot : std::uint8_t {
  Uplo, Trans, TransB, Diag, Side,  // flags, with cuBLAS's values
  M, N, Kl, Ku, K,                  // sizes
  Lda, Ldb, Ldc, IncX, IncY,        // strides, in the order of their operands
  A, B, C, X, Y,                    // operands
  Alpha, Beta, Cosine, H, Result,   // what the pointer mode governs
};
// clang-format on
inline constexpr std::size_t kSlots = static_cast<std::size_t>(Slot::Result) + 1;

constexpr bool is_flag(Slot slot) { return slot < Slot::M; }
constexpr bool is_size(Slot slot) { return slot >= Slot::M && slot < Slot::Lda; }
constexpr bool is_pointer(Slot slot) { return slot >= Slot::A; }
constexpr bool is_scalar(Slot slot) { return slot >= Slot::Alpha; }
constexpr bool is_operand(Slot slot) { return is_pointer(slot) && !is_scalar(slot); }
constexpr bool is_matrix(Slot slot) { return slot >= Slot::A && slot <= Slot::C; }

/// An operand's leading dimension or increment.
constexpr Slot stride_of(Slot operand) {
  return static_cast<Slot>(static_cast<int>(operand) - static_cast<int>(Slot::A) + static_cast<int>(Slot::Lda));
}

/// "lda", as cuBLAS's header has it.
std::string_view name_of(Slot slot);

/// Fortran's letter for each of a flag's values: "LU" for Uplo.
std::string_view letters_of(Slot flag);

/// Something for each slot.
template <class T>
struct PerSlot {
  std::array<T, kSlots> items{};

  T& operator[](Slot slot) { return items[static_cast<std::size_t>(slot)]; }
  const T& operator[](Slot slot) const { return items[static_cast<std::size_t>(slot)]; }
};

// clang-format off
enum class Action : std::uint8_t {
  Copy, Scale, Add, Swap, Rotate, ModifiedRotate, Dot, Sum, Norm, Largest, Smallest,  // level 1
  Multiply, Solve, Update,                                                            // level 2
  AddMatrices, ScaleMatrix, Repack,                                                   // reshape
};
// clang-format on

enum class Structure : std::uint8_t { General, Symmetric, Hermitian, Triangular };

struct Routine {
  std::string name;
  std::string types;    ///< some of SDCZ
  std::string pattern;  ///< of the Fortran name: @ is the type's letter, and # a complex type's real letter
  Action action;
  Structure structure;
  std::vector<Slot> slots;  ///< in the order that cuBLAS and Fortran share
  bool conjugates = false;  ///< dotc and gerc
  bool real_alpha = false;

  [[nodiscard]] bool has(Slot slot) const { return std::ranges::find(slots, slot) != slots.end(); }
  [[nodiscard]] bool writes(Slot slot) const;
  [[nodiscard]] bool is_level1() const { return action < Action::Multiply; }
  [[nodiscard]] bool is_reshape() const { return action > Action::Update; }
  [[nodiscard]] bool is_band() const { return has(Slot::K) || has(Slot::Kl); }
  [[nodiscard]] bool finds_a_place() const { return action == Action::Largest || action == Action::Smallest; }
  [[nodiscard]] bool has_wide_twin() const { return action != Action::Repack; }
  [[nodiscard]] std::vector<ElementType> element_types() const;
};

/// All but rotg and rotmg, which have no vectors.
const std::vector<Routine>& routines();
/// Throws std::out_of_range if there is none.
const Routine& routine_named(std::string_view name);

/// Where an operand's entries lie, as BLAS defines it. A vector is one column, and so is a scalar.
struct Storage {
  enum class Kind : std::uint8_t { Vector, Full, Band, Packed };

  Kind kind = Kind::Vector;
  ElementType type = ElementType::Float32;
  Index rows = 1;
  Index cols = 1;
  Index below = rows;  ///< how many diagonals are stored on each side
  Index above = cols;
  Index stride = 1;

  [[nodiscard]] Index first_row(Index j) const { return std::max<Index>(j - above, 0); }
  [[nodiscard]] Index end_row(Index j) const { return std::min(j + below + 1, rows); }
  [[nodiscard]] bool stores(Index i, Index j) const { return i - j <= below && j - i <= above; }

  [[nodiscard]] Index offset(Index i, Index j) const {
    if (kind == Kind::Vector) return (stride < 0 ? i + 1 - rows : i) * stride;
    if (kind == Kind::Packed) return i + (above == 0 ? j * (2 * rows - j - 1) : j * (j + 1)) / 2;
    return (kind == Kind::Band ? above + i - j : i) + j * stride;
  }

  /// The least leading dimension that is valid.
  [[nodiscard]] Index least_ld() const { return kind == Kind::Band ? below + above + 1 : std::max<Index>(rows, 1); }
  /// The elements from the operand's address to its end.
  [[nodiscard]] Index extent() const;
  /// How many entries are stored.
  [[nodiscard]] Index entries() const;
};

/// Every argument is an integer or an address. The 64-bit Linux ABIs pass each in a word of its own, and let a function
/// ignore those beyond its last. So one function type serves for all routines.
using Words = std::array<std::int64_t, 14>;
std::int64_t word_of(const void* address);

template <class Returned>
Returned call_with(void* function, const Words& words) {
  return [&]<std::size_t... kAt>(std::index_sequence<kAt...>) {
    return reinterpret_cast<Returned (*)(std::tuple_element_t<kAt, Words>...)>(function)(words[kAt]...);
  }(std::make_index_sequence<std::tuple_size_v<Words>>());
}

/// A routine in one type, with its arguments.
struct Invocation : PerSlot<std::int64_t> {
  Invocation(const Routine& of, ElementType in) : routine(&of), type(in) {}

  const Routine* routine;
  ElementType type;
  bool wide = false;  ///< the _64 twin

  /// "dznrm2".
  [[nodiscard]] std::string fortran_name() const;
  /// "cublasDznrm2_v2_64".
  [[nodiscard]] std::string c_name() const;
  [[nodiscard]] Words c_arguments(void* handle) const;
  /// Of an operand or a scalar. A place, as a result, lies like a real number of its width.
  [[nodiscard]] Storage storage(Slot slot) const;
};

}  // namespace blasalt::catalogue
