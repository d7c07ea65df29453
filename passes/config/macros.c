#include "passes/config/macros.h"

#include "passes/config/generated.h"

#include <string.h>

typedef struct {
    Unit *unit;
    GHashTable *events; // name -> GPtrArray of MacroEvent
    GPtrArray *names;
    GHashTable *times;      // Directive -> when it is met; Source -> when it ends
    GHashTable *includers;  // Source -> Directive or NULL
    GHashTable *reincluded; // a set of Source
    GPtrArray *packing;     // of Directive
    GArray *changes;        // of Span, for spans_index(): `begin` is the time of an event
    GPtrArray *pushed;      // of MacroEvent: the states that #pragma push_macro has saved
    int clock;
} History;

static const char *word(const Directive *directive, guint index)
{
    return index < directive->words->len ? ((const Token *)directive->words->pdata[index])->text
                                         : "";
}

// The NAME of `#ifndef NAME`, `#if !defined(NAME)` or `#if !defined NAME`; or NULL.
static const char *undefined_name(const Directive *branch)
{
    if (g_str_equal(branch->keyword, "ifndef"))
        return word(branch, 0);
    guint count = branch->words->len;
    bool is_test = branch->kind == DIRECTIVE_IF && g_str_equal(word(branch, 0), "!") &&
                   g_str_equal(word(branch, 1), "defined") && (count == 3 || count == 5);
    return is_test ? word(branch, count == 3 ? 2 : 3) : NULL;
}

// Whether the name may be a macro that we do not know of. Drivers predefine some, options or not.
static bool may_be_predefined(const Unit *unit, const char *name)
{
    static const char *const prefixes[] = {"_",     "cl_",   "CL_", "CLK_",       "cles_", "FP_",
                                           "DBL_",  "HALF_", "M_",  "CLREWRITE_", "POCL",  "LLVM",
                                           "CLANG", "NV",    "AMD", "INTEL"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(name, prefixes[i]))
            return true;
    return !unit->options_are_known;
}

static MacroEvent *add_event(History *history, const char *name, bool is_definition)
{
    Arena *arena = history->unit->arena;
    MacroEvent *event = ARENA_NEW(arena, MacroEvent);
    *event = (MacroEvent){.name = name,
                          .time = history->clock,
                          .is_active = true,
                          .is_definition = is_definition,
                          .body = arena_list(arena),
                          .text = ""};
    if (!g_hash_table_contains(history->events, name)) {
        g_hash_table_insert(history->events, (void *)name, arena_list(arena));
        g_ptr_array_add(history->names, (void *)name);
    }
    g_ptr_array_add(g_hash_table_lookup(history->events, name), event);
    g_array_append_vals(history->changes, &(Span){.begin = (unsigned)history->clock}, 1);
    return event;
}

// Names, numbers and ##: the only tokens of a command-line macro that matter here.
static GPtrArray *split_tokens(Arena *arena, const char *text, const char *pattern)
{
    GPtrArray *tokens = arena_list(arena);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_ptr_array_add(tokens, arena_own(arena, g_match_info_fetch(match, 0), g_free));
    return tokens;
}

static void add_option(History *history, const char *option)
{
    Arena *arena = history->unit->arena;
    const char *name = option + 1, *equals = strchr(name, '=');
    size_t length = strcspn(name, "(=");
    MacroEvent *event = add_event(history, arena_text(arena, name, length), option[0] == 'D');
    if (name[length] == '(')
        event->parameters = split_tokens(
            arena, arena_text(arena, name + length, strcspn(name + length, ")")), "\\w+|\\.\\.\\.");
    event->is_setting = !history->unit->options_are_known;
    event->text = equals ? equals + 1 : "1";
    event->body = split_tokens(arena, event->text, "\\d(?:[eEpP][+-]|[\\w.])*|\\w+|##|\\S");
}

static void add_directive(History *history, Directive *directive)
{
    Arena *arena = history->unit->arena;
    MacroEvent *event = add_event(history, word(directive, 0), directive->kind == DIRECTIVE_DEFINE);
    event->directive = directive;
    event->is_active = directive->is_active;
    event->is_setting = event->is_definition && directive->parent &&
                        g_strcmp0(undefined_name(directive->parent), event->name) == 0 &&
                        may_be_predefined(history->unit, event->name);
    const Token *const *words = (const Token *const *)directive->words->pdata;
    guint next = 1, count = directive->words->len;
    if (count > 1 && token_is(words[1], "(") && words[1]->begin == words[0]->end) {
        event->parameters = arena_list(arena);
        for (next = 2; next < count && !token_is(words[next], ")"); next++)
            if (!token_is(words[next], ","))
                g_ptr_array_add(event->parameters, (void *)words[next]->text);
        next = MIN(next + 1, count);
    }
    GString *text = g_string_new(NULL);
    for (; next < count; next++) {
        if (text->len && words[next]->begin > words[next - 1]->end)
            g_string_append_c(text, ' ');
        g_string_append(text, words[next]->text);
        g_ptr_array_add(event->body, (void *)words[next]->text);
    }
    event->text = arena_own(arena, g_string_free(text, FALSE), g_free);
}

