// The memory behind a Matrix or Vector.
#pragma once

#include <cstddef>

#include "blasalt/context.hpp"
#include "blasalt/detail/operand.hpp"

namespace blasalt::detail {

/// Owns a zeroed, tight, column-major matrix, and keeps its context alive. A moved-from buffer is 0 x 0.
class BLASALT_API Buffer {
 public:
  /// `owner` is the name that error messages start with.
  Buffer(const Context& context, const char* owner, ElementType type, Index rows, Index cols);
  Buffer(Buffer&& other) noexcept;
  Buffer& operator=(Buffer&& other) noexcept;
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer();

  [[nodiscard]] const Operand& operand() const { return operand_; }

  /// The other side is a host matrix of the same shape and type, with any strides.
  void copy_from(const Operand& host);
  void copy_to(const Operand& host) const;

  /// A tight view of `size` host elements in this buffer's shape. Throws unless the size is right.
  [[nodiscard]] Operand shaped_like_this(const char* routine, const void* host, std::size_t size) const;

  void set_diagonal_to_one();

 private:
  Context context_;
  Operand operand_;
};

}  // namespace blasalt::detail
