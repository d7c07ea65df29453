#!/bin/bash
# Launch files that give the second version its own launch, and knobs.
# shellcheck source=testsuite/runtime/lib.sh
. "$(dirname "$0")/lib.sh"

cat >one.cl <<'END'
__kernel void scale(__global const int *in, __global int *out, int n)
{
    int i = get_global_id(0);
    if (i < n)
        out[i] = in[i] * 3;
}
END
cat >four.cl <<'END'
__kernel void scale4(__global int *out, __global const int *in, int factor, int n)
{
    for (int i = get_global_id(0) * EACH, end = min(i + EACH, n); i < end; i++)
        out[i] = in[i] * factor;
}
END

# launch LINE...: a section for both versions, with these lines too.
launch() {
    printf '%s\n' '[s]' 'global = 32' 'local = 4' 'n = 30' 'in = random(n)' 'out = zeros(n)' \
        'other.kernel = scale4' 'tune.EACH = 4 | 8' "$@" >one.launch
}

verify() {
    expect "$1" clrewrite verify one.cl four.cl --device oclgrind "${@:2}"
}

launch 'other.global = global.x / EACH' 'factor = 3'
verify 0
has stdout 'equivalent in 1 launch'
expect 0 clrewrite bench one.cl four.cl --device cpu
launch 'other.global = global / 8' 'other.factor = 3'
verify 1
has stdout 'gives out[16] = 0'
expect 0 clrewrite run one.cl --device oclgrind
launch 'other.global = 8' 'other.factor = 3' 'other.n = n - 1'
verify 1
has stdout 'gives out[29] = 0'

# A buffer of its own is compared only if the original writes its counterpart.
launch 'other.global = 8' 'other.factor = 3' 'other.out = zeros(n + 2)'
verify 0
launch 'other.global = 8' 'other.factor = 3' 'other.out = zeros(n + 2)' 'other.in = zeros(n)'
verify 1
has stdout 'gives out[0] = 0'

refused() {
    launch "${@:2}"
    verify 2
    has stderr "$1"
}
refused 'other.factor: is missing' 'other.global = 8'
refused 'other.fator: not a parameter of the second version' 'factor = 3' 'other.fator = 3'
refused 'other.global: the group size 4 does not divide' 'factor = 3' 'other.global = 6'
refused 'tune.2: a knob is named as a macro is' 'tune.2 = 1'
