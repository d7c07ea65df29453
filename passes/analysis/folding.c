#include "passes/analysis/folding.h"

#include "passes/analysis/effects.h"
#include "passes/analysis/roots.h"

#include <string.h>

// What a compiler knows of a value. An operation's result has the later kind of its operands'.
typedef enum { CONSTANT = 1, NEWLY_CONSTANT, COMPUTED, LOADED } Knowledge;

static Knowledge knowledge_of(const Node *value);

// The low bits of an index become constants, be they taken by a mask or as `i - i / 4 * 4`.
static Knowledge combine(Operator op, Knowledge left, Knowledge right)
{
    bool splits = op == OP_AND || op == OP_REM || op == OP_DIV || op == OP_SHR;
    bool cancels = op == OP_SUB && right == NEWLY_CONSTANT;
    if ((splits || cancels) && MIN(left, right) <= NEWLY_CONSTANT && MAX(left, right) == COMPUTED)
        return NEWLY_CONSTANT;
    return MAX(left, right);
}

static Operator integer_operator(const Node *node)
{
    return node->type->kind == TYPE_INTEGER ? node->op : OP_NONE;
}

// For a value that is one or the other. `known` is 0 at first.
static Knowledge either(Knowledge known, Knowledge other)
{
    if (!known)
        return other;
    return MAX(known, other) == CONSTANT || known == NEWLY_CONSTANT || other == NEWLY_CONSTANT
               ? NEWLY_CONSTANT
               : MAX(known, other);
}

static Knowledge study_variable(Decl *variable)
{
    Knowledge known = 0;
    guint index;
    if (variable->kind == DECL_PARAMETER && variable->function &&
        g_ptr_array_find(variable->function->parameters, variable, &index)) {
        FOR_EACH (const Node, call, function_calls_to(variable->function))
            known = either(known,
                           (int)index < call->kid_count ? knowledge_of(call->kids[index]) : LOADED);
        known = known ? known : COMPUTED;
    }
    FOR_EACH (const Node, source, variable_sources(variable)) {
        const Node *value = source->kids[source->kind == NODE_ASSIGN];
        if (source->kind == NODE_INCREMENT)
            known = either(known, CONSTANT);
        else if (value && source->op != OP_NONE && known)
            known =
                combine(integer_operator(source), MAX(known, NEWLY_CONSTANT), knowledge_of(value));
        else if (value)
            known = either(known, knowledge_of(value));
    }
    return known ? known : variable->function ? LOADED : CONSTANT;
}

static Knowledge study_result(Decl *function)
{
    Knowledge known = 0;
    FOR_EACH_NODE (node, function_body(function)) {
        if (node->kind == NODE_RETURN && node->kid_count && node->kids[0])
            known = either(known, knowledge_of(node->kids[0]));
    }
    return known ? known : LOADED;
}

static Knowledge remembered(Decl *decl, Knowledge (*study)(Decl *))
{
    static const char owner;
    GHashTable *cache = unit_cache(decl->span.source->unit, &owner);
    if (!g_hash_table_contains(cache, decl)) {
        g_hash_table_insert(cache, decl, GINT_TO_POINTER(NEWLY_CONSTANT)); // as in `sign = -sign`
        g_hash_table_insert(cache, decl, GINT_TO_POINTER(study(decl)));
    }
    return GPOINTER_TO_INT(g_hash_table_lookup(cache, decl));
}

// Made of literals alone. Zero is left out: a product with it is exact, and sums start from it.
static bool is_nonzero_constant(const Node *value)
{
    bool is_nonzero = false;
    FOR_EACH_NODE (node, (Node *)value) {
        if (node->kind == NODE_VARIABLE || node->kind == NODE_CALL)
            return false;
        is_nonzero |=
            node->kind == NODE_FLOAT ? node->real != 0 : node->kind == NODE_INTEGER && node->value;
    }
    return is_nonzero;
}

// The arrays and buffers that a function puts float constants in, where a compiler may find them.
static Roots constant_holders(Decl *function)
{
    static const char owner;
    Unit *unit = function->span.source->unit;
    GHashTable *cache = unit_cache(unit, &owner);
    Roots holders = {.decls = g_hash_table_lookup(cache, function)};
    if (holders.decls)
        return holders;
    holders.decls = arena_list(unit->arena);
    g_hash_table_insert(cache, function, holders.decls);
    FOR_EACH_NODE (node, function_body(function)) {
        if (node->kind == NODE_DEFINE && node->decl->type->kind == TYPE_ARRAY && node->kids[0] &&
            is_nonzero_constant(node->kids[0]))
            g_ptr_array_add(holders.decls, node->decl);
        else if (node->kind == NODE_ASSIGN && node->op == OP_NONE && type_is_real(node->type) &&
                 !node_variable(node->kids[0]) && is_nonzero_constant(node->kids[1]))
            g_ptr_array_extend(holders.decls, object_roots(node->kids[0]).decls, NULL, NULL);
    }
    return holders;
}

