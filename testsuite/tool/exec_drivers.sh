#!/bin/bash
# Under exec a host sees no difference, whatever it asks of its driver; and --time.
# shellcheck source=testsuite/tool/exec_lib.sh
. "$(dirname "$0")/exec_lib.sh"

runs_fast_path callbacks sum.cl
runs_fast_path set sum.cl
[[ $(grep -c clrewrite-launch stdout) == 5 ]] || fail "a twin was not launched"

# A twin would count for itself. A table that cannot change is no obstacle.
{ echo 'global uint calls;' && sed 's/= total;/= total + (id ? 0 : ++calls);/' sum.cl; } >counts.cl
standard=-cl-std=CL2.0 # PoCL 3.1 has such variables only in 2.0, which PoCL 6 refuses
{ "$host" build counts.cl "$standard"; } &>/dev/null || standard=-cl-std=CL3.0
same_results -- build counts.cl "$standard"
has stderr "it has program-scope variables"
# variables DECLARATIONS: hidden from PoCL, whose cache then spares it a build.
variables() {
    { printf '#ifdef __SPIR__\n%s\n#endif\n' "$1" && cat sum.cl; } >variables.cl
    expect 0 clrewrite exec -- "$host" build variables.cl "$standard"
}
variables 'int count(void) { static global int calls[2]; return ++calls[0]; }'
has stderr "it has program-scope variables"
variables 'const int table[2] = {1, 2}; int first(global int *p) { global int *q = p; return *q; }'
has stderr "1 rewritten"

# report JQ-FILTER: must hold for times.json.
report() {
    jq -e "$1" times.json >/dev/null || fail "$1 does not hold for $(cat times.json)"
}
timed=(--time --format=json -o times.json)
same_results "${timed[@]}" -- queues sum.cl
report '.launches == 1000 and .ms > 0 and (.kernels | length) == 1'
report '.kernels[0] | .kernel == "sum" and .timed_launches == 1000 and .share == 1 and .rewritten'
same_results "${timed[@]}" -- fork sum.cl
has stdout "result of the child: 0"
report '.launches == 2 and .kernels[0].timed_launches == 2'
expect 0 clrewrite exec --time --disable=all -- sh -c "'$host' gated sum.cl; '$host' gated sum.cl"
grep -qE '^ +2 +[0-9.]+ +100.0% +no +[0-9a-f]{8} +sum$' stderr || fail "no row in $(cat stderr)"
lacks stdout launches
# Only the other kernel has something to rewrite.
sed 's/void sum/void other/' sum.cl >two.cl
echo 'kernel void sum(global uchar *in, uint n, global uint *out) { *out = n; }' >>two.cl
same_results "${timed[@]}" -- build two.cl ""
has stderr "1 rewritten"
report '.kernels[0].rewritten == false'
expect 2 clrewrite exec --time -o absent/times.txt -- touch ran
expect 2 clrewrite exec --format=json -- touch ran
[[ ! -e ran ]] || fail "the program ran despite a bad option"

# The disguise goes under our layer, which it starts as a newer loader would.
export OPENCL_LAYERS=$BUILD/testsuite/exec-disguise.so
before=(env OPENCL_LAYERS="$OPENCL_LAYERS" LAYER_ABOVE="$BUILD/clrewrite-layer.so")
runs_fast_path extension sum.cl clSetKernelArgMemPointerINTEL
[[ $(grep -c clrewrite-launch stdout) == 2 ]] || fail "Intel's function was not mirrored"
same_results -- extension sum.cl clSetKernelArgSVMPointerARM
has stderr "kernels run as they were"

GPU_VENDOR=0x1002 same_results --trace-sites -- build sum.cl ""
has stdout "clrewrite-site 0"
lacks stderr "are off"
GPU_VENDOR=0x1002 same_results --trace-sites -DCLREWRITE_FAST=0 -- build sum.cl ""
lacks stdout clrewrite-site
GPU_VENDOR=0x8086 same_results --trace-sites -- build sum.cl ""
lacks stdout clrewrite-site
has stderr "fast paths for GPUs are off"
