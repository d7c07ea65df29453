// Times every candidate briefly, races the best few against the baseline and a control, and keeps
// the winner only if it is measurably faster and verifies.
#include "runtime/timing/race.h"
#include "tool/commands.h"
#include "tool/device/candidates.h"
#include "tool/device/launches.h"
#include "tool/device/tune_launch.h"
#include "tool/device/verdicts.h"
#include "tool/files.h"
#include "tool/messages.h"
#include "tool/report.h"

#include <math.h>
#include <string.h>

static const double heat_seconds = 0.2, final_seconds = 1;
enum { HEAT_SIZE = 8, FINALISTS = 3, BASELINE = 0 };

typedef struct {
    Workbench *bench;
    Candidates *candidates;
    GPtrArray *specs, *launches; // those that are timed
    GArray *ms;                  // of double: each candidate's time; INFINITY if it cannot be used
    Estimate speedup, control;   // of the winner
    double deadline;             // for the heats, by now_ms()
} Tuning;

static const Candidate *candidate_at(const Tuning *tuning, unsigned index)
{
    return tuning->candidates->list->pdata[index];
}

static double *time_of(const Tuning *tuning, unsigned index)
{
    return &g_array_index(tuning->ms, double, index);
}

static char *candidate_label(const Tuning *tuning, unsigned index)
{
    g_autoptr(GString) label = g_string_new(candidate_at(tuning, index)->variant);
    for (char **choice = candidate_at(tuning, index)->choices; *choice; choice++)
        if (!g_str_has_suffix(*choice, "=off"))
            g_string_append_printf(label, "%s%s", label->len ? " " : "", *choice);
    return g_strdup(label->len ? label->str : "every site off");
}

static void disqualify(Tuning *tuning, unsigned index, const char *reason)
{
    g_autofree char *label = candidate_label(tuning, index);
    lab_note(&tuning->bench->lab, "left out (%s): %s", label, reason);
    *time_of(tuning, index) = INFINITY;
}

// Races the candidates that are still in, on every launch. One that fails is put out, and the race
// starts again; if that is the baseline, tuning fails. Gives a result for each of `field`.
static bool race_field(Tuning *tuning, GArray *field, double seconds, Standing *standings,
                       GError **error)
{
    Lab *lab = &tuning->bench->lab;
    g_autofree const Source **sources = g_new0(const Source *, field->len);
    for (;;) {
        for (unsigned i = 0; i < field->len; i++)
            sources[i] = candidate_at(tuning, g_array_index(field, unsigned, i))->source;
        unsigned failed = 0;
        g_autoptr(GError) cause = NULL;
        if (race(lab, tuning->launches, sources, field->len, seconds, standings, &failed, &cause))
            return true;
        if (g_array_index(field, unsigned, failed) == BASELINE)
            return FAIL(error, RUNTIME_ERROR_REFUSED, "the original cannot be timed: %s",
                        cause->message);
        disqualify(tuning, g_array_index(field, unsigned, failed), cause->message);
        g_array_remove_index(field, failed);
    }
}

// Times a few candidates that have no time yet, as multiples of the baseline's first time.
static bool run_heat(Tuning *tuning, GError **error)
{
    unsigned count = MIN(tuning->candidates->list->len, tuning->ms->len + HEAT_SIZE);
    unsigned first = tuning->ms->len;
    g_autoptr(GArray) field = g_array_new(FALSE, TRUE, sizeof(unsigned));
    g_array_set_size(field, 1);
    for (unsigned index = MAX(first, 1); index < count; index++)
        g_array_append_val(field, index);
    g_array_set_size(tuning->ms, count);
    g_autofree Standing *standings = g_new0(Standing, field->len);
    if (!race_field(tuning, field, heat_seconds, standings, error))
        return false;
    double baseline = first ? *time_of(tuning, BASELINE) : standings[0].ms.median;
    for (unsigned i = 0; i < field->len; i++)
        *time_of(tuning, g_array_index(field, unsigned, i)) =
            baseline / standings[i].speedup.median;
    return true;
}

static bool run_heats(Tuning *tuning, GError **error)
{
    while (tuning->ms->len < tuning->candidates->list->len) {
        if (tuning->ms->len && now_ms() > tuning->deadline) {
            lab_note(&tuning->bench->lab, "--budget ran out before every candidate was timed");
            break;
        }
        if (!run_heat(tuning, error))
            return false;
    }
    return true;
}

// The fastest candidate that is not in the field yet, or the baseline if no other beats it.
static unsigned fastest_outside(const Tuning *tuning, const GArray *field)
{
    unsigned best = BASELINE;
    for (unsigned index = 1; index < tuning->ms->len; index++) {
        bool is_in = false;
        for (unsigned i = 0; field && i < field->len; i++)
            is_in = is_in || g_array_index(field, unsigned, i) == index;
        if (!is_in && *time_of(tuning, index) < *time_of(tuning, best))
            best = index;
    }
    return best;
}

