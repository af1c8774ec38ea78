include(GoogleTest)
add_subdirectory(support)

# A GoogleTest program on the harness. CTest lists each of its tests, and runs those with Gpu in their name one by one.
function(blasalt_add_test name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE blasalt_test_support GTest::gtest_main)
  # Left to spin, the checker's idle threads would take the cores from OpenBLAS's.
  set(common DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
      PROPERTIES ENVIRONMENT BLASALT_TEST_REQUIRE_CPU=1 ENVIRONMENT_MODIFICATION OMP_WAIT_POLICY=set:passive)
  gtest_discover_tests(${name} TEST_FILTER "-*Gpu*" ${common})
  gtest_discover_tests(${name} TEST_FILTER "*Gpu*" ${common} RESOURCE_LOCK gpu)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
blasalt_add_test(blasalt_tests ${sources})
target_link_libraries(blasalt_tests PRIVATE blasalt_cublas)

add_executable(blasalt_drop_in drop_in.c)
target_link_libraries(blasalt_drop_in PRIVATE blasalt_cublas blasalt_internal CudaRuntime::static)
add_dependencies(blasalt_drop_in blasalt_cpu)
add_test(NAME DropIn.Cpu COMMAND blasalt_drop_in cpu)
add_test(NAME DropIn.Gpu COMMAND blasalt_drop_in gpu)
set_tests_properties(DropIn.Gpu PROPERTIES SKIP_RETURN_CODE 77 RESOURCE_LOCK gpu)

add_test(NAME Exports COMMAND "${CMAKE_COMMAND}" "-DNM=${CMAKE_NM}" "-DC_LIBRARY=$<TARGET_FILE:blasalt_cublas>"
         "-DCXX_LIBRARY=$<TARGET_FILE:blasalt>" -P "${CMAKE_CURRENT_SOURCE_DIR}/exports.cmake")

add_library(blasalt_catalogue STATIC ../bench/catalogue.cpp)
target_include_directories(blasalt_catalogue PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(blasalt_catalogue PUBLIC blasalt_internal)

add_subdirectory(cuda)
add_subdirectory(netlib)
add_subdirectory(vector)
