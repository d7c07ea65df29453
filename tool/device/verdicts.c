#include "tool/device/verdicts.h"

#include "tool/report.h"

#include <string.h>

bool site_is_rewritten(const Site *site)
{
    return strcmp(site->choice, "off") != 0;
}

void append_shell_word(GString *command, const char *word)
{
    bool is_plain = g_regex_match_simple("^[-\\w./=,:@+]+\\z", word, G_REGEX_RAW, 0);
    g_autofree char *quoted = g_shell_quote(word);
    g_string_append_printf(command, "%s%s", command->len ? " " : "", is_plain ? word : quoted);
}

// The user's own command, narrowed to one launch.
static char *reproducing_command(const Options *options, const KernelReport *kernel)
{
    g_autofree char *words = NULL;
    size_t length = 0;
    g_file_get_contents("/proc/self/cmdline", &words, &length, NULL);
    GString *command = g_string_new(NULL);
    g_autofree char *seed = g_strdup_printf("%" G_GINT64_FORMAT, options->seed);
    const char *narrowing[] = {
        "--seed", seed, "--kernel", kernel->name, "--only", kernel->evidence->name, NULL};
    unsigned position = 0;
    for (const char *word = words; word && word < words + length; word += strlen(word) + 1) {
        if (g_regex_match_simple("^--(seed|kernel|only)(=|$)", word, G_REGEX_RAW, 0)) {
            word += strchr(word, '=') ? 0 : strlen(word) + 1;
            continue;
        }
        append_shell_word(command, word);
        for (const char **extra = narrowing; position == 1 && *extra; extra++)
            append_shell_word(command, *extra);
        position++;
    }
    return g_string_free(command, FALSE);
}

static char *evidence_text(const Options *options, const KernelReport *kernel)
{
    const Trial *trial = kernel->evidence;
    if (!trial)
        return NULL;
    g_autofree char *command = reproducing_command(options, kernel);
    g_autoptr(GString) launch = g_string_new(trial->text);
    g_strchomp(launch->str);
    g_string_set_size(launch, strlen(launch->str));
    g_string_replace(launch, "\n", "\n    ", 0);
    return g_strdup_printf("  in this launch, with seed %" G_GINT64_FORMAT
                           ":\n    %s\n  to reproduce: %s",
                           options->seed, launch->str, command);
}

static unsigned simulated_launches(const KernelReport *kernel)
{
    unsigned count = 0;
    for (unsigned i = 0; i < kernel->trials->len; i++) {
        const Trial *trial = kernel->trials->pdata[i];
        count += trial->outcome == TRIAL_AGREED && trial->simulated;
    }
    return count;
}

static void print_coverage(const KernelReport *kernel)
{
    enum { LISTED = 12 };
    unsigned changed = kernel->coverage->lines->len;
    g_autoptr(GPtrArray) missed = coverage_missed(kernel->coverage);
    if (changed == 0 || kernel->verdict == VERDICT_DIFFERENT)
        return;
    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned i = 0; i < MIN(missed->len, LISTED); i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "; not run: ", (char *)missed->pdata[i]);
    if (missed->len > LISTED)
        g_string_append_printf(list, " and %u more", missed->len - LISTED);
    print_line("  %u of %u changed lines ran (%u%%)%s", changed - missed->len, changed,
               100 * (changed - missed->len) / changed, list->str);
}

static void print_kernel_verdict(const Workbench *bench, const KernelReport *kernel)
{
    if (!kernel->reason && kernel->agreed == 0) {
        print_line("%s: %s: the same code in both versions; not run", kernel->name,
                   verdict_name(kernel->verdict));
    } else if (!kernel->reason) {
        const Trial *first = kernel->trials->pdata[0];
        print_line("%s: %s in %u %slaunch%s, %u checked by Oclgrind%s", kernel->name,
                   verdict_name(kernel->verdict), kernel->agreed,
                   first->is_inferred ? "inferred " : "", kernel->agreed == 1 ? "" : "es",
                   simulated_launches(kernel),
                   kernel->is_unchanged ? "; the same code in both versions" : "");
    } else {
        print_line("%s: %s: %s", kernel->name, verdict_name(kernel->verdict), kernel->reason);
        g_autofree char *evidence = evidence_text(bench->options, kernel);
        if (evidence)
            print_line("%s", evidence);
    }
    print_coverage(kernel);
}

