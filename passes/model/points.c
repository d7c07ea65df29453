// Hashes each point, which is a statement or a condition whose coverage is measured, so that two
// versions of a kernel can be compared point by point. Layout, brackets and macros make no
// difference, and one of the two hashes survives a renaming.
#include "passes/front/printed.h"
#include "passes/model/lowering.h"

#include <string.h>

static guint64 hash_node(Lowering *lowering, const Node *node, bool by_name);

static guint64 hash_type(guint64 hash, const Type *type)
{
    hash = hash_number(hash, type->kind + 16 * type->is_signed + 32 * (guint64)type->size);
    return type->element && type->kind != TYPE_POINTER ? hash_type(hash, type->element) : hash;
}

// Variables that are defined alike are told apart by their order.
static guint64 shape_of(Lowering *lowering, const Decl *variable)
{
    guint64 *shape = g_hash_table_lookup(lowering->shapes, variable);
    if (shape)
        return *shape;
    shape = ARENA_NEW(lowering->arena, guint64);
    g_hash_table_insert(lowering->shapes, (void *)variable, shape);
    guint position = 0;
    if (!variable->function || variable->type->space == SPACE_CONSTANT)
        return *shape = hash_text(0, strchr(decl_printed(variable), '='));
    if (g_ptr_array_find(variable->function->parameters, variable, &position))
        return *shape = hash_number(1, position);
    const Node *value = variable->definition ? variable->definition->kids[0] : NULL;
    guint64 hash = hash_type(value ? hash_node(lowering, value, false) : 0, variable->type);
    gpointer key = GSIZE_TO_POINTER(hash);
    guint earlier = GPOINTER_TO_UINT(g_hash_table_lookup(lowering->shape_uses, key));
    g_hash_table_insert(lowering->shape_uses, key, GUINT_TO_POINTER(earlier + 1));
    return *shape = hash_number(hash, earlier);
}

static guint64 hash_node(Lowering *lowering, const Node *node, bool by_name)
{
    node = node_skip_parens(node);
    guint64 real = 0;
    memcpy(&real, &node->real, sizeof real);
    guint64 hash = hash_number(node->kind + 64 * node->op + 4096 * node->is_postfix, real);
    hash = hash_type(hash_number(hash, (guint64)node->value), node->type);
    if (node->kind == NODE_VARIABLE || node->kind == NODE_DEFINE) {
        bool is_constant = !node->decl->function || node->decl->type->space == SPACE_CONSTANT;
        hash = by_name && !is_constant ? hash_text(hash, node->decl->name)
                                       : hash_number(hash, shape_of(lowering, node->decl));
    } else if (node->kind == NODE_CALL) {
        hash = hash_text(hash, node->decl->name);
    } else if (node->kind == NODE_MEMBER) {
        hash = hash_number(hash, (guint64)node->field->offset);
    } else if (node->kind == NODE_LANES && node->kid_count == 1) {
        hash = hash_text(hash, node_lane_names(node));
    } else if (node->kind == NODE_OTHER && node->span.source) {
        FOR_EACH_TOKEN (token, node->span)
            hash = token_is_code(token) ? hash_text(hash, token->text) : hash;
    }
    FOR_EACH_KID (kid, node)
        if (!node_is_statement(kid))
            hash = hash_number(hash, hash_node(lowering, kid, by_name));
    return hash;
}

static bool is_generated(const Lowering *lowering, const Node *node)
{
    Span span = node->span;
    FOR_EACH_KID (kid, node)
        if (node_is_statement(kid) && kid->span.source == span.source &&
            (kid->position != LOOP_INIT || !node_is_loop(node)))
            span.end = MIN(span.end, kid->span.begin);
    return mentions_generated_name(lowering->current->decl->name_span) ||
           mentions_generated_name(span) ||
           (span.source && lies_in_generated_branch(source_branch_at(span.source, span.begin)));
}

gint32 mark_point(Lowering *lowering, const Node *node, gint32 chooser)
{
    Point point = {hash_node(lowering, node, true),
                   hash_node(lowering, node, false),
                   tables_text(lowering->file, node->span.source ? node->span.source->path : ""),
                   tables_line(lowering->file, node->span),
                   chooser,
                   is_generated(lowering, node)};
    lowering->point = lowering->points->len;
    g_array_append_val(lowering->points, point);
    emit(lowering, STEP_POINT, NO_OPERAND, NO_OPERAND, NO_OPERAND, lowering->point);
    return (gint32)lowering->point;
}