// Whether a store reaches this load depends on what is known of aliasing, which a rewrite changes.
static bool may_load_constant(const Node *value)
{
    if (value->kind != NODE_LOAD || !type_is_real(value->type) || node_container(value->kids[0]))
        return false;
    Roots roots = {.decls = object_roots(value->kids[0]).decls};
    return roots_shared(roots, constant_holders(node_function(value)));
}

static Knowledge knowledge_of_array(Decl *array)
{
    return array->type->element->is_const || !array->function ||
                   g_ptr_array_find(constant_holders(array->function).decls, array, NULL)
               ? CONSTANT
               : LOADED;
}

static Knowledge knowledge_of(const Node *value)
{
    if (may_load_constant(value))
        return NEWLY_CONSTANT;
    if (value->kind == NODE_VARIABLE && value->type->kind == TYPE_ARRAY)
        return knowledge_of_array(value->decl);
    if (value->kind == NODE_VARIABLE)
        return value->type->kind == TYPE_POINTER ? LOADED : remembered(value->decl, study_variable);
    if (value->kind == NODE_CALL && !value->decl->is_builtin)
        return remembered(value->decl, study_result);
    if (builtin_kind(value) == BUILTIN_WORK_ITEM)
        return strstr(value->decl->name, "local") ? NEWLY_CONSTANT : COMPUTED;
    if (value->kind == NODE_BINARY)
        return combine(integer_operator(value), knowledge_of(value->kids[0]),
                       knowledge_of(value->kids[1]));
    Knowledge known = CONSTANT, least = LOADED;
    FOR_EACH_KID (kid, value) {
        Knowledge operand = knowledge_of(kid);
        least = kid->position ? MIN(least, operand) : least;
        known = MAX(known, operand);
    }
    bool picks_constant = value->kind == NODE_CHOICE && least <= NEWLY_CONSTANT &&
                          known > NEWLY_CONSTANT && knowledge_of(value->kids[0]) == NEWLY_CONSTANT;
    return picks_constant ? NEWLY_CONSTANT : known;
}

static bool may_be_product(const Node *value, int depth)
{
    value = node_skip_implicit(value);
    Decl *variable = node_variable(value);
    if (value->op == OP_MUL || !depth || (value->kind == NODE_CALL && !value->decl->is_builtin))
        return true;
    if (variable) {
        FOR_EACH (const Node, source, variable_sources(variable)) {
            const Node *given = source->kids[source->kind == NODE_ASSIGN];
            if (source->op == OP_MUL ||
                (source->op == OP_NONE && given && may_be_product(given, depth - 1)))
                return true;
        }
    } else if (value->kind == NODE_UNARY || value->kind == NODE_CHOICE ||
               value->kind == NODE_CAST) {
        FOR_EACH_KID (kid, value) {
            if (kid->type->kind != TYPE_INTEGER && may_be_product(kid, depth))
                return true;
        }
    }
    return false;
}

bool product_may_fold(const Node *node)
{
    enum { COPY_LIMIT = 3 };
    if (node->kind != NODE_BINARY || node->op != OP_MUL || !type_is_real(node->type))
        return false;
    const Node *operand = node;
    while (operand->parent->kind == NODE_PAREN || operand->parent->kind == NODE_UNARY)
        operand = operand->parent;
    const Node *sum = operand->parent;
    if (sum->op != OP_ADD && sum->op != OP_SUB)
        return false;
    Knowledge left = knowledge_of(node->kids[0]), right = knowledge_of(node->kids[1]);
    return (left == NEWLY_CONSTANT || right == NEWLY_CONSTANT) &&
           (MAX(left, right) == NEWLY_CONSTANT ||
            may_be_product(sum->kids[!operand->position], COPY_LIMIT));
}

static bool may_be_unit(const Node *factor)
{
    if (knowledge_of(factor) != CONSTANT)
        return false;
    while (factor->kind == NODE_PAREN || factor->kind == NODE_CONVERT ||
           factor->kind == NODE_CAST || factor->op == OP_NEGATE)
        factor = factor->kids[0];
    return factor->kind == NODE_FLOAT ? factor->real == 1
                                      : factor->kind != NODE_INTEGER || factor->value == 1;
}

bool sum_has_own_product(const Node *sum)
{
    FOR_EACH_KID (operand, sum) {
        const Node *product = node_skip_parens(operand);
        if (product->kind == NODE_BINARY && product->op == OP_MUL && type_is_real(product->type) &&
            knowledge_of(product) != CONSTANT && !may_be_unit(product->kids[0]) &&
            !may_be_unit(product->kids[1]))
            return true;
    }
    return false;
}
