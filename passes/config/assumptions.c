// Follows the names in a piece of code to every macro, declaration and conditional that shapes it.
//
// A conditional is pinned by testing its conditions again where the guard stands. A macro that a
// host supplies is pinned by a constant C test of its spelling, since #if can compare nothing but
// numbers.
#include "passes/config/assumptions.h"

#include "passes/config/adjacent_text.h"
#include "passes/config/conditions.h"
#include "passes/config/generated.h"
#include "passes/config/macros.h"
#include "passes/front/references.h"

#include <string.h>

struct Assumptions {
    Unit *unit;
    Arena *arena;
    GuardPlace place;
    const char *obstacle;
    GPtrArray *conditions, *branches, *tests;
    GHashTable *visited;    // texts: conditions, tests, and names with the time of their use
    GHashTable *followed;   // Decls
    GHashTable *pointers;   // the Decls whose targets are assumed too
    GHashTable *names;      // every token met, from which ## could build another name
    GPtrArray *numbers;     // of MacroEvent: the free numbers met
    GPtrArray *all_numbers; // and those that are not free
    Decl *function;         // the one that the guard stands in
    GPtrArray *type_macros;
    bool pastes, types_may_vary, spaces_may_vary, tests_code;
};

static void assume_name(Assumptions *assumptions, const char *name, int time, bool is_direct);
static void assume_decl(Assumptions *assumptions, Decl *decl);

Assumptions *assumptions_new(Unit *unit, unsigned offset)
{
    Arena *arena = unit->arena;
    Assumptions *assumptions = ARENA_NEW(arena, Assumptions);
    *assumptions = (Assumptions){.unit = unit,
                                 .arena = arena,
                                 .place = {unit, offset, macros_time(unit->main, offset)},
                                 .conditions = arena_list(arena),
                                 .branches = arena_list(arena),
                                 .tests = arena_list(arena),
                                 .visited = arena_string_map(arena),
                                 .followed = arena_pointer_map(arena),
                                 .pointers = arena_pointer_map(arena),
                                 .names = arena_string_map(arena),
                                 .numbers = arena_list(arena),
                                 .all_numbers = arena_list(arena),
                                 .type_macros = arena_list(arena)};
    return assumptions;
}

static void obstruct(Assumptions *assumptions, const char *obstacle)
{
    if (!assumptions->obstacle)
        assumptions->obstacle = obstacle;
}

static void add_once(Assumptions *assumptions, GPtrArray *list, char *text)
{
    if (g_hash_table_add(assumptions->visited, text))
        g_ptr_array_add(list, text);
}

static const Directive *try_branch(Assumptions *assumptions, const Directive *directive)
{
    g_autoptr(GPtrArray) conditions = g_ptr_array_new();
    const Directive *stuck = find_conditions(&assumptions->place, directive, conditions);
    for (guint i = 0; !stuck && i < conditions->len; i++) {
        add_once(assumptions, assumptions->conditions, conditions->pdata[i]);
        if (!g_ptr_array_find_with_equal_func(assumptions->branches, conditions->pdata[i],
                                              g_str_equal, NULL))
            g_ptr_array_add(assumptions->branches, conditions->pdata[i]);
    }
    return stuck;
}

void assume_branch(Assumptions *assumptions, const Directive *directive)
{
    const Directive *stuck = try_branch(assumptions, directive);
    if (stuck)
        obstruct(
            assumptions,
            arena_printf(
                assumptions->arena, "it depends on '%s', which cannot be tested again here",
                span_text((Span){
                    stuck->span.source, stuck->span.begin,
                    stuck->span.begin +
                        (unsigned)strcspn(stuck->span.source->text + stuck->span.begin, "\r\n")})));
}

static void assume_defined(Assumptions *assumptions, const char *name, bool is_defined)
{
    add_once(assumptions, assumptions->conditions,
             arena_printf(assumptions->arena, "%sdefined(%s)", is_defined ? "" : "!", name));
}

static bool is_balanced(const GPtrArray *tokens)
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

static bool names_space(const MacroEvent *macro, void *unused G_GNUC_UNUSED)
{
    FOR_EACH (const char, token, macro->body) {
        const char *word = token + strspn(token, "_");
        if (g_str_equal(word, "global") || g_str_equal(word, "constant"))
            return true;
    }
    return false;
}

