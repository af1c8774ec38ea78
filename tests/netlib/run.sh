#!/usr/bin/env bash
# run.sh TESTERS ADAPTOR DEVICE LEVEL TYPE: runs one of Netlib's testers, such as "2 z", on the cpu or the gpu.
# TESTERS and ADAPTOR are folders. The testers exit with 0 whatever they find, so this reads their reports.
# Exits with 77 if the testers or the GPU are absent.
set -uo pipefail
adaptor=$(realpath "$2") device=$3 level=$4 type=$5
testers=$(realpath -m "$1")
tester=$testers/xblat$level$type

if [[ ! -x $tester ]]; then
  echo "There is no $tester. Debian has it in libblas-test."
  exit 77
fi

# Where cuBLAS's contract differs from Netlib's. These lines must be in the report, and no other complaint.
differences() {
  [[ $level == 2 ]] || return
  # gemv takes negative sizes (2, 3) for empty ones, and accepts zero increments (8, 11). It succeeds on an empty
  # matrix before it looks at trans (1) or lda (6), and the testers spoil those only in empty calls.
  local routine=${type^^}GEMV
  printf "***** ILLEGAL VALUE OF PARAMETER NUMBER %d NOT DETECTED BY $routine *****\n" 1 2 3 6 8 11
  echo "******* $routine FAILED THE TESTS OF ERROR-EXITS *******"
}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
input=/dev/null
[[ $level == 2 ]] && input=$testers/${type}blat2.in

# The adaptor is named libblas.so.3, so the machine's own BLAS is never loaded.
BLASALT_NETLIB_DEVICE=$device LD_LIBRARY_PATH=$adaptor${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} "$tester" <"$input" >printed 2>&1
status=$?
cat ./*.out printed 2>/dev/null | sed -E 's/ +/ /g; s/^ //; s/ $//; /^$/d' >report

fail() {
  cat report
  echo "xblat$level$type on the $device FAILED: $1"
  exit 1
}
count() { grep -c -e "$1" "${2:-report}"; }

[[ $status == 77 ]] && cat report && exit 77
[[ $status == 0 ]] || fail "it ended with the status $status"
answered=$(grep "^blasalt answered [1-9][0-9]* calls on the $device$" report) || fail "blasalt did not answer"
[[ $(grep -E 'FAIL|\*\*\*' report) == "$(differences)" ]] || fail "its complaints are not the known differences"
if [[ $level == 1 ]]; then
  routines=$(count "^Test of subprogram") passed=$(count "- PASS -")
else
  routines=$(count " T PUT F FOR NO TEST" "$input") passed=$(count "PASSED THE COMPUTATIONAL TESTS")
  [[ $(count "THE TESTS OF ERROR-EXITS") == "$routines" ]] || fail "it left out some error exits"
fi
((routines > 0 && passed == routines)) || fail "$passed of $routines routines passed"
echo "xblat$level$type: all $routines routines passed; $answered"
