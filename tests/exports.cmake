# cmake -DNM=... -DC_LIBRARY=... -DCXX_LIBRARY=... -P exports.cmake: checks what the two libraries export.

function(exports_of library result)
  execute_process(COMMAND "${NM}" --dynamic --defined-only --format=just-symbols --with-symbol-versions "${library}"
                  OUTPUT_VARIABLE names OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "\n" ";" names "${names}")
  set(${result} "${names}" PARENT_SCOPE)
endfunction()

function(expect_none names mode pattern complaint)
  list(FILTER names ${mode} REGEX "${pattern}")
  if(names)
    message(FATAL_ERROR "${complaint}: ${names}")
  endif()
endfunction()

exports_of("${C_LIBRARY}" c_names)
expect_none("${c_names}" EXCLUDE "^(cublas|blasalt)[A-Za-z0-9_]+$" "The C library exports foreign or versioned names")
expect_none("${c_names}" INCLUDE "^cublas([SDCZ]gemm|GetVersion)$" "The C library exports NVIDIA's legacy names")

# Of the typed routines only these extensions go without _v2. Under any other bare name, cuBLAS takes no handle.
set(bare "${c_names}")
list(FILTER bare INCLUDE REGEX "^cublas[SDCZI][a-z0-9]+(_64)?$")
expect_none("${bare}" EXCLUDE "^cublas.(gemm3m|geam|dgmm|tpttr|trttp)" "The C library exports legacy names")
expect_none("${c_names}" INCLUDE "(rotm?g_v2|tpttr|trttp)_64$" "The C library exports twins that cuBLAS lacks")

exports_of("${CXX_LIBRARY}" cxx_names)
expect_none("${cxx_names}" INCLUDE "^(cublas|cuda|cblas)" "The C++ library exports another library's names")
