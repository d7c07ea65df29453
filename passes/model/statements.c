// Lowers statements to steps and jumps.
#include "passes/model/lowering.h"

// The labels of a loop or a switch, from its first.
enum { LABEL_BREAK, LABEL_CONTINUE, LABEL_TEST, LABEL_BODY, LABELS };
enum { NO_CHOOSER = -1 };

static void lower_statement(Lowering *lowering, const Node *node, gint32 chooser);

static unsigned labels_of(Lowering *lowering, const void *target)
{
    gpointer first = NULL;
    if (!g_hash_table_lookup_extended(lowering->targets, target, NULL, &first)) {
        first = GUINT_TO_POINTER(new_labels(lowering, LABELS));
        g_hash_table_insert(lowering->targets, (void *)target, first);
    }
    return GPOINTER_TO_UINT(first);
}

static void lower_declaration(Lowering *lowering, const Node *node, gint32 chooser)
{
    FOR_EACH_KID (define, node) {
        if (define->kind != NODE_DEFINE || !define->kids[0] ||
            define->decl->kind != DECL_VARIABLE || define->decl->type->space == SPACE_CONSTANT)
            continue;
        mark_point(lowering, define, chooser);
        lower_initialiser(lowering, variable_location(lowering, define->decl), define->kids[0]);
    }
}

static void lower_if(Lowering *lowering, const Node *node, gint32 chooser)
{
    gint32 point = mark_point(lowering, node, chooser);
    unsigned otherwise = new_labels(lowering, 2), end = otherwise + 1;
    emit_jump(lowering, lower_condition(lowering, node->kids[0]), otherwise);
    lower_statement(lowering, node->kids[1], point);
    if (node->kids[2])
        emit_jump(lowering, NO_OPERAND, end);
    place_label(lowering, otherwise);
    lower_statement(lowering, node->kids[2], point);
    place_label(lowering, end);
}

static void lower_loop(Lowering *lowering, const Node *node, gint32 chooser)
{
    lower_statement(lowering, node->kids[LOOP_INIT], chooser);
    gint32 point = mark_point(lowering, node, chooser);
    unsigned labels = labels_of(lowering, node);
    Operand iterations =
        emit(lowering, STEP_CLEAR, new_scalar(lowering, SCALAR_UINT), NO_OPERAND, NO_OPERAND, 0);
    if (node->kind == NODE_DO)
        emit_jump(lowering, NO_OPERAND, labels + LABEL_BODY);
    place_label(lowering, labels + LABEL_TEST);
    if (node->kids[LOOP_CONDITION])
        emit_jump(lowering, lower_condition(lowering, node->kids[LOOP_CONDITION]),
                  labels + LABEL_BREAK);
    place_label(lowering, labels + LABEL_BODY);
    emit(lowering, STEP_ADD, iterations, iterations, literal(lowering, SCALAR_UINT, 1), 0);
    lower_statement(lowering, node->kids[LOOP_BODY], point);
    lowering->point = (guint32)point;
    place_label(lowering, labels + LABEL_CONTINUE);
    if (node->kids[LOOP_STEP])
        lower_value(lowering, node->kids[LOOP_STEP]);
    emit_jump(lowering, NO_OPERAND, labels + LABEL_TEST);
    place_label(lowering, labels + LABEL_BREAK);
    emit(lowering, STEP_LOOP_END, NO_OPERAND, iterations, NO_OPERAND, 0);
}

static const Node *switch_of(const Node *label)
{
    while (label && label->kind != NODE_SWITCH)
        label = label->parent;
    return label;
}

static void lower_switch(Lowering *lowering, const Node *node, gint32 chooser)
{
    mark_point(lowering, node, chooser);
    Operand value = lower_value(lowering, node->kids[0]);
    unsigned otherwise = labels_of(lowering, node) + LABEL_BREAK;
    FOR_EACH_NODE (label, node->kids[1]) {
        if (label->kind != NODE_CASE || switch_of(label) != node)
            continue;
        if (!label->kids[0]) {
            otherwise = labels_of(lowering, label);
            continue;
        }
        Operand wanted =
            converted(lowering, lower_value(lowering, label->kids[0]), node->kids[0]->type);
        Operand differs = emit(lowering, STEP_COMPARE, new_scalar(lowering, SCALAR_INT), value,
                               wanted, ~RELATION_EQUAL);
        emit_jump(lowering, differs, labels_of(lowering, label));
    }
    emit_jump(lowering, NO_OPERAND, otherwise);
    lower_statement(lowering, node->kids[1], NO_CHOOSER);
    place_label(lowering, labels_of(lowering, node) + LABEL_BREAK);
}

static void lower_return(Lowering *lowering, const Node *value)
{
    const Callee *callee = lowering->current;
    Location result = location_of_value(callee->result, callee->decl->type);
    if (value && result.type->kind == TYPE_VOID)
        lower_value(lowering, value);
    else if (value)
        store_to(lowering, &result, lower_value(lowering, value));
    emit(lowering, STEP_RETURN, NO_OPERAND, callee->link, NO_OPERAND, 0);
}

static void lower_simple(Lowering *lowering, const Node *node)
{
    const Node *target =
        node->kind == NODE_BREAK || node->kind == NODE_CONTINUE ? node_jump_target(node) : NULL;
    if (node->kind == NODE_EXPRESSION)
        lower_value(lowering, node->kids[0]);
    else if (node->kind == NODE_RETURN)
        lower_return(lowering, node->kids[0]);
    else if (node->kind == NODE_GOTO)
        emit_jump(lowering, NO_OPERAND, labels_of(lowering, node->decl));
    else if (target)
        emit_jump(lowering, NO_OPERAND,
                  labels_of(lowering, target) +
                      (node->kind == NODE_BREAK ? LABEL_BREAK : LABEL_CONTINUE));
    else
        emit_unknown(lowering, node->type);
}

static void lower_statement(Lowering *lowering, const Node *node, gint32 chooser)
{
    if (!node || node->kind == NODE_EMPTY)
        return;
    if (node->kind == NODE_BLOCK) {
        unsigned before = lowering->points->len;
        FOR_EACH_KID (kid, node)
            lower_statement(lowering, kid, lowering->points->len == before ? chooser : NO_CHOOSER);
    } else if (node->kind == NODE_DECLARATION) {
        lower_declaration(lowering, node, chooser);
    } else if (node->kind == NODE_IF) {
        lower_if(lowering, node, chooser);
    } else if (node_is_loop(node)) {
        lower_loop(lowering, node, chooser);
    } else if (node->kind == NODE_SWITCH) {
        lower_switch(lowering, node, chooser);
    } else if (node->kind == NODE_CASE) {
        place_label(lowering, labels_of(lowering, node));
        mark_point(lowering, node, NO_CHOOSER);
        lower_statement(lowering, node->kids[1], NO_CHOOSER);
    } else if (node->kind == NODE_LABEL) {
        place_label(lowering, labels_of(lowering, node->decl));
        lower_statement(lowering, node->kids[0], chooser);
    } else {
        mark_point(lowering, node, chooser);
        lower_simple(lowering, node);
    }
}

void lower_function(Lowering *lowering, const Callee *callee)
{
    lowering->current = callee;
    g_hash_table_remove_all(lowering->shape_uses);
    place_label(lowering, callee->label);
    lower_statement(lowering, function_body(callee->decl), NO_CHOOSER);
    lower_return(lowering, NULL);
    lowering->current = NULL;
}
