#include "passes/analysis/punning.h"

#include "passes/analysis/effects.h"
#include "passes/analysis/roots.h"

#include <string.h>

static const Type *innermost(const Type *type)
{
    while (type->kind == TYPE_ARRAY)
        type = type->element;
    return type;
}

static bool is_strict(const Type *type)
{
    return (type->kind == TYPE_INTEGER || type->kind == TYPE_FLOAT) && type->size > 1;
}

// Whether memory of type `held` may be accessed as the scalar `accessed`.
static bool admits(const Type *held, const Type *accessed)
{
    held = innermost(held);
    if (held->kind != TYPE_RECORD || held->is_union)
        return !is_strict(held) || (held->kind == accessed->kind && held->size == accessed->size);
    FOR_EACH (const Field, field, held->fields) {
        if (admits(field->type, accessed))
            return true;
    }
    return false;
}

static bool may_alias_all(Unit *unit, const Type *type)
{
    const GPtrArray *typedefs = unit_declarations(unit, type_unqualified(unit->arena, type));
    const Decl *name = typedefs ? typedefs->pdata[0] : NULL;
    if (!name || !name->span.source)
        return false;
    // The attribute may follow the name, where the declaration's span has ended.
    const char *text = name->span.source->text + name->span.begin;
    return g_strstr_len(text, (gssize)strcspn(text, ";"), "alias") != NULL ||
           g_strstr_len(text, (gssize)strcspn(text, ";"), "ALIAS") != NULL;
}

// Whether the pointer may be followed as it is: not if it is only cast again or given to a
// built-in.
static bool may_be_followed(const Node *pointer)
{
    const Node *user = pointer->parent;
    if (user->kind == NODE_PAREN || (user->kind == NODE_BINARY && user->type->kind == TYPE_POINTER))
        return may_be_followed(user);
    if (user->kind == NODE_DEREF || user->kind == NODE_SUBSCRIPT)
        return object_is_read(user) || object_is_written(user);
    if (user->kind == NODE_CALL)
        return !user->decl->is_builtin;
    const Decl *variable = user->kind == NODE_DEFINE   ? user->decl
                           : user->kind == NODE_ASSIGN ? node_variable(user->kids[0])
                                                       : NULL;
    if (!variable || !variable->function)
        return false;
    FOR_EACH_NODE (use, function_body(variable->function)) {
        bool is_use = (use->kind == NODE_LOAD || use->kind == NODE_INCREMENT) &&
                      node_variable(use->kids[0]) == variable;
        bool is_copied =
            is_use && (use->parent->kind == NODE_DEFINE || use->parent->kind == NODE_ASSIGN);
        if (is_use && (is_copied || use->parent->kind == NODE_BINARY || may_be_followed(use)))
            return true;
    }
    return false;
}

// Adds the declared variables that a pointer may point into, through the main file's calls.
static void add_variables(GPtrArray *variables, GHashTable *visited, Roots roots)
{
    FOR_EACH (Decl, root, roots.decls) {
        guint index;
        if (!g_hash_table_add(visited, root))
            continue;
        if (root->kind != DECL_PARAMETER || root->type->kind != TYPE_POINTER) {
            g_ptr_array_add(variables, root);
            continue;
        }
        if (root->function->is_kernel || root->type->element->space == SPACE_GLOBAL ||
            !g_ptr_array_find(root->function->parameters, root, &index))
            continue;
        FOR_EACH (Decl, caller, root->span.source->unit->functions) {
            FOR_EACH_NODE (call, function_body(caller)) {
                if (call->kind == NODE_CALL && call->decl == root->function &&
                    (int)index < call->kid_count)
                    add_variables(variables, visited, pointer_roots(call->kids[index]));
            }
        }
    }
}

static GPtrArray *variables_under(Arena *arena, Roots roots)
{
    GPtrArray *variables = arena_list(arena);
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    add_variables(variables, visited, roots);
    return variables;
}

// Whether its owner also uses it by name with no barrier in the text between that and the cast.
static bool is_used_nearby(const Decl *variable, const Node *cast)
{
    if (node_function(cast) != variable->function || cast->parent->kind == NODE_DEFINE)
        return false;
    bool has_use = false, has_cast = false;
    FOR_EACH_NODE (node, function_body(variable->function)) {
        if (builtin_kind(node) == BUILTIN_BARRIER ||
            (node->kind == NODE_CALL && !node->decl->is_builtin))
            has_use = has_cast = false;
        has_cast |= node == cast;
        has_use |= node->kind == NODE_LOAD || node->kind == NODE_ASSIGN
                       ? node_container(node->kids[0]) == variable
                       : false;
        if (has_use && has_cast)
            return true;
    }
    return false;
}

static void add_puns(GPtrArray *puns, Unit *unit, const Node *cast)
{
    const Type *accessed = innermost(cast->type->element), *from = cast->kids[0]->type->element;
    bool keeps_type = is_strict(from) && admits(from, accessed);
    if (!is_strict(accessed) || keeps_type || accessed->space == SPACE_GLOBAL ||
        accessed->space == SPACE_CONSTANT || !may_be_followed(cast))
        return;
    FOR_EACH (Decl, variable, variables_under(unit->arena, pointer_roots(cast))) {
        Space space = variable->type->space;
        if (!variable->function || space == SPACE_CONSTANT || admits(variable->type, accessed) ||
            may_alias_all(unit, accessed) || may_alias_all(unit, innermost(variable->type)))
            continue;
        Pun *pun = ARENA_NEW(unit->arena, Pun);
        *pun = (Pun){cast, variable, innermost(variable->type), accessed,
                     space != SPACE_LOCAL || is_used_nearby(variable, cast)};
        g_ptr_array_add(puns, pun);
    }
}

static void add_puns_in(GPtrArray *puns, Unit *unit, const GPtrArray *functions)
{
    FOR_EACH (Decl, function, functions) {
        FOR_EACH_NODE (node, function_body(function)) {
            if ((node->kind == NODE_CAST || node->kind == NODE_CONVERT) &&
                node->type->kind == TYPE_POINTER && node->kids[0]->type->kind == TYPE_POINTER)
                add_puns(puns, unit, node);
        }
    }
}

const GPtrArray *unit_puns(Unit *unit)
{
    static const char key;
    GPtrArray *puns = g_hash_table_lookup(unit_cache(unit, &key), unit);
    if (puns)
        return puns;
    puns = arena_list(unit->arena);
    g_hash_table_insert(unit_cache(unit, &key), unit, puns);
    add_puns_in(puns, unit, unit->functions);
    add_puns_in(puns, unit, unit->included_kernels);
    return puns;
}

bool function_puns(Decl *function)
{
    Unit *unit = function->span.source->unit;
    if (!unit_puns(unit)->len)
        return false;
    GPtrArray *given = variables_under(unit->arena, (Roots){.decls = function->parameters});
    FOR_EACH (const Pun, pun, unit_puns(unit)) {
        if (pun->may_change_results &&
            (pun->variable->function == function || g_ptr_array_find(given, pun->variable, NULL)))
            return true;
    }
    return false;
}
