#include "passes/analysis/effects.h"

#include <string.h>

static bool has_pointer_argument(const Node *call)
{
    FOR_EACH_KID (argument, call) {
        if (argument->type->kind == TYPE_POINTER || argument->type->kind == TYPE_OTHER)
            return true;
    }
    return false;
}

BuiltinKind builtin_kind(const Node *call)
{
    // The first match counts.
    static const struct {
        const char *prefix;
        BuiltinKind kind;
    } kinds[] = {{"get_global_", BUILTIN_WORK_ITEM},
                 {"get_local_", BUILTIN_WORK_ITEM},
                 {"get_group_id", BUILTIN_WORK_ITEM},
                 {"get_num_", BUILTIN_WORK_ITEM},
                 {"get_work_dim", BUILTIN_WORK_ITEM},
                 {"get_enqueued_", BUILTIN_WORK_ITEM},
                 {"get_sub_group_", BUILTIN_WORK_ITEM},
                 {"get_max_sub_group_", BUILTIN_WORK_ITEM},
                 {"vload", BUILTIN_LOAD},
                 {"vstore", BUILTIN_STORE},
                 {"sincos", BUILTIN_STORE},
                 {"fract", BUILTIN_STORE},
                 {"frexp", BUILTIN_STORE},
                 {"modf", BUILTIN_STORE},
                 {"remquo", BUILTIN_STORE},
                 {"lgamma_r", BUILTIN_STORE},
                 {"prefetch", BUILTIN_PURE},
                 {"barrier", BUILTIN_BARRIER},
                 {"work_group_barrier", BUILTIN_BARRIER},
                 {"async_work_group_copy_fence", BUILTIN_COLLECTIVE},
                 {"async_work_group_", BUILTIN_COPY},
                 {"wait_group_events", BUILTIN_WAIT},
                 {"work_group_", BUILTIN_COLLECTIVE},
                 {"sub_group_", BUILTIN_COLLECTIVE},
                 {"intel_sub_group_", BUILTIN_COLLECTIVE},
                 {"mem_fence", BUILTIN_FENCE},
                 {"read_mem_fence", BUILTIN_FENCE},
                 {"write_mem_fence", BUILTIN_FENCE},
                 {"read_image", BUILTIN_IMAGE},
                 {"write_image", BUILTIN_IMAGE},
                 {"printf", BUILTIN_PRINT},
                 {"clock_read", BUILTIN_UNKNOWN},
                 {"__builtin_amdgcn", BUILTIN_UNKNOWN},
                 {"__nvvm", BUILTIN_UNKNOWN}};
    static const char *const relaxed[] = {"add", "sub", "inc", "dec", "min",
                                          "max", "and", "or",  "xor", NULL};
    if (call->kind != NODE_CALL || !call->decl->is_builtin)
        return BUILTIN_NONE;
    const char *name = call->decl->name;
    if (g_str_has_prefix(name, "atomic_") || g_str_has_prefix(name, "atom_"))
        return g_strv_contains(relaxed, strchr(name, '_') + 1) ? BUILTIN_ATOMIC : BUILTIN_FENCE;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_str_has_prefix(name, kinds[i].prefix))
            return kinds[i].kind;
    return has_pointer_argument(call) || call->type->kind == TYPE_VOID ? BUILTIN_UNKNOWN
                                                                       : BUILTIN_PURE;
}

int builtin_stride(const Node *call)
{
    const char *name = call->decl->name;
    int lanes = (int)MAX(g_ascii_strtoll(name + strcspn(name, "123456789"), NULL, 10), 1);
    return lanes == 3 && strstr(name, "a_half") ? 4 : lanes;
}

const Node *builtin_argument(const Node *argument)
{
    const Type *type = argument->type;
    if (!argument->parent->decl->is_builtin || argument->kind != NODE_CONVERT ||
        type->kind != TYPE_POINTER || type->element->space != SPACE_GENERIC)
        return argument;
    const Type *from = argument->kids[0]->type;
    bool is_same = from->kind == TYPE_POINTER && from->element->size == type->element->size &&
                   from->element->is_signed == type->element->is_signed &&
                   !from->element->is_volatile;
    return is_same ? argument->kids[0] : argument;
}

