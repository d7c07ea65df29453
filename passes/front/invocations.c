// Records which stretches of each file are macro invocations.
#include "passes/front/parse.h"

#include <string.h>

// Whether its expansion may end in the name of another macro, as after `#define PUT PUT_BYTE`.
static bool may_end_in_macro(Unit *unit, CXCursor expansion)
{
    CXTranslationUnit translation = unit->parse->translation;
    CXCursor definition = clang_getCursorReferenced(expansion);
    CXToken *tokens = NULL;
    unsigned count = 0;
    clang_tokenize(translation, clang_getCursorExtent(definition), &tokens, &count);
    bool may = count > 1 && clang_getTokenKind(tokens[count - 1]) == CXToken_Identifier;
    clang_disposeTokens(translation, tokens, count);
    return may;
}

// Such a macro takes the brackets that follow, which libclang leaves out of the invocation.
static Span with_later_arguments(Unit *unit, CXCursor expansion, Span span)
{
    char next = span.source->text[span.end + strspn(span.source->text + span.end, " \t\r\n")];
    // In this order, few included files need tokenising.
    if (!strchr("(/\\", next) || !may_end_in_macro(unit, expansion) ||
        !token_is_code(span_next_token(span, NULL)))
        return span;
    int depth = 0;
    for (const Token *token = source_code_after(span.source, span.end);
         token && (depth || token_is(token, "("));
         token = source_code_after(span.source, span.end)) {
        depth += token_is(token, "(") - token_is(token, ")");
        span.end = token->end;
    }
    return span;
}

static void file_expansion(Unit *unit, CXCursor cursor)
{
    Span span = range_span(unit, clang_getCursorExtent(cursor));
    if (!span.source)
        return;
    if (!span.source->is_system)
        span = with_later_arguments(unit, cursor, span);
    // A file that is included again repeats its invocations, and arguments expand in any order.
    GArray *outermost = span.source->outermost;
    g_array_append_val(span.source->expanded, span);
    if (!outermost->len || span.begin >= g_array_index(outermost, Span, outermost->len - 1).end)
        g_array_append_val(outermost, span);
    else if (span.end > g_array_index(outermost, Span, outermost->len - 1).end)
        g_array_index(outermost, Span, outermost->len - 1).end = span.end;
}

static int compare_spans(const void *a, const void *b)
{
    unsigned left = ((const Span *)a)->begin, right = ((const Span *)b)->begin;
    return (left > right) - (left < right);
}

void file_expansions(Unit *unit, GArray *pending)
{
    if (!pending->len)
        return;
    for (guint i = 0; i < pending->len; i++)
        file_expansion(unit, g_array_index(pending, CXCursor, i));
    g_array_set_size(pending, 0);
    g_array_sort(unit->main->expanded, compare_spans);
    FOR_EACH (Source, source, unit->includes)
        g_array_sort(source->expanded, compare_spans);
}
