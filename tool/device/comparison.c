#include "tool/device/comparison.h"

#include "tool/device/configurations.h"
#include "tool/device/launches.h"
#include "tool/device/parses.h"
#include "tool/device/verdicts.h"
#include "tool/device/written.h"

#include <string.h>

// Inferred launches are brief, so one that is not over by then never will be.
static const double inferred_timeout = 10;

// One kernel under one set of keys, whose launches are to be inferred.
typedef struct {
    KernelReport *report;
    LaunchSpec *given; // NULL if there are no keys
    Changes *changes;
    const char *doubted_place; // of the branch that its options are for; else NULL
    bool is_optional;          // its options are a guess, on which the original may well fail
} Task;

typedef struct {
    Workbench *bench;
    const Pair *pair;
    Verification *verification;
    GArray *tasks;
    GPtrArray *configurations; // the GArrays that tasks borrow from
    GPtrArray *doubts;         // of Doubt
} Comparison;

// A reason to be inconclusive, unless some launch shows a difference.
typedef struct {
    KernelReport *report;
    char reason[];
} Doubt;

static G_GNUC_PRINTF(3, 4) void doubt(Comparison *comparison, KernelReport *report,
                                      const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Doubt *added = g_malloc(sizeof *added + strlen(reason) + 1);
    added->report = report;
    memcpy(added->reason, reason, strlen(reason) + 1);
    g_ptr_array_add(comparison->doubts, added);
}

static void task_clear(gpointer data)
{
    Task *task = data;
    g_clear_pointer(&task->given, spec_free);
    g_clear_pointer(&task->changes, changes_free);
}

static bool reaches_function(Workbench *bench, char *const *options, const char *kernel,
                             const char *function)
{
    g_autofree char *word = g_strdup_printf(" %s ", function);
    const Source *sources[] = {bench->lab.original, bench->lab.second};
    for (size_t i = 0; *function && i < G_N_ELEMENTS(sources); i++) {
        const FileModel *file = model_source(bench, sources[i], options, false);
        const KernelModel *model = file_model_kernel(file, kernel);
        if (model && strstr(file_model_text(file, model->functions), word))
            return true;
    }
    return !*function;
}

static LaunchSpec *configured(const char *kernel, const LaunchSpec *given, const char *options)
{
    LaunchSpec *spec = given ? spec_copy(given) : spec_new(kernel);
    g_autofree char *name = spec->name;
    spec->name = g_strjoin(".", name, options, NULL);
    static const char *const keys[] = {"kernel.options", OTHER_PREFIX "kernel.options"};
    spec_set(spec, "kernel", "%s", kernel);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        const Setting *own = spec_find(spec, keys[i]);
        if (own || i == 0)
            spec_set(spec, keys[i], "%s%s%s", own ? own->value : "", own ? " " : "", options);
    }
    return spec;
}

// Adds no task if the versions are the same code under those macros, or lack the kernel.
static void add_configured_task(Comparison *comparison, const char *kernel, const LaunchSpec *given,
                                const Configuration *configuration)
{
    g_autoptr(LaunchSpec) spec = configured(kernel, given, configuration->options);
    for (unsigned i = 0; i < comparison->tasks->len; i++) {
        const Task *known = &g_array_index(comparison->tasks, Task, i);
        if (known->given && g_str_equal(known->given->name, spec->name))
            return;
    }
    g_autoptr(Changes) changes =
        find_changes(comparison->bench, comparison->pair->second, kernel, spec);
    if (changes->is_identical || !changes->models[VERSION_ORIGINAL])
        return;
    Task task = {verification_kernel(comparison->verification, kernel), g_steal_pointer(&spec),
                 g_steal_pointer(&changes),
                 configuration->is_optional ? NULL : configuration->place,
                 configuration->is_optional};
    g_array_append_val(comparison->tasks, task);
}

// The task of each kernel under these keys, and one more for each set of macros that it needs.
// Unless the kernels were `chosen`, those macros may bring others.
static void add_tasks(Comparison *comparison, char *const *kernels, bool chosen,
                      const LaunchSpec *given)
{
    Workbench *bench = comparison->bench;
    for (char *const *kernel = kernels; *kernel; kernel++) {
        Task task = {verification_kernel(comparison->verification, *kernel),
                     given ? spec_copy(given) : NULL,
                     find_changes(bench, comparison->pair->second, *kernel, given), NULL, false};
        g_array_append_val(comparison->tasks, task);
    }
    if (!bench->lab.second)
        return;
    g_auto(GStrv) options = given ? spec_options(given, NULL) : NULL;
    GArray *found = find_configurations(bench, options, true);
    g_ptr_array_add(comparison->configurations, found);
    for (unsigned i = 0; i < found->len; i++) {
        const Configuration *each = &g_array_index(found, Configuration, i);
        for (char *const *kernel = kernels; *kernel; kernel++) {
            if (each->options)
                add_configured_task(comparison, *kernel, given, each);
            else if (reaches_function(bench, options, *kernel, each->function))
                doubt(comparison, verification_kernel(comparison->verification, *kernel),
                      "the versions differ at %s, in a branch that depends on %s, and no values "
                      "were found that select it; give them with -D",
                      each->place, each->macros);
        }
        g_auto(GStrv) more = each->options && !chosen ? g_strsplit(each->options, " ", -1) : NULL;
        const FileModel *file = more ? model_source(bench, bench->lab.original, more, false) : NULL;
        for (unsigned k = 0; file && k < file->kernel_count; k++)
            add_configured_task(comparison, file_model_text(file, file->kernels[k].name), NULL,
                                each);
    }
}

