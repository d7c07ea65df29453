#include "passes/analysis/uniform_operators.h"

#include "passes/analysis/estimates.h"
#include "passes/analysis/roots.h"

int call_dimension(const Node *call)
{
    const Node *argument = call->kid_count == 1 ? node_skip_implicit(call->kids[0]) : NULL;
    bool is_known =
        argument && argument->kind == NODE_INTEGER && argument->value >= 0 && argument->value < 3;
    return is_known ? (int)argument->value : -1;
}

// The call to get_local_id() that this value always is, or NULL.
static const Node *local_id_in(const Node *value)
{
    value = node_skip_implicit(value);
    const Decl *variable = node_variable(value);
    if (variable && variable->definition && variable->definition->kids[0] &&
        !variable->is_assigned && !variable->is_address_taken)
        value = node_skip_implicit(variable->definition->kids[0]);
    if (value->kind == NODE_CAST)
        value = node_skip_implicit(value->kids[0]);
    return node_calls(value, "get_local_id") ? value : NULL;
}

// Whether `node` sets a local id against a literal that the required group size keeps it under.
static bool is_beyond_group(const Node *node)
{
    const Node *id = local_id_in(node->kids[0]), *limit = node_skip_implicit(node->kids[1]);
    int64_t sizes[3];
    return id && call_dimension(id) >= 0 && limit->kind == NODE_INTEGER &&
           (node->op == OP_LT || node->op == OP_GE || node->op == OP_DIV || node->op == OP_SHR) &&
           function_required_group_size(node_function(node), sizes) &&
           (node->op == OP_SHR ? INT64_C(1) << (limit->value & 31) : limit->value) >=
               sizes[call_dimension(id)];
}

static bool falls(const Node *value)
{
    Estimate estimate = node_estimate(value, 0);
    return estimate.spacing == SPACING_CONSTANT && estimate.stride < 0;
}

// Whether it is, or ever was, smaller for each work-item than for the one before.
static bool may_fall(const Node *operand)
{
    Decl *variable = node_variable(node_skip_implicit(operand));
    if (!variable || !variable->function)
        return falls(operand);
    FOR_EACH (const Node, source, variable_sources(variable)) {
        const Node *value =
            source->kind == NODE_INCREMENT ? NULL : source->kids[source->kid_count - 1];
        if (value && (source->op == OP_SUB || falls(value)))
            return true;
    }
    return false;
}

bool operator_may_cancel(const Node *node, bool both)
{
    if (node->op == OP_SUB || node->op == OP_XOR)
        return both;
    if (node->op == OP_ADD)
        return both && (may_fall(node->kids[0]) || may_fall(node->kids[1]));
    if (node->type->kind != TYPE_INTEGER)
        return false;
    const Node *operand = node_skip_implicit(node->kids[1]);
    if (operand->kind == NODE_INTEGER && local_id_in(node->kids[0]))
        return is_beyond_group(node);
    bool keeps_low_bits = operand->kind == NODE_INTEGER && (operand->value & 1);
    return node->op == OP_DIV || node->op == OP_SHR || (node->op == OP_AND && !keeps_low_bits);
}
