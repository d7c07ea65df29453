// Portable code: the AMD built-in is used only where its extension is defined.
// expect: clean
#ifdef cl_amd_media_ops2
#pragma OPENCL EXTENSION cl_amd_media_ops2 : enable
#define FIELD(x) amd_bfe(x, 8u, 8u)
#else
#define FIELD(x) ((x >> 8) & 255u)
#endif
kernel void k(global uint *p)
{
    uint v = p[get_global_id(0)];
    p[get_global_id(0)] = FIELD(v);
}