static void assume_spelling(Assumptions *assumptions, const MacroEvent *macro)
{
    Arena *arena = assumptions->arena;
    if (!is_balanced(macro->body))
        obstruct(assumptions,
                 arena_printf(arena, "the macro '%s' may change, and its text cannot be tested",
                              macro->name));
    const char *use = macro->parameters ? arena_printf(arena, "%s(%s)", macro->name,
                                                       arena_join(arena, ", ", macro->parameters))
                                        : macro->name;
    add_once(assumptions, assumptions->tests,
             arena_printf(arena, "CLRW_SAME((%s), (%s))", use, macro->text));
    assumptions->tests_code |=
        macro->parameters || !macro->body->len || strpbrk(macro->text, "[;=");
    // A number can become part of a type's name, as in `uchar##WIDTH`.
    if (macro_is_number(macro) && !assumptions->pastes)
        return;
    assumptions->types_may_vary = true;
    if (macro->parameters)
        return;
    assumptions->spaces_may_vary |=
        macro_reaches(assumptions->unit, macro->name, names_space, NULL);
    g_ptr_array_add(assumptions->type_macros, (void *)macro->name);
}

// Pins the conditionals that chose among a macro's definitions. Fails if a test of the macro
// itself is needed.
static bool pin_definition(Assumptions *assumptions, const char *name, const MacroEvent *state,
                           int time)
{
    bool is_fixed = !state || !macro_is_parameter(state);
    FOR_EACH (const MacroEvent, event, macro_events(assumptions->unit, name)) {
        bool may_decide = event->time < time && (!state || event->time >= state->time);
        if (is_fixed && may_decide && event->directive)
            is_fixed = !try_branch(assumptions, event->directive);
    }
    return is_fixed;
}

static void assume_macro(Assumptions *assumptions, const char *name, int time, bool is_direct)
{
    const MacroEvent *state = macro_state(assumptions->unit, name, time);
    bool is_defined = state && state->is_definition;
    if (!pin_definition(assumptions, name, state, time)) {
        if (!name_is_stable(&assumptions->place, name, time))
            obstruct(assumptions,
                     arena_printf(assumptions->arena,
                                  "the macro '%s' may change, and is redefined on the way here",
                                  name));
        assume_defined(assumptions, name, is_defined);
        if (is_defined && macro_is_number(state))
            g_ptr_array_add(assumptions->all_numbers, (void *)state);
        if (is_defined && is_direct && macro_is_number(state) && macro_is_parameter(state))
            g_ptr_array_add(assumptions->numbers, (void *)state);
        else if (is_defined)
            assume_spelling(assumptions, state);
    }
    if (!is_defined)
        return;
    FOR_EACH (const char, token, state->body) {
        assumptions->pastes |= g_str_equal(token, "##");
        if (!state->parameters ||
            !g_ptr_array_find_with_equal_func(state->parameters, token, g_str_equal, NULL))
            assume_name(assumptions, token, time, false);
    }
}

static void assume_name(Assumptions *assumptions, const char *name, int time, bool is_direct)
{
    if (!g_ascii_isalnum(name[0]) && name[0] != '_')
        return;
    g_hash_table_add(assumptions->names, (void *)name);
    if (!g_hash_table_add(assumptions->visited,
                          arena_printf(assumptions->arena, "%s %d %d", name, time, is_direct)))
        return;
    if (g_str_equal(name, "__COUNTER__") ||
        (g_str_equal(name, "__LINE__") && time >= assumptions->place.time))
        obstruct(assumptions, arena_printf(assumptions->arena,
                                           "it uses %s, which would differ in a copy", name));
    if (macro_events(assumptions->unit, name))
        assume_macro(assumptions, name, time, is_direct);
    // Functions and variables are found through the tree. Types are only in the text, and so are
    // the constants in another's initialiser.
    GPtrArray *decls = unit_declarations(assumptions->unit, name);
    for (guint i = 0; decls && i < decls->len; i++) {
        Decl *decl = decls->pdata[i];
        if (decl->kind == DECL_TYPE || decl->has_value)
            assume_decl(assumptions, decl);
    }
}

