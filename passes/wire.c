// Each function here both writes and reads, so that the two cannot disagree. A struct travels as
// it lies in memory, and then what each of its pointers holds.
#include "passes/wire.h"

#include "passes/report.h"

#include <string.h>

typedef struct {
    GByteArray *bytes;
    bool is_reading;
    size_t position;
} Wire;

static void carry(Wire *wire, void *data, size_t size)
{
    if (wire->is_reading)
        memcpy(data, wire->bytes->data + wire->position, size);
    else
        g_byte_array_append(wire->bytes, data, (guint)size);
    wire->position += size;
}

static size_t carry_count(Wire *wire, size_t count)
{
    carry(wire, &count, sizeof count);
    return count;
}

static void carry_string(Wire *wire, char **string)
{
    size_t size = carry_count(wire, !wire->is_reading && *string ? strlen(*string) + 1 : 0);
    if (wire->is_reading)
        *string = g_malloc(size);
    if (size)
        carry(wire, *string, size);
}

static void carry_strings(Wire *wire, char ***strings)
{
    size_t count = carry_count(wire, wire->is_reading ? 0 : g_strv_length(*strings));
    if (wire->is_reading)
        *strings = g_new0(char *, count + 1);
    for (size_t i = 0; i < count; i++)
        carry_string(wire, &(*strings)[i]);
}

static void *carry_struct(Wire *wire, void **slot, size_t size)
{
    if (wire->is_reading)
        *slot = g_malloc(size);
    carry(wire, *slot, size);
    return *slot;
}

static void carry_diagnostic(Wire *wire, void **slot)
{
    Diagnostic *diagnostic = carry_struct(wire, slot, sizeof *diagnostic);
    carry_string(wire, &diagnostic->rule);
    carry_string(wire, &diagnostic->message);
    carry_string(wire, &diagnostic->path);
    carry_string(wire, &diagnostic->source_line);
    carry_string(wire, &diagnostic->insertion);
}

static void carry_site(Wire *wire, void **slot)
{
    Site *site = carry_struct(wire, slot, sizeof *site);
    carry_string(wire, &site->name);
    carry_string(wire, &site->function);
    carry_strings(wire, &site->candidates);
    carry_string(wire, &site->choice);
}

static void carry_path(Wire *wire, void **slot)
{
    char *path = *slot;
    carry_string(wire, &path);
    *slot = path;
}

static void carry_list(Wire *wire, GPtrArray *list, void (*carry_item)(Wire *, void **))
{
    g_ptr_array_set_size(list, (gint)carry_count(wire, list->len));
    for (guint i = 0; i < list->len; i++)
        carry_item(wire, &list->pdata[i]);
}

static void carry_result(Wire *wire, RewriteResult *result)
{
    char *output = result->output ? result->output->str : NULL;
    carry_string(wire, &output);
    if (wire->is_reading && output) {
        result->output = g_string_new(output);
        g_free(output);
    }
    carry(wire, &result->has_variables, sizeof result->has_variables);
    carry_list(wire, result->diagnostics, carry_diagnostic);
    carry_list(wire, result->sites, carry_site);
    carry_list(wire, result->includes, carry_path);
    GArray *kernels = result->kernels;
    g_array_set_size(kernels, (guint)carry_count(wire, kernels->len));
    for (guint i = 0; i < kernels->len; i++)
        carry(wire, &g_array_index(kernels, KernelTraits, i), sizeof(KernelTraits));
}

void result_encode(RewriteResult *result, GByteArray *bytes)
{
    carry_result(&(Wire){.bytes = bytes}, result);
}

RewriteResult *result_decode(GByteArray *bytes)
{
    RewriteResult *result = report_finish(report_new());
    carry_result(&(Wire){.bytes = bytes, .is_reading = true}, result);
    return result;
}
