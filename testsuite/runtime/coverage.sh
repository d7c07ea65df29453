#!/bin/bash
# With no launch file, or part of one, verify reaches what changed or says that it did not.
# shellcheck source=testsuite/runtime/lib.sh
. "$(dirname "$0")/lib.sh"

# The model computes what a device does. Were it unsure, the buffer would be a generous one.
expect 0 clrewrite run language.cl -DLAST=7 --device oclgrind --print 'failed[0]'
expect 0 clrewrite launch language.cl -DLAST=7 --device cpu --no-oclgrind --only language.first-1
has stdout 'failed = random(1)'
expect 0 clrewrite launch language.cl -DLAST=8 --device oclgrind --only language.first-1
has stdout "failed = random($(wc -l <language.cl)"

# pair STATUS TEXT PARAMETERS ORIGINAL SECOND [OPTION...]: two bodies of one kernel.
pair() {
    printf '__kernel void k(%s)\n{\n    int i = get_global_id(0), l = get_local_id(0);\n%b\n}\n' "$3" "$4" >a.cl
    printf '__kernel void k(%s)\n{\n    int i = get_global_id(0), l = get_local_id(0);\n%b\n}\n' "$3" "$5" >b.cl
    expect "$1" clrewrite verify a.cl b.cl --device oclgrind "${@:6}"
    has stdout "$2"
}
floats='__global const float *a, __global const float *b, __global float *o'
ints='__global const int *a, __global int *o, int n'

# Data
pair 1 '[k.ties]' "$floats" 'o[i] = a[i] > b[i];' 'o[i] = a[i] >= b[i];'
pair 1 '[k.nan]' "$floats" 'o[i] = a[i] > b[i];' 'o[i] = !(a[i] <= b[i]);'
pair 1 '[k.zeros]' "$floats" 'o[i] = a[i] * a[i] > 0 ? 1 : a[i];' 'o[i] = a[i] * a[i] > 0 ? 1 : a[i] + 0;'
pair 1 'b = null' "$floats" 'o[i] = b ? b[i] : a[i];' 'o[i] = b ? b[i] : 0;'
pair 1 'n = -' "$ints" 'o[i] = n / 2;' 'o[i] = n >> 1;'
pair 1 '[k.limits]' "$ints" 'o[i] = a[i] / 2 + 1 > 0;' 'o[i] = a[i] < 0 ? a[i] / 2 + 1 > 0 : (uint)a[i] + 1 >> 31 == 0;'
pair 1 '[k.search-' "$ints" 'o[i] = a[i];' 'o[i] = a[i];\nif (3 * a[i] + 5 == 37040)\nif (n - a[i] == 99) o[i] = 1;'
expect 1 bash -c "$(sed -n 's/^  to reproduce: //p' stdout)"
# These need a mode, and special values as well.
modes="$floats, int mode, float slope"
switch() {
    printf %s "float v = a[i];\nswitch (mode) {\ncase 11: v = v $1 0 ? v * slope : v; $2\ncase 22: v = v > 6 ? 6 : v;\n}\no[i] = v;"
}
pair 1 'mode = 11' "$modes" "$(switch '<' 'break;')" "$(switch '<=' 'break;')"
pair 1 'mode = 11' "$modes" "$(switch '<' 'break;')" "$(switch '<' '')"
pair 0 '2 of 2 changed lines ran' "$floats" 'o[i] = a[i] != a[i] ? NAN : 1;' 'o[i] = a[i] != a[i] ? -NAN : 1;'
pair 1 'where the original gave nan' "$floats" 'o[i] = a[i] != a[i] ? NAN : 1;' 'o[i] = a[i] != a[i] ? -NAN : 1; // CLREWRITE_FAST'

# No device here shows that a quotient is undefined.
pair 3 'a division by zero, at line 4' "$ints" 'o[i] = (a[i] & n) / (n ? n : 1);' 'o[i] = (a[i] & n) / n;'

