#!/bin/bash
# Compiles two versions of a file for a CPU, with every access traced, and compares their kernels.
# Usage: compare.sh native|big-endian WORK-FOLDER ORIGINAL.cl REWRITTEN.cl 'OPTIONS' TRIALS KERNEL...
# harness.c says how a KERNEL is given.
set -euo pipefail
here=$(dirname "$0")
target=$1 harness=$2/harness-$1 original=${3%.cl} rewritten=${4%.cl}
read -r -a options <<<"$5"
triple=$(uname -m)-linux-gnu
linker=ld # starts in a tenth of lld's time
emulator=()
if [[ $target == big-endian ]]; then
    triple=s390x-linux-gnu
    linker=ld.lld-19
    emulator=(qemu-s390x -L /usr/s390x-linux-gnu)
fi

is_current=true
for source in "$here"/*.[ch]; do
    [[ $harness -nt $source ]] || is_current=false
done
if ! $is_current; then
    clang-19 --target="$triple" -fuse-ld=lld-19 -O2 -rdynamic -D_GNU_SOURCE -I"$here/../../.." \
        "$here"/*.c -lm -o "$harness.$$"
    mv "$harness.$$" "$harness"
fi

# Unoptimised, and with AddressSanitizer's checks turned into calls of the harness.
tracing=(-fsanitize=kernel-address)
for setting in instrumentation-with-call-threshold=0 memory-access-callback-prefix=trace_ \
    kernel-mem-intrinsic-prefix opt-same-temp=0 opt-stack stack=0 globals=0 recover=0; do
    tracing+=(-mllvm "-asan-$setting")
done
# Without the driver, one process compiles both files.
compiler=$(realpath "$(command -v clang-19)")
"$compiler" -cc1 -triple "$triple" -emit-obj -O0 -w -mrelocation-model pic -pic-level 2 \
    -disable-free -disable-llvm-verifier -discard-value-names -cl-std=CL1.2 -cl-ext=+cl_khr_fp64 \
    -isystem "${compiler%/bin/*}/lib/clang/19/include" -finclude-default-header \
    -fdeclare-opencl-builtins -include "$here/builtins.cl" \
    "${tracing[@]}" "${options[@]}" "$original.cl" "$rewritten.cl"
for file in "$original" "$rewritten"; do
    "$linker" -shared -Bsymbolic "$file.o" -o "$file.so"
done
"${emulator[@]}" "$harness" "$6" "$original.so" "$rewritten.so" "${@:7}"
