// Lifts a function's body from libclang's cursors into the tree.
#include "passes/front/lifter.h"

void set_kids(Lifter *lifter, Node *node, Node *const *kids, int count)
{
    node->kids = ARENA_ARRAY(lifter->unit->arena, Node *, count);
    node->kid_count = count;
    for (int i = 0; i < count; i++) {
        node->kids[i] = kids[i];
        if (!kids[i])
            continue;
        kids[i]->parent = node;
        kids[i]->position = i;
        node->size += kids[i]->size;
    }
}

Node *with_kid(Lifter *lifter, Node *node, NodeKind kind, Node *kid)
{
    node->kind = kind;
    set_kids(lifter, node, &kid, 1);
    return node;
}

Node *wrap(Lifter *lifter, NodeKind kind, const Type *type, Node *kid)
{
    Node *node = ARENA_NEW(lifter->unit->arena, Node);
    *node = (Node){.type = type,
                   .size = 1,
                   .span = kid->span,
                   .written = kid->written,
                   .starts_in_text = kid->starts_in_text};
    return with_kid(lifter, node, kind, kid);
}

static void mark_address_taken(const Node *object)
{
    Decl *container = node_container(object);
    if (container)
        container->is_address_taken = true;
}

// Clang wraps most loads in a cast, but not all, so the context decides.
Node *as_value(Lifter *lifter, Node *node)
{
    if (node->type->kind == TYPE_ARRAY) {
        mark_address_taken(node);
        return wrap(lifter, NODE_DECAY, type_decayed(lifter->unit, node->type), node);
    }
    return node_is_object(node) ? wrap(lifter, NODE_LOAD, node->type, node) : node;
}

Node *lift_value(Lifter *lifter, CXCursor cursor)
{
    return as_value(lifter, lift(lifter, cursor));
}

Node *with_all(Lifter *lifter, Node *node, NodeKind kind, const GArray *children, guint first,
               Node *(*lift_kid)(Lifter *, CXCursor))
{
    g_autoptr(GPtrArray) kids = g_ptr_array_new();
    for (guint i = first; i < children->len; i++)
        if (CHILD(children, i).kind != CXCursor_NullStmt)
            g_ptr_array_add(kids, lift_kid(lifter, CHILD(children, i)));
    node->kind = kind;
    set_kids(lifter, node, (Node *const *)kids->pdata, (int)kids->len);
    return node;
}

Node *lift_other(Lifter *lifter, Node *node, const GArray *children)
{
    with_all(lifter, node, NODE_OTHER, children, 0, lift);
    FOR_EACH_KID (kid, node) {
        if (node_is_object(kid))
            mark_address_taken(kid);
    }
    return node;
}

static bool same_representation(const Type *a, const Type *b)
{
    if (a->kind != b->kind || a->size != b->size || a->is_signed != b->is_signed)
        return false;
    if (a->kind == TYPE_POINTER && a->element->space != b->element->space)
        return false;
    return !a->element || same_representation(a->element, b->element);
}

// For brackets and swizzles, which never load their operand. What looks like a load of a vector
// literal there is a swizzle of all its lanes: neither has an address space to tell them apart.
static Node *lift_operand(Lifter *lifter, CXCursor cursor)
{
    lifter->operand = cursor;
    return lift(lifter, cursor);
}

