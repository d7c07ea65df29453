// Conversions for vload_half and vstore_half, as s390x has no type of 16-bit floats.
#include <math.h>
#include <stdint.h>

enum { SIGN = 0x8000, EXPONENT = 0x7c00, UNIT = 0x400 };

float host_from_half(uint16_t bits);
uint16_t host_to_half(double value);

float host_from_half(uint16_t bits)
{
    int exponent = (bits & EXPONENT) / UNIT;
    int fraction = bits % UNIT;
    float size =
        exponent ? ldexpf((float)(UNIT + fraction), exponent - 25) : ldexpf((float)fraction, -24);
    if ((bits & EXPONENT) == EXPONENT)
        size = fraction ? NAN : INFINITY;
    return bits & SIGN ? -size : size;
}

uint16_t host_to_half(double value)
{
    int sign = signbit(value) ? SIGN : 0;
    double size = fabs(value);
    if (!(size < 0x1p16))
        return (uint16_t)(sign | EXPONENT | (isnan(size) ? UNIT / 2 : 0));
    int exponent = size < 0x1p-14 ? -14 : ilogb(size);
    return (uint16_t)(sign | ((exponent + 14) * UNIT + (int)rint(ldexp(size, 10 - exponent))));
}