// The parent that uses this object, or the member or lanes of it that are named.
static const Node *user_of(const Node *object)
{
    while (object->parent->kind == NODE_PAREN || object->parent->kind == NODE_MEMBER ||
           object->parent->kind == NODE_LANES)
        object = object->parent;
    return object->parent;
}

bool object_is_read(const Node *object)
{
    const Node *user = user_of(object);
    return user->kind == NODE_LOAD || user->kind == NODE_INCREMENT || user->kind == NODE_OTHER ||
           (user->kind == NODE_ASSIGN && user->op != OP_NONE);
}

bool object_is_written(const Node *object)
{
    const Node *user = user_of(object);
    return user->kind == NODE_ASSIGN || user->kind == NODE_INCREMENT || user->kind == NODE_OTHER;
}

unsigned space_bits(Space space)
{
    if (space == SPACE_GENERIC || space == SPACE_NONE)
        return SPACE_BIT(SPACE_GLOBAL) | SPACE_BIT(SPACE_LOCAL) | SPACE_BIT(SPACE_PRIVATE);
    return SPACE_BIT(space);
}

static void add_access(Effects *effects, const Node *object, bool reads, bool writes)
{
    const Decl *container = node_container(object);
    if ((container && container->type->space == SPACE_PRIVATE) ||
        node_skip_parens(object)->kind == NODE_COMPOUND) {
        effects->assigns |= writes;
        return;
    }
    unsigned spaces = space_bits(object->type->space);
    effects->reads |= reads ? spaces : 0;
    effects->writes |= writes ? spaces : 0;
    effects->synchronises |= object->type->is_volatile && spaces != SPACE_BIT(SPACE_PRIVATE);
}

Effects function_effects(Decl *function)
{
    static const char key;
    Node *body = function_body(function);
    if (!body)
        return (Effects){.reads = ~0U, .writes = ~0U, .is_opaque = true};
    Unit *unit = body->span.source->unit;
    Effects *effects = g_hash_table_lookup(unit_cache(unit, &key), function);
    if (!effects) {
        effects = ARENA_NEW(unit->arena, Effects);
        *effects = (Effects){.reads = ~0U, .writes = ~0U, .is_opaque = true}; // if it recurses
        g_hash_table_insert(unit_cache(unit, &key), function, effects);
        *effects = node_effects(body);
        effects->assigns = false;
    }
    return *effects;
}

static void add_call(Effects *effects, const Node *call)
{
    BuiltinKind kind = builtin_kind(call);
    if (kind == BUILTIN_NONE) {
        Effects callee = function_effects(call->decl);
        effects->reads |= callee.reads;
        effects->writes |= callee.writes;
        effects->uses_images |= callee.uses_images;
        effects->converges |= callee.converges;
        effects->synchronises |= callee.synchronises;
        effects->is_opaque |= callee.is_opaque;
        return;
    }
    effects->uses_images |= kind == BUILTIN_IMAGE;
    effects->converges |= kind >= BUILTIN_BARRIER && kind <= BUILTIN_COLLECTIVE;
    effects->synchronises |= kind == BUILTIN_FENCE;
    effects->is_opaque |= kind == BUILTIN_PRINT || kind == BUILTIN_UNKNOWN;
    FOR_EACH_KID (argument, call) {
        if (argument->type->kind != TYPE_POINTER || kind == BUILTIN_PURE)
            continue;
        const Type *target = argument->type->element;
        effects->reads |= kind != BUILTIN_STORE ? space_bits(target->space) : 0;
        effects->writes |=
            !target->is_const && target->space != SPACE_CONSTANT ? space_bits(target->space) : 0;
    }
}

Effects node_effects(const Node *node)
{
    Effects effects = {0};
    FOR_EACH_NODE (each, (Node *)node) {
        if (each->kind == NODE_LOAD)
            add_access(&effects, each->kids[0], true, false);
        else if (each->kind == NODE_ASSIGN || each->kind == NODE_INCREMENT)
            add_access(&effects, each->kids[0], each->op != OP_NONE, true);
        else if (each->kind == NODE_CALL)
            add_call(&effects, each);
        else if (each->kind == NODE_OTHER)
            effects.is_opaque = true;
    }
    return effects;
}

bool node_is_pure(const Node *node)
{
    Effects effects = node_effects(node);
    return !effects.writes && !effects.assigns && !effects.uses_images && !effects.converges &&
           !effects.synchronises && !effects.is_opaque;
}
