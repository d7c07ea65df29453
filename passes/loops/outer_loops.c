// Compilers take the tests of a short inner loop out of the loops around it, but not once it has a
// fast path. So its test of length is made outside those loops too, which are copied.
#include "passes/analysis/control.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/estimates.h"
#include "passes/loops/sites.h"

static bool is_same_throughout(const Node *value, const Node *outer)
{
    FOR_EACH_NODE (node, (Node *)value) {
        const Decl *variable = node->kind == NODE_VARIABLE ? node->decl : NULL;
        if (node->kind == NODE_SIZEOF ||
            (variable && (variable->is_assigned || variable->is_address_taken ||
                          (variable->definition && node_holds(outer, variable->definition)))))
            return false;
    }
    return true;
}

static bool can_copy_around(const Pass *pass, const Node *outer, const Node *loop)
{
    enum { SIZE_LIMIT = 400 };
    if (outer->size > SIZE_LIMIT || outer->has_hint ||
        (node_jumps(outer) & (JUMP_IN | JUMP_GOTO)) || effects_obstacle(outer) ||
        fast_path_obstacle(pass, outer, outer) || span_has_directive(outer->span))
        return false;
    FOR_EACH_NODE (node, (Node *)outer) {
        if (node_is_loop(node) && !node_holds(node, loop) && !node_holds(loop, node))
            return false;
    }
    return true;
}

Node *outermost_with_bound(const Pass *pass, const AccessPlan *plan, const Node *previous,
                           const Node **bound)
{
    const Node *loop = plan->trace->counter->node;
    const Limit *limit = trace_main_limit(plan->trace);
    const Decl *index =
        limit && limit->low_node ? node_variable(node_skip_implicit(limit->low_node)) : NULL;
    const Node *init = loop->kids[LOOP_INIT],
               *first = init && init->kid_count ? init->kids[0] : NULL;
    int64_t number;
    bool starts_low =
        index && first && first->kid_count && first->kids[first->kid_count - 1] &&
        (first->kind == NODE_DEFINE ? first->decl : node_variable(first->kids[0])) == index &&
        node_likely_value(first->kids[first->kid_count - 1], &number) && number >= 0;
    *bound = starts_low ? limit->high_node : NULL;
    if (!*bound || loop->has_hint || !node_is_exact(loop) || !node_is_exact(*bound) ||
        !node_is_pure(*bound) || node_may_trap(*bound) || node_likely_value(*bound, &number))
        return NULL;
    Node *outermost = NULL;
    for (Node *outer = node_repeater(loop);
         outer && !node_holds(outer, previous) && is_same_throughout(*bound, outer) &&
         can_copy_around(pass, outer, loop);
         outer = node_repeater(outer))
        outermost = outer;
    return outermost;
}
