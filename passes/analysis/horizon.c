#include "passes/analysis/horizon.h"

#include "passes/analysis/control.h"
#include "passes/analysis/copies.h"

enum { TURNS_TO_SHOW = 2 }; // the one that changes, and one that meets what it left behind

// A node's first operands in a turn.
typedef struct {
    int turn;
    int64_t left, right;
} Sighting;

Horizon *horizon_new(Arena *arena, Horizon *outer)
{
    Horizon *horizon = ARENA_NEW(arena, Horizon);
    *horizon = (Horizon){outer, 0, FEWEST_OPEN_TURNS, NULL, arena_pointer_map(arena)};
    return horizon;
}

// The turn by which the operator has shown all its results, or 0.
static int64_t turn_of_change(Operator op, Sighting before, Sighting now)
{
    bool compares = operator_compares(op);
    int64_t gap = now.left - now.right, step = gap - (before.left - before.right);
    int64_t turns = now.turn - before.turn;
    if (step == 0 || (compares ? gap != 0 && (gap < 0) == (step < 0) : now.right != before.right))
        return 0;
    if (compares)
        return now.turn + (ABS(gap) * turns + ABS(step) - 1) / ABS(step);
    return ABS(now.right) * turns / ABS(step);
}

// Whether it is part of the condition of a branch that has events, or that leaves the turn.
static bool steers_events(const Node *test)
{
    const Node *branch = node_statement(test);
    if (branch->kind == NODE_CASE)
        while (branch->kind != NODE_SWITCH)
            branch = branch->parent;
    return (branch->kind == NODE_IF || branch->kind == NODE_SWITCH) &&
           ((node_async_parts(branch) & HAS_EVENT) || (node_jumps(branch) & JUMP_CONTINUE));
}

// Masks and remainders also make indices, which need no more turns.
static bool is_tested(const Node *value)
{
    for (; !node_is_statement(value->parent); value = value->parent) {
        const Node *user = value->parent;
        if (user->kind == NODE_SUBSCRIPT || user->kind == NODE_CALL)
            return false;
        if (operator_compares(user->op) || user->op == OP_NOT || user->type->kind == TYPE_BOOL)
            return true;
    }
    return value->parent->kind == NODE_IF || value->parent->kind == NODE_SWITCH;
}

void horizon_observe(Arena *arena, Horizon *innermost, const Node *node, Operator op, int64_t left,
                     int64_t right)
{
    bool repeats = op == OP_REM || op == OP_AND;
    if (!innermost || !(repeats ? is_tested(node) : operator_compares(op)) ||
        left != (int32_t)left || right != (int32_t)right || node_is_loop(node_statement(node)))
        return;
    for (Horizon *horizon = innermost; horizon; horizon = horizon->outer) {
        Sighting *first = g_hash_table_lookup(horizon->sightings, node);
        Sighting now = {horizon->turn, left, right};
        if (!first) {
            first = ARENA_NEW(arena, Sighting);
            *first = now;
            g_hash_table_insert(horizon->sightings, (void *)node, first);
        }
        if (first->turn == now.turn)
            continue;
        int64_t wanted = turn_of_change(op, *first, now) + TURNS_TO_SHOW;
        if (wanted <= MOST_OPEN_TURNS)
            horizon->wanted = MAX(horizon->wanted, (int)wanted);
        else if (steers_events(node))
            horizon->beyond = node;
        *first = now;
    }
}
