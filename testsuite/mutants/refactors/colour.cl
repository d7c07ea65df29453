__kernel void colour(__global const uchar4 *in, __global short2 *out)
{
    uchar4 p = in[get_global_id(0)];
    int r = p.x, g = p.y, b = p.z;
    int top = max(max(r, g), b), range = top - min(min(r, g), b);
    int2 turn = top == r ? (int2)(0, g - b) : top == g ? (int2)(120, b - r) : (int2)(240, r - g);
    int hue = range ? turn.x + 60 * turn.y / range : 0;
    out[get_global_id(0)] = (short2)((hue + 360) % 360, range);
}