static void mark_unchanged_kernels(const Comparison *comparison)
{
    const GArray *tasks = comparison->tasks;
    for (unsigned i = 0; i < tasks->len; i++)
        g_array_index(tasks, Task, i).report->is_unchanged = true;
    for (unsigned i = 0; i < tasks->len; i++)
        g_array_index(tasks, Task, i).report->is_unchanged &=
            g_array_index(tasks, Task, i).changes->is_identical;
    for (unsigned i = 0; i < comparison->doubts->len; i++)
        ((Doubt *)comparison->doubts->pdata[i])->report->is_unchanged = false;
}

static bool misses_sites(const Comparison *comparison, const char *kernel)
{
    const Verification *verification = comparison->verification;
    const Pair *pair = comparison->pair;
    const FileModel *file =
        verification->traced
            ? model_source(comparison->bench, comparison->bench->lab.original, NULL, false)
            : NULL;
    const KernelModel *model = file_model_kernel(file, kernel);
    for (unsigned i = 0; verification->traced && pair->rewrite && i < pair->rewrite->sites->len;
         i++) {
        const Site *site = pair->rewrite->sites->pdata[i];
        g_autofree char *word = g_strdup_printf(" %s ", site->function);
        if (site_is_rewritten(site) && !verification_reached(verification, i) &&
            (!model || strstr(file_model_text(file, model->functions), word)))
            return true;
    }
    return false;
}

// What a task's launches have shown so far.
typedef struct {
    unsigned agreed, unusable;
    bool wrote, is_late;
} Progress;

static bool run_stage(Comparison *comparison, const Task *task, Inference *inference,
                      InferStage *stage, double deadline_ms, Progress *progress, GError **error)
{
    Lab *lab = &comparison->bench->lab;
    g_autoptr(GPtrArray) specs = spec_array_new();
    stage(inference, specs);
    for (unsigned i = 0; i < specs->len && task->report->verdict == VERDICT_EQUIVALENT; i++) {
        const LaunchSpec *spec = specs->pdata[i];
        if (progress->agreed &&
            (task->changes->is_identical ? progress->wrote
                                         : (progress->is_late = now_ms() > deadline_ms)))
            break;
        g_autoptr(Launch) launch = lab_bind(lab, spec, error);
        bool admitted = false;
        if (!launch ||
            !verification_admit_launch(comparison->verification, spec, launch, &admitted, error))
            return false;
        lab_progress(lab, "%s: launch %u, [%s]", launch->kernel, task->report->trials->len + 1,
                     spec->name);
        const Trial *trial =
            admitted ? verification_try(comparison->verification, spec, launch) : NULL;
        if (trial && (trial->outcome == TRIAL_AGREED || trial->spread.count)) {
            changes_confirm(task->changes, spec->provenance.run);
            progress->agreed++;
            progress->wrote = progress->wrote || trial->wrote;
        }
        progress->unusable +=
            trial && trial->outcome == TRIAL_UNUSABLE && spec->provenance.is_modelled;
    }
    progress->is_late = progress->is_late || inference_is_late(inference);
    return true;
}

static const struct {
    InferStage *stage;
    const char *subject;
} stages[] = {
    {infer_first, "any launch"},
    {infer_lengths, "short lengths"},
    {infer_values, "special values"},
    {infer_pointers, "moved and overlapping pointers"},
    {infer_sizes, "long lengths"},
    {infer_constants, "the source's constants"},
    {infer_groups, "other group sizes"},
    {infer_search, "random launches"},
    {infer_further, NULL},
};

static void note_unchecked(Comparison *comparison, const Task *task, size_t first)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t i = first; i < G_N_ELEMENTS(stages) && stages[i].subject; i++)
        g_string_append_printf(list, "%s%s", list->len ? ", " : "", stages[i].subject);
    if (list->len)
        lab_note(&comparison->bench->lab,
                 "the budget ran out, so '%s' was not checked in full with: %s; --budget gives "
                 "more time",
                 task->given ? task->given->name : task->report->name, list->str);
}

