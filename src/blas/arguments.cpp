#include "blas/arguments.hpp"

#include "core/storage.hpp"

namespace blasalt::detail {

Structured band_of(const char* routine, const MatrixArgument& argument, Memory memory, Index m, Index n, Index kl,
                   Index ku) {
  if (argument.ld <= kl || argument.ld - kl <= ku) {
    refuse(routine, "lda is {}, but must hold the main diagonal, {} below it and {} above it", argument.ld, kl, ku);
  }
  return in_band_storage(operand_after(Op::N, routine, {"a", "lda"}, argument, memory, kl + ku + 1, n, 1), m, ku);
}

Structured triangle_of(const char* routine, const TriangleArgument& argument, Memory memory) {
  const auto& [storage, uplo, n, k, matrix] = argument;
  check_uplo(routine, uplo);
  check_size(routine, "n", n);
  check_size(routine, "k", k);
  if (storage == TriangleArgument::Storage::Band) {
    return band_of(routine, matrix, memory, n, n, uplo == Lower ? k : 0, uplo == Lower ? 0 : k);
  }
  if (storage == TriangleArgument::Storage::Full) {
    return triangle_of(Structured::general(operand_after(Op::N, routine, {"a", "lda"}, matrix, memory, n, n, 1)), uplo);
  }
  const Operand square{
      .data = const_cast<void*>(matrix.data), .rows = n, .cols = n, .type = matrix.type, .memory = memory};
  check_extent(routine, "ap", square);
  return in_packed_storage(square, n, uplo);
}

}  // namespace blasalt::detail
