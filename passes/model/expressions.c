// Lowers expressions. Each gives the operand that holds its value.
#include "passes/model/lowering.h"

#include <string.h>

static const StepKind arithmetic[] = {[OP_MUL] = STEP_MULTIPLY,    [OP_DIV] = STEP_DIVIDE,
                                      [OP_REM] = STEP_REMAINDER,   [OP_ADD] = STEP_ADD,
                                      [OP_SUB] = STEP_SUBTRACT,    [OP_SHL] = STEP_SHIFT_LEFT,
                                      [OP_SHR] = STEP_SHIFT_RIGHT, [OP_AND] = STEP_AND,
                                      [OP_XOR] = STEP_XOR,         [OP_OR] = STEP_OR};

static const int relations[] = {[OP_LT] = RELATION_LESS,
                                [OP_GT] = RELATION_GREATER,
                                [OP_LE] = RELATION_LESS | RELATION_EQUAL,
                                [OP_GE] = RELATION_GREATER | RELATION_EQUAL,
                                [OP_EQ] = RELATION_EQUAL,
                                [OP_NE] = ~RELATION_EQUAL};

static Operand integer_literal(Lowering *lowering, gint64 value, const Type *type)
{
    unsigned order = g_bit_storage(size_of(type)) - 1;
    return literal(lowering, (ScalarType)(2 * MIN(order, 3) + !type->is_signed), (guint64)value);
}

static Operand real_literal(Lowering *lowering, double value, const Type *type)
{
    union {
        float single;
        guint32 bits;
    } narrow = {(float)value};
    union {
        double real;
        guint64 bits;
    } wide = {value};
    Operand operand = type->size == sizeof(float) ? literal(lowering, SCALAR_FLOAT, narrow.bits)
                                                  : literal(lowering, SCALAR_DOUBLE, wide.bits);
    return converted(lowering, operand, type);
}

static Operand against_zero(Lowering *lowering, Operand to, Operand value, int wanted)
{
    return emit(lowering, STEP_COMPARE, to, value, literal(lowering, value.type, 0), wanted);
}

Operand lower_condition(Lowering *lowering, const Node *node)
{
    Operand value = lower_value(lowering, node);
    node = node_skip_parens(node);
    bool is_truth =
        node->op == OP_NOT ||
        (node->kind == NODE_BINARY &&
         (operator_compares(node->op) || node->op == OP_LOGICAL_AND || node->op == OP_LOGICAL_OR));
    return is_truth
               ? value
               : against_zero(lowering, new_scalar(lowering, SCALAR_INT), value, ~RELATION_EQUAL);
}

// Arithmetic, of pointers too.
static Operand combine(Lowering *lowering, Operator op, Operand to, Operand a, Operand b)
{
    if (a.target_size && b.target_size) {
        Operand bytes = emit(lowering, STEP_SUBTRACT, new_scalar(lowering, SCALAR_LONG), a, b, 0);
        return emit(lowering, STEP_DIVIDE, to, bytes, literal(lowering, SCALAR_LONG, a.target_size),
                    0);
    }
    if (b.target_size)
        return emit(lowering, STEP_INDEX, to, b, a, b.target_size);
    if (a.target_size)
        return emit(lowering, STEP_INDEX, to, a, b,
                    op == OP_SUB ? -(gint64)a.target_size : a.target_size);
    return emit(lowering, arithmetic[op], to, a, b, 0);
}

// An operand that is not always evaluated is a point of its own.
static void lower_arm(Lowering *lowering, Operand result, const Node *arm, bool is_condition)
{
    guint32 outer = lowering->point;
    if (lowering->current)
        mark_point(lowering, arm, (gint32)outer);
    Operand value = is_condition ? lower_condition(lowering, arm) : lower_value(lowering, arm);
    if (arm->type->kind != TYPE_VOID)
        emit(lowering, value.lanes ? STEP_CONVERT : STEP_COPY, result, value, NO_OPERAND, 0);
    lowering->point = outer;
}

