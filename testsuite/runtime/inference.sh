#!/bin/bash
# verify with no launch file finds faults that need the right length, data or pointers.
# shellcheck source=testsuite/runtime/lib.sh
. "$(dirname "$0")/lib.sh"

# found_by LAUNCH MACRO...: the variant differs, and that launch is the first to show it.
found_by() {
    variant hash.cl "${@:2}" >other.cl
    expect 1 clrewrite verify hash.cl other.cl --device oclgrind
    has stdout "[hash.$1"
}

found_by first-1 'STEP h = h * 31 + (uchar)p[i]'
found_by first-1 'AFTER out[id] += 0 * p[n]'
found_by length-0 'BEFORE if (!n) return'
found_by length-128 'AFTER out[id] += n % 128 == 0 && n'
found_by n-777 'AFTER out[id] += n == 777'
found_by small-data 'STEP h = h * 31 + p[i] + (i > 1 && p[i] == p[i - 1] && p[i] == p[i - 2])'
found_by misaligned 'BEFORE if (n >= 4) h = 0 * *(__global const uint *)in'
reproduce=$(sed -n 's/^  to reproduce: //p' stdout)
expect 1 bash -c "$reproduce"

# On a device, a wrapper kernel moves the pointers.
variant hash.cl 'AFTER out[id] += (size_t)in % 4' >other.cl
expect 1 clrewrite verify hash.cl other.cl --device cpu --no-oclgrind
has stdout '[hash.misaligned'
lacks stdout 'buffers are larger than it needs'

# Without libclang there is no model, and only Oclgrind can measure buffers.
copy_without_libclang
expect 1 "$BARE" verify hash.cl other.cl --device cpu --no-oclgrind "${PATIENT[@]}"
has stdout 'buffers are larger than it needs'
variant hash.cl 'AFTER out[id] += 0 * p[n]' >other.cl
expect 1 "$BARE" verify hash.cl other.cl --device oclgrind "${PATIENT[@]}"
has stdout 'Invalid read'

# Padding allows a read up to the next 16 bytes, and no further.
variant hash.cl 'BEFORE if (n) h = 0 * in[(id * n + n - 1) | 15]' >other.cl
expect 1 clrewrite verify hash.cl other.cl --device oclgrind
expect 0 clrewrite verify hash.cl other.cl --device oclgrind --assume-padded
variant hash.cl 'BEFORE if (n) h = 0 * in[((id * n + n - 1) | 15) + 1]' >other.cl
expect 1 clrewrite verify hash.cl other.cl --device oclgrind --assume-padded

# Reading ahead is wrong only where the arguments overlap in part, which restrict rules out.
cat >pairs.cl <<'END'
__kernel void k(__global const uchar *QUALIFIER in, __global uchar *QUALIFIER out, uint n)
{
    size_t at = get_global_id(0) * 2 * n;
    for (uint i = 0; i < n; i++, at += 2) {
        uchar early = in[at + 1];
        out[at] = in[at] + 1;
        out[at + 1] = SECOND + 1;
    }
}
END
variant pairs.cl 'SECOND in[at + 1]' >in-order.cl
variant pairs.cl 'SECOND early' >ahead.cl
expect 1 clrewrite verify in-order.cl ahead.cl --device oclgrind -DQUALIFIER=
has stdout 'out = same(in) + 1'
expect 0 clrewrite verify in-order.cl ahead.cl --device oclgrind -DQUALIFIER=restrict

# Every kind of parameter, with the kernels' results really compared
expect 0 clrewrite verify types.cl --device cpu
lacks stdout 'larger than it needs'
variant types.cl 'WRONG 1' >wrong.cl
expect 1 clrewrite verify types.cl wrong.cl --device cpu
for kernel in vectors structs shared images gather; do
    grep -q "^$kernel: different: .* gives out\[" stdout || fail "$kernel did not differ"
done
has stdout 'settings = fields(uchar('
has stdout 'out[0].s2 = '

# No verdict without a race-free launch of several work-items, or without a store.
echo '__kernel void k(__global int *out) { out[0] = get_global_id(0); }' >racy.cl
expect 3 clrewrite verify racy.cl --device oclgrind
has stdout 'data race'
echo '__kernel void k(__global int *in) { int unused = in[get_global_id(0)]; }' >idle.cl
expect 3 clrewrite verify idle.cl --device oclgrind
has stdout 'changes no buffer'

# A site that only a long input reaches gets further launches.
sed 's/for (; i < n; i++)/if (n >> 9) for (i = 0; i < n; i++)/; s/STEP;/h = h * 31 + p[i];/' hash.cl >late.cl
expect 0 clrewrite verify late.cl --device oclgrind
has stdout ': executed'

# What launch prints is exact, and serves a machine without libclang.
expect 0 clrewrite launch hash.cl --device oclgrind -o hash.launch
grep -A6 -F '[hash.length-128]' hash.launch >section
has section 'in = random(640)'
has section 'out = random(5)'
has hash.launch '[speed]'
expect 0 "$BARE" verify hash.cl hash.cl --device oclgrind
lacks stdout inferred
