#include "passes/async/families.h"

#include <string.h>

static const char owner;

static bool is_event_variable(const Node *node)
{
    if (node->kind != NODE_VARIABLE && node->kind != NODE_DEFINE)
        return false;
    const Type *type = node->decl->type;
    return type_holds_events(type->kind == TYPE_POINTER ? type->element : type);
}

static bool is_issuer(const Node *node)
{
    return node->kind == NODE_CALL && node->type->kind == TYPE_EVENT;
}

// The full expression or the declarator that holds `node`.
static const Node *phrase_of(const Node *node)
{
    while (node->kind != NODE_DEFINE && !node_is_statement(node->parent))
        node = node->parent;
    return node->parent->kind == NODE_DEFINE ? node->parent : node;
}

static const void *find(GHashTable *links, const void *key)
{
    for (const void *next; (next = g_hash_table_lookup(links, key)); key = next) {
        void *further = g_hash_table_lookup(links, next);
        if (further)
            g_hash_table_insert(links, (void *)key, further);
    }
    return key;
}

// Whether the event, or the address of one, that `node` gives goes out of sight.
static bool leaks(const Node *node)
{
    bool is_address = false;
    for (const Node *user = node->parent;; node = user, user = user->parent) {
        bool indexes = user->kind == NODE_SUBSCRIPT && node->position == 0;
        is_address =
            (is_address && !indexes) || user->kind == NODE_ADDRESS || user->kind == NODE_DECAY;
        if (user->kind == NODE_CALL)
            return !node_is_wait(user) &&
                   (is_address || !is_issuer(user) || (node_async_parts(user) & HAS_WAIT));
        if (user->kind == NODE_RETURN || user->kind == NODE_OTHER)
            return true;
        if (user->kind == NODE_ASSIGN || node_is_statement(user))
            return is_address;
    }
}

static Family *family_for(Decl *function, GHashTable *families, const void *key)
{
    Family *family = g_hash_table_lookup(families, key);
    if (!family) {
        Arena *arena = function->span.source->unit->arena;
        family = ARENA_NEW(arena, Family);
        *family = (Family){function,          arena_list(arena), arena_list(arena),
                           arena_list(arena), arena_list(arena), false};
        g_hash_table_insert(families, (void *)key, family);
    }
    return family;
}

static void add_member(Family *family, Node *node)
{
    if (node_is_wait(node)) {
        g_ptr_array_add(family->waits, node);
    } else if (is_issuer(node)) {
        g_ptr_array_add(family->issuers, node);
        family->escapes |= leaks(node);
    } else if (node->kind != NODE_CALL) {
        if (!g_ptr_array_find(family->variables, node->decl, NULL))
            g_ptr_array_add(family->variables, node->decl);
        family->escapes |=
            node->decl->kind == DECL_PARAMETER || !type_holds_events(node->decl->type);
        if (node->kind == NODE_VARIABLE) {
            g_ptr_array_add(family->mentions, node);
            family->escapes |= leaks(node);
        }
    }
}

const GPtrArray *function_families(Decl *function)
{
    Unit *unit = function->span.source->unit;
    GHashTable *cache = unit_cache(unit, &owner);
    GPtrArray *all = g_hash_table_lookup(cache, function);
    if (all)
        return all;
    all = arena_list(unit->arena);
    g_hash_table_insert(cache, function, all);

    g_autoptr(GHashTable) links = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) families = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    FOR_EACH_NODE (each, function_body(function)) {
        if (is_event_variable(each)) {
            const void *phrase = find(links, phrase_of(each)), *variable = find(links, each->decl);
            if (phrase != variable)
                g_hash_table_insert(links, (void *)phrase, (void *)variable);
        }
        if (is_event_variable(each) ||
            (each->kind == NODE_CALL && (node_async_parts(each) & HAS_EVENT)))
            g_ptr_array_add(members, each);
    }
    FOR_EACH (Node, member, members) {
        guint known = g_hash_table_size(families);
        Family *family = family_for(function, families, find(links, phrase_of(member)));
        if (g_hash_table_size(families) > known)
            g_ptr_array_add(all, family);
        add_member(family, member);
        g_hash_table_insert(cache, member, family);
    }
    return all;
}

Family *node_family(const Node *call)
{
    function_families(node_function(call));
    return g_hash_table_lookup(unit_cache(call->span.source->unit, &owner), call);
}

unsigned family_mentions(const Family *family, const Decl *variable, const Node *node)
{
    unsigned count = 0;
    if (!node)
        FOR_EACH (const Node, mention, family->mentions)
            count += mention->decl == variable;
    FOR_EACH_NODE (each, (Node *)node)
        count += each->kind == NODE_VARIABLE && each->decl == variable;
    return count;
}

bool variable_is_measured(const Decl *variable)
{
    // Past its block the name means something else.
    FOR_EACH_NODE (each,
                   variable->type->kind == TYPE_ARRAY ? variable->definition->parent->parent : NULL)
        if (each->kind == NODE_SIZEOF && strstr(span_text(each->span), variable->name))
            return true;
    return false;
}
