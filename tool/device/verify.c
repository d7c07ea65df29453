#include "tool/commands.h"
#include "tool/device/launches.h"
#include "tool/device/verdicts.h"
#include "tool/messages.h"

#include <string.h>

// The rewrite again, with sites that print when they are entered.
static Source *trace_sites(const Workbench *bench, const Pair *pair, Verification *verification)
{
    for (unsigned i = 0; pair->rewrite && i < pair->rewrite->sites->len; i++) {
        const Site *site = pair->rewrite->sites->pdata[i];
        verification->site_count += site_is_rewritten(site);
        verification->traces_fallbacks |= site->pass == PASS_MERGE_EVENTS;
    }
    if (verification->site_count == 0)
        return NULL;
    RewriteRequest request = source_request(bench->options, bench->file);
    request.trace_sites = true;
    g_autoptr(RewriteResult) traced = workbench_rewrite(bench, request);
    verification->trace_prefix = SITE_TRACE_PREFIX;
    return traced->output ? rewritten_source(bench->file, traced) : NULL;
}

static bool misses_sites(const Verification *verification)
{
    return verification->traced &&
           g_hash_table_size(verification->reached) < verification->site_count;
}

static bool run_stage(Verification *verification, Inference *inference, InferStage *stage,
                      GError **error)
{
    g_autoptr(GPtrArray) specs = spec_array_new();
    stage(inference, specs);
    return verification_run(verification, specs, error);
}

// A site in a helper could belong to any kernel.
static bool could_reach_more(const Verification *verification, const Pair *pair, const char *kernel,
                             char **kernels)
{
    for (unsigned i = 0; misses_sites(verification) && i < pair->rewrite->sites->len; i++) {
        const Site *site = pair->rewrite->sites->pdata[i];
        if (site_is_rewritten(site) && !verification_reached(verification, i) &&
            (strcmp(site->function, kernel) == 0 ||
             !g_strv_contains((const char *const *)kernels, site->function)))
            return true;
    }
    return false;
}

static bool verify_inferred(Workbench *bench, const Pair *pair, Verification *verification,
                            GError **error)
{
    g_auto(GStrv) kernels = chosen_kernels(bench, NULL, error);
    for (char **kernel = kernels; kernel && *kernel; kernel++) {
        bool admitted = false;
        if (!verification_admit(verification, *kernel, NULL, &admitted, error))
            return false;
        KernelReport *report = verification_kernel(verification, *kernel);
        g_auto(Inferred) inferred = {0};
        g_autoptr(GError) cause = NULL;
        if (admitted &&
            !inferred_start(&inferred, bench, pair->rewrite ? NULL : pair->second, *kernel, &cause))
            kernel_conclude(report, VERDICT_INCONCLUSIVE, "%s", cause->message);
        if (!inferred.inference)
            continue;
        report->uses_atomics = inferred.facts->uses_atomics;
        if (!run_stage(verification, inferred.inference, infer_sweep, error))
            return false;
        bool goes_on =
            report->verdict == VERDICT_EQUIVALENT &&
            (bench->options->only || could_reach_more(verification, pair, *kernel, kernels));
        if (goes_on && !run_stage(verification, inferred.inference, infer_further, error))
            return false;
    }
    return kernels != NULL;
}

static void note_untested(Workbench *bench, const Verification *verification,
                          const LaunchSpec *spec)
{
    g_auto(GStrv) options = spec_options(spec, NULL);
    const Program *program = lab_build(&bench->lab, bench->lab.original, options, NULL);
    for (char **kernel = program->kernels; *kernel; kernel++) {
        bool tested = false;
        for (unsigned i = 0; i < verification->kernels->len; i++)
            tested = tested ||
                     strcmp(((KernelReport *)verification->kernels->pdata[i])->name, *kernel) == 0;
        if (!tested && !bench->options->kernel && !bench->options->only)
            lab_note(&bench->lab, "'%s' was not tested: %s has no launch of it", *kernel,
                     bench->launch_path);
    }
}

static bool verify_all(Workbench *bench, const Pair *pair, Verification *verification,
                       GError **error)
{
    if (!pair_is_comparable(pair, error))
        return false;
    g_autoptr(GPtrArray) specs = file_launches(bench, FOR_CHECKING, error);
    if (!specs)
        return false;
    if (specs->len == 0)
        return verify_inferred(bench, pair, verification, error);
    if (!verification_run(verification, specs, error))
        return false;
    note_untested(bench, verification, specs->pdata[0]);
    return true;
}

int command_verify(const Options *options)
{
    g_auto(Workbench) bench = {0};
    g_auto(Pair) pair = {0};
    Status status = workbench_read(&bench, options, options->files[0]);
    if (status || (status = pair_read(&pair, &bench, options->files[1])) ||
        (status = workbench_open(&bench, false, true)))
        return status;
    if (options->counts && !bench.lab.oclgrind)
        return fail("--counts needs Oclgrind");
    pair_install(&pair, &bench);
    if (!bench.lab.oclgrind)
        lab_note(&bench.lab, "without Oclgrind, these were not checked: accesses out of bounds, "
                             "misaligned accesses, data races, and waits for async copies");

    g_auto(Verification) verification = {0};
    verification_init(&verification, &bench.lab,
                      (TrialPlan){pair.second, VERIFIED_SETTINGS, options->counts});
    g_autoptr(Source) traced = trace_sites(&bench, &pair, &verification);
    verification.traced = traced;
    g_autoptr(GError) error = NULL;
    if (!verify_all(&bench, &pair, &verification, &error)) {
        if (failed_with(error, RUNTIME_ERROR_INPUT))
            return report_error(error);
        kernel_conclude(verification_kernel(&verification, bench.file->path), VERDICT_INCONCLUSIVE,
                        "%s", error->message);
    }
    Verdict verdict = pair_verdict(&pair, &verification);
    report_verification(&bench, &pair, &verification, verdict);
    return verdict_status(verdict);
}
