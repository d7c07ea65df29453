#include "passes/loops/getters.h"

#include "passes/analysis/effects.h"
#include "passes/config/macros.h"

enum { SIZE_LIMIT = 400 };

static const Node *returned_value(Decl *function)
{
    const Node *statement = function->is_builtin ? NULL : function_body(function);
    while (statement && statement->kind == NODE_BLOCK && statement->kid_count == 1)
        statement = statement->kids[0];
    return statement && statement->kind == NODE_RETURN && statement->size <= SIZE_LIMIT
               ? statement->kids[0]
               : NULL;
}

static bool has_name(const GPtrArray *decls, const char *name)
{
    FOR_EACH (const Decl, decl, decls) {
        if (g_str_equal(decl->name, name))
            return true;
    }
    return false;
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
static bool may_be_captured(const Node *call, const Node *value)
{
    const Decl *getter = call->decl, *caller = node_function(call);
    FOR_EACH_TOKEN (token, getter->span) {
        if (token->kind != TOKEN_WORD || !token_is_code(token) ||
            has_name(getter->parameters, token->text))
            continue;
        if (has_name(caller->locals, token->text) || has_name(caller->parameters, token->text) ||
            (is_defined_later(call) && !token_is(token, getter->name) &&
             unit_declarations(getter->span.source->unit, token->text)) ||
            (token->begin >= value->span.begin && token->begin < value->span.end &&
             macro_events(getter->span.source->unit, token->text)))
            return true;
    }
    return false;
}

static bool is_self_contained(const Node *value, const Decl *getter)
{
    FOR_EACH_NODE (node, (Node *)value) {
        // The operand of sizeof is not in the tree, and a parameter is replaced by a mere value.
        if (node->kind == NODE_SIZEOF || !node_is_exact(node) ||
            (node->kind == NODE_CALL && builtin_kind(node) != BUILTIN_PURE) ||
            (node->kind == NODE_VARIABLE &&
             (node->decl->is_address_taken || !type_is_scalar(node->type) ||
              !g_ptr_array_find(getter->parameters, node->decl, NULL))))
            return false;
    }
    return node_is_pure(value) && !span_has_directive(value->span);
}

const Node *getter_value(const Node *call)
{
    const Node *value = call->kind == NODE_CALL ? returned_value(call->decl) : NULL;
    if (!value || call->type->kind != TYPE_INTEGER || !node_is_pure(call) ||
        (int)call->decl->parameters->len != call->kid_count)
        return NULL;
    return is_self_contained(value, call->decl) && !may_be_captured(call, value) ? value : NULL;
}

static char *spell_converted(Speller *speller, const Type *type, const Node *value)
{
    Arena *arena = speller->unit->arena;
    return arena_printf(arena, "((%s)%s)", type_unqualified(arena, type),
                        spell_operand(speller, value));
}

Speller *getter_speller(Speller *caller, const Node *call)
{
    Speller *getter = ARENA_NEW(caller->unit->arena, Speller);
    *getter = speller_new(caller->unit);
    FOR_EACH_NODE (node, (Node *)returned_value(call->decl)) {
        guint index;
        if (node->kind == NODE_VARIABLE &&
            g_ptr_array_find(call->decl->parameters, node->decl, &index))
            g_hash_table_insert(getter->replaced, node,
                                spell_converted(caller, node->type, call->kids[index]));
    }
    return getter;
}

void replace_getter(Speller *caller, const Node *call, Speller *getter)
{
    g_hash_table_insert(caller->replaced, (void *)call,
                        spell_converted(getter, call->type, returned_value(call->decl)));
    speller_absorb(caller, getter);
    caller->spelled_out = true;
}