void print_kernel_verdicts(const Workbench *bench, const Verification *verification)
{
    for (unsigned i = 0; i < verification->kernels->len; i++)
        print_kernel_verdict(bench, verification->kernels->pdata[i]);
}

// One line for each measure of each section, summed over its alternatives.
static void print_counts(const KernelReport *kernel)
{
    Counts sums[3] = {0};
    for (unsigned i = 0; i < kernel->trials->len; i++) {
        const Trial *trial = kernel->trials->pdata[i];
        for (CountKind kind = 0; trial->simulated && kind < COUNT_KINDS; kind++) {
            sums[0].of[kind] += trial->original_counts.of[kind];
            sums[1].of[kind] += trial->counts[BUILD_FAST].of[kind];
            sums[2].of[kind] += trial->counts[BUILD_PLAIN].of[kind];
        }
        if (i + 1 < kernel->trials->len &&
            g_str_equal(((const Trial *)kernel->trials->pdata[i + 1])->section, trial->section))
            continue;
        for (CountKind kind = 0; trial->simulated && kind < COUNT_KINDS; kind++)
            print_line("counts [%s] %s %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT
                       " %" G_GUINT64_FORMAT,
                       trial->section, count_name(kind), sums[0].of[kind], sums[1].of[kind],
                       sums[2].of[kind]);
        memset(sums, 0, sizeof sums);
    }
}

static void print_report(const Workbench *bench, const Pair *pair, const Verification *verification,
                         Verdict verdict)
{
    print_device(stdout, &bench->lab);
    print_kernel_verdicts(bench, verification);
    for (unsigned i = 0; bench->options->counts && i < verification->kernels->len; i++)
        print_counts(verification->kernels->pdata[i]);
    unsigned missed = 0;
    for (unsigned i = 0;
         verdict <= VERDICT_REPAIRED && pair->rewrite && i < pair->rewrite->sites->len; i++) {
        const Site *site = pair->rewrite->sites->pdata[i];
        if (!site_is_rewritten(site))
            continue;
        missed += !verification_reached(verification, i);
        print_line("site %s in %s: %s", site->name, site->function,
                   verification_reached(verification, i) ? "executed"
                                                         : "not executed, so not tested");
    }
    if (pair->rewrite && strcmp(pair->second->text, bench->file->text) == 0)
        print_line("note: the rewrite changes nothing");
    print_notes(&bench->lab);
    if (missed)
        print_line("%s, but %u of %u rewritten sites never ran", verdict_name(verdict), missed,
                   verification->site_count);
    else
        print_line("%s", verdict_name(verdict));
}

static json_t *counts_json(const Counts *counts)
{
    json_t *object = json_object();
    for (CountKind kind = 0; kind < COUNT_KINDS; kind++)
        json_object_set_new(object, count_name(kind), json_integer((json_int_t)counts->of[kind]));
    return object;
}

static json_t *trial_json(const Options *options, const Trial *trial)
{
    static const char *const outcomes[] = {"agreed", "skipped", "unusable", "nondeterministic",
                                           "different"};
    json_t *object = json_pack("{so ss sb sb}", "name", json_text(trial->name), "outcome",
                               outcomes[trial->outcome], "inferred", trial->is_inferred, "oclgrind",
                               trial->simulated);
    if (options->counts && trial->simulated)
        json_object_set_new(object, "counts",
                            json_pack("{so so so so}", "original",
                                      counts_json(&trial->original_counts), "default",
                                      counts_json(&trial->counts[BUILD_DEFAULT]), "fast",
                                      counts_json(&trial->counts[BUILD_FAST]), "plain",
                                      counts_json(&trial->counts[BUILD_PLAIN])));
    return object;
}