static bool run_stages(Comparison *comparison, const Task *task, Inference *inference,
                       double deadline_ms, Progress *progress, GError **error)
{
    const char *only = comparison->bench->options->only;
    const Changes *changes = task->changes;
    // They are cheap unless each needs Oclgrind, and show sums that overflow or wrap.
    bool wants_long_runs = comparison->bench->lab.second && comparison->bench->lab.device &&
                           changes->models[VERSION_SECOND];
    for (size_t i = 0; i < G_N_ELEMENTS(stages) && task->report->verdict == VERDICT_EQUIVALENT;
         i++) {
        InferStage *stage = stages[i].stage;
        // The same code is spared all but the model's look at its groups.
        bool is_done = changes->is_identical && progress->wrote &&
                       (stage != infer_groups || !changes->models[VERSION_ORIGINAL] ||
                        changes->is_approximate);
        bool has_reached_all = stage == infer_further && !only && !wants_long_runs &&
                               !changes_are_missed(changes, true) &&
                               !misses_sites(comparison, task->report->name);
        if (is_done || has_reached_all)
            continue;
        do {
            if (!run_stage(comparison, task, inference, stage, deadline_ms, progress, error))
                return false;
        } while (stage == infer_search && inference_can_search(inference) && !progress->is_late &&
                 task->report->verdict == VERDICT_EQUIVALENT &&
                 !(changes->is_identical && progress->wrote));
        if (i == 0 && progress->unusable && !progress->agreed)
            return true;
        if (progress->is_late) {
            if (!changes->is_identical)
                note_unchecked(comparison, task, MAX(i, 1));
            break;
        }
    }
    return true;
}

static bool admit_task(Comparison *comparison, const Task *task, bool *admitted, GError **error)
{
    *admitted = task->report->verdict == VERDICT_EQUIVALENT;
    // The launches of a section are admitted one by one, as they may pair other parameters.
    if (!*admitted || (task->given && task->given->path))
        return true;
    g_auto(GStrv) options = task->given ? spec_options(task->given, NULL) : NULL;
    if (task->given &&
        !lab_build(&comparison->bench->lab, comparison->bench->lab.original, options, NULL)) {
        if (task->doubted_place)
            doubt(comparison, task->report,
                  "the versions differ at %s, which needs %s, and the device cannot build that",
                  task->doubted_place, options[0]);
        *admitted = false;
        return true;
    }
    return verification_admit(comparison->verification, task->report->name, options, admitted,
                              error);
}

static bool run_task(Comparison *comparison, Task *task, double deadline_ms, bool distrusts_model,
                     GError **error)
{
    KernelReport *report = task->report;
    g_auto(Inferred) inferred = {0};
    g_autoptr(GError) cause = NULL;
    InferenceRequest request = {.changes = task->changes,
                                .given = task->given,
                                .is_edit = !comparison->pair->rewrite,
                                .distrusts_model = distrusts_model,
                                .deadline_ms = deadline_ms};
    const Setting *options = task->given ? spec_find(task->given, "kernel.options") : NULL;
    g_autofree char *with = options ? g_strdup_printf("with %s, ", options->value) : g_strdup("");
    if (!inferred_start(&inferred, comparison->bench, report->name, request, &cause)) {
        if (failed_with(cause, RUNTIME_ERROR_INPUT)) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return false;
        }
        if (!task->is_optional)
            doubt(comparison, report, "%s%s", with, cause->message);
        return true;
    }
    report->uses_atomics = inferred.hints->uses_atomics;
    Progress progress = {0};
    if (!run_stages(comparison, task, inferred.inference, deadline_ms, &progress, error))
        return false;
    // The model took the original for clean where a device did not.
    if (progress.unusable && !progress.agreed && !distrusts_model &&
        report->verdict == VERDICT_EQUIVALENT)
        return run_task(comparison, task, deadline_ms, true, error);
    if (inference_doubt(inferred.inference) && !task->is_optional)
        doubt(comparison, report, "%s%s", with, inference_doubt(inferred.inference));
    else if (task->doubted_place && !progress.wrote && !comparison->bench->options->only)
        doubt(comparison, report, "%sthe original changes no buffer in any launch that works",
              with);
    return true;
}

static void limit_runs(const Workbench *bench)
{
    Runner *runners[] = {bench->lab.device, bench->lab.oclgrind};
    for (size_t i = 0; i < G_N_ELEMENTS(runners); i++)
        if (runners[i] && bench->options->timeout == 0 && !bench->specs)
            runner_limits(runners[i])->seconds = inferred_timeout * bench->lab.patience;
}

