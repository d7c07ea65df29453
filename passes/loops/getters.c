#include "passes/loops/getters.h"

#include "passes/analysis/effects.h"
#include "passes/config/dependencies.h"
#include "passes/config/macros.h"
#include "passes/edit/names.h"

enum { SIZE_LIMIT = 400 }; // nodes, with each variable spelled out

// One value that a getter computes: a variable's next, or at last its result.
typedef struct {
    const Decl *variable; // NULL for the result
    const Type *type;
    Operator op; // of a compound assignment
    Node *operand;
} Step;

static bool add_step(GPtrArray *steps, const Decl *variable, const Type *type, Operator op,
                     Node *operand)
{
    if (!operand ||
        !(type_is_scalar(type) || type->kind == TYPE_FLOAT || type->kind == TYPE_VECTOR) ||
        type->is_volatile || operand->kind == NODE_LIST)
        return false;
    Step *step = ARENA_NEW(operand->span.source->unit->arena, Step);
    *step = (Step){variable, type, op, operand};
    g_ptr_array_add(steps, step);
    return true;
}

static bool add_steps(GPtrArray *steps, const Decl *getter, Node *node)
{
    if (steps->len && !((const Step *)steps->pdata[steps->len - 1])->variable)
        return false;
    switch (node->kind) {
    case NODE_BLOCK:
    case NODE_DECLARATION:
    case NODE_EXPRESSION:
        FOR_EACH_KID (kid, node)
            if (!add_steps(steps, getter, kid))
                return false;
        return true;
    case NODE_DEFINE:
        return add_step(steps, node->decl, node->decl->type, OP_NONE, node->kids[0]);
    case NODE_ASSIGN:
        return node->kids[0]->kind == NODE_VARIABLE && node->kids[0]->decl->function == getter &&
               add_step(steps, node->kids[0]->decl, node->kids[0]->type, node->op, node->kids[1]);
    default:
        return node->kind == NODE_RETURN &&
               add_step(steps, NULL, getter->type, OP_NONE, node->kids[0]);
    }
}

// Whether each step is made of the getter's own variables, in text that can be copied.
static bool is_self_contained(const GPtrArray *steps, const Decl *getter)
{
    g_autoptr(GHashTable) sizes = g_hash_table_new(NULL, NULL);
    FOR_EACH (Decl, parameter, getter->parameters) {
        if (!type_is_scalar(parameter->type))
            return false;
        g_hash_table_insert(sizes, parameter, GINT_TO_POINTER(1));
    }
    FOR_EACH (const Step, step, steps) {
        int size =
            step->operand->size +
            (step->op == OP_NONE ? 0 : GPOINTER_TO_INT(g_hash_table_lookup(sizes, step->variable)));
        FOR_EACH_NODE (node, step->operand) {
            // The operand of sizeof is not in the tree, and a variable is replaced by a mere value.
            if (node->kind == NODE_SIZEOF || !node_is_exact(node) ||
                (node->kind == NODE_CALL && builtin_kind(node) != BUILTIN_PURE) ||
                (node->kind == NODE_VARIABLE &&
                 (node->decl->is_address_taken || !g_hash_table_contains(sizes, node->decl))))
                return false;
            size += node->kind == NODE_VARIABLE
                        ? GPOINTER_TO_INT(g_hash_table_lookup(sizes, node->decl)) - 1
                        : 0;
        }
        if (size > SIZE_LIMIT || !node_is_pure(step->operand))
            return false;
        g_hash_table_insert(sizes, (void *)step->variable, GINT_TO_POINTER(size));
    }
    return true;
}

// A product could be fused with a sum that it now meets, or fall under another pragma.
static bool may_contract_otherwise(const GPtrArray *steps, Node *body)
{
    bool has_product = false, keeps_real = false;
    FOR_EACH_NODE (node, body)
        has_product |= node->op == OP_MUL && type_is_real(node->type);
    FOR_EACH (const Step, step, steps)
        keeps_real |= type_is_real(step->type);
    Unit *unit = body->span.source->unit;
    return has_product &&
           (keeps_real || unit_mentions(unit, "FP_CONTRACT") || unit_mentions(unit, "clang fp"));
}

