// A kernel may define a vendor's built-in itself, and use "channel" and "QUOTE" for other things.
// expect: clean
#define QUOTE(text) #text
uint amd_bfe(uint value, uint start, uint count)
{
    return value >> start & ((1u << count) - 1);
}

__kernel void pick(__global uint *pixels, uint channel)
{
    _Pragma(QUOTE(unroll(2))) for (int i = 0; i < 2; i++)
        pixels[2 * get_global_id(0) + i] = amd_bfe(pixels[2 * get_global_id(0) + i], 8 * channel, 8);
}
