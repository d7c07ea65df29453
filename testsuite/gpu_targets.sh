#!/bin/bash
# The speed cases' outputs compile to GPU assembly with the fast paths on, and draw no warning.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/lib.sh"

TARGETS=('--target=nvptx64-nvidia-nvcl -march=sm_70' '--target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib')

for case in "$TESTSUITE"/cases/speed/*.cl; do
    read -r -a flags <<<"$(sed -n 's,^// flags: ,,p' "$case")"
    expect 0 clrewrite "$case" "${flags[@]}" -o output.cl
    ! cmp -s "$case" output.cl || continue
    read -r -a macros <<<"$(grep -oE -- '(^| )-D[^ ]+' <<<"${flags[*]}" | tr '\n' ' ')"
    for target in "${TARGETS[@]}"; do
        read -r -a options <<<"$target"
        compile=(clang-19 "${options[@]}" -cl-std=CL1.2 "${macros[@]}")
        # Unoptimised, as that takes a tenth of the time and keeps every helper.
        expect 0 "${compile[@]}" -O0 -Werror -DCLREWRITE_FAST=1 -S output.cl -o output.s
    done
    compiled=$((${compiled:-0} + 1))
done
((${compiled:-0} > 0)) || fail "no speed case is changed"
