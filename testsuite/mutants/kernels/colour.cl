// The hue and the range of a pixel.
__kernel void colour(__global const uchar4 *in, __global short2 *out)
{
    int4 p = convert_int4(in[get_global_id(0)]);
    int top = max(p.x, max(p.y, p.z)), range = top - min(p.x, min(p.y, p.z)), hue = 0;
    if (range > 0) {
        if (top == p.x)
            hue = 60 * (p.y - p.z) / range;
        else if (top == p.y)
            hue = 120 + 60 * (p.z - p.x) / range;
        else
            hue = 240 + 60 * (p.x - p.y) / range;
    }
    out[get_global_id(0)] = (short2)(hue < 0 ? hue + 360 : hue, range);
}
