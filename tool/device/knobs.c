#include "tool/device/knobs.h"

#include "tool/device/contest.h"

#include <math.h>
#include <string.h>

enum { COMBINATION_LIMIT = 256 };

static Knob *knob_at(const Knobs *knobs, unsigned index)
{
    return &g_array_index(knobs->knobs, Knob, index);
}

static Combination *tried_at(const Knobs *knobs, unsigned index)
{
    return &g_array_index(knobs->tried, Combination, index);
}

void knobs_clear(Knobs *knobs)
{
    for (unsigned i = 0; knobs->knobs && i < knobs->knobs->len; i++)
        g_ptr_array_unref(knob_at(knobs, i)->values);
    for (unsigned i = 0; knobs->tried && i < knobs->tried->len; i++)
        g_free(tried_at(knobs, i)->label);
    g_clear_pointer(&knobs->knobs, g_array_unref);
    g_clear_pointer(&knobs->tried, g_array_unref);
    g_clear_pointer(&knobs->timed, g_ptr_array_unref);
    g_clear_pointer(&knobs->checks, g_ptr_array_unref);
}

const char *knob_macro(const Knob *knob)
{
    return g_str_has_prefix(knob->key, KNOB_PREFIX) ? knob->key + strlen(KNOB_PREFIX) : NULL;
}

static const Setting *setting_at(const LaunchSpec *spec, unsigned index)
{
    return &g_array_index(spec->settings, Setting, index);
}

bool specs_have_knobs(const GPtrArray *specs)
{
    for (unsigned i = 0; specs && i < specs->len; i++) {
        const LaunchSpec *spec = specs->pdata[i];
        for (unsigned j = 0; j < spec->settings->len; j++)
            if (setting_at(spec, j)->choices && setting_at(spec, j)->choices->len > 1)
                return true;
    }
    return false;
}

static bool differ_only_in_local(const LaunchSpec *a, const LaunchSpec *b)
{
    bool are_alike = g_str_equal(a->section, b->section) && spec_find(a, "local");
    for (unsigned i = 0; are_alike && i < a->settings->len; i++)
        are_alike = g_str_equal(setting_at(a, i)->key, "local") ||
                    g_str_equal(setting_at(a, i)->value, setting_at(b, i)->value);
    return are_alike;
}

// Returns how many of the launches remain to be timed.
static unsigned find_knobs(Knobs *knobs, const GPtrArray *timed, bool local_is_knob)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < timed->len; i++) {
        const LaunchSpec *spec = timed->pdata[i];
        local_is_knob =
            local_is_knob && timed->len > 1 && differ_only_in_local(timed->pdata[0], spec);
        for (const Setting *each = setting_at(spec, 0);
             each < setting_at(spec, spec->settings->len); each++)
            if (each->choices && g_hash_table_add(seen, each->key))
                g_array_append_vals(knobs->knobs,
                                    &(Knob){each->key, g_ptr_array_ref(each->choices), 0}, 1);
    }
    if (!local_is_knob)
        return timed->len;
    Knob local = {"local", g_ptr_array_new(), 0};
    for (unsigned i = 0; i < timed->len; i++)
        g_ptr_array_add(local.values, spec_find(timed->pdata[i], "local")->value);
    g_array_append_val(knobs->knobs, local);
    return 1;
}

// False past the last combination.
static bool choose(Knobs *knobs, unsigned number)
{
    for (unsigned i = 0; i < knobs->knobs->len; i++) {
        knob_at(knobs, i)->chosen = number % knob_at(knobs, i)->values->len;
        number /= knob_at(knobs, i)->values->len;
    }
    return number == 0;
}

static GPtrArray *with_chosen(const Knobs *knobs, const GPtrArray *specs, unsigned count,
                              bool are_timed)
{
    GPtrArray *copies = spec_array_new();
    for (unsigned i = 0; i < count; i++) {
        LaunchSpec *copy = spec_copy(specs->pdata[i]);
        for (const Knob *knob = knob_at(knobs, 0); knob < knob_at(knobs, knobs->knobs->len); knob++)
            if (spec_find(copy, knob->key) && (are_timed || knob_macro(knob)))
                spec_set(copy, knob->key, "%s", (char *)knob->values->pdata[knob->chosen]);
        g_ptr_array_add(copies, copy);
    }
    return copies;
}

static char *chosen_label(const Knobs *knobs)
{
    GString *label = g_string_new(NULL);
    for (unsigned i = 0; i < knobs->knobs->len; i++) {
        const Knob *knob = knob_at(knobs, i);
        g_string_append_printf(label, "%s%s=%s", i ? " " : "",
                               knob_macro(knob) ? knob_macro(knob) : knob->key,
                               (char *)knob->values->pdata[knob->chosen]);
    }
    return g_string_free(label, FALSE);
}

