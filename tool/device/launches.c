#include "tool/device/launches.h"

#include "tool/device/parses.h"

#include <string.h>

enum { LEAST_SHARE_MS = 3000 };

// An inferred launch is named after the section that it completes.
static bool is_completion(const char *name, const LaunchSpec *spec)
{
    return g_str_has_prefix(name, spec->name) && name[strlen(spec->name)] == '.';
}

static bool is_chosen(const Options *options, const LaunchSpec *spec)
{
    const Setting *kernel = spec_find(spec, "kernel");
    return (!options->kernel || !kernel || strcmp(kernel->value, options->kernel) == 0) &&
           (!options->only || strcmp(spec->name, options->only) == 0 ||
            strcmp(spec->section, options->only) == 0 || is_completion(options->only, spec));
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
    // A section that is named in full is not the start of another's name.
    for (unsigned i = 0; options->only && i < fitting->len; i++)
        if (!is_completion(options->only, fitting->pdata[i]))
            for (unsigned j = fitting->len; j-- > 0;)
                if (is_completion(options->only, fitting->pdata[j]))
                    g_ptr_array_remove_index(fitting, j);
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

bool inferred_start(Inferred *inferred, Workbench *bench, const char *kernel,
                    InferenceRequest request, GError **error)
{
    Lab *lab = request.lab = &bench->lab;
    g_autoptr(LaunchSpec) section = request.given ? spec_copy(request.given) : spec_new(kernel);
    spec_set(section, "kernel", "%s", kernel);
    request.signature = lab_signature(lab, section, error);
    if (!request.signature || !lab_second_signature(lab, section, kernel, &request.second, error))
        return false;
    g_auto(GStrv) options = spec_options(section, NULL);
    bool shares_launch = request.second && !spec_has_other_keys(section);
    request.hints = inferred->hints =
        gather_hints(bench, shares_launch && !request.changes->is_identical ? lab->second : NULL,
                     request.signature, options);
    if (request.second && !spec_find(section, OTHER_PREFIX "local"))
        memcpy(inferred->hints->required_local, request.second->limits.required_local,
               sizeof inferred->hints->required_local);
    const char *only = bench->options->only;
    request.only =
        only && request.given && request.given->path && !is_completion(only, request.given) ? NULL
                                                                                            : only;
    inferred->inference = inference_start(&request, error);
    return inferred->inference != NULL;
}

void inferred_clear(Inferred *inferred)
{
    g_clear_pointer(&inferred->inference, inference_free);
    g_clear_pointer(&inferred->hints, hints_free);
}

double share_of_budget(const Workbench *bench, unsigned tasks)
{
    double now = now_ms();
    return now + (bench->deadline_ms - now) / MAX(tasks, 1);
}

// A command that only wants launches still gets a little time for each kernel.
static bool infer_for(Workbench *bench, const char *kernel, const LaunchSpec *given, unsigned tasks,
                      InferStage *stage, GPtrArray *specs, GError **error)
{
    g_autoptr(Changes) changes = find_changes(bench, NULL, kernel, given);
    g_auto(Inferred) inferred = {0};
    InferenceRequest request = {.changes = changes,
                                .given = given,
                                .deadline_ms =
                                    MAX(share_of_budget(bench, tasks), now_ms() + LEAST_SHARE_MS)};
    if (!inferred_start(&inferred, bench, kernel, request, error))
        return false;
    stage(inferred.inference, specs);
    if (inference_is_late(inferred.inference))
        lab_note(&bench->lab, "the budget ran out while launches of '%s' were being inferred",
                 kernel);
    return true;
}

static GPtrArray *completed_launches(Workbench *bench, Purpose purpose, InferStage *stage,
                                     GError **error)
{
    g_autoptr(GPtrArray) written = file_launches(bench, purpose, error);
    g_autoptr(GPtrArray) specs = g_ptr_array_new();
    if (!bench->completed)
        bench->completed = spec_array_new();
    for (unsigned i = 0; written && i < written->len; i++) {
        LaunchSpec *spec = written->pdata[i];
        const Signature *signature = lab_signature(&bench->lab, spec, error);
        unsigned known = bench->completed->len;
        if (signature && !spec_is_partial(spec, signature))
            g_ptr_array_add(specs, spec);
        else if (!signature || !infer_for(bench, signature->kernel, spec, written->len - i, stage,
                                          bench->completed, error))
            return NULL;
        for (; known < bench->completed->len; known++)
            g_ptr_array_add(specs, bench->completed->pdata[known]);
    }
    bool is_lost = written && written->len > 0 && specs->len == 0;
    return written && (!is_lost || BAD_INPUT(error, "no such launch could be inferred"))
               ? g_steal_pointer(&specs)
               : NULL;
}

GPtrArray *launches_for(Workbench *bench, Purpose purpose, InferStage *stage, GError **error)
{
    if (bench->specs)
        return completed_launches(bench, purpose, stage, error);
    g_auto(GStrv) kernels = chosen_kernels(bench, NULL, error);
    if (!kernels)
        return NULL;
    g_autoptr(GPtrArray) specs = spec_array_new();
    g_autoptr(GError) cause = NULL;
    for (char **kernel = kernels; *kernel; kernel++) {
        g_clear_error(&cause);
        if (!infer_for(bench, *kernel, NULL, g_strv_length(kernel), stage, specs, &cause))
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

void print_inferred_launch(const LaunchSpec *spec)
{
    if (!spec->provenance.is_inferred)
        return;
    g_autofree char *text = spec_format(spec);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    print_line("the launch was inferred; to change it, put it in a launch file:");
    for (char **line = lines; *line; line++)
        print_line("    %s", *line);
}

bool note_if_brief(Lab *lab, const LaunchSpec *spec, double ms)
{
    // The user's own sizes may well be brief, and are then only at the mercy of the clock.
    bool is_brief = ms < (spec->provenance.is_inferred ? 0.25 : 0.05);
    if (is_brief)
        lab_note(lab,
                 "the launch [%s] takes only %.2g ms, so its figures are unreliable; about 1 ms is "
                 "enough",
                 spec->name, ms);
    return is_brief;
}
