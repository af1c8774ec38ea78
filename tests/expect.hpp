// Small aids that several suites share.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

#include "blasalt/blasalt.hpp"

namespace blasalt::test {

/// Whether `call` throws an `Exception` whose message has these words.
template <class Exception = InvalidArgument>
testing::AssertionResult refuses(const std::string& words, const std::function<void()>& call) {
  try {
    call();
  } catch (const Exception& error) {
    if (std::string(error.what()).find(words) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "'" << error.what() << "' lacks '" << words << "'";
  }
  return testing::AssertionFailure() << "nothing was thrown, let alone '" << words << "'";
}

template <Element T>
Vector<T> holding(const Context& context, const std::vector<T>& entries) {
  Vector<T> vector(context, std::ssize(entries));
  vector.copy_from(entries);
  return vector;
}

using Floats = std::vector<float>;

}  // namespace blasalt::test
