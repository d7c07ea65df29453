# shellcheck shell=bash
# Sourced by the tests of exec.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
cp "$TESTSUITE"/tool/kernels/*.cl .
host=$BUILD/testsuite/exec-host
before=() # a command to put before the host, under exec
export OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd
export ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0 # PoCL never frees its compiler

# same_results [EXEC-OPTION...] -- HOST-ARGUMENT...
same_results() {
    local options=()
    while [[ $1 != -- ]]; do
        options+=("$1")
        shift
    done
    expect 0 "$host" "${@:2}"
    grep '^result' stdout | sort >alone
    expect 0 clrewrite exec "${options[@]}" -- "${before[@]}" "$host" "${@:2}"
    grep '^result' stdout | sort >layered
    same alone layered
}

runs_fast_path() {
    same_results -DCLREWRITE_FAST=1 --trace-sites -- "$@"
    has stdout "clrewrite-site 0"
    lacks stderr warning
}
