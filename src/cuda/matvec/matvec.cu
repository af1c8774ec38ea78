#include "cuda/families.hpp"

namespace blasalt::gpu {

void run(const Queue&, Stations&, const detail::VectorProduct&) {
  throw DeviceUnavailable("this routine has no kernel yet");
}

}  // namespace blasalt::gpu
