add_executable(blasalt_demo demo.cpp)
target_link_libraries(blasalt_demo PRIVATE blasalt_bench)

if(BLASALT_TESTS)
  add_test(NAME Examples.Demo COMMAND blasalt_demo)
endif()