static void push_or_pop(History *history, Directive *directive)
{
    const char *quoted = word(directive, 2);
    if (!directive->is_active || strlen(quoted) <= 2)
        return;
    const char *name = arena_text(history->unit->arena, quoted + 1, strlen(quoted) - 2);
    const MacroEvent *state = macro_state(history->unit, name, INT_MAX);
    if (g_str_equal(word(directive, 0), "push_macro")) {
        MacroEvent *saved = ARENA_NEW(history->unit->arena, MacroEvent);
        *saved = state ? *state
                       : (MacroEvent){.name = name,
                                      .is_active = true,
                                      .is_setting = may_be_predefined(history->unit, name),
                                      .body = arena_list(history->unit->arena),
                                      .text = ""};
        g_ptr_array_add(history->pushed, saved);
        return;
    }
    for (guint i = history->pushed->len; i-- > 0;) {
        if (!g_str_equal(((MacroEvent *)history->pushed->pdata[i])->name, name))
            continue;
        MacroEvent *event = add_event(history, name, false);
        *event = *(MacroEvent *)g_ptr_array_remove_index(history->pushed, i);
        event->time = history->clock;
        return;
    }
}

static bool is_read_once(Source *source)
{
    FOR_EACH (const Directive, directive, source_directives(source)) {
        if (branch_is_include_guard(directive) ||
            (directive->kind == DIRECTIVE_PRAGMA && g_str_equal(word(directive, 0), "once")))
            return true;
    }
    return false;
}

static bool may_pack(const Directive *directive)
{
    if (directive->kind != DIRECTIVE_DEFINE)
        return directive->kind == DIRECTIVE_PRAGMA && g_str_equal(word(directive, 0), "pack");
    FOR_EACH (const Token, token, directive->words) {
        if (token_is(token, "_Pragma") &&
            g_str_has_prefix(word(directive, token_index + 2), "\"pack"))
            return true;
    }
    return false;
}

static void add_source(History *history, Source *source, Directive *includer)
{
    if (g_hash_table_contains(history->includers, source)) {
        g_hash_table_add(history->reincluded, source);
        return;
    }
    g_hash_table_insert(history->includers, source, includer);
    FOR_EACH (Directive, directive, source_directives(source)) {
        g_hash_table_insert(history->times, directive, GINT_TO_POINTER(++history->clock));
        if ((directive->kind == DIRECTIVE_DEFINE || directive->kind == DIRECTIVE_UNDEF) &&
            directive->words->len)
            add_directive(history, directive);
        if (directive->kind == DIRECTIVE_PRAGMA && g_str_has_suffix(word(directive, 0), "_macro"))
            push_or_pop(history, directive);
        if (may_pack(directive))
            g_ptr_array_add(history->packing, directive);
        if (directive->included)
            add_source(history, directive->included, directive);
    }
    g_hash_table_insert(history->times, source, GINT_TO_POINTER(++history->clock));
}

static History *history_of(Unit *unit)
{
    static const char key;
    History *history = g_hash_table_lookup(unit_cache(unit, &key), unit);
    if (history)
        return history;
    Arena *arena = unit->arena;
    history = ARENA_NEW(arena, History);
    *history = (History){unit,
                         arena_string_map(arena),
                         arena_list(arena),
                         arena_pointer_map(arena),
                         arena_pointer_map(arena),
                         arena_pointer_map(arena),
                         arena_list(arena),
                         arena_array(arena, sizeof(Span)),
                         arena_list(arena),
                         0};
    g_hash_table_insert(unit_cache(unit, &key), unit, history);
    FOR_EACH (const char, option, unit->macros)
        add_option(history, option);
    FOR_EACH (Source, prelude, unit->preludes)
        add_source(history, prelude, NULL);
    add_source(history, unit->main, NULL);
    return history;
}

// The time of the next directive: what comes earlier has a smaller one.
int macros_time(Source *source, unsigned offset)
{
    History *history = history_of(source->unit);
    unsigned index = source_directive_index(source, offset);
    void *next = index < source->directives->len ? source->directives->pdata[index] : source;
    return GPOINTER_TO_INT(g_hash_table_lookup(history->times, next));
}

GPtrArray *macro_events(Unit *unit, const char *name)
{
    return g_hash_table_lookup(history_of(unit)->events, name);
}

GPtrArray *macro_names(Unit *unit)
{
    return history_of(unit)->names;
}

GPtrArray *packing_directives(Unit *unit)
{
    return history_of(unit)->packing;
}

const MacroEvent *macro_state(Unit *unit, const char *name, int time)
{
    GPtrArray *events = macro_events(unit, name);
    for (guint i = events ? events->len : 0; i-- > 0;) {
        const MacroEvent *event = events->pdata[i];
        if (event->is_active && event->time < time)
            return event;
    }
    return NULL;
}

bool macro_is_number(const MacroEvent *event)
{
    return event->is_definition && !event->parameters && event->body->len == 1 &&
           g_ascii_isdigit(event->text[0]);
}

