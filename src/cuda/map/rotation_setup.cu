// rotg and rotmg on numbers that live on the device.
#include "core/rotations.hpp"
#include "cuda/families.hpp"
#include "cuda/launch.cuh"

namespace blasalt::gpu {
namespace {

/// One thread does it all.
__global__ void rotation_setup_kernel(const detail::RotationSetup task) {
  await_earlier_kernels();
  detail::set_up_rotation(task);
}

}  // namespace

void run(const Queue& queue, const detail::RotationSetup& task) {
  launch(queue, {.blocks = 1, .threads = 1}, rotation_setup_kernel, task);
}

}  // namespace blasalt::gpu
