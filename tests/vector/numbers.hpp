// A short list of numbers in a context's memory, in an element type that is chosen at run time.
#pragma once

#include <span>
#include <vector>

#include "blasalt/matrix.hpp"
#include "support/entries.hpp"

namespace blasalt::test {

using Values = std::vector<Value>;

class Numbers {
 public:
  Numbers(const Context& context, ElementType type, const Values& values)
      : type_(type), memory_(context, std::ssize(values) * size_of(type) / Index{sizeof(float)}) {
    std::vector<float> bits(memory_.size());
    for (Index i = 0; i < std::ssize(values); ++i) store(type, address(bits.data(), i), values[i]);
    memory_.copy_from(bits);
  }

  [[nodiscard]] void* at(Index place = 0) { return address(memory_.data(), place); }

  [[nodiscard]] Values to_host() const {
    std::vector<float> bits = memory_.to_host();
    Values values(bits.size() * sizeof(float) / size_of(type_));
    for (Index i = 0; i < std::ssize(values); ++i) values[i] = load(type_, address(bits.data(), i));
    return values;
  }

 private:
  [[nodiscard]] void* address(float* first, Index place) const {
    return first + place * size_of(type_) / sizeof(float);
  }

  ElementType type_;
  Vector<float> memory_;
};

}  // namespace blasalt::test
