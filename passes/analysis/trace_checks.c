// Bounds checks in a loop's body. One that goes the same way for a number of iterations that is
// known on entry is traced as a further limit, so that what it guards is certain for those
// iterations.
#include "passes/analysis/tracer.h"

enum { CONDITION, THEN, ELSE, CHECK_LIMIT = 6 };

// Whether it is comparisons that can be made ahead of time, which all hold or all fail for `arm`.
static bool can_be_limits(Arena *arena, const Node *check, int arm)
{
    const Node *condition = check->kids[CONDITION];
    GPtrArray *tests = condition_tests(arena, condition);
    FOR_EACH (const Node, test, tests) {
        if (!test_can_be_limit(test, arm == ELSE))
            return false;
    }
    return (arm == THEN || tests->len == 1) && node_is_pure(condition) && !node_may_trap(condition);
}

static bool ends_in_jump(const Node *arm)
{
    while (arm->kind == NODE_BLOCK && arm->kid_count)
        arm = arm->kids[arm->kid_count - 1];
    return arm->kind == NODE_BREAK || arm->kind == NODE_CONTINUE || arm->kind == NODE_RETURN ||
           arm->kind == NODE_GOTO;
}

static void try_arm(Arena *arena, GHashTable *checks, const Node *check, int arm)
{
    if (arm == THEN && !can_be_limits(arena, check, arm))
        arm = ELSE;
    if (arm <= ELSE && can_be_limits(arena, check, arm))
        g_hash_table_insert(checks, (void *)check, GINT_TO_POINTER(arm));
    else
        g_hash_table_remove(checks, check);
}

bool trace_check(Tracer *tracer, const Node *node, const Linear **value)
{
    int arm = tracer->checks ? GPOINTER_TO_INT(g_hash_table_lookup(tracer->checks, node)) : 0;
    // Inner loops count as arms.
    if (!arm || tracer->arms || !tracer_is_certain(tracer))
        return false;
    FOR_EACH (const Node, test, condition_tests(tracer->arena, node->kids[CONDITION])) {
        Limit *limit = trace_test(tracer, test, arm == ELSE);
        limit->check = node;
        g_ptr_array_add(tracer->limits, limit);
    }
    *value = trace_arm(tracer, node->kids[arm]);
    return true;
}

// The check that this test is a part of, or NULL.
static const Node *check_of(GHashTable *checks, const Node *test)
{
    for (; test->parent; test = test->parent)
        if (test->position == CONDITION && g_hash_table_contains(checks, test->parent))
            return test->parent;
    return NULL;
}

Trace *trace_loop_within_bounds(Arena *arena, const Node *loop)
{
    GHashTable *checks = arena_pointer_map(arena);
    FOR_EACH_NODE (node, loop->kids[LOOP_BODY]) {
        if ((node->kind == NODE_IF || node->kind == NODE_CHOICE) && loop->kind != NODE_DO &&
            g_hash_table_size(checks) < CHECK_LIMIT)
            try_arm(arena, checks, node, ends_in_jump(node->kids[THEN]) ? ELSE : THEN);
    }
    // Only a traced iteration shows which way a comparison moves, so a wrong guess is tried again.
    while (g_hash_table_size(checks)) {
        Trace *trace = trace_checked_loop(arena, loop, checks);
        if (!trace->exit) {
            const GPtrArray *limits = trace->limits;
            bool has_check = limits->len && ((const Limit *)limits->pdata[limits->len - 1])->check;
            return has_check && !trace->obstacle ? trace : NULL;
        }
        const Node *wrong = check_of(checks, trace->exit);
        if (!wrong)
            break;
        try_arm(arena, checks, wrong, GPOINTER_TO_INT(g_hash_table_lookup(checks, wrong)) + 1);
    }
    return NULL;
}
