#include "runtime/verify/verdict.h"

#include "runtime/launch/other.h"

#include <string.h>

static void kernel_free(gpointer data)
{
    KernelReport *kernel = data;
    g_ptr_array_unref(kernel->trials);
    coverage_free(kernel->coverage);
    g_free(kernel->suspicion);
    g_free(kernel->reason);
    g_free(kernel->name);
    g_free(kernel);
}

void verification_init(Verification *verification, Lab *lab, TrialPlan plan)
{
    *verification = (Verification){.lab = lab,
                                   .plan = plan,
                                   .reached = g_hash_table_new(NULL, NULL),
                                   .kernels = g_ptr_array_new_with_free_func(kernel_free)};
}

void verification_clear(Verification *verification)
{
    g_clear_pointer(&verification->reached, g_hash_table_unref);
    g_clear_pointer(&verification->kernels, g_ptr_array_unref);
}

KernelReport *verification_kernel(Verification *verification, const char *name)
{
    for (unsigned i = 0; i < verification->kernels->len; i++) {
        KernelReport *kernel = g_ptr_array_index(verification->kernels, i);
        if (strcmp(kernel->name, name) == 0)
            return kernel;
    }
    KernelReport *kernel = g_new0(KernelReport, 1);
    kernel->name = g_strdup(name);
    kernel->coverage = coverage_new();
    kernel->trials = g_ptr_array_new_with_free_func((GDestroyNotify)trial_free);
    g_ptr_array_add(verification->kernels, kernel);
    return kernel;
}

void kernel_conclude(KernelReport *kernel, Verdict verdict, const char *format, ...)
{
    if (verdict <= kernel->verdict)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_free(kernel->reason);
    kernel->reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    kernel->verdict = verdict;
}

static void conclude_from(KernelReport *kernel, Verdict verdict, const Trial *trial)
{
    if (verdict > kernel->verdict)
        kernel->evidence = trial;
    kernel_conclude(kernel, verdict, "%s", trial->reason);
}

static bool admit(Verification *verification, const char *kernel, char *const *options,
                  char *const *second_options, bool *admitted, GError **error)
{
    Lab *lab = verification->lab;
    KernelReport *report = verification_kernel(verification, kernel);
    g_autoptr(GError) cause = NULL;
    Program *original = lab_build(lab, lab->original, options, error);
    Program *second =
        original ? lab_build(lab, verification->plan.second, second_options, &cause) : NULL;
    if (failed_with(cause, RUNTIME_ERROR_INPUT))
        g_propagate_error(error, g_steal_pointer(&cause));
    if (!second && !cause)
        return false;
    if (!second) {
        kernel_conclude(report, VERDICT_DIFFERENT, "the second version fails: %s", cause->message);
    } else if (!g_strv_contains((const char *const *)second->kernels, kernel)) {
        kernel_conclude(report, VERDICT_DIFFERENT, "the second version has no such kernel");
    } else {
        const Signature *wanted = runner_signature(lab_runner(lab), original, kernel, &cause);
        const Signature *found =
            wanted ? runner_signature(lab_runner(lab), second, kernel, &cause) : NULL;
        if (!found)
            kernel_conclude(report, VERDICT_INCONCLUSIVE, "%s", cause->message);
        else if (!signatures_match(wanted, found))
            kernel_conclude(
                report, VERDICT_DIFFERENT,
                "the second version takes other parameters; a launch file can give them values");
    }
    *admitted = report->verdict == VERDICT_EQUIVALENT;
    return true;
}

bool verification_admit_launch(Verification *verification, const LaunchSpec *spec,
                               const Launch *launch, bool *admitted, GError **error)
{
    if (!launch->other) {
        g_auto(GStrv) options = verification->lab->second ? spec_other_options(spec, NULL) : NULL;
        return admit(verification, launch->kernel, launch->options,
                     options ? options : launch->options, admitted, error);
    }
    for (unsigned i = 0; i < launch->passed_count; i++) {
        const Argument *argument = &launch->arguments[i];
        if (argument->compared_with < 0 && argument_owns_memory(argument) &&
            !argument->parameter.is_read_only)
            lab_note(verification->lab,
                     "'%s' was not compared: the second version has no such buffer",
                     argument->parameter.name);
    }
    *admitted = verification_kernel(verification, launch->kernel)->verdict == VERDICT_EQUIVALENT;
    return true;
}

bool verification_admit(Verification *verification, const char *kernel, char *const *options,
                        bool *admitted, GError **error)
{
    return admit(verification, kernel, options, options, admitted, error);
}

// A driver's buffer for printf is small, so Oclgrind is the better witness.
static void trace_sites(Verification *verification, const Launch *launch, const Trial *trial,
                        BuildSetting setting)
{
    if (g_hash_table_size(verification->reached) == verification->site_count)
        return;
    Runner *runner = trial->simulated ? verification->lab->oclgrind : verification->lab->device;
    Program *program = runner_build(runner, verification->traced, launch->options,
                                    build_setting_option(setting), NULL);
    RunReply reply;
    if (!program || !runner_run(runner, program, launch, RUN_COMPARE, (Tolerance){0}, &reply, NULL))
        return;
    const char *prefix = verification->trace_prefix;
    for (const char *at = runner_output(runner)->str; (at = strstr(at, prefix));) {
        at += strlen(prefix);
        g_hash_table_add(verification->reached, GUINT_TO_POINTER(g_ascii_strtoull(at, NULL, 10)));
    }
}

bool verification_reached(const Verification *verification, unsigned site)
{
    return g_hash_table_contains(verification->reached, GUINT_TO_POINTER(site));
}

