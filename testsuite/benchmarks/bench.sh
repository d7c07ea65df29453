#!/bin/bash
# Times the cases in testsuite/cases/$CASES, by default speed: original, hand-tuned, default and
# tuned. docs/speed.md gives the method.
#
#   bench.sh rewrite FOLDER              needs libclang, and no device
#   bench.sh time FOLDER [OPTION...]     needs a device, and no libclang; options go to clrewrite
#   bench.sh lengths FOLDER [OPTION...]  likewise: times the default at other record lengths
set -euo pipefail
export LC_ALL=C
HERE=$(cd "$(dirname "$0")" && pwd)
CLREWRITE=${CLREWRITE:-$HERE/../../build/clrewrite}
FOLDER=$2
OPTIONS=("${@:3}")
read -r -a LENGTHS <<<"${LENGTHS:-3 7 20 100 1001 4096}"

rewrite_case() {
    "$CLREWRITE" "$1" "${@:3}" -o "$FOLDER/default/$2.cl"
    "$CLREWRITE" tune "$1" "${@:3}" --write-candidates "$FOLDER/candidates/$2"
}

# measure LOG ARGUMENT...: runs clrewrite, and prints its speed-up, or 1 if it kept the original.
measure() {
    "$CLREWRITE" "${@:2}" "${OPTIONS[@]}" >"$FOLDER/logs/$1" || {
        cat "$FOLDER/logs/$1" >&2
        return 1
    }
    awk '$1 == "speed-up:" { gain = $2 + 0 } END { print gain ? gain : 1 }' "$FOLDER/logs/$1"
}

# The original's milliseconds and GB/s.
original() {
    awk '$1 == "original" { print $3, $NF }' "$FOLDER/logs/$1"
}

time_case() {
    local name=$2 by_hand=1 default tuned
    echo "Timing $name" >&2
    [[ ! -f $HERE/tuned/$name.cl ]] ||
        by_hand=$(measure "$name.hand" bench "$1" "$HERE/tuned/$name.cl" "-I$HERE/tuned" "${@:3}")
    default=$(measure "$name.default" bench "$1" "$FOLDER/default/$name.cl" "${@:3}")
    tuned=$(measure "$name.tuned" tune "$1" --candidates "$FOLDER/candidates/$name" "${@:3}" \
        -o "$FOLDER/tuned/$name.cl")
    echo "$name $(original "$name.default") $by_hand $default $tuned" >>"$FOLDER/times"
}

time_lengths() {
    local name=$2 launch=$FOLDER/resized.launch length gain row="| $2 |"
    for length in "${LENGTHS[@]}"; do
        awk -v wanted="$length" -f "$HERE/resize.awk" "${1%.cl}.launch" >"$launch"
        [[ -s $launch ]] || return 0
        gain=$(measure "$name.$length" bench "$1" "$FOLDER/default/$name.cl" --launch "$launch" \
            "${@:3}")
        row+=$(printf ' %.2f |' "$gain")
    done
    echo "$row"
}

for_each_case() {
    local case flags
    for case in "$HERE/../cases/${CASES:-speed}"/*.cl; do
        grep -qsx '\[speed\]' "${case%.cl}.launch" || continue
        read -r -a flags <<<"$(sed -n 's,^// flags: ,,p' "$case")"
        "$1" "$case" "$(basename "$case" .cl)" "${flags[@]}"
    done
}

mkdir -p "$FOLDER"/{default,candidates,tuned,logs}
if [[ $1 == rewrite ]]; then
    for_each_case rewrite_case
    exit
elif [[ $1 == lengths ]]; then
    echo "| Record length |$(printf ' %s |' "${LENGTHS[@]}")"
    echo "|---|$(printf -- '--:|%.0s' "${LENGTHS[@]}")"
    for_each_case time_lengths
    exit
fi
measure bandwidth bench "$HERE/bandwidth.cl" "$HERE/bandwidth.cl" >/dev/null
read -r _ bandwidth < <(original bandwidth)
rm -f "$FOLDER/times"
for_each_case time_case
echo "$(head -n 1 "$FOLDER/logs/bandwidth"); it reads $bandwidth GB/s"
awk -v bandwidth="$bandwidth" -v chart="$FOLDER/speed.svg" -f "$HERE/report.awk" "$FOLDER/times"
