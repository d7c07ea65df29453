#include "passes/edit/names.h"

#include "passes/config/generated.h"
#include "passes/config/macros.h"

#include <string.h>

Catalogue *unit_catalogue(Unit *unit)
{
    static const char owner;
    GHashTable *cache = unit_cache(unit, &owner);
    if (!g_hash_table_contains(cache, unit))
        g_hash_table_insert(cache, unit, catalogue_new(unit->arena));
    return g_hash_table_lookup(cache, unit);
}

static bool names_type(const char *word)
{
    static const char *const others[] = {"size_t", "ptrdiff_t", "event_t", "bool", NULL};
    return names_number_type(word) || g_strv_contains(others, word);
}

// As in `#define uint unsigned int`, which means what OpenCL does.
static bool is_synonym(const MacroEvent *macro)
{
    const char *name = macro->name, *text = macro->text;
    return !macro->is_definition || g_str_equal(text, name) ||
           (*name == 'u' && g_str_has_prefix(text, "unsigned") &&
            g_str_equal(text[strlen("unsigned")] ? text + strlen("unsigned ") : "int", name + 1));
}

bool function_declares(const Decl *function, const char *name)
{
    static const char owner;
    Unit *unit = function->span.source->unit;
    GHashTable *names = g_hash_table_lookup(unit_cache(unit, &owner), function);
    if (names)
        return g_hash_table_contains(names, name);
    names = arena_string_map(unit->arena);
    g_hash_table_insert(unit_cache(unit, &owner), (void *)function, names);
    FOR_EACH (const Decl, parameter, function->parameters)
        g_hash_table_add(names, (void *)parameter->name);
    FOR_EACH (const Decl, local, function->locals) {
        g_hash_table_add(names, (void *)local->name);
        // A local enum is listed without its enumerators.
        if (local->kind == DECL_TYPE)
            FOR_EACH_TOKEN (token, local->span)
                if (local->type->kind == TYPE_INTEGER && !names_type(token->text))
                    g_hash_table_add(names, (void *)token->text);
    }
    return g_hash_table_contains(names, name);
}

bool word_needs_mark(const Decl *function, const char *word, char before, char after)
{
    bool is_lane = before == '.', is_type = names_type(word);
    if (!(is_lane || is_type || after == '(') || name_is_generated(word))
        return false;
    Unit *unit = function->span.source->unit;
    const GPtrArray *events = macro_events(unit, word);
    for (guint i = 0; events && i < events->len; i++)
        if (!is_synonym(events->pdata[i]))
            return true;
    // At program scope, a type of OpenCL's can only be declared again as what it is.
    return !is_lane &&
           (function_declares(function, word) || (!is_type && unit_declarations(unit, word)));
}

static const char *find_clash_in(const Decl *function, const char *code, GHashTable *followed)
{
    Unit *unit = function->span.source->unit;
    size_t length;
    for (const char *word = code; (word = next_word(word, &length)); word += length) {
        g_autofree char *name = g_strndup(word, length);
        if (word[length] != *USERS_WORD &&
            word_needs_mark(function, name, word > code ? word[-1] : ' ', word[length]))
            return arena_text(unit->arena, word, length);
        // A helper that is a macro is read here, with the user's names in sight.
        const Helper *helper = catalogue_find(unit_catalogue(unit), name);
        const char *clash = helper && helper->is_macro && g_hash_table_add(followed, (void *)helper)
                                ? find_clash_in(function, strchr(helper->text, '#'), followed)
                                : NULL;
        if (clash)
            return clash;
    }
    return NULL;
}

const char *find_clash(const Decl *function, const char *code)
{
    g_autoptr(GHashTable) followed = g_hash_table_new(NULL, NULL);
    Catalogue *catalogue = unit_catalogue(function->span.source->unit);
    return find_clash_in(function, catalogue_number_names(catalogue, code), followed);
}

bool unit_mentions(Unit *unit, const char *word)
{
    FOR_EACH (const Source, source, unit->includes)
        if (strstr(source->text, word))
            return true;
    return strstr(unit->main->text, word) != NULL;
}