# A change that never runs is no verdict, unless the user wrote the launch.
never='o[i] = 1;\nif (a[i] * a[i] % 4 == 2)\n'
pair 3 'not run: a.cl:6, b.cl:6' "$ints" "${never}o[i] = 2;" "${never}o[i] = 3;"
printf '[s]\nglobal = 4\nn = 1\na = random(4)\no = zeros(4)\n' >full.launch
expect 0 clrewrite verify a.cl b.cl --device oclgrind --launch full.launch --format=json
has stdout 'b.cl:6'
pair 0 '1 inferred launch, 1 checked by Oclgrind; the same code' "$ints" "${never}o[i] = 2;" "${never}o[i]=2; // note"

# An edit may read what the original reads on other data, and no more.
pair 0 equivalent "$ints" 'if (n > 50) o[i] = a[i]; else o[i] = 1;' 'int early = a[i];\no[i] = n > 50 ? early : 1;'
pair 3 'past the end of a buffer, and Oclgrind could not' "$ints" 'o[i] = a[i];' 'o[i] = a[i] + 0 * a[i + 1];' --device cpu --no-oclgrind

# Sizes
pair 1 '[k.surplus-1]' "$ints" 'for (; i < n; i += get_global_size(0)) o[i]++;' 'if (i < n) o[i]++;'
pair 0 equivalent "$ints" 'if (i < n) o[i]++;' 'for (; i < n; i += get_global_size(0)) o[i]++;'
pair 1 'k: different' "$ints" 'o[i] = a[i];' 'o[i] = a[get_global_id(1)];'
shared='__global const uint *a, __global uint *o, __local uint *t'
tree() {
    printf %s "t[l] = a[i];\nfor (int s = $1; s > 0; s /= 2) {\nif ($2) barrier(CLK_LOCAL_MEM_FENCE);\nif (l < s) t[l] += t[l + s];\n}\nif (!l) o[get_group_id(0)] = t[0];"
}
serial='if (!l) {\nuint sum = 0;\nfor (int s = 0; s < get_local_size(0); s++) sum += a[i + s];\no[get_group_id(0)] = sum;\n}'
pair 0 equivalent "$shared" "$(tree 'get_local_size(0) / 2' 1)" "$serial"
pair 1 '[k.group-128]' "$shared" "$(tree 'get_local_size(0) / 2' 1)" "$(tree 'min(32, (int)get_local_size(0) / 2)' 1)"
pair 3 'local memory that nothing wrote' "$shared" "$(tree 'get_local_size(0) / 2' 1)" "$(tree 'get_local_size(0)' 1)"
lockstep=$(tree 'get_local_size(0) / 2' 's > 16 || s * 2 == get_local_size(0)')
pair 3 'a data race in local memory, at line 7; the second version does not have it' "$shared" "$lockstep" "$serial"
pair 3 'the second version has it too' "$shared" "$lockstep" "$lockstep"
sed 's/void k/__attribute__((reqd_work_group_size(48, 1, 1))) &/; s/get_local_size(0)/48/' <<<"__kernel void k($ints) { o[get_global_id(0)] = get_local_size(0); }" >b.cl
echo "__kernel void k($ints) { o[get_global_id(0)] = get_local_size(0); } __kernel void gone(__global int *o) { *o = 1; }" >a.cl
echo '__kernel void fresh(__global int *o) { *o = 1; }' >>b.cl
expect 1 clrewrite verify a.cl b.cl --device oclgrind
has stdout 'k: equivalent'
has stdout "the kernel 'gone' was removed"
has stdout "the kernel 'fresh' was added"

# Large groups that race take many of the model's steps, and must not crowd out those that work.
cat >blocks.cl <<'END'
__kernel void k(__global const float *in, __global float *out, int n)
{
    __local float tile[256];
    int x = get_group_id(0) * 32 + 2 * get_local_id(0), y = get_group_id(1) * 32 + 2 * get_local_id(1);
    float sum = 0;
    for (int i = 0; i < 24 * n; i++)
        sum += in[i] * x + y;
    for (int i = 0; i < 4; i++)
        out[32 * get_num_groups(0) * (y + i / 2) + x + i % 2] = sum;
}
END
expect 0 clrewrite launch blocks.cl --device oclgrind --only k.first-1

