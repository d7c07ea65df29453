// A libFuzzer target: parses a launch file, and binds it to a kernel with each kind of parameter.
#include "runtime/launch/bind.h"

#include <CL/cl.h>
#include <stdint.h>
#include <string.h>

enum { MOST_LAUNCHES = 8 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static Parameter parameter(const char *name, ParameterKind kind, const char *type)
{
    Parameter result = {.kind = kind, .image_type = CL_MEM_OBJECT_IMAGE2D};
    g_strlcpy(result.name, name, sizeof result.name);
    g_strlcpy(result.type_name, type, sizeof result.type_name);
    if (!element_from_name(type, &result.element))
        result.element = (ElementType){.size = 12, .lanes = 12, .is_struct = true};
    return result;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_malloc0(size + 1);
    memcpy(text, data, size);
    if (strstr(text, "file")) // it would read whatever path the fuzzer makes up
        return -1;
    Parameter parameters[] = {parameter("in", PARAMETER_GLOBAL, "uchar"),
                              parameter("out", PARAMETER_GLOBAL, "float3"),
                              parameter("key", PARAMETER_CONSTANT, "Key"),
                              parameter("tile", PARAMETER_LOCAL, "int"),
                              parameter("n", PARAMETER_VALUE, "int"),
                              parameter("scale", PARAMETER_VALUE, "half2"),
                              parameter("shape", PARAMETER_VALUE, "Shape"),
                              parameter("picture", PARAMETER_IMAGE, "image2d_t"),
                              parameter("sampler", PARAMETER_SAMPLER, "sampler_t")};
    Signature signature = {
        .kernel = "k", .count = G_N_ELEMENTS(parameters), .parameters = parameters};
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) specs = launch_file_parse("k.launch", text, size, &error);
    g_assert(!specs != !error);
    for (guint i = 0; specs && i < MIN(specs->len, MOST_LAUNCHES); i++) {
        g_free(spec_format(specs->pdata[i]));
        g_autoptr(Launch) launch =
            launch_bind(specs->pdata[i], &signature, (BindOptions){0}, &error);
        g_assert(!launch != !error);
        g_clear_error(&error);
    }
    return 0;
}