const Trial *verification_try(Verification *verification, const LaunchSpec *spec,
                              const Launch *launch)
{
    KernelReport *kernel = verification_kernel(verification, launch->kernel);
    TrialPlan plan = verification->plan;
    plan.rounds = kernel->rounded;
    Trial *trial = trial_run(verification->lab, &plan, spec, launch);
    g_ptr_array_add(kernel->trials, trial);
    // The other launches may show a real difference, or a larger error.
    if (trial->spread.count) {
        kernel->rounded = kernel->rounded ? kernel->rounded : trial;
        difference_widen(&kernel->spread, &trial->spread);
    } else if (trial->outcome == TRIAL_DIFFERENT) {
        conclude_from(kernel, VERDICT_DIFFERENT, trial);
    }
    const Provenance *provenance = &spec->provenance;
    if (provenance->suspicion && trial->outcome == TRIAL_AGREED &&
        (!trial->simulated || provenance->suspicion_is_silent) && !kernel->suspected) {
        g_autofree char *place = provenance->suspect_line
                                     ? g_strdup_printf(", at line %u", provenance->suspect_line)
                                     : g_strdup("");
        kernel->suspected = trial;
        kernel->suspicion = g_strconcat(provenance->suspicion, place,
                                        provenance->suspicion_is_silent
                                            ? ", so other devices may give other results"
                                            : ", and Oclgrind could not be asked",
                                        NULL);
    }
    if (trial->outcome == TRIAL_AGREED && verification->traced) {
        trace_sites(verification, launch, trial, BUILD_FAST);
        if (verification->traces_fallbacks)
            trace_sites(verification, launch, trial, BUILD_PLAIN);
    }
    return trial;
}

bool verification_run(Verification *verification, const GPtrArray *specs, GError **error)
{
    // Bound twice, so that no more than one launch's data is in memory.
    for (unsigned pass = 0; pass < 2; pass++) {
        for (unsigned i = 0; i < specs->len; i++) {
            const LaunchSpec *spec = g_ptr_array_index(specs, i);
            g_autoptr(Launch) launch = lab_bind(verification->lab, spec, error);
            bool admitted = false;
            if (!launch || !verification_admit_launch(verification, spec, launch, &admitted, error))
                return false;
            if (pass == 0 || !admitted)
                continue;
            lab_progress(verification->lab, "%s: launch %u of %u, [%s]", launch->kernel, i + 1,
                         specs->len, spec->name);
            verification_try(verification, spec, launch);
        }
    }
    return true;
}

static void conclude_from_small_signs(KernelReport *kernel)
{
    const Difference *spread = &kernel->spread;
    if (kernel->rounded && kernel->verdict < VERDICT_DIFFERENT) {
        kernel->evidence = kernel->rounded;
        kernel_conclude(kernel, VERDICT_DIFFERENT,
                        "%s; floats differ only in their last bits, by at most %.3g, which --ulp "
                        "%" G_GUINT64_FORMAT " or --tolerance %.2g would accept",
                        kernel->rounded->reason, spread->largest_error, MAX(spread->needed.ulps, 1),
                        MAX(spread->needed.relative * 1.1, 1e-300));
    }
    if (kernel->suspected && kernel->verdict < VERDICT_INCONCLUSIVE) {
        kernel->evidence = kernel->suspected;
        kernel_conclude(kernel, VERDICT_INCONCLUSIVE,
                        "the results agree, but the second version seems to have %s",
                        kernel->suspicion);
    }
}

// The user's launches must all work. Of inferred ones, some may be wrong for the kernel: a group
// size can leave local memory unset, for one. So a few may be unstable, unless atomics or a race
// that Oclgrind did not rule out could be the cause.
static void conclude_kernel(KernelReport *kernel)
{
    const Trial *unstable = NULL;
    unsigned unstable_count = 0;
    bool wrote = false;
    bool simulated = false;
    kernel->agreed = 0;
    for (unsigned i = 0; i < kernel->trials->len; i++) {
        const Trial *trial = g_ptr_array_index(kernel->trials, i);
        if (trial->outcome == TRIAL_AGREED) {
            kernel->agreed++;
            wrote = wrote || trial->wrote;
        } else if (!trial->is_inferred) {
            conclude_from(kernel, VERDICT_INCONCLUSIVE, trial);
        } else if (trial->outcome == TRIAL_UNSTABLE) {
            unstable = trial;
            unstable_count++;
        }
        simulated = simulated || trial->simulated;
    }
    conclude_from_small_signs(kernel);
    if (kernel->needs_no_run)
        return;
    if (unstable && (kernel->uses_atomics || !simulated || unstable_count >= kernel->agreed))
        conclude_from(kernel, VERDICT_INCONCLUSIVE, unstable);
    if (kernel->trials->len == 0)
        kernel_conclude(kernel, VERDICT_INCONCLUSIVE, "no launch was run");
    else if (kernel->agreed == 0)
        conclude_from(kernel, VERDICT_INCONCLUSIVE, g_ptr_array_index(kernel->trials, 0));
    if (!wrote)
        kernel_conclude(kernel, VERDICT_INCONCLUSIVE,
                        "the original changes no buffer in any launch, so nothing was compared");
}

Verdict verification_conclude(Verification *verification)
{
    Verdict verdict = verification->kernels->len ? VERDICT_EQUIVALENT : VERDICT_INCONCLUSIVE;
    for (unsigned i = 0; i < verification->kernels->len; i++) {
        KernelReport *kernel = g_ptr_array_index(verification->kernels, i);
        conclude_kernel(kernel);
        verdict = MAX(verdict, kernel->verdict);
    }
    return verdict;
}

const char *verdict_name(Verdict verdict)
{
    static const char *const names[] = {"equivalent", "repaired", "inconclusive", "different"};
    return names[verdict];
}