static void assume_text(Assumptions *assumptions, Span span, bool is_direct)
{
    int time = macros_time(span.source, span.begin);
    FOR_EACH_TOKEN (token, span) {
        const Directive *directive = token->directive;
        if (directive && directive->span.begin == token->begin) {
            time = macros_time(span.source, directive->span.end);
            if (directive->opening)
                assume_branch(assumptions, directive);
            else if (is_direct && directive->is_active && directive->kind != DIRECTIVE_PRAGMA &&
                     directive->kind != DIRECTIVE_LINE)
                obstruct(assumptions,
                         arena_printf(assumptions->arena, "it holds a #%s", directive->keyword));
            else if (directive->included)
                assume_text(assumptions,
                            (Span){directive->included, 0, directive->included->length}, false);
        } else if (token_is_code(token)) {
            assume_name(assumptions, token->text, time, is_direct);
        }
    }
}

static void assume_place(Assumptions *assumptions, Span span)
{
    const Directive *branch = source_branch_at(span.source, span.begin);
    assume_branch(assumptions, branch ? branch : source_includer(span.source));
}

static bool has_bound(const Type *type)
{
    return type &&
           (type->kind == TYPE_ARRAY || (type->kind == TYPE_POINTER && has_bound(type->element)));
}

static void assume_references(Assumptions *assumptions, const Node *root)
{
    FOR_EACH_NODE (node, (Node *)root) {
        // A number in `(T (*)[N])` is no node, so nothing else would notice that it changed.
        if (node->kind == NODE_CAST && has_bound(node->type))
            assume_text(assumptions, node->span, false);
        if (node->decl && node->kind != NODE_BLOCK && node->kind != NODE_DEFINE)
            assume_decl(assumptions, node->decl);
    }
}

static void assume_adjacent_text(Assumptions *assumptions, Span span)
{
    FOR_EACH (const AdjacentText, adjacent, text_before(span))
        assume_text(assumptions, adjacent->span, false);
}

// A struct's layout also depends on each `#pragma pack` before it.
static void assume_packing(Assumptions *assumptions, Span record)
{
    int time = macros_time(record.source, record.end);
    FOR_EACH (const Directive, directive, packing_directives(assumptions->unit)) {
        if (macros_time(directive->span.source, directive->span.begin) >= time)
            break;
        assume_branch(assumptions, directive);
        if (directive->kind == DIRECTIVE_PRAGMA)
            FOR_EACH (const Token, word, directive->words)
                assume_name(assumptions, word->text, time, false);
    }
}

// A name that we spell would be expanded, where the user's came out of that macro itself.
static void check_name(Assumptions *assumptions, const Decl *decl)
{
    const MacroEvent *macro = macro_state(assumptions->unit, decl->name, assumptions->place.time);
    if (macro && macro->is_definition && !macro->parameters &&
        !g_str_equal(macro->text, decl->name) &&
        (!decl->function || decl->function == assumptions->function))
        obstruct(assumptions, arena_printf(assumptions->arena,
                                           "'%s' is both a variable and a macro", decl->name));
}

// A local's type: its declaration, less the initialisers.
static void assume_local(Assumptions *assumptions, const Decl *local)
{
    const Node *declaration = local->definition->parent;
    Span rest = declaration->span;
    assume_adjacent_text(assumptions, rest);
    FOR_EACH_KID (define, declaration) {
        const Node *value = define->kids[0];
        if (value && node_is_exact(value) && value->span.begin >= rest.begin &&
            define->decl->type->kind != TYPE_ARRAY) {
            assume_text(assumptions, (Span){rest.source, rest.begin, value->span.begin}, false);
            rest.begin = value->span.end;
        }
    }
    assume_text(assumptions, rest, false);
}