// Implicit casts, swizzles and as_T() look alike: only their places and types tell them apart.
static Node *lift_unexposed(Lifter *lifter, Node *node, CXCursor cursor, CXCursor child)
{
    CXSourceRange outer = clang_getCursorExtent(cursor), inner = clang_getCursorExtent(child);
    bool is_operand = clang_equalCursors(lifter->operand, cursor);
    Node *kid = lift_operand(lifter, child);
    if (!clang_equalLocations(clang_getRangeStart(outer), clang_getRangeStart(inner))) {
        Span word = spelling_span(lifter->unit, clang_getRangeStart(outer));
        bool is_astype =
            word.source && g_str_has_prefix(word.source->text + word.begin, "__builtin_astype");
        return with_kid(lifter, node, is_astype ? NODE_REINTERPRET : NODE_OTHER,
                        as_value(lifter, kid));
    }
    const Type *type = node->type, *from = kid->type;
    bool is_value = type->space == SPACE_NONE || from->kind == TYPE_ARRAY;
    bool may_load = node_is_object(kid) && is_value && !(is_operand && from->space == SPACE_NONE);
    if (from->kind == TYPE_VECTOR && !(may_load && same_representation(type, from)))
        return with_kid(lifter, node, NODE_LANES, kid);
    if (from->kind == TYPE_POINTER && from->element->kind == TYPE_VECTOR &&
        type->kind != TYPE_POINTER && type->kind != TYPE_ARRAY && type->kind != TYPE_BOOL) {
        node->op = OP_ARROW;
        return with_kid(lifter, node, NODE_LANES, as_value(lifter, kid));
    }
    kid = as_value(lifter, kid);
    node->type = type_decayed(lifter->unit, type);
    if (same_representation(node->type, kid->type))
        return kid;
    return with_kid(lifter, node, NODE_CONVERT, kid);
}

static Node *lift_reference(Lifter *lifter, Node *node, CXCursor cursor)
{
    node->decl = lift_decl(lifter->unit, clang_getCursorReferenced(cursor));
    if (node->decl->kind == DECL_ENUMERATOR) {
        node->kind = NODE_INTEGER;
        node->value = node->decl->value;
    } else if (node->decl->kind != DECL_FUNCTION) {
        node->kind = NODE_VARIABLE;
        node->type = node->decl->type;
    }
    return node;
}

static Node *lift_literal(Node *node, CXCursor cursor, Span spelling)
{
    node->is_from_compiler = spelling.source && spelling.source->is_system;
    if (cursor.kind != CXCursor_FloatingLiteral) {
        if (cursor_integer(cursor, &node->value))
            node->kind = cursor.kind == CXCursor_UnaryExpr ? NODE_SIZEOF : NODE_INTEGER;
        return node;
    }
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    if (result) {
        node->kind = NODE_FLOAT;
        node->real = clang_EvalResult_getAsDouble(result);
        clang_EvalResult_dispose(result);
    }
    return node;
}

static Node *lift_assigned(Lifter *lifter, CXCursor cursor)
{
    Node *object = lift(lifter, cursor);
    if (node_variable(object))
        node_variable(object)->is_assigned = true;
    return object;
}

static Node *lift_unary(Lifter *lifter, Node *node, CXCursor cursor, const GArray *children)
{
    static const Operator operators[] = {
        [CXUnaryOperator_PostInc] = OP_ADD,    [CXUnaryOperator_PostDec] = OP_SUB,
        [CXUnaryOperator_PreInc] = OP_ADD,     [CXUnaryOperator_PreDec] = OP_SUB,
        [CXUnaryOperator_Plus] = OP_PLUS,      [CXUnaryOperator_Minus] = OP_NEGATE,
        [CXUnaryOperator_Not] = OP_COMPLEMENT, [CXUnaryOperator_LNot] = OP_NOT};
    enum CXUnaryOperatorKind kind = clang_getCursorUnaryOperatorKind(cursor);
    if (kind == CXUnaryOperator_Invalid || kind > CXUnaryOperator_LNot)
        return lift_other(lifter, node, children);
    CXCursor operand = CHILD(children, 0);
    node->op = operators[kind];
    if (kind == CXUnaryOperator_Deref)
        return with_kid(lifter, node, NODE_DEREF, lift_value(lifter, operand));
    if (kind == CXUnaryOperator_AddrOf) {
        with_kid(lifter, node, NODE_ADDRESS, lift(lifter, operand));
        mark_address_taken(node->kids[0]);
        return node;
    }
    if (kind > CXUnaryOperator_PreDec)
        return with_kid(lifter, node, NODE_UNARY, lift_value(lifter, operand));
    node->is_postfix = kind <= CXUnaryOperator_PostDec;
    return with_kid(lifter, node, NODE_INCREMENT, lift_assigned(lifter, operand));
}

