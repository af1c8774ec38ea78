#include "cpu/half.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "core/elements.hpp"

namespace blasalt::cpu {
namespace {

using detail::Operand;

#ifdef __x86_64__
constexpr Index kLanes = 8;

[[gnu::target("f16c")]] void convert_lanes(const Half* from, float* to) {
  _mm256_storeu_ps(to, _mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from))));
}

[[gnu::target("f16c")]] void convert_lanes(const float* from, Half* to) {
  _mm_storeu_si128(reinterpret_cast<__m128i*>(to), _mm256_cvtps_ph(_mm256_loadu_ps(from), _MM_FROUND_TO_NEAREST_INT));
}

/// For contiguous columns of at least kLanes entries. A column's last step overlaps the one before it.
template <class To, class From>
[[gnu::target("f16c")]] void convert_columns(const Operand& from, const Operand& to) {
  const Index last = from.rows - kLanes;
  for (Index j = 0; j < from.cols; ++j) {
    const From* source = from.origin<const From>() + j * from.col_stride;
    To* target = to.origin<To>() + j * to.col_stride;
    for (Index i = 0; i < last; i += kLanes) convert_lanes(source + i, target + i);
    convert_lanes(source + last, target + last);
  }
}
#endif

template <class To, class From>
void convert(const Operand& from, const Operand& to) {
#ifdef __x86_64__
  if (from.row_stride == 1 && to.row_stride == 1 && from.rows >= kLanes && __builtin_cpu_supports("f16c")) {
    convert_columns<To, From>(from, to);
    return;
  }
#endif
  detail::copy_entries<To, From>(from, to);
}

}  // namespace

void convert_precision(const Operand& from, const Operand& to) {
  if (from.type == ElementType::Float16) {
    convert<float, Half>(from, to);
  } else {
    convert<Half, float>(from, to);
  }
}

}  // namespace blasalt::cpu
