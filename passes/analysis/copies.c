#include "passes/analysis/copies.h"

#include "passes/analysis/effects.h"
#include "passes/config/assumptions.h"
#include "passes/config/configurable.h"

#include <string.h>

static Node *skip_conversions(const Node *node)
{
    while (node->kind == NODE_PAREN || node->kind == NODE_CONVERT || node->kind == NODE_CAST)
        node = node->kids[0];
    return (Node *)node;
}

void copy_find_holder(const Node *call, Copy *copy)
{
    const Node *user = call->parent;
    while (user->kind == NODE_PAREN || user->kind == NODE_CONVERT || user->kind == NODE_CAST)
        user = user->parent;
    copy->call = (Node *)call;
    copy->is_discarded = user->kind == NODE_EXPRESSION;
    if (user->kind == NODE_LIST && user->parent->kind == NODE_DEFINE)
        user = user->parent;
    copy->is_statement = copy->is_discarded || user->kind == NODE_DEFINE ||
                         (user->kind == NODE_ASSIGN && user->parent->kind == NODE_EXPRESSION);
    if (user->kind == NODE_DEFINE) {
        copy->holder = user->decl;
    } else if (user->kind == NODE_ASSIGN) {
        copy->event = user->kids[0];
        copy->holder = node_container(copy->event);
    }
}

bool copy_parse(const Node *node, Copy *copy)
{
    static const struct {
        const char *name;
        int arguments, source, count;
    } shapes[] = {[COPY_PLAIN] = {"async_work_group_copy", 4, 1, 2},
                  [COPY_STRIDED] = {"async_work_group_strided_copy", 5, 1, 2},
                  [COPY_2D] = {"async_work_group_copy_2D2D", 10, 2, 5},
                  [COPY_3D] = {"async_work_group_copy_3D3D", 13, 2, 5}};
    for (size_t i = 0; node->kind == NODE_CALL && i < G_N_ELEMENTS(shapes); i++) {
        if (node->kid_count != shapes[i].arguments || !node_calls(node, shapes[i].name))
            continue;
        *copy = (Copy){.shape = (CopyShape)i,
                       .destination = node->kids[0],
                       .source = node->kids[shapes[i].source],
                       .count = node->kids[shapes[i].count],
                       .stride = i == COPY_STRIDED ? node->kids[3] : NULL,
                       .chain = node->kids[node->kid_count - 1],
                       .to_local = node->kids[0]->type->element->space == SPACE_LOCAL};
        copy_find_holder(node, copy);
        return true;
    }
    return false;
}

// The front end keeps a conversion only if it changes the size, kind or sign of the elements.
static bool is_retyped(const Node *pointer)
{
    return pointer->kind == NODE_CONVERT;
}

bool copy_retypes_destination(const Copy *copy)
{
    return is_retyped(copy->destination) || copy->destination->type->element->is_const;
}

bool copy_retypes_source(const Copy *copy)
{
    return is_retyped(copy->source);
}

bool node_is_wait(const Node *node)
{
    return node_calls(node, "wait_group_events") && node->kid_count == 2;
}

bool node_is_barrier(const Node *node)
{
    return node->kind == NODE_CALL && builtin_kind(node) == BUILTIN_BARRIER;
}

bool node_is_zero(const Node *node)
{
    node = skip_conversions(node);
    return node->kind == NODE_INTEGER && node->value == 0;
}

// A literal that is the same in every configuration, or -1.
static int64_t fixed_index(const Node *index)
{
    index = node_skip_implicit(index);
    return index->kind == NODE_INTEGER && !literal_may_change(index) ? MAX(index->value, -1) : -1;
}

static Slot element_of(const Node *list, int64_t index)
{
    list = skip_conversions(list);
    Decl *array = list->kind == NODE_DECAY ? node_variable(list->kids[0]) : NULL;
    bool exists = array && array->type->element->kind == TYPE_EVENT && index >= 0 &&
                  index < array->type->count;
    return exists ? (Slot){array, index} : (Slot){0};
}

Slot object_slot(const Node *object)
{
    object = node_skip_implicit(object);
    if (object->kind == NODE_SUBSCRIPT)
        return element_of(object->kids[0], fixed_index(object->kids[1]));
    return (Slot){object->type->kind == TYPE_EVENT ? node_variable(object) : NULL, 0};
}

Slot copy_slot(const Copy *copy)
{
    if (copy->event)
        return object_slot(copy->event);
    return (Slot){copy->holder && copy->holder->type->kind == TYPE_EVENT ? copy->holder : NULL, 0};
}

Slot wait_first_slot(const Node *wait)
{
    const Node *list = skip_conversions(wait->kids[1]);
    if (list->kind == NODE_BINARY && list->op == OP_ADD)
        return element_of(list->kids[0], fixed_index(list->kids[1]));
    if (list->kind != NODE_ADDRESS)
        return element_of(list, 0);
    Decl *variable = node_variable(list->kids[0]);
    return variable && type_holds_events(variable->type) ? (Slot){variable, 0}
                                                         : object_slot(list->kids[0]);
}

