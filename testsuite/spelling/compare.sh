# shellcheck shell=bash
# Sourced after lib.sh. Spells expressions from the tree, and requires clang to give the same IR.
FILES=0 SPELLED=0 STUCK=0 DIFFERENT=0
RESOURCES=$(clang-19 -print-resource-dir)

# compile OPTION... FILE...: one process for all, since most of its time goes into starting.
compile() {
    clang-19 -cc1 -x cl -triple spir64 -emit-llvm -O0 -discard-value-names -w \
        -main-file-name kernel -internal-isystem "$RESOURCES/include" -finclude-default-header \
        -fdeclare-opencl-builtins -fgnu-keywords -Wno-incompatible-pointer-types \
        -D__OPENCL_VERSION__=__OPENCL_C_VERSION__ "$@"
}

code_in() {
    sed -E '/^(; ModuleID|source_filename|![0-9]+ = !\{i64)/d; s/(%(struct|union)\.\w+)\.[0-9]+/\1/g' "$1"
}

# compare_spellings OPTION... -- FILE...: paths must be absolute.
compare_spellings() {
    local options=() spelled stuck text version number
    while [[ $1 != -- ]]; do
        options+=("$1")
        shift
    done
    shift
    rm -rf versions && mkdir versions
    clrewrite-respell versions "${options[@]}" -- "$@" >counts
    read -r spelled stuck <counts
    SPELLED=$((SPELLED + spelled)) STUCK=$((STUCK + stuck))
    compgen -G 'versions/*.cl' >/dev/null || return 0
    local left=(versions/*.cl)
    : >errors
    # clang compiles nothing after a file with an error.
    while ((${#left[@]} > 0)) && ! compile "${options[@]}" "${left[@]}" 2>>errors; do
        while [[ -f ${left[0]%.cl}.ll ]]; do left=("${left[@]:1}"); done
        left=("${left[@]:1}")
    done
    # A file that only clrewrite reads, with its vendors' built-ins, has no IR to compare.
    for text in versions/*.text.ll; do
        [[ -f $text ]] || continue
        FILES=$((FILES + 1))
        number=$(basename "$text" .text.ll)
        code_in "$text" >wanted
        for version in "versions/$number".{tree,spliced}; do
            [[ -f $version.cl ]] || continue
            [[ -f $version.ll ]] && code_in "$version.ll" | cmp -s - wanted && continue
            DIFFERENT=$((DIFFERENT + 1))
            echo "FAIL ${*:number+1:1}, ${version##*.}:"
            grep -a -A2 -m2 "^$version.*error" errors || code_in "$version.ll" | diff wanted - | head -n 12 || true
        done
    done
}

conclude() {
    echo "$FILES files: $SPELLED expressions spelled, $STUCK declined, $DIFFERENT versions differ"
    ((DIFFERENT == 0 && SPELLED > 10 * STUCK)) || fail "spelling changes the code, or mostly declines"
}
