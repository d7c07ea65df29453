#include "tool/device/parses.h"

#include <string.h>

static char *parse_key(const Source *source, char *const *words, bool fast)
{
    g_autofree char *options = g_strjoinv("\n", (char **)words);
    return g_strdup_printf("%s %d %s\n%s", source->digest, fast, source->path, options);
}

static const GPtrArray *describe_with(Workbench *bench, const Source *source, char *const *options,
                                      bool fast)
{
    if (!bench->descriptions)
        bench->descriptions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                    (GDestroyNotify)g_ptr_array_unref);
    g_auto(GStrv) words = NULL;
    RewriteRequest request = plain_request(source, options, &words);
    g_autofree char *key = parse_key(source, words, fast);
    GPtrArray *kernels = g_hash_table_lookup(bench->descriptions, key);
    if (!kernels) {
        kernels = rewriter_describe(&request, fast);
        kernels = kernels ? kernels : g_ptr_array_new();
        g_hash_table_insert(bench->descriptions, g_steal_pointer(&key), kernels);
    }
    return kernels;
}

const GPtrArray *describe_source(Workbench *bench, const Source *source, bool fast)
{
    g_auto(GStrv) options = bench->specs ? spec_options(bench->specs->pdata[0], NULL) : NULL;
    return describe_with(bench, source, options, fast);
}

static const KernelDescription *find_description(const GPtrArray *kernels, const char *kernel)
{
    for (unsigned i = 0; i < kernels->len; i++) {
        const KernelDescription *description = kernels->pdata[i];
        if (strcmp(description->name, kernel) == 0)
            return description;
    }
    return NULL;
}

const KernelDescription *describe_kernel(Workbench *bench, const Source *source, bool fast,
                                         const char *kernel)
{
    return find_description(describe_source(bench, source, fast), kernel);
}

const FileModel *model_source(Workbench *bench, const Source *source, char *const *options,
                              bool fast)
{
    if (!bench->models)
        bench->models =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)file_model_free);
    g_auto(GStrv) words = NULL;
    RewriteRequest request = plain_request(source, options, &words);
    g_autofree char *key = parse_key(source, words, fast);
    gpointer model = NULL;
    if (!g_hash_table_lookup_extended(bench->models, key, NULL, &model)) {
        lab_progress(&bench->lab, "reading %s", source->path);
        model = file_model_new(rewriter_model(&request, fast));
        g_hash_table_insert(bench->models, g_steal_pointer(&key), model);
    }
    return model;
}

static bool has_generated_branches(const FileModel *file)
{
    for (unsigned i = 0; file && i < file->branch_count; i++)
        if (file->branches[i].is_generated)
            return true;
    return false;
}

Changes *find_changes(Workbench *bench, const Source *second, const char *kernel,
                      const LaunchSpec *section)
{
    const Source *original = bench->lab.original;
    bool has_own_launch =
        section && second && second == bench->lab.second && spec_has_other_keys(section);
    g_auto(GStrv) options = section ? spec_options(section, NULL) : NULL;
    g_auto(GStrv) own_options =
        has_own_launch ? spec_other_options(section, NULL) : g_strdupv(options);
    const Setting *own_kernel = has_own_launch ? spec_find(section, OTHER_PREFIX "kernel") : NULL;
    const FileModel *files[VERSION_COUNT] = {model_source(bench, original, options, false)};
    if (second && files[VERSION_ORIGINAL]) {
        files[VERSION_SECOND] = model_source(bench, second, own_options, false);
        if (strstr(second->text, FAST_MACRO) || has_generated_branches(files[VERSION_SECOND]))
            files[VERSION_FAST] = model_source(bench, second, own_options, true);
    }
    Changes *changes =
        changes_new(files, kernel, own_kernel ? own_kernel->value : kernel, has_own_launch);
    // With no parse to go by, the text must do.
    if (second && !files[VERSION_ORIGINAL] && !has_own_launch)
        changes->is_identical =
            g_str_equal(original->text, second->text) &&
            (g_str_equal(original->path, second->path) || !source_includes_files(second)) &&
            !strstr(second->text, FAST_MACRO);
    return changes;
}

static void add_constants(KernelHints *hints, const KernelDescription *description)
{
    for (unsigned i = 0; i < MIN(hints->count, description->parameters->len); i++) {
        const GArray *constants = g_array_index(description->parameters, ParameterUse, i).constants;
        g_array_append_vals(hints->parameters[i].constants, constants->data, constants->len);
    }
}

static void add_second(KernelHints *hints, const KernelDescription *second)
{
    if (second->parameters->len == hints->count)
        add_constants(hints, second);
    // Along a dimension that the original never asks about, its work-items would race on any store.
    if (hints->uses_atomics && hints->dimensions == 0)
        hints->dimensions = second->dimensions;
    hints->uses_groups = hints->uses_groups || second->uses_groups;
    if (hints->group_sizes->len == 0)
        g_array_append_vals(hints->group_sizes, second->group_sizes->data,
                            second->group_sizes->len);
}

KernelHints *gather_hints(Workbench *bench, const Source *second, const Signature *signature,
                          char *const *options)
{
    const Source *original = bench->lab.original;
    const KernelDescription *description =
        find_description(describe_with(bench, original, options, false), signature->kernel);
    if (!description || description->parameters->len != signature->count)
        return hints_guess(original->text, signature->count);
    KernelHints *hints = hints_new(signature->count);
    hints->dimensions = description->dimensions;
    hints->uses_groups = description->uses_groups;
    hints->uses_atomics = description->uses_atomics;
    g_array_append_vals(hints->group_sizes, description->group_sizes->data,
                        description->group_sizes->len);
    for (unsigned i = 0; i < hints->count; i++) {
        const ParameterUse *use = &g_array_index(description->parameters, ParameterUse, i);
        ParameterHints *parameter = &hints->parameters[i];
        parameter->steers = use->steers;
        parameter->indexes = use->indexes;
        parameter->counts = use->counts;
        parameter->bounded_id = use->bounded_id;
        parameter->channels = use->channels;
        parameter->fields = g_strdupv(use->fields);
    }
    const KernelDescription *other =
        second ? find_description(describe_with(bench, second, options, true), signature->kernel)
               : NULL;
    if (other)
        add_second(hints, other);
    add_constants(hints, description);
    return hints;
}
