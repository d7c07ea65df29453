#include "passes/analysis/roots.h"

#include "passes/analysis/effects.h"

typedef struct {
    Roots roots;
    GHashTable *visited; // pointer variables
} Search;

static void add_pointer(Search *search, const Node *pointer);

static void add_root(Search *search, Decl *decl)
{
    if (!g_ptr_array_find(search->roots.decls, decl, NULL))
        g_ptr_array_add(search->roots.decls, decl);
}

static void add_variable(Search *search, Decl *variable)
{
    if (!g_hash_table_add(search->visited, variable))
        return;
    search->roots.is_unknown |= variable->is_address_taken || !variable->function;
    if (variable->kind == DECL_PARAMETER)
        add_root(search, variable);
    FOR_EACH (const Node, source, variable_sources(variable)) {
        if (source->kind == NODE_DEFINE && source->kids[0])
            add_pointer(search, source->kids[0]);
        else if (source->kind == NODE_ASSIGN && source->op == OP_NONE)
            add_pointer(search, source->kids[1]);
    }
}

static void add_object(Search *search, const Node *object)
{
    object = node_skip_parens(object);
    if (object->kind == NODE_VARIABLE)
        add_root(search, object->decl);
    else if (object->kind == NODE_DEREF || object->kind == NODE_SUBSCRIPT || object->op == OP_ARROW)
        add_pointer(search, object->kids[0]);
    else if (object->kind == NODE_MEMBER || object->kind == NODE_LANES)
        add_object(search, object->kids[0]);
    else
        search->roots.is_unknown |= object->kind == NODE_OTHER || object->kind == NODE_STRING;
}

static void add_pointer(Search *search, const Node *pointer)
{
    switch (pointer->kind) {
    case NODE_DECAY:
    case NODE_ADDRESS:
        add_object(search, pointer->kids[0]);
        return;
    case NODE_LOAD:
    case NODE_ASSIGN:
    case NODE_INCREMENT:
        if (node_variable(pointer->kids[0]))
            add_variable(search, node_variable(pointer->kids[0]));
        else
            search->roots.is_unknown = true;
        return;
    case NODE_PAREN:
    case NODE_CONVERT:
    case NODE_CAST:
        if (pointer->kids[0]->type->kind == TYPE_POINTER)
            add_pointer(search, pointer->kids[0]);
        else // a null pointer points nowhere
            search->roots.is_unknown |= node_skip_implicit(pointer->kids[0])->kind != NODE_INTEGER;
        return;
    case NODE_BINARY:
    case NODE_CHOICE:
        FOR_EACH_KID (kid, pointer) {
            bool is_result =
                kid->position > 0 || (pointer->kind == NODE_BINARY && pointer->op != OP_COMMA);
            if (is_result && kid->type->kind == TYPE_POINTER)
                add_pointer(search, kid);
        }
        return;
    default:
        search->roots.is_unknown = true;
    }
}

static Roots find_roots(const Node *node, void (*add)(Search *, const Node *))
{
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    Search search = {{arena_list(node->span.source->unit->arena), false}, visited};
    add(&search, node);
    return search.roots;
}

Roots pointer_roots(const Node *pointer)
{
    return find_roots(pointer, add_pointer);
}

Roots object_roots(const Node *object)
{
    return find_roots(object, add_object);
}

static bool is_pointer_parameter(const Decl *root)
{
    return root->kind == DECL_PARAMETER && root->type->kind == TYPE_POINTER &&
           !root->is_address_taken;
}

static Space root_space(const Decl *root)
{
    return (is_pointer_parameter(root) ? root->type->element : root->type)->space;
}

static bool root_may_alias(const Decl *a, const Decl *b)
{
    if (a == b || (a->kind == DECL_PARAMETER && a->is_address_taken) ||
        (b->kind == DECL_PARAMETER && b->is_address_taken))
        return true;
    if (!(space_bits(root_space(a)) & space_bits(root_space(b))) || a->type->is_restrict ||
        b->type->is_restrict)
        return false;
    if (is_pointer_parameter(a) && is_pointer_parameter(b))
        return true;
    // A caller cannot point to this function's own variables.
    return (is_pointer_parameter(a) && !b->function) || (is_pointer_parameter(b) && !a->function);
}

bool roots_may_alias(Roots a, Roots b)
{
    if (a.is_unknown || b.is_unknown)
        return true;
    FOR_EACH (const Decl, left, a.decls) {
        FOR_EACH (const Decl, right, b.decls) {
            if (root_may_alias(left, right))
                return true;
        }
    }
    return false;
}

bool roots_shared(Roots a, Roots b)
{
    FOR_EACH (const Decl, root, a.decls) {
        if (g_ptr_array_find(b.decls, root, NULL))
            return true;
    }
    return false;
}

static bool may_be_own(Roots roots, Space space, GHashTable *visited)
{
    FOR_EACH (Decl, root, roots.decls) {
        guint index;
        if (root->kind != DECL_PARAMETER)
            return true;
        const GPtrArray *calls = function_calls_to(root->function);
        if (!g_hash_table_add(visited, root) ||
            !g_ptr_array_find(root->function->parameters, root, &index))
            continue;
        FOR_EACH (const Node, call, calls) {
            if (may_be_own(pointer_roots(call->kids[index]), space, visited))
                return true;
        }
    }
    return roots.is_unknown && space == SPACE_CONSTANT;
}

bool roots_may_be_own(Roots roots, Space space)
{
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    return may_be_own(roots, space, visited);
}