static void assume_decl(Assumptions *assumptions, Decl *decl)
{
    Span span = decl->span;
    if (decl->is_builtin || decl->kind == DECL_LABEL || !span.source || span.source->is_system ||
        !g_hash_table_add(assumptions->followed, decl))
        return;
    assume_place(assumptions, span);
    if (decl->kind == DECL_VARIABLE || decl->kind == DECL_PARAMETER)
        check_name(assumptions, decl);
    if (decl->definition) {
        assume_local(assumptions, decl);
        return;
    }
    if (decl->kind == DECL_VARIABLE && !decl->has_value) // its initialiser may be a huge table
        span.end = MAX(decl->name_span.end, span.begin + 1);
    assume_adjacent_text(assumptions, span);
    assume_text(assumptions, decl->kind == DECL_FUNCTION ? span : declarator_span(span), false);
    if (decl->kind == DECL_TYPE && decl->type->kind == TYPE_RECORD)
        assume_packing(assumptions, span);
    if (decl->kind == DECL_FUNCTION && function_body(decl))
        assume_references(assumptions, function_body(decl));
}

// The operand of typeof is not in the tree, so any variable that was named may be one.
static void assume_typeof_operands(Assumptions *assumptions)
{
    GHashTable *names = assumptions->names;
    if (!g_hash_table_contains(names, "__typeof__") && !g_hash_table_contains(names, "__typeof") &&
        !g_hash_table_contains(names, "typeof"))
        return;
    const GPtrArray *lists[] = {assumptions->function->locals, assumptions->function->parameters};
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++)
        for (guint i = lists[list]->len; i-- > 0;)
            if (g_hash_table_contains(names, ((Decl *)lists[list]->pdata[i])->name))
                assume_decl(assumptions, lists[list]->pdata[i]);
}

// A skipped branch earlier in the function could declare, or take the address of, a variable that
// the code names.
static void assume_surroundings(Assumptions *assumptions)
{
    Span function = assumptions->function->span;
    g_autoptr(GHashTable) locals = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Decl, local, assumptions->function->locals) {
        if (local->kind == DECL_TYPE)
            assume_decl(assumptions, local);
    }
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, assumptions->followed);
    for (void *decl; g_hash_table_iter_next(&iterator, &decl, NULL);)
        g_hash_table_insert(locals, (void *)((Decl *)decl)->name, decl);
    const GPtrArray *directives = source_directives(function.source);
    for (guint i = source_directive_index(function.source, function.begin); i < directives->len;
         i++) {
        const Directive *branch = directives->pdata[i];
        if (branch->span.begin >= function.end)
            break;
        if (branch->is_active || !branch->next || directive_is_generated(branch))
            continue;
        FOR_EACH_TOKEN (token,
                        ((Span){function.source, branch->span.end, branch->next->span.begin})) {
            bool may_declare = token[-1].kind == TOKEN_WORD || strchr("&*,", token[-1].text[0]);
            const Decl *local = g_hash_table_lookup(locals, token->text);
            if (local && (may_declare || g_hash_table_contains(assumptions->pointers, local)))
                assume_branch(assumptions, branch);
        }
    }
}

void assume_code(Assumptions *assumptions, const Node *node)
{
    assumptions->function = node_function(node);
    assume_place(assumptions, node->span);
    assume_text(assumptions, node->span, node->parent != NULL);
    assume_references(assumptions, node);
}

void assume_function(Assumptions *assumptions, Decl *function)
{
    assumptions->function = function;
    assume_decl(assumptions, function);
}

void assume_pointer(Assumptions *assumptions, Decl *variable)
{
    if (variable->type->kind != TYPE_POINTER ||
        !g_hash_table_contains(assumptions->followed, variable) ||
        !g_hash_table_add(assumptions->pointers, variable))
        return;
    FOR_EACH (const Node, source, variable_sources(variable)) {
        if (source->kind != NODE_DEFINE && source->op != OP_NONE)
            continue;
        assume_place(assumptions, source->span);
        // Only the pointers in it matter, and the macros that could put others there.
        FOR_EACH_NODE (node, (Node *)source) {
            if (node->type->kind == TYPE_POINTER &&
                (!node->starts_in_text || span_has_directive(node->span)))
                assume_text(assumptions, node->span, false);
            if (node->kind == NODE_VARIABLE && node->type->kind == TYPE_POINTER) {
                assume_decl(assumptions, node->decl);
                assume_pointer(assumptions, node->decl);
            }
        }
    }
}

