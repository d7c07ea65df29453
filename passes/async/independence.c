#include "passes/async/independence.h"

#include "passes/analysis/control.h"
#include "passes/analysis/effects.h"
#include "passes/async/findings.h"
#include "passes/async/repair.h"
#include "passes/async/variants.h"
#include "passes/config/configurable.h"

static void add_family(GHashTable *families, Spot spot)
{
    if (spot.node)
        g_hash_table_add(families, node_family(spot.node));
    if (spot.call)
        g_hash_table_add(families, node_family(spot.call));
}

static GHashTable *faulty_families(Unit *unit)
{
    static const char owner;
    GHashTable *families = unit_cache(unit, &owner);
    if (!g_hash_table_add(families, unit))
        return families;
    FOR_EACH (Decl, entry, unit_async_entries(unit)) {
        const EventStates *states = function_event_states(entry, 0);
        FOR_EACH (const Fault, fault, states->faults) {
            if (!fault_is_about_events(fault))
                continue;
            add_family(families, fault->kind <= FAULT_EXIT ? fault->copy : fault->at);
            // A merge could make the rest possible to follow, and a second rewrite would repair it.
            if (!states->is_complete)
                FOR_EACH (Family, other, function_families(entry))
                    g_hash_table_add(families, other);
        }
    }
    return families;
}

static const char *find_obstacle(const Family *family)
{
    if (family->escapes)
        return "its event is passed to or from another function";
    if (g_hash_table_contains(faulty_families(family->function->span.source->unit), family))
        return "it has a fault that is not repaired";
    FOR_EACH (const Node, issuer, family->issuers)
        if (call_diverges(issuer) && !function_runs_alone(family->function))
            return "work-items disagree on the copy";
    FOR_EACH (const Node, wait, family->waits)
        if (call_diverges(wait) && !function_runs_alone(family->function))
            return "work-items disagree on the wait";
    g_autoptr(GPtrArray) branches = g_ptr_array_new();
    const char *obstacle = family_variants(family, branches);
    return obstacle || branches->len == 0 ? obstacle : "another configuration uses its event too";
}

const char *family_obstacle(const Family *family)
{
    static const char owner;
    GHashTable *known = unit_cache(family->function->span.source->unit, &owner);
    if (!g_hash_table_contains(known, family))
        g_hash_table_insert(known, (void *)family, (void *)find_obstacle(family));
    return g_hash_table_lookup(known, family);
}

bool statement_is_quiet(const Node *statement)
{
    Effects effects = node_effects(statement);
    return !effects.writes && !effects.converges && !effects.synchronises && !effects.is_opaque &&
           !effects.uses_images && !node_jumps(statement);
}

bool statement_copy(const Node *statement, Copy *copy)
{
    if (statement->kind != NODE_EXPRESSION &&
        (statement->kind != NODE_DECLARATION || statement->kid_count != 1))
        return false;
    FOR_EACH_NODE (each, (Node *)statement) {
        if (!copy_parse(each, copy))
            continue;
        bool is_simple = copy->is_statement && (!copy->event || statement_is_quiet(copy->event));
        FOR_EACH_KID (argument, each)
            is_simple &= statement_is_quiet(argument);
        return is_simple && each->parent->kind != NODE_LIST;
    }
    return false;
}

Guard copies_guard(const Node *place, const Node *first, const Node *last, NumberMode numbers)
{
    Assumptions *assumptions = assumptions_new(place->span.source->unit, place->span.begin);
    for (int i = first->position; i <= last->position; i++) {
        assume_code(assumptions, first->parent->kids[i]);
        FOR_EACH_NODE (each, first->parent->kids[i])
            if (numbers == NUMBERS_FREE && node_is_free_number(each))
                assume_number_type(assumptions, each);
    }
    if (numbers == NUMBERS_FIXED)
        assume_all_numbers(assumptions);
    return assumptions_guard(assumptions);
}
