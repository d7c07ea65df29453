# shellcheck shell=bash
# Sourced by each shell test. Moves to a scratch folder, and puts the clrewrite under test on PATH.
set -euo pipefail

TESTSUITE=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
CLREWRITE=$(realpath "${CLREWRITE:-$TESTSUITE/../build/clrewrite}")
BUILD=$(dirname "$CLREWRITE")
SCRATCH=$(mktemp -d)
trap 'rm -rf "$SCRATCH"' EXIT
export PATH="$BUILD:$PATH" XDG_CACHE_HOME="$SCRATCH/.cache"
cd "$SCRATCH"

fail() {
    echo "FAIL at ${BASH_SOURCE[-1]}:${BASH_LINENO[-2]}: $*" >&2
    exit 1
}

has_oclgrind() {
    command -v oclgrind >/dev/null
}

# Ends the test as skipped, unless Oclgrind is installed.
needs_oclgrind() {
    has_oclgrind || { echo "SKIP: the rest needs Oclgrind" && exit 77; }
}

# expect STATUS COMMAND...: runs the command, into the files stdout and stderr.
expect() {
    local wanted=$1 status=0
    shift
    [[ " $* " != *" --device oclgrind "* && " $* " != *" --counts "* ]] || needs_oclgrind
    "$@" >"$SCRATCH/stdout" 2>"$SCRATCH/stderr" || status=$?
    [[ $status == "$wanted" ]] ||
        fail "exit $status, not $wanted, from: $*"$'\n'"$(tail -n 40 "$SCRATCH"/std{out,err})"
}

# has FILE TEXT, lacks FILE TEXT
has() {
    grep -qaF -- "$2" "$1" || fail "$1 lacks '$2':"$'\n'"$(head -n 60 "$1")"
}

lacks() {
    [[ -f $1 ]] || fail "$1 does not exist"
    ! grep -aF -- "$2" "$1" >&2 || fail "$1 has '$2'"
}

same() {
    cmp -- "$1" "$2" >&2 || fail "$1 and $2 differ"
}
