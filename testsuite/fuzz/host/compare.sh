#!/bin/bash
# Compiles two versions of a file for a CPU, with every access traced, and compares their kernels.
# Usage: compare.sh native|big-endian WORK-FOLDER ORIGINAL.cl REWRITTEN.cl 'MACROS' KERNEL:TRAITS...
set -euo pipefail
here=$(dirname "$0")
target=$1 harness=$2/harness-$1 original=$3 rewritten=$4
read -r -a macros <<<"$5"
compiler=(clang-19 -fuse-ld=lld-19)
emulator=()
if [[ $target == big-endian ]]; then
    compiler+=(--target=s390x-linux-gnu)
    emulator=(qemu-s390x -L /usr/s390x-linux-gnu)
fi

if [[ ! -x $harness ]]; then
    "${compiler[@]}" -O2 -rdynamic -D_GNU_SOURCE -I"$here/../../.." "$here/harness.c" -o "$harness.$$"
    mv "$harness.$$" "$harness"
fi

# Unoptimised, and with AddressSanitizer's checks turned into calls of the harness.
tracing=(-Xclang -fsanitize=kernel-address)
for setting in instrumentation-with-call-threshold=0 memory-access-callback-prefix=trace_ \
    opt=0 stack=0 globals=0 recover=0; do
    tracing+=(-mllvm "-asan-$setting")
done
for file in "$original" "$rewritten"; do
    "${compiler[@]}" -cl-std=CL1.2 -O0 -w -fPIC -shared -nostdlib -include "$here/builtins.cl" \
        "${tracing[@]}" "${macros[@]}" -DCLREWRITE_FAST=1 "$file" -o "$file.so"
done
"${emulator[@]}" "$harness" "$original.so" "$rewritten.so" "${@:6}"
