// Questions about the shape of the tree.
#include "passes/front/tree.h"

#include <string.h>

Node *node_next_kid(const Node *node, int position)
{
    while (++position < node->kid_count)
        if (node->kids[position])
            return node->kids[position];
    return NULL;
}

Node *node_next(const Node *node, const Node *root)
{
    Node *next = node_next_kid(node, -1);
    for (; !next && node != root; node = node->parent)
        next = node_next_kid(node->parent, node->position);
    return next;
}

bool node_is_object(const Node *node)
{
    if (node->kind == NODE_PAREN ||
        ((node->kind == NODE_MEMBER || node->kind == NODE_LANES) && node->op != OP_ARROW))
        return node_is_object(node->kids[0]);
    return node->kind < NODE_PAREN;
}

bool node_is_loop(const Node *node)
{
    return node->kind == NODE_FOR || node->kind == NODE_WHILE || node->kind == NODE_DO;
}

bool node_is_statement(const Node *node)
{
    return node->kind >= NODE_BLOCK && node->kind <= NODE_EMPTY && node->kind != NODE_DEFINE;
}

bool node_holds(const Node *outer, const Node *inner)
{
    while (inner && inner != outer && inner->size < outer->size)
        inner = inner->parent;
    return inner == outer;
}

bool node_calls(const Node *node, const char *builtin)
{
    return node->kind == NODE_CALL && node->decl->is_builtin &&
           g_str_equal(node->decl->name, builtin);
}

static bool same_text(const Node *a, const Node *b)
{
    Span left, right;
    return node_written_span(a, &left) && node_written_span(b, &right) &&
           g_str_equal(span_text(left), span_text(right));
}

// Two macros may have one value now and different values in another configuration.
static bool same_origin(const Node *a, const Node *b)
{
    if (a->starts_in_text || b->starts_in_text)
        return a->starts_in_text == b->starts_in_text;
    return token_is(source_code_after(a->written.source, a->written.begin),
                    source_code_after(b->written.source, b->written.begin)->text);
}

bool node_equal(const Node *a, const Node *b)
{
    if (!a || !b)
        return a == b;
    a = node_skip_parens(a);
    b = node_skip_parens(b);
    if (a == b)
        return true;
    if (a->kind != b->kind || a->op != b->op || a->decl != b->decl || a->value != b->value ||
        a->real != b->real || a->is_postfix != b->is_postfix || a->kid_count != b->kid_count ||
        a->type->kind != b->type->kind || a->type->size != b->type->size ||
        a->type->is_signed != b->type->is_signed)
        return false;
    if (a->kind == NODE_MEMBER && !g_str_equal(a->field->name, b->field->name))
        return false;
    if ((a->kind == NODE_INTEGER || a->kind == NODE_FLOAT) && !same_origin(a, b))
        return false;
    if (a->kind == NODE_SIZEOF && !(a->starts_in_text ? same_text(a, b) : same_origin(a, b)))
        return false;
    if (a->kind == NODE_CAST && !g_str_equal(a->type->spelling, b->type->spelling))
        return false;
    if ((a->kind == NODE_LANES || a->kind == NODE_STRING || a->kind == NODE_OTHER) &&
        !same_text(a, b))
        return false;
    for (int i = 0; i < a->kid_count; i++)
        if (!node_equal(a->kids[i], b->kids[i]))
            return false;
    return true;
}

Node *node_skip_parens(const Node *node)
{
    while (node->kind == NODE_PAREN)
        node = node->kids[0];
    return (Node *)node;
}

Node *node_skip_implicit(const Node *node)
{
    while (node->kind == NODE_PAREN || node->kind == NODE_LOAD || node->kind == NODE_CONVERT ||
           node->kind == NODE_DECAY)
        node = node->kids[0];
    return (Node *)node;
}

Decl *node_variable(const Node *node)
{
    while (node->kind == NODE_PAREN || node->kind == NODE_LOAD)
        node = node->kids[0];
    return node->kind == NODE_VARIABLE ? node->decl : NULL;
}

Decl *node_container(const Node *object)
{
    switch (object->kind) {
    case NODE_VARIABLE:
        return object->decl;
    case NODE_PAREN:
        return node_container(object->kids[0]);
    case NODE_MEMBER:
    case NODE_LANES:
        return object->op == OP_ARROW ? NULL : node_container(object->kids[0]);
    case NODE_SUBSCRIPT: {
        const Node *base = node_skip_parens(object->kids[0]);
        return base->kind == NODE_DECAY ? node_container(base->kids[0]) : NULL;
    }
    default:
        return NULL;
    }
}

Decl *node_function(const Node *node)
{
    while (node->parent)
        node = node->parent;
    return node->decl;
}

Node *node_jump_target(const Node *jump)
{
    Node *around = jump->parent;
    while (around && !node_is_loop(around) &&
           !(around->kind == NODE_SWITCH && jump->kind == NODE_BREAK))
        around = around->parent;
    return around;
}

bool type_is_scalar(const Type *type)
{
    return type->kind == TYPE_INTEGER || type->kind == TYPE_POINTER;
}

bool type_is_byte(const Type *type)
{
    return type->kind == TYPE_INTEGER && type->size == 1;
}

const Type *type_lane(const Type *type)
{
    return type->kind == TYPE_VECTOR ? type->element : type;
}

bool type_is_real(const Type *type)
{
    return type_lane(type)->kind == TYPE_FLOAT;
}

bool type_is_half(const Type *type)
{
    return type_is_real(type) && type_lane(type)->size == 2;
}

char *type_unqualified(Arena *arena, const Type *type)
{
    static const char *const qualifiers[] = {"const",    "volatile", "restrict",   "__private",
                                             "__global", "__local",  "__constant", "__generic",
                                             "",         NULL};
    const char *star = strrchr(type->spelling, '*');
    const char *top = star ? star + 1 : type->spelling;
    g_autoptr(GString) text = g_string_new_len(type->spelling, top - type->spelling);
    g_auto(GStrv) words = g_strsplit(top, " ", 0);
    for (char **word = words; *word; word++)
        if (!g_strv_contains(qualifiers, *word))
            g_string_append_printf(text, "%s%s", text->len ? " " : "", *word);
    return arena_text(arena, text->str, text->len);
}

bool operator_compares(Operator op)
{
    return op >= OP_LT && op <= OP_NE;
}

const char *operator_text(Operator op)
{
    static const char *const texts[] = {"",   "*",  "/",  "%",  "+",  "-", "<<", ">>", "<",
                                        ">",  "<=", ">=", "==", "!=", "&", "^",  "|",  "&&",
                                        "||", ",",  "+",  "-",  "~",  "!", ".",  "->"};
    return texts[op];
}
