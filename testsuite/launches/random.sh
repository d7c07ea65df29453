#!/bin/bash
# Verifies random variants of random kernels against the kernels themselves.
#
#     random.sh CLREWRITE GENERATOR FIRST_SEED BATCHES KERNELS_EACH [OPTION of verify...]
#
# A batch that fails is kept, and named.
set -euo pipefail
clrewrite=$1 generator=$2 first=$3 batches=$4 size=$5
status=0

rewrite() {
    "$generator" "$folder" "$seed" "$size" "$@"
    mapfile -t variants < <(sed 's/^/--variant=/' "$folder/variants")
    "$clrewrite" "$folder/batch.cl" "${variants[@]}" -o "$folder/variants.cl" 2>"$folder/report"
}

for ((seed = first; seed < first + batches; seed++)); do
    folder=$(mktemp -d)
    if ! rewrite; then
        # Variants are refused where floats might round otherwise.
        mapfile -t refused < <(sed -n "s/.*error: '\(k[0-9]*\)' keeps its launch: a product.*/\1/p" "$folder/report")
        rewrite "${refused[@]}" || true
    fi
    [[ ! -f $folder/variants.cl ]] ||
        "$clrewrite" verify "$folder/batch.cl" "$folder/variants.cl" "${@:6}" >"$folder/report" 2>&1 || true
    agree=$(grep -c '^k[0-9]*: equivalent' "$folder/report" || true)
    idle=$(grep -c '^k[0-9]*: inconclusive: the original changes no buffer' "$folder/report" || true)
    if ((agree + idle == size && agree > idle)); then
        fused=$(grep -c 'bool clrewrite__.*_fused' "$folder/variants.cl")
        echo "seed $seed: $agree kernels agree, $idle write nothing, $fused are fused"
        rm -r "$folder"
    else
        echo "seed $seed fails: see $folder"
        grep -v ': equivalent' "$folder/report" | head -20
        status=1
    fi
done
exit $status
