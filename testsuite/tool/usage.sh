#!/bin/bash
# Help, and the messages for a command line that is wrong.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

refused() {
    local message=$1
    shift
    expect 2 clrewrite "$@"
    has stderr "$message"
    [[ ! -s stdout ]] || fail "output from a refused command"
}

refused "no input file"
refused "did you mean 'check'?" chekc a.cl
refused "did you mean '--explain'?" a.cl --explian
refused "did you mean '--Werror'?" a.cl -Werror
refused "did you mean 'widen-loads'?" a.cl --disable merge-events,widen-load
refused "did you mean 'sarif'?" check a.cl --format=serif
refused "does not take the option '--seed'" a.cl --seed 3
refused "'-o' takes FILE" a.cl -o
refused "'-D' takes NAME" a.cl -D
refused "takes no value" a.cl --explain=yes
refused "needs --assume-padded" a.cl --widen=all
refused "--options: " a.cl --options '-DX="open'
refused "has no junit report" a.cl --format=junit
refused "too few operands" check

expect 0 clrewrite --help
mapfile -t commands < <(sed -n '/^Other commands/,/^$/s/^  \([a-z]*\) .*/\1/p' stdout)
((${#commands[@]} > 0)) || fail "the help lists no command"
for command in "${commands[@]}"; do
    expect 0 clrewrite "$command" --help
    has stdout "Usage: clrewrite $command"
    sed -n '/^Example:/,$p' stdout >example
    has example "clrewrite $command"
done

# A command's help lists the options that it uses, though it accepts more.
expect 0 clrewrite check --help
has stdout --disable
lacks stdout --diff
expect 0 clrewrite run --help
lacks stdout --choose
expect 0 clrewrite check "$TESTSUITE/tool/kernels/sum.cl" --diff --assume-padded
