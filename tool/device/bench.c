// The bench command: checks that two versions agree on the device, then times both.
#include "runtime/timing/bandwidth.h"
#include "runtime/timing/race.h"
#include "tool/commands.h"
#include "tool/device/launches.h"
#include "tool/device/verdicts.h"
#include "tool/report.h"

static const double race_seconds = 2;

enum { ORIGINAL, SECOND, CONTROL, VERSIONS };

typedef struct {
    char *kernel, *launch;
    const LaunchSpec *spec;
    bool is_brief;
    double limit; // of the device, in GB/s; 0 if it is not known
    guint64 bytes;
    LoadTimes load;
    double download_ms;
    Standing standings[VERSIONS];
} Timing;

static void timing_clear(gpointer data)
{
    Timing *timing = data;
    g_free(timing->kernel);
    g_free(timing->launch);
}

static bool is_measurable_gain(const Timing *timing)
{
    return is_measurable(timing->standings[SECOND].speedup, timing->standings[CONTROL].speedup);
}

// As if each buffer were moved once.
static double gigabytes_per_second(const Timing *timing, const Standing *standing)
{
    return standing->ms.median > 0 ? (double)timing->bytes / standing->ms.median / 1e6 : 0;
}

static bool time_launch(Verification *verification, const LaunchSpec *spec, GArray *timings,
                        GError **error)
{
    Lab *lab = verification->lab;
    g_autoptr(Launch) launch = lab_bind(lab, spec, error);
    bool admitted = false;
    if (!launch || !verification_admit_launch(verification, spec, launch, &admitted, error))
        return false;
    lab_progress(lab, "%s: verifying [%s]", launch->kernel, spec->name);
    const Trial *trial = admitted ? verification_try(verification, spec, launch) : NULL;
    if (!trial || (trial->outcome != TRIAL_AGREED && trial->outcome != TRIAL_UNSTABLE))
        return true;
    Timing timing = {.spec = spec,
                     .bytes = launch_bytes(launch),
                     .load = runner_load_times(lab_runner(lab)),
                     .download_ms = trial->download_ms};
    const Source *versions[] = {lab->original, verification->plan.second, lab->original};
    g_autoptr(GPtrArray) launches = g_ptr_array_new();
    g_ptr_array_add(launches, launch);
    unsigned failed = 0;
    g_autoptr(GError) cause = NULL;
    if (!race(lab, launches, versions, VERSIONS, race_seconds, timing.standings, &failed, &cause)) {
        kernel_conclude(verification_kernel(verification, launch->kernel),
                        failed == SECOND ? VERDICT_DIFFERENT : VERDICT_INCONCLUSIVE,
                        "while being timed, the %s %s",
                        failed == SECOND ? "second version" : "original", cause->message);
        return true;
    }
    timing.is_brief = note_if_brief(lab, spec, timing.standings[ORIGINAL].ms.median);
    timing.kernel = g_strdup(launch->kernel);
    timing.launch = g_strdup(launch->name);
    g_array_append_val(timings, timing);
    return true;
}

static void print_timing(const Timing *timing, const char *second_name)
{
    print_inferred_launch(timing->spec);
    print_line(
        "%s [%s]: %.1f MB of buffers; fill %.1f ms, upload %.1f ms, download %.1f ms; %u rounds",
        timing->kernel, timing->launch, (double)timing->bytes / 1e6, timing->load.fill_ms,
        timing->load.upload_ms, timing->download_ms, timing->standings[ORIGINAL].rounds);
    print_line("  %-10s %9s %10s  %-21s %8s", "", "build ms", "kernel ms", "95% interval", "GB/s");
    for (unsigned i = ORIGINAL; i <= SECOND; i++) {
        const Standing *standing = &timing->standings[i];
        g_autofree char *interval =
            g_strdup_printf("%.4g to %.4g", standing->ms.low, standing->ms.high);
        print_line("  %-10s %9.0f %10.4g  %-21s %8.1f", i == ORIGINAL ? "original" : second_name,
                   standing->build_ms, standing->ms.median, interval,
                   gigabytes_per_second(timing, standing));
    }
    if (timing->limit > 0)
        print_line(
            "  bandwidth: %.0f%% and %.0f%% of the device's limit, %.1f GB/s for a plain copy",
            100 * gigabytes_per_second(timing, &timing->standings[ORIGINAL]) / timing->limit,
            100 * gigabytes_per_second(timing, &timing->standings[SECOND]) / timing->limit,
            timing->limit);
    Estimate control = timing->standings[CONTROL].speedup;
    Estimate speedup = timing->standings[SECOND].speedup;
    print_line("  control: %.2fx (%.2f to %.2f), the original against itself", control.median,
               control.low, control.high);
    print_line("  speed-up: %.2fx (%.2f to %.2f), %s", speedup.median, speedup.low, speedup.high,
               !is_measurable_gain(timing) ? "no measurable difference"
               : speedup.median > 1        ? "faster"
                                           : "slower");
}

