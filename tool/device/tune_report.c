// Tells the host what tune chose: in words, in JSON, and as macros in the output.
#include "common/bom.h"
#include "tool/device/candidates.h"
#include "tool/device/tune_launch.h"
#include "tool/device/verdicts.h"
#include "tool/plans/profile.h"
#include "tool/report.h"

#include <math.h>
#include <string.h>

static const Knob *knob_at(const LaunchTuning *tuning, unsigned index)
{
    return &g_array_index(tuning->knobs.knobs, Knob, index);
}

static const char *knob_value(const Knob *knob)
{
    return knob->values->pdata[knob->chosen];
}

static const Grid *new_grid(const Search *search)
{
    return &search->winner->entrant.launch.grid;
}

static int divisor(const Search *search, unsigned dimension)
{
    return search->form == HOST_LAUNCH_DIVIDED && dimension < 2
               ? search->winner->plan.shape.lanes[dimension]
               : 1;
}

// The dimension of the host's present launch that this one's size and offset come from.
static int origin(const Search *search, unsigned dimension)
{
    return shape_host_dimension(&search->winner->plan.shape, (int)dimension);
}

static bool has_new_launch(const LaunchTuning *tuning, const Search *search)
{
    return tuning->knobs.winner ||
           (search->form == HOST_LAUNCH_DIVIDED && plan_changes_launch(&search->winner->plan));
}

static void append_launch_macros(GString *text, const Search *search)
{
    const char *kernel = search->launch->kernel;
    for (unsigned i = 0; i < new_grid(search)->dimensions; i++) {
        g_string_append_printf(text, "#define CLREWRITE_%s_GLOBAL_%u(x, y, z) ((%c) / %d)\n",
                               kernel, i, "xyz"[origin(search, i)], divisor(search, i));
        g_string_append_printf(text, "#define CLREWRITE_%s_LOCAL_%u %zu\n", kernel, i,
                               new_grid(search)->local[i]);
    }
}

char *launch_tuning_output(const LaunchTuning *tuning, const char *text)
{
    g_autoptr(GString) block = g_string_new(NULL);
    for (unsigned i = 0; i < tuning->knobs.knobs->len; i++) {
        const char *macro = knob_macro(knob_at(tuning, i));
        if (macro)
            g_string_append_printf(block, "#ifndef %s\n#define %s %s\n#endif\n", macro, macro,
                                   knob_value(knob_at(tuning, i)));
    }
    for (unsigned i = 0; i < tuning->searches->len; i++)
        if (has_new_launch(tuning, tuning->searches->pdata[i]))
            append_launch_macros(block, tuning->searches->pdata[i]);
    if (!block->len)
        return g_strdup(text);
    g_string_prepend(
        block, "// Chosen by clrewrite tune. GLOBAL gives a new global size from the old ones.\n");
    g_string_append(block, "#line 1\n");
    if (strstr(text, "\r\n"))
        g_string_replace(block, "\n", "\r\n", 0);
    int mark = (int)bom_length(text);
    return g_strdup_printf("%.*s%s%s", mark, text, block->str, text + mark);
}

static char *reproducing_options(const LaunchTuning *tuning)
{
    g_auto(GStrv) words = rewriting_options(tuning->bench->options, tuning->options);
    GString *text = g_string_new(NULL);
    for (char **word = words; *word; word++)
        append_shell_word(text, *word);
    for (unsigned i = 0; i < tuning->variants->len; i++) {
        g_autofree char *variant =
            variant_format(&g_array_index(tuning->variants, VariantRequest, i));
        append_shell_word(text, "--variant");
        append_shell_word(text, variant);
    }
    if (*tuning->loops)
        g_string_append_printf(text, " --fast-everywhere --choose " EVERY_SITE "=%s",
                               tuning->loops);
    return g_string_free(text, FALSE);
}

static double speedup(const LaunchTuning *tuning)
{
    const Knobs *knobs = &tuning->knobs;
    double before = 0, after = 0;
    for (unsigned i = 0; i < tuning->searches->len; i++) {
        before += ((const Search *)tuning->searches->pdata[i])->original_ms;
        after += ((const Search *)tuning->searches->pdata[i])->winner->ms;
    }
    if (knobs->winner)
        before *= g_array_index(knobs->tried, Combination, 0).ms /
                  g_array_index(knobs->tried, Combination, knobs->winner).ms;
    return before / after;
}

static void print_launch(const Search *search)
{
    const Grid *grid = new_grid(search);
    g_autoptr(GString) rule = g_string_new(NULL);
    for (unsigned i = 0; i < grid->dimensions; i++) {
        g_string_append_printf(rule, "%s%c", i ? ", " : "", "xyz"[origin(search, i)]);
        if (divisor(search, i) > 1)
            g_string_append_printf(rule, " / %d", divisor(search, i));
    }
    g_autofree char *global = format_extents(grid->global, grid->dimensions);
    g_autofree char *local = format_extents(grid->local, grid->dimensions);
    print_line("launch '%s' with the global size %s and %s%s", search->launch->kernel, global,
               grid->local[0] ? "the local size " : "no local size", grid->local[0] ? local : "");
    if (search->form == HOST_LAUNCH_DIVIDED &&
        !shape_equal(&search->winner->plan.shape, &PLAIN_SHAPE))
        print_line(
            "in place of any other global size (%.*s), use (%s), which must divide exactly%s",
            (int)(3 * grid->dimensions - 2), "x, y, z", rule->str,
            origin(search, 0) ? "; offsets trade places too" : "");
}

