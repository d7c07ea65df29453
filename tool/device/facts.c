#include "tool/device/facts.h"

#include <string.h>

const GPtrArray *describe_source(Workbench *bench, const Source *source, bool fast)
{
    if (!bench->descriptions)
        bench->descriptions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                    (GDestroyNotify)g_ptr_array_unref);
    g_autofree char *key = g_strdup_printf("%s %d", source->digest, fast);
    GPtrArray *kernels = g_hash_table_lookup(bench->descriptions, key);
    if (!kernels) {
        g_auto(GStrv) words = workbench_parse_options(bench);
        RewriteRequest request = source_request(bench->options, source);
        request.compiler_options = (const char *const *)words;
        kernels = rewriter_describe(&request, fast);
        kernels = kernels ? kernels : g_ptr_array_new();
        g_hash_table_insert(bench->descriptions, g_steal_pointer(&key), kernels);
    }
    return kernels;
}

const KernelDescription *describe_kernel(Workbench *bench, const Source *source, bool fast,
                                         const char *kernel)
{
    const GPtrArray *kernels = describe_source(bench, source, fast);
    for (unsigned i = 0; i < kernels->len; i++) {
        const KernelDescription *description = kernels->pdata[i];
        if (strcmp(description->name, kernel) == 0)
            return description;
    }
    return NULL;
}

static void add_constants(KernelFacts *facts, const KernelDescription *description)
{
    for (unsigned i = 0; i < MIN(facts->count, description->parameters->len); i++) {
        const GArray *constants = g_array_index(description->parameters, ParameterUse, i).constants;
        g_array_append_vals(facts->parameters[i].constants, constants->data, constants->len);
    }
}

KernelFacts *gather_facts(Workbench *bench, const Source *second, const Signature *signature)
{
    const Source *original = bench->lab.original;
    const KernelDescription *description =
        describe_kernel(bench, original, false, signature->kernel);
    if (!description || description->parameters->len != signature->count)
        return facts_guess(original->text, signature->count);
    KernelFacts *facts = facts_new(signature->count);
    facts->dimensions = description->dimensions;
    facts->uses_groups = description->uses_groups;
    facts->uses_atomics = description->uses_atomics;
    g_array_append_vals(facts->group_sizes, description->group_sizes->data,
                        description->group_sizes->len);
    for (unsigned i = 0; i < facts->count; i++) {
        const ParameterUse *use = &g_array_index(description->parameters, ParameterUse, i);
        ParameterFacts *parameter = &facts->parameters[i];
        parameter->steers = use->steers;
        parameter->bounded_id = use->bounded_id;
        parameter->channels = use->channels;
        parameter->fields = g_strdupv(use->fields);
    }
    const KernelDescription *other =
        second ? describe_kernel(bench, second, true, signature->kernel) : NULL;
    if (other)
        add_constants(facts, other);
    add_constants(facts, description);
    return facts;
}
