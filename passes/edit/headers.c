#include "passes/edit/headers.h"

#include "passes/passes.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    Unit *unit;
    const char *const *options;
    GHashTable *by_path;
    GHashTable *definitions; // macro name -> how often it is defined or undefined
    GPtrArray *all;
} Search;

static const char *word(const Directive *directive, unsigned index)
{
    return index < directive->words->len ? ((Token *)directive->words->pdata[index])->text : "";
}

bool directive_is_pragma_once(const Directive *directive)
{
    return directive->kind == DIRECTIVE_PRAGMA && g_str_equal(word(directive, 0), "once");
}

bool include_is_computed(const Directive *directive)
{
    return word(directive, 0)[0] != '"' && word(directive, 0)[0] != '<';
}

// Two paths to one file give one key.
static const char *path_key(Search *search, const char *path)
{
    char *real = realpath(path, NULL);
    return real ? arena_own(search->unit->arena, real, free) : path;
}

static Header *header_of(Search *search, Source *source)
{
    const char *key = path_key(search, source->path);
    Header *header = g_hash_table_lookup(search->by_path, key);
    if (!header) {
        header = ARENA_NEW(search->unit->arena, Header);
        *header = (Header){.source = source, .targets = arena_pointer_map(search->unit->arena)};
        g_hash_table_insert(search->by_path, (void *)key, header);
        g_ptr_array_add(search->all, header);
    }
    return header;
}

// A file that the parse did not read is parsed by itself, for its tokens alone.
static Header *header_at(Search *search, const char *folder, const char *name)
{
    Arena *arena = search->unit->arena;
    char *path = arena_own(
        arena, g_build_filename(g_path_is_absolute(name) ? "" : folder, name, NULL), g_free);
    Header *known = g_hash_table_lookup(search->by_path, path_key(search, path));
    if (known)
        return known;
    struct stat status;
    char *text = NULL;
    gsize length = 0;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        status.st_size > SOURCE_SIZE_LIMIT || !g_file_get_contents(path, &text, &length, NULL))
        return NULL;
    if (strlen(arena_own(arena, text, g_free)) != length)
        return NULL;
    Unit *alone = arena_own(arena, unit_check_syntax(path, text, length, NULL, false),
                            (GDestroyNotify)unit_free);
    return alone->main ? header_of(search, alone->main) : NULL;
}

static Header *find_skipped(Search *search, const Directive *directive)
{
    if (include_is_computed(directive))
        return NULL;
    const Source *source = directive->span.source;
    const char *start = source->text + ((Token *)directive->words->pdata[0])->begin;
    bool is_quoted = *start == '"';
    g_autofree char *name =
        g_strndup(start + 1, strcspn(start + 1, is_quoted ? "\"\r\n" : ">\r\n"));
    g_autofree char *own_folder = g_path_get_dirname(source->path);
    Header *found = is_quoted ? header_at(search, own_folder, name) : NULL;
    for (const char *const *option = search->options; !found && option && *option; option++)
        if (g_str_has_prefix(*option, "-I"))
            found = header_at(search, *option + strlen("-I"), name);
    return found;
}

static void count_definition(Search *search, const char *name)
{
    unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(search->definitions, name));
    g_hash_table_insert(search->definitions, (void *)name, GUINT_TO_POINTER(count + 1));
}

static void scan(Search *search, Header *header)
{
    FOR_EACH (Directive, directive, source_directives(header->source)) {
        if (directive->kind == DIRECTIVE_DEFINE || directive->kind == DIRECTIVE_UNDEF)
            count_definition(search, word(directive, 0));
        if (directive_is_pragma_once(directive)) {
            g_autofree char *digest = g_compute_checksum_for_string(
                G_CHECKSUM_SHA1, header->source->text, header->source->length);
            header->once_macro = arena_printf(search->unit->arena, "CLRW_ONCE_%.12s", digest);
            header->is_always_once |= !directive->parent;
        }
        if (directive->kind != DIRECTIVE_INCLUDE)
            continue;
        bool was_obeyed = directive->included && header->source->unit == search->unit;
        Header *target =
            was_obeyed ? header_of(search, directive->included) : find_skipped(search, directive);
        if (target)
            g_hash_table_insert(header->targets, directive, target);
    }
}

// The macro of `#ifndef X`, `#if !defined X` or `#if !defined(X)`; else NULL.
static const char *macro_tested_absent(const Directive *directive)
{
    if (g_str_equal(directive->keyword, "ifndef"))
        return word(directive, 0);
    if (directive->kind != DIRECTIVE_IF || !g_str_equal(word(directive, 0), "!") ||
        !g_str_equal(word(directive, 1), "defined"))
        return NULL;
    bool bracketed = g_str_equal(word(directive, 2), "(");
    return directive->words->len == (bracketed ? 5 : 3) ? word(directive, bracketed ? 3 : 2) : NULL;
}

// A guard holds the whole file, and its macro is defined there, at once, and nowhere else.
static const Directive *find_guard(const Search *search, Source *source)
{
    const GPtrArray *directives = source_directives(source);
    if (directives->len < 3)
        return NULL;
    const Directive *opening = directives->pdata[0];
    const Directive *second = directives->pdata[1];
    const char *macro = macro_tested_absent(opening);
    if (!macro || !opening->next || opening->next->kind != DIRECTIVE_ENDIF ||
        second->kind != DIRECTIVE_DEFINE || !g_str_equal(word(second, 0), macro) ||
        GPOINTER_TO_UINT(g_hash_table_lookup(search->definitions, macro)) != 1)
        return NULL;
    FOR_EACH_TOKEN (token, ((Span){source, 0, source->length})) {
        bool is_outside =
            token->begin < opening->span.begin || token->begin >= opening->next->span.end;
        if (is_outside && token->kind != TOKEN_COMMENT)
            return NULL;
    }
    return opening;
}

Headers headers_find(Unit *unit, const char *const *options)
{
    Arena *arena = unit->arena;
    Search search = {unit, options, arena_string_map(arena), arena_string_map(arena),
                     arena_list(arena)};
    Header *main_file = header_of(&search, unit->main);
    FOR_EACH (Source, source, unit->includes)
        header_of(&search, source);
    FOR_EACH (const char, option, unit->macros)
        count_definition(&search, arena_text(arena, option + 1, strcspn(option + 1, "=(")));
    FOR_EACH (Header, header, search.all)
        scan(&search, header);
    FOR_EACH (Header, header, search.all)
        header->guard = find_guard(&search, header->source);
    return (Headers){main_file, search.all};
}
