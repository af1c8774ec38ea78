// Every failure is one of these exceptions. A message starts with the routine's name.
#pragma once

#include <stdexcept>

#include "blasalt/types.hpp"

namespace blasalt {

class BLASALT_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A wrong shape, flag, size or pointer. Nothing has been written.
class BLASALT_API InvalidArgument : public Error {
 public:
  using Error::Error;
};

/// An allocation failed. Nothing has been written, and the context stays usable.
class BLASALT_API OutOfMemory : public Error {
 public:
  using Error::Error;
};

/// The device asked for cannot be used: no driver, no such GPU, no kernels for it, or no OpenBLAS for the CPU.
class BLASALT_API DeviceUnavailable : public Error {
 public:
  using Error::Error;
};

/// CUDA reported a failure, which earlier work on the device may have caused.
class BLASALT_API DeviceError : public Error {
 public:
  using Error::Error;
};

}  // namespace blasalt
