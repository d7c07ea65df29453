#include "passes/async/variants.h"

#include "passes/config/configurable.h"
#include "passes/config/generated.h"
#include "passes/config/macros.h"

#include <string.h>

static bool is_code(const MacroEvent *event, void *unit)
{
    if (!event->is_definition || !event_may_change(event))
        return false;
    FOR_EACH (const char, word, event->body)
        if (strchr("[;=", *word) || ((g_ascii_isalpha(*word) || *word == '_') &&
                                     !word_starts_type(unit, word) && !macro_events(unit, word)))
            return true;
    return event->parameters || !event->body->len;
}

static bool is_changing_code(Unit *unit, const Token *token)
{
    return token->kind == TOKEN_WORD && token_is_code(token) && !name_is_generated(token->text) &&
           macro_reaches(unit, token->text, is_code, unit);
}

bool span_has_changing_code(Span span)
{
    FOR_EACH_TOKEN (token, span)
        if (is_changing_code(span.source->unit, token))
            return true;
    return false;
}

bool span_has_preprocessing(Span span)
{
    const GPtrArray *directives = source_directives(span.source);
    for (guint i = source_directive_index(span.source, span.begin);
         i < source_directive_index(span.source, span.end); i++) {
        DirectiveKind kind = ((const Directive *)directives->pdata[i])->kind;
        if (kind != DIRECTIVE_PRAGMA && kind != DIRECTIVE_LINE)
            return true;
    }
    return false;
}

static bool is_more_than_word(const MacroEvent *event, void *data)
{
    (void)data;
    return event->is_definition && (event->parameters || event->body->len != 1);
}

static unsigned count_words(const char *text, const char *word)
{
    g_autofree char *pattern = g_strdup_printf("\\b%s\\b", word);
    g_auto(GStrv) parts = g_regex_split_simple(pattern, text, G_REGEX_RAW, 0);
    return g_strv_length(parts);
}

// All that may change must be single words that have kept their names.
bool spelling_is_faithful(Span span, const char *text)
{
    Unit *unit = span.source->unit;
    FOR_EACH_TOKEN (token, span)
        if (token_is_code(token) && macro_may_change(unit, token->text) &&
            (macro_reaches(unit, token->text, is_more_than_word, NULL) ||
             count_words(text, token->text) < count_words(span_text(span), token->text)))
            return false;
    return true;
}

// Of Token: the function's skipped events and macros, and its macros that may become other code.
static const GPtrArray *unsettled_words(Decl *function)
{
    static const char owner;
    Unit *unit = function->span.source->unit;
    GPtrArray *words = g_hash_table_lookup(unit_cache(unit, &owner), function);
    if (!words) {
        words = arena_list(unit->arena);
        g_hash_table_insert(unit_cache(unit, &owner), function, words);
        g_autoptr(GHashTable) events = g_hash_table_new(g_str_hash, g_str_equal);
        FOR_EACH (const Family, family, function_families(function))
            FOR_EACH (const Decl, variable, family->variables)
                g_hash_table_add(events, (void *)variable->name);
        FOR_EACH_TOKEN (token, function->span) {
            bool is_skipped =
                !token->is_active && !token->directive && token->kind == TOKEN_WORD &&
                (g_hash_table_contains(events, token->text) ||
                 (macro_events(unit, token->text) && !name_is_generated(token->text)));
            if (is_skipped || is_changing_code(unit, token))
                g_ptr_array_add(words, (void *)token);
        }
    }
    return words;
}

static bool body_names(const MacroEvent *event, void *names)
{
    FOR_EACH (const char, word, event->body)
        if (g_hash_table_contains(names, word))
            return true;
    return false;
}

static bool is_code_from_host(const MacroEvent *event, void *unit)
{
    return !event->directive && is_code(event, unit);
}

static bool add_definition(const MacroEvent *event, void *branches)
{
    if (event->directive && is_code(event, event->directive->span.source->unit))
        g_ptr_array_add(branches, event->directive);
    return false;
}

// Elsewhere, the same name is another variable.
static bool is_in_scope(const Family *family, const Token *word)
{
    FOR_EACH (const Decl, variable, family->variables) {
        const Node *scope = variable->definition ? variable->definition->parent->parent : NULL;
        if (!scope || scope->kind != NODE_BLOCK ||
            scope->span.source != family->function->span.source ||
            (word->begin >= scope->span.begin && word->begin < scope->span.end))
            return true;
    }
    return false;
}

static const char *find_variants(const Family *family, GHashTable *names, GPtrArray *branches)
{
    Source *source = family->function->span.source;
    FOR_EACH (const Token, word, unsettled_words(family->function)) {
        if (!is_in_scope(family, word))
            continue;
        bool is_named = g_hash_table_contains(names, word->text) ||
                        macro_reaches(source->unit, word->text, body_names, names);
        if (!word->is_active) {
            Directive *branch = source_branch_at(source, word->begin);
            if (is_named && directive_is_generated(branch))
                return "a fast path from an earlier rewrite shares its event";
            if (is_named && branch_may_change(branch))
                g_ptr_array_add(branches, branch);
            continue;
        }
        const Span *invocation = source_invocation_at(source, word->begin);
        if (invocation)
            FOR_EACH_TOKEN (argument, *invocation)
                is_named |= g_hash_table_contains(names, argument->text);
        if (is_named)
            macro_reaches(source->unit, word->text, add_definition, branches);
        if (is_named && macro_reaches(source->unit, word->text, is_code_from_host, source->unit))
            return "a macro from the command line handles its event";
    }
    return NULL;
}

const char *family_variants(const Family *family, GPtrArray *branches)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (const Decl, variable, family->variables)
        g_hash_table_add(names, (void *)variable->name);
    return find_variants(family, names, branches);
}

// A helper's callers may be anywhere in the file.
bool family_paths_vary(const Family *family)
{
    Span span = family->function->span;
    return span_has_conditional(
        family->function->is_kernel ? span : (Span){span.source, 0, span.source->length});
}
