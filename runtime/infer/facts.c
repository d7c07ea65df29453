#include "runtime/infer/facts.h"

#include <string.h>

KernelFacts *facts_new(unsigned count)
{
    KernelFacts *facts = g_new0(KernelFacts, 1);
    facts->group_sizes = g_array_new(FALSE, FALSE, sizeof(gint64));
    facts->count = count;
    facts->parameters = g_new0(ParameterFacts, count);
    for (unsigned i = 0; i < count; i++)
        facts->parameters[i] =
            (ParameterFacts){.steers = true,
                             .bounded_id = -1,
                             .channels = "float",
                             .constants = g_array_new(FALSE, FALSE, sizeof(gint64))};
    return facts;
}

static bool mentions(const char *text, const char *pattern)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

KernelFacts *facts_guess(const char *text, unsigned count)
{
    KernelFacts *facts = facts_new(count);
    facts->dimensions = mentions(text, "get_\\w+_id\\s*\\(\\s*2") ? 3
                        : mentions(text, "get_\\w+_id\\s*\\(\\s*1")
                            ? 2
                            : mentions(text, "get_\\w+_id|#\\s*include");
    facts->uses_groups = mentions(text, "get_local_|get_group_id|barrier|async_work_group");
    facts->uses_atomics = mentions(text, "\\batom(ic)?_");
    return facts;
}

void facts_free(KernelFacts *facts)
{
    for (unsigned i = 0; i < facts->count; i++) {
        g_array_unref(facts->parameters[i].constants);
        g_strfreev(facts->parameters[i].fields);
    }
    g_free(facts->parameters);
    g_array_unref(facts->group_sizes);
    g_free(facts);
}
