// A variable has a copy for each lane along the dimensions of its spread, and a statement is run
// once for each lane along its own. Spreads only grow, and statements only become serial, until
// nothing changes.
#include "passes/launch/lanes.h"

#include "passes/analysis/control.h"
#include "passes/analysis/effects.h"

// Beside a spread: neighbours may differ anywhere, and not just at an edge.
enum { ROUGH = 8 };

typedef struct {
    Lanes *lanes;
    bool has_changed;
    bool has_stored; // so lanes can no longer start over
} Sweep;

void append_steps(GPtrArray *steps, const Node *node)
{
    node = node_skip_parens(node);
    if (node->kind == NODE_DECLARATION || node->kind == NODE_EXPRESSION ||
        (node->kind == NODE_BINARY && node->op == OP_COMMA)) {
        FOR_EACH_KID (kid, node)
            append_steps(steps, kid);
    } else {
        g_ptr_array_add(steps, (void *)node);
    }
}

Decl *changed_variable(const Node *node)
{
    if (node->kind == NODE_DEFINE)
        return node->decl;
    return node->kind == NODE_ASSIGN || node->kind == NODE_INCREMENT ? node_container(node->kids[0])
                                                                     : NULL;
}

bool step_is_plain(const Node *step)
{
    if (step->kind != NODE_DEFINE && step->kind != NODE_ASSIGN && step->kind != NODE_INCREMENT)
        return node_is_pure(step);
    FOR_EACH_KID (kid, step) {
        if (!node_is_pure(kid))
            return false;
    }
    return true;
}

const Node *accessed_object(const Node *node)
{
    if (node->kind != NODE_LOAD && node->kind != NODE_ASSIGN && node->kind != NODE_INCREMENT)
        return NULL;
    const Node *object = node_skip_parens(node->kids[0]);
    return node_container(object) || object->kind == NODE_COMPOUND ||
                   object->type->space == SPACE_PRIVATE
               ? NULL
               : object;
}

static unsigned variable_bits(const Lanes *lanes, const Decl *variable)
{
    if (variable->function && variable->is_address_taken && lanes->merged)
        return lanes->merged | ROUGH;
    return GPOINTER_TO_UINT(g_hash_table_lookup(lanes->variables, variable));
}

static bool keeps_order(const Node *node)
{
    if (node->kind == NODE_CALL)
        return node_calls(node, "mad24") || node_calls(node, "mul24") || node_calls(node, "min") ||
               node_calls(node, "max");
    return !accessed_object(node) && node->op != OP_REM && node->op != OP_AND &&
           node->op != OP_XOR && node->op != OP_OR;
}

static unsigned value_bits(const Lanes *lanes, const Node *node)
{
    unsigned bits = 0;
    FOR_EACH_KID (kid, node)
        bits |= value_bits(lanes, kid);
    if (bits && !keeps_order(node))
        bits |= ROUGH;
    if (node->kind == NODE_VARIABLE || node->kind == NODE_DEFINE)
        bits |= variable_bits(lanes, node->decl);
    // An unnamed object that can be pointed to is each lane's own, like a variable.
    if (node->kind == NODE_COMPOUND && node->parent->kind != NODE_LOAD &&
        node->type->kind != TYPE_VECTOR && lanes->merged)
        bits |= lanes->merged | ROUGH;
    if (node->kind != NODE_CALL)
        return bits;
    unsigned asked = g_hash_table_contains(lanes->survey->askers, node->decl) ? SPREAD_ALL : 0;
    if (is_query(node) && g_str_has_suffix(node->decl->name, "_id"))
        asked = query_dimension(node) < 0 ? SPREAD_ALL : 1U << query_dimension(node);
    asked &= lanes->merged;
    return bits | asked | (asked && !node_calls(node, "get_global_id") ? ROUGH : 0);
}

static unsigned node_bits(const Lanes *lanes, const Node *node)
{
    Effects effects = node_effects(node);
    return value_bits(lanes, node) | (effects.writes || effects.uses_images ? lanes->merged : 0);
}

Spread variable_spread(const Lanes *lanes, const Decl *variable)
{
    return variable_bits(lanes, variable) & SPREAD_ALL;
}

Spread node_spread(const Lanes *lanes, const Node *node)
{
    return node_bits(lanes, node) & SPREAD_ALL;
}

bool lanes_share(const Lanes *lanes, const Node *object)
{
    return node_spread(lanes, object) != lanes->merged;
}

bool lanes_run_apart(const Lanes *lanes, const Node *node)
{
    while (node && !g_hash_table_contains(lanes->serial, node))
        node = node->parent;
    return node != NULL;
}

static bool stores(const Node *node)
{
    Effects effects = node_effects(node);
    return effects.writes & ~SPACE_BIT(SPACE_PRIVATE) || effects.uses_images;
}

