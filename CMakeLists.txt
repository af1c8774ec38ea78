cmake_minimum_required(VERSION 3.25)
project(blasalt VERSION 0.1.0 DESCRIPTION "An open drop-in for cuBLAS" LANGUAGES C CXX)

option(BLASALT_CUDA "Compile the kernels. Without them the library runs on the CPU alone, and needs no nvcc" ON)
option(BLASALT_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(Settings)
include(Dependencies)

# What each of our own targets is compiled with. Designated initialisers leave members to their defaults on purpose.
set(warnings -Wall -Wextra -Wno-missing-field-initializers)
list(TRANSFORM warnings PREPEND -Xcompiler= OUTPUT_VARIABLE nvcc_warnings)
add_library(blasalt_internal INTERFACE)
target_include_directories(blasalt_internal INTERFACE include src)
target_link_libraries(blasalt_internal INTERFACE fmt::fmt-header-only CudaRuntime::headers)
target_compile_options(blasalt_internal INTERFACE
  "$<$<COMPILE_LANGUAGE:C,CXX>:${warnings};-Wpedantic;-Wshadow>"
  "$<$<COMPILE_LANGUAGE:CUDA>:${nvcc_warnings};--expt-relaxed-constexpr>")
if(PROJECT_IS_TOP_LEVEL)
  target_compile_options(blasalt_internal INTERFACE $<IF:$<COMPILE_LANGUAGE:CUDA>,-Werror=all-warnings,-Werror>)
endif()

file(GLOB host_sources CONFIGURE_DEPENDS src/blas/*.cpp src/core/*.cpp src/ops/*.cpp)
blasalt_add_shared_library(blasalt ${host_sources})
add_library(blasalt::blasalt ALIAS blasalt)
target_compile_definitions(blasalt PRIVATE BLASALT_VERSION="${PROJECT_VERSION}")
target_compile_features(blasalt PUBLIC cxx_std_20)
target_include_directories(blasalt PUBLIC include)
target_link_libraries(blasalt PUBLIC CudaRuntime::headers PRIVATE blasalt_cuda ${CMAKE_DL_LIBS})

add_subdirectory(src/cpu)
add_subdirectory(src/cuda)
add_subdirectory(src/cublas)

if(BLASALT_TESTS)
  enable_testing()
  add_subdirectory(tests)

  function(blasalt_check_libraries check)
    list(TRANSFORM ARGN REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE files)
    add_test(NAME Libraries.${check} COMMAND "${CMAKE_COMMAND}" -DCHECK=${check} "-DLIBRARIES=${files}"
      "-DNM=${CMAKE_NM}" "-DREADELF=${CMAKE_READELF}" -P "${PROJECT_SOURCE_DIR}/cmake/CheckLibraries.cmake")
  endfunction()
  blasalt_check_libraries(ExportOnlyBlasalt blasalt blasalt_cpu)
  blasalt_check_libraries(NeedNoOtherBlas blasalt blasalt_cublas)
  if(CMAKE_CUDA_ARCHITECTURES STREQUAL "90a-real" AND CMAKE_BUILD_TYPE STREQUAL "Release")
    blasalt_check_libraries(AreSmall blasalt blasalt_cpu blasalt_cublas)
  endif()
endif()

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(bench)
  add_subdirectory(cli)
  add_subdirectory(examples)
  if(BLASALT_CUDA)  # the lint covers the kernels
    include(Lint)
  endif()
endif()
