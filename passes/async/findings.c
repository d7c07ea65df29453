#include "passes/async/findings.h"

#include "passes/analysis/control.h"
#include "passes/analysis/copies.h"
#include "passes/analysis/uniformity.h"
#include "passes/config/configurable.h"
#include "passes/paths/choices.h"

static const char *rule_of(const Fault *fault)
{
    static const char *const rules[] = {
        [FAULT_USE] = "missing-wait",        [FAULT_EXIT] = "missing-wait",
        [FAULT_WAIT_COUNT] = "wait-count",   [FAULT_UNSET] = "stale-event",
        [FAULT_ZERO] = "stale-event",        [FAULT_RELEASED] = "stale-event",
        [FAULT_BARRIER] = "missing-barrier", [FAULT_OVERRUN] = "copy-overrun"};
    return rules[fault->kind];
}

// A fault in a helper that the copy is not in is the caller's.
static Span place_of(const Fault *fault)
{
    const Node *node = fault->at.node;
    Copy copy;
    if (fault->kind == FAULT_USE && fault->at.call && fault->at.call != fault->copy.call)
        return fault->at.call->span;
    if (node->kind == NODE_BLOCK)
        return (Span){node->span.source, node->span.end - 1, node->span.end};
    if (fault->kind == FAULT_WAIT_COUNT)
        return node->kids[0]->span;
    if (fault->kind == FAULT_OVERRUN && copy_parse(node, &copy))
        return copy.count->span;
    bool is_stale = fault->kind >= FAULT_UNSET && fault->kind <= FAULT_RELEASED;
    return is_stale ? node->kids[node->kid_count - 1]->span : node->span;
}

bool fault_is_silenced(const Pass *pass, const Fault *fault)
{
    return pass_silenced(pass, place_of(fault), rule_of(fault)) ||
           (fault->kind <= FAULT_EXIT &&
            pass_silenced(pass, fault->copy.node->span, rule_of(fault)));
}

static const char *message_of(Arena *arena, const Fault *fault)
{
    const char *name = fault->array ? fault->array->name : "";
    const char *user = node_is_wait(fault->at.node) ? "wait" : "copy";
    switch (fault->kind) {
    case FAULT_USE:
        return arena_printf(arena, "'%s' is %s while a copy may still be using it", name,
                            fault->writes ? "written" : "read");
    case FAULT_EXIT:
        return arena_printf(arena, "the %s ends with a copy in flight",
                            node_function(fault->at.node)->is_kernel ? "kernel" : "function");
    case FAULT_WAIT_COUNT:
        return arena_printf(
            arena, "the wait lists more events than the %" G_GINT64_FORMAT " that %s there",
            fault->number, fault->number == 1 ? "is" : "are");
    case FAULT_UNSET:
        return arena_printf(arena, "the %s is given an event that may never have been set", user);
    case FAULT_ZERO:
        return "the wait is given an event that may still be zero, as no copy has been made";
    case FAULT_RELEASED:
        return arena_printf(arena, "the %s is given an event that a wait has already released",
                            user);
    case FAULT_BARRIER:
        return arena_printf(arena, "work-items %s '%s' before this copy, with no barrier between",
                            fault->writes ? "write" : "read", name);
    default:
        return arena_printf(arena, "the copy %s %" G_GINT64_FORMAT " bytes past the end of '%s'",
                            fault->is_worst_case ? "may run" : "runs", fault->number, name);
    }
}

static void add_notes(Pass *pass, const Fault *fault)
{
    Copy copy;
    if (fault->kind == FAULT_OVERRUN) {
        copy_parse(fault->at.node, &copy);
        pass_note(pass, fault->array->name_span,
                  "'%s' has %" G_GINT64_FORMAT " bytes, and a copy counts elements, not bytes",
                  fault->array->name, fault->array->type->size);
    } else if (fault->kind == FAULT_BARRIER) {
        pass_note(pass, fault->other->span, "the access is here");
    } else if (fault->copy.node && copy_parse(fault->copy.node, &copy)) {
        pass_note(pass, copy.call->span, "the copy starts here%s",
                  copy.is_discarded && node_is_zero(copy.chain) ? ", and its event is thrown away"
                                                                : "");
        if (fault->copy.call)
            pass_note(pass, fault->copy.call->span, "through this call");
        if (fault->other)
            pass_note(pass, fault->other->span, "%s",
                      fault->kind == FAULT_RELEASED ? "this wait releases its event"
                                                    : "its event is overwritten here");
    }
}