// For code that is copied whole: each copy needs its own of every variable that it changes.
static void sweep_whole(Sweep *sweep, const Node *code)
{
    unsigned bits = node_bits(sweep->lanes, code);
    if (bits && g_hash_table_contains(sweep->lanes->serial, code))
        bits |= ROUGH;
    FOR_EACH_NODE (node, (Node *)code) {
        Decl *variable = changed_variable(node);
        unsigned old = variable ? variable_bits(sweep->lanes, variable) : bits;
        if (bits & ~old) {
            g_hash_table_insert(sweep->lanes->variables, variable, GUINT_TO_POINTER(old | bits));
            sweep->has_changed = true;
        }
    }
    sweep->has_stored |= stores(code);
}

static void sweep_steps(Sweep *sweep, const Node *node)
{
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    if (node)
        append_steps(steps, node);
    FOR_EACH (const Node, step, steps)
        sweep_whole(sweep, step);
}

static void sweep_serial(Sweep *sweep, const Node *statement)
{
    Lanes *lanes = sweep->lanes;
    unsigned jumps = node_jumps(statement);
    sweep->has_changed |= g_hash_table_add(lanes->serial, (void *)statement);
    g_hash_table_remove(lanes->guards, statement);
    lanes->cannot_fuse |= (jumps & JUMP_RETURN) != 0;
    if (jumps & (JUMP_BREAK | JUMP_CONTINUE))
        sweep->has_changed |= g_hash_table_add(lanes->serial, node_repeater(statement));
    sweep_whole(sweep, statement);
}

static bool ends_in_return(const Node *statement)
{
    while (statement->kind == NODE_BLOCK && statement->kid_count)
        statement = statement->kids[statement->kid_count - 1];
    return statement->kind == NODE_RETURN && !node_repeater(statement);
}

static void sweep_statement(Sweep *sweep, const Node *statement);

static void sweep_if(Sweep *sweep, const Node *statement)
{
    Lanes *lanes = sweep->lanes;
    unsigned bits = node_bits(lanes, statement->kids[0]);
    bool can_guard = !sweep->has_stored && !node_repeater(statement) &&
                     (!(bits & ROUGH) || node_jumps(statement));
    if (!node_is_pure(statement->kids[0]) || (bits && !can_guard)) {
        sweep_serial(sweep, statement);
        return;
    }
    if (bits)
        g_hash_table_add(lanes->guards, (void *)statement);
    lanes->often_parts |= (bits & ROUGH) != 0;
    Sweep other = *sweep;
    sweep_statement(sweep, statement->kids[1]);
    if (ends_in_return(statement->kids[1]))
        sweep->has_stored = other.has_stored;
    sweep_statement(&other, statement->kids[2]);
    sweep->has_changed |= other.has_changed;
    sweep->has_stored |= other.has_stored;
}

static void sweep_loop(Sweep *sweep, const Node *loop)
{
    const Node *condition = loop->kids[LOOP_CONDITION];
    if (condition && (!node_is_pure(condition) || node_bits(sweep->lanes, condition))) {
        sweep_serial(sweep, loop);
        return;
    }
    sweep_steps(sweep, loop->kids[LOOP_INIT]);
    sweep_statement(sweep, loop->kids[LOOP_BODY]);
    sweep_steps(sweep, loop->kids[LOOP_STEP]);
}

static void sweep_statement(Sweep *sweep, const Node *statement)
{
    if (!statement)
        return;
    if (statement->kind == NODE_SWITCH || g_hash_table_contains(sweep->lanes->serial, statement)) {
        sweep_serial(sweep, statement);
    } else if (statement->kind == NODE_BLOCK) {
        FOR_EACH_KID (kid, statement)
            sweep_statement(sweep, kid);
    } else if (statement->kind == NODE_IF) {
        sweep_if(sweep, statement);
    } else if (node_is_loop(statement)) {
        sweep_loop(sweep, statement);
    } else if (statement->kind == NODE_DECLARATION || statement->kind == NODE_EXPRESSION) {
        sweep_steps(sweep, statement);
    } else if (statement->kind == NODE_RETURN) {
        sweep->lanes->cannot_fuse |= statement->kids[0] != NULL;
    }
}

Lanes *lanes_analyse(const Survey *survey, Spread merged)
{
    Arena *arena = survey->kernel->span.source->unit->arena;
    const Node *body = function_body(survey->kernel);
    Lanes *lanes = ARENA_NEW(arena, Lanes);
    *lanes = (Lanes){.survey = survey,
                     .merged = merged,
                     .variables = arena_pointer_map(arena),
                     .serial = arena_pointer_map(arena),
                     .guards = arena_pointer_map(arena),
                     .cannot_fuse = node_jumps(body) & (JUMP_GOTO | JUMP_IN)};
    for (Sweep sweep = {.has_changed = true}; sweep.has_changed;) {
        sweep = (Sweep){.lanes = lanes};
        sweep_statement(&sweep, body);
    }
    return lanes;
}
