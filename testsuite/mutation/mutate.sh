#!/bin/bash
# Breaks each condition under which a pass declines, one at a time, and looks for a test that fails.
# Usage: mutate.sh INSTRUMENTER WORK-FOLDER [PATTERN], from the project's root. The pattern picks
# conditions by their place or their text.
set -euo pipefail
instrument=$(realpath "$1") work=$2 pattern=${3:-}
BATCHES=33 # of random kernels
TRIES=6    # of those, for one condition

build_breakable_copy() {
    local flags file
    rm -rf "$work/"{passes,testsuite,conditions,reach}
    mkdir -p "$work"
    cp -a CMakeLists.txt README.md common docs passes runtime testsuite tool "$work"
    cd "$work"
    read -r -a flags < <(pkg-config --cflags glib-2.0)
    for file in passes/{async,loops}/*.c passes/config/assumptions.c; do
        "$instrument" "$file" -w -I. -D_GNU_SOURCE "${flags[@]}" \
            -isystem "$(clang-19 -print-resource-dir)/include" >>conditions
    done
    cmake -S . -B build -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS=-w >/dev/null
    cmake --build build -j "${JOBS:-1}" --target clrewrite clrewrite-passes clrewrite-fuzz >/dev/null
}

# A test is the path of a golden case, or the first number of a batch.
run_test() {
    if [[ $1 == *.cl ]]; then
        bash testsuite/golden.sh "$1"
    else
        build/clrewrite-fuzz --first "$1" --count 20 --folder batches
    fi >/dev/null 2>&1 </dev/null
}

# Prints what the rewriter makes of a test's input, which is far quicker than the test.
rewrite_only() {
    local flags
    if [[ $1 == *.cl ]]; then
        read -r -a flags < <(sed -n 's|.*// flags: ||p' "$1" | tr '\r\n' '  '; echo)
        env -C "$(dirname "$1")" "$PWD/build/clrewrite" "$(basename "$1")" -I. --explain "${flags[@]}"
    else
        build/clrewrite-fuzz --first "$1" --count 20 --folder batches --on '' --keep
        cat batches/"$1"-*/rewritten.cl
    fi 2>&1 </dev/null || true
}

# Writes a line "CONDITION TEST CHECKSUM" for each test in which a condition declines.
find_reach() {
    local test sum
    for test in testsuite/cases/*/*.cl $(seq 0 20 $((BATCHES * 20 - 1))); do
        LOG_CONDITIONS=1 rewrite_only "$test" >log
        sum=$(sed '/^declined at /d' log | md5sum)
        sed -n "s|^declined at \(.*\)|\1 $test ${sum%% *}|p" log | sort -u
    done >reach
}

# A test that fails with nothing broken proves nothing.
passes_unbroken() {
    [[ -n ${unbroken[$1]:-} ]] || unbroken[$1]=$(run_test "$1" && echo yes || echo no)
    [[ ${unbroken[$1]} == yes ]]
}

# Sets `witness` to a test that fails while the condition is broken.
find_witness() {
    local sum batches=0
    while read -r _ witness sum; do
        [[ $witness == *.cl ]] || ((batches++ < TRIES)) || continue
        [[ $(BROKEN_CONDITION=$1 rewrite_only "$witness" | md5sum) != "$sum"* ]] || continue
        ! BROKEN_CONDITION=$1 run_test "$witness" && passes_unbroken "$witness" && return
    done < <(grep -F "$1 " reach)
    return 1
}

declare -A unbroken
build_breakable_copy
find_reach
total=0 missed=0
while read -r condition text; do
    ((++total))
    if find_witness "$condition"; then
        echo "noticed   $condition by ${witness/#[0-9]*/random kernels from $witness}"
    else
        ((++missed))
        grep -qF "$condition " reach && outcome='MISSED   ' || outcome=UNREACHED
        echo "$outcome $condition $(tr -s ' ' <<<"$text")"
    fi
done < <(grep -E -- "$pattern" conditions)
echo "Tests noticed $((total - missed)) of $total broken conditions."
((missed == 0))