static Node *lift_binary(Lifter *lifter, Node *node, CXCursor cursor, const GArray *children)
{
    static const Operator operators[] = {[CXBinaryOperator_Mul] = OP_MUL,
                                         [CXBinaryOperator_MulAssign] = OP_MUL,
                                         [CXBinaryOperator_Div] = OP_DIV,
                                         [CXBinaryOperator_DivAssign] = OP_DIV,
                                         [CXBinaryOperator_Rem] = OP_REM,
                                         [CXBinaryOperator_RemAssign] = OP_REM,
                                         [CXBinaryOperator_Add] = OP_ADD,
                                         [CXBinaryOperator_AddAssign] = OP_ADD,
                                         [CXBinaryOperator_Sub] = OP_SUB,
                                         [CXBinaryOperator_SubAssign] = OP_SUB,
                                         [CXBinaryOperator_Shl] = OP_SHL,
                                         [CXBinaryOperator_ShlAssign] = OP_SHL,
                                         [CXBinaryOperator_Shr] = OP_SHR,
                                         [CXBinaryOperator_ShrAssign] = OP_SHR,
                                         [CXBinaryOperator_And] = OP_AND,
                                         [CXBinaryOperator_AndAssign] = OP_AND,
                                         [CXBinaryOperator_Xor] = OP_XOR,
                                         [CXBinaryOperator_XorAssign] = OP_XOR,
                                         [CXBinaryOperator_Or] = OP_OR,
                                         [CXBinaryOperator_OrAssign] = OP_OR,
                                         [CXBinaryOperator_LT] = OP_LT,
                                         [CXBinaryOperator_GT] = OP_GT,
                                         [CXBinaryOperator_LE] = OP_LE,
                                         [CXBinaryOperator_GE] = OP_GE,
                                         [CXBinaryOperator_EQ] = OP_EQ,
                                         [CXBinaryOperator_NE] = OP_NE,
                                         [CXBinaryOperator_LAnd] = OP_LOGICAL_AND,
                                         [CXBinaryOperator_LOr] = OP_LOGICAL_OR,
                                         [CXBinaryOperator_Comma] = OP_COMMA};
    enum CXBinaryOperatorKind kind = clang_getCursorBinaryOperatorKind(cursor);
    bool assigns = kind >= CXBinaryOperator_Assign && kind <= CXBinaryOperator_OrAssign;
    node->kind = assigns ? NODE_ASSIGN : NODE_BINARY;
    node->op = operators[kind];
    Node *kids[2];
    kids[0] = (assigns ? lift_assigned : lift_value)(lifter, CHILD(children, 0));
    kids[1] = lift_value(lifter, CHILD(children, 1));
    set_kids(lifter, node, kids, 2);
    return node;
}

static Node *lift_subscript(Lifter *lifter, Node *node, const GArray *children)
{
    Node *kids[2];
    kids[0] = lift_operand(lifter, CHILD(children, 0));
    kids[1] = lift_value(lifter, CHILD(children, 1));
    node->kind = kids[0]->type->kind == TYPE_VECTOR ? NODE_LANES : NODE_SUBSCRIPT;
    if (node->kind == NODE_SUBSCRIPT)
        kids[0] = as_value(lifter, kids[0]);
    bool swap = kids[1]->type->kind == TYPE_POINTER;
    set_kids(lifter, node, (Node *[]){kids[swap], kids[!swap]}, 2);
    return node;
}

// The field of this name, with its offset from `record`, through anonymous members.
static const Field *find_field(Arena *arena, const Type *record, const char *name)
{
    if (record->kind != TYPE_RECORD)
        return NULL;
    FOR_EACH (const Field, field, record->fields) {
        if (*name && g_str_equal(field->name, name))
            return field;
        const Field *inner = *field->name ? NULL : find_field(arena, field->type, name);
        if (inner) {
            Field *moved = ARENA_NEW(arena, Field);
            *moved = (Field){inner->name, inner->type, field->offset + inner->offset};
            return moved;
        }
    }
    return NULL;
}

