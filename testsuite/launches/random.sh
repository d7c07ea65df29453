#!/bin/bash
# Verifies random variants of random kernels against the kernels themselves.
#
#     random.sh CLREWRITE GENERATOR FIRST_SEED BATCHES KERNELS_EACH [OPTION of verify...]
#
# The loop passes treble the time, so they run on the variants of every tenth seed only. A batch
# that fails is kept, and named.
set -euo pipefail
clrewrite=$1 generator=$2 first=$3 batches=$4 size=$5
status=0 all_agree=0 all_idle=0 all_fused=0
only_launches=(--disable all --enable "regroup,coarsen")

# generate [KERNEL that gets no floats...]
generate() {
    "$generator" "$folder" "$seed" "$size" "$@"
    mapfile -t variants < <(sed 's/^/--variant=/' "$folder/variants")
}

rewrite() {
    "$clrewrite" "$folder/batch.cl" "${variants[@]}" "$@" -o "$folder/variants.cl" 2>"$folder/report"
}

for ((seed = first; seed < first + batches; seed++)); do
    folder=$(mktemp -d)
    generate
    if ! rewrite "${only_launches[@]}"; then
        # Variants are refused where floats might round otherwise.
        mapfile -t refused < <(sed -n "s/.*error: '\(k[0-9]*\)' keeps its launch: a product.*/\1/p" "$folder/report")
        generate "${refused[@]}"
    fi
    if ((seed % 10 == 1)); then
        rewrite || true
    elif [[ -f $folder/variants.cl ]] || rewrite "${only_launches[@]}"; then
        # There are no fast paths for GPUs, so this spares verify a second build of the same code.
        sed -i s/CLREWRITE_FAST/UNUSED_SWITCH/g "$folder/variants.cl"
    fi
    [[ ! -f $folder/variants.cl ]] ||
        "$clrewrite" verify "$folder/batch.cl" "$folder/variants.cl" "${@:6}" >"$folder/report" 2>&1 || true
    agree=$(grep -c '^k[0-9]*: equivalent' "$folder/report" || true)
    idle=$(grep -c '^k[0-9]*: inconclusive: the original changes no buffer' "$folder/report" || true)
    if ((agree + idle == size && agree > idle)); then
        fused=$(grep -c 'bool clrewrite__.*_fused' "$folder/variants.cl")
        echo "seed $seed: $agree kernels agree, $idle write nothing, $fused are fused"
        ((all_agree += agree, all_idle += idle, all_fused += fused))
        rm -r "$folder"
    else
        echo "seed $seed fails: see $folder"
        grep -v ': equivalent' "$folder/report" | head -20
        status=1
    fi
done
echo "in all: $all_agree kernels agree, $all_idle write nothing, $all_fused are fused"
exit $status
