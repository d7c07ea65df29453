#include "passes/paths/iteration_budget.h"

#include "passes/analysis/control.h"
#include "passes/analysis/copies.h"

enum { ITERATIONS_TO_SHOW = 2 }; // the one that changes, and one that meets what it left behind

// A node's first operands in an iteration.
typedef struct {
    int iteration;
    int64_t left, right;
} Sighting;

IterationBudget *iteration_budget_new(Arena *arena, IterationBudget *outer)
{
    IterationBudget *budget = ARENA_NEW(arena, IterationBudget);
    *budget = (IterationBudget){outer, 0, FEWEST_OPEN_ITERATIONS, NULL, arena_pointer_map(arena)};
    return budget;
}

// The iteration by which the operator has shown all its results, or 0.
static int64_t iteration_of_change(Operator op, Sighting before, Sighting now)
{
    bool compares = operator_compares(op);
    int64_t gap = now.left - now.right, step = gap - (before.left - before.right);
    int64_t iterations = now.iteration - before.iteration;
    if (step == 0 || (compares ? gap != 0 && (gap < 0) == (step < 0) : now.right != before.right))
        return 0;
    if (compares)
        return now.iteration + (ABS(gap) * iterations + ABS(step) - 1) / ABS(step);
    return ABS(now.right) * iterations / ABS(step);
}

// Whether it is part of the condition of a branch that has events, or that leaves the iteration.
static bool steers_events(const Node *test)
{
    const Node *branch = node_statement(test);
    if (branch->kind == NODE_CASE)
        while (branch->kind != NODE_SWITCH)
            branch = branch->parent;
    return (branch->kind == NODE_IF || branch->kind == NODE_SWITCH) &&
           ((node_async_parts(branch) & HAS_EVENT) || (node_jumps(branch) & JUMP_CONTINUE));
}

// Masks and remainders also make indices, which need no more iterations.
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

void iteration_budget_observe(Arena *arena, IterationBudget *innermost, const Node *node,
                              Operator op, int64_t left, int64_t right)
{
    bool repeats = op == OP_REM || op == OP_AND;
    if (!innermost || !(repeats ? is_tested(node) : operator_compares(op)) ||
        left != (int32_t)left || right != (int32_t)right || node_is_loop(node_statement(node)))
        return;
    for (IterationBudget *budget = innermost; budget; budget = budget->outer) {
        Sighting *first = g_hash_table_lookup(budget->sightings, node);
        Sighting now = {budget->iteration, left, right};
        if (!first) {
            first = ARENA_NEW(arena, Sighting);
            *first = now;
            g_hash_table_insert(budget->sightings, (void *)node, first);
        }
        if (first->iteration == now.iteration)
            continue;
        int64_t wanted = iteration_of_change(op, *first, now) + ITERATIONS_TO_SHOW;
        if (wanted <= MOST_OPEN_ITERATIONS)
            budget->wanted = MAX(budget->wanted, (int)wanted);
        else if (steers_events(node))
            budget->beyond = node;
        *first = now;
    }
}
