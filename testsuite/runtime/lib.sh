# shellcheck shell=bash
# Sourced by the tests of the commands that run kernels.
# shellcheck source=testsuite/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"
cp "$TESTSUITE"/runtime/kernels/*.cl .

# The budget is of wall time, which a busy machine must not turn into a verdict. A test's own
# --budget comes later, and wins.
PATIENT=(--budget 600)
clrewrite() {
    case $1 in
    verify | bench | launch) command clrewrite "$1" "${PATIENT[@]}" "${@:2}" ;;
    *) command clrewrite "$@" ;;
    esac
}

# variant FILE MACRO...: prints FILE after a #define for each "NAME VALUE".
variant() {
    printf '#define %s\n' "${@:2}"
    cat "$1"
}

# Sets BARE to a copy of the tool that has no passes, as on a machine without libclang.
copy_without_libclang() {
    mkdir bare
    cp "$BUILD/clrewrite" "$BUILD/clrewrite-worker" bare
    # shellcheck disable=SC2034
    BARE=$SCRATCH/bare/clrewrite
}

hash_launch() {
    printf '[%s]\nglobal = %s\nn = %s\nin = random(global * n)\nout = zeros(global)\n' "$@"
}
