// Look-ups by offset in a source file.
#include "passes/front/source.h"

#include "common/bom.h"
#include "passes/front/unit.h"

#include <string.h>

unsigned source_token_index(Source *source, unsigned offset)
{
    const GArray *tokens = source_tokens(source);
    unsigned low = 0, high = tokens->len;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        if (g_array_index(tokens, Token, middle).begin < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

unsigned source_directive_index(Source *source, unsigned offset)
{
    const GPtrArray *directives = source_directives(source);
    unsigned low = 0, high = directives->len;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        if (((const Directive *)directives->pdata[middle])->span.begin < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

unsigned spans_index(const GArray *spans, unsigned offset)
{
    unsigned low = 0, high = spans->len;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        if (g_array_index(spans, Span, middle).begin < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool token_is_code(const Token *token)
{
    return token->is_active && !token->directive && token->kind != TOKEN_COMMENT;
}

const Token *source_token_before(Source *source, unsigned offset)
{
    for (unsigned i = source_token_index(source, offset); i-- > 0;)
        if (g_array_index(source->tokens, Token, i).kind != TOKEN_COMMENT)
            return &g_array_index(source->tokens, Token, i);
    return NULL;
}

const Token *source_code_before(Source *source, unsigned offset)
{
    for (unsigned i = source_token_index(source, offset); i-- > 0;)
        if (token_is_code(&g_array_index(source->tokens, Token, i)))
            return &g_array_index(source->tokens, Token, i);
    return NULL;
}

const Token *source_code_after(Source *source, unsigned offset)
{
    for (unsigned i = source_token_index(source, offset); i < source->tokens->len; i++)
        if (token_is_code(&g_array_index(source->tokens, Token, i)))
            return &g_array_index(source->tokens, Token, i);
    return NULL;
}

const Token *span_next_token(Span span, const Token *token)
{
    const GArray *tokens = source_tokens(span.source);
    if (!tokens->len)
        return NULL;
    const Token *first = &g_array_index(tokens, Token, 0);
    token = token ? token + 1 : first + source_token_index(span.source, span.begin);
    return token < first + tokens->len && token->begin < span.end ? token : NULL;
}

Directive *source_branch_at(Source *source, unsigned offset)
{
    unsigned index = source_directive_index(source, offset);
    if (!index)
        return NULL;
    Directive *before = source->directives->pdata[index - 1];
    return before->next ? before : before->parent;
}

const Span *source_invocation_at(const Source *source, unsigned offset)
{
    unsigned index = spans_index(source->outermost, offset + 1);
    const Span *span = index ? &g_array_index(source->outermost, Span, index - 1) : NULL;
    return span && offset < span->end ? span : NULL;
}

unsigned source_text_start(const Source *source)
{
    return bom_length(source->text);
}

unsigned source_line_start(const Source *source, unsigned offset)
{
    unsigned start = source_text_start(source);
    while (offset > start && source->text[offset - 1] != '\n' && source->text[offset - 1] != '\r')
        offset--;
    return offset;
}

const char *source_line_end_style(const Source *source)
{
    const char *end = strpbrk(source->text, "\r\n");
    return !end || *end == '\n' ? "\n" : end[1] == '\n' ? "\r\n" : "\r";
}

bool token_is(const Token *token, const char *text)
{
    return token && g_str_equal(token->text, text);
}

char *span_text(Span span)
{
    return arena_text(span.source->unit->arena, span.source->text + span.begin,
                      span.end - span.begin);
}

bool span_holds(Span outer, Span inner)
{
    return outer.source == inner.source && outer.begin <= inner.begin && inner.end <= outer.end;
}

bool span_has_directive(Span span)
{
    return source_directive_index(span.source, span.begin) !=
           source_directive_index(span.source, span.end);
}