static int compare_places(const void *left, const void *right)
{
    const Fault *a = *(const Fault *const *)left, *b = *(const Fault *const *)right;
    Span x = place_of(a), y = place_of(b);
    int by_file = g_strcmp0(x.source->path, y.source->path);
    if (by_file || x.begin != y.begin)
        return by_file ? by_file : (int)x.begin - (int)y.begin;
    return g_strcmp0(rule_of(a), rule_of(b));
}

void report_faults(Pass *pass, const GPtrArray *faults, GHashTable *repaired)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_copy((GPtrArray *)faults, NULL, NULL);
    g_ptr_array_sort(sorted, compare_places);
    // Faults in one place are one finding, with a note at each copy.
    for (guint first = 0, end; first < sorted->len; first = end) {
        bool all_repaired = true;
        for (end = first;
             end < sorted->len && compare_places(&sorted->pdata[first], &sorted->pdata[end]) == 0;
             end++)
            all_repaired &= g_hash_table_contains(repaired, sorted->pdata[end]);
        const Fault *fault = sorted->pdata[first];
        pass_finding(pass, place_of(fault), rule_of(fault), all_repaired, "%s",
                     message_of(pass->unit->arena, fault));
        for (guint i = first; i < end; i++)
            add_notes(pass, sorted->pdata[i]);
    }
}

void report_limits(Pass *pass, const EventStates *states)
{
    if (states->lost)
        pass_remark(
            pass, PASS_INSERT_WAITS, states->lost->span,
            "the events cannot be followed past this point, so their copies are not checked");
    if (states->late_test)
        pass_remark(
            pass, PASS_INSERT_WAITS, states->late_test->span,
            "not checked: the iteration in which this test changes comes too late in its loop");
    FOR_EACH (const Fault, fault, states->doubtful) {
        const Doubt *doubt = fault->doubts->pdata[0];
        if (fault_is_silenced(pass, fault))
            continue;
        pass_remark(pass, PASS_INSERT_WAITS, place_of(fault),
                    "not reported, as it needs two tests that may exclude each other: %s",
                    message_of(pass->unit->arena, fault));
        pass_note(pass, doubt->earlier->span, "the first is here");
        pass_note(pass, doubt->later->span, "the second is here");
    }
}

static const Node *differing_argument(const Node *call)
{
    FOR_EACH_KID (argument, call)
        if (argument->type->kind != TYPE_EVENT && value_agreement(argument).level == DIVERGENT)
            return argument;
    return NULL;
}

bool call_diverges(const Node *call)
{
    return reach_agreement(call).level == DIVERGENT || differing_argument(call);
}

static bool check_call(Pass *pass, const Node *call)
{
    const char *what = node_is_wait(call) ? "wait" : "copy";
    Agreement reach = reach_agreement(call);
    if (reach.level == DIVERGENT) {
        pass_finding(pass, call->span, "divergent-async", false,
                     "only some work-items of the group may reach this %s", what);
        if (reach.cause)
            pass_note(pass, reach.cause->span, "this differs between work-items");
    } else if (differing_argument(call)) {
        pass_finding(pass, differing_argument(call)->span, "divergent-async", false,
                     "this argument of the %s differs between work-items", what);
    }
    return call_diverges(call);
}

bool report_divergence(Pass *pass, Decl *entry)
{
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    if (!function_runs_alone(entry))
        g_ptr_array_add(functions, entry);
    bool found = false;
    FOR_EACH (Decl, function, functions) {
        FOR_EACH_NODE (each, function_body(function)) {
            Copy copy;
            if (node_is_wait(each) || copy_parse(each, &copy))
                found |= check_call(pass, each);
            else if (each->kind == NODE_CALL && !each->decl->is_builtin &&
                     (node_async_parts(each) & HAS_EVENT) &&
                     !g_ptr_array_find(functions, each->decl, NULL))
                g_ptr_array_add(functions, each->decl);
        }
    }
    return found;
}
