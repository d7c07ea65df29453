#include "passes/front/printed.h"

#include "passes/front/lifter.h"

const char *decl_printed(const Decl *decl)
{
    static const char owner = 0;
    if (!decl->span.source)
        return decl->name;
    Unit *unit = decl->span.source->unit;
    const char *text = g_hash_table_lookup(unit_cache(unit, &owner), decl);
    if (!text) {
        text = parse_string(unit, clang_getCursorPrettyPrinted(*(CXCursor *)decl->cursor, NULL));
        g_hash_table_insert(unit_cache(unit, &owner), (void *)decl, (void *)text);
    }
    return text;
}

// In the order of the text.
static void list_selections(const Node *node, GPtrArray *selections)
{
    for (int i = 0; i < node->kid_count; i++) {
        const Node *kid = node->kids[node->kind == NODE_DO ? node->kid_count - 1 - i : i];
        if (kid)
            list_selections(kid, selections);
    }
    if ((node->kind == NODE_LANES && node->kid_count == 1) ||
        (node->kind == NODE_MEMBER && *node->field->name))
        g_ptr_array_add(selections, (void *)node);
}

// A macro hides a swizzle's letters from libclang. But each `.name` of the printed function is one
// of the tree's, if there are as many of both.
static void name_selections(Unit *unit, const Decl *function, GHashTable *names)
{
    g_autoptr(GRegex) pattern = g_regex_new(
        "\"(?:\\\\.|[^\"\\\\])*\"|'(?:\\\\.|[^'\\\\])*'|\\b\\d[\\w.]*|(?:\\.|->)([A-Za-z_]\\w*)",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(GPtrArray) printed = g_ptr_array_new();
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, decl_printed(function), 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        if (g_match_info_get_match_count(match) > 1)
            g_ptr_array_add(printed, arena_own(unit->arena, g_match_info_fetch(match, 1), g_free));
    g_autoptr(GPtrArray) selections = g_ptr_array_new();
    list_selections(function->body, selections);
    for (unsigned i = 0; printed->len == selections->len && i < printed->len; i++)
        g_hash_table_insert(names, selections->pdata[i], printed->pdata[i]);
}

const char *node_lane_names(const Node *lanes)
{
    static const char owner = 0;
    const Decl *function = node_function(lanes);
    if (!function || !lanes->span.source)
        return NULL;
    Unit *unit = lanes->span.source->unit;
    GHashTable *names = unit_cache(unit, &owner);
    if (g_hash_table_add(names, (void *)function))
        name_selections(unit, function, names);
    Span span;
    const char *name = g_hash_table_lookup(names, lanes);
    if (name || !node_written_span(lanes, &span))
        return name;
    const Token *last = source_code_before(span.source, span.end);
    const Token *dot = last ? source_code_before(span.source, last->begin) : NULL;
    return dot && (token_is(dot, ".") || token_is(dot, "->")) ? last->text : NULL;
}

Node *variable_initialiser(const Decl *variable)
{
    CXCursor value = clang_Cursor_getVarDeclInitializer(*(CXCursor *)variable->cursor);
    if (clang_Cursor_isNull(value) || !variable->span.source)
        return NULL;
    Decl owner = {.span = variable->span};
    Lifter lifter = {.unit = variable->span.source->unit, .function = &owner};
    Node *node = lift(&lifter, value);
    return lifter.too_deep ? NULL : node;
}
