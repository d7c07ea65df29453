// Tries a repair: parses the text that it gives, and counts the faults along all its paths.
#include "passes/analysis/control.h"
#include "passes/async/repair.h"

GPtrArray *unit_async_entries(Unit *unit)
{
    GPtrArray *entries = arena_list(unit->arena);
    FOR_EACH (Decl, function, unit_async_functions(unit))
        if (function->is_kernel || function_calls_to(function)->len == 0)
            g_ptr_array_add(entries, function);
    if (unit->included_kernels->len == 0 || !unit_mentions_async(unit))
        return entries;
    FOR_EACH (Decl, kernel, unit->included_kernels)
        if (function_body(kernel) && (node_async_parts(function_body(kernel)) & HAS_EVENT))
            g_ptr_array_add(entries, kernel);
    return entries;
}

// The faults of events in the entries that the family may be reached from.
typedef struct {
    int missing, stale, doubtful;
    bool is_complete, is_widened;
} Tally;

static Tally count_faults(const Repair *repair, Unit *unit, unsigned scope)
{
    Tally tally = {.is_complete = true};
    FOR_EACH (Decl, entry, unit_async_entries(unit)) {
        if (repair->family->function == repair->entry &&
            !g_str_equal(entry->name, repair->entry->name))
            continue;
        const EventStates *states = function_event_states(entry, scope);
        tally.is_complete &= states->is_complete;
        tally.is_widened |= states->is_widened;
        tally.doubtful += (int)states->doubtful->len;
        FOR_EACH (const Fault, fault, states->faults) {
            tally.missing += fault->kind <= FAULT_EXIT;
            tally.stale += fault->kind > FAULT_EXIT && fault_is_about_events(fault);
        }
    }
    return tally;
}

static Trial try_in_scope(const Repair *repair, Unit *repaired, unsigned scope)
{
    Unit *original = repair->pass->unit;
    // The states for a wider scope are at hand already, from try_unit().
    Tally reported = count_faults(repair, original, 0),
          left = count_faults(repair, repaired, scope ? scope : UNTIL_LOST);
    int allowed = reported.missing + reported.stale - (int)repair->faults->len;
    if (!left.is_complete || left.missing + left.stale > allowed ||
        left.doubtful > reported.doubtful)
        return TRIAL_FAILS;
    // A pipeline may need an iteration as its author wrote it, but must not come to need one.
    Tally before = count_faults(repair, original, scope | EMPTY_PIPELINES);
    Tally after = count_faults(repair, repaired, scope | EMPTY_PIPELINES);
    bool is_no_worse = after.is_complete && after.missing <= before.missing &&
                       after.stale <= before.stale && after.doubtful <= before.doubtful;
    return is_no_worse ? TRIAL_SUCCEEDS : TRIAL_NEEDS_AN_ITERATION;
}

static Trial try_unit(const Repair *repair, Unit *repaired)
{
    Trial trial = repaired->errors->len ? TRIAL_FAILS : try_in_scope(repair, repaired, 0);
    unsigned any = ANY_MACROS | ANY_LAUNCH;
    if (trial == TRIAL_SUCCEEDS && count_faults(repair, repaired, any).is_widened)
        return try_in_scope(repair, repaired, any);
    return trial;
}

Trial repair_try(const Repair *repair, Patch *patch)
{
    Pass *pass = repair->pass;
    Edits *edits = edits_new(pass->unit);
    if (*repair->trials_left <= 0 || !patch_apply(patch, edits) || edits_empty(edits))
        return TRIAL_FAILS;
    --*repair->trials_left;
    Text *text = edits_apply(edits, pass->text);
    Unit *unit = unit_parse(pass->request->path, text->bytes->str, text->bytes->len,
                            pass->request->compiler_options, false);
    Trial trial = try_unit(repair, unit);
    unit_free(unit);
    text_free(text);
    return trial;
}

bool repair_succeeds(const Repair *repair, Patch *patch)
{
    return repair_try(repair, patch) == TRIAL_SUCCEEDS;
}
