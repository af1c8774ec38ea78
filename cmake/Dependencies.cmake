# Finds each dependency on the machine, and takes what is missing from conda-forge.

set(BLASALT_DEPS "${PROJECT_SOURCE_DIR}/.deps")
set(BLASALT_PROVIDE "${CMAKE_CURRENT_LIST_DIR}/provide.sh")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/dependencies.txt")

# Installs a group of dependencies.txt, and lets CMake's searches see it.
macro(blasalt_provide group)
  execute_process(COMMAND "${BLASALT_PROVIDE}" ${group} COMMAND_ERROR_IS_FATAL ANY)
  list(APPEND CMAKE_PREFIX_PATH "${BLASALT_DEPS}/${group}")
endmacro()

# find_package, with the group that holds the package.
macro(blasalt_find group package)
  find_package(${package} ${ARGN} QUIET)
  if(NOT ${package}_FOUND)
    blasalt_provide(${group})
    find_package(${package} ${ARGN} REQUIRED)
  endif()
endmacro()

# A group once installed follows changes to dependencies.txt, though CMake's cache would find it as it is.
foreach(group libraries cutlass googletest cudart cuda)
  if(EXISTS "${BLASALT_DEPS}/${group}")
    execute_process(COMMAND "${BLASALT_PROVIDE}" ${group} COMMAND_ERROR_IS_FATAL ANY)
  endif()
endforeach()

find_package(Threads REQUIRED)
blasalt_find(libraries fmt 9)
blasalt_find(libraries OpenBLAS)
if(PROJECT_IS_TOP_LEVEL)
  blasalt_find(libraries CLI11 2.1)
endif()

if(BLASALT_CUDA)
  function(blasalt_is_cuda_13 verdict nvcc)
    execute_process(COMMAND "${nvcc}" --version OUTPUT_VARIABLE banner)
    if(NOT banner MATCHES "release ([0-9]+)" OR CMAKE_MATCH_1 LESS 13)
      set(${verdict} FALSE PARENT_SCOPE)
    endif()
  endfunction()

  find_program(CMAKE_CUDA_COMPILER nvcc HINTS ENV CUDA_HOME PATHS /usr/local/cuda PATH_SUFFIXES bin
               VALIDATOR blasalt_is_cuda_13)
  if(NOT CMAKE_CUDA_COMPILER)
    blasalt_provide(cuda)
    find_program(CMAKE_CUDA_COMPILER nvcc PATHS "${BLASALT_DEPS}/cuda/bin" NO_DEFAULT_PATH REQUIRED)
  endif()
  enable_language(CUDA)
  list(GET CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES 0 toolkit_headers)
  cmake_path(GET toolkit_headers PARENT_PATH CudaRuntime_ROOT)
  blasalt_find(cutlass NvidiaCutlass 4.3)
endif()
blasalt_find(cudart CudaRuntime)

if(BLASALT_TESTS)
  blasalt_find(googletest GTest 1.12 CONFIG)
  # A shared GoogleTest goes beside our libraries, so that the tests can be copied to another machine with them.
  foreach(library GTest::gtest GTest::gtest_main)
    get_target_property(type ${library} TYPE)
    if(type STREQUAL SHARED_LIBRARY)
      get_target_property(location ${library} LOCATION)
      file(COPY "${location}" DESTINATION "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}" FOLLOW_SYMLINK_CHAIN)
    endif()
  endforeach()
endif()
