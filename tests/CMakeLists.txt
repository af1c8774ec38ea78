include(GoogleTest)
add_subdirectory(support)

# A GoogleTest program on the harness. CTest lists each of its tests, and runs those with Gpu in their name one by one.
function(blasalt_add_test name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE blasalt_test_support GTest::gtest_main)
  set(common DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES ENVIRONMENT BLASALT_TEST_REQUIRE_CPU=1)
  gtest_discover_tests(${name} TEST_FILTER "-*Gpu*" ${common})
  gtest_discover_tests(${name} TEST_FILTER "*Gpu*" ${common} RESOURCE_LOCK gpu)
endfunction()

add_subdirectory(cuda)
