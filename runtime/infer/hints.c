#include "runtime/infer/hints.h"

#include <string.h>

KernelHints *hints_new(unsigned count)
{
    KernelHints *hints = g_new0(KernelHints, 1);
    hints->group_sizes = g_array_new(FALSE, FALSE, sizeof(gint64));
    hints->count = count;
    hints->parameters = g_new0(ParameterHints, count);
    for (unsigned i = 0; i < count; i++)
        hints->parameters[i] =
            (ParameterHints){.steers = true,
                             .bounded_id = -1,
                             .channels = "float",
                             .constants = g_array_new(FALSE, FALSE, sizeof(gint64))};
    return hints;
}

static bool mentions(const char *text, const char *pattern)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

KernelHints *hints_guess(const char *text, unsigned count)
{
    KernelHints *hints = hints_new(count);
    hints->dimensions = mentions(text, "get_\\w+_id\\s*\\(\\s*2") ? 3
                        : mentions(text, "get_\\w+_id\\s*\\(\\s*1")
                            ? 2
                            : mentions(text, "get_\\w+_id|#\\s*include");
    hints->uses_groups = mentions(text, "get_local_|get_group_id|barrier|async_work_group");
    hints->uses_atomics = mentions(text, "\\batom(ic)?_");
    return hints;
}

void hints_free(KernelHints *hints)
{
    for (unsigned i = 0; i < hints->count; i++) {
        g_array_unref(hints->parameters[i].constants);
        g_strfreev(hints->parameters[i].fields);
    }
    g_free(hints->parameters);
    g_array_unref(hints->group_sizes);
    g_free(hints);
}
