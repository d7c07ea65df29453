// Only names with a vendor's prefix are taken on trust.
// expect: error get_globl_id
__kernel void k(__global uint *out)
{
    out[get_globl_id(0)] = amd_bfe(1u, 2u, 3u);
}
