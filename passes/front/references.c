#include "passes/front/references.h"

GPtrArray *variable_sources(Decl *variable)
{
    static const char key;
    Unit *unit = variable->span.source->unit;
    GHashTable *cache = unit_cache(unit, &key);
    Decl *function = variable->function;
    if (function && g_hash_table_add(cache, function)) {
        FOR_EACH_NODE (node, function_body(function)) {
            Decl *target = node->kind == NODE_DEFINE ? node->decl : NULL;
            if (node->kind == NODE_ASSIGN || node->kind == NODE_INCREMENT)
                target = node_variable(node->kids[0]);
            if (!target || target->function != function)
                continue;
            if (!g_hash_table_contains(cache, target))
                g_hash_table_insert(cache, target, arena_list(unit->arena));
            g_ptr_array_add(g_hash_table_lookup(cache, target), node);
        }
    }
    GPtrArray *sources = g_hash_table_lookup(cache, variable);
    return sources ? sources : arena_list(unit->arena);
}

static GPtrArray *callers_of(Unit *unit, GHashTable *graph, Decl *function, GPtrArray *reached)
{
    GPtrArray *calls = g_hash_table_lookup(graph, function);
    if (!calls) {
        calls = arena_list(unit->arena);
        g_hash_table_insert(graph, function, calls);
        if (reached)
            g_ptr_array_add(reached, function);
    }
    return calls;
}

// Maps each function to the calls to it.
static GHashTable *call_graph(Unit *unit)
{
    static const char owner;
    GHashTable *graph = unit_cache(unit, &owner);
    if (g_hash_table_size(graph) > 0)
        return graph;
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    FOR_EACH (Decl, function, unit->functions)
        callers_of(unit, graph, function, reached);
    FOR_EACH (Decl, kernel, unit->included_kernels)
        callers_of(unit, graph, kernel, reached);
    FOR_EACH (Decl, function, reached) {
        Node *body = function_body(function);
        FOR_EACH_NODE (each, body)
            if (each->kind == NODE_CALL && each->decl && !each->decl->is_builtin)
                g_ptr_array_add(callers_of(unit, graph, each->decl, reached), each);
    }
    return graph;
}

const GPtrArray *function_calls_to(Decl *function)
{
    Unit *unit = function->span.source->unit;
    return callers_of(unit, call_graph(unit), function, NULL);
}
