#!/bin/bash
# Each verdict of verify, with launch files, on the CPU and Oclgrind together.
# shellcheck source=testsuite/runtime/lib.sh
. "$(dirname "$0")/lib.sh"
needs_oclgrind
{ hash_launch edges 5 '0 | 7 | 33' && hash_launch speed 1 'not read by verify'; } >hash.launch

verify() {
    expect "$1" clrewrite verify --device cpu "${@:2}"
}

against() {
    variant hash.cl "${@:3}" >other.cl
    verify "$1" hash.cl other.cl --timeout "${timeout:-60}"
    has stdout "$2"
}

against 0 'hash: equivalent in 3 launches, 3 checked by Oclgrind' 'STEP h = (h << 5) - h + p[i]'
has stdout 'device: '
against 1 'with -DCLREWRITE_FAST=1 gives out[' 'STEP h = h * 31 + p[i] + FAST' \
    'FAST (CLREWRITE_FAST + 0)
#ifndef CLREWRITE_FAST
#define CLREWRITE_FAST 0
#endif'
against 1 'the second version is reported: Invalid read of size 1' 'AFTER out[id] += 0 * p[n]'
against 1 'the second version crashes' 'AFTER out[(size_t)1 << 44] = 1'
timeout=3 against 1 'the second version does not finish' 'AFTER while (((volatile __global uint *)out)[id] == h)'
for process in /proc/[0-9]*; do
    [[ $(readlink "$process/cwd" || true) != "$SCRATCH" || $(cat "$process/comm") != clrewrite-* ]] ||
        fail "a worker was left behind"
done

against 1 'the second version gives out[2] = 1, where the original gave 0' 'AFTER out[id] += id == 2'
has stdout 'with seed 1'
reproduce=$(sed -n 's/^  to reproduce: //p' stdout)
expect 1 bash -c "$reproduce"
has stdout 'gives out[2] = 1'
verify 1 hash.cl other.cl --format=json
has stdout '"argument": "out"'
has stdout '"index": 2'
verify 1 hash.cl other.cl --format=junit
has stdout '<failure'

# Nothing can be said when the original is at fault.
inconclusive() {
    variant hash.cl "$2" >faulty.cl
    verify 3 faulty.cl hash.cl --launch hash.launch "${@:3}"
    has stdout "$1"
}
inconclusive 'data race' 'AFTER out[0] = id'
inconclusive 'the original crashes' 'AFTER out[(size_t)1 << 44] = 1' --no-oclgrind
has stdout 'without Oclgrind, these were not checked'
verify 3 hash.cl hash.cl --only 'edges n=0'
has stdout 'changes no buffer'

# The order in which groups take their tickets is the scheduler's, given more than one core.
if (($(nproc) > 1)); then
    echo '__kernel void k(__global int *next, __global int *t) { t[get_global_id(0)] = atomic_inc(next); }' >tickets.cl
    printf '[s]\nglobal = 4000000\nlocal = 1\nnext = zeros(1)\nt = zeros(global)\n' >tickets.launch
    verify 3 tickets.cl tickets.cl --no-oclgrind
    has stdout 'not deterministic'
fi

# Floats
echo '__kernel void k(__global float *x) { x[0] = as_float(as_int(x[0] * 2) + ULPS); }' >float.cl
printf '[s]\nglobal = 1\nx = values(0.05)\n' >exact.launch
variant float.cl 'ULPS 0' >exact.cl
variant float.cl 'ULPS 2' >near.cl
expect 1 clrewrite verify exact.cl near.cl --device oclgrind --ulp 1
has stdout 'x[0] = 0.100000016, where the original gave 0.100000001'
expect 0 clrewrite verify exact.cl near.cl --device oclgrind --ulp 2
expect 0 clrewrite verify exact.cl near.cl --device oclgrind --tolerance 1e-6

