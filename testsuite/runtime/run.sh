#!/bin/bash
# run, devices and resources, and known answers from the rewritten SHA-512 kernel.
# shellcheck source=testsuite/runtime/lib.sh
. "$(dirname "$0")/lib.sh"

cat >ramp.cl <<'END'
typedef ulong Big;
__kernel void ramp(__global const short *in, float step, __global float2 *out, __global Big *big)
{
    size_t i = get_global_id(0);
    out[i] = (float2)(in[i] * step, -1);
    big[i] = ULONG_MAX;
}
END
printf '[s]\nglobal = 4\nglobal.offset = 1\nin = iota(5, -2)\nstep = 0.1\nout = zeros(5)\nbig = zeros(5)\n' >ramp.launch
expect 0 clrewrite run ramp.cl --device cpu --print 'out[0:2]' --print 'in[4]' --sum big --sum 'in[3:]' --save 'in=in.bin'
diff - stdout <<'END' || fail "wrong results"
out[0] = (0, 0)
out[1] = (-0.200000003, -1)
in[4] = -8
sum(big) = 73786976294838206460
sum(in[3:]) = -14
END
has stderr 'device: '
[[ $(od -An -td2 in.bin | xargs) == '0 -2 -4 -6 -8' ]] || fail "wrong bytes saved"
for query in 'out[0:6]' 'out[5]' 'out[3:2]' 'out[-1]' 'step' 'absent'; do
    expect 2 clrewrite run ramp.cl --device oclgrind --print "$query"
done
expect 2 clrewrite run ramp.cl --device oclgrind --save out=absent/out.bin
echo '#include "ramp.cl"' >outer.cl
ln -s ramp.launch link
for input in outer.cl link ramp.cl; do
    expect 2 clrewrite run outer.cl --launch ramp.launch --save out=$input
    has stderr 'would replace'
done
sed 's/big = zeros(5)/big = zeros(4)/' ramp.launch >short.launch
expect 1 clrewrite run ramp.cl --launch short.launch --device oclgrind --print 'in[4]'
has stderr 'Oclgrind reports: Invalid write'
has stdout 'in[4] = -8'

# The examples of FIPS 180-4, and its million letters. Only those fill whole blocks.
expect 0 clrewrite "$TESTSUITE/cases/speed/sha512.cl" -o sha512.cl
! cmp -s "$TESTSUITE/cases/speed/sha512.cl" sha512.cl || fail "SHA-512 was not rewritten"
digest_is() {
    printf '[s]\nglobal = 1\nlength = %s\nmessage = file(message.txt)\nhash = zeros(64)\n' \
        "$(wc -c <message.txt)" >sha512.launch
    expect 0 clrewrite run sha512.cl -DCLREWRITE_FAST=1 --device "$1" --save hash=hash.bin
    [[ $(od -An -v -tx1 hash.bin | tr -d ' \n') == "$2$3" ]] || fail "wrong digest on $1"
}
for device in cpu oclgrind; do
    printf abc >message.txt
    digest_is $device ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee64b55d39a \
        2192992a274fc1a836ba3c23a3feebbd454d4423643ce80e2a9ac94fa54ca49f
    printf %s abcdefghbcdefghicdefghijdefghijkefghijklfghijklmghijklmnhijklmno \
        ijklmnopjklmnopqklmnopqrlmnopqrsmnopqrstnopqrstu >message.txt
    digest_is $device 8e959b75dae313da8cf4f72814fc143f8f7779c6eb9f7fa17299aeadb6889018 \
        501d289e4900f7e4331b99dec4b5433ac7d329eeb6dd26545e96e55b874be909
done
head -c 1000000 /dev/zero | tr '\0' a >message.txt
digest_is cpu e718483d0ce769644e2e42c7bc15b4638e1f98b13b2044285632a803afa973eb \
    de0ff244877ea60a4cb0432ce577c31beb009c5c2c49aa2e4eadb217ad8cc09b

expect 0 clrewrite devices
for label in '0: ' 'compute units' 'local memory' 'constant memory' 'global memory' work-group -endian 'byte stores'; do
    has stdout "$label"
done
expect 0 clrewrite devices --format=json
has stdout '"type": "cpu"'
expect 2 clrewrite devices --device nonesuch

cat >big.cl <<'END'
__constant int table[10] = {1};
static int helper(__global int *out) { int mine[25]; mine[out[0]] = 1; return mine[out[1]]; }
__kernel void k(__global int *out)
{
    __local int tile[TILE];
    long own[50];
    own[out[2]] = tile[out[3]] = table[out[4]];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[5] = own[out[6]] + tile[out[7]] + helper(out);
}
END
expect 0 clrewrite resources big.cl --device cpu -DTILE=256 --group-size 64
tr -s ' ' <stdout >table
has table 'private bytes, as declared 500 500 500'
has table 'local bytes a group 1024 1024 1024'
has table 'local bytes a work-item 16 16 16'
has table 'constant bytes 40 40 40'
lacks stderr warning
expect 0 clrewrite resources big.cl --device cpu -DTILE=100000000
has stderr 'exceeds a limit: local bytes a group: 400000000'

# A kernel may be named like a built-in.
echo '__kernel void step(__global int *out) { out[0] = 7; }' >step.cl
printf '[s]\nkernel = step\nglobal = 1\nout = zeros(1)\n' >step.launch
expect 0 clrewrite run step.cl --device cpu --print out
has stdout 'out[0] = 7'

# A failure for want of memory says so.
printf '[s]\nglobal = 256\nlocal = 256\nout = zeros(8)\n' >big.launch
expect 3 clrewrite run big.cl --device cpu -DTILE=100000000
has stderr '400000000 bytes of local memory'
sed 's/own\[50\]/own[500000]/' big.cl >deep.cl
expect 3 clrewrite run deep.cl --launch big.launch --device cpu -DTILE=1
has stderr 'bytes of private memory'

# Oclgrind would add up the local memory of kernels whose names start alike.
for name in k k_left k_right; do
    echo "__kernel void $name(__global int *out) { __local int t[100000]; t[0] = 7; out[0] = t[0]; }"
done >alike.cl
sed 's/step/k/' step.launch >alike.launch
expect 0 clrewrite run alike.cl --device oclgrind --print out
has stdout 'out[0] = 7'