// The macro that this literal is the whole of, if it is named in the main file's own text.
static const MacroEvent *number_macro(const Node *node)
{
    Source *source = node->written.source;
    if ((node->kind != NODE_INTEGER && node->kind != NODE_FLOAT) || node->decl ||
        node->starts_in_text || source != source->unit->main)
        return NULL;
    const Token *name = source_code_after(source, node->written.begin);
    const MacroEvent *macro =
        macro_state(source->unit, name->text, macros_time(source, name->begin));
    return macro && macro_is_number(macro) && macro_is_parameter(macro) ? macro : NULL;
}

bool node_is_free_number(const Node *node)
{
    return number_macro(node) != NULL;
}

const char *free_number_name(const Node *number)
{
    return number_macro(number)->name;
}

void assume_number_type(Assumptions *assumptions, const Node *number)
{
    add_once(assumptions, assumptions->tests,
             arena_printf(assumptions->arena, "CLRW_TYPED(%s, %s)", free_number_name(number),
                          number->type->spelling));
}

void assume_number_value(Assumptions *assumptions, const Node *number)
{
    assume_spelling(assumptions, number_macro(number));
}

void assume_all_numbers(Assumptions *assumptions)
{
    FOR_EACH (const MacroEvent, number, assumptions->numbers)
        assume_spelling(assumptions, number);
    g_ptr_array_set_size(assumptions->numbers, 0);
}

static bool is_pasted_from(GHashTable *tokens, char *name, bool is_whole)
{
    for (char *cut = name + 1; *name && *cut; cut++) {
        char next = *cut;
        *cut = '\0';
        bool has_start = g_hash_table_contains(tokens, name);
        *cut = next;
        if (has_start && is_pasted_from(tokens, cut, false))
            return true;
    }
    return !is_whole && g_hash_table_contains(tokens, name);
}

// With ## about, any name that the tokens met could spell may be in use.
static void assume_pasted(Assumptions *assumptions)
{
    assume_all_numbers(assumptions);
    GPtrArray *names = unit_declared_names(assumptions->unit);
    g_ptr_array_extend(names, macro_names(assumptions->unit), NULL, NULL);
    for (guint met = 0; met != g_hash_table_size(assumptions->names);) {
        met = g_hash_table_size(assumptions->names);
        FOR_EACH (const char, name, names) {
            g_autofree char *scratch = g_strdup(name);
            if (is_pasted_from(assumptions->names, scratch, true))
                assume_name(assumptions, name, assumptions->place.time, false);
        }
    }
    FOR_EACH (const MacroEvent, number, assumptions->all_numbers)
        assume_spelling(assumptions, number);
}

Guard assumptions_guard(Assumptions *assumptions)
{
    Arena *arena = assumptions->arena;
    if (assumptions->function) {
        assume_typeof_operands(assumptions);
        assume_surroundings(assumptions);
    }
    if (assumptions->pastes)
        assume_pasted(assumptions);
    Guard guard = guard_new(arena);
    guard.obstacle = assumptions->obstacle;
    guard.branches = assumptions->branches;
    guard.types_may_vary = assumptions->types_may_vary;
    guard.spaces_may_vary = assumptions->spaces_may_vary;
    guard.type_macros = assumptions->type_macros;
    FOR_EACH (const MacroEvent, number, assumptions->numbers) {
        if (!g_hash_table_contains(
                assumptions->visited,
                arena_printf(arena, "CLRW_SAME((%s), (%s))", number->name, number->text)))
            g_ptr_array_add(guard.tests, arena_printf(arena, "CLRW_NUMBER(%s)", number->name));
    }
    g_ptr_array_extend(guard.tests, assumptions->tests, NULL, NULL);
    g_ptr_array_extend(guard.conditions, assumptions->conditions, NULL, NULL);
    guard.tests_code = assumptions->tests_code;
    return guard;
}

static bool may_be_listed(const MacroEvent *macro, void *names)
{
    return g_ptr_array_find_with_equal_func(names, macro->name, g_str_equal, NULL) ||
           g_ptr_array_find_with_equal_func(macro->body, "##", g_str_equal, NULL);
}

bool guard_types_shape(const Guard *guard, const GPtrArray *spans)
{
    if (!guard->type_macros || !guard->type_macros->len)
        return false;
    FOR_EACH (const Span, span, spans) {
        FOR_EACH_TOKEN (token, *span) {
            if (macro_reaches(span->source->unit, token->text, may_be_listed, guard->type_macros))
                return true;
        }
    }
    return false;
}
