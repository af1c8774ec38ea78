# Tests of the CUDA back end's parts. All but those of the kernels themselves need neither a GPU nor nvcc.
blasalt_add_test(blasalt_cuda_tests guard_test.cpp planner_test.cpp)
target_link_libraries(blasalt_cuda_tests PRIVATE blasalt_planner)

if(BLASALT_CUDA)
  target_sources(blasalt_cuda_tests PRIVATE kernel_test.cpp)
  target_link_libraries(blasalt_cuda_tests PRIVATE blasalt_cuda)
endif()
