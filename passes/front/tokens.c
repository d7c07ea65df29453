// Reads files, locations, tokens and directives from libclang.
#include "passes/front/parse.h"

#include <string.h>

static GArray *owned_array(Arena *arena, guint element_size)
{
    return arena_own(arena, g_array_new(FALSE, FALSE, element_size), (GDestroyNotify)g_array_unref);
}

Source *parse_source(Unit *unit, CXFile file)
{
    if (!file)
        return NULL;
    Source *source = g_hash_table_lookup(unit->parse->sources, file);
    if (source)
        return source;
    const char *path = parse_string(unit, clang_getFileName(file));
    bool is_system =
        g_str_has_prefix(path, CLANG_INCLUDE_DIR) || g_str_has_prefix(path, "/clrewrite/");
    // One file has a handle for each name that it was reached by. Files that are only in memory,
    // as standard input and our declarations are, all compare equal.
    GHashTableIter known;
    g_hash_table_iter_init(&known, unit->parse->sources);
    for (void *other; !source && g_hash_table_iter_next(&known, NULL, &other);)
        if (((Source *)other)->is_system == is_system &&
            clang_File_isEqual(((Source *)other)->handle, file))
            source = other;
    if (!source) {
        CXTranslationUnit translation = unit->parse->translation;
        size_t length = 0;
        const char *text = clang_getFileContents(translation, file, &length);
        source = ARENA_NEW(unit->arena, Source);
        *source = (Source){.unit = unit,
                           .path = path,
                           .text = text ? text : "",
                           .length = (unsigned)length,
                           .is_system = is_system,
                           .expanded = owned_array(unit->arena, sizeof(Span)),
                           .outermost = owned_array(unit->arena, sizeof(Span)),
                           .included = arena_pointer_map(unit->arena),
                           .handle = file};
    }
    g_hash_table_insert(unit->parse->sources, file, source);
    return source;
}

Span location_span(Unit *unit, CXSourceLocation location)
{
    CXFile file;
    unsigned offset;
    clang_getFileLocation(location, &file, NULL, NULL, &offset);
    return (Span){parse_source(unit, file), offset, offset};
}

Span spelling_span(Unit *unit, CXSourceLocation location)
{
    CXFile file;
    unsigned offset;
    clang_getSpellingLocation(location, &file, NULL, NULL, &offset);
    return (Span){parse_source(unit, file), offset, offset};
}

Span range_span(Unit *unit, CXSourceRange range)
{
    Span span = location_span(unit, clang_getRangeStart(range));
    Span end = location_span(unit, clang_getRangeEnd(range));
    if (end.source == span.source)
        span.end = MAX(span.begin, end.end);
    return span;
}

// The length of the line splice at `text`, or 0. Clang allows blanks after the backslash.
static size_t splice_length(const char *text)
{
    if (*text != '\\')
        return 0;
    size_t length = 1 + strspn(text + 1, " \t");
    if (text[length] == '\r')
        return length + 1 + (text[length + 1] == '\n');
    return text[length] == '\n' ? length + 1 : 0;
}

static const char *unspliced_text(const Source *source, unsigned begin, unsigned end)
{
    char *text = arena_alloc(source->unit->arena, end - begin + 1), *to = text;
    for (const char *from = source->text + begin; from < source->text + end;) {
        size_t skipped = splice_length(from);
        if (skipped)
            from += skipped;
        else
            *to++ = *from++;
    }
    return text;
}

static bool breaks_line(const Source *source, unsigned begin, unsigned end)
{
    for (const char *at = source->text + begin; at < source->text + end;) {
        if (*at == '\n' || *at == '\r')
            return true;
        at += MAX(splice_length(at), 1);
    }
    return false;
}

static void read_tokens(Source *source)
{
    static const TokenKind kinds[] = {[CXToken_Punctuation] = TOKEN_PUNCTUATION,
                                      [CXToken_Keyword] = TOKEN_WORD,
                                      [CXToken_Identifier] = TOKEN_WORD,
                                      [CXToken_Literal] = TOKEN_LITERAL,
                                      [CXToken_Comment] = TOKEN_COMMENT};
    CXTranslationUnit translation = source->unit->parse->translation;
    CXSourceRange all =
        clang_getRange(clang_getLocationForOffset(translation, source->handle, 0),
                       clang_getLocationForOffset(translation, source->handle, source->length));
    CXToken *tokens;
    unsigned count;
    clang_tokenize(translation, all, &tokens, &count);
    for (unsigned i = 0; i < count; i++) {
        Span span = range_span(source->unit, clang_getTokenExtent(translation, tokens[i]));
        Token token = {.kind = kinds[clang_getTokenKind(tokens[i])],
                       .begin = span.begin,
                       .end = span.end,
                       .text = unspliced_text(source, span.begin, span.end)};
        g_array_append_val(source->tokens, token);
    }
    clang_disposeTokens(translation, tokens, count);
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

static void find_directives(Source *source)
{
    Directive *directive = NULL;
    bool starts_line = true;
    for (guint i = 0; i < source->tokens->len; i++) {
        Token *token = &g_array_index(source->tokens, Token, i);
        if (i && breaks_line(source, token[-1].end, token->begin)) {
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
        token->directive = directive;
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

    const Directive *branch = NULL;
    for (guint i = 0; i < source->tokens->len; i++) {
        Token *token = &g_array_index(source->tokens, Token, i);
        const Directive *directive = token->directive;
        if (directive)
            branch = directive->next ? directive : directive->parent;
        const Directive *around = directive ? directive->parent : branch;
        token->is_active = !around || around->is_active;
    }
}

const GArray *source_tokens(Source *source)
{
    if (!source->tokens) {
        source->tokens = owned_array(source->unit->arena, sizeof(Token));
        source->directives = arena_list(source->unit->arena);
        read_tokens(source);
        find_directives(source);
        link_conditionals(source);
        find_active(source);
    }
    return source->tokens;
}

const GPtrArray *source_directives(Source *source)
{
    source_tokens(source);
    return source->directives;
}
