#include "floats.clh"
__kernel void pcm_energy(__global const short *samples, uint n, __global long *energy)
{
    __global const int4 *p = (__global const int4 *)(samples + get_global_id(0) * n);
    long sum = 0;
    for (uint i = 0; i < n / 8; i += 4) {
        int4 v[4];
        EACH(4) v[u] = p[i + u];
        EACH(4) {
            int4 low = v[u] << 16 >> 16, high = v[u] >> 16;
            long4 both = convert_long4(low * low) + convert_long4(high * high);
            sum += both.x + both.y + both.z + both.w;
        }
    }
    energy[get_global_id(0)] = sum;
}
