#!/bin/bash
# Runs the commands in the manual's `console` blocks, and compares what they print with the page.
#
# On the page, `...` stands for any text, and a line of it for any lines. Times differ, so a number
# with a decimal point stands for any number; so do blanks for any blanks.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/lib.sh"
needs_oclgrind
export ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0 # drivers leak in the tutorial's program

cp -r "$TESTSUITE/../docs/tutorial" .
cd tutorial

# Makes a Perl pattern of the shown lines.
pattern() {
    sed -E 's/[][(){}*+?|^$\\]/\\&/g; s/^ *\.\.\.$/@LINES@/; s/\.\.\./@TEXT@/g
        s/[0-9]+\.[0-9]+/@NUMBER@/g; s/\./\\./g; s/^ *//; s/ +/ +/g; s/^/ */; s/$/\\n/
        s/^ \*@LINES@\\n$/(.*\\n)*/; s/@TEXT@/.*/g; s/@NUMBER@/[0-9.e+-]+/g' | tr -d '\n'
}

ran=0
run_shown() {
    [[ -n $command ]] || return 0
    # A command that is shown to fail ends in `; echo $?`.
    bash -c "$command" >"$SCRATCH/printed" 2>&1 </dev/null ||
        fail "'$command' failed:"$'\n'"$(cat "$SCRATCH/printed")"
    echo end | tee -a "$SCRATCH/shown" >>"$SCRATCH/printed"
    grep -qPz "\\A$(pattern <"$SCRATCH/shown")\\z" "$SCRATCH/printed" ||
        fail "'$command' prints something else:"$'\n'"$(diff "$SCRATCH/shown" "$SCRATCH/printed")"
    ((++ran))
}

for page in tutorial architecture; do
    command=
    while IFS= read -r line; do
        if [[ $line == '$ '* ]]; then
            run_shown
            command=${line#'$ '}
            : >"$SCRATCH/shown"
        else
            printf '%s\n' "$line" >>"$SCRATCH/shown"
        fi
    done < <(awk '/^```/ { is_shown = $0 == "```console"; next } is_shown' "$TESTSUITE/../docs/$page.md")
    run_shown
done
((ran >= 12)) || fail "only $ran commands were found"
