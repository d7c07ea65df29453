#!/bin/bash
# mutants.sh [COUNT [SEED [VERIFY-OPTION...]]]: holds verify, with no launch file, to COUNT mutants
# of the kernels here and to a correct refactor of each. Fails if it passes more than one mutant in
# 200, or does not pass a refactor. Mutants that change nothing are listed in harmless.txt.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
HERE=$TESTSUITE/mutants
wanted=${1:-200} seed=${2:-1}
# The budget is of wall time, which a busy machine must not turn into a verdict.
options=(--budget 600 --timeout 10 "${@:3}")
kernels=("$HERE"/kernels/*.cl)
TIMEFORMAT='%3U %3S'

# Sets `status`, and adds the processor time to the file named first.
verify() {
    status=0
    { time clrewrite verify "${@:2}" "${options[@]}" >report 2>&1 || status=$?; } 2>>"$1"
}

median() {
    awk '{ print $1 + $2 }' "$1" | sort -n | awk '{ all[NR] = $1 } END { printf "%.1f", all[int((NR + 1) / 2)] }'
}

refused=0 miscompiled=0
for kernel in "${kernels[@]}"; do
    refactor=$HERE/refactors/${kernel##*/}
    verify refactor-times "$kernel" "$refactor"
    ((status != 0)) || continue
    cat report
    # A driver that miscompiles the refactor makes it truly differ, and verify must say whose fault it is.
    if grep -q 'so the driver may be at fault' report &&
        clrewrite verify "$kernel" "$refactor" "${options[@]}" --device oclgrind >/dev/null; then
        miscompiled=$((miscompiled + 1))
    else
        refused=$((refused + 1))
    fi
done
echo "refactors: $refused of ${#kernels[@]} not passed, and $miscompiled more differ only on this driver;" \
    "median $(median refactor-times) s of processor time"

made=0 passed=0 inconclusive=0 harmless=0
for ((turn = 0; made < wanted && turn < 100 * ${#kernels[@]}; turn++)); do
    kernel=${kernels[turn % ${#kernels[@]}]}
    clrewrite-mutant "$kernel" "$seed" $((turn / ${#kernels[@]})) >mutant.cl 2>slip || continue
    slip="${kernel##*/}:$(<slip)"
    if grep -qF -- "$slip" "$HERE/harmless.txt"; then
        harmless=$((harmless + 1))
        continue
    fi
    verify mutant-times "$kernel" mutant.cl
    ((status != 2)) || continue # it does not compile
    made=$((made + 1))
    case $status in
    0) passed=$((passed + 1)) && echo "passed: $slip" ;;
    1) ;;
    3) inconclusive=$((inconclusive + 1)) && echo "inconclusive: $slip" ;;
    *) fail "status $status for $slip" ;;
    esac
done
((made == 0)) || echo "mutants: $passed of $made passed, $inconclusive inconclusive, $harmless harmless ones left out;" \
    "median $(median mutant-times) s of processor time"
((refused == 0 && passed * 200 <= made))
