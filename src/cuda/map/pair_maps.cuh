// What each kind of VectorMap does to one pair of entries.
//
// The host builds a map from its task. A kernel calls bind() once, which reads the scalars and gives a function of
// (x, y) that changes them in place.
#pragma once

#include "blasalt/detail/tasks.hpp"
#include "core/rotations.hpp"
#include "cuda/map/access.cuh"

namespace blasalt::gpu {

/// What a map does with the vectors besides writing y.
struct Traffic {
  bool reads_x = true;
  bool reads_y = true;
  bool writes_x = false;
};

template <class Function>
struct BoundMap {
  Function apply;
  bool idle = false;  ///< nothing is to be read or written
};

template <class Function>
__device__ __forceinline__ BoundMap<Function> bound(Function apply, bool idle = false) {
  return {apply, idle};
}

template <class T>
struct CopyMap {
  static constexpr Traffic kTraffic{.reads_y = false};
  bool conjugate;

  explicit CopyMap(const detail::VectorMap& task) : conjugate(task.x.conjugated) {}

  [[nodiscard]] __device__ auto bind() const {
    return bound([*this](const T& x, T& y) { y = conjugated_if(conjugate, x); });
  }
};

template <class T>
struct ScaleMap {
  static constexpr Traffic kTraffic{.reads_x = false};
  Factor<T> alpha;

  explicit ScaleMap(const detail::VectorMap& task) : alpha(task.alpha, task.real_alpha) {}

  [[nodiscard]] __device__ auto bind() const {
    return bound([factor = alpha.get()](const T&, T& y) { y = scale(factor, y); });
  }
};

template <class T>
struct AddMap {
  static constexpr Traffic kTraffic{};
  Factor<T> alpha;
  bool conjugate;

  explicit AddMap(const detail::VectorMap& task) : alpha(task.alpha, task.real_alpha), conjugate(task.x.conjugated) {}

  [[nodiscard]] __device__ auto bind() const {
    const T factor = alpha.get();
    return bound([factor, *this](const T& x, T& y) { y = scale(factor, conjugated_if(conjugate, x)) + y; },
                 is_zero(factor));
  }
};

template <class T>
struct SwapMap {
  static constexpr Traffic kTraffic{.writes_x = true};

  explicit SwapMap(const detail::VectorMap&) {}

  [[nodiscard]] __device__ auto bind() const {
    return bound([](T& x, T& y) { std::swap(x, y); });
  }
};

template <class T>
struct RotateMap {
  static constexpr Traffic kTraffic{.writes_x = true};
  Factor<T> cosine;
  Factor<T> sine;

  explicit RotateMap(const detail::VectorMap& task) : cosine(task.c, true), sine(task.alpha, task.real_alpha) {}

  [[nodiscard]] __device__ auto bind() const {
    const T s = sine.get();
    const T opposite = scale(T{-1}, conjugated_if(true, s));
    return bound([c = cosine.get(), s, opposite](T& x, T& y) {
      const T rotated = scale(c, x) + scale(s, y);
      y = scale(c, y) + scale(opposite, x);
      x = rotated;
    });
  }
};

template <class T>
struct ModifiedRotateMap {
  static constexpr Traffic kTraffic{.writes_x = true};
  static constexpr int kParameters = std::extent_v<decltype(detail::VectorMap::parameters)>;
  const T* address;
  T values[kParameters];

  explicit ModifiedRotateMap(const detail::VectorMap& task) : address(static_cast<const T*>(task.parameters_address)) {
    for (int i = 0; i < kParameters; ++i) values[i] = static_cast<T>(task.parameters[i]);
  }

  [[nodiscard]] __device__ auto bind() const {
    const auto parameter = [&](int i) { return address ? address[i] : values[i]; };
    const T flag = parameter(0);
    const bool identity = flag == T{detail::rotations::kIdentity};
    const bool has_diagonal = !identity && flag != 0;
    const bool has_antidiagonal = !identity && flag <= 0;
    const T h11 = has_diagonal ? parameter(1) : 1;
    const T h21 = has_antidiagonal ? parameter(2) : -1;
    const T h12 = has_antidiagonal ? parameter(3) : 1;
    const T h22 = has_diagonal ? parameter(4) : 1;
    const auto rotate = [=](T& x, T& y) {
      const T rotated = h11 * x + h12 * y;
      y = h21 * x + h22 * y;
      x = rotated;
    };
    return bound(rotate, identity);
  }
};

}  // namespace blasalt::gpu
