#include "passes/edit/lifetimes.h"

#include "passes/config/macros.h"

bool statement_has_unnamed_object(const Node *statement)
{
    if (statement->kind != NODE_EXPRESSION && statement->kind != NODE_DECLARATION)
        return false;
    FOR_EACH_NODE (node, (Node *)statement) {
        if (node->kind == NODE_COMPOUND && node->parent->kind != NODE_LOAD &&
            node->type->kind != TYPE_VECTOR)
            return true;
    }
    return false;
}

// Whether the statements use the variable's address for more than an access on the spot.
static bool address_escapes(const Decl *variable, Node *const *statements, int count)
{
    for (int i = 0; variable->is_address_taken && i < count; i++) {
        FOR_EACH_NODE (node, statements[i]) {
            if ((node->kind != NODE_ADDRESS && node->kind != NODE_DECAY) ||
                node_container(node->kids[0]) != variable)
                continue;
            const Node *user = node->parent;
            while (user->kind == NODE_PAREN || user->kind == NODE_CONVERT)
                user = user->parent;
            if (user->kind != NODE_SUBSCRIPT &&
                !(user->kind == NODE_CALL && user->decl->is_builtin))
                return true;
        }
    }
    return false;
}

static bool has_token(const GPtrArray *tokens, const char *text)
{
    return tokens && g_ptr_array_find_with_equal_func((GPtrArray *)tokens, text, g_str_equal, NULL);
}

static bool may_spell(const MacroEvent *macro, void *name)
{
    return macro->is_setting || has_token(macro->body, "##") ||
           (has_token(macro->body, name) && !has_token(macro->parameters, name));
}

static bool may_be_named(const Decl *variable, Span text)
{
    if (!variable->name_span.source || source_invocation_at(text.source, variable->name_span.begin))
        return true;
    FOR_EACH_TOKEN (token, text) {
        if (token_is(token, variable->name) ||
            (token->directive && token->directive->kind == DIRECTIVE_INCLUDE) ||
            (token->kind == TOKEN_WORD &&
             macro_reaches(text.source->unit, token->text, may_spell, (void *)variable->name)))
            return true;
    }
    return false;
}

bool declarations_outlive(Node *const *statements, int count)
{
    Span rest = {statements[0]->span.source, statements[count - 1]->span.end,
                 statements[0]->parent->span.end};
    for (int i = 0; i < count; i++) {
        if (statement_has_unnamed_object(statements[i]))
            return true;
        if (statements[i]->kind != NODE_DECLARATION)
            continue;
        FOR_EACH_KID (define, statements[i]) {
            if (may_be_named(define->decl, rest) ||
                address_escapes(define->decl, statements + i, count - i))
                return true;
        }
    }
    return false;
}
