#include "cuda/families.hpp"

namespace blasalt::gpu {

void run(const Queue&, const detail::RotationSetup&) { throw DeviceUnavailable("this routine has no kernel yet"); }

}  // namespace blasalt::gpu
