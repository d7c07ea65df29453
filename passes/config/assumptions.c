// A conditional is pinned by testing its conditions again where the guard stands. A setting is
// pinned by its spelling: a type's in #if, and any other in a constant C test, since #if cannot
// take every text.
#include "passes/config/assumptions.h"

#include "passes/config/adjacent_text.h"
#include "passes/config/conditions.h"
#include "passes/config/macros.h"

#include <string.h>

enum { TEST_LIMIT = 64 };
#define TOO_MANY "its function depends on too many macros and conditionals"

// The part of a guard that all of a function's sites share.
typedef struct {
    Guard guard;
    GPtrArray *fixed, *free; // of MacroEvent: the settings that are numbers
} Pins;

struct Assumptions {
    Arena *arena;
    GuardPlace place;
    Guard guard;
    const Pins *pins;
    GPtrArray *copied;       // of char *: the free numbers that new code spells
    bool relies_on_function; // and so on all of its free numbers being numbers
    enum { SOME_NUMBERS, ALL_NUMBERS, NO_NUMBERS } numbers;
};

Assumptions *assumptions_new(Unit *unit, unsigned offset)
{
    Assumptions *assumptions = ARENA_NEW(unit->arena, Assumptions);
    *assumptions = (Assumptions){unit->arena,
                                 {unit, offset, macros_time(unit->main, offset)},
                                 guard_new(unit->arena),
                                 .copied = arena_list(unit->arena)};
    return assumptions;
}

static void obstruct(Guard *guard, const char *obstacle)
{
    guard->obstacle = guard->obstacle ? guard->obstacle : obstacle;
}

static void pin_branch(const GuardPlace *place, Guard *guard, const Directive *directive)
{
    const Directive *stuck = find_conditions(place, directive, guard->conditions);
    const char *text = stuck ? stuck->span.source->text + stuck->span.begin : NULL;
    if (stuck)
        obstruct(guard, arena_printf(place->unit->arena,
                                     "it depends on '%.*s', which cannot be tested again here",
                                     (int)strcspn(text, "\r\n"), text));
}

void assume_branch(Assumptions *assumptions, const Directive *directive)
{
    pin_branch(&assumptions->place, &assumptions->guard, directive);
}

// Pins the conditionals that chose among a macro's definitions, if they alone did and can be
// tested.
static bool pin_choice(const GuardPlace *place, Guard *guard, const MacroUse *use)
{
    const MacroEvent *state = macro_state(place->unit, use->name, use->time);
    if (state && state->is_setting)
        return false;
    Guard choice = guard_new(place->unit->arena);
    FOR_EACH (const MacroEvent, event, macro_events(place->unit, use->name))
        if (event->time < use->time && (!state || event->time >= state->time) &&
            find_conditions(place, event->directive, choice.conditions))
            return false;
    guard_merge(guard, choice);
    return true;
}

// Tests the first word of a type by #if. Returns whether that is all of it.
static bool pin_type(const GuardPlace *place, Guard *guard, const MacroEvent *macro)
{
    enum { CHAIN_LIMIT = 16 };
    const char *word = NULL;
    bool is_alone = true;
    const MacroEvent *at = macro;
    for (int i = 0; at && at->is_definition;
         i++, at = macro_state(place->unit, word, place->time)) {
        if (at->parameters || !at->body->len || i == CHAIN_LIMIT)
            return false;
        is_alone &= at->body->len == 1;
        word = at->body->pdata[0];
    }
    if (!word || !word_starts_type(place->unit, word))
        return false;
    guard_require(guard->conditions, arena_printf(place->unit->arena, "CLRW_%s_%s(%s)",
                                                  is_alone ? "IS" : "STARTS", word, macro->name));
    return is_alone;
}

static bool can_be_quoted(const GPtrArray *tokens)
{
    int depth = 0;
    FOR_EACH (const char, token, tokens) {
        depth += g_str_equal(token, "(") - g_str_equal(token, ")");
        if (depth < 0 || token[0] == '#' || g_str_equal(token, "__VA_ARGS__") ||
            g_str_equal(token, "_Pragma"))
            return false;
    }
    return depth == 0;
}

