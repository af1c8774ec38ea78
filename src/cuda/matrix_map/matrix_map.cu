#include "cuda/families.hpp"

namespace blasalt::gpu {

void run(const Queue&, const detail::RankUpdate&) { throw DeviceUnavailable("this routine has no kernel yet"); }
void run(const Queue&, const detail::MatrixMap&) { throw DeviceUnavailable("this routine has no kernel yet"); }

}  // namespace blasalt::gpu
