file(GLOB sources CONFIGURE_DEPENDS *.cpp)
blasalt_add_shared_library(blasalt_cpu ${sources})
target_link_libraries(blasalt_cpu PRIVATE OpenBLAS::OpenBLAS)

# Only libblasalt.so opens this library, so the system's libstdc++ is loaded before OpenBLAS's folder is searched.
cmake_path(GET OpenBLAS_LIBRARY PARENT_PATH openblas_folder)
set_property(TARGET blasalt_cpu APPEND PROPERTY INSTALL_RPATH "${openblas_folder}")
add_dependencies(blasalt blasalt_cpu)