bool branch_is_include_guard(const Directive *branch)
{
    Source *source = branch->span.source;
    const char *name = undefined_name(branch);
    if (name && g_strstr_len(source->text + branch->span.begin,
                             branch->span.end - branch->span.begin, INLINED_GUARD_MARK))
        return true;
    if (!name || branch->parent || !branch->next || branch->next->kind != DIRECTIVE_ENDIF)
        return false;
    // `#define NAME` follows at once, and no code lies outside.
    const Directive *next =
        source->directives->pdata[source_directive_index(source, branch->span.end)];
    bool is_marker =
        next->words->len == 1 || (next->words->len == 2 && g_str_equal(word(next, 1), "1"));
    return next->kind == DIRECTIVE_DEFINE && g_str_equal(word(next, 0), name) && is_marker &&
           branch->next == source->directives->pdata[source->directives->len - 1] &&
           !source_code_before(source, branch->span.begin) &&
           !source_code_after(source, branch->next->span.end);
}

const Directive *source_includer(Source *source)
{
    return g_hash_table_lookup(history_of(source->unit)->includers, source);
}

bool source_is_reread(Source *source)
{
    return g_hash_table_contains(history_of(source->unit)->reincluded, source) &&
           !is_read_once(source);
}

bool macro_reaches(Unit *unit, const char *name, bool (*test)(const MacroEvent *, void *),
                   void *data)
{
    if (!macro_events(unit, name))
        return false;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_add(names, (void *)name);
    FOR_EACH (char, each, names) {
        GPtrArray *events = macro_events(unit, each);
        if (!events || !g_hash_table_add(seen, each))
            continue;
        FOR_EACH (const MacroEvent, event, events) {
            if (test(event, data))
                return true;
            g_ptr_array_extend(names, event->body, NULL, NULL);
        }
    }
    return false;
}

bool macros_stay(Unit *unit, int from, int to)
{
    const GArray *changes = history_of(unit)->changes;
    return spans_index(changes, (unsigned)from) == spans_index(changes, (unsigned)to);
}

const Directive *directive_enclosing(const Directive *directive)
{
    return directive->parent ? directive->parent : source_includer(directive->span.source);
}

// Whether a condition may get another value from this word.
static bool word_may_change(Unit *unit, const char *name, int time, GHashTable *seen)
{
    if (!(g_ascii_isalpha(*name) || *name == '_') || g_str_equal(name, "defined") ||
        !g_hash_table_add(seen, (void *)name))
        return false;
    const MacroEvent *state = macro_state(unit, name, time);
    if (definition_may_change(unit, name, time))
        return true;
    if (!state)
        return may_be_predefined(unit, name);
    FOR_EACH (const char, next, state->body)
        if (word_may_change(unit, next, time, seen))
            return true;
    return false;
}

static bool conditions_may_change(const Directive *opening)
{
    Source *source = opening->span.source;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (const Directive *branch = opening; branch->next; branch = branch->next) {
        FOR_EACH (const Token, token, branch->words)
            if (source_is_reread(source) ||
                word_may_change(source->unit, token->text, macros_time(source, opening->span.begin),
                                seen))
                return true;
        if (branch->is_active)
            break;
    }
    return false;
}

bool group_may_change(const Directive *opening)
{
    static const char owner;
    GHashTable *cache = unit_cache(opening->span.source->unit, &owner);
    void *answer;
    if (!g_hash_table_lookup_extended(cache, opening, NULL, &answer)) {
        answer =
            GINT_TO_POINTER(!directive_is_generated(opening) && !branch_is_include_guard(opening) &&
                            conditions_may_change(opening));
        g_hash_table_insert(cache, (void *)opening, answer);
    }
    return answer != NULL;
}

bool branch_may_change(const Directive *directive)
{
    const Directive *outer = directive_enclosing(directive);
    return (outer && branch_may_change(outer)) ||
           ((!outer || outer->is_active) && directive->opening &&
            group_may_change(directive->opening));
}

bool event_may_change(const MacroEvent *event)
{
    return event->is_setting || (event->directive && branch_may_change(event->directive));
}

bool definition_may_change(Unit *unit, const char *name, int time)
{
    const GPtrArray *events = macro_events(unit, name);
    for (guint i = events ? events->len : 0; i-- > 0;) {
        const MacroEvent *event = events->pdata[i];
        if (event->time < time && (event->is_active || event_may_change(event)))
            return event_may_change(event);
    }
    return false;
}

static bool may_change(const MacroEvent *event, void *unused G_GNUC_UNUSED)
{
    return event_may_change(event);
}

bool macro_may_change(Unit *unit, const char *name)
{
    return !name_is_generated(name) && macro_reaches(unit, name, may_change, NULL);
}

bool word_starts_type(Unit *unit, const char *word)
{
    static const char *const keywords[] = {"unsigned", "signed",  "const",  "volatile",
                                           "struct",   "union",   "global", "constant",
                                           "local",    "private", NULL};
    const GPtrArray *decls = unit_declarations(unit, word);
    return names_number_type(word) || g_strv_contains(keywords, word + strspn(word, "_")) ||
           (decls && ((const Decl *)decls->pdata[0])->kind == DECL_TYPE);
}