# Macros
branch() {
    printf %s "o[i] = 1;\n$1\n#if WIDTH > 4\no[i] = $2;\n#endif\n#endif"
}
pair 1 'kernel.options = -DWIDE=1 -DWIDTH=5' "$ints" "$(branch '#ifdef WIDE' 2)" "$(branch '#ifdef WIDE' 3)"
expect 1 bash -c "$(sed -n 's/^  to reproduce: //p' stdout)"
expect 0 clrewrite verify a.cl b.cl --device oclgrind --launch full.launch
has stdout 'the versions also differ at'
pair 0 '2 of 2 changed lines ran' "$ints" "$(branch '#ifdef WIDE' 2)" "$(branch '#ifdef WIDE' '1 + 1')"
pair 3 'depends on WIDE' "$ints" "$(branch '#undef WIDE\n#ifdef WIDE' 2)" "$(branch '#undef WIDE\n#ifdef WIDE' 3)"
pair 0 'the same code' "$ints" "$(branch '#if 0' 2)" "$(branch '#if 0' 3)"
default='#ifndef EACH\n#define EACH 1\n#endif\n'
pair 1 'kernel.options = -DEACH=2' "$ints" "${default}o[i] = n / EACH;" "${default}o[i] = n * EACH;"
printf '__kernel void k(__global int *o) { *o = 1; }\n#ifdef MORE\n__kernel void more(__global int *o) { *o = 2; }\n#endif\n' >a.cl
sed 's/= 2/= 3/' a.cl >b.cl
expect 1 clrewrite verify a.cl b.cl --device oclgrind
has stdout 'more: different'

# Rounding: the tolerance that is named is enough.
pair 1 'floats differ only in their last bits' "$floats" 'o[i] = a[i] / 3 + b[i] + 1;' 'o[i] = a[i] / 3 + (b[i] + 1);'
expect 0 clrewrite verify a.cl b.cl --device oclgrind --ulp "$(sed -n 's/.* --ulp \([0-9]*\) .*/\1/p' stdout)"

# Partial launch files
printf '[s]\nother.global = global / 4\n' >four.launch
pair 0 'inferred launches' "$ints" 'o[i] = a[i] + n;' 'vstore4(vload4(i, a) + n, i, o);' --launch four.launch
pair 1 '[s.first-1]' "$ints" 'o[i] = a[i] + n;' 'vstore4(vload4(i, a).xyww + n, i, o);' --launch four.launch
expect 1 bash -c "$(sed -n 's/^  to reproduce: //p' stdout)"
printf '[s]\nn = 1000\n' >long.launch
pair 1 'global = 1000' "$ints" 'if (i < n) o[i] = 1;' 'if (i < n) o[i] = i != 999;' --launch long.launch
expect 0 clrewrite run a.cl --device oclgrind --launch long.launch --print 'o[999]'
has stdout 'o[999] = 1'
printf '[s]\nm = 1000\n' >wrong.launch
expect 2 clrewrite verify a.cl b.cl --device oclgrind --launch wrong.launch
has stderr 'wrong.launch:2: error: '

# A budget that runs out says what it left.
expect 0 clrewrite verify a.cl a.cl --device oclgrind --budget 0.001
for name in first second; do
    echo "__kernel void $name(__global int *o) { o[get_global_id(0)] = VALUE; }"
done >two.cl
variant two.cl 'VALUE 2' >a.cl
variant two.cl 'VALUE 1 + 1' >b.cl
expect 3 clrewrite verify a.cl b.cl --device oclgrind --budget 0.001
has stdout 'the budget ran out before [second] was tried'
