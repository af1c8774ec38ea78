#include "bench/catalogue.hpp"

#include <cctype>
#include <sstream>
#include <stdexcept>

namespace blasalt::catalogue {
namespace {

constexpr std::array<std::string_view, kSlots> kSlotNames{
    "uplo", "trans", "transb", "diag", "side", "m", "n", "kl",    "ku",   "k", "lda",   "ldb",   "ldc",
    "incx", "incy",  "A",      "B",    "C",    "x", "y", "alpha", "beta", "c", "param", "result"};
constexpr Index kModifiedRotationSize = 5;

enum class Trait : std::uint8_t { None, Conjugates, RealAlpha };

struct Row {
  const char* name;
  const char* types;
  Action action;
  Structure structure;
  const char* parameters;
  Trait trait = Trait::None;
  const char* pattern = nullptr;  ///< unless it is the type's letter and then the name
};

std::vector<Row> rows() {
  using enum Action;
  using enum Structure;
  using enum Trait;
  return {
      {"copy", "SDCZ", Copy, General, "n x incx y incy"},
      {"swap", "SDCZ", Swap, General, "n x incx y incy"},
      {"scal", "SDCZ", Scale, General, "n alpha x incx"},
      {"scal_real", "CZ", Scale, General, "n alpha x incx", RealAlpha, "@#scal"},
      {"axpy", "SDCZ", Add, General, "n alpha x incx y incy"},
      {"rot", "SDCZ", Rotate, General, "n x incx y incy c alpha"},
      {"rot_real", "CZ", Rotate, General, "n x incx y incy c alpha", RealAlpha, "@#rot"},
      {"rotm", "SD", ModifiedRotate, General, "n x incx y incy param"},
      {"dot", "SD", Dot, General, "n x incx y incy result"},
      {"dotc", "CZ", Dot, General, "n x incx y incy result", Conjugates},
      {"dotu", "CZ", Dot, General, "n x incx y incy result"},
      {"asum", "SDCZ", Sum, General, "n x incx result", None, "#@asum"},
      {"nrm2", "SDCZ", Norm, General, "n x incx result", None, "#@nrm2"},
      {"iamax", "SDCZ", Largest, General, "n x incx result", None, "i@amax"},
      {"iamin", "SDCZ", Smallest, General, "n x incx result", None, "i@amin"},

      {"gemv", "SDCZ", Multiply, General, "trans m n alpha A lda x incx beta y incy"},
      {"gbmv", "SDCZ", Multiply, General, "trans m n kl ku alpha A lda x incx beta y incy"},
      {"symv", "SDCZ", Multiply, Symmetric, "uplo n alpha A lda x incx beta y incy"},
      {"sbmv", "SD", Multiply, Symmetric, "uplo n k alpha A lda x incx beta y incy"},
      {"spmv", "SD", Multiply, Symmetric, "uplo n alpha A x incx beta y incy"},
      {"hemv", "CZ", Multiply, Hermitian, "uplo n alpha A lda x incx beta y incy"},
      {"hbmv", "CZ", Multiply, Hermitian, "uplo n k alpha A lda x incx beta y incy"},
      {"hpmv", "CZ", Multiply, Hermitian, "uplo n alpha A x incx beta y incy"},
      {"trmv", "SDCZ", Multiply, Triangular, "uplo trans diag n A lda x incx"},
      {"tbmv", "SDCZ", Multiply, Triangular, "uplo trans diag n k A lda x incx"},
      {"tpmv", "SDCZ", Multiply, Triangular, "uplo trans diag n A x incx"},
      {"trsv", "SDCZ", Solve, Triangular, "uplo trans diag n A lda x incx"},
      {"tbsv", "SDCZ", Solve, Triangular, "uplo trans diag n k A lda x incx"},
      {"tpsv", "SDCZ", Solve, Triangular, "uplo trans diag n A x incx"},
      {"ger", "SD", Update, General, "m n alpha x incx y incy A lda"},
      {"gerc", "CZ", Update, General, "m n alpha x incx y incy A lda", Conjugates},
      {"geru", "CZ", Update, General, "m n alpha x incx y incy A lda"},
      {"syr", "SDCZ", Update, Symmetric, "uplo n alpha x incx A lda"},
      {"spr", "SD", Update, Symmetric, "uplo n alpha x incx A"},
      {"syr2", "SDCZ", Update, Symmetric, "uplo n alpha x incx y incy A lda"},
      {"spr2", "SD", Update, Symmetric, "uplo n alpha x incx y incy A"},
      {"her", "CZ", Update, Hermitian, "uplo n alpha x incx A lda", RealAlpha},
      {"hpr", "CZ", Update, Hermitian, "uplo n alpha x incx A", RealAlpha},
      {"her2", "CZ", Update, Hermitian, "uplo n alpha x incx y incy A lda"},
      {"hpr2", "CZ", Update, Hermitian, "uplo n alpha x incx y incy A"},

      {"geam", "SDCZ", AddMatrices, General, "trans transb m n alpha A lda beta B ldb C ldc"},
      {"dgmm", "SDCZ", ScaleMatrix, General, "side m n A lda x incx C ldc"},
      {"tpttr", "SDCZ", Repack, Triangular, "uplo n A C ldc"},
      {"trttp", "SDCZ", Repack, Triangular, "uplo n A lda C"},
  };
}

Routine routine_of(const Row& row) {
  Routine routine{.name = row.name,
                  .types = row.types,
                  .pattern = row.pattern ? row.pattern : std::string("@") + row.name,
                  .action = row.action,
                  .structure = row.structure,
                  .conjugates = row.trait == Trait::Conjugates,
                  .real_alpha = row.trait == Trait::RealAlpha};
  std::istringstream parameters(row.parameters);
  for (std::string name; parameters >> name;) {
    routine.slots.push_back(static_cast<Slot>(std::ranges::find(kSlotNames, name) - kSlotNames.begin()));
  }
  return routine;
}

ElementType real_type(ElementType type) { return is_single(type) ? ElementType::Float32 : ElementType::Float64; }

Storage scalar_storage(const Invocation& call, Slot slot) {
  const Routine& routine = *call.routine;
  if (slot == Slot::Result && routine.finds_a_place()) {
    return {.type = call.wide ? ElementType::Float64 : ElementType::Float32};
  }
  const bool real = slot == Slot::Cosine || (slot == Slot::Alpha && routine.real_alpha) ||
                    (slot == Slot::Result && routine.action != Action::Dot);
  return {.type = real ? real_type(call.type) : call.type, .rows = slot == Slot::H ? kModifiedRotationSize : 1};
}

Storage matrix_storage(const Invocation& call, Slot slot, Index m, Index n) {
  using enum Slot;
  const Routine& routine = *call.routine;
  if (routine.action == Action::AddMatrices && slot != C && call[slot == A ? Trans : TransB] != 0) std::swap(m, n);
  Storage storage{
      .kind = Storage::Kind::Full, .type = call.type, .rows = m, .cols = n, .stride = call[stride_of(slot)]};
  if (!routine.has(stride_of(slot))) storage.kind = Storage::Kind::Packed;
  if (routine.is_band()) {
    storage.kind = Storage::Kind::Band;
    storage.below = call[routine.has(K) ? K : Kl];
    storage.above = call[routine.has(K) ? K : Ku];
  }
  if (routine.has(Uplo)) (call[Uplo] == 0 ? storage.above : storage.below) = 0;
  return storage;
}

}  // namespace

std::string_view name_of(Slot slot) { return kSlotNames.at(static_cast<std::size_t>(slot)); }

std::string_view letters_of(Slot flag) {
  return flag == Slot::Uplo ? "LU" : flag == Slot::Diag ? "NU" : flag == Slot::Side ? "LR" : "NTC";
}

bool Routine::writes(Slot slot) const {
  if (has(Slot::Result)) return slot == Slot::Result;
  if (is_reshape()) return slot == Slot::C;
  if (action == Action::Update) return slot == Slot::A;
  if (action == Action::Swap || action == Action::Rotate || action == Action::ModifiedRotate) return is_operand(slot);
  return slot == (has(Slot::Y) ? Slot::Y : Slot::X);
}

std::vector<ElementType> Routine::element_types() const {
  std::vector<ElementType> all;
  for (const char letter : types) all.push_back(static_cast<ElementType>(kTypeLetters.find(letter)));
  return all;
}

const std::vector<Routine>& routines() {
  static const std::vector<Routine> table = [] {
    std::vector<Routine> all;
    for (const Row& row : rows()) all.push_back(routine_of(row));
    return all;
  }();
  return table;
}

const Routine& routine_named(std::string_view name) {
  return routines().at(std::ranges::find(routines(), name, &Routine::name) - routines().begin());
}

Index Storage::extent() const {
  if (rows <= 0 || cols <= 0) return 0;
  if (kind == Kind::Vector) return (rows - 1) * std::abs(stride) + 1;
  if (kind == Kind::Packed) return rows * (rows + 1) / 2;
  return std::max<Index>((cols - 1) * stride + least_ld(), 0);
}

Index Storage::entries() const {
  Index count = 0;
  for (Index j = 0; j < cols; ++j) count += std::max<Index>(end_row(j) - first_row(j), 0);
  return count;
}

std::int64_t word_of(const void* address) { return reinterpret_cast<std::intptr_t>(address); }

std::string Invocation::fortran_name() const {
  const auto letter = [](ElementType of) {
    return static_cast<char>(std::tolower(kTypeLetters[static_cast<std::size_t>(of)]));
  };
  std::string name;
  for (const char symbol : routine->pattern) {
    if (symbol == '#' && !is_complex(type)) continue;
    name += symbol == '@' ? letter(type) : symbol == '#' ? letter(real_type(type)) : symbol;
  }
  return name;
}

std::string Invocation::c_name() const {
  std::string name = fortran_name();
  name.front() = static_cast<char>(std::toupper(name.front()));
  return "cublas" + name + (routine->is_reshape() ? "" : "_v2") + (wide ? "_64" : "");
}

Words Invocation::c_arguments(void* handle) const {
  Words words{word_of(handle)};
  std::ranges::transform(routine->slots, words.begin() + 1, [&](Slot slot) { return (*this)[slot]; });
  return words;
}

Storage Invocation::storage(Slot slot) const {
  using enum Slot;
  if (is_scalar(slot)) return scalar_storage(*this, slot);
  const Index n = (*this)[N];
  const Index m = routine->has(M) ? (*this)[M] : n;
  if (is_matrix(slot)) return matrix_storage(*this, slot, m, n);

  bool x_spans_a_row = routine->action == Action::Multiply && (*this)[Trans] == 0;
  if (routine->has(Side)) x_spans_a_row = (*this)[Side] != 0;
  return {.type = type, .rows = (slot == X) == x_spans_a_row ? n : m, .stride = (*this)[stride_of(slot)]};
}

}  // namespace blasalt::catalogue