// Where sites were varied one at a time from the default, joins each site's best choice.
static bool add_best_of_each(Tuning *tuning)
{
    if (tuning->bench->options->candidates || tuning->ms->len < 2 ||
        candidate_at(tuning, 1)->variant)
        return false;
    char **usual = candidate_at(tuning, 1)->choices;
    unsigned sites = g_strv_length(usual);
    g_autofree char **choices = g_memdup2(usual, (sites + 1) * sizeof *usual);
    g_autofree unsigned *best = g_new0(unsigned, sites + 1);
    for (unsigned index = 0; index < tuning->ms->len; index++) {
        char **other = candidate_at(tuning, index)->choices;
        unsigned changes = 0;
        unsigned site = 0;
        for (unsigned s = 0; s < sites && !candidate_at(tuning, index)->variant; s++) {
            changes += strcmp(usual[s], other[s]) != 0;
            site = strcmp(usual[s], other[s]) != 0 ? s : site;
        }
        if (changes == 1 &&
            *time_of(tuning, index) < *time_of(tuning, best[site] ? best[site] : 1)) {
            best[site] = index;
            choices[site] = other[site];
        }
    }
    return candidates_add(tuning->candidates, tuning->bench, choices);
}

static bool run_final(Tuning *tuning, unsigned *winner, GError **error)
{
    g_autoptr(GArray) field = g_array_new(FALSE, TRUE, sizeof(unsigned));
    g_array_set_size(field, 2); // the baseline, and the baseline again as the control
    for (unsigned next; field->len < 2 + FINALISTS && (next = fastest_outside(tuning, field));)
        g_array_append_val(field, next);
    *winner = BASELINE;
    tuning->speedup = tuning->control = (Estimate){1, 1, 1};
    Standing standings[2 + FINALISTS];
    if (field->len == 2)
        return true;
    if (!race_field(tuning, field, final_seconds, standings, error))
        return false;
    tuning->control = standings[1].speedup;
    for (unsigned i = 2; i < field->len; i++) {
        unsigned index = g_array_index(field, unsigned, i);
        Estimate speedup = standings[i].speedup;
        *time_of(tuning, index) = *time_of(tuning, BASELINE) / speedup.median;
        if (is_measurable(speedup, tuning->control) && speedup.median > tuning->speedup.median) {
            *winner = index;
            tuning->speedup = speedup;
        }
    }
    return true;
}

// On the timed launches, whose buffers are still loaded, and then on the launches that verify uses.
static bool verify_winner(Tuning *tuning, Verification *verification, GError **error)
{
    Workbench *bench = tuning->bench;
    for (unsigned i = 0; i < tuning->launches->len; i++) {
        LaunchSpec *spec = tuning->specs->pdata[i];
        // What is long enough to time would take Oclgrind minutes.
        spec->provenance.skips_oclgrind |= g_str_equal(spec->section, SPEED_SECTION);
        verification_try(verification, spec, tuning->launches->pdata[i]);
    }
    g_autoptr(GPtrArray) specs = launches_for(bench, FOR_CHECKING, infer_sweep, error);
    bool were_timed = specs && specs->len && specs->pdata[0] == tuning->specs->pdata[0];
    return specs && (were_timed || verification_run(verification, specs, error));
}

static char *winning_options(const Tuning *tuning, unsigned winner)
{
    GString *text = g_string_new(NULL);
    for (char **word = tuning->candidates->options; *word; word++)
        append_shell_word(text, *word);
    for (char **choice = candidate_at(tuning, winner)->choices; *choice; choice++) {
        append_shell_word(text, "--choose");
        append_shell_word(text, *choice);
    }
    if (candidate_at(tuning, winner)->variant) {
        append_shell_word(text, "--variant");
        append_shell_word(text, candidate_at(tuning, winner)->variant);
    }
    return g_string_free(text, FALSE);
}

static void print_result(const Tuning *tuning, unsigned winner, const Verification *verification,
                         bool kept)
{
    const Workbench *bench = tuning->bench;
    print_device(stdout, &bench->lab);
    for (unsigned index = 0; index < tuning->ms->len; index++) {
        g_autofree char *label = candidate_label(tuning, index);
        if (isfinite(*time_of(tuning, index)))
            print_line("%c %9.4g ms %7.2fx  %s", index == winner ? '*' : ' ',
                       *time_of(tuning, index),
                       *time_of(tuning, BASELINE) / *time_of(tuning, index), label);
    }
    if (tuning->candidates->list->len == 1)
        print_line(
            "there is nothing to try with this launch: no pass applies, and there is no knob; "
            "--new-launch allows more");
    else if (winner == BASELINE)
        print_line("no candidate is measurably faster, so every site stays off");
    else
        print_line("speed-up: %.2fx (%.2f to %.2f); control: %.2fx (%.2f to %.2f)",
                   tuning->speedup.median, tuning->speedup.low, tuning->speedup.high,
                   tuning->control.median, tuning->control.low, tuning->control.high);
    for (unsigned i = 0; i < tuning->specs->len; i++)
        print_inferred_launch(tuning->specs->pdata[i]);
    print_kernel_verdicts(bench, verification);
    print_notes(&bench->lab);
    g_autofree char *options = winning_options(tuning, winner);
    if (kept)
        print_line("options: %s", options);
    else
        print_line("the winner does not verify, so nothing was written");
}

