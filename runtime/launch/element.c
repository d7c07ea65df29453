#include "runtime/launch/element.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *name;
    size_t size;
    bool is_signed;
    int digits; // 0 for an integer
} numbers[NUMBER_COUNT] = {
    {"char", 1, true, 0}, {"uchar", 1, false, 0}, {"short", 2, true, 0},   {"ushort", 2, false, 0},
    {"int", 4, true, 0},  {"uint", 4, false, 0},  {"long", 8, true, 0},    {"ulong", 8, false, 0},
    {"half", 2, true, 5}, {"float", 4, true, 9},  {"double", 8, true, 17},
};

typedef union {
    guint8 u8;
    guint16 u16;
    guint32 u32;
    guint64 u64;
    float f32;
    double f64;
} Cell;

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7c00, HALF_NAN = 0x7e00, HALF_ONE_EXPONENT = 1024 };

const char *number_name(NumberType type)
{
    return numbers[type].name;
}

size_t number_size(NumberType type)
{
    return numbers[type].size;
}

bool number_is_real(NumberType type)
{
    return numbers[type].digits != 0;
}

Number number_minimum(NumberType type)
{
    return numbers[type].is_signed ? -number_maximum(type) - 1 : 0;
}

Number number_maximum(NumberType type)
{
    if (number_is_real(type))
        return INFINITY;
    return (Number)(G_MAXUINT64 >> (64 - 8 * numbers[type].size + numbers[type].is_signed));
}

guint64 number_load_bits(NumberType type, const void *bytes)
{
    Cell cell = {0};
    size_t size = numbers[type].size;
    memcpy(&cell, bytes, size);
    return size == 1 ? cell.u8 : size == 2 ? cell.u16 : size == 4 ? cell.u32 : cell.u64;
}

void number_store_bits(NumberType type, guint64 bits, void *bytes)
{
    switch (numbers[type].size) {
    case 1:
        *(guint8 *)bytes = (guint8)bits;
        break;
    case 2:
        memcpy(bytes, &(guint16){(guint16)bits}, 2);
        break;
    case 4:
        memcpy(bytes, &(guint32){(guint32)bits}, 4);
        break;
    default:
        memcpy(bytes, &bits, 8);
    }
}

static double half_to_double(guint64 bits)
{
    int exponent = (int)(bits >> 10 & 31);
    int fraction = (int)(bits & 1023);
    double size = exponent == 31  ? (fraction ? NAN : INFINITY)
                  : exponent == 0 ? ldexp(fraction, -24)
                                  : ldexp(fraction + HALF_ONE_EXPONENT, exponent - 25);
    return bits & HALF_SIGN ? -size : size;
}

static guint64 double_to_half(double value)
{
    guint64 sign = signbit(value) ? HALF_SIGN : 0;
    double size = fabs(value);
    if (isnan(value))
        return HALF_NAN;
    if (size >= 65520)
        return sign | HALF_INFINITY;
    int exponent = MAX(ilogb(size), -14);
    // A fraction that rounds up carries into the exponent by itself.
    return sign |
           (guint64)((exponent + 14) * HALF_ONE_EXPONENT + lrint(ldexp(size, 10 - exponent)));
}

Number number_load(NumberType type, const void *bytes)
{
    guint64 bits = number_load_bits(type, bytes);
    switch (type) {
    case NUMBER_HALF:
        return half_to_double(bits);
    case NUMBER_FLOAT:
        return (Cell){.u32 = (guint32)bits}.f32;
    case NUMBER_DOUBLE:
        return (Cell){.u64 = bits}.f64;
    default:
        return bits > number_maximum(type) ? bits + 2 * number_minimum(type) : (Number)bits;
    }
}

void number_store(NumberType type, Number value, void *bytes)
{
    guint64 bits = 0;
    if (type == NUMBER_HALF) {
        bits = double_to_half((double)value);
    } else if (type == NUMBER_FLOAT) {
        bits = (Cell){.f32 = (float)value}.u32;
    } else if (type == NUMBER_DOUBLE) {
        bits = (Cell){.f64 = (double)value}.u64;
    } else {
        guint64 size = (guint64)fmodl(fabsl(value), 0x1p64L);
        bits = value < 0 ? 0 - size : size;
    }
    number_store_bits(type, bits, bytes);
}

char *number_format(NumberType type, Number value)
{
    if (!number_is_real(type))
        return g_strdup_printf("%.0Lf", value);
    char format[8];
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_snprintf(format, sizeof format, "%%.%dg", numbers[type].digits);
    return g_strdup(g_ascii_formatd(text, sizeof text, format, (double)value));
}

char *number_spell(NumberType type, Number value)
{
    guint64 wanted = 0;
    guint64 found = 0;
    number_store(type, value, &wanted);
    value = number_load(type, &wanted);
    if (!number_is_real(type) || !isfinite(value))
        return isnan(value) ? g_strdup("nan") : number_format(type, value);
    char text[G_ASCII_DTOSTR_BUF_SIZE] = "";
    int whole_digits = fabsl(value) >= 1 && fabsl(value) < 1e9 ? (int)log10l(fabsl(value)) + 1 : 1;
    for (int digits = whole_digits; digits <= numbers[NUMBER_DOUBLE].digits; digits++) {
        char format[16];
        g_snprintf(format, sizeof format, "%%.%dg", digits);
        number_store(
            type, g_ascii_strtod(g_ascii_formatd(text, sizeof text, format, (double)value), NULL),
            &found);
        if (found == wanted)
            break;
    }
    return g_strconcat(text, strpbrk(text, ".e") ? "" : ".0", NULL);
}

ElementType element_vector(NumberType number, unsigned lanes)
{
    return (ElementType){number, lanes, numbers[number].size * (lanes == 3 ? 4 : lanes), false};
}

ElementType element_struct(size_t size)
{
    NumberType number = size % 4 == 0 ? NUMBER_UINT : NUMBER_UCHAR;
    return (ElementType){number, (unsigned)(size / numbers[number].size), size, true};
}

bool element_from_name(const char *name, ElementType *type)
{
    static const char *const widths[] = {"", "2", "3", "4", "8", "16", NULL};
    g_autoptr(GString) word = g_string_new(name);
    g_string_replace(word, "unsigned ", "u", 1);
    g_string_replace(word, "signed ", "", 1);
    for (NumberType number = 0; number < NUMBER_COUNT; number++) {
        if (!g_str_has_prefix(word->str, numbers[number].name))
            continue;
        const char *width = word->str + strlen(numbers[number].name);
        if (g_strv_contains(widths, width)) {
            *type =
                element_vector(number, *width ? (unsigned)g_ascii_strtoull(width, NULL, 10) : 1);
            return true;
        }
    }
    return false;
}

char *element_format(ElementType type, const void *bytes)
{
    GString *text = g_string_new(type.lanes > 1 ? "(" : "");
    for (unsigned lane = 0; lane < type.lanes; lane++) {
        const guint8 *at = (const guint8 *)bytes + lane * number_size(type.number);
        g_autofree char *number = number_format(type.number, number_load(type.number, at));
        g_string_append_printf(text, "%s%s", lane ? ", " : "", number);
    }
    g_string_append(text, type.lanes > 1 ? ")" : "");
    return g_string_free(text, FALSE);
}