static Operand lower_logic(Lowering *lowering, const Node *node)
{
    Operand result = new_operand(lowering, node->type);
    bool is_and = node->op == OP_LOGICAL_AND;
    if (node->type->kind == TYPE_VECTOR) {
        Operand a = against_zero(lowering, new_operand(lowering, node->type),
                                 lower_value(lowering, node->kids[0]), ~RELATION_EQUAL);
        Operand b = against_zero(lowering, new_operand(lowering, node->type),
                                 lower_value(lowering, node->kids[1]), ~RELATION_EQUAL);
        return emit(lowering, is_and ? STEP_AND : STEP_OR, result, a, b, 0);
    }
    unsigned end = new_labels(lowering, 2), second = end + 1;
    emit(lowering, STEP_CONVERT, result, lower_condition(lowering, node->kids[0]), NO_OPERAND, 0);
    emit_jump(lowering, result, is_and ? end : second);
    if (!is_and)
        emit_jump(lowering, NO_OPERAND, end);
    place_label(lowering, second);
    lower_arm(lowering, result, node->kids[1], true);
    place_label(lowering, end);
    return result;
}

static Operand lower_binary(Lowering *lowering, const Node *node)
{
    if (node->op == OP_LOGICAL_AND || node->op == OP_LOGICAL_OR)
        return lower_logic(lowering, node);
    Operand a = lower_value(lowering, node->kids[0]);
    Operand b = lower_value(lowering, node->kids[1]);
    if (node->op == OP_COMMA)
        return b;
    Operand result = new_operand(lowering, node->type);
    return operator_compares(node->op)
               ? emit(lowering, STEP_COMPARE, result, a, b, relations[node->op])
               : combine(lowering, node->op, result, a, b);
}

static Operand lower_unary(Lowering *lowering, const Node *node)
{
    Operand value = lower_value(lowering, node->kids[0]);
    if (node->op == OP_PLUS)
        return value;
    Operand result = new_operand(lowering, node->type);
    if (node->op == OP_NOT)
        return against_zero(lowering, result, value, RELATION_EQUAL);
    return emit(lowering, node->op == OP_NEGATE ? STEP_MULTIPLY : STEP_XOR, result, value,
                literal(lowering, SCALAR_LONG, G_MAXUINT64), 0);
}

static Operand lower_assignment(Lowering *lowering, const Node *node)
{
    bool is_increment = node->kind == NODE_INCREMENT;
    Operand value =
        is_increment ? literal(lowering, SCALAR_INT, 1) : lower_value(lowering, node->kids[1]);
    Location location = lower_object(lowering, node->kids[0]);
    const Type *type = location.type;
    Operand before = NO_OPERAND;
    if (node->op != OP_NONE) {
        before = load_from(lowering, &location);
        if (node->is_postfix)
            before = emit(lowering, STEP_COPY, new_operand(lowering, type), before, NO_OPERAND, 0);
        // Clang has converted the right side to the type that the arithmetic is done in.
        bool is_shift = node->op == OP_SHL || node->op == OP_SHR;
        bool keeps_type =
            is_increment || is_shift || type->kind == TYPE_VECTOR || type->kind == TYPE_POINTER;
        const Type *common = keeps_type ? type : node->kids[1]->type;
        Operand result = is_shift && before.size < sizeof(int) && before.lanes == 1
                             ? new_scalar(lowering, SCALAR_INT)
                             : new_operand(lowering, common);
        value = converted(
            lowering,
            combine(lowering, node->op, result, converted(lowering, before, common), value), type);
    }
    store_to(lowering, &location, value);
    return node->is_postfix ? before : value;
}

static Operand call_built_in(Lowering *lowering, const char *name, const Type *type,
                             Node *const *arguments, int count)
{
    Operand *values = ARENA_ARRAY(lowering->arena, Operand, count + 1);
    for (int i = 0; i < count; i++)
        values[i] = lower_value(lowering, arguments[i]);
    Operand result = emit(lowering, STEP_BUILT_IN, new_operand(lowering, type), NO_OPERAND,
                          NO_OPERAND, tables_text(lowering->file, name));
    for (int i = 0; i < count; i++)
        emit(lowering, STEP_ARGUMENT, NO_OPERAND, values[i], NO_OPERAND, 0);
    return result;
}

