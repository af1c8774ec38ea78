#include "blasalt/detail/buffer.hpp"

#include <utility>
#include <vector>

#include "core/arguments.hpp"
#include "core/backend.hpp"
#include "core/elements.hpp"

namespace blasalt::detail {
namespace {

std::size_t bytes_of(ElementType type, Index elements) { return static_cast<std::size_t>(elements * size_of(type)); }

/// Whether a host matrix is one block of bytes in a buffer's own order.
bool is_tight(const Operand& host) {
  return !host.conjugated && (host.rows == 1 || host.row_stride == 1) &&
         (host.cols == 1 || host.col_stride == host.rows);
}

void check_host_side(const char* routine, const Operand& host, const Operand& own) {
  check_reachable(routine, "the other side", host, Memory::Host);
  if (host.rows != own.rows || host.cols != own.cols) {
    refuse(routine, "the other side is {}, but this array is {}", shape_of(host), shape_of(own));
  }
}

void copy_on_host(const Operand& from, const Operand& to) {
  visit_host_type(from.type, [&]<class T>(std::type_identity<T>) { copy_entries<T>(from, to); });
}

Operand emptied(const Operand& operand) {
  return {.row_stride = 1, .col_stride = 1, .type = operand.type, .memory = operand.memory};
}

}  // namespace

Buffer::Buffer(const Context& context, const char* owner, ElementType type, Index rows, Index cols)
    : context_(context), operand_(tight_like({.rows = rows, .cols = cols, .type = type}, nullptr)) {
  operand_.memory = context.memory();
  check_extent(owner, "the shape", operand_);
  if (!operand_.empty()) operand_.data = context.backend().allocate(bytes_of(type, rows * cols));
}

Buffer::Buffer(Buffer&& other) noexcept
    : context_(other.context_), operand_(std::exchange(other.operand_, emptied(other.operand_))) {}

Buffer& Buffer::operator=(Buffer&& other) noexcept {
  Buffer taken(std::move(other));
  std::swap(context_, taken.context_);
  std::swap(operand_, taken.operand_);
  return *this;
}

Buffer::~Buffer() {
  if (operand_.data != nullptr) context_.backend().deallocate(operand_.data);
}

void Buffer::copy_from(const Operand& host) {
  check_host_side("copy_from", host, operand_);
  if (operand_.empty()) return;
  const std::size_t bytes = bytes_of(host.type, host.rows * host.cols);
  std::vector<std::byte> staging(is_tight(host) ? 0 : bytes);
  if (!staging.empty()) copy_on_host(host, tight_like(host, staging.data()));
  context_.backend().copy(
      {.to = operand_.data, .from = staging.empty() ? address_of(host) : staging.data(), .bytes = bytes});
}

void Buffer::copy_to(const Operand& host) const {
  check_host_side("copy_to", host, operand_);
  if (operand_.empty()) return;
  const std::size_t bytes = bytes_of(host.type, host.rows * host.cols);
  std::vector<std::byte> staging(is_tight(host) ? 0 : bytes);
  context_.backend().copy(
      {.to = staging.empty() ? address_of(host) : staging.data(), .from = operand_.data, .bytes = bytes});
  if (!staging.empty()) copy_on_host(tight_like(host, staging.data()), host);
}

Operand Buffer::shaped_like_this(const char* routine, const void* host, std::size_t size) const {
  if (std::cmp_not_equal(size, operand_.rows * operand_.cols)) {
    refuse(routine, "the other side has {} elements, but this array is {}", size, shape_of(operand_));
  }
  return tight_like(operand_, const_cast<void*>(host));
}

void Buffer::set_diagonal_to_one() {
  if (operand_.empty()) return;
  visit_host_type(operand_.type, [&]<class T>(std::type_identity<T>) {
    const std::vector<T> ones(static_cast<std::size_t>(operand_.rows), T(1));
    context_.backend().copy({.to = operand_.data,
                             .from = ones.data(),
                             .bytes = sizeof(T),
                             .count = ones.size(),
                             .to_pitch = bytes_of(operand_.type, operand_.col_stride + 1)});
  });
}

}  // namespace blasalt::detail