static bool time_specs(Lab *lab, const GPtrArray *specs, double *total, GError **error)
{
    *total = 0;
    for (unsigned i = 0; i < specs->len; i++) {
        g_autoptr(Launch) launch = lab_bind(lab, specs->pdata[i], error);
        double ms = 0;
        if (!launch || !entrant_time(lab, &(Entrant){lab->original, *launch}, &ms, error))
            return false;
        *total += ms;
    }
    return true;
}

// Why the second launches cannot stand for the first, or NULL. Timed ones must also be faster.
static char *objection(Lab *lab, const GPtrArray *firsts, const GPtrArray *seconds, bool are_timed)
{
    bool is_faster = !are_timed;
    for (unsigned i = 0; i < firsts->len; i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Launch) first = lab_bind(lab, firsts->pdata[i], &error);
        g_autoptr(Launch) second = first ? lab_bind(lab, seconds->pdata[i], &error) : NULL;
        if (!second)
            return g_strdup(error->message);
        Entrant holder = {lab->original, *first}, challenger = {lab->original, *second};
        g_autofree char *difference = entrant_difference(lab, &holder, &challenger);
        if (difference && (are_timed || !g_str_equal(difference, NOTHING_TO_COMPARE)))
            return g_strdup_printf("[%s]: %s", first->name, difference);
        double times[2] = {0};
        is_faster = is_faster || entrant_beats(lab, &challenger, &times[1], &holder, &times[0]);
    }
    return is_faster ? NULL : g_strdup("");
}

static void pick_winner(Knobs *knobs, Lab *lab, const GPtrArray *timed, const GPtrArray *checks)
{
    for (;;) {
        unsigned best = 0;
        for (unsigned i = 1; i < knobs->tried->len; i++)
            best = tried_at(knobs, i)->ms < tried_at(knobs, best)->ms ? i : best;
        if (!best)
            break;
        choose(knobs, tried_at(knobs, best)->number);
        g_autoptr(GPtrArray) own_timed = with_chosen(knobs, timed, knobs->timed->len, true);
        g_autoptr(GPtrArray) own_checks = with_chosen(knobs, checks, checks->len, false);
        g_autofree char *reason = objection(lab, knobs->timed, own_timed, true);
        reason = reason ? reason : objection(lab, knobs->checks, own_checks, false);
        if (!reason) {
            knobs->winner = best;
            g_ptr_array_unref(knobs->timed);
            g_ptr_array_unref(knobs->checks);
            knobs->timed = g_steal_pointer(&own_timed);
            knobs->checks = g_steal_pointer(&own_checks);
            return;
        }
        if (!*reason)
            break;
        lab_note(lab, "left out (%s): %s", tried_at(knobs, best)->label, reason);
        tried_at(knobs, best)->ms = INFINITY;
    }
    choose(knobs, 0);
}

bool knobs_search(Knobs *knobs, Lab *lab, const GPtrArray *timed, const GPtrArray *checks,
                  bool local_is_knob, double deadline, GError **error)
{
    knobs->knobs = g_array_sized_new(FALSE, FALSE, sizeof(Knob), 1);
    knobs->tried = g_array_new(FALSE, FALSE, sizeof(Combination));
    unsigned count = find_knobs(knobs, timed, local_is_knob);
    knobs->timed = with_chosen(knobs, timed, count, true);
    knobs->checks = with_chosen(knobs, checks, checks->len, false);
    for (unsigned number = 0; knobs->knobs->len && choose(knobs, number); number++) {
        if (number &&
            (number == COMBINATION_LIMIT || now_ms() > deadline || contest_is_interrupted())) {
            lab_note(lab, "only the first %u combinations of knobs were tried", number);
            break;
        }
        Combination tried = {chosen_label(knobs), INFINITY, number};
        lab_progress(lab, "timing %s", tried.label);
        g_autoptr(GPtrArray) specs = with_chosen(knobs, timed, count, true);
        g_autoptr(GError) cause = NULL;
        if (!time_specs(lab, specs, &tried.ms, number ? &cause : error))
            tried.ms = INFINITY;
        g_array_append_val(knobs->tried, tried);
        if (cause)
            lab_note(lab, "left out (%s): %s", tried.label, cause->message);
        else if (!isfinite(tried.ms))
            return false;
    }
    pick_winner(knobs, lab, timed, checks);
    return true;
}
