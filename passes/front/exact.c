// Decides whether a stretch of the file is one node's text and no other's.
//
// A token that is written in the file is a clean edge. An edge within a macro invocation is clean
// if the parent's own token, or the parent's clean edge, lies just beyond the invocation.
#include "passes/front/parse.h"

Span span_widened(Span span)
{
    if (!span.source)
        return span;
    const Span *first = source_invocation_at(span.source, span.begin);
    const Span *last = span.end ? source_invocation_at(span.source, span.end - 1) : NULL;
    if (first)
        span = (Span){span.source, first->begin, MAX(span.end, first->end)};
    if (last)
        span.end = MAX(span.end, last->end);
    return span;
}

static bool has_no_text(const Node *node)
{
    return node->kind == NODE_LOAD || node->kind == NODE_DECAY || node->kind == NODE_CONVERT;
}

static bool is_postfix(const Node *node)
{
    return node->kind == NODE_SUBSCRIPT || node->kind == NODE_MEMBER || node->kind == NODE_LANES ||
           node->is_postfix;
}

static bool is_infix(const Node *node)
{
    return node->kind == NODE_BINARY || node->kind == NODE_ASSIGN || node->kind == NODE_CHOICE;
}

static bool starts_parent(const Node *node)
{
    const Node *parent = node->parent;
    return node->position == 0 && (has_no_text(parent) || is_postfix(parent) || is_infix(parent) ||
                                   parent->kind == NODE_EXPRESSION);
}

static bool ends_parent(const Node *node)
{
    const Node *parent = node->parent;
    if (node_next_kid(parent, node->position))
        return false;
    switch (parent->kind) {
    case NODE_DEREF:
    case NODE_ADDRESS:
    case NODE_CAST:
    case NODE_UNARY:
    case NODE_DEFINE:
    case NODE_IF:
    case NODE_FOR:
    case NODE_WHILE:
    case NODE_SWITCH:
    case NODE_CASE:
    case NODE_LABEL:
    case NODE_COMPOUND:
        return true;
    default:
        return has_no_text(parent) || is_infix(parent) ||
               (parent->kind == NODE_INCREMENT && !parent->is_postfix);
    }
}

static bool is_separator(const Node *node, const Token *token)
{
    static const char *const keywords[] = {"return", "case", "else", "do", "while", NULL};
    const Node *parent = node->parent;
    return token && !source_invocation_at(node->span.source, token->begin) &&
           span_holds(parent->span, (Span){node->span.source, token->begin, token->end}) &&
           (token->kind == TOKEN_PUNCTUATION || g_strv_contains(keywords, token->text));
}

static bool meets_sibling(const Node *node)
{
    const Node *parent = node->parent;
    bool is_ordered = parent->kid_count > 4;
    int first = is_ordered ? MAX(node->position - 1, 0) : 0;
    int last = is_ordered ? MIN(node->position + 1, parent->kid_count - 1) : parent->kid_count - 1;
    for (int i = first; i <= last; i++) {
        const Node *other = parent->kids[i];
        if (other && other != node && other->span.source == node->span.source &&
            other->span.begin < node->span.end && node->span.begin < other->span.end)
            return true;
    }
    return false;
}

static bool begins_cleanly(const Node *node)
{
    if (!source_invocation_at(node->span.source, node->span.begin))
        return true;
    if (!node->parent || meets_sibling(node))
        return false;
    if (starts_parent(node))
        return begins_cleanly(node->parent);
    if (node->parent->kind == NODE_BLOCK)
        return node->parent->span.begin < node->span.begin && begins_cleanly(node->parent);
    return is_separator(node, source_code_before(node->span.source, node->span.begin));
}

static bool ends_cleanly(const Node *node)
{
    // A statement may end in a `;` after a macro that holds more statements.
    if (node->parent && node_is_statement(node) &&
        (meets_sibling(node) || node->span.end > node->parent->span.end))
        return false;
    if (!source_invocation_at(node->span.source, node->span.end - 1))
        return true;
    if (!node->parent || meets_sibling(node))
        return false;
    if (ends_parent(node))
        return ends_cleanly(node->parent);
    if (node->parent->kind == NODE_BLOCK)
        return node->span.end < node->parent->span.end && ends_cleanly(node->parent);
    return is_separator(node, source_code_after(node->span.source, node->span.end));
}

bool node_is_exact(const Node *node)
{
    if (node->span.begin >= node->span.end ||
        (node->parent && node->parent->span.source != node->span.source))
        return false;
    return begins_cleanly(node) && ends_cleanly(node);
}

// Whether the text is balanced, and so lies within one argument.
static bool is_one_argument(Span span)
{
    int depth = 0, brackets = 0;
    FOR_EACH_TOKEN (token, span) {
        depth += token_is(token, "(") - token_is(token, ")");
        brackets += token_is(token, "[") - token_is(token, "]");
        if (depth < 0 || brackets < 0 || (depth == 0 && token_is(token, ",")))
            return false;
    }
    return depth == 0 && brackets == 0;
}

// Where the last token comes from a macro, clang ends the node at an edge of that invocation.
static bool ends_at_invocation(Span span, const Span *outermost)
{
    const GArray *all = span.source->expanded;
    const Token *next = source_code_after(span.source, span.end);
    for (unsigned i = spans_index(all, outermost->begin); i < all->len; i++) {
        const Span *inner = &g_array_index(all, Span, i);
        if (inner->begin > (next ? next->begin : span.end))
            break;
        if (inner->begin == span.end || inner->end == span.end)
            return true;
    }
    return false;
}

// How many times the subtree holds the first token of `text`; -1 if it holds one from elsewhere.
static int count_starts(const Node *node, Span text)
{
    if (node->written.begin < text.begin || node->written.begin >= text.end)
        return -1;
    int count = 0;
    FOR_EACH_KID (kid, node) {
        int more = count_starts(kid, text);
        if (more < 0)
            return -1;
        count += more;
    }
    return count ? count : node->written.begin == text.begin;
}

// `x * x` in a macro's body starts and ends in the argument too, but in two expansions of it.
static bool is_one_expansion(const Node *node)
{
    while (has_no_text(node))
        node = node->kids[0];
    const Node *first = node_next_kid(node, -1);
    bool adds_text = !first || first->written.begin != node->written.begin ||
                     first->written.end != node->written.end;
    return adds_text && count_starts(node, node->written) == 1;
}

bool node_written_span(const Node *node, Span *span)
{
    *span = node->span;
    if (node_is_exact(node))
        return true;
    *span = node->written;
    const Span *invocation = source_invocation_at(span->source, span->begin);
    return invocation && !node_is_statement(node) && node->starts_in_text &&
           span->begin < span->end && span->end < invocation->end && is_one_argument(*span) &&
           !ends_at_invocation(*span, invocation) && is_one_expansion(node);
}
