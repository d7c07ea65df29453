// Reads files, locations and tokens from libclang.
#include "passes/front/parse.h"

#include <string.h>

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
                           .expanded = arena_array(unit->arena, sizeof(Span)),
                           .outermost = arena_array(unit->arena, sizeof(Span)),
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

bool source_breaks_line(const Source *source, unsigned begin, unsigned end)
{
    for (const char *at = source->text + begin; at < source->text + end;) {
        if (*at == '\n' || *at == '\r')
            return true;
        at += MAX(splice_length(at), 1);
    }
    return false;
}

void read_tokens(Span text, GArray *list)
{
    static const TokenKind kinds[] = {[CXToken_Punctuation] = TOKEN_PUNCTUATION,
                                      [CXToken_Keyword] = TOKEN_WORD,
                                      [CXToken_Identifier] = TOKEN_WORD,
                                      [CXToken_Literal] = TOKEN_LITERAL,
                                      [CXToken_Comment] = TOKEN_COMMENT};
    Source *source = text.source;
    CXTranslationUnit translation = source->unit->parse->translation;
    CXSourceRange all =
        clang_getRange(clang_getLocationForOffset(translation, source->handle, text.begin),
                       clang_getLocationForOffset(translation, source->handle, text.end));
    CXToken *tokens;
    unsigned count;
    clang_tokenize(translation, all, &tokens, &count);
    guint first = list->len;
    g_array_set_size(list, first + count);
    for (unsigned i = 0; i < count; i++) {
        CXSourceRange extent = clang_getTokenExtent(translation, tokens[i]);
        Token *token = &g_array_index(list, Token, first + i);
        // Not by range_span(): finding the file would be most of the work.
        clang_getFileLocation(clang_getRangeStart(extent), NULL, NULL, NULL, &token->begin);
        clang_getFileLocation(clang_getRangeEnd(extent), NULL, NULL, NULL, &token->end);
        token->kind = kinds[clang_getTokenKind(tokens[i])];
        token->text = unspliced_text(source, token->begin, token->end);
    }
    clang_disposeTokens(translation, tokens, count);
}
