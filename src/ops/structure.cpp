#include "blasalt/structure.hpp"

#include "core/arguments.hpp"
#include "core/storage.hpp"

namespace blasalt::detail {

AnyStructured band(const Operand& matrix, Index below, Index above) {
  check_size("band", "below", below);
  check_size("band", "above", above);
  return {narrowed(Structured::general(matrix), below, above), matrix};
}

AnyStructured band_storage(const Operand& storage, Index rows, Index above) {
  const char* const routine = "band_storage";
  check_size(routine, "rows", rows);
  check_size(routine, "above", above);
  if (above >= storage.rows) {
    refuse(routine, "the storage is {}, but must hold the main diagonal and {} above it", shape_of(storage), above);
  }
  return {in_band_storage(storage, rows, above), storage};
}

void check_packed(const Operand& storage, Index order) {
  const char* const routine = "packed";
  check_extent(routine, "the matrix", {.rows = order, .cols = order, .type = storage.type});
  if (const Index size = order * (order + 1) / 2; storage.rows != size) {
    refuse(routine, "the vector has {} entries, but a triangle of order {} has {}", storage.rows, order, size);
  }
  if (storage.rows > 1 && storage.row_stride != 1) {
    refuse(routine, "the vector's stride is {}, but must be 1", storage.row_stride);
  }
}

AnyStructured packed(const Operand& storage, Index order, Uplo uplo) {
  return {in_packed_storage(storage, order, uplo), storage};
}

AnyStructured triangle(Structure structure, const AnyStructured& square, Uplo uplo, Diag diag) {
  const bool triangular = structure == Structure::Triangular;
  const char* const routine = triangular ? "triangular" : structure == Structure::Symmetric ? "symmetric" : "hermitian";
  check_uplo(routine, uplo);
  check_diag(routine, diag);
  const Operand& entries = square.matrix.entries;
  if (entries.rows != entries.cols) refuse(routine, "the matrix is {}, but must be square", shape_of(entries));

  Structured matrix = triangle_of(square.matrix, uplo);
  matrix.unit_diagonal = diag == Diag::Unit;
  if (!triangular) {
    matrix.mirror =
        structure == Structure::Hermitian && is_complex(entries.type) ? Mirror::Hermitian : Mirror::Symmetric;
  }
  return {matrix, square.storage};
}

}  // namespace blasalt::detail
