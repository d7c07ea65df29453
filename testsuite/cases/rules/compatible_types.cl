// Views of an array that optimisers must respect.
// expect: clean
typedef uint __attribute__((may_alias)) any_word;

__kernel void views(__global uint *out)
{
    union {
        ushort halves[2];
        uint word;
    } both = {{1, 2}};
    float reals[4] __attribute__((aligned(16))) = {1, 2, 3, 4};
    int numbers[2] = {1, 2};
    ushort halves[4];
    vstore_half4(vload4(0, reals), 0, (half *)halves);
    out[0] = both.word + *(uint *)&both + ((uint *)numbers)[1] + ((uchar *)reals)[3];
    out[1] = (*(float4 *)reals).y + *(any_word *)reals + as_uint(reals[0]) + halves[0];
}

// Barriers keep the two uses of the array apart.
__kernel void reused(__global float *data)
{
    __local float tile[64];
    int l = get_local_id(0);
    tile[l] = data[l];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[l] = tile[63 - l];
    barrier(CLK_LOCAL_MEM_FENCE);
    ((__local int *)tile)[l] = l; // expect: here possible, but not certain
}
