#include "cpu/multiply.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/elements.hpp"
#include "cpu/cblas.hpp"
#include "cpu/memory.hpp"
#include "cpu/numbers.hpp"
#include "cpu/staging.hpp"

namespace blasalt::cpu {
namespace {

using detail::Operand;
using detail::Product;

/// C = beta C, where beta = 0 leaves C unread. Some of OpenBLAS's kernels would read A and B even with alpha = 0.
template <class T>
void scale(const Operand& c, Working<T> beta) {
  if (beta == Working<T>(1)) return;
  const bool clears = beta == Working<T>(0);
  for (Index index = 0; index < c.count; ++index) {
    T* matrix = c.origin<T>(index);
    for (Index j = 0; j < c.cols; ++j) {
      for (Index i = 0; i < c.rows; ++i) {
        T& entry = matrix[i * c.row_stride + j * c.col_stride];
        entry = static_cast<T>(clears ? Working<T>(0) : beta * static_cast<Working<T>>(entry));
      }
    }
  }
}

/// Operands that OpenBLAS can take are one block each. A block of C stays in the working type until its sum is whole.
template <class T>
void multiply_blocks(const Product& product, Working<T> alpha, Working<T> beta) {
  // One allocation, which malloc keeps for the next call. Three would go back to the system and be paged in again.
  const Index b_start = staged_entries(product.a, Role::Input);
  const Index c_start = b_start + staged_entries(product.b, Role::Input);
  const auto scratch = make_scratch<Working<T>>("multiply", c_start + staged_entries(product.c, Role::Output));
  const Stage<T> a(product.a, Role::Input, scratch.get());
  const Stage<T> b(product.b, Role::Input, scratch.get() + b_start);
  const Stage<T> c(product.c, Role::Output, scratch.get() + c_start);
  const Index m_step = std::min(a.block_size(), c.block_size());
  const Index n_step = std::min(b.block_size(), c.block_size());
  const Index k_step = std::min(a.block_size(), b.block_size());

  const auto multiply_block = [&](Index index, Index i, Index j) {
    const Index m = std::min(m_step, product.m() - i);
    const Index n = std::min(n_step, product.n() - j);
    const Operand output = product.c.matrices(index, 1).block(i, j, m, n);
    const auto sum = beta == Working<T>(0) ? c.place(output) : c.load(output);
    for (Index l = 0; l < product.k(); l += k_step) {
      const Index k = std::min(k_step, product.k() - l);
      gemm(m, n, k, alpha, a.load(product.a.matrices(index, 1).block(i, l, m, k)),
           b.load(product.b.matrices(index, 1).block(l, j, k, n)), l == 0 ? beta : Working<T>(1), sum);
    }
    c.store(output);
  };

  for (Index index = 0; index < product.count(); ++index) {
    for (Index j = 0; j < product.n(); j += n_step) {
      for (Index i = 0; i < product.m(); i += m_step) multiply_block(index, i, j);
    }
  }
}

}  // namespace

void multiply(const Product& product) {
  detail::visit_host_type(product.c.type, [&]<class T>(std::type_identity<T>) {
    const Working<T> alpha = product.k() == 0 ? Working<T>(0) : value_of<T>(product.alpha);
    const Working<T> beta = value_of<T>(product.beta);
    if (alpha == Working<T>(0)) {
      scale<T>(product.c, beta);
    } else {
      multiply_blocks<T>(product, alpha, beta);
    }
  });
}

std::string describe(const Product& product) {
  if (product.k() == 0) return "C is only scaled";
  if (product.c.type == ElementType::Float16) return fmt::format("in float, on blocks of {0} x {0}", kStagedSize);
  const auto copies = [](const Operand& operand, Role role) { return needs_copy(operand, role) ? 1 : 0; };
  const int copied = copies(product.a, Role::Input) + copies(product.b, Role::Input) + copies(product.c, Role::Output);
  if (copied == 0) return "on the operands where they lie";
  return fmt::format("with {0} of the operands copied in blocks of {1} x {1}", copied, kStagedSize);
}

}  // namespace blasalt::cpu