# A difference that only Oclgrind sees counts, unless it also gets the original wrong.
on_oclgrind() {
    printf '#ifdef POCL_DEVICE_ADDRESS_BITS\n#define ON_OCLGRIND 0\n#else\n#define ON_OCLGRIND 1\n#endif\n'
    variant hash.cl "AFTER out[id] += ON_OCLGRIND * $1"
}
on_oclgrind 1 >one.cl
on_oclgrind 2 >two.cl
on_oclgrind '2 + ON_OCLGRIND * p[n]' >overrun.cl
verify 1 hash.cl one.cl
has stdout 'on Oclgrind'
verify 0 one.cl two.cl --launch hash.launch
has stdout "its results for the original are not the device's"
lacks stdout '3 checked by Oclgrind'
verify 1 one.cl overrun.cl --launch hash.launch
has stdout 'Invalid read'

# Async copies: the CPU hides a missing wait.
grep -v wait_group copy.cl >unwaited.cl
printf '[s]\nglobal = 32\nsrc = random(global)\ndst = zeros(global)\n' | tee copy.launch >unwaited.launch
verify 1 copy.cl unwaited.cl
verify 3 copy.cl unwaited.cl --no-oclgrind
has stdout '[missing-wait]'
verify 0 unwaited.cl copy.cl
has stdout 'mirror: repaired'
sed 's/^    event_t/    if (src[get_global_id(0)] < 0) return;\n&/' copy.cl >divergent.cl
verify 3 divergent.cl copy.cl
has stdout 'cannot be repaired'
copy_without_libclang
expect 3 "$BARE" verify unwaited.cl copy.cl --device cpu
expect 0 "$BARE" verify copy.cl copy.cl --device cpu
has stdout 'libclang is absent'
expect 2 "$BARE" verify copy.cl

# The rewrite's sites, and Oclgrind's counts
sed 's/STEP;/h = h * 31 + p[i];/; s/; i < n/i = 0&/' hash.cl >plain.cl
hash_launch long 1 256 >plain.launch
verify 0 plain.cl --counts
grep -q '^site widen-loads@.* in hash: executed' stdout || fail "no site ran"
has stdout 'counts [long] loads 256 16 256'
has stdout 'counts [long] bytes-loaded 256 256 256'
hash_launch short 5 1 >plain.launch
verify 0 plain.cl
has stdout 'not executed, so not tested'

# Bad input, and no device
echo '__kernel void hash(' >broken.cl
verify 2 hash.cl broken.cl
has stderr 'broken.cl'
verify 2 hash.cl absent.cl
verify 2 hash.cl hash.cl --only absent
sed 's/void hash/void renamed/' hash.cl >renamed.cl
verify 1 hash.cl renamed.cl
sed 's/uint n,/uint n, uint m,/' hash.cl >longer.cl
verify 1 hash.cl longer.cl
hash_launch s 5 'm + 1' >bad.launch
verify 2 hash.cl hash.cl --launch bad.launch
has stderr 'bad.launch:3: error: [s] n: '
expect 2 clrewrite verify hash.cl hash.cl --device 99
has stderr '0: '
mkdir no-drivers
OCL_ICD_VENDORS=$SCRATCH/no-drivers expect 3 clrewrite verify hash.cl hash.cl
has stderr 'no OpenCL device'

# Options and folders that drivers cannot be given as they are
mkdir 'my kernels'
cp hash.cl 'my kernels/body.h'
printf '\xef\xbb\xbf#include "body.h"\r\n' >'my kernels/k.cl'
echo '#define AFTER out[id] += PLUS' >prelude.h
verify 0 'my kernels/k.cl' hash.cl --launch hash.launch -include prelude.h \
    --options '-DPLUS="1 + 2" -DSTEP=x -USTEP -cl-nv-verbose -cl-mad-enable'

# A merge is seen to run, also where a fused copy replaces it on the fast path.
for kernel in async/merge_wait_each speed/tile_transpose; do
    expect 0 clrewrite verify "$TESTSUITE/cases/$kernel.cl"
    has stdout "site merge-events@"
    lacks stdout "not executed"
done