static void print_result_json(const Tuning *tuning, unsigned winner,
                              const Verification *verification, Verdict verdict)
{
    json_t *list = json_array();
    for (unsigned index = 0; index < tuning->ms->len; index++) {
        g_autofree char *label = candidate_label(tuning, index);
        double ms = *time_of(tuning, index);
        json_array_append_new(
            list, json_pack("{so so sb}", "choices", json_text(label), "kernel_ms",
                            isfinite(ms) ? json_real(ms) : json_null(), "chosen", index == winner));
    }
    g_autofree char *options = winning_options(tuning, winner);
    json_t *report = workbench_json(tuning->bench);
    json_object_update_new(
        report, json_pack("{ss so so sf so}", "verdict", verdict_name(verdict), "kernels",
                          kernel_verdicts_json(tuning->bench, verification), "candidates", list,
                          "speedup", tuning->speedup.median, "options", json_text(options)));
    print_json(report);
}

static Status tune(Tuning *tuning)
{
    Workbench *bench = tuning->bench;
    g_autoptr(GError) error = NULL;
    for (unsigned i = 0; i < tuning->specs->len; i++) {
        Launch *launch = lab_bind(&bench->lab, tuning->specs->pdata[i], &error);
        if (!launch)
            return report_error(error);
        g_ptr_array_add(tuning->launches, launch);
    }
    unsigned winner = BASELINE;
    if (!run_heats(tuning, &error) || (add_best_of_each(tuning) && !run_heats(tuning, &error)) ||
        !run_final(tuning, &winner, &error))
        return report_error(error);
    note_if_brief(&bench->lab, tuning->specs->pdata[0], *time_of(tuning, BASELINE));

    const Source *best = candidate_at(tuning, winner)->source;
    g_auto(Verification) verification = {0};
    verification_init(&verification, &bench->lab,
                      (TrialPlan){.second = best, .settings = 1U << BUILD_DEFAULT});
    if (winner != BASELINE && !verify_winner(tuning, &verification, &error))
        return report_error(error);
    Verdict verdict =
        winner == BASELINE ? VERDICT_EQUIVALENT : verification_conclude(&verification);
    Status status = verdict_status(verdict);
    if (!status && !write_output(bench->options->output, best->text, strlen(best->text)))
        return STATUS_BAD_INPUT;
    if (bench->options->format == FORMAT_JSON)
        print_result_json(tuning, winner, &verification, verdict);
    else
        print_result(tuning, winner, &verification, !status);
    return status;
}

int command_tune(const Options *options)
{
    if (options->write_candidates ? options->output || options->candidates : !options->output)
        return fail(
            "tune takes either -o OUT, with or without --candidates, or --write-candidates");
    // The final and the verdict need time too.
    double deadline = options->budget > 0 ? now_ms() + 700 * options->budget : INFINITY;
    g_auto(Workbench) bench = {0};
    g_auto(Candidates) candidates = {0};
    bool is_split = options->candidates || options->write_candidates;
    if ((options->new_launch && is_split) || options->variants)
        return fail("--new-launch needs libclang and the device in one place, and tune chooses "
                    "variants itself");
    Status status = workbench_read(&bench, options, options->files[0]);
    if (!status && !is_split && (options->new_launch || specs_have_knobs(bench.specs)))
        return tune_with_host(&bench);
    if (status ||
        (status = options->candidates ? candidates_read(&candidates, &bench, options->candidates)
                                      : candidates_make(&candidates, &bench)))
        return status;
    if (options->write_candidates)
        return candidates_write(&candidates, &bench, options->write_candidates);
    if ((status = workbench_open(&bench, true, true)))
        return status;
    // The baseline is the original with its repairs, if it needs any.
    bench.lab.original = ((const Candidate *)candidates.list->pdata[BASELINE])->source;
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) specs = launches_for(&bench, FOR_TIMING, infer_speed, &error);
    if (!specs)
        return report_error(error);
    g_autoptr(GPtrArray) launches = g_ptr_array_new_with_free_func((GDestroyNotify)launch_free);
    g_autoptr(GArray) ms = g_array_new(FALSE, TRUE, sizeof(double));
    return tune(&(Tuning){.bench = &bench,
                          .candidates = &candidates,
                          .specs = specs,
                          .launches = launches,
                          .ms = ms,
                          .deadline = deadline});
}