bool statement_is_wait(const Node *statement)
{
    return statement->kind == NODE_EXPRESSION && node_is_wait(statement->kids[0]);
}

Slot statement_wait_slot(const Node *statement)
{
    if (!statement_is_wait(statement))
        return (Slot){0};
    const Node *count = skip_conversions(statement->kids[0]->kids[0]);
    bool is_one = count->kind == NODE_INTEGER && count->value == 1 && !node_is_free_number(count);
    return is_one ? wait_first_slot(statement->kids[0]) : (Slot){0};
}

Decl *statement_waits_for(const Node *statement)
{
    Decl *variable = statement_wait_slot(statement).variable;
    return variable && variable->type->kind == TYPE_EVENT ? variable : NULL;
}

const char *slot_text(Arena *arena, Slot slot)
{
    return slot.variable->type->kind == TYPE_EVENT
               ? slot.variable->name
               : arena_printf(arena, "%s[%" G_GINT64_FORMAT "]", slot.variable->name, slot.index);
}

bool statement_is_barrier(const Node *statement)
{
    return statement->kind == NODE_EXPRESSION && node_is_barrier(statement->kids[0]);
}

unsigned barrier_spaces(const Node *barrier)
{
    enum { LOCAL_FENCE = 1, GLOBAL_FENCE = 2 };
    int64_t flags = 0;
    FOR_EACH_NODE (each, barrier->kids[0])
        flags |= each->kind == NODE_INTEGER ? each->value : each->kid_count == 0 ? -1 : 0;
    return (flags & LOCAL_FENCE ? SPACE_BIT(SPACE_LOCAL) : 0) |
           (flags & GLOBAL_FENCE ? SPACE_BIT(SPACE_GLOBAL) : 0);
}

bool type_holds_events(const Type *type)
{
    while (type->kind == TYPE_ARRAY)
        type = type->element;
    return type->kind == TYPE_EVENT;
}

static unsigned own_parts(const Node *node)
{
    Copy copy;
    if (node->kind == NODE_DEFINE)
        return type_holds_events(node->decl->type) ? HAS_EVENT : 0;
    unsigned parts = type_holds_events(node->type) ? HAS_EVENT : 0;
    if (node->kind != NODE_CALL || !node->decl)
        return parts;
    if (copy_parse(node, &copy))
        return parts | HAS_COPY;
    if (node_is_wait(node))
        return HAS_WAIT | HAS_EVENT;
    if (node_is_barrier(node))
        return HAS_BARRIER;
    const Node *body = node->decl->is_builtin ? NULL : function_body(node->decl);
    return parts | (body ? node_async_parts(body) : 0);
}

unsigned node_async_parts(const Node *node)
{
    static const char owner;
    GHashTable *cache = unit_cache(node->span.source->unit, &owner);
    void *known;
    if (g_hash_table_lookup_extended(cache, node, NULL, &known))
        return GPOINTER_TO_UINT(known);
    if (!node->parent)
        g_hash_table_insert(cache, (void *)node, NULL); // ends a recursion
    unsigned parts = own_parts(node);
    FOR_EACH_KID (kid, node)
        parts |= node_async_parts(kid);
    if (node_is_statement(node))
        g_hash_table_insert(cache, (void *)node, GUINT_TO_POINTER(parts));
    return parts;
}

static bool mentions_async(const char *text, size_t length)
{
    static const char copy[] = "async_work_group", wait[] = "wait_group_events";
    return memmem(text, length, copy, sizeof copy - 1) ||
           memmem(text, length, wait, sizeof wait - 1);
}

bool unit_mentions_async(const Unit *unit)
{
    bool found = mentions_async(unit->main->text, unit->main->length);
    FOR_EACH (Source, source, unit->preludes)
        found = found || mentions_async(source->text, source->length);
    FOR_EACH (Source, source, unit->includes)
        found = found || mentions_async(source->text, source->length);
    FOR_EACH (char, macro, unit->macros)
        found = found || mentions_async(macro, strlen(macro));
    return found;
}

const GPtrArray *unit_async_functions(Unit *unit)
{
    static const char owner;
    GHashTable *cache = unit_cache(unit, &owner);
    GPtrArray *functions = g_hash_table_lookup(cache, unit);
    if (functions)
        return functions;
    functions = arena_list(unit->arena);
    g_hash_table_insert(cache, unit, functions);
    if (unit_mentions_async(unit))
        FOR_EACH (Decl, function, unit->functions)
            if (function_body(function) && (node_async_parts(function_body(function)) & HAS_EVENT))
                g_ptr_array_add(functions, function);
    return functions;
}
