#include "runtime/launch/images.h"

#include <CL/cl.h>
#include <string.h>

typedef struct {
    const char *word;
    unsigned constant;
    unsigned detail;
} Word;

// The detail is the number of sizes.
static const Word image_types[] = {
    {"image1d_t", CL_MEM_OBJECT_IMAGE1D, 1}, {"image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY, 2},
    {"image2d_t", CL_MEM_OBJECT_IMAGE2D, 2}, {"image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, 3},
    {"image3d_t", CL_MEM_OBJECT_IMAGE3D, 3}, {0},
};

// The detail is the number of channels.
static const Word orders[] = {
    {"r", CL_R, 1},       {"a", CL_A, 1},       {"rg", CL_RG, 2},     {"ra", CL_RA, 2},
    {"rgba", CL_RGBA, 4}, {"bgra", CL_BGRA, 4}, {"argb", CL_ARGB, 4}, {0},
};

// The detail is the NumberType in memory.
static const Word channel_types[] = {
    {"float", CL_FLOAT, NUMBER_FLOAT},
    {"half", CL_HALF_FLOAT, NUMBER_HALF},
    {"char", CL_SIGNED_INT8, NUMBER_CHAR},
    {"short", CL_SIGNED_INT16, NUMBER_SHORT},
    {"int", CL_SIGNED_INT32, NUMBER_INT},
    {"uchar", CL_UNSIGNED_INT8, NUMBER_UCHAR},
    {"ushort", CL_UNSIGNED_INT16, NUMBER_USHORT},
    {"uint", CL_UNSIGNED_INT32, NUMBER_UINT},
    {"unorm8", CL_UNORM_INT8, NUMBER_UCHAR},
    {"unorm16", CL_UNORM_INT16, NUMBER_USHORT},
    {"snorm8", CL_SNORM_INT8, NUMBER_CHAR},
    {"snorm16", CL_SNORM_INT16, NUMBER_SHORT},
    {0},
};

enum { SETS_ADDRESSING, SETS_FILTER, SETS_COORDINATES };

static const Word sampler_words[] = {
    {"none", CL_ADDRESS_NONE, SETS_ADDRESSING},
    {"clamp", CL_ADDRESS_CLAMP, SETS_ADDRESSING},
    {"clamp_to_edge", CL_ADDRESS_CLAMP_TO_EDGE, SETS_ADDRESSING},
    {"repeat", CL_ADDRESS_REPEAT, SETS_ADDRESSING},
    {"mirrored_repeat", CL_ADDRESS_MIRRORED_REPEAT, SETS_ADDRESSING},
    {"nearest", CL_FILTER_NEAREST, SETS_FILTER},
    {"linear", CL_FILTER_LINEAR, SETS_FILTER},
    {"normalized", CL_TRUE, SETS_COORDINATES},
    {"unnormalized", CL_FALSE, SETS_COORDINATES},
    {0},
};

static const Word *find_word(const Word *table, const char *word, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (const Word *row = table; row->word; row++) {
        if (word && g_ascii_strcasecmp(row->word, word) == 0)
            return row;
        g_string_append_printf(known, "%s%s", row == table ? "" : ", ", row->word);
    }
    g_set_error(error, RUNTIME_ERROR, RUNTIME_ERROR_INPUT, "'%s' is not one of %s",
                word ? word : "a number", known->str);
    return NULL;
}

static const Word *find_constant(const Word *row, unsigned constant)
{
    while (row->word && row->constant != constant)
        row++;
    return row;
}

unsigned image_type_from_name(const char *name)
{
    const Word *type = find_word(image_types, name, NULL);
    return type ? type->constant : 0;
}

unsigned image_dimensions(unsigned image_type)
{
    return find_constant(image_types, image_type)->detail;
}

bool image_format_from_words(const char *order, const char *channel_type, ImageShape *shape,
                             ElementType *pixel, GError **error)
{
    const Word *channels = find_word(orders, order, error);
    const Word *type = channels ? find_word(channel_types, channel_type, error) : NULL;
    if (!type)
        return false;
    shape->order = channels->constant;
    shape->channel_type = type->constant;
    *pixel = element_vector((NumberType)type->detail, channels->detail);
    return true;
}

char *image_format_words(unsigned order, unsigned channel_type)
{
    const char *channels = find_constant(orders, order)->word;
    const char *type = find_constant(channel_types, channel_type)->word;
    return channels && type ? g_strjoin(", ", channels, type, NULL) : NULL;
}

char *sampler_mode_words(SamplerMode mode)
{
    return g_strjoin(", ", find_constant(sampler_words, mode.normalized)->word,
                     find_constant(sampler_words, mode.filter)->word,
                     find_constant(sampler_words, mode.addressing)->word, NULL);
}

SamplerMode sampler_default(void)
{
    return (SamplerMode){CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, false};
}

bool sampler_apply_word(SamplerMode *mode, const char *word, GError **error)
{
    const Word *row = find_word(sampler_words, word, error);
    if (!row)
        return false;
    if (row->detail == SETS_ADDRESSING)
        mode->addressing = row->constant;
    else if (row->detail == SETS_FILTER)
        mode->filter = row->constant;
    else
        mode->normalized = row->constant == CL_TRUE;
    return true;
}
