# How every target is compiled, linked and laid out.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
set(CMAKE_CUDA_ARCHITECTURES 90a-real CACHE STRING "The GPUs to compile kernels for")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

# bin/ and lib/ can be copied together to any place. No search path names .deps/, whose libstdc++ must stay unused.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH "$ORIGIN" "$ORIGIN/../lib")

# As many compilers at once as there are cores, if the memory holds them.
set(mib_per_job 3072)
include(ProcessorCount)
ProcessorCount(cores)
cmake_host_system_information(RESULT memory_mib QUERY TOTAL_PHYSICAL_MEMORY)
math(EXPR jobs "(${memory_mib} + ${mib_per_job} - 1) / ${mib_per_job}")
if(cores GREATER 0 AND cores LESS jobs)
  set(jobs ${cores})
endif()
set_property(GLOBAL APPEND PROPERTY JOB_POOLS blasalt_compilers=${jobs})
set(CMAKE_JOB_POOL_COMPILE blasalt_compilers)

# A shared library that resolves every symbol when it is linked, and calls its own functions directly.
function(blasalt_add_shared_library name)
  add_library(${name} SHARED ${ARGN})
  set(exports "${PROJECT_SOURCE_DIR}/cmake/exports.map")
  target_link_libraries(${name} PRIVATE blasalt_internal)
  target_link_options(${name} PRIVATE
    "LINKER:--no-undefined,--as-needed,-Bsymbolic-functions" "LINKER:--version-script=${exports}")
  set_property(TARGET ${name} APPEND PROPERTY LINK_DEPENDS "${exports}")
endfunction()
