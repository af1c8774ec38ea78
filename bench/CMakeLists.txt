# The benchmark's parts. It opens its rivals at run time, so it takes only a header from OpenBLAS and nothing from cuBLAS.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(blasalt_bench STATIC ${sources})
target_include_directories(blasalt_bench PUBLIC "${PROJECT_SOURCE_DIR}")
target_include_directories(blasalt_bench SYSTEM PRIVATE "${OpenBLAS_INCLUDE_DIR}")
target_link_libraries(blasalt_bench PUBLIC blasalt blasalt_internal PRIVATE CudaRuntime::static)

# For those who change a kernel. It drives the CUDA back end's parts directly.
if(BLASALT_CUDA)
  add_executable(blasalt_calibrate calibrate/main.cpp)
  target_link_libraries(blasalt_calibrate PRIVATE blasalt_bench blasalt_cuda)
endif()
