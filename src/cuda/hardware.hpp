// What the planner and the launches need to know about a GPU.
#pragma once

namespace blasalt::gpu {

struct Hardware {
  int multiprocessors;
  double cycles_per_second;
  double bytes_per_second;  // of device memory, at its peak
  bool fast_fp64;           // double runs at half of float's rate, as on the data-centre chips
  bool hopper_engines;      // compute capability 9.0, in a build with the sm_90a kernels
  bool early_launch;        // a kernel may start while the one before it drains; see launch.cuh
};

}  // namespace blasalt::gpu
