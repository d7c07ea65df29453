// Finds a file's directives, which of them the preprocessor obeyed, and which tokens it skipped.
#include "passes/front/parse.h"

#include <string.h>

// Whether a line may start or continue a directive, or open or close a block comment.
static bool may_matter(const char *line, const char *end)
{
    for (const char *at = line; at < end; at++) {
        if (*at == '#' || *at == '\\' || (*at == '%' && at[1] == ':') ||
            (*at == '?' && at[1] == '?') || (*at == '/' && at[1] == '*') ||
            (*at == '*' && at[1] == '/'))
            return true;
    }
    return false;
}

// The next long run of whole lines that holds no part of a directive, and is either all inside a
// comment or all outside. It is empty at the end of the file.
static Span next_plain_lines(Source *source, unsigned from)
{
    enum { WORTH_SKIPPING = 512 }; // bytes: each call of clang's lexer has a cost of its own
    const char *line = source->text + from, *end = source->text + source->length, *start = NULL;
    for (const char *next; (next = memchr(line, '\n', (size_t)(end - line))); line = next + 1) {
        if (!may_matter(line, next))
            start = start ? start : next + 1; // the first may continue the line before it
        else if (start && line - start >= WORTH_SKIPPING)
            break;
        else
            start = NULL;
    }
    return start ? (Span){source, (unsigned)(start - source->text), (unsigned)(line - source->text)}
                 : (Span){source, source->length, source->length};
}

// Lexing all of a long header takes as long as parsing it, and most are wanted only for their
// macros.
static GArray *tokens_near_directives(Source *source)
{
    GArray *tokens = arena_array(source->unit->arena, sizeof(Token));
    for (unsigned from = 0; from < source->length;) {
        Span skipped = next_plain_lines(source, from);
        read_tokens((Span){source, from, skipped.begin}, tokens);
        from =
            MAX(skipped.end, tokens->len ? g_array_index(tokens, Token, tokens->len - 1).end : 0);
    }
    return tokens;
}

static DirectiveKind directive_kind(const char *keyword)
{
    static const struct {
        const char *keyword;
        DirectiveKind kind;
    } kinds[] = {
        {"if", DIRECTIVE_IF},       {"ifdef", DIRECTIVE_IF},        {"ifndef", DIRECTIVE_IF},
        {"elif", DIRECTIVE_ELIF},   {"elifdef", DIRECTIVE_ELIF},    {"elifndef", DIRECTIVE_ELIF},
        {"else", DIRECTIVE_ELSE},   {"endif", DIRECTIVE_ENDIF},     {"define", DIRECTIVE_DEFINE},
        {"undef", DIRECTIVE_UNDEF}, {"include", DIRECTIVE_INCLUDE}, {"pragma", DIRECTIVE_PRAGMA},
        {"line", DIRECTIVE_LINE}};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_str_equal(keyword, kinds[i].keyword))
            return kinds[i].kind;
    return g_ascii_isdigit(keyword[0]) ? DIRECTIVE_LINE : DIRECTIVE_OTHER;
}

static Directive *start_directive(Source *source, const Token *hash)
{
    Directive *directive = ARENA_NEW(source->unit->arena, Directive);
    *directive = (Directive){
        .kind = DIRECTIVE_OTHER,
        .span = {source, hash->begin, hash->end},
        .keyword = "",
        .words = arena_list(source->unit->arena),
        .included = g_hash_table_lookup(source->included, GUINT_TO_POINTER(hash->begin))};
    g_ptr_array_add(source->directives, directive);
    return directive;
}

static void find_directives(Source *source, GArray *tokens)
{
    Directive *directive = NULL;
    bool starts_line = true;
    for (guint i = 0; i < tokens->len; i++) {
        Token *token = &g_array_index(tokens, Token, i);
        if (i && source_breaks_line(source, token[-1].end, token->begin)) {
            directive = NULL;
            starts_line = true;
        }
        if (directive)
            directive->span.end = token->end;
        if (token->kind != TOKEN_COMMENT) {
            if (starts_line &&
                (token_is(token, "#") || token_is(token, "%:") || token_is(token, "?\?="))) {
                directive = start_directive(source, token);
            } else if (directive && !*directive->keyword) {
                directive->keyword = token->text;
                directive->kind = directive_kind(token->text);
            } else if (directive) {
                g_ptr_array_add(directive->words, token);
            }
            starts_line = false;
        }
    }
}

static void link_conditionals(Source *source)
{
    Directive *branch = NULL;
    FOR_EACH (Directive, directive, source->directives) {
        directive->parent = branch;
        if (directive->kind == DIRECTIVE_IF) {
            directive->opening = branch = directive;
        } else if (directive->kind <= DIRECTIVE_ENDIF && branch) {
            branch->next = directive;
            directive->opening = branch->opening;
            directive->parent = branch->parent;
            branch = directive->kind == DIRECTIVE_ENDIF ? directive->parent : directive;
        }
    }
}

// A skipped range ends raggedly, but always past the '#' of the directive that stops it.
static void find_active(Source *source)
{
    CXSourceRangeList *skipped =
        clang_getSkippedRanges(source->unit->parse->translation, source->handle);
    Span range = {0};
    unsigned next = 0;
    FOR_EACH (Directive, directive, source->directives) {
        for (; next < skipped->count; next++) {
            Span later = range_span(source->unit, skipped->ranges[next]);
            if (later.begin > directive->span.begin)
                break;
            range = later;
        }
        directive->is_active = (!directive->parent || directive->parent->is_active) &&
                               !(directive->next && range.end > directive->next->span.begin + 1);
    }
    clang_disposeSourceRangeList(skipped);
}

static void place_tokens(const GPtrArray *directives, GArray *tokens)
{
    Directive *last = NULL;
    for (guint i = 0, next = 0; i < tokens->len; i++) {
        Token *token = &g_array_index(tokens, Token, i);
        if (next < directives->len &&
            ((Directive *)directives->pdata[next])->span.begin <= token->begin)
            last = directives->pdata[next++];
        token->directive = last && token->begin < last->span.end ? last : NULL;
        const Directive *around = !last                             ? NULL
                                  : last->next && !token->directive ? last
                                                                    : last->parent;
        token->is_active = !around || around->is_active;
    }
}

const GPtrArray *source_directives(Source *source)
{
    if (!source->directives) {
        source->directives = arena_list(source->unit->arena);
        GArray *tokens = tokens_near_directives(source);
        find_directives(source, tokens);
        link_conditionals(source);
        find_active(source);
        place_tokens(source->directives, tokens);
    }
    return source->directives;
}

const GArray *source_tokens(Source *source)
{
    if (!source->tokens) {
        source->tokens = arena_array(source->unit->arena, sizeof(Token));
        read_tokens((Span){source, 0, source->length}, source->tokens);
        place_tokens(source_directives(source), source->tokens);
    }
    return source->tokens;
}
