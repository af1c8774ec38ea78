# Netlib's testers of levels 1 and 2, on an adaptor that takes the place of the machine's libblas.so.3.
set(BLASALT_NETLIB_TESTERS "/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/blas" CACHE PATH "The folder of xblat1s and its kin")

add_library(blasalt_netlib SHARED adaptor.cpp names.cpp)
target_include_directories(blasalt_netlib PRIVATE ..)
target_link_libraries(blasalt_netlib PRIVATE blasalt_catalogue blasalt_cublas CudaRuntime::static ${CMAKE_DL_LIBS})
set_target_properties(blasalt_netlib PROPERTIES OUTPUT_NAME blas SUFFIX .so.3
                      LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/netlib" INSTALL_RPATH "$ORIGIN/..")
add_dependencies(blasalt_netlib blasalt_cpu)

function(blasalt_add_netlib_test name adaptor device level type)
  add_test(NAME Netlib.${name}
           COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run.sh" "${BLASALT_NETLIB_TESTERS}" "${adaptor}" ${device} ${level} ${type})
  set_tests_properties(Netlib.${name} PROPERTIES SKIP_RETURN_CODE 77 ${ARGN})
endfunction()

set(adaptor "$<TARGET_FILE_DIR:blasalt_netlib>")
foreach(level 1 2)
  foreach(type s d c z)
    blasalt_add_netlib_test(Level${level}.${type}.Cpu "${adaptor}" cpu ${level} ${type})
    blasalt_add_netlib_test(Level${level}.${type}.Gpu "${adaptor}" gpu ${level} ${type} RESOURCE_LOCK gpu)
  endforeach()
endforeach()

# The script must notice a wrong routine, and the answers of another BLAS.
blasalt_add_netlib_test(Notices.WrongLevel1 "${adaptor}" cpu 1 d
  ENVIRONMENT BLASALT_NETLIB_SPOIL=daxpy PASS_REGULAR_EXPRESSION "DAXPY\nFAIL.*FAILED: its complaints")
blasalt_add_netlib_test(Notices.WrongLevel2 "${adaptor}" cpu 2 d
  ENVIRONMENT BLASALT_NETLIB_SPOIL=dtbsv PASS_REGULAR_EXPRESSION "DTBSV FAILED ON CALL.*FAILED: its complaints")
blasalt_add_netlib_test(Notices.AnotherBlas "${CMAKE_CURRENT_BINARY_DIR}" cpu 1 d
  PASS_REGULAR_EXPRESSION "FAILED: blasalt did not answer")
