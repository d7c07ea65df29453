#!/bin/bash
# tune with knobs and new launches. No check depends on speed, beyond a thousandfold difference.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

cat >knob.cl <<'END'
__kernel void work(__global uint *out, int n)
{
    uint h = n;
    barrier(CLK_GLOBAL_MEM_FENCE);
    for (int i = 0; i < ROUNDS; i++)
        h = h * h + get_global_id(0);
    out[get_global_id(0)] = (h == n + 1) * n + (ROUNDS ? 1 : 2);
}
END
cat >knob.launch <<'END'
[speed]
tune.ROUNDS = 200000 | 0 | 3
global = 64
local = 16
n = 0
out = zeros(global)
END
expect 0 clrewrite tune knob.cl -o fast.cl --device cpu
has stdout "use ROUNDS=3"
has fast.cl "#define ROUNDS 3"
has fast.cl "#define CLREWRITE_work_LOCAL_0 16"
# The fastest value is wrong, if it was indeed timed as the fastest.
lacks stdout "use ROUNDS=0"
sed -i 's/ | 3$//' knob.launch
expect 0 clrewrite tune knob.cl -o fast.cl --device cpu --format=json
has stdout "left out (ROUNDS=0): [speed]: it leaves other results in 'out'"
has stdout '"ROUNDS": "200000"'

# With no other section, verify infers launches, and builds with each knob's first value.
sed -i 's/^tune.*/tune.ROUNDS = 3 | 5/' knob.launch
expect 0 clrewrite verify knob.cl knob.cl --device cpu
has stdout "inferred launch"

sed -i 's/^tune.*/kernel.options = -DROUNDS=3/' knob.launch
expect 0 clrewrite tune knob.cl -o fast.cl --device cpu
has stdout "there is nothing to try"
sed -i 's/^local.*/local = 16 | 48 | 32/' knob.launch
expect 0 clrewrite tune knob.cl -o fast.cl --device cpu --new-launch
has stdout "local=32"
has stdout "left out (local=48)"
expect 2 clrewrite tune knob.cl --new-launch --write-candidates folder

# Whatever wins, the launch that is reported gives the original's results.
cat >rows.cl <<'END'
__kernel void rows(__global const uchar *in, __global uchar *out, int n)
{
    int at = get_global_id(0) * n + get_global_id(1);
    out[at] = in[at] + 1;
}
END
printf '[speed]\nn = 512\nglobal = n, n\nlocal = 1, 1\nin = random(n * n)\nout = zeros(n * n)\n' >rows.launch
expect 0 clrewrite tune rows.cl -o fast.cl --device cpu --new-launch --budget 4 --format=json
sizes() { tr -d ' \n' <stdout | sed "s/.*\"$1\":\[\([0-9,]*\)\].*/\1/"; }
{ sed s/speed/new/ rows.launch && echo "other.global = $(sizes global)" && echo "other.local = $(sizes local)"; } >new.launch
expect 0 clrewrite verify rows.cl fast.cl --launch new.launch --device cpu --no-oclgrind

# With the launch kept, tiles are candidates.
cat >product.cl <<'END'
__kernel void product(__global const float *a, __global const float *b, __global float *c, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[y * n + k] * b[k * n + x];
    c[y * n + x] = sum;
}
END
expect 0 clrewrite tune product.cl --write-candidates folder
has folder/candidates.json '"variant": "product kept 1x1x1 lanes=4x4 word=16"'
expect 0 clrewrite product.cl --variant 'product kept 1x1x1 lanes=4x4 word=16'
has stdout "clrw_sum_15 += "
has stdout "#if CLREWRITE_ON_ANY"
cp stdout tiled.cl
expect 0 clrewrite tiled.cl
same stdout tiled.cl
expect 2 clrewrite product.cl --variant 'produce kept 1x1x1 lanes=4x4'
expect 2 clrewrite product.cl --variant 'product kept 1x1x1 lanes=3x1'
sed -i 's/c\[y \* n + x\] = sum;/c[y * n + x] = sum * sum; c[y * n + x] += b[x];/' product.cl
expect 2 clrewrite product.cl --variant 'product kept 1x1x1 lanes=4x4'
has stderr "and so round otherwise"

# NVIDIA's compiler would read `b` through the read-only cache, were `a` restrict.
restricts() {
    echo "__kernel void k(__global int *a, __global int *b, __global int *c)
          { int i = get_global_id(0); $2; }" >choice.cl
    expect 0 clrewrite choice.cl --variant 'k argument 1x1x1 lanes=4x1 distinct'
    [[ $(grep -oP 'restrict \K\w+' stdout | tr -d '\n') == "$1" ]] ||
        fail "not just $1 are restrict for $2: $(grep restrict stdout)"
}
restricts abc 'c[i] = i < 5 ? a[i] : b[i]'
restricts bc 'b[i] = 20; c[i] = i < 5 ? a[i] : b[i]'
restricts bc 'b[i] += a[i]'
restricts bc 'vstore2(vload2(i, i < 5 ? a : b), i, b)'
restricts c 'if (0) a[i] = 0; b[i] = 20; c[i] = i < 5 ? a[i] : b[i]'
