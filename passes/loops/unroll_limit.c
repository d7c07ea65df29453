// Counts the paths by which each variable depends on its value one iteration earlier, and finds the
// unrolling at which there are too many. An array or a buffer counts as one variable.
#include "passes/loops/unroll_limit.h"

#include "passes/analysis/control.h"
#include "passes/analysis/roots.h"

enum {
    MOST_PATHS = 1 << 18,
    INNER_ITERATIONS = 16, // a compiler may unroll an inner loop, too
    MOST_VISITS = 200000,
};

typedef struct {
    GHashTable *paths;   // by Decl; a function stands for its result
    GHashTable *holders; // by object
    int visits;
    bool is_past_limit;
} Counter;

static int count_paths(Counter *counter, const Node *node);

static int held(const Counter *counter, const Decl *holder)
{
    return MAX(GPOINTER_TO_INT(g_hash_table_lookup(counter->paths, holder)), 1);
}

static int hold(Counter *counter, const Decl *holder, int paths)
{
    counter->is_past_limit |= paths > MOST_PATHS;
    g_hash_table_insert(counter->paths, (void *)holder, GINT_TO_POINTER(paths));
    return paths;
}

// The assignment may be skipped, or be to another element.
static int may_hold(Counter *counter, const Decl *holder, int paths)
{
    return hold(counter, holder, MAX(paths, held(counter, holder)));
}

static const Decl *holder_of(Counter *counter, const Node *object)
{
    if (!g_hash_table_contains(counter->holders, object)) {
        GPtrArray *roots = object_roots(object).decls;
        g_hash_table_insert(counter->holders, (void *)object, roots->len ? roots->pdata[0] : NULL);
    }
    return g_hash_table_lookup(counter->holders, object);
}

static int sum_kids(Counter *counter, const Node *node)
{
    int sum = 0;
    FOR_EACH_KID (kid, node) {
        int paths = count_paths(counter, kid);
        sum = MIN(sum + paths, MOST_PATHS + 1);
    }
    return sum;
}

static int count_call(Counter *counter, const Node *call)
{
    const Node *body = call->decl ? function_body(call->decl) : NULL;
    if (!body) // a rotation is two shifts
        return sum_kids(counter, call) * (node_calls(call, "rotate") ? 2 : 1);
    FOR_EACH (const Decl, parameter, call->decl->parameters) {
        if ((int)parameter_index >= call->kid_count)
            break;
        int paths = count_paths(counter, call->kids[parameter_index]);
        (parameter->type->kind == TYPE_POINTER ? may_hold : hold)(counter, parameter, paths);
    }
    hold(counter, call->decl, 0);
    count_paths(counter, body);
    return held(counter, call->decl);
}

static void count_iteration(Counter *counter, const Node *loop)
{
    FOR_EACH_KID (part, loop) {
        if (part->position != LOOP_INIT)
            count_paths(counter, part);
    }
}

static int count_paths(Counter *counter, const Node *node)
{
    counter->is_past_limit |= ++counter->visits > MOST_VISITS;
    if (counter->is_past_limit)
        return 0;
    if (node->kind == NODE_CALL)
        return count_call(counter, node);
    if (node_is_loop(node)) {
        for (int iteration = loop_is_wrapper(node) ? 1 : INNER_ITERATIONS; iteration > 0;
             iteration--)
            count_iteration(counter, node);
        return 0;
    }
    if (node->kind == NODE_ASSIGN) {
        int paths = node->op ? sum_kids(counter, node) : count_paths(counter, node->kids[1]);
        return may_hold(counter, holder_of(counter, node->kids[0]), paths);
    }
    int sum = sum_kids(counter, node);
    if (node->kind == NODE_DEFINE)
        return hold(counter, node->decl, sum);
    if (node->kind == NODE_RETURN)
        return may_hold(counter, node_function(node), sum);
    // The chain ends at a load's address, and at a comparison.
    if (node_is_object(node) && node->kind != NODE_PAREN && node->kind != NODE_COMPOUND)
        return held(counter, holder_of(counter, node));
    return node->kind == NODE_BINARY && node->op >= OP_LT && node->op <= OP_NE ? 0 : sum;
}

int unroll_limit(const Node *loop, int most)
{
    g_autoptr(GHashTable) paths = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) holders = g_hash_table_new(NULL, NULL);
    Counter counter = {.paths = paths, .holders = holders};
    for (int iterations = 0; iterations < most; iterations++) {
        count_iteration(&counter, loop);
        if (counter.is_past_limit)
            return MAX(iterations, 1);
    }
    return most;
}
