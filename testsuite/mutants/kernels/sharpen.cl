// Images.
__constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

__kernel void sharpen(__read_only image2d_t in, __write_only image2d_t out, int amount)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (at.x >= get_image_width(out) || at.y >= get_image_height(out))
        return;
    int4 middle = read_imagei(in, edge, at) >> 8;
    int4 around = (read_imagei(in, edge, at + (int2)(1, 0)) >> 8) + (read_imagei(in, edge, at - (int2)(0, 1)) >> 8);
    write_imagei(out, at, middle + amount * (2 * middle - around));
}
