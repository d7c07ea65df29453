// exec --tune: once the program has ended, tunes the kernels that took its time, on the launches
// that the layer captured. Each result is stored as soon as it is known.
#include "tool/device/search.h"
#include "tool/device/workbench.h"
#include "tool/exec.h"
#include "tool/layer/session.h"
#include "tool/messages.h"
#include "tool/plans/profile.h"

#include <math.h>
#include <string.h>

static const double covered_share = 0.97, least_share = 0.01;

typedef struct {
    const Tally *tally;
    double share;
    Options options; // with the kernel's device
    Workbench bench;
    GHashTable *rewrites;
    char *profile;
    unsigned next;               // in bench.specs
    unsigned stored, unfinished; // counts of launches
} Job;

typedef struct {
    const Options *options;
    const Session *session;
    double deadline;
    GString *table;
} Tuner;

static void job_free(void *data)
{
    Job *job = data;
    workbench_clear(&job->bench);
    g_hash_table_unref(job->rewrites);
    g_free(job->options.device);
    g_free(job->profile);
    g_free(job);
}

static void give_up(const Tally *tally, const char *reason)
{
    clear_progress();
    say(SEVERITY_WARNING, "'%s' is not tuned: %s", tally->kernel, reason);
}

static Job *job_new(const Tuner *tuner, const Tally *tally, double share)
{
    g_autofree char *stem =
        g_strdup_printf("%s/%.100s-%s", tuner->session->capture, tally->kernel, tally->program);
    g_autofree char *source = g_strconcat(stem, ".cl", NULL);
    g_autofree char *device_file = g_strconcat(stem, CAPTURED_DEVICE_SUFFIX, NULL);
    char *device = NULL;
    if (!*tally->program || !g_file_get_contents(device_file, &device, NULL, NULL)) {
        give_up(tally, *tally->program ? "none of its launches was captured" : "it has no source");
        return NULL;
    }
    static char *no_words[] = {NULL};
    Job *job = g_new0(Job, 1);
    *job = (Job){tally, share, *tuner->options, .rewrites = search_cache_new(),
                 .profile = profile_path(tuner->session->profiles, tally->kernel, tally->program)};
    job->options.device = device;
    job->options.compiler = no_words; // those of exec never reach the driver
    if (workbench_read(&job->bench, &job->options, source) != STATUS_DONE || !job->bench.specs)
        g_clear_pointer(&job, job_free);
    return job;
}

static GPtrArray *choose_jobs(const Tuner *tuner, const GPtrArray *tallies)
{
    GPtrArray *jobs = g_ptr_array_new_with_free_func(job_free);
    double total = 0, covered = 0;
    for (guint i = 0; i < tallies->len; i++)
        total += (double)((const Tally *)tallies->pdata[i])->nanoseconds;
    for (guint i = 0; i < tallies->len && total > 0 && covered < covered_share; i++) {
        const Tally *tally = tallies->pdata[i];
        double share = (double)tally->nanoseconds / total;
        Job *job = share >= least_share ? job_new(tuner, tally, share) : NULL;
        covered += share;
        if (job)
            g_ptr_array_add(jobs, job);
    }
    return jobs;
}

static void add_row(const Tuner *tuner, const Job *job, const Grid *grid, const Tuned *tuned,
                    const char *remark)
{
    g_autofree char *size = format_extents(grid->global, grid->dimensions);
    g_autofree char *name = printable(job->tally->kernel, -1);
    g_autofree char *words = tuned->is_usual ? NULL : plan_describe(&tuned->plan);
    g_string_append_printf(tuner->table, "%5.1f%% %10.4g %10.4g %7.2fx  %s, %s: %s%s\n",
                           100 * job->share, tuned->before_ms, tuned->after_ms,
                           tuned->before_ms / tuned->after_ms, name, size,
                           words ? words : "as exec runs it anyway", remark);
}

static void explain(const Search *search)
{
    clear_progress();
    for (guint i = 0; i < search->attempts->len; i++) {
        const Attempt *attempt = search->attempts->pdata[i];
        g_autofree char *plan = plan_format(&attempt->plan);
        if (isfinite(attempt->ms))
            say(SEVERITY_REMARK, "'%s': %.4g ms, %.2fx: %s%s", search->launch->kernel, attempt->ms,
                search->original_ms / attempt->ms, plan,
                attempt == search->usual ? " (usual)" : "");
    }
}