static Node *lift_member(Lifter *lifter, Node *node, CXCursor cursor, CXCursor child)
{
    Node *base = lift(lifter, child);
    node->op = base->type->kind == TYPE_RECORD ? OP_DOT : OP_ARROW;
    if (node->op == OP_ARROW)
        base = as_value(lifter, base);
    const Type *record = base->type->element ? base->type->element : base->type;
    const char *name = parse_string(lifter->unit, clang_getCursorSpelling(cursor));
    node->field = find_field(lifter->unit->arena, record, name);
    return with_kid(lifter, node, node->field ? NODE_MEMBER : NODE_OTHER, base);
}

static Node *lift_call(Lifter *lifter, Node *node, CXCursor cursor, const GArray *children)
{
    CXCursor callee = clang_getCursorReferenced(cursor);
    if (callee.kind != CXCursor_FunctionDecl)
        return lift_other(lifter, node, children);
    node->decl = lift_decl(lifter->unit, callee);
    return with_all(lifter, node, NODE_CALL, children, 1, lift_value);
}

static Node *lift_expression(Lifter *lifter, Node *node, CXCursor cursor, const GArray *children)
{
    CXCursor last = children->len ? CHILD(children, children->len - 1) : clang_getNullCursor();
    switch (children->len ? cursor.kind : CXCursor_InvalidCode) {
    case CXCursor_ParenExpr:
        with_kid(lifter, node, NODE_PAREN, lift_operand(lifter, last));
        node->type = node->kids[0]->type;
        return node;
    case CXCursor_UnexposedExpr:
        return children->len == 1 ? lift_unexposed(lifter, node, cursor, last)
                                  : lift_other(lifter, node, children);
    case CXCursor_UnaryOperator:
        return lift_unary(lifter, node, cursor, children);
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
        return lift_binary(lifter, node, cursor, children);
    case CXCursor_ArraySubscriptExpr:
        return lift_subscript(lifter, node, children);
    case CXCursor_MemberRefExpr:
        return lift_member(lifter, node, cursor, last);
    case CXCursor_CallExpr:
        return lift_call(lifter, node, cursor, children);
    case CXCursor_CStyleCastExpr:
        return with_kid(lifter, node, NODE_CAST, lift_value(lifter, last));
    case CXCursor_CompoundLiteralExpr:
        return with_kid(lifter, node, NODE_COMPOUND, lift(lifter, last));
    case CXCursor_ConditionalOperator:
        return with_all(lifter, node, NODE_CHOICE, children, 0, lift_value);
    default:
        return lift_other(lifter, node, children);
    }
}

// An array's initialiser does not decay.
static Node *lift_initialiser(Lifter *lifter, CXCursor cursor)
{
    Node *node = lift(lifter, cursor);
    return node->kind == NODE_LIST || node->kind == NODE_STRING ? node : as_value(lifter, node);
}

static Node *lift_define(Lifter *lifter, Node *node, CXCursor cursor)
{
    CXCursor value = clang_Cursor_getVarDeclInitializer(cursor);
    node->decl = lift_decl(lifter->unit, cursor);
    if (node->decl->kind != DECL_FUNCTION) {
        node->decl->function = lifter->function;
        node->decl->definition = node;
        g_ptr_array_add(lifter->function->locals, node->decl);
    }
    node->type = &void_type;
    return with_kid(lifter, node, NODE_DEFINE,
                    clang_Cursor_isNull(value) ? NULL : lift_initialiser(lifter, value));
}

// The children that are code, not references to types.
static GArray *code_children(CXCursor cursor)
{
    GArray *children = cursor_children(cursor);
    guint kept = 0;
    for (guint i = 0; i < children->len; i++) {
        enum CXCursorKind kind = CHILD(children, i).kind;
        if (clang_isExpression(kind) || clang_isStatement(kind) ||
            (cursor.kind == CXCursor_DeclStmt && clang_isDeclaration(kind)))
            CHILD(children, kept++) = CHILD(children, i);
    }
    return g_array_set_size(children, kept);
}

