// The strides that back ends are shown.
#pragma once

#include <algorithm>

#include "blasalt/detail/operand.hpp"

namespace blasalt::ops {

/// A stride along an axis of one entry means nothing, so it is free to say which axis is contiguous.
constexpr detail::Operand with_plain_strides(detail::Operand operand) {
  if (operand.rows == 1 && operand.cols == 1) operand.col_stride = 1;
  if (operand.rows == 1) operand.row_stride = operand.col_stride == 1 ? std::max<Index>(operand.cols, 1) : 1;
  if (operand.cols == 1) operand.col_stride = operand.row_stride == 1 ? std::max<Index>(operand.rows, 1) : 1;
  if (operand.count == 1) operand.batch_stride = 0;
  return operand;
}

}  // namespace blasalt::ops
