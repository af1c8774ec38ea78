// One file a type, so that they compile side by side and a program loads only the kernels of the types that it uses.
#include "cuda/native/tiled.cuh"

namespace blasalt::gpu {

template void launch_tiled<ElementType::Complex64>(const Queue&, const Variant&, const Job&, const WorkList&);

}  // namespace blasalt::gpu