static Operand lower_choice(Lowering *lowering, const Node *node)
{
    if (node->kids[0]->type->kind == TYPE_VECTOR)
        return call_built_in(lowering, "select", node->type,
                             (Node *[]){node->kids[2], node->kids[1], node->kids[0]}, 3);
    Operand result = new_operand(lowering, node->type);
    unsigned otherwise = new_labels(lowering, 2), end = otherwise + 1;
    emit_jump(lowering, lower_condition(lowering, node->kids[0]), otherwise);
    lower_arm(lowering, result, node->kids[1], false);
    emit_jump(lowering, NO_OPERAND, end);
    place_label(lowering, otherwise);
    lower_arm(lowering, result, node->kids[2], false);
    place_label(lowering, end);
    return result;
}

Callee *callee_of(Lowering *lowering, Decl *function)
{
    Callee *callee = g_hash_table_lookup(lowering->known, function);
    if (!callee) {
        callee = ARENA_NEW(lowering->arena, Callee);
        *callee = (Callee){function, new_labels(lowering, 1), new_scalar(lowering, SCALAR_UINT),
                           NO_OPERAND};
        callee->result = new_operand(lowering, function->type);
        g_hash_table_insert(lowering->known, function, callee);
        g_ptr_array_add(lowering->callees, callee);
    }
    return callee;
}

static Operand lower_call(Lowering *lowering, const Node *node)
{
    Decl *function = node->decl;
    // What is printed is not compared, so its format needs no model.
    int skipped = g_str_equal(function->name, "printf") && node->kid_count > 0;
    if (function->is_builtin || skipped)
        return call_built_in(lowering, function->name, node->type, node->kids + skipped,
                             node->kid_count - skipped);
    if (!function_body(function) || (guint)node->kid_count != function->parameters->len)
        return emit_unknown(lowering, node->type);
    const Callee *callee = callee_of(lowering, function);
    Operand *values = ARENA_ARRAY(lowering->arena, Operand, node->kid_count + 1);
    for (int i = 0; i < node->kid_count; i++)
        values[i] = lower_value(lowering, node->kids[i]);
    for (int i = 0; i < node->kid_count; i++) {
        Location parameter = variable_location(lowering, function->parameters->pdata[i]);
        store_to(lowering, &parameter, values[i]);
    }
    emit(lowering, STEP_CALL, callee->link, NO_OPERAND, NO_OPERAND, callee->label);
    return emit(lowering, STEP_COPY, new_operand(lowering, function->type), callee->result,
                NO_OPERAND, 0);
}

Operand lower_value(Lowering *lowering, const Node *node)
{
    Location location;
    switch (node->kind) {
    case NODE_INTEGER:
    case NODE_SIZEOF:
        return integer_literal(lowering, node->value, node->type);
    case NODE_FLOAT:
        return real_literal(lowering, node->real, node->type);
    case NODE_PAREN:
    case NODE_LOAD:
        return lower_value(lowering, node->kids[0]);
    case NODE_DECAY:
    case NODE_ADDRESS:
        location = lower_object(lowering, node->kids[0]);
        return address_of(lowering, &location, node->type);
    case NODE_CONVERT:
    case NODE_CAST: {
        Operand value = lower_value(lowering, node->kids[0]);
        return node->type->kind == TYPE_VOID ? value : converted(lowering, value, node->type);
    }
    case NODE_REINTERPRET:
        return emit(lowering, STEP_COPY, new_operand(lowering, node->type),
                    lower_value(lowering, node->kids[0]), NO_OPERAND, 0);
    case NODE_UNARY:
        return lower_unary(lowering, node);
    case NODE_BINARY:
        return lower_binary(lowering, node);
    case NODE_ASSIGN:
    case NODE_INCREMENT:
        return lower_assignment(lowering, node);
    case NODE_CHOICE:
        return lower_choice(lowering, node);
    case NODE_CALL:
        return lower_call(lowering, node);
    default:
        if (node->kind >= NODE_PAREN)
            return emit_unknown(lowering, node->type);
        location = lower_object(lowering, node);
        return load_from(lowering, &location);
    }
}
