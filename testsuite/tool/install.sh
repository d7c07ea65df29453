#!/bin/bash
# An installation, moved elsewhere: its manual, its completion, and the example's two builds.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

expect 0 cmake --install "$BUILD" --prefix "$SCRATCH/first"
prefix="$SCRATCH/my prefix"
mv first "$prefix"
export PATH="$prefix/bin:${PATH#*:}"

expect 0 clrewrite --version
has stdout "clang version"
expect 0 mandoc -T ascii "$prefix/share/man/man1/clrewrite.1"
sed 's/.\x08//g' stdout >manual
has manual "clrewrite verify [OPTION...]"
has manual "--assume-padded"
lacks manual exec-rewrite

# LD_PRELOAD cannot hold the space in this prefix.
ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0 expect 0 clrewrite exec -- env -u OPENCL_LAYERS \
    "$BUILD/testsuite/exec-host" build "$TESTSUITE/tool/kernels/sum.cl" ""
has stderr "1 rewritten"

# completes WANTED WORD...
completes() {
    COMP_WORDS=(clrewrite "${@:2}")
    COMP_CWORD=$(($# - 1))
    _clrewrite
    [[ ${COMPREPLY[*]} == "$1" ]] || fail "'${*:2}' completes to '${COMPREPLY[*]}'"
}
# shellcheck source=tool/packaging/completion.bash
. "$prefix/share/bash-completion/completions/clrewrite"
completes verify ver
completes "--assume-padded --assume-options" k.cl --ass
completes --min-speedup bench --min
completes "" check --min
completes sarif check --format = s
completes fuse-copies,stage-local --enable fuse-copies,stag

# follows_changes HOST BUILD-COMMAND...: the kernel is rewritten when it must be, and only then.
follows_changes() {
    local host=$1 rewriting='Rewriting hash.cl|clrewrite hash.cl'
    shift
    expect 0 "$@"
    expect 0 "$host"
    has stdout "1024 of 1024 hashes are right"
    touch example/host.c
    expect 0 "$@"
    ! grep -E "$rewriting" stdout || fail "the kernel was rewritten for nothing"
    sed -i 's/FNV_PRIME /&2 + /; s/FNV_BASIS /&1 + /' example/fnv.h
    expect 0 "$@"
    grep -qE "$rewriting" stdout || fail "a changed header went unnoticed"
    expect 0 "$host"
}

cp -r "$prefix/share/doc/clrewrite/docs/example" .
follows_changes example/host make -C example
expect 0 make -C example -q
expect 0 make -C example clean

expect 0 cmake -S example -B "example build" "-DCMAKE_PREFIX_PATH=$prefix"
follows_changes "example build/host" cmake --build "example build"
expect 0 ctest --test-dir "example build" -L clrewrite --no-tests=error
sed -i 's/= h;/= h + 1;/' "example build/clrewrite/kernels/hash.cl"
expect 8 ctest --test-dir "example build" -L clrewrite

# As on a machine without libclang.
rm "$prefix/lib/clrewrite/clrewrite-passes.so"
expect 2 clrewrite example/hash.cl
has stderr "needs libclang"
