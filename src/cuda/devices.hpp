// Finds out what a GPU is, and whether this build has kernels for it.
#pragma once

#include "blasalt/context.hpp"
#include "cuda/hardware.hpp"

namespace blasalt::gpu {

struct Device {
  DeviceInfo info;
  Hardware hardware;
};

/// Throws DeviceUnavailable unless the GPU exists and the build has kernels for it.
Device usable_device(int index);

}  // namespace blasalt::gpu
