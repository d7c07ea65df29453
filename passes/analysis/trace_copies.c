// Traces async copies, with what is known of the variables that are set ahead of them.
#include "passes/analysis/tracer.h"
#include "passes/analysis/uniform_operators.h"
#include "passes/config/configurable.h"
#include "passes/config/dependencies.h"

enum { DEFINITION_LIMIT = 64 };

static bool is_fixed(const Decl *variable)
{
    return variable->has_value || (variable_is_tracked(variable) && !variable->is_assigned);
}

// Whether it would give the same value wherever its variable is in sight.
static bool is_timeless(const Tracer *tracer, const Node *value)
{
    FOR_EACH_NODE (each, (Node *)value)
        if (each->kind == NODE_LOAD ? !node_variable(each) || !is_fixed(node_variable(each))
                                    : tracer->numbers != NUMBERS_FIXED && node_is_free_number(each))
            return false;
    return node_is_pure(value) && !node_effects(value).reads;
}

// Gives the variables that are set once, ahead of the region, their values.
static void follow_definitions(Tracer *tracer, const Node *code, GHashTable *seen, bool has_terms)
{
    FOR_EACH_NODE (each, (Node *)code) {
        Decl *variable = each->kind == NODE_VARIABLE ? each->decl : NULL;
        const Node *initial =
            variable && variable->definition ? variable->definition->kids[0] : NULL;
        if (!initial || !is_fixed(variable) || g_hash_table_contains(tracer->stored, variable) ||
            g_hash_table_size(seen) == DEFINITION_LIMIT || !g_hash_table_add(seen, variable) ||
            !is_timeless(tracer, initial))
            continue;
        follow_definitions(tracer, initial, seen, has_terms);
        const Linear *value = trace_value(tracer, initial);
        if (linear_is_exact(value) && !value->provisos && (has_terms || !value->count))
            tracer_set(tracer, variable, value);
    }
}

// What the initialisation leaves unknown is at least the same in every iteration.
static void name_unknowns(Tracer *tracer, const Node *init)
{
    FOR_EACH_NODE (each, (Node *)init) {
        Decl *variable = each->kind == NODE_DEFINE ? each->decl : node_variable(each);
        if (variable && variable_is_tracked(variable) && !tracer_get(tracer, variable))
            tracer_set(
                tracer, variable,
                linear_atom(tracer->arena, atom_new(tracer->arena, ATOM_VARIABLE, variable->type)));
    }
}

// The counts that are written as `min(n, 32)`, or as the size of a group, which may be smaller than
// it is required to be but never larger.
static void bound_count(Atom *atom, NumberMode numbers)
{
    const Node *call = atom->node;
    int64_t sizes[3];
    if (node_calls(call, "get_local_size") && call_dimension(call) >= 0 &&
        function_fixed_group_size(node_function(call), sizes)) {
        atom->low = 1;
        atom->high = sizes[call_dimension(call)];
    }
    for (int i = 0; node_calls(call, "min") && i < call->kid_count; i++) {
        const Node *limit = node_skip_implicit(call->kids[i]);
        if (limit->kind == NODE_INTEGER &&
            (numbers == NUMBERS_FIXED || !node_is_free_number(limit)) && limit->value >= 0 &&
            call->type->size == 4)
            atom->high = MIN(atom->high, limit->value);
    }
}

Trace *trace_copies(Arena *arena, const Node *first, const Node *last, NumberMode numbers)
{
    Tracer tracer = tracer_new(arena);
    tracer.numbers = numbers;
    tracer.iteration_limit = INT64_MAX;
    Node *const *statements = first->parent->kids;
    GHashTable *seen = arena_pointer_map(arena);
    bool is_loop = first == last && node_is_loop(first);
    for (int i = first->position; i <= last->position; i++)
        tracer_note_stores(&tracer, statements[i]);
    // A loop's terms may have to be spelled, and another definition's names may be hidden there.
    for (int i = first->position; i <= last->position; i++)
        follow_definitions(&tracer, statements[i], seen, !is_loop);
    if (is_loop) {
        trace_arm(&tracer, first->kids[LOOP_INIT]);
        name_unknowns(&tracer, first->kids[LOOP_INIT]);
        trace_outer_loop(&tracer, first);
    }
    for (int i = first->position; !is_loop && i <= last->position; i++)
        trace_statement(&tracer, statements[i]);
    FOR_EACH (Atom, atom, tracer.expression_atoms)
        bound_count(atom, numbers);
    return tracer.trace;
}
