add_executable(blasalt_cli bench.cpp info.cpp main.cpp)
set_target_properties(blasalt_cli PROPERTIES OUTPUT_NAME blasalt)
target_link_libraries(blasalt_cli PRIVATE blasalt_bench CLI11::CLI11)
if(TARGET blasalt_cublas)
  add_dependencies(blasalt_cli blasalt_cublas)
endif()

# Runs the program on the CPU. Its output, followed by its exit status, must match the pattern.
function(blasalt_test_cli name pattern)
  add_test(NAME Cli.${name} COMMAND sh -c [["$0" "$@"; echo "status $?"]] $<TARGET_FILE:blasalt_cli> ${ARGN})
  set_tests_properties(Cli.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${pattern}")
endfunction()

if(BLASALT_TESTS)
  set(bench bench --device cpu)
  blasalt_test_cli(Info "blasalt ${PROJECT_VERSION}.*engines: openblas.*status 0" info)
  foreach(interface views blas c)
    blasalt_test_cli(Bench.Agrees.${interface} "Zgemm_batched 5x7x9x3 CT[^\n]* ok\n.*the gemm family.*status 0"
      ${bench} --interface ${interface} --size 33x17x9,5x7x9x3 --ops NN,CT)
  endforeach()
  blasalt_test_cli(Bench.Agrees.vectors
    "Ziamin 70 inc=-2[^\n]* ok\n.*Ztbsv 70x9 LTN inc=-2[^\n]* ok\n.*level1 family.*level2 family.*reshape family.*status 0"
    ${bench} --size 70,70x9 --inc=1,-2 --rounds 1)
  blasalt_test_cli(Bench.ChartsBandwidth "<svg.*Ddot, in GB/s.*<polyline.*status 0"
    ${bench} --size 8,16 --filter Ddot --svg /dev/stdout)
  blasalt_test_cli(Bench.RefusesAZeroIncrement "--inc.*status [1-9]" ${bench} --inc 0)
  blasalt_test_cli(Bench.DrawsShapes "3/3.*status 0" ${bench} --random 3 --max-size 40 --filter "Dgemm ")
  blasalt_test_cli(Bench.WritesCsv "gemm,gemm,S,8x9x10,NN,,[0-9.]+,[0-9.]+,.*status 0"
    ${bench} --size 8x9x10 --csv /dev/stdout)
  blasalt_test_cli(Bench.WritesChart "<svg.*Sgemm.*<polyline.*</svg>.*status 0"
    ${bench} --size 8x8x8,16x16x16 --svg /dev/stdout)
  blasalt_test_cli(Bench.ReportsAFailedCase "FAILED[^\n]*overflows.*status 1"
    ${bench} --size 2000000000x2x2000000000 --types D)
  blasalt_test_cli(Bench.RefusesABadShape "'8x0x8'.*status 1" ${bench} --size 8x0x8)
  blasalt_test_cli(Bench.RefusesABadFilter "not a regular expression.*status 1" ${bench} --filter "*")
endif()
