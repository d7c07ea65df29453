#include "tool/layer/binaries.h"

#include "tool/layer/devices.h"

#include <string.h>

// The file holds the build's id, its options and its source, with a NUL after each but the last.
static char *origin_path(const unsigned char *binary, size_t length)
{
    g_autofree char *digest = g_compute_checksum_for_data(G_CHECKSUM_MD5, binary, length);
    return g_build_filename(settings.cache, CACHE_BINARIES, digest, NULL);
}

void remember_binaries(cl_program program, const Build *build, const char *source,
                       unsigned char *const *binaries)
{
    cl_uint count = 0;
    g_free(program_devices(program, &count));
    g_autofree size_t *lengths = g_new0(size_t, count);
    next.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, count * sizeof *lengths, lengths, NULL);
    g_autoptr(GString) origin = g_string_new(NULL);
    g_string_append_len(origin, build->id, (gssize)strlen(build->id) + 1);
    g_string_append_len(origin, build->options, (gssize)strlen(build->options) + 1);
    g_string_append(origin, source);
    for (cl_uint i = 0; i < count; i++) {
        if (!binaries[i] || lengths[i] == 0)
            continue;
        g_autofree char *path = origin_path(binaries[i], lengths[i]);
        store_in_cache(path, origin->str, origin->len);
    }
}

void origin_free(Origin *origin)
{
    g_free(origin->build_id); // which the others point into
    g_free(origin);
}

Origin *find_origin(cl_uint count, const size_t *lengths, const unsigned char *const *binaries)
{
    g_autofree char *first = NULL;
    gsize size = 0;
    for (cl_uint i = 0; i < count; i++) {
        g_autofree char *path = origin_path(binaries[i], lengths[i]);
        g_autofree char *text = NULL;
        if (!g_file_get_contents(path, &text, first ? NULL : &size, NULL) ||
            (first && !g_str_equal(first, text)))
            return NULL;
        first = first ? first : g_steal_pointer(&text);
    }
    if (!first || strlen(first) == size)
        return NULL;
    char *options = first + strlen(first) + 1;
    if (options + strlen(options) == first + size)
        return NULL;
    Origin origin = {options + strlen(options) + 1, options, g_steal_pointer(&first)};
    return g_memdup2(&origin, sizeof origin);
}
