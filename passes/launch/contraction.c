// NVIDIA's compiler fuses a product into a sum wherever it sees the two meet, even through memory.
// Whether it sees that depends on aliasing and on how many uses the product has, and a variant may
// change both. A sum whose own operand is a product is fused from the start, and so is safe.
#include "passes/analysis/control.h"
#include "passes/analysis/folding.h"
#include "passes/analysis/roots.h"
#include "passes/launch/writer.h"

typedef struct {
    const Lanes *lanes;
    const Node *sum;
    GHashTable *visited;
    bool has_product, through_memory;
    Spread spread; // that all of the products have
} Flow;

// A sum that runs for as long as an argument says meets its first value only through a variable of
// the loop's, which is no product.
static bool is_running_sum(const Node *sum, const Node *store)
{
    const Node *loop = node_repeater(sum);
    if (sum->kind != NODE_ASSIGN || !loop || node_holds(loop, store) || !loop->kids[LOOP_CONDITION])
        return false;
    FOR_EACH_NODE (node, loop->kids[LOOP_CONDITION]) {
        if (node->kind == NODE_VARIABLE && node->decl->kind == DECL_PARAMETER)
            return true;
    }
    return false;
}

static void follow(Flow *flow, const Node *value, bool through_memory);

static void follow_object(Flow *flow, const Node *object, bool through_memory)
{
    Decl *variable = node_container(object);
    FOR_EACH_NODE (change, function_body(node_function(object))) {
        if ((change->kind != NODE_ASSIGN && change->kind != NODE_DEFINE) ||
            changed_variable(change) != variable || is_running_sum(flow->sum, change))
            continue;
        bool is_earlier = !node_holds(change, object) && change->span.begin <= object->span.begin;
        if (!is_earlier && !(node_repeater(change) && node_repeater(object)))
            continue;
        if (variable)
            follow(flow, change, through_memory);
        else if (roots_shared(object_roots(change->kids[0]), object_roots(object)) ||
                 object_roots(change->kids[0]).is_unknown || object_roots(object).is_unknown)
            follow(flow, change, true);
    }
}

static void follow(Flow *flow, const Node *value, bool through_memory)
{
    bool computes = value->kind == NODE_BINARY || value->kind == NODE_ASSIGN;
    // The low bit of a node's address is free to tell its two visits apart.
    if (!g_hash_table_add(flow->visited, (char *)value + through_memory))
        return;
    if (computes && (value->op == OP_MUL || value->op == OP_DIV) && type_is_real(value->type)) {
        flow->has_product = true;
        flow->through_memory |= through_memory;
        flow->spread &= node_spread(flow->lanes, value);
    } else if (value->kind == NODE_LOAD) {
        follow_object(flow, value->kids[0], through_memory);
    } else if (value->kind == NODE_CALL && !value->decl->is_builtin) {
        FOR_EACH_NODE (node, function_body(value->decl)) {
            if (node->kind == NODE_RETURN)
                follow(flow, node, through_memory);
        }
    } else if (computes && (value->op == OP_NONE || value->op == OP_COMMA)) {
        follow(flow, value->kids[1], through_memory);
    } else if (!computes && value->kind != NODE_CALL) {
        FOR_EACH_KID (kid, value) {
            if (type_is_real(kid->type) || kid->kind == NODE_LIST || kid->type->kind == TYPE_RECORD)
                follow(flow, kid, through_memory);
        }
    }
}

static bool sum_may_change(const Lanes *lanes, const Node *sum, bool is_in_kernel)
{
    int products = 0;
    Spread spread = 0, shared = SPREAD_ALL;
    if (sum_has_own_product(sum))
        return false;
    FOR_EACH_KID (operand, sum) {
        g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
        Flow flow = {lanes, sum, visited, .spread = SPREAD_ALL};
        (node_is_object(operand) ? follow_object : follow)(&flow, operand, false);
        if (flow.through_memory)
            return true;
        products += flow.has_product;
        shared &= flow.spread;
        spread |= node_spread(lanes, operand);
    }
    return is_in_kernel && lanes->merged && (products > 1 || (products && spread & ~shared));
}

bool lanes_may_round_anew(const Lanes *lanes)
{
    FOR_EACH (Decl, function, lanes->survey->functions) {
        FOR_EACH_NODE (node, function_body(function)) {
            if (product_may_fold(node) ||
                ((node->op == OP_ADD || node->op == OP_SUB) && type_is_real(node->type) &&
                 sum_may_change(lanes, node, function == lanes->survey->kernel)))
                return true;
        }
    }
    return false;
}
