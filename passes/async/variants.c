#include "passes/async/variants.h"

#include "passes/analysis/control.h"
#include "passes/analysis/roots.h"
#include "passes/config/macros.h"
#include "passes/edit/helpers.h"

#include <string.h>

static bool is_code(const MacroEvent *event, void *data)
{
    if (!event->is_definition ||
        (!event->parameters && event->body->len > 0 && !strpbrk(event->text, "[;=")))
        return false;
    (void)data;
    const Directive *branch = event->directive ? event->directive->parent : NULL;
    return !event->directive || (branch && (branch->parent || !branch_is_include_guard(branch)));
}

static bool is_changing_code(Unit *unit, const Token *token)
{
    return token->kind == TOKEN_WORD && token_is_code(token) && !name_is_generated(token->text) &&
           macro_reaches(unit, token->text, is_code, NULL);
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

bool span_has_changing_macro(Span span)
{
    FOR_EACH_TOKEN (token, span)
        if (token->kind == TOKEN_WORD && token_is_code(token) &&
            macro_may_change(span.source->unit, token->text))
            return true;
    return false;
}

// Of Token: the function's skipped words, and its macros that may become other code.
static const GPtrArray *unsettled_words(Decl *function)
{
    static const char owner;
    Unit *unit = function->span.source->unit;
    GPtrArray *words = g_hash_table_lookup(unit_cache(unit, &owner), function);
    if (!words) {
        words = arena_list(unit->arena);
        g_hash_table_insert(unit_cache(unit, &owner), function, words);
        FOR_EACH_TOKEN (token, function->span) {
            bool is_skipped = !token->is_active && !token->directive && token->kind == TOKEN_WORD;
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

typedef struct {
    GPtrArray *branches;
    bool is_open; // a host may define it as it likes
} Definitions;

static bool add_definition(const MacroEvent *event, void *data)
{
    Definitions *definitions = data;
    if (is_code(event, NULL) && event->directive)
        g_ptr_array_add(definitions->branches, event->directive);
    definitions->is_open |= is_code(event, NULL) && !event->directive;
    return false;
}

// `#if 0` is skipped in every configuration.
static bool is_dead(const Directive *branch)
{
    for (; branch; branch = branch->parent)
        if (g_str_equal(branch->keyword, "if") && branch->words->len == 1 &&
            token_is(branch->words->pdata[0], "0"))
            return true;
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
            if (is_named && !is_dead(branch))
                g_ptr_array_add(branches, branch);
            continue;
        }
        const Span *invocation = source_invocation_at(source, word->begin);
        if (invocation)
            FOR_EACH_TOKEN (argument, *invocation)
                is_named |= g_hash_table_contains(names, argument->text);
        Definitions definitions = {branches, false};
        if (is_named)
            macro_reaches(source->unit, word->text, add_definition, &definitions);
        if (definitions.is_open)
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

// Extends `code` by all that gives its pointers their values, and with `numbers` its integers.
// Returns the names of those variables.
static GHashTable *add_sources(GPtrArray *code, bool numbers)
{
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (Node, part, code) {
        FOR_EACH_NODE (each, part) {
            Decl *variable = each->kind == NODE_VARIABLE ? each->decl : NULL;
            TypeKind kind = variable ? variable->type->kind : TYPE_VOID;
            bool matters =
                kind == TYPE_POINTER || (numbers && (kind == TYPE_INTEGER || kind == TYPE_BOOL));
            if (!matters || !g_hash_table_add(seen, variable))
                continue;
            FOR_EACH (Node, source, variable_sources(variable))
                if (source->kids[0])
                    g_ptr_array_add(code, source->kind == NODE_DEFINE ? source->kids[0] : source);
            g_hash_table_add(names, (void *)variable->name);
        }
    }
    return names;
}

static bool is_assigned(const Token *word)
{
    const char *next = word[1].text;
    return token_is(word + 1, "++") || token_is(word + 1, "--") || token_is(word - 1, "++") ||
           token_is(word - 1, "--") ||
           (g_str_has_suffix(next, "=") && (!next[1] || !strchr("=!<>", next[0]) || next[2]));
}

static void add_steering(GPtrArray *code, const GPtrArray *calls)
{
    FOR_EACH (const Node, call, calls) {
        for (const Node *at = node_statement(call); at->parent; at = at->parent) {
            const Node *condition = at->parent->kids[node_is_loop(at->parent) ? LOOP_CONDITION : 0];
            if (condition && !node_is_statement(condition))
                g_ptr_array_add(code, (void *)condition);
        }
        g_ptr_array_add(code, node_statement(call));
    }
}

static bool ends_statement(const Token *token)
{
    return token_is(token, ";") || token_is(token, "}");
}

// Whether a conditional holds only a part of a statement, such as a bound or an `if (...)`.
static bool splits_statement(Span body)
{
    const GPtrArray *directives = source_directives(body.source);
    for (guint i = source_directive_index(body.source, body.begin);
         i < source_directive_index(body.source, body.end); i++) {
        const Directive *branch = directives->pdata[i];
        if (!branch->next || is_dead(branch) || directive_is_generated(branch))
            continue;
        const Token *last = NULL;
        int depth = 0;
        FOR_EACH_TOKEN (token, ((Span){body.source, branch->span.end, branch->next->span.begin})) {
            if (token->directive || token->kind == TOKEN_COMMENT)
                continue;
            last = token;
            depth += token_is(token, "{") - token_is(token, "}");
        }
        const Token *before = source_code_before(body.source, branch->opening->span.begin);
        if (last && (depth != 0 || !ends_statement(last) ||
                     !(ends_statement(before) || token_is(before, "{") || token_is(before, ":"))))
            return true;
    }
    return false;
}

// Whether another configuration may call the helper with other arguments.
static bool arguments_vary(Decl *helper, GHashTable *seen)
{
    if (!g_hash_table_add(seen, helper))
        return false;
    Source *main = helper->span.source->unit->main;
    FOR_EACH_TOKEN (word, ((Span){main, 0, helper->is_kernel ? 0 : main->length}))
        if (!word->is_active && token_is(word, helper->name))
            return true;
    FOR_EACH (const Node, call, function_calls_to(helper))
        if (span_has_preprocessing(node_function(call)->span) ||
            arguments_vary(node_function(call), seen))
            return true;
    return false;
}

static bool has_steering_parameter(const Decl *function, GHashTable *names)
{
    FOR_EACH (const Decl, parameter, function->parameters)
        if (parameter->type->kind != TYPE_POINTER && g_hash_table_contains(names, parameter->name))
            return true;
    return false;
}

bool family_paths_vary(const Family *family)
{
    static const char *const jumps[] = {"return", "break", "continue", "goto", NULL};
    Span function = family->function->span;
    g_autoptr(GPtrArray) code = g_ptr_array_new();
    add_steering(code, family->issuers);
    add_steering(code, family->waits);
    g_autoptr(GHashTable) names = add_sources(code, true);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    if (has_steering_parameter(family->function, names) && arguments_vary(family->function, seen))
        return true;
    if (!span_has_preprocessing(function))
        return false;
    if (splits_statement(function_body(family->function)->span))
        return true;
    const Directive *around = source_branch_at(function.source, function.begin);
    FOR_EACH_TOKEN (word, function) {
        bool steers = word->kind == TOKEN_WORD && !word->directive &&
                      (g_strv_contains(jumps, word->text) ||
                       (g_hash_table_contains(names, word->text) && is_assigned(word)));
        const Directive *branch = steers ? source_branch_at(function.source, word->begin) : around;
        if (branch != around && !is_dead(branch) && !directive_is_generated(branch))
            return true;
    }
    return false;
}

void assume_code_and_sources(Assumptions *assumptions, const Node *node, bool numbers)
{
    g_autoptr(GPtrArray) code = g_ptr_array_new();
    g_ptr_array_add(code, (void *)node);
    g_autoptr(GHashTable) names = add_sources(code, numbers);
    FOR_EACH (const Node, part, code)
        assume_code(assumptions, part);
    Decl *function = node_function(node);
    FOR_EACH (const Token, word, unsettled_words(function))
        if (!word->is_active && g_hash_table_contains(names, word->text) && is_assigned(word))
            assume_branch(assumptions, source_branch_at(function->span.source, word->begin));
}
