#!/bin/bash
# Input past a limit is refused with status 2 and a reason; input within the limits is taken.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=testsuite/limits/inputs.sh
. "$TESTSUITE/limits/inputs.sh"

# refuses REASON COMMAND...: the command prints the input.
refuses() {
    "${@:2}" >input.cl
    echo old >output.cl
    expect 2 clrewrite input.cl -o output.cl
    has stderr "$1"
    [[ $(cat output.cl) == old ]] || fail "the output was touched"
}

takes() {
    "$@" >input.cl
    expect 0 clrewrite input.cl -o output.cl
}

includes() {
    printf '#include "%s"\n' "$@"
}

takes unary_operators 5000
takes long_sum 2000
takes else_ifs 2000
takes blocks 250
takes nested_loops 200
takes macro_chain 5000
takes call_chain 500
takes variable_chain 500
takes repeat 30000 '// ------- else if'
takes repeat 30000 '#define MINUS_@ -@'

refuses 'nest more than 10000 deep' unary_operators 11000
refuses 'more operators than the limit of 20000' long_sum 100000
refuses 'more operators than the limit of 20000' choices 100000
refuses "a chain of 'else if' is longer than the limit of 10000" else_ifs 20000
refuses 'maximum of 256' brackets 100000
refuses 'maximum of 256' blocks 100000
refuses '#include nested too deeply' includes input.cl input.cl

# Nothing looks into a header before clang does, and this one overflows its stack.
unary_operators 1000000 >deep.h
refuses 'nest too deeply; the limit is 10000' includes deep.h
refuses 'more memory than the limit of 1024 MiB' includes /dev/zero
mkfifo pipe
refuses 'reading has stalled' includes pipe
# Sanitizers slow the expansion down so much that either limit may come first.
refuses 'than the limit of' macro_bomb 10

# The other files of a run are still checked.
includes deep.h >input.cl
many_missing_waits 1 >faulty.cl
expect 2 clrewrite check input.cl faulty.cl
has stderr 'nest too deeply'
has stderr '[missing-wait]'
