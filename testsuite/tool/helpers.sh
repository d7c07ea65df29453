#!/bin/bash
# The helpers of an output: only those that it uses, safe to concatenate, and offered as a header.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

kernel() {
    cat <<END
__kernel void $1(__global const uchar *in, __global uint *out, int n)
{
    uint sum = 0;
    for (int i = 0; i < n; i++)
        sum = sum * 31 + in[i];
    out[0] = sum;
}
END
}

# agrees FILE OTHER KERNEL [OPTIONS]
agrees() {
    printf '[edges]\nkernel = %s\nkernel.options = %s\nglobal = 1\nn = 301\nin = random(n)\nout = zeros(1)\n' \
        "$3" "-I. ${4:-}" >test.launch
    expect 0 clrewrite verify "$1" "$2" --launch test.launch --device cpu -I.
}

kernel first >first.cl
kernel second >second.cl
expect 0 clrewrite first.cl -o first.out.cl
expect 0 clrewrite second.cl -o second.out.cl
has first.out.cl CLREWRITE_ON_GPU
lacks first.out.cl _store
lacks first.out.cl _constant

# Macros that the host did not pass when the file was rewritten.
agrees first.cl first.out.cl first '-Dlo=1 -Ds0=2 -Dmay_alias=3'
expect 0 clang-19 -xcl -E -DCLREWRITE_FAST=1 -Duchar=ushort first.out.cl
lacks stdout clrw

cat first.out.cl "$TESTSUITE/tool/released_output.cl" second.out.cl >joined.cl
cat first.cl "$TESTSUITE/tool/released_output.cl" second.cl >plain.cl
expect 0 clang-19 -xcl -fsyntax-only -Werror -DCLREWRITE_FAST=1 joined.cl
agrees plain.cl joined.cl second
expect 0 clrewrite joined.cl
same stdout joined.cl

# A loop that is added to an output is rewritten, and the helpers stay one block.
cat first.out.cl second.cl >grown.cl
expect 0 clrewrite grown.cl --explain
has stderr "loop widened"
[[ $(grep -c 'Added by clrewrite' stdout) == 1 ]] || fail "the helpers are there twice"

expect 0 clrewrite helpers -o helpers.h
expect 0 clrewrite first.cl --helpers helpers.h -o included.cl
has included.cl '#include "helpers.h"'
lacks included.cl _INLINE
agrees first.cl included.cl first
expect 0 clrewrite included.cl --helpers helpers.h
same stdout included.cl
cat included.cl second.out.cl included.cl | sed '0,/void first/s//void third/' >mixed.cl
expect 0 clang-19 -xcl -fsyntax-only -Werror -DCLREWRITE_FAST=1 mixed.cl
expect 2 clrewrite first.cl --helpers 'a"b'

# New code that does not compile costs only its own site.
names=$(grep -oE '\bclrw[0-9]+_\w+' first.out.cl | sort -u | paste -sd,)
{ kernel first | sed "s/uint sum = 0;/uint sum = 0, $names;/" && kernel second; } >clash.cl
expect 0 clrewrite clash.cl --explain -o clash.out.cl
grep -q '^clash.cl:4:.*new code did not compile' stderr || fail "no remark: $(cat stderr)"
grep -q '^clash.cl:11:.*loop widened' stderr || fail "the other loop is lost: $(cat stderr)"
agrees clash.cl clash.out.cl second

# Nor is it an error if no site is to blame.
{ echo 'int upsample(int x) { return x; }' && kernel first; } >own.cl
expect 0 clrewrite own.cl -o own.out.cl
expect 0 clang-19 -xcl -fsyntax-only -DCLREWRITE_FAST=1 own.out.cl
