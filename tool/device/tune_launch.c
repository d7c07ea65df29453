// The knobs are searched first, on the kernel as written; then each kernel's plan.
#include "tool/device/tune_launch.h"

#include "tool/device/launches.h"
#include "tool/files.h"
#include "tool/messages.h"

#include <string.h>

static void search_free(void *search)
{
    search_clear(search);
    g_free(search);
}

static const Search *search_at(const LaunchTuning *tuning, unsigned index)
{
    return tuning->searches->pdata[index];
}

static bool is_searched(const LaunchTuning *tuning, const char *kernel)
{
    for (unsigned i = 0; i < tuning->searches->len; i++)
        if (g_str_equal(search_at(tuning, i)->launch->kernel, kernel))
            return true;
    return false;
}

// The kernel's launches besides `own`.
static GPtrArray *bind_checks(LaunchTuning *tuning, const LaunchSpec *own, const char *kernel,
                              GError **error)
{
    g_autoptr(GPtrArray) launches = g_ptr_array_new_with_free_func((GDestroyNotify)launch_free);
    const GPtrArray *lists[] = {tuning->knobs.timed, tuning->knobs.checks};
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++) {
        for (unsigned i = 0; i < lists[list]->len; i++) {
            g_autoptr(Launch) launch = lab_bind(&tuning->bench->lab, lists[list]->pdata[i], error);
            if (!launch)
                return NULL;
            if (lists[list]->pdata[i] != own && g_str_equal(launch->kernel, kernel))
                g_ptr_array_add(launches, g_steal_pointer(&launch));
        }
    }
    return g_steal_pointer(&launches);
}

static RewriteRequest base_request(LaunchTuning *tuning, const Launch *launch)
{
    Workbench *bench = tuning->bench;
    if (!tuning->options) {
        g_autoptr(GStrvBuilder) words = g_strv_builder_new();
        g_strv_builder_addv(words, (const char **)bench->options->compiler);
        g_strv_builder_addv(words, (const char **)launch->options);
        tuning->options = g_strv_builder_end(words);
    }
    RewriteRequest request = source_request(bench->options, bench->file);
    request.compiler_options = (const char *const *)tuning->options;
    return request;
}

static bool search_kernels(LaunchTuning *tuning, GHashTable *rewrites, double deadline,
                           GError **error)
{
    Workbench *bench = tuning->bench;
    const GPtrArray *specs = tuning->knobs.timed;
    for (unsigned i = 0; i < specs->len; i++) {
        g_autoptr(Launch) launch = lab_bind(&bench->lab, specs->pdata[i], error);
        if (launch && is_searched(tuning, launch->kernel))
            continue;
        g_autoptr(GPtrArray) checks =
            launch ? bind_checks(tuning, specs->pdata[i], launch->kernel, error) : NULL;
        if (!checks)
            return false;
        Search *search = g_new0(Search, 1);
        *search = (Search){&bench->lab,
                           base_request(tuning, launch),
                           bench->options->new_launch ? HOST_LAUNCH_DIVIDED : HOST_LAUNCH_KEPT,
                           checks,
                           rewrites,
                           .deadline = now_ms() + (deadline - now_ms()) / (specs->len - i)};
        g_ptr_array_add(tuning->searches, search);
        if (!search_run(search, g_steal_pointer(&launch), error))
            return false;
    }
    return true;
}

static RewriteResult *join_winners(LaunchTuning *tuning)
{
    tuning->loops = search_at(tuning, 0)->winner->plan.loops;
    for (unsigned i = 0; i < tuning->searches->len; i++) {
        const Search *search = search_at(tuning, i);
        const Plan *plan = &search->winner->plan;
        Grid host = grid_completed(search->launch->grid);
        if (!g_str_equal(tuning->loops, plan->loops))
            tuning->loops = "";
        if (!search->has_traits || !plan_needs_variant(plan, &search->traits, &host))
            continue;
        VariantRequest variant = plan_variant(plan, &search->traits, &host, search->form);
        g_array_append_val(tuning->variants, variant);
    }
    g_autofree char *choice = g_strconcat(EVERY_SITE "=", tuning->loops, NULL);
    const char *const choices[] = {choice, NULL};
    RewriteRequest request = search_at(tuning, 0)->request;
    request.variants = (const VariantRequest *)(void *)tuning->variants->data;
    request.variant_count = tuning->variants->len;
    request.fast_everywhere |= *tuning->loops != '\0';
    request.choices = *tuning->loops ? choices : request.choices;
    return rewriter_run(&request);
}

// Each winner was verified alone, so this is for the file as it will be written.
static Status verify_output(const LaunchTuning *tuning, const Source *output)
{
    for (unsigned i = 0; i < tuning->searches->len; i++) {
        const Search *search = search_at(tuning, i);
        g_autofree char *difference =
            entrant_difference(search->lab, &(Entrant){search->lab->original, *search->launch},
                               &(Entrant){output, search->winner->entrant.launch});
        clear_progress();
        if (difference) {
            fail("'%s' does not verify, so nothing was written: %s", search->launch->kernel,
                 difference);
            return g_str_equal(difference, NOTHING_TO_COMPARE) ? STATUS_INCONCLUSIVE : STATUS_FAULT;
        }
    }
    return STATUS_DONE;
}

static Status run_tuning(LaunchTuning *tuning, GHashTable *rewrites)
{
    Workbench *bench = tuning->bench;
    const Options *options = bench->options;
    double budget = 1000 * (options->budget > 0 ? options->budget : DEFAULT_TUNING_SECONDS);
    double deadline = now_ms() + budget;
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) timed = launches_for(bench, FOR_TIMING, infer_speed, &error);
    g_autoptr(GPtrArray) checks = timed ? file_launches(bench, FOR_CHECKING, &error) : NULL;
    if (checks && checks->len && checks->pdata[0] == timed->pdata[0])
        g_ptr_array_set_size(checks, 0);
    contest_catch_interrupts();
    if (!checks ||
        !knobs_search(&tuning->knobs, &bench->lab, timed, checks, options->new_launch,
                      deadline - budget / 2, &error) ||
        !search_kernels(tuning, rewrites, deadline, &error))
        return report_error(error);
    g_autoptr(RewriteResult) result = join_winners(tuning);
    clear_progress();
    print_diagnostics(result, options->explain);
    if (!result->output)
        return STATUS_BAD_INPUT;
    g_autofree char *text = launch_tuning_output(tuning, result->output->str);
    g_autoptr(Source) output = source_new(bench->file->path, text, bench->file->options);
    Status status = verify_output(tuning, output);
    if (status || !write_output(options->output, text, strlen(text)))
        return status ? status : STATUS_BAD_INPUT;
    (options->format == FORMAT_JSON ? launch_tuning_print_json : launch_tuning_print)(tuning);
    return STATUS_DONE;
}

Status tune_with_host(Workbench *bench)
{
    RewriteRequest request = source_request(bench->options, bench->file);
    g_autoptr(RewriteResult) plain = workbench_rewrite_or_fail(bench, request);
    Status status = plain ? workbench_open(bench, true, false) : STATUS_BAD_INPUT;
    if (status)
        return status;
    g_autoptr(GHashTable) rewrites = search_cache_new();
    g_autoptr(GPtrArray) searches = g_ptr_array_new_with_free_func(search_free);
    g_autoptr(GArray) variants = g_array_new(FALSE, FALSE, sizeof(VariantRequest));
    LaunchTuning tuning = {bench, .searches = searches, .variants = variants};
    status = run_tuning(&tuning, rewrites);
    knobs_clear(&tuning.knobs);
    g_strfreev(tuning.options);
    return status;
}