static void pin_spelling(Arena *arena, Guard *guard, const MacroEvent *macro)
{
    if (!can_be_quoted(macro->body))
        obstruct(guard,
                 arena_printf(arena, "the macro '%s' may change, and its text cannot be tested",
                              macro->name));
    const char *use = macro->parameters ? arena_printf(arena, "%s(%s)", macro->name,
                                                       arena_join(arena, ", ", macro->parameters))
                                        : macro->name;
    guard_require(guard->tests, arena_printf(arena, "CLRW_SAME((%s), (%s))", use, macro->text));
}

static bool is_loop_hint(Unit *unit, const MacroEvent *macro)
{
    return g_str_has_prefix(macro->text, "_Pragma") && strstr(macro->text, "unroll") &&
           !macro_opens_block(unit, macro->name);
}

static void pin_macro(const GuardPlace *place, Pins *pins, const MacroUse *use)
{
    Arena *arena = place->unit->arena;
    Guard *guard = &pins->guard;
    if (pin_choice(place, guard, use))
        return;
    if (!name_is_stable(place, use->name, use->time))
        obstruct(guard,
                 arena_printf(arena, "the macro '%s' may change, and is redefined on the way here",
                              use->name));
    const MacroEvent *state = macro_state(place->unit, use->name, use->time);
    if (!state || !state->is_definition) {
        guard_require(guard->conditions, arena_printf(arena, "!defined(%s)", use->name));
    } else if (macro_is_number(state)) {
        GPtrArray *numbers = use->is_free ? pins->free : pins->fixed;
        if (!g_ptr_array_find(numbers, state, NULL))
            g_ptr_array_add(numbers, (void *)state);
        if (use->is_pasted && !state->text[strspn(state->text, "0123456789")])
            guard_require(guard->conditions,
                          arena_printf(arena, "%s + 0 == %s", use->name, state->text));
    } else if (!is_loop_hint(place->unit, state) && !pin_type(place, guard, state)) {
        pin_spelling(arena, guard, state);
    }
}

// A name that we spell would be expanded, where the user's came out of that macro itself.
static void check_variables(const GuardPlace *place, Guard *guard, Decl *function)
{
    FOR_EACH_NODE (node, function_body(function)) {
        const MacroEvent *macro = node->kind == NODE_VARIABLE
                                      ? macro_state(place->unit, node->decl->name, place->time)
                                      : NULL;
        if (macro && macro->is_definition && !macro->parameters &&
            !g_str_equal(macro->text, macro->name))
            obstruct(guard, arena_printf(place->unit->arena, "'%s' is both a variable and a macro",
                                         macro->name));
    }
}

static bool is_full(Pins *pins)
{
    if (pins->guard.conditions->len + pins->guard.tests->len + pins->fixed->len > TEST_LIMIT)
        obstruct(&pins->guard, TOO_MANY);
    return pins->guard.obstacle != NULL;
}

static const Pins *find_pins(const GuardPlace *place, Decl *function)
{
    Arena *arena = place->unit->arena;
    const Dependencies *found = declaration_dependencies(function);
    Pins *pins = ARENA_NEW(arena, Pins);
    *pins = (Pins){guard_new(arena), arena_list(arena), arena_list(arena)};
    for (guint i = 0; i < found->branches->len && !is_full(pins); i++)
        pin_branch(place, &pins->guard, found->branches->pdata[i]);
    for (guint i = 0; i < found->macros->len && !is_full(pins); i++)
        pin_macro(place, pins, found->macros->pdata[i]);
    FOR_EACH (const char, word, found->promises)
        if (!place->unit->options_are_known)
            guard_require(pins->guard.conditions, arena_printf(arena, "!defined(%s)", word));
    check_variables(place, &pins->guard, function);
    return pins;
}

static void pin_function(Assumptions *assumptions, Decl *function)
{
    static const char owner;
    GuardPlace place = assumptions->place;
    Span span = function->span;
    // If no macro is defined on the way from the function's start, its guard holds here too.
    bool is_shared = span.source == place.unit->main && span.begin <= place.offset &&
                     place.offset < span.end &&
                     macros_stay(place.unit, macros_time(span.source, span.begin), place.time);
    GHashTable *cache = unit_cache(place.unit, &owner);
    if (is_shared && !g_hash_table_contains(cache, function)) {
        GuardPlace start = {place.unit, span.begin, macros_time(span.source, span.begin)};
        g_hash_table_insert(cache, function, (void *)find_pins(&start, function));
    }
    if (!assumptions->pins)
        assumptions->pins =
            is_shared ? g_hash_table_lookup(cache, function) : find_pins(&place, function);
}