static json_t *evidence_json(const Options *options, const KernelReport *kernel)
{
    const Trial *trial = kernel->evidence;
    if (!trial)
        return json_null();
    g_autofree char *command = reproducing_command(options, kernel);
    json_t *object = json_pack("{so so so}", "launch", json_text(trial->name), "launch_file",
                               json_text(trial->text), "reproduce", json_text(command));
    const Mismatch *mismatch = &trial->mismatch;
    // The values are strings: JSON's numbers hold neither NaN nor every ulong.
    if (mismatch->count)
        json_object_set_new(
            object, "difference",
            json_pack("{so sI so ss ss sI}", "argument", json_text(mismatch->argument), "index",
                      (json_int_t)mismatch->index, "lane",
                      mismatch->lane < 0 ? json_null() : json_integer(mismatch->lane), "original",
                      mismatch->expected, "second", mismatch->found, "count",
                      (json_int_t)mismatch->count));
    if (trial == kernel->rounded)
        json_object_set_new(
            object, "rounding",
            json_pack("{sf sI sf}", "largest_error", kernel->spread.largest_error, "ulp",
                      (json_int_t)MIN(MAX(kernel->spread.needed.ulps, 1), G_MAXINT64), "tolerance",
                      kernel->spread.needed.relative));
    return object;
}

static json_t *coverage_json(const KernelReport *kernel)
{
    g_autoptr(GPtrArray) missed = coverage_missed(kernel->coverage);
    json_t *lines = json_array();
    for (unsigned i = 0; i < missed->len; i++)
        json_array_append_new(lines, json_text(missed->pdata[i]));
    return json_pack("{sb si so}", "same_code", kernel->is_unchanged, "changed_lines",
                     (int)kernel->coverage->lines->len, "not_run", lines);
}

json_t *kernel_verdicts_json(const Workbench *bench, const Verification *verification)
{
    json_t *kernels = json_array();
    for (unsigned i = 0; i < verification->kernels->len; i++) {
        const KernelReport *kernel = verification->kernels->pdata[i];
        json_t *launches = json_array();
        for (unsigned t = 0; t < kernel->trials->len; t++)
            json_array_append_new(launches, trial_json(bench->options, kernel->trials->pdata[t]));
        json_array_append_new(
            kernels, json_pack("{so ss so so so so}", "name", json_text(kernel->name), "verdict",
                               verdict_name(kernel->verdict), "reason", json_text(kernel->reason),
                               "evidence", evidence_json(bench->options, kernel), "launches",
                               launches, "coverage", coverage_json(kernel)));
    }
    return kernels;
}

static void print_report_json(const Workbench *bench, const Pair *pair,
                              const Verification *verification, Verdict verdict)
{
    json_t *sites = json_array();
    for (unsigned i = 0; pair->rewrite && i < pair->rewrite->sites->len; i++) {
        const Site *site = pair->rewrite->sites->pdata[i];
        if (site_is_rewritten(site))
            json_array_append_new(sites,
                                  json_pack("{so so sb}", "name", json_text(site->name), "function",
                                            json_text(site->function), "executed",
                                            verification_reached(verification, i)));
    }
    json_t *report = workbench_json(bench);
    json_object_update_new(report,
                           json_pack("{ss sb so so}", "verdict", verdict_name(verdict), "oclgrind",
                                     bench->lab.oclgrind != NULL, "kernels",
                                     kernel_verdicts_json(bench, verification), "sites", sites));
    print_json(report);
}

static void print_report_junit(const Workbench *bench, const Verification *verification)
{
    static const JunitOutcome outcomes[] = {JUNIT_PASSED, JUNIT_PASSED, JUNIT_ERROR, JUNIT_FAILED};
    unsigned count = verification->kernels->len;
    g_autofree JunitCase *cases = g_new0(JunitCase, count);
    g_autoptr(GPtrArray) details = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < count; i++) {
        const KernelReport *kernel = verification->kernels->pdata[i];
        g_ptr_array_add(details, evidence_text(bench->options, kernel));
        cases[i] = (JunitCase){kernel->name, bench->file->path, outcomes[kernel->verdict],
                               kernel->reason, details->pdata[i]};
    }
    print_device(stderr, &bench->lab);
    print_junit("clrewrite verify", cases, count);
}

void report_verification(const Workbench *bench, const Pair *pair, const Verification *verification,
                         Verdict verdict)
{
    if (bench->options->format == FORMAT_JSON)
        print_report_json(bench, pair, verification, verdict);
    else if (bench->options->format == FORMAT_JUNIT)
        print_report_junit(bench, verification);
    else
        print_report(bench, pair, verification, verdict);
}