static json_t *estimate_json(Estimate estimate)
{
    return json_pack("{sf sf sf}", "median", estimate.median, "low", estimate.low, "high",
                     estimate.high);
}

static json_t *standing_json(const Timing *timing, const Standing *standing)
{
    return json_pack("{sf so sf}", "build_ms", standing->build_ms, "kernel_ms",
                     estimate_json(standing->ms), "gb_per_s",
                     gigabytes_per_second(timing, standing));
}

static json_t *timing_json(const Timing *timing)
{
    g_autofree char *text = spec_format(timing->spec);
    json_t *object = json_pack(
        "{so so sI sf sf sf si so so so so sb}", "kernel", json_text(timing->kernel), "launch",
        json_text(timing->launch), "bytes", (json_int_t)timing->bytes, "fill_ms",
        timing->load.fill_ms, "upload_ms", timing->load.upload_ms, "download_ms",
        timing->download_ms, "rounds", (int)timing->standings[ORIGINAL].rounds, "original",
        standing_json(timing, &timing->standings[ORIGINAL]), "second",
        standing_json(timing, &timing->standings[SECOND]), "speedup",
        estimate_json(timing->standings[SECOND].speedup), "control",
        estimate_json(timing->standings[CONTROL].speedup), "measurable",
        is_measurable_gain(timing));
    json_object_update_new(object,
                           json_pack("{so sb sb so}", "launch_file", json_text(text), "inferred",
                                     timing->spec->provenance.is_inferred, "reliable",
                                     !timing->is_brief, "limit_gb_per_s",
                                     timing->limit > 0 ? json_real(timing->limit) : json_null()));
    return object;
}

// A difference that cannot be measured counts as none, so noise neither passes nor fails the gate.
static bool falls_short(const GArray *timings, double least)
{
    for (unsigned i = 0; i < timings->len; i++) {
        const Timing *timing = &g_array_index(timings, Timing, i);
        if ((is_measurable_gain(timing) ? timing->standings[SECOND].speedup.median : 1) < least)
            return true;
    }
    return false;
}

static void report(const Workbench *bench, const Pair *pair, const Verification *verification,
                   Verdict verdict, const GArray *timings)
{
    bool is_short = falls_short(timings, bench->options->min_speedup);
    if (bench->options->format == FORMAT_JSON) {
        json_t *list = json_array();
        for (unsigned i = 0; i < timings->len; i++)
            json_array_append_new(list, timing_json(&g_array_index(timings, Timing, i)));
        json_t *object = workbench_json(bench);
        json_object_update_new(object,
                               json_pack("{ss so so sb}", "verdict", verdict_name(verdict),
                                         "kernels", kernel_verdicts_json(bench, verification),
                                         "timings", list, "fell_short", is_short));
        print_json(object);
        return;
    }
    print_device(stdout, &bench->lab);
    print_kernel_verdicts(bench, verification);
    for (unsigned i = 0; i < timings->len; i++)
        print_timing(&g_array_index(timings, Timing, i), pair->rewrite ? "rewritten" : "second");
    print_notes(&bench->lab);
    if (is_short)
        print_line("the speed-up falls short of --min-speedup %g", bench->options->min_speedup);
}

int command_bench(const Options *options)
{
    g_auto(Workbench) bench = {0};
    g_auto(Pair) pair = {0};
    Status status = workbench_read(&bench, options, options->files[0]);
    if (status || (status = pair_read(&pair, &bench, options->files[1])) ||
        (status = workbench_open(&bench, true, !bench.specs)))
        return status;
    pair_install(&pair, &bench);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) specs = pair_is_comparable(&pair, &error)
                                     ? launches_for(&bench, FOR_TIMING, infer_speed, &error)
                                     : NULL;
    if (!specs)
        return report_error(error);
    lab_dismiss_oclgrind(&bench.lab);

    g_auto(Verification) verification = {0};
    verification_init(&verification, &bench.lab,
                      (TrialPlan){.second = pair.second, .settings = 1U << BUILD_DEFAULT});
    g_autoptr(GArray) timings = g_array_new(FALSE, FALSE, sizeof(Timing));
    g_array_set_clear_func(timings, timing_clear);
    for (unsigned i = 0; i < specs->len; i++)
        if (!time_launch(&verification, specs->pdata[i], timings, &error))
            return report_error(error);
    double limit = timings->len ? measure_bandwidth(&bench.lab) : 0;
    for (unsigned i = 0; i < timings->len; i++)
        g_array_index(timings, Timing, i).limit = limit;
    Verdict verdict = pair_verdict(&pair, &verification);
    report(&bench, &pair, &verification, verdict, timings);
    return falls_short(timings, options->min_speedup) ? STATUS_FAULT : verdict_status(verdict);
}
