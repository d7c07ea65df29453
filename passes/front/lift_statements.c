// Lifts statements, and gives each its closing `;`.
#include "passes/front/lifter.h"

static void take_semicolon(Node *statement)
{
    Span *span = &statement->span;
    // Nearly always it follows at once, which spares the tokenising of a long included file.
    bool follows = span->source && span->source->text[span->end] == ';';
    const Token *next =
        span->source && !follows ? source_code_after(span->source, span->end) : NULL;
    span->end = next && token_is(next, ";") ? next->end : span->end + follows;
    statement->written = *span;
}

static Node *lift_statement(Lifter *lifter, CXCursor cursor)
{
    Node *node = lift(lifter, cursor);
    if (!clang_isExpression(cursor.kind))
        return node;
    node = wrap(lifter, NODE_EXPRESSION, &void_type, as_value(lifter, node));
    take_semicolon(node);
    return node;
}

static Decl *lift_label(Lifter *lifter, CXCursor label)
{
    const char *name = parse_string(lifter->unit, clang_getCursorSpelling(label));
    Decl *decl = g_hash_table_lookup(lifter->labels, name);
    if (!decl) {
        decl = lift_decl(lifter->unit, label);
        decl->function = lifter->function;
        g_hash_table_insert(lifter->labels, (void *)name, decl);
    }
    return decl;
}

// Omitted parts of a `for` are just absent among its children, so its tokens must tell which.
static void find_for_parts(Span keyword, bool present[3])
{
    if (!keyword.source)
        return;
    keyword.end = keyword.source->length;
    const Directive *home = span_next_token(keyword, NULL)->directive;
    int depth = 0, part = 0;
    FOR_EACH_TOKEN (token, keyword) {
        if (token->kind == TOKEN_COMMENT || !token->is_active || token->directive != home)
            continue;
        if (token_is(token, ")") && --depth == 0)
            return;
        if (depth == 1 && part < 2 && token_is(token, ";"))
            part++;
        else if (depth)
            present[part] = true;
        depth += token_is(token, "(");
    }
}

static Node *lift_loop(Lifter *lifter, Node *node, CXCursor cursor, const GArray *children)
{
    bool all = children->len == 4;
    bool present[3] = {all, all || cursor.kind != CXCursor_ForStmt, all};
    if (cursor.kind == CXCursor_ForStmt && !all && children->len > 1)
        find_for_parts(spelling_span(lifter->unit, clang_getCursorLocation(cursor)), present);
    if (present[0] + present[1] + present[2] + 1U != children->len)
        return lift_other(lifter, node, children);

    Node *kids[4] = {0};
    guint next = 0;
    node->kind = cursor.kind == CXCursor_ForStmt  ? NODE_FOR
                 : cursor.kind == CXCursor_DoStmt ? NODE_DO
                                                  : NODE_WHILE;
    if (node->kind == NODE_DO)
        kids[LOOP_BODY] = lift_statement(lifter, CHILD(children, next++));
    for (int part = LOOP_INIT; part < LOOP_BODY; part++)
        if (present[part])
            kids[part] =
                (part == LOOP_INIT ? lift_statement : lift_value)(lifter, CHILD(children, next++));
    if (node->kind != NODE_DO)
        kids[LOOP_BODY] = lift_statement(lifter, CHILD(children, next));
    set_kids(lifter, node, kids, 4);
    return node;
}

// An `if`, `switch` or `case`: a value, then statements.
static Node *lift_selection(Lifter *lifter, Node *node, NodeKind kind, const GArray *children)
{
    Node *kids[3] = {0};
    guint next = 0;
    if (kind == NODE_CASE && children->len > 2) // a range of values
        return lift_other(lifter, node, children);
    if (children->len > 1)
        kids[0] = lift_value(lifter, CHILD(children, next++));
    for (int i = 1; i < 3 && next < children->len; i++)
        kids[i] = lift_statement(lifter, CHILD(children, next++));
    node->kind = kind;
    set_kids(lifter, node, kids, kind == NODE_IF ? 3 : 2);
    return node;
}

static Node *lift_hinted(Lifter *lifter, Node *node, const GArray *children)
{
    CXCursor inner = children->len ? CHILD(children, children->len - 1) : clang_getNullCursor();
    if (!clang_isStatement(inner.kind))
        return lift_other(lifter, node, children);
    Node *statement = lift(lifter, inner);
    statement->has_hint = true;
    return statement;
}

static Node *lift_control(Lifter *lifter, Node *node, CXCursor cursor, const GArray *children)
{
    switch (cursor.kind) {
    case CXCursor_CompoundStmt:
        return with_all(lifter, node, NODE_BLOCK, children, 0, lift_statement);
    case CXCursor_DeclStmt:
        return with_all(lifter, node, NODE_DECLARATION, children, 0, lift);
    case CXCursor_IfStmt:
        return lift_selection(lifter, node, NODE_IF, children);
    case CXCursor_SwitchStmt:
        return lift_selection(lifter, node, NODE_SWITCH, children);
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
        return lift_selection(lifter, node, NODE_CASE, children);
    case CXCursor_ForStmt:
    case CXCursor_WhileStmt:
    case CXCursor_DoStmt:
        return lift_loop(lifter, node, cursor, children);
    case CXCursor_LabelStmt:
        node->decl = lift_label(lifter, cursor);
        return with_kid(lifter, node, NODE_LABEL, lift_statement(lifter, CHILD(children, 0)));
    case CXCursor_ReturnStmt:
        return with_kid(lifter, node, NODE_RETURN,
                        children->len ? lift_value(lifter, CHILD(children, 0)) : NULL);
    case CXCursor_GotoStmt:
        node->kind = NODE_GOTO;
        node->decl = lift_label(lifter, clang_getCursorReferenced(cursor));
        return node;
    case CXCursor_BreakStmt:
        node->kind = NODE_BREAK;
        return node;
    case CXCursor_ContinueStmt:
        node->kind = NODE_CONTINUE;
        return node;
    case CXCursor_NullStmt:
        node->kind = NODE_EMPTY;
        return node;
    case CXCursor_UnexposedStmt:
        return lift_hinted(lifter, node, children);
    default:
        return lift_other(lifter, node, children);
    }
}

// Clang ends a statement before its `;`.
static void close_statement(Node *node)
{
    switch (node->kind) {
    case NODE_DO:
    case NODE_GOTO:
    case NODE_BREAK:
    case NODE_CONTINUE:
    case NODE_RETURN:
        take_semicolon(node);
        break;
    case NODE_IF:
    case NODE_FOR:
    case NODE_WHILE:
    case NODE_SWITCH:
    case NODE_CASE:
    case NODE_LABEL:
        FOR_EACH_KID (kid, node) {
            if (kid->span.source == node->span.source)
                node->span.end = MAX(node->span.end, kid->span.end);
        }
        node->written = node->span;
        break;
    default:
        break;
    }
}

Node *lift_statement_kind(Lifter *lifter, Node *node, CXCursor cursor, const GArray *children)
{
    node = lift_control(lifter, node, cursor, children);
    close_statement(node);
    return node;
}
