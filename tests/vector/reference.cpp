#include "vector/reference.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <limits>
#include <mutex>

#include "support/parallel.hpp"

namespace blasalt::test {
namespace {

using enum Slot;
using Wide = std::complex<long double>;

/// Roundoffs allowed in a short expression, and in a sum of any length whose terms have random signs.
constexpr double kShortRoundoffs = 6;
constexpr double kSumRoundoffs = 16;
/// Judging a term takes about as long as this many operations.
constexpr Index kTermCost = 16;

template <class T>
T bits_at(const std::byte* address) {
  T value;
  std::memcpy(&value, address, sizeof(T));
  return value;
}

/// This is the inner loop of every reference, and so is inline where load() is not.
inline Value at(const Stored& operand, Index i = 0, Index j = 0) {
  const std::byte* address = operand.address(i, j);
  if (operand.type == ElementType::Float32) return bits_at<float>(address);
  if (operand.type == ElementType::Float64) return bits_at<double>(address);
  if (operand.type == ElementType::Complex32) return bits_at<std::complex<float>>(address);
  return bits_at<Value>(address);
}

double magnitude(Value value) { return std::abs(value.real()) + std::abs(value.imag()); }

/// A sum of products, and of their magnitudes.
struct Sum {
  Wide value = 0;
  double magnitudes = 0;
  double terms = 0;

  Sum& add(Value a, Value b = 1) {
    value += Wide(a) * Wide(b);
    magnitudes += magnitude(a) * magnitude(b);
    ++terms;
    return *this;
  }

  /// A zero factor leaves the other unread.
  Sum& add_scaled(Value factor, const Sum& other) {
    if (factor == 0.0) return *this;
    value += Wide(factor) * other.value;
    magnitudes += magnitude(factor) * other.magnitudes;
    terms += other.terms;
    return *this;
  }
};

Sum term(Value a, Value b = 1) { return Sum().add(a, b); }

class Reference {
 public:
  Reference(const VectorCase& test, const Snapshot& before)
      : test_(test),
        call_(test.call),
        routine_(*call_.routine),
        old_(before),
        hermitian_(routine_.structure == Structure::Hermitian),
        mirrored_(hermitian_ || routine_.structure == Structure::Symmetric),
        has_y_(routine_.has(Y)),
        alpha_(routine_.has(Alpha) ? at(before[Alpha]) : 1),
        beta_(routine_.has(Beta) ? at(before[Beta]) : 0) {}

  /// Entry (i, j) of an output.
  [[nodiscard]] Sum entry(Slot output, Index i, Index j) const {
    switch (routine_.action) {
      case Action::Copy:
      case Action::Swap:
        return term(at(old_[output == X ? Y : X], i));
      case Action::Scale:
        return term(alpha_, x(i));
      case Action::Add:
        return term(y(i)).add(alpha_, x(i));
      case Action::Rotate:
        if (output == X) return term(at(old_[Cosine]), x(i)).add(alpha_, y(i));
        return term(at(old_[Cosine]), y(i)).add(-std::conj(alpha_), x(i));
      case Action::ModifiedRotate:
        return term(h(output == X ? 0 : 1, 0), x(i)).add(h(output == X ? 0 : 1, 1), y(i));
      case Action::Multiply:
        return Sum().add_scaled(alpha_, row_times(i, old_[X])).add_scaled(beta_, term(at(old_[output], i)));
      case Action::Update:
        return updated(i, j);
      case Action::AddMatrices:
        return Sum().add_scaled(alpha_, term(op(A, Trans, i, j))).add_scaled(beta_, term(op(B, TransB, i, j)));
      case Action::ScaleMatrix:
        return term(at(old_[A], i, j), x(call_[Side] == 0 ? i : j));
      case Action::Repack:
        return term(at(old_[A], i, j));
      default:
        return reduced();
    }
  }

