#include "tool/device/launches.h"

#include "tool/device/facts.h"

#include <string.h>

static bool is_chosen(const Options *options, const LaunchSpec *spec)
{
    const Setting *kernel = spec_find(spec, "kernel");
    return (!options->kernel || !kernel || strcmp(kernel->value, options->kernel) == 0) &&
           (!options->only || strcmp(spec->name, options->only) == 0 ||
            strcmp(spec->section, options->only) == 0);
}

GPtrArray *file_launches(const Workbench *bench, Purpose purpose, GError **error)
{
    const Options *options = bench->options;
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_autoptr(GPtrArray) fitting = g_ptr_array_new();
    for (unsigned i = 0; bench->specs && i < bench->specs->len; i++) {
        LaunchSpec *spec = bench->specs->pdata[i];
        if (!is_chosen(options, spec))
            continue;
        g_ptr_array_add(all, spec);
        if (options->only || spec_is_for_timing(spec) == (purpose == FOR_TIMING))
            g_ptr_array_add(fitting, spec);
    }
    bool has_only_speed = purpose == FOR_CHECKING && options->only && !options->launch &&
                          bench->specs && spec_is_for_timing(bench->specs->pdata[0]);
    if (bench->specs && all->len == 0 && !has_only_speed) {
        g_set_error(error, RUNTIME_ERROR, RUNTIME_ERROR_INPUT, "%s has no launch %s '%s'",
                    bench->launch_path, options->only ? "named" : "of the kernel",
                    options->only ? options->only : options->kernel);
        return NULL;
    }
    return fitting->len || purpose == FOR_CHECKING ? g_steal_pointer(&fitting)
                                                   : g_steal_pointer(&all);
}

char **chosen_kernels(Workbench *bench, char *const *options, GError **error)
{
    const char *wanted = bench->options->kernel;
    const Program *program = lab_build(&bench->lab, bench->lab.original, options, error);
    if (!program)
        return NULL;
    if (!wanted && !program->kernels[0]) {
        g_set_error(error, RUNTIME_ERROR, RUNTIME_ERROR_REFUSED, "%s has no kernel to run",
                    bench->file->path);
        return NULL;
    }
    if (!wanted || g_strv_contains((const char *const *)program->kernels, wanted))
        return g_strdupv(wanted ? (char *[]){(char *)wanted, NULL} : program->kernels);
    g_autofree char *known = g_strjoinv(", ", program->kernels);
    g_set_error(error, RUNTIME_ERROR, RUNTIME_ERROR_INPUT,
                "there is no kernel '%s'; the kernels are: %s", wanted, known);
    return NULL;
}

bool inferred_start(Inferred *inferred, Workbench *bench, const Source *second, const char *kernel,
                    GError **error)
{
    Lab *lab = &bench->lab;
    Program *program = lab_build(lab, lab->original, NULL, error);
    const Signature *signature =
        program ? runner_signature(lab_runner(lab), program, kernel, error) : NULL;
    if (!signature)
        return false;
    inferred->facts = gather_facts(bench, second, signature);
    inferred->inference =
        inference_start(lab, signature, inferred->facts, bench->options->only, error);
    return inferred->inference != NULL;
}

void inferred_clear(Inferred *inferred)
{
    g_clear_pointer(&inferred->inference, inference_free);
    g_clear_pointer(&inferred->facts, facts_free);
}

GPtrArray *launches_for(Workbench *bench, Purpose purpose, InferStage *stage, GError **error)
{
    if (bench->specs)
        return file_launches(bench, purpose, error);
    g_auto(GStrv) kernels = chosen_kernels(bench, NULL, error);
    if (!kernels)
        return NULL;
    g_autoptr(GPtrArray) specs = spec_array_new();
    g_autoptr(GError) cause = NULL;
    for (char **kernel = kernels; *kernel; kernel++) {
        g_auto(Inferred) inferred = {0};
        g_clear_error(&cause);
        if (inferred_start(&inferred, bench, NULL, *kernel, &cause))
            stage(inferred.inference, specs);
        else
            lab_note(&bench->lab, "'%s' is left out: %s", *kernel, cause->message);
    }
    if (specs->len > 0)
        return g_steal_pointer(&specs);
    if (cause)
        g_propagate_error(error, g_steal_pointer(&cause));
    else
        g_set_error(error, RUNTIME_ERROR,
                    bench->options->only ? RUNTIME_ERROR_INPUT : RUNTIME_ERROR_REFUSED,
                    "no such launch could be inferred");
    return NULL;
}
