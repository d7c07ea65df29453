#include "tool/device/pair.h"

#include <string.h>

static bool is_async_fault(const Diagnostic *diagnostic)
{
    static const char *const rules[] = {
        "missing-wait",    "wait-count",   "stale-event", "missing-barrier",
        "divergent-async", "copy-overrun", NULL};
    return diagnostic->severity == SEVERITY_WARNING && diagnostic->rule &&
           g_strv_contains(rules, diagnostic->rule);
}

static char *first_fault(const RewriteResult *result, bool lasting_only)
{
    for (unsigned i = 0; i < result->diagnostics->len; i++) {
        const Diagnostic *diagnostic = result->diagnostics->pdata[i];
        if (is_async_fault(diagnostic) && !(lasting_only && diagnostic->repaired))
            return g_strdup_printf("line %u: %s [%s]", diagnostic->line, diagnostic->message,
                                   diagnostic->rule);
    }
    return NULL;
}

// NULL if there is nothing to look at, or no way to look. Most kernels copy nothing, and are spared
// the loading of libclang.
static RewriteResult *repair(Pair *pair, const Workbench *bench, const Source *source)
{
    bool copies =
        strstr(source->text, "async_work_group") || strstr(source->text, "wait_group_events");
    if (!copies && !source_includes_files(source))
        return NULL;
    RewriteRequest request = source_request(bench->options, source);
    request.passes = PASS_BIT(PASS_INSERT_WAITS);
    request.widen_all = false;
    request.choices = NULL;
    g_autoptr(RewriteResult) result = workbench_rewrite(bench, request);
    if (result && result->output)
        return g_steal_pointer(&result);
    pair->is_unchecked = pair->is_unchecked || copies;
    return NULL;
}

void pair_find_faults(Pair *pair, const Workbench *bench)
{
    g_autoptr(RewriteResult) original = repair(pair, bench, bench->file);
    g_autofree char *fault = original ? first_fault(original, false) : NULL;
    if (fault) {
        pair->reference = rewritten_source(bench->file, original);
        pair->lasting_fault = first_fault(original, true);
    }
    g_autoptr(RewriteResult) second = pair->second ? repair(pair, bench, pair->second) : NULL;
    if (second)
        pair->second_fault = first_fault(second, false);
}

Status pair_read(Pair *pair, const Workbench *bench, const char *other)
{
    if (other)
        pair->second = load_source(bench->options, other);
    else if ((pair->rewrite =
                  workbench_rewrite_or_fail(bench, source_request(bench->options, bench->file))))
        pair->second = rewritten_source(bench->file, pair->rewrite);
    if (!pair->second)
        return STATUS_BAD_INPUT;
    pair_find_faults(pair, bench);
    return STATUS_DONE;
}

void pair_install(const Pair *pair, Workbench *bench)
{
    // What clrewrite generated must keep even the bits of a NaN.
    bool is_generated = pair->rewrite || (pair->second && strstr(pair->second->text, FAST_MACRO) &&
                                          !strstr(bench->file->text, FAST_MACRO));
    bench->lab.tolerance.nans_agree = !is_generated;
    bench->lab.second = pair->rewrite ? NULL : pair->second;
    if (pair->reference)
        bench->lab.original = pair->reference;
    if (pair->reference && !pair->lasting_fault)
        lab_note(&bench->lab,
                 "the original has an async-copy fault, so it stands here with its repairs");
    if (pair->is_unchecked)
        lab_note(&bench->lab, "async copies were not analysed, as libclang %s",
                 rewriter_unavailable() ? "is absent" : "rejects the source");
}

void pair_clear(Pair *pair)
{
    g_clear_pointer(&pair->second, source_free);
    g_clear_pointer(&pair->reference, source_free);
    g_clear_pointer(&pair->rewrite, rewrite_result_free);
    g_clear_pointer(&pair->lasting_fault, g_free);
    g_clear_pointer(&pair->second_fault, g_free);
}

bool pair_is_comparable(const Pair *pair, GError **error)
{
    return !pair->lasting_fault ||
           FAIL(error, RUNTIME_ERROR_REFUSED,
                "the original has a fault that cannot be repaired, at %s", pair->lasting_fault);
}

Verdict pair_verdict(const Pair *pair, Verification *verification)
{
    verification_conclude(verification);
    for (unsigned i = 0; i < verification->kernels->len; i++) {
        KernelReport *kernel = verification->kernels->pdata[i];
        if (pair->second_fault)
            kernel_conclude(kernel, VERDICT_INCONCLUSIVE,
                            "no run showed it, but the second version has a fault at %s",
                            pair->second_fault);
        if (pair->reference)
            kernel->verdict = MAX(kernel->verdict, VERDICT_REPAIRED);
    }
    return verification_conclude(verification);
}

Status verdict_status(Verdict verdict)
{
    return verdict == VERDICT_DIFFERENT      ? STATUS_FAULT
           : verdict == VERDICT_INCONCLUSIVE ? STATUS_INCONCLUSIVE
                                             : STATUS_DONE;
}
