# Planning, cutting and sizing scratch memory are plain C++, built and tested with or without nvcc.
add_library(blasalt_planner STATIC product/blocks.cpp product/cost.cpp product/planner.cpp product/scratch.cpp)
target_link_libraries(blasalt_planner PRIVATE blasalt_internal)

if(NOT BLASALT_CUDA)
  add_library(blasalt_cuda STATIC absent.cpp)
  target_link_libraries(blasalt_cuda PRIVATE blasalt_internal)
  return()
endif()

add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>)  # CMake before 3.25.2 does not know that nvcc has it

file(GLOB portable_kernels CONFIGURE_DEPENDS native/*.cu product/*.cu map/*.cu reduce/*.cu matrix_map/*.cu
     matvec/*.cu solve/*.cu)
add_library(blasalt_cuda STATIC ${portable_kernels} backend.cpp devices.cpp runtime.cpp stations.cpp workspace.cpp
            product/driver.cpp)
target_link_libraries(blasalt_cuda
  PRIVATE blasalt_internal nvidia::cutlass::cutlass
  PUBLIC blasalt_planner CudaRuntime::static)

# Tells the host code which GPUs the build has kernels for.
set(machine_code "")
set(portable_code "")
set(hopper_engines false)
foreach(architecture IN LISTS CMAKE_CUDA_ARCHITECTURES)
  if(NOT architecture MATCHES "^([89][0-9]|[1-9][0-9][0-9])(a?)(-real|-virtual)?$")
    message(FATAL_ERROR "CMAKE_CUDA_ARCHITECTURES has '${architecture}'; name each from 80 on, as in '80;90a-real'")
  endif()
  if(NOT CMAKE_MATCH_3 STREQUAL "-virtual")
    list(APPEND machine_code ${CMAKE_MATCH_1})
  endif()
  if(NOT CMAKE_MATCH_3 STREQUAL "-real" AND NOT CMAKE_MATCH_2 STREQUAL "a")
    list(APPEND portable_code ${CMAKE_MATCH_1})
  endif()
  if("${CMAKE_MATCH_1}${CMAKE_MATCH_2}" STREQUAL "90a")
    set(hopper_engines true)
  endif()
endforeach()
list(JOIN machine_code "," machine_code)
list(JOIN portable_code "," portable_code)
set_source_files_properties(devices.cpp product/driver.cpp PROPERTIES COMPILE_DEFINITIONS
  "BLASALT_MACHINE_CODE=${machine_code};BLASALT_PORTABLE_CODE=${portable_code};BLASALT_HOPPER_ENGINES=${hopper_engines}")

if(hopper_engines)
  file(GLOB hopper_sources CONFIGURE_DEPENDS hopper/*.cu hopper/*.cpp)
  add_library(blasalt_hopper OBJECT ${hopper_sources})
  set_target_properties(blasalt_hopper PROPERTIES CUDA_ARCHITECTURES 90a-real)
  target_link_libraries(blasalt_hopper PRIVATE blasalt_internal nvidia::cutlass::cutlass)
  target_sources(blasalt_cuda PRIVATE $<TARGET_OBJECTS:blasalt_hopper>)
endif()