static void tune_launch(const Tuner *tuner, Job *job, Launch *launch, double deadline,
                        GError **error)
{
    Lab *lab = &job->bench.lab;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)tuner->options->compiler);
    g_strv_builder_addv(builder, (const char **)launch->options);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_auto(Search) search = {lab, source_request(&job->options, job->bench.file), HOST_IN_ARGUMENT,
                             .rewrites = job->rewrites, .deadline = deadline};
    search.request.options_are_known = true;
    search.request.compiler_options = (const char *const *)words;
    if (!search_run(&search, launch, error))
        return;
    if (tuner->options->explain)
        explain(&search);
    Tuned tuned = {.grid = grid_completed(launch->grid),
                   .is_usual = search.winner == search.usual,
                   .plan = search.winner->plan,
                   .before_ms = search.original_ms,
                   .after_ms = search.winner->ms};
    g_strlcpy(tuned.device, job->options.device, sizeof tuned.device);
    add_row(tuner, job, &tuned.grid, &tuned, search.is_cut_short ? " (cut short)" : "");
    // An unfinished search that found nothing is left for the next run.
    if (tuned.is_usual && search.is_cut_short)
        job->unfinished++;
    else if (profile_store(job->profile, &tuned, error))
        job->stored++;
}

static const Tuned *find_tuned(const Job *job, const GArray *profile, const Launch *launch)
{
    Grid grid = grid_completed(launch->grid);
    return profile_find(profile, job->options.device, &grid);
}

// Tunes the job's launches from its next one up to `end`, while there is time.
static void run_job(const Tuner *tuner, Job *job, unsigned end, double deadline)
{
    Workbench *bench = &job->bench;
    end = MIN(end, bench->specs->len);
    if (job->next >= end || contest_is_interrupted() || now_ms() >= deadline)
        return;
    clear_progress();
    if (!job->next)
        say(SEVERITY_NOTE, "tuning '%s', which took %.0f%% of the device's time",
            job->tally->kernel, 100 * job->share);
    g_autoptr(GError) error = NULL;
    bool is_open = workbench_open(bench, true, false) == STATUS_DONE;
    for (; is_open && !error && job->next < end && now_ms() < deadline && !contest_is_interrupted();
         job->next++) {
        g_autoptr(GArray) profile = profile_read(job->profile, &error);
        g_prefix_error(&error, "%s: ", job->profile);
        g_autoptr(Launch) launch =
            profile ? lab_bind(&bench->lab, bench->specs->pdata[job->next], &error) : NULL;
        const Tuned *known = launch ? find_tuned(job, profile, launch) : NULL;
        job->stored += known != NULL;
        if (known)
            add_row(tuner, job, &launch->grid, known, " (tuned before)");
        else if (launch)
            tune_launch(tuner, job, g_steal_pointer(&launch), deadline, &error);
    }
    clear_progress();
    for (guint i = 0; bench->lab.notes && i < bench->lab.notes->len; i++)
        say(SEVERITY_NOTE, "%s", (char *)bench->lab.notes->pdata[i]);
    if (error)
        give_up(job->tally, error->message);
    if (error || !is_open)
        job->next = bench->specs->len;
    lab_clear(&bench->lab); // frees the device's memory for the next
}

static double spec_items(const LaunchSpec *spec)
{
    double items = 1;
    char *rest = spec_find(spec, "global")->value;
    do
        items *= g_ascii_strtod(rest, &rest);
    while (*rest++ == ',');
    return items;
}

static int largest_first(const void *first, const void *second)
{
    double a = spec_items(*(LaunchSpec *const *)first),
           b = spec_items(*(LaunchSpec *const *)second);
    return (a < b) - (a > b);
}

void exec_tune(const Options *options, const Session *session, const GPtrArray *tallies)
{
    g_autoptr(GString) table = g_string_new(NULL);
    double budget = options->budget > 0 ? options->budget : DEFAULT_TUNING_SECONDS;
    Tuner tuner = {options, session, now_ms() + 1000 * budget, table};
    contest_catch_interrupts();
    g_autoptr(GPtrArray) jobs = choose_jobs(&tuner, tallies);
    double shares = 0;
    for (guint i = 0; i < jobs->len; i++)
        shares += ((Job *)jobs->pdata[i])->share;
    // Every kernel's largest launch comes before any kernel's others.
    for (guint i = 0; i < jobs->len; i++) {
        Job *job = jobs->pdata[i];
        double part = (job->share / shares + 1.0 / (jobs->len - i)) / 2;
        shares -= job->share;
        g_ptr_array_sort(job->bench.specs, largest_first);
        run_job(&tuner, job, 1, now_ms() + MIN(part, 1) * (tuner.deadline - now_ms()));
    }
    unsigned left = 0, stored = 0;
    for (guint i = 0; i < jobs->len; i++) {
        Job *job = jobs->pdata[i];
        run_job(&tuner, job, G_MAXUINT, tuner.deadline);
        left += job->bench.specs->len - job->next + job->unfinished;
        stored += job->stored;
    }
    if (table->len)
        fprintf(stderr, " share  before ms   after ms speed-up  kernel, work-items: choice\n%s",
                table->str);
    if (left)
        say(SEVERITY_NOTE, "launches not tuned, since %s: %u; run again to go on",
            contest_is_interrupted() ? "tuning was interrupted" : "--budget ran out", left);
    if (stored)
        say(SEVERITY_NOTE, "the results are in %s, where exec%s finds them", session->profiles,
            options->profile ? " --profile" : "");
    else if (!jobs->len)
        say(SEVERITY_NOTE, "there is nothing to tune: no kernel was both timed and captured");
}
