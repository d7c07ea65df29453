// Constant expressions as this configuration has them.
#include "passes/analysis/estimates.h"

#include "passes/values/arithmetic.h"

bool variable_likely_value(Decl *variable, int64_t *value)
{
    static const char key;
    const Node *initial = variable->definition ? variable->definition->kids[0] : NULL;
    if (variable->has_value || !initial || variable->is_assigned || variable->is_address_taken) {
        *value = variable->value;
        return variable->has_value;
    }
    Unit *unit = initial->span.source->unit;
    void *known;
    if (!g_hash_table_lookup_extended(unit_cache(unit, &key), variable, NULL, &known)) {
        g_hash_table_insert(unit_cache(unit, &key), variable, NULL); // int x = x;
        known =
            node_likely_value(initial, value) ? (void *)linear_constant(unit->arena, *value) : NULL;
        g_hash_table_insert(unit_cache(unit, &key), variable, known);
    }
    return linear_is_constant(known, value);
}

static bool fold_node(const Node *node, int64_t *value)
{
    int64_t left, right;
    switch (node->kind) {
    case NODE_INTEGER:
    case NODE_SIZEOF:
        *value = node->value;
        return true;
    case NODE_VARIABLE:
        return variable_likely_value(node->decl, value);
    case NODE_PAREN:
    case NODE_LOAD:
    case NODE_CONVERT:
    case NODE_CAST:
        return node_likely_value(node->kids[0], &left) &&
               (*value = integer_convert(left, node->type), true);
    case NODE_UNARY:
        return node->op == OP_NEGATE && node_likely_value(node->kids[0], &right) &&
               integer_fold(OP_SUB, node->type, 0, right, value);
    case NODE_BINARY:
        return node_likely_value(node->kids[1], &right) &&
               node_likely_value(node->kids[0], &left) &&
               integer_fold(node->op, node->kids[0]->type, left, right, value);
    default:
        return false;
    }
}

bool node_likely_value(const Node *node, int64_t *value)
{
    return node->type->kind == TYPE_INTEGER && fold_node(node, value) &&
           ABS(*value / 2) <= INT32_MAX;
}
