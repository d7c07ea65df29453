#include "passes/rules/one_group.h"

#include "passes/analysis/estimates.h"

enum { WHOLE = -1 };

// The outermost node that stands for the same value.
static const Node *as_used(const Node *value)
{
    for (;; value = value->parent) {
        NodeKind kind = value->parent->kind;
        if (kind != NODE_PAREN && kind != NODE_LOAD && kind != NODE_CONVERT && kind != NODE_CAST &&
            kind != NODE_COMPOUND)
            return value;
    }
}

static bool is_compared(const Node *value)
{
    const Node *user = as_used(value)->parent;
    return user->kind == NODE_BINARY && operator_compares(user->op);
}

static bool may_hold_lane(const Node *swizzle, int lane)
{
    if (swizzle->type->kind == TYPE_VECTOR || swizzle->kid_count > 1 || !node_is_exact(swizzle))
        return true;
    char name = swizzle->span.source->text[swizzle->span.end - 1];
    return name == "xyzw"[lane] || name == "rgba"[lane] || name == '0' + lane;
}

static bool variable_is_only_compared(const Decl *variable, int lane)
{
    FOR_EACH_NODE (use, function_body(variable->function)) {
        if (use->kind != NODE_VARIABLE || use->decl != variable)
            continue;
        const Node *user = as_used(use)->parent;
        bool is_lane = lane != WHOLE && user->kind == NODE_LANES;
        if (is_lane ? may_hold_lane(user, lane) && !is_compared(user) : !is_compared(use))
            return false;
    }
    return true;
}

static bool id_is_only_compared(const Node *call)
{
    const Node *value = as_used(call), *list = value->parent;
    bool is_lane = list->kind == NODE_LIST && list->type->kind == TYPE_VECTOR &&
                   list->kid_count == list->type->count && list->kid_count <= 4;
    const Node *user = is_lane ? as_used(list)->parent : value->parent;
    return user->kind == NODE_DEFINE
               ? variable_is_only_compared(user->decl, is_lane ? value->position : WHOLE)
               : is_compared(call);
}

bool has_one_group_a_row(Decl *kernel, Shape shape)
{
    bool asks_column = false, asks_row = false;
    FOR_EACH_NODE (node, function_body(kernel)) {
        int64_t dimension;
        if (!node_calls(node, "get_global_id") && !node_calls(node, "get_group_id"))
            continue;
        if (!node_likely_value(node->kids[0], &dimension) || dimension < 0 || dimension > 2)
            return false;
        if (shape.size[dimension] > 1 && !id_is_only_compared(node))
            return false;
        asks_column |= shape.size[dimension] > 1;
        asks_row |= shape.size[dimension] == 1;
    }
    return asks_column && asks_row;
}