static void refuse_counting(Assumptions *assumptions, const char *word)
{
    obstruct(&assumptions->guard,
             arena_printf(assumptions->arena, "it uses %s, which would differ in a copy", word));
}

void assume_function(Assumptions *assumptions, Decl *function)
{
    pin_function(assumptions, function);
    assumptions->relies_on_function = true;
    if (declaration_dependencies(function)->counter)
        refuse_counting(assumptions, declaration_dependencies(function)->counter);
}

static bool find_counting(const MacroEvent *macro, void *found)
{
    FOR_EACH (const char, word, macro->body)
        if (word_counts_places(word)) {
            *(const char **)found = word;
            return true;
        }
    return false;
}

void assume_code(Assumptions *assumptions, const Node *node)
{
    Arena *arena = assumptions->arena;
    pin_function(assumptions, node_function(node));
    FOR_EACH_TOKEN (token, node->span) {
        const Directive *directive = token->directive;
        const char *word = token->text;
        if (directive && directive->is_active && directive->kind >= DIRECTIVE_DEFINE &&
            directive->kind != DIRECTIVE_PRAGMA && directive->kind != DIRECTIVE_LINE)
            obstruct(&assumptions->guard,
                     arena_printf(arena, "it holds a #%s", directive->keyword));
        else if (token_is_code(token) &&
                 (word_counts_places(word) ||
                  macro_reaches(assumptions->place.unit, word, find_counting, (void *)&word)))
            refuse_counting(assumptions, word);
    }
    FOR_EACH_NODE (each, (Node *)node)
        if (node_is_free_number(each))
            guard_require(assumptions->copied, free_number_name(each));
}

void assume_number_type(Assumptions *assumptions, const Node *number)
{
    guard_require(assumptions->copied, free_number_name(number));
    guard_require(assumptions->guard.tests,
                  arena_printf(assumptions->arena, "CLRW_TYPED(%s, %s)", free_number_name(number),
                               number->type->spelling));
}

void assume_all_numbers(Assumptions *assumptions)
{
    assumptions->numbers = ALL_NUMBERS;
}

void assume_no_numbers(Assumptions *assumptions)
{
    assumptions->numbers = NO_NUMBERS;
}

static void pin_numbers(const Assumptions *assumptions, Guard *guard)
{
    Arena *arena = assumptions->arena;
    const Pins *pins = assumptions->pins;
    bool are_fixed = assumptions->numbers == ALL_NUMBERS;
    bool need_tests = are_fixed || assumptions->relies_on_function;
    FOR_EACH (const MacroEvent, number, pins->fixed)
        pin_spelling(arena, guard, number);
    if (need_tests && pins->free->len > TEST_LIMIT) {
        obstruct(guard, TOO_MANY);
        return;
    }
    for (guint i = 0; need_tests && i < pins->free->len; i++) {
        const MacroEvent *number = pins->free->pdata[i];
        if (are_fixed)
            pin_spelling(arena, guard, number);
        else // its text may name a variable that is not yet in sight
            guard_require(guard->tests, arena_printf(arena, "CLRW_NUMERIC(%s)", number->name));
    }
    FOR_EACH (const char, name, assumptions->copied) {
        const MacroEvent *number =
            macro_state(assumptions->place.unit, name, assumptions->place.time);
        if (!are_fixed && !g_ptr_array_find(pins->fixed, number, NULL))
            guard_require(guard->tests, arena_printf(arena, "CLRW_NUMBER(%s)", name));
    }
}

Guard assumptions_guard(Assumptions *assumptions)
{
    Guard guard = guard_new(assumptions->arena);
    guard.obstacle = assumptions->guard.obstacle;
    if (assumptions->pins)
        guard_merge(&guard, assumptions->pins->guard);
    if (assumptions->pins && assumptions->numbers != NO_NUMBERS)
        pin_numbers(assumptions, &guard);
    guard_merge(&guard, assumptions->guard);
    return guard;
}