static void print_row(bool is_chosen, double ms, double first_ms, const char *kernel,
                      const char *label)
{
    if (isfinite(ms))
        print_line("%c %9.4g ms %7.2fx  %s%s%s", is_chosen ? '*' : ' ', ms, first_ms / ms, kernel,
                   *kernel ? ": " : "", label);
}

void launch_tuning_print(const LaunchTuning *tuning)
{
    const Knobs *knobs = &tuning->knobs;
    const Combination *tried = (const Combination *)(void *)knobs->tried->data;
    print_device(stdout, &tuning->bench->lab);
    for (unsigned i = 0; i < knobs->tried->len; i++)
        print_row(i == knobs->winner, tried[i].ms, tried[0].ms, "", tried[i].label);
    bool has_choice = knobs->tried->len > 1, has_winner = knobs->winner;
    for (unsigned i = 0; i < tuning->searches->len; i++) {
        const Search *search = tuning->searches->pdata[i];
        has_choice |= search->attempts->len > 1;
        has_winner |= search->winner != search->usual;
        for (unsigned j = 0; j < search->attempts->len; j++) {
            const Attempt *attempt = search->attempts->pdata[j];
            g_autofree char *words = plan_describe(&attempt->plan);
            print_row(attempt == search->winner, attempt->ms, search->original_ms,
                      search->launch->kernel, words);
        }
        if (search->is_cut_short)
            lab_note(search->lab, "the search for '%s' was cut short", search->launch->kernel);
    }
    if (has_winner)
        print_line("speed-up: %.2fx", speedup(tuning));
    else
        print_line(has_choice ? "no candidate is measurably faster"
                              : "there is nothing to try: the launch cannot change, and there is "
                                "no knob or site");
    if (knobs->winner)
        print_line("use %s", tried[knobs->winner].label);
    for (unsigned i = 0; i < tuning->searches->len; i++)
        if (has_new_launch(tuning, tuning->searches->pdata[i]))
            print_launch(tuning->searches->pdata[i]);
    print_notes(&tuning->bench->lab);
    g_autofree char *options = reproducing_options(tuning);
    print_line("options: %s", options);
}

static json_t *launch_json(const LaunchTuning *tuning, const Search *search)
{
    json_t *global = json_array(), *local = json_array(), *from = json_array(),
           *divisors = json_array();
    for (unsigned i = 0; i < new_grid(search)->dimensions; i++) {
        json_array_append_new(global, json_integer((json_int_t)new_grid(search)->global[i]));
        json_array_append_new(local, json_integer((json_int_t)new_grid(search)->local[i]));
        json_array_append_new(from, json_integer(origin(search, i)));
        json_array_append_new(divisors, json_integer(divisor(search, i)));
    }
    return json_pack("{so sb so so so so}", "kernel", json_text(search->launch->kernel), "changed",
                     has_new_launch(tuning, search), "global", global, "local", local,
                     "from_dimension", from, "divisor", divisors);
}

static json_t *candidate_json(const char *label, double ms, bool is_chosen)
{
    return json_pack("{so so sb}", "choices", json_text(label), "kernel_ms",
                     isfinite(ms) ? json_real(ms) : json_null(), "chosen", is_chosen);
}

void launch_tuning_print_json(const LaunchTuning *tuning)
{
    json_t *candidates = json_array(), *launches = json_array(), *knobs = json_object();
    for (unsigned i = 0; i < tuning->knobs.tried->len; i++) {
        const Combination *tried = &g_array_index(tuning->knobs.tried, Combination, i);
        json_array_append_new(candidates,
                              candidate_json(tried->label, tried->ms, i == tuning->knobs.winner));
    }
    for (unsigned i = 0; i < tuning->knobs.knobs->len; i++)
        if (knob_macro(knob_at(tuning, i)))
            json_object_set_new(knobs, knob_macro(knob_at(tuning, i)),
                                json_text(knob_value(knob_at(tuning, i))));
    for (unsigned i = 0; i < tuning->searches->len; i++) {
        const Search *search = tuning->searches->pdata[i];
        json_array_append_new(launches, launch_json(tuning, search));
        for (unsigned j = 0; j < search->attempts->len; j++) {
            const Attempt *attempt = search->attempts->pdata[j];
            g_autofree char *plan = plan_format(&attempt->plan);
            g_autofree char *label = g_strconcat(search->launch->kernel, " ", plan, NULL);
            json_array_append_new(candidates,
                                  candidate_json(label, attempt->ms, attempt == search->winner));
        }
    }
    g_autofree char *options = reproducing_options(tuning);
    json_t *report = workbench_json(tuning->bench);
    json_object_update_new(report,
                           json_pack("{ss so so so sf so}", "verdict", "equivalent", "candidates",
                                     candidates, "knobs", knobs, "launches", launches, "speedup",
                                     speedup(tuning), "options", json_text(options)));
    print_json(report);
}
