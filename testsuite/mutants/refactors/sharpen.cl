__constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
#define PIXEL(dx, dy) (read_imagei(in, edge, (int2)(at.x + dx, at.y + dy)) >> 8)

__kernel void sharpen(__read_only image2d_t in, __write_only image2d_t out, int amount)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (all(at < get_image_dim(out)))
        write_imagei(out, at, PIXEL(0, 0) + amount * (2 * PIXEL(0, 0) - PIXEL(1, 0) - PIXEL(0, -1)));
}