// Changed kernels go first, and share the budget among them.
static bool run_tasks(Comparison *comparison, GError **error)
{
    Workbench *bench = comparison->bench;
    const GArray *tasks = comparison->tasks;
    unsigned left = 0;
    for (unsigned i = 0; i < tasks->len; i++)
        left += !g_array_index(tasks, Task, i).changes->is_identical;
    bool has_changes = left > 0;
    limit_runs(bench);
    for (unsigned turn = 0; turn < 2 * tasks->len; turn++) {
        Task *task = &g_array_index(tasks, Task, turn % tasks->len);
        KernelReport *report = task->report;
        bool admitted = false;
        if (task->changes->is_identical != (turn >= tasks->len))
            continue;
        report->needs_no_run =
            report->is_unchanged &&
            (has_changes || (turn > tasks->len && now_ms() > bench->deadline_ms));
        bool is_late =
            now_ms() > bench->deadline_ms && turn % tasks->len > 0 && !bench->options->only;
        if (is_late && task->is_optional)
            lab_note(&bench->lab, "the budget ran out before [%s] was tried", task->given->name);
        else if (is_late && !task->changes->is_identical)
            doubt(comparison, report,
                  "the budget ran out before [%s] was tried; --budget gives more time",
                  task->given ? task->given->name : report->name);
        if (is_late)
            continue;
        if (!admit_task(comparison, task, &admitted, error) ||
            (admitted &&
             !run_task(comparison, task, MAX(share_of_budget(bench, left), now_ms() + 1000), false,
                       error)))
            return false;
        left -= left > 0;
    }
    return true;
}

static void conclude_tasks(Comparison *comparison)
{
    const GArray *tasks = comparison->tasks;
    for (unsigned i = 0; !comparison->pair->rewrite && i < tasks->len; i++)
        coverage_add(g_array_index(tasks, Task, i).report->coverage,
                     g_array_index(tasks, Task, i).changes);
    for (unsigned i = 0; !comparison->bench->options->only && i < tasks->len; i++) {
        const Task *task = &g_array_index(tasks, Task, i);
        g_autoptr(GPtrArray) missed = coverage_missed(task->report->coverage);
        if (missed->len > 0 && task->report->trials->len > 0)
            doubt(comparison, task->report,
                  "no launch reached some of the changed code, such as %s",
                  (char *)missed->pdata[0]);
        if (!comparison->pair->rewrite && !task->changes->is_identical &&
            !task->changes->models[VERSION_SECOND] && task->report->trials->len > 0)
            lab_note(&comparison->bench->lab,
                     "which of the changes to '%s' ran was not measured, as libclang %s",
                     task->report->name,
                     rewriter_unavailable() ? "is absent" : "rejects the source");
    }
    for (unsigned i = 0; i < comparison->doubts->len; i++) {
        const Doubt *each = comparison->doubts->pdata[i];
        if (!each->report->needs_no_run)
            kernel_conclude(each->report, VERDICT_INCONCLUSIVE, "%s", each->reason);
    }
}

static bool compare_written(Comparison *comparison, const GPtrArray *specs, GError **error)
{
    Workbench *bench = comparison->bench;
    Lab *lab = &bench->lab;
    g_autoptr(GPtrArray) full = g_ptr_array_new();
    for (unsigned i = 0; i < specs->len; i++) {
        const Signature *signature = lab_signature(lab, specs->pdata[i], error);
        if (!signature)
            return false;
        if (spec_is_partial(specs->pdata[i], signature))
            add_tasks(comparison, (char *[]){signature->kernel, NULL}, true, specs->pdata[i]);
        else
            g_ptr_array_add(full, specs->pdata[i]);
    }
    double start_ms = now_ms();
    if (!verification_run(comparison->verification, full, error))
        return false;
    bench->deadline_ms += now_ms() - start_ms;
    // Output of clrewrite has no changes of a person's to look for.
    if (full->len > 0 && lab->second && lab->tolerance.nans_agree &&
        !strstr(lab->second->text, "clrw_") && !g_str_equal(lab->original->text, lab->second->text))
        measure_written(bench, comparison->verification, full);
    return true;
}

bool compare_versions(Workbench *bench, const Pair *pair, Verification *verification,
                      const GPtrArray *specs, GError **error)
{
    g_autoptr(GArray) tasks = g_array_new(FALSE, FALSE, sizeof(Task));
    g_array_set_clear_func(tasks, task_clear);
    g_autoptr(GPtrArray) configurations =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GPtrArray) doubts = g_ptr_array_new_with_free_func(g_free);
    Comparison comparison = {bench, pair, verification, tasks, configurations, doubts};
    g_auto(GStrv) kernels = specs->len ? NULL : chosen_kernels(bench, NULL, error);
    if (specs->len ? !compare_written(&comparison, specs, error) : !kernels)
        return false;
    if (kernels)
        add_tasks(&comparison, kernels, bench->options->kernel, NULL);
    mark_unchanged_kernels(&comparison);
    if (!run_tasks(&comparison, error))
        return false;
    conclude_tasks(&comparison);
    return true;
}
