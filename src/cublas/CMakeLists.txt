# libblasalt_cublas.so. It is compiled against cuBLAS's header, but neither links to cuBLAS nor loads it.
find_path(Cublas_INCLUDE_DIR cublas_api.h HINTS "${CudaRuntime_INCLUDE_DIR}")
if(NOT Cublas_INCLUDE_DIR)
  # The header comes only with all of cuBLAS, which is too much to fetch for a quick build of the C++ library.
  if(NOT BLASALT_CUDA AND NOT BLASALT_TESTS)
    message(STATUS "cuBLAS's header is absent, so libblasalt_cublas.so is left out")
    return()
  endif()
  blasalt_provide(cuda)
  file(GLOB platforms "${BLASALT_DEPS}/cuda/targets/*")
  find_path(Cublas_INCLUDE_DIR cublas_api.h HINTS ${platforms} PATH_SUFFIXES include REQUIRED)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(blasalt_cublas SHARED ${sources})
add_library(blasalt::cublas ALIAS blasalt_cublas)
target_include_directories(blasalt_cublas PUBLIC "${PROJECT_SOURCE_DIR}/include")
target_include_directories(blasalt_cublas SYSTEM PUBLIC "${Cublas_INCLUDE_DIR}")
target_link_libraries(blasalt_cublas PUBLIC CudaRuntime::headers PRIVATE blasalt blasalt_internal CudaRuntime::static)

# A misspelt entry point has no declaration in NVIDIA's header, and so fails the build.
target_compile_options(blasalt_cublas PRIVATE -Wmissing-declarations)

set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_options(blasalt_cublas PRIVATE "LINKER:--no-undefined,--as-needed,--version-script=${exports}")
set_property(TARGET blasalt_cublas APPEND PROPERTY LINK_DEPENDS "${exports}")
