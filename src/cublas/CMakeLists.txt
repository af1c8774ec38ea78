# libblasalt_cublas.so. It is compiled against cuBLAS's header, but neither links to cuBLAS nor loads it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(blasalt_cublas SHARED ${sources})
add_library(blasalt::cublas ALIAS blasalt_cublas)
target_include_directories(blasalt_cublas PUBLIC "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(blasalt_cublas PUBLIC CudaRuntime::headers PRIVATE blasalt blasalt_internal CudaRuntime::static)

# A misspelt entry point has no declaration in NVIDIA's header, and so fails the build.
target_compile_options(blasalt_cublas PRIVATE -Wmissing-declarations)

set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_options(blasalt_cublas PRIVATE "LINKER:--no-undefined,--as-needed,--version-script=${exports}")
set_property(TARGET blasalt_cublas APPEND PROPERTY LINK_DEPENDS "${exports}")
