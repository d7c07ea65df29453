#include "passes/edit/catalogue.h"

#include "passes/config/generated.h"

#include <string.h>

// CMake turns helpers/*.cl into the array helper_texts.
#include "helper_texts.h"

#define ANY_WORD "@word@"

static const struct {
    const char *mark;
    const char *const *values;
} variations[] = {
    {"@space@", (const char *const[]){"global", "constant", "local", NULL}},
    {"@type@", (const char *const[]){"char", "uchar", "short", "ushort", "int", "uint", "long",
                                     "ulong", "float", NULL}},
};

static bool is_in_word(char c)
{
    return g_ascii_isalnum(c) || c == '_';
}

const char *next_word(const char *text, size_t *length)
{
    for (; *text; text += MAX(*length, 1)) {
        for (*length = 0; is_in_word(text[*length]);)
            ++*length;
        if (*length && !g_ascii_isdigit(*text))
            return text;
    }
    return NULL;
}

static char *replaced(Arena *arena, const char *text, const char *old, const char *new)
{
    GString *copy = g_string_new(text);
    g_string_replace(copy, old, new, 0);
    return arena_own(arena, g_string_free(copy, FALSE), g_free);
}

static Helper *instance(Arena *arena, const Helper *template, const char *mark, const char *value)
{
    Helper *helper = ARENA_NEW(arena, Helper);
    *helper = *template;
    helper->name = replaced(arena, template->name, mark, value);
    helper->text = replaced(arena, template->text, mark, value);
    return helper;
}

static void add_helper(Catalogue *catalogue, Helper *helper)
{
    for (size_t i = 0; i < G_N_ELEMENTS(variations); i++) {
        if (!strstr(helper->name, variations[i].mark))
            continue;
        for (const char *const *value = variations[i].values; *value; value++)
            add_helper(catalogue, instance(catalogue->arena, helper, variations[i].mark, *value));
        return;
    }
    helper->is_open = strstr(helper->name, ANY_WORD) != NULL;
    g_ptr_array_add(helper->is_open ? catalogue->templates : catalogue->helpers, helper);
    g_hash_table_insert(catalogue->by_name, (void *)helper->name, helper);
}

// A conditional may define several macros. A function or a type has the first name that is not
// followed by another, as its return type would be.
static void add_definition(Catalogue *catalogue, const GRegex *names, const char *text)
{
    Helper *helper = ARENA_NEW(catalogue->arena, Helper);
    const char *code = text;
    while (g_str_has_prefix(code, "//"))
        code = strchr(code, '\n') + 1;
    *helper = (Helper){.text = text, .is_macro = *code == '#'};
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(names, code, 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        char *name = arena_own(catalogue->arena, g_match_info_fetch(match, 0), g_free);
        helper->is_macro &= !g_ascii_islower(*name) || g_str_has_prefix(code, "#define");
        if (!helper->name)
            helper->name = name;
        else if (helper->is_macro && g_ascii_isupper(*name))
            g_hash_table_insert(catalogue->by_name, name, helper);
    }
    if (helper->name)
        add_helper(catalogue, helper);
}

// Where the definition that starts at `text` ends.
static const char *definition_end(const char *text)
{
    int conditionals = 0, brackets = 0;
    for (const char *end; (end = strchr(text, '\n')); text = end + 1) {
        if (g_str_has_prefix(text + strspn(text, " "), "//"))
            continue;
        conditionals += g_str_has_prefix(text, "#if") - g_str_has_prefix(text, "#endif");
        for (const char *c = text; c < end; c++)
            brackets += (*c == '(' || *c == '{') - (*c == ')' || *c == '}');
        if (!conditionals && !brackets && end[1] != '{' && end[1] != ' ')
            return end + 1;
    }
    return text + strlen(text);
}

Catalogue *catalogue_new(Arena *arena)
{
    Catalogue *catalogue = ARENA_NEW(arena, Catalogue);
    *catalogue = (Catalogue){arena, arena_list(arena), arena_list(arena), arena_string_map(arena)};
    const char *text =
        replaced(arena, (const char *)helper_texts, "clrw_", "clrw" HELPER_EDITION "_");
    text = replaced(arena, text, "CLRW_", "CLRW" HELPER_EDITION "_");
    g_autoptr(GRegex) names =
        g_regex_new("(?<=#define )[\\w@]+|\\bclrw[\\w@]+(?=[(,;[]| =)", G_REGEX_RAW, 0, NULL);
    while (*(text += strspn(text, "\n"))) {
        const char *end = definition_end(text);
        add_definition(catalogue, names, arena_text(arena, text, (size_t)(end - text)));
        text = end;
    }
    return catalogue;
}

const Helper *catalogue_find(Catalogue *catalogue, const char *name)
{
    const Helper *known = g_hash_table_lookup(catalogue->by_name, name);
    FOR_EACH (const Helper, template, catalogue->templates) {
        size_t length = strlen(template->name) - strlen(ANY_WORD);
        if (known || strncmp(name, template->name, length) != 0)
            continue;
        known = instance(catalogue->arena, template, ANY_WORD, name + length);
        g_hash_table_insert(catalogue->by_name, (void *)known->name, (void *)known);
    }
    return known;
}

const char *catalogue_number_names(Catalogue *catalogue, const char *text)
{
    enum { STEM = sizeof "clrw" - 1 };
    g_autoptr(GString) result = g_string_new(NULL);
    size_t length;
    for (const char *word; (word = next_word(text, &length)); text = word + length) {
        g_string_append_len(result, text, word - text);
        g_autofree char *numbered = name_is_generated(word) && word[STEM] == '_'
                                        ? g_strdup_printf("%.*s" HELPER_EDITION "%.*s", STEM, word,
                                                          (int)length - STEM, word + STEM)
                                        : NULL;
        if (numbered && (word[length - 1] == '_' || catalogue_find(catalogue, numbered)))
            g_string_append(result, numbered);
        else
            g_string_append_len(result, word, (gssize)length);
    }
    return arena_printf(catalogue->arena, "%s%s", result->str, text);
}
