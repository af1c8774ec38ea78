// Matrices and vectors that own their memory, on the device of the context that made them.
#pragma once

#include <span>
#include <vector>

#include "blasalt/context.hpp"
#include "blasalt/detail/buffer.hpp"
#include "blasalt/view.hpp"

namespace blasalt {

/// A tight, column-major array that can be moved but not copied. Use it under the names Matrix and Vector.
///
/// Copies to and from the host run after the work queued on the context's stream, and have finished on return.
/// They throw InvalidArgument if the other side has another size or is not on the host.
template <Element T, Rank kRank>
class Array {
 public:
  /// A matrix of zeros. Throws InvalidArgument for an impossible size, and OutOfMemory.
  Array(const Context& context, Index rows, Index cols)
    requires(kRank == Rank::Matrix)
      : buffer_(context, "Matrix", element_type_of<T>(), rows, cols) {}

  /// A vector of zeros.
  Array(const Context& context, Index size)
    requires(kRank == Rank::Vector)
      : buffer_(context, "Vector", element_type_of<T>(), size, 1) {}

  static Array identity(const Context& context, Index order)
    requires(kRank == Rank::Matrix)
  {
    Array result(context, order, order);
    result.buffer_.set_diagonal_to_one();
    return result;
  }

  [[nodiscard]] Index rows() const { return buffer_.operand().rows; }
  [[nodiscard]] Index cols() const { return buffer_.operand().cols; }
  [[nodiscard]] Index size() const { return rows() * cols(); }
  /// The leading dimension: max(1, rows).
  [[nodiscard]] Index ld() const { return buffer_.operand().col_stride; }
  [[nodiscard]] T* data() { return static_cast<T*>(buffer_.operand().data); }
  [[nodiscard]] const T* data() const { return static_cast<const T*>(buffer_.operand().data); }

  [[nodiscard]] View<T, kRank> view() { return View<T, kRank>(buffer_.operand()); }
  [[nodiscard]] View<const T, kRank> view() const { return View<const T, kRank>(buffer_.operand()); }

  /// From size() host elements, column after column.
  void copy_from(std::span<const T> host) {
    buffer_.copy_from(buffer_.shaped_like_this("copy_from", host.data(), host.size()));
  }
  /// From a host view of the same shape, in any layout.
  void copy_from(const View<const T, kRank>& host) { buffer_.copy_from(host.operand()); }

  void copy_to(std::span<T> host) const {
    buffer_.copy_to(buffer_.shaped_like_this("copy_to", host.data(), host.size()));
  }
  void copy_to(const View<T, kRank>& host) const { buffer_.copy_to(host.operand()); }

  [[nodiscard]] std::vector<T> to_host() const {
    std::vector<T> host(static_cast<std::size_t>(size()));
    copy_to(host);
    return host;
  }

 private:
  detail::Buffer buffer_;
};

template <Element T>
using Matrix = Array<T, Rank::Matrix>;
template <Element T>
using Vector = Array<T, Rank::Vector>;

}  // namespace blasalt
