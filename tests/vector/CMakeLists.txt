# Levels 1 and 2, and the routines that reshape a matrix.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
blasalt_add_test(blasalt_vector_tests ${sources})
target_link_libraries(blasalt_vector_tests PRIVATE blasalt_catalogue blasalt_cublas ${CMAKE_DL_LIBS})
set_source_files_properties(reference.cpp trial.cpp PROPERTIES COMPILE_OPTIONS "-O2;-fcx-limited-range")