  /// Row i of op(A) times a vector.
  [[nodiscard]] Sum row_times(Index i, const Stored& vector) const {
    Sum sum;
    if (alpha_ == 0.0) return sum;
    const Stored& a = old_[A];
    const bool transposed = call_[Trans] != 0;
    const Index left = mirrored_ ? a.below + a.above : transposed ? a.above : a.below;
    const Index right = mirrored_ ? a.below + a.above : transposed ? a.below : a.above;
    for (Index j = std::max<Index>(i - left, 0); j < std::min(i + right + 1, vector.rows); ++j) {
      sum.add(op(A, Trans, i, j), at(vector, j));
    }
    return sum;
  }

  /// The first place of the largest or smallest magnitude, as the type rounds it.
  [[nodiscard]] Index place() const {
    Index best = 0;
    double record = 0;
    for (Index i = 0; i < length(); ++i) {
      const double size = is_single(call_.type) ? static_cast<float>(magnitude(x(i))) : magnitude(x(i));
      if (best != 0 && !(routine_.action == Action::Largest ? size > record : size < record)) continue;
      best = i + 1;
      record = size;
    }
    return best;
  }

  [[nodiscard]] double tolerance(const Sum& sum) const {
    const Action action = routine_.action;
    if (action == Action::Copy || action == Action::Swap || action == Action::Repack) return 0;
    if (test_.integers && action != Action::Norm) return 0;
    double roundoffs = std::min(kShortRoundoffs + sum.terms, kSumRoundoffs);
    if (!test_.integers && (action == Action::Sum || action == Action::Norm || action == Action::Solve)) {
      roundoffs += std::sqrt(sum.terms);
    }
    const double epsilon =
        is_single(call_.type) ? std::numeric_limits<float>::epsilon() : std::numeric_limits<double>::epsilon();
    // A solution's entries are about 1, and one that happens to be tiny still inherits its neighbours' errors.
    return roundoffs * epsilon / 2 * (sum.magnitudes + (action == Action::Solve ? 1 : 0));
  }

 private:
  [[nodiscard]] Value x(Index i) const { return at(old_[X], i); }
  [[nodiscard]] Value y(Index i) const { return at(old_[Y], i); }
  [[nodiscard]] Index length() const { return has_y_ || call_[IncX] > 0 ? call_[N] : 0; }

  [[nodiscard]] Value h(Index i, Index j) const {
    if (test_.rotm_flag == 0 && i == j) return 1;
    if (test_.rotm_flag == 1 && i != j) return i == 0 ? 1 : -1;
    return at(old_[H], 1 + i + 2 * j);
  }

  /// Entry (i, j) of the matrix that is meant. It must be stored, or mirror one that is.
  [[nodiscard]] Value meant(const Stored& matrix, Index i, Index j) const {
    if (i == j && call_[Diag] != 0) return 1;
    if (i == j && hermitian_) return at(matrix, i, i).real();
    if (matrix.stores(i, j)) return at(matrix, i, j);
    return hermitian_ ? std::conj(at(matrix, j, i)) : at(matrix, j, i);
  }

  [[nodiscard]] Value op(Slot matrix, Slot flag, Index i, Index j) const {
    const auto operation = static_cast<Op>(call_[flag]);
    const Value value = operation == Op::N ? meant(old_[matrix], i, j) : meant(old_[matrix], j, i);
    return operation == Op::C ? std::conj(value) : value;
  }

  [[nodiscard]] Sum updated(Index i, Index j) const {
    const auto bar = [&](Value value) { return hermitian_ || routine_.conjugates ? std::conj(value) : value; };
    Sum sum = term(meant(old_[A], i, j)).add_scaled(alpha_, term(x(i), bar(has_y_ ? y(j) : x(j))));
    if (mirrored_ && has_y_) sum.add_scaled(bar(alpha_), term(y(i), bar(x(j))));
    return sum;
  }

  [[nodiscard]] Sum reduced() const {
    Sum sum;
    for (Index i = 0; i < length(); ++i) {
      if (routine_.action == Action::Dot) sum.add(routine_.conjugates ? std::conj(x(i)) : x(i), y(i));
      if (routine_.action == Action::Sum) sum.add(std::abs(x(i).real())).add(std::abs(x(i).imag()));
      if (routine_.action == Action::Norm) sum.add(std::conj(x(i)), x(i));
    }
    if (routine_.action != Action::Norm) return sum;
    const long double norm = std::sqrt(sum.value.real());
    return {.value = norm, .magnitudes = static_cast<double>(norm), .terms = sum.terms};
  }

