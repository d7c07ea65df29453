// The program's own variables can change under a loop, and have no padding.
// flags: -cl-std=CL2.0 --assume-padded
// expect: unchanged
__global uint limit = 64;
__constant uchar name[] = "ten bytes";

void stop(void) { limit = 0; }

uint length_of(__constant uchar *text)
{
    uint i = 0;
    while (text[i]) // expect: here which has no padding
        i++;
    return i;
}

uint checksum(__constant char *text)
{
    uint h = 0;
    for (; *text; text++) // expect: here which has no padding
        h += *text;
    return h;
}

uint every_other(__constant uchar *text, uint n)
{
    uint h = 0;
    for (uint i = 0; i < n; i++) // expect: here which has no padding
        h += text[2 * i];
    return h;
}

__kernel void k(__global const uchar *restrict in, __global uint *out)
{
    uint h = length_of(name) + checksum("literal") + every_other(name, *out);
    for (uint i = 0; i < limit; i++) { // expect: here may change the count or an address
        h += in[i];
        if (h > 1000)
            stop();
    }
    *out = h;
}
