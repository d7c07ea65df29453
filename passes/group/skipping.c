// What stands in for code that is not run: all that it may change is forgotten.
#include "passes/analysis/effects.h"
#include "passes/analysis/roots.h"
#include "passes/group/item.h"

// How code may change a variable.
enum { ACCUMULATES = 1, SETS = 2, SETS_TARGET = 4, LOSES = 8 };

typedef struct {
    GHashTable *changes; // Decl -> the ways
    GPtrArray *order;    // of Decl
    bool may_synchronise;
} Summary;

static void add_change(Summary *summary, Decl *variable, unsigned ways)
{
    unsigned known = GPOINTER_TO_UINT(g_hash_table_lookup(summary->changes, variable));
    if (!known)
        g_ptr_array_add(summary->order, variable);
    g_hash_table_insert(summary->changes, variable, GUINT_TO_POINTER(known | ways));
}

static void add_roots(Summary *summary, Roots roots, unsigned ways)
{
    FOR_EACH (Decl, root, roots.decls) {
        bool is_pointer = root->kind == DECL_PARAMETER && root->type->kind == TYPE_POINTER;
        add_change(summary, root,
                   is_pointer ? SETS_TARGET | (root->is_address_taken ? SETS : 0) | (ways & LOSES)
                              : ways);
    }
}

// `sum += x`, `sum = sum + x` or `sum = max(sum, x)`: unset if it was unset before.
static bool accumulates(const Node *update)
{
    if (update->op != OP_NONE)
        return true;
    const Node *value = node_skip_implicit(update->kids[1]);
    const Decl *variable = node_variable(update->kids[0]);
    if (!variable || !(value->kind == NODE_CALL ? value->decl->is_builtin
                                                : value->op == OP_ADD || value->op == OP_MUL))
        return false;
    FOR_EACH_KID (operand, value) {
        if (node_variable(node_skip_implicit(operand)) == variable)
            return true;
    }
    return false;
}

static void add_update(Summary *summary, const Node *update)
{
    const Node *object = update->kids[0];
    unsigned way = accumulates(update) ? ACCUMULATES : SETS;
    if (node_container(object))
        add_change(summary, node_container(object), way);
    else
        add_roots(summary, object_roots(object), way);
    if (object->type->kind != TYPE_POINTER || update->op != OP_NONE)
        return;
    Roots roots = node_variable(object) ? pointer_roots(update) : pointer_roots(update->kids[1]);
    if (roots.is_unknown || roots.decls->len > 1 || !node_variable(object))
        add_roots(summary, roots, SETS | LOSES);
}

bool may_store_through(const Node *operand)
{
    // Compilers let a copy's destination lose its `const`.
    const Node *user = operand->parent;
    return user->kind != NODE_CALL || !user->decl->is_builtin ||
           !builtin_argument(operand)->type->element->is_const ||
           (operand->position == 0 && builtin_kind(user) == BUILTIN_COPY);
}

static void add_operands(Summary *summary, const Node *node)
{
    FOR_EACH_KID (kid, node) {
        if (node_is_object(kid))
            add_roots(summary, object_roots(kid), SETS);
        else if (kid->type->kind == TYPE_POINTER && may_store_through(kid))
            add_roots(summary, pointer_roots(kid), SETS);
    }
}

static const Summary *summarise(const Node *code);

static bool call_may_synchronise(const Node *call)
{
    if (!call->decl->is_builtin)
        return !function_can_run(call->decl) ||
               summarise(function_body(call->decl))->may_synchronise;
    BuiltinKind kind = builtin_kind(call);
    return kind >= BUILTIN_BARRIER && kind != BUILTIN_COPY && kind != BUILTIN_PRINT;
}

static const Summary *summarise(const Node *code)
{
    static const char key;
    Unit *unit = code->span.source->unit;
    Summary *summary = g_hash_table_lookup(unit_cache(unit, &key), code);
    if (summary)
        return summary;
    summary = ARENA_NEW(unit->arena, Summary);
    *summary = (Summary){arena_pointer_map(unit->arena), arena_list(unit->arena), false};
    g_hash_table_insert(unit_cache(unit, &key), (void *)code, summary);
    FOR_EACH_NODE (node, (Node *)code) {
        if (!summary->may_synchronise)
            summary->may_synchronise =
                node->kind == NODE_CALL ? call_may_synchronise(node)
                                        : node->kind == NODE_OTHER && node->type->kind == TYPE_VOID;
        if (!code->parent) // of a whole function, nothing else is asked
            continue;
        if (node->kind == NODE_ASSIGN || node->kind == NODE_INCREMENT)
            add_update(summary, node);
        if (node->kind == NODE_CALL || node->kind == NODE_OTHER)
            add_operands(summary, node);
    }
    return summary;
}

bool code_may_synchronise(const Node *code)
{
    return summarise(code)->may_synchronise;
}

void skip_code(Item *item, const Node *code, const Decl *spared)
{
    const Summary *summary = summarise(code);
    FOR_EACH (const Decl, variable, summary->order) {
        unsigned ways = GPOINTER_TO_UINT(g_hash_table_lookup(summary->changes, variable));
        Object *object = variable_object(item, variable);
        Object *target = object->cells ? object->cells->value.object : NULL;
        item->now.steps++;
        if (ways & SETS_TARGET)
            object_forget(item, target, code, false);
        if (ways & LOSES)
            pointer_lose((Number){.object = ways & SETS_TARGET ? target : object});
        if ((ways & (SETS | ACCUMULATES)) && variable != spared)
            object_forget(item, object, code, !(ways & SETS));
    }
    if (summary->may_synchronise)
        record_barrier(item, code, true, true);
}
