// The verify command: runs two versions of a file, and reports whether they agree.
#include "tool/commands.h"
#include "tool/device/comparison.h"
#include "tool/device/knobs.h"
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

static bool was_tested(const Verification *verification, const char *kernel)
{
    for (unsigned i = 0; i < verification->kernels->len; i++)
        if (strcmp(((KernelReport *)verification->kernels->pdata[i])->name, kernel) == 0)
            return true;
    return false;
}

// `spec` is the first launch of the file, or NULL.
static void note_other_kernels(Workbench *bench, const Verification *verification,
                               const LaunchSpec *spec)
{
    Lab *lab = &bench->lab;
    g_auto(GStrv) options = spec ? spec_options(spec, NULL) : NULL;
    g_auto(GStrv) own_options = spec ? spec_other_options(spec, NULL) : NULL;
    const Program *original = lab_build(lab, lab->original, options, NULL);
    const Program *second = lab->second ? lab_build(lab, lab->second, own_options, NULL) : NULL;
    if (!original || bench->options->kernel || bench->options->only)
        return;
    for (char **kernel = original->kernels; *kernel; kernel++) {
        if (second && !g_strv_contains((const char *const *)second->kernels, *kernel))
            lab_note(lab, "the kernel '%s' was removed", *kernel);
        else if (spec && !was_tested(verification, *kernel))
            lab_note(lab, "'%s' was not tested: %s has no launch of it", *kernel,
                     bench->launch_path);
    }
    for (char **kernel = second ? second->kernels : NULL; kernel && *kernel; kernel++)
        if (!g_strv_contains((const char *const *)original->kernels, *kernel))
            lab_note(lab, "the kernel '%s' was added", *kernel);
}

// A section that leaves all to inference but the macros, which the source may not build without.
static LaunchSpec *with_macros_of(const LaunchSpec *timed)
{
    LaunchSpec *spec = spec_copy(timed);
    for (unsigned i = spec->settings->len; i-- > 0;) {
        const char *key = g_array_index(spec->settings, Setting, i).key;
        if (!g_str_has_prefix(key, "tune.") && !g_str_equal(key, "kernel") &&
            !g_str_equal(key, "kernel.options"))
            g_array_remove_index(spec->settings, i);
    }
    return spec;
}

static bool verify_all(Workbench *bench, const Pair *pair, Verification *verification,
                       GError **error)
{
    if (!pair_is_comparable(pair, error))
        return false;
    g_autoptr(GPtrArray) specs = file_launches(bench, FOR_CHECKING, error);
    g_autoptr(LaunchSpec) partial = specs && !specs->len && specs_have_knobs(bench->specs)
                                        ? with_macros_of(bench->specs->pdata[0])
                                        : NULL;
    if (partial)
        g_ptr_array_add(specs, partial);
    if (!specs || !compare_versions(bench, pair, verification, specs, error))
        return false;
    note_other_kernels(bench, verification, specs->len ? specs->pdata[0] : NULL);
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
    bool has_no_fast_paths = pair.rewrite && !strstr(pair.second->text, FAST_MACRO);
    verification_init(
        &verification, &bench.lab,
        (TrialPlan){.second = pair.second,
                    .settings = has_no_fast_paths ? 1U << BUILD_DEFAULT : VERIFIED_SETTINGS,
                    .counts = options->counts});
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
