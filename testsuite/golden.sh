#!/bin/bash
# Runs one golden case: golden.sh CASE.cl. docs/testing.md lists the comments that a case may hold.
CASE=$(realpath "$1")
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/lib.sh"
export LC_ALL=C

FOLDER=$(dirname "$CASE")
NAME=$(basename "$CASE")
LAUNCH=${CASE%.cl}.launch
TWIN=$FOLDER/right/$NAME
OUTPUT=$SCRATCH/$NAME
MEASURES='loads|stores|constant-loads|bytes-loaded|waits'

# Prints "LINE TEXT" for each comment "// KEY: TEXT".
comments() {
    tr -d '\r' <"$CASE" | grep -an "// $1: " | sed -E "s|^([0-9]+):.*// $1: *|\1 |" || true
}

FLAGS=("-I$FOLDER")
while read -r -a words; do
    FLAGS+=("${words[@]:1}")
done < <(comments flags)
EXPECTED=$(comments expect)

# expect_tool STATUS ARGUMENT...: paths in the flags are relative to the case.
expect_tool() {
    expect "$1" env -C "$FOLDER" clrewrite "${@:2}" "${FLAGS[@]}"
}

# The source lines under the messages would quote the very expectation that is being tested.
messages() {
    grep -aE "^[^ ].*: ($1): " stderr || true
}

run_rewrite() {
    expect_tool 0 "$NAME" -o "$OUTPUT" --explain
    messages 'remark|note' >remarks
    messages 'warning|note' >warnings
    sed -E 's,// (expect|flags): .*,,; s/(clrw|CLRW)[0-9]+_/\1_/g' "$OUTPUT" >code
    [[ $EXPECTED == *"did not compile"* ]] || lacks remarks "new code did not compile"

    expect_tool 0 - <"$CASE"
    diff "$OUTPUT" stdout >&2 || fail "standard input gives another output"
    expect_tool 0 "$OUTPUT" -o "$SCRATCH/again"
    diff "$OUTPUT" again >&2 || fail "a second rewrite changes the output"
}

run_kernels() {
    local reference=$CASE counting=()
    [[ ! -f $TWIN ]] || reference=$TWIN
    ! grep -qE "^[0-9]+ ($MEASURES) " <<<"$EXPECTED" || ! has_oclgrind || counting=(--counts)
    if ((${#counting[@]} > 0)) || ! cmp -s "$reference" "$OUTPUT"; then
        expect_tool 0 verify "$reference" "$OUTPUT" --launch "$LAUNCH" --device cpu "${counting[@]}"
        mv stdout verified
    fi
}

expect_finding() {
    local rule=$1 line=${2:-[0-9]*}
    expect_tool 1 check "$NAME"
    grep -qa ":$line:[0-9]*: warning: .*\[$rule\]\$" stderr ||
        fail "no $rule on line ${2:-any}:"$'\n'"$(cat stderr)"
}

# Waits and bytes are counted with the fast paths off, the others with them on.
expect_ratio() {
    local measure=$1 relation=$2 bound=$3 before fast plain after
    [[ $relation == '<=' || $relation == '>=' ]] || fail "unknown relation '$relation'"
    has_oclgrind || return 0 # ./dev has said that counts are skipped
    has verified "counts [count] $measure "
    read -r _ _ _ before fast plain < <(grep -F "counts [count] $measure " verified)
    after=$fast
    [[ $measure != waits && $measure != bytes-loaded ]] || after=$plain
    awk "BEGIN { exit !($before > 0 && $after $relation $bound * $before) }" ||
        fail "$measure went from $before to $after, which is not $relation $bound times"
}

expect_occurrences() {
    local found
    found=$({ grep -oaF -- "$2" code || true; } | wc -l)
    ((found == $1)) || fail "'$2' occurs $found times, not $1:"$'\n'"$(cat code)"
}

check_expectation() {
    local line=$1 kind=$2 text=$3 first rest
    read -r first rest <<<"$text"
    case $kind in
    unchanged) diff "$CASE" "$OUTPUT" >&2 || fail "the output is not the input" ;;
    changed) ! cmp -s "$CASE" "$OUTPUT" || fail "nothing changed:"$'\n'"$(cat remarks)" ;;
    clean) expect_tool 0 check "$NAME" ;;
    finding) expect_finding "$first" "${rest/here/$line}" ;;
    no-finding) lacks warnings "[$text]" ;;
    warning) has warnings "$text" ;;
    remark) has remarks "$text" ;;
    here)
        grep -aF "$NAME:$line:" remarks >here || true
        has here "$text"
        ;;
    no-remark) lacks remarks "$NAME:$line:" ;;
    has) has code "$text" ;;
    lacks) lacks code "$text" ;;
    occurs) expect_occurrences "$first" "$rest" ;;
    *)
        [[ $kind =~ ^($MEASURES)$ ]] || fail "line $line: unknown expectation '$kind'"
        expect_ratio "$kind" "$first" "$rest"
        ;;
    esac
}

refusal=$(sed -n 's/^[0-9]* error //p' <<<"$EXPECTED")
if [[ -n $refusal ]]; then
    expect_tool 2 "$NAME" -o "$OUTPUT"
    messages error >errors
    has errors "$refusal"
    [[ ! -e $OUTPUT ]] || fail "a refused input left an output"
    exit 0
fi

[[ -n $EXPECTED || -f $LAUNCH ]] || fail "the case has no expectation and no launch file"
run_rewrite
if [[ -f $TWIN ]]; then
    check_expectation 0 changed ""
    expect_tool 0 check "$OUTPUT"
fi
[[ ! -f $LAUNCH ]] || run_kernels
[[ -f $LAUNCH || -n $(comments 'cannot run') ]] || cmp -s "$CASE" "$OUTPUT" ||
    fail "the case changes, so it needs a launch file, or a comment '// cannot run: REASON'"
while read -r line kind text; do
    [[ -z $line ]] || check_expectation "$line" "$kind" "$text" </dev/null
done <<<"$EXPECTED"
