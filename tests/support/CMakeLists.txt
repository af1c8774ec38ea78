# The harness: cases, their operands, and the checker.
find_package(OpenMP REQUIRED COMPONENTS CXX)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(blasalt_test_support STATIC ${sources})
target_include_directories(blasalt_test_support PUBLIC ..)
target_link_libraries(blasalt_test_support
  PUBLIC blasalt blasalt_internal CudaRuntime::static GTest::gtest
  PRIVATE OpenMP::OpenMP_CXX)
add_dependencies(blasalt_test_support blasalt_cpu)

# Test bodies take far longer to optimise than to run. Only the harness's own loops are worth it.
target_compile_options(blasalt_test_support INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