// Of Step; NULL if the function is no getter.
static const GPtrArray *steps_of(Decl *function)
{
    static const char owner;
    Node *body = function->is_builtin ? NULL : function_body(function);
    if (!body || body->size > SIZE_LIMIT || span_has_directive(body->span))
        return NULL;
    Unit *unit = body->span.source->unit;
    void *known;
    if (g_hash_table_lookup_extended(unit_cache(unit, &owner), function, NULL, &known))
        return known;
    GPtrArray *steps = arena_list(unit->arena);
    if (!add_steps(steps, function, body) || !steps->len ||
        ((const Step *)steps->pdata[steps->len - 1])->variable ||
        !is_self_contained(steps, function) || may_contract_otherwise(steps, body))
        steps = NULL;
    g_hash_table_insert(unit_cache(unit, &owner), function, steps);
    return steps;
}

static bool is_defined_later(const Node *call)
{
    Span getter = call->decl->span;
    return getter.source == call->span.source
               ? getter.begin > call->span.begin
               : macros_time(getter.source, getter.begin) >
                     macros_time(call->span.source, call->span.begin);
}

// Whether a word of the getter could name something else in the caller, or nothing yet.
static bool may_be_captured(const Node *call)
{
    Decl *getter = call->decl;
    Unit *unit = getter->span.source->unit;
    FOR_EACH_TOKEN (token, getter->span) {
        if (token->kind != TOKEN_WORD || !token_is_code(token) ||
            function_declares(getter, token->text))
            continue;
        bool is_declared = !token_is(token, getter->name) && unit_declarations(unit, token->text);
        if (function_declares(node_function(call), token->text) ||
            word_counts_places(token->text) || (is_declared && is_defined_later(call)) ||
            (token->begin >= function_body(getter)->span.begin && macro_events(unit, token->text)))
            return true;
    }
    return false;
}

const Node *getter_value(const Node *call)
{
    bool is_getter = call->kind == NODE_CALL && steps_of(call->decl) && node_is_pure(call) &&
                     (int)call->decl->parameters->len == call->kid_count && !may_be_captured(call);
    return is_getter ? function_body(call->decl) : NULL;
}

static char *converted(Arena *arena, const Type *type, const char *operand)
{
    return arena_printf(arena, "((%s)%s)", type_unqualified(arena, type), operand);
}

// Puts its value for each use of a variable, and returns the result.
static char *spell_steps(Speller *caller, const Node *call, Speller *getter)
{
    Arena *arena = caller->unit->arena;
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    FOR_EACH (Decl, parameter, call->decl->parameters)
        g_hash_table_insert(
            values, parameter,
            converted(arena, parameter->type, spell_operand(caller, call->kids[parameter_index])));
    FOR_EACH (const Step, step, steps_of(call->decl)) {
        FOR_EACH_NODE (node, step->operand)
            if (node->kind == NODE_VARIABLE)
                g_hash_table_insert(getter->replaced, node,
                                    g_hash_table_lookup(values, node->decl));
        const char *text = spell_operand(getter, step->operand);
        if (step->op != OP_NONE)
            text = arena_printf(arena, "(%s %s %s)",
                                (const char *)g_hash_table_lookup(values, step->variable),
                                operator_text(step->op), text);
        g_hash_table_insert(values, (void *)step->variable, converted(arena, step->type, text));
    }
    return g_hash_table_lookup(values, NULL);
}

Speller *getter_speller(Speller *caller, const Node *call)
{
    Speller *getter = ARENA_NEW(caller->unit->arena, Speller);
    *getter = speller_new(caller->unit);
    spell_steps(caller, call, getter);
    return getter;
}

void replace_getter(Speller *caller, const Node *call, Speller *getter)
{
    g_hash_table_insert(caller->replaced, (void *)call, spell_steps(caller, call, getter));
    speller_absorb(caller, getter);
    caller->spelled_out |= has_dependencies(declaration_dependencies(call->decl));
}