static Node *lift_by_kind(Lifter *lifter, Node *node, CXCursor cursor, Span spelling)
{
    switch (cursor.kind) {
    case CXCursor_DeclRefExpr:
        return lift_reference(lifter, node, cursor);
    case CXCursor_IntegerLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_CXXBoolLiteralExpr:
    case CXCursor_FloatingLiteral:
    case CXCursor_UnaryExpr:
        return lift_literal(node, cursor, spelling);
    case CXCursor_StringLiteral:
        node->kind = NODE_STRING;
        return node;
    default:
        break;
    }
    if (clang_isDeclaration(cursor.kind))
        return lift_define(lifter, node, cursor);
    g_autoptr(GArray) children = code_children(cursor);
    if (cursor.kind == CXCursor_InitListExpr)
        return with_all(lifter, node, NODE_LIST, children, 0, lift_initialiser);
    if (clang_isExpression(cursor.kind)) {
        node = lift_expression(lifter, node, cursor, children);
        if (!node_is_object(node) && node->kind != NODE_PAREN && node->kind != NODE_MEMBER)
            node->type = type_decayed(lifter->unit, node->type);
        return node;
    }
    return lift_statement_kind(lifter, node, cursor, children);
}

// Clang ends `(float4)(x)` before its last bracket, and with it whatever ends in it.
static void close_splat(Node *node)
{
    Span *span = &node->span;
    unsigned end = span->end;
    const Span *invocation = span->source ? source_invocation_at(span->source, span->begin) : span;
    if (node_is_statement(node) || (invocation && invocation->end >= end))
        return;
    int depth = 0;
    if (node->kind == NODE_CAST && node->type->kind == TYPE_VECTOR) {
        FOR_EACH_TOKEN (token, *span)
            depth += token_is_code(token) ? token_is(token, "(") - token_is(token, ")") : 0;
    }
    const Token *next = depth == 1 ? source_code_after(span->source, end) : NULL;
    end = next && token_is(next, ")") ? next->end : end;
    FOR_EACH_KID (kid, node)
        end = kid->span.source == span->source ? MAX(end, kid->span.end) : end;
    if (end > span->end)
        span->end = node->written.end = end;
}

Node *lift(Lifter *lifter, CXCursor cursor)
{
    Unit *unit = lifter->unit;
    Node *node = ARENA_NEW(unit->arena, Node);
    *node =
        (Node){.kind = NODE_OTHER, .size = 1, .type = lift_type(unit, clang_getCursorType(cursor))};
    lifter->too_deep |= lifter->depth == TREE_DEPTH_LIMIT;
    if (lifter->too_deep)
        return node;

    CXSourceRange range = clang_getCursorExtent(cursor);
    Span spelling = spelling_span(unit, clang_getRangeStart(range));
    node->written = range_span(unit, range);
    if (!node->written.source)
        node->written = lifter->function->span;
    node->span = span_widened(node->written);
    node->starts_in_text =
        spelling.source == node->written.source && spelling.begin == node->written.begin;
    lifter->depth++;
    node = lift_by_kind(lifter, node, cursor, spelling);
    close_splat(node);
    lifter->depth--;
    return node;
}

Node *function_body(Decl *function)
{
    CXCursor cursor = *(CXCursor *)function->cursor;
    if (function->body || !clang_isCursorDefinition(cursor))
        return function->body;
    Unit *unit = function->span.source->unit;
    if (function->span.source != unit->main)
        file_expansions(unit, unit->parse->other_expansions);
    g_autoptr(GArray) children = code_children(cursor);
    g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
    Lifter lifter = {.unit = unit, .function = function, .labels = labels};
    Node *body = lift(&lifter, CHILD(children, children->len - 1));
    if (!lifter.too_deep) {
        body->decl = function;
        function->body = body;
    }
    return function->body;
}