  const VectorCase& test_;
  const Invocation& call_;
  const Routine& routine_;
  const Snapshot& old_;
  bool hermitian_;
  bool mirrored_;
  bool has_y_;
  Value alpha_;
  Value beta_;
};

std::string text_of(Value value) {
  return value.imag() == 0 ? fmt::format("{}", value.real()) : fmt::format("{}{:+}i", value.real(), value.imag());
}

std::string wrong_entry_of(Slot output, const VectorCase& test, const Snapshot& before, const Snapshot& after) {
  const Reference reference(test, before);
  const Routine& routine = *test.call.routine;
  const bool solve = routine.action == Action::Solve;
  const Index terms =
      solve || routine.action == Action::Multiply ? std::min(before[A].below + before[A].above + 1, before[X].rows) : 1;
  std::mutex mutex;
  std::string fault;
  for_each_run(after[output], terms * kTermCost, [&](Index j, Index first, Index end) {
    for (Index i = first; i < end; ++i) {
      const Sum sum = solve ? reference.row_times(i, after[X]) : reference.entry(output, i, j);
      const Value given = at((solve ? before : after)[output], i, j);
      const Value error(Wide(given) - sum.value);
      const double limit = reference.tolerance(sum);
      const bool real = output == A && i == j && routine.structure == Structure::Hermitian;
      const bool imaginary_is_right = real ? given.imag() == 0 : std::abs(error.imag()) <= limit;
      if (std::abs(error.real()) <= limit && imaginary_is_right && std::isfinite(limit)) continue;
      const std::scoped_lock lock(mutex);
      if (!fault.empty()) return;
      fault = fmt::format("{}({},{}) is {}, not {} within {:.1e}", solve ? "Ax" : name_of(output), i, j,
                          text_of(solve ? Value(sum.value) : given), text_of(solve ? given : Value(sum.value)), limit);
      return;
    }
  });
  return fault;
}

}  // namespace

void for_each_run(const Storage& storage, Index cost, const std::function<void(Index, Index, Index)>& visit) {
  const Index rows = storage.kind == Storage::Kind::Vector ? std::min(storage.rows, storage.extent()) : storage.rows;
  const Index height = std::min(rows, storage.below + storage.above + 1);
  if (height <= 0) return;
  parallel_for(storage.cols, height * cost, [&](Index first_col, Index end_col) {
    for (Index j = first_col; j < end_col; ++j) {
      const Index top = storage.first_row(j);
      parallel_for(std::max<Index>(std::min(storage.end_row(j), rows) - top, 0), cost,
                   [&](Index first, Index end) { visit(j, top + first, top + end); });
    }
  });
}

bool does_nothing(const VectorCase& test, const Snapshot& before) {
  const Invocation& call = test.call;
  const Action action = call.routine->action;
  if (call.routine->has(Result)) return false;
  if (call[N] <= 0 || (call.routine->has(M) && call[M] <= 0)) return true;
  if (action == Action::Add || action == Action::Update) return at(before[Alpha]) == 0.0;
  return (action == Action::Scale && call[IncX] <= 0) || (action == Action::ModifiedRotate && test.rotm_flag == -2);
}

std::string wrong_output(const VectorCase& test, const Snapshot& before, const Snapshot& after) {
  const Routine& routine = *test.call.routine;
  if (routine.finds_a_place()) {
    const Index got = test.call.wide ? bits_at<Index>(after[Result].data) : bits_at<int>(after[Result].data);
    const Index place = Reference(test, before).place();
    return got == place ? "" : fmt::format("the place is {}, not {}", got, place);
  }
  for (const Slot slot : routine.slots) {
    if (!routine.writes(slot)) continue;
    if (std::string fault = wrong_entry_of(slot, test, before, after); !fault.empty()) return fault;
  }
  return "";
}

}  // namespace blasalt::test
