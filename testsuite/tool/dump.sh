#!/bin/bash
# --dump prints what the analyses know, in place of the kernel.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

cat >k.cl <<'EOF'
__kernel void k(__global const float *in, __global float *out, uint n)
{
    int id = get_global_id(0);
    for (int i = 0; i < (int)n; i++)
        out[id] += in[i * (int)n + id];
    for (uint i = 0; i < n; i++)
        if (in[i + 1] > 0)
            out[i] = work_group_size;
    while (*in > 0)
        barrier(CLK_LOCAL_MEM_FENCE);
}
EOF

expect 2 clrewrite k.cl --dump=tree
has stderr "undeclared identifier 'work_group_size'"
sed -i 's/work_group_size/1/' k.cl

expect 0 clrewrite k.cl --dump=tree
has stdout "    for at 4:5"
has stdout "call get_global_id"
has stdout "assign + : float"
lacks stdout "__kernel"

expect 0 clrewrite k.cl --dump=accesses
has stdout "while i + #4 < n"
has stdout "must read 4 bytes at 5:20: "
has stdout "must update 4 bytes at 5:9: "
has stdout "may write 4 bytes at 8:13: "
has stdout "if n is in -2147483648..2147483647"

expect 0 clrewrite k.cl --dump=plan
has stdout "cell store of 4 bytes"
has stdout "moving by 4*n"
has stdout "never meets"
has stdout "test that nothing wraps"
has stdout "no plan: it holds a barrier"

expect 2 clrewrite k.cl --dump=everything
has stderr "the choices are: tree, accesses, plan"
expect 2 clrewrite k.cl --dump=plan -o out.cl
[[ ! -e out.cl ]] || fail "a refused command left an output"
