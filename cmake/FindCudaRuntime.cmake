# Defines CudaRuntime::headers (CUDA's and CCCL's) and CudaRuntime::static. Unlike FindCUDAToolkit, it needs no nvcc.
set(places HINTS ENV CUDA_HOME PATHS /usr/local/cuda)
set(platform targets/${CMAKE_SYSTEM_PROCESSOR}-linux targets/sbsa-linux)
list(TRANSFORM platform APPEND /include OUTPUT_VARIABLE header_folders)

# CCCL has had a folder of its own since CUDA 13, so older toolkits do not match.
find_path(CudaRuntime_INCLUDE_DIR cccl/cuda/version ${places} PATH_SUFFIXES include ${header_folders})
if(CudaRuntime_INCLUDE_DIR)
  find_library(CudaRuntime_LIBRARY cudart_static PATHS "${CudaRuntime_INCLUDE_DIR}/.." PATH_SUFFIXES lib lib64
               NO_DEFAULT_PATH)
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(CudaRuntime REQUIRED_VARS CudaRuntime_INCLUDE_DIR CudaRuntime_LIBRARY)

if(CudaRuntime_FOUND AND NOT TARGET CudaRuntime::headers)
  add_library(CudaRuntime::headers INTERFACE IMPORTED GLOBAL)
  target_include_directories(CudaRuntime::headers INTERFACE "${CudaRuntime_INCLUDE_DIR}" "${CudaRuntime_INCLUDE_DIR}/cccl")

  add_library(CudaRuntime::static STATIC IMPORTED GLOBAL)
  set_target_properties(CudaRuntime::static PROPERTIES IMPORTED_LOCATION "${CudaRuntime_LIBRARY}")
  target_link_libraries(CudaRuntime::static INTERFACE CudaRuntime::headers Threads::Threads ${CMAKE_DL_LIBS} rt)
endif()
