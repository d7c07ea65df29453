#include "passes/config/generated.h"

#include "passes/config/adjacent_text.h"

#include <string.h>

bool name_is_generated(const char *name)
{
    size_t stem = strlen("clrw");
    return (strncmp(name, "clrw", stem) == 0 || strncmp(name, "CLRW", stem) == 0) &&
           name[stem + strspn(name + stem, "0123456789")] == '_';
}

bool directive_is_generated(const Directive *directive)
{
    const Directive *opening = directive->opening;
    return opening && opening->words->len &&
           g_str_has_prefix(((const Token *)opening->words->pdata[0])->text, SWITCH_PREFIX);
}

bool span_has_generated(Span span)
{
    unsigned end = source_directive_index(span.source, span.end);
    for (unsigned i = source_directive_index(span.source, span.begin); i < end; i++) {
        const Directive *directive = span.source->directives->pdata[i];
        if (directive->kind == DIRECTIVE_IF && directive_is_generated(directive))
            return true;
    }
    return false;
}

// A fast path without #else that ends in a brace or `else` falls back on the next statement.
static void add_fallback(GArray *fallbacks, const Directive *end)
{
    Source *source = end->span.source;
    const Token *last = source_token_before(source, end->span.begin);
    const Token *next = source_code_after(source, end->span.end);
    for (const Span *hint; next && (hint = source_invocation_at(source, next->begin)) &&
                           macro_is_hint(source->unit, next->text);)
        next = source_code_after(source, hint->end);
    bool is_closing = source_token_before(source, last->begin)->directive == end->opening;
    Span *open = fallbacks->len ? &g_array_index(fallbacks, Span, fallbacks->len - 1) : NULL;
    // The first release ended some in `else {`, and closed that in a conditional of its own.
    if (is_closing && open)
        open->end = end->span.begin;
    else if (next && (token_is(last, "else") || token_is(last, "}") || token_is(last, "{")))
        g_array_append_vals(fallbacks, &(Span){source, end->span.end, next->end}, 1);
}

// Of Span, in order: the statements that start within these are fallbacks.
static const GArray *fallbacks_of(Source *source)
{
    static const char owner;
    GArray *fallbacks = g_hash_table_lookup(unit_cache(source->unit, &owner), source);
    if (fallbacks)
        return fallbacks;
    fallbacks = arena_array(source->unit->arena, sizeof(Span));
    g_hash_table_insert(unit_cache(source->unit, &owner), source, fallbacks);
    FOR_EACH (const Directive, directive, source_directives(source))
        if (directive->kind == DIRECTIVE_ENDIF && directive_is_generated(directive) &&
            directive->opening->next == directive)
            add_fallback(fallbacks, directive);
    return fallbacks;
}

bool statement_is_fallback(const Node *statement)
{
    Source *source = statement->span.source;
    for (const Directive *branch = source_branch_at(source, statement->span.begin); branch;
         branch = branch->parent)
        if (directive_is_generated(branch))
            return true;
    for (const Node *at = statement; at; at = at->parent) {
        const GArray *fallbacks = fallbacks_of(at->span.source);
        unsigned after = spans_index(fallbacks, at->span.begin + 1);
        if (after && g_array_index(fallbacks, Span, after - 1).end > at->span.begin)
            return true;
    }
    return false;
}
