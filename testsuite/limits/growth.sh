#!/bin/bash
# Prints the rewriter's processor time and peak memory at a usual size, and at 10 and 100 times it.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=testsuite/limits/inputs.sh
. "$TESTSUITE/limits/inputs.sh"

for input in many_functions:20 many_loops:10 long_run:64 long_store_run:64 many_macros:10 \
    strided_lines:30 many_counters:10 many_conditionals:10 many_options:10 many_copies:10 \
    many_missing_waits:10 copies_to_one_array:10 many_row_loops:10 many_late_waits:10; do
    printf '%-20s' "${input%:*}"
    for factor in 1 10 100; do
        size=$((${input#*:} * factor))
        "${input%:*}" "$size" >input.cl
        expect 0 /usr/bin/time -o usage -f '%U %S %M' clrewrite input.cl -o output.cl
        awk -v size="$size" '{ printf "  %5d: %5.2f s %4d MB", size, $1 + $2, $3 / 1024 }' usage
    done
    echo
done
