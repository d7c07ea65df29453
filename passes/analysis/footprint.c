#include "passes/analysis/footprint.h"

#include "passes/analysis/control.h"
#include "passes/analysis/copies.h"
#include "passes/analysis/effects.h"

#define SHARED (SPACE_BIT(SPACE_GLOBAL) | SPACE_BIT(SPACE_LOCAL))

// A footprint with more parts than this becomes "anything".
enum { REACH_LIMIT = 256 };
// The statements that are searched for a barrier.
enum { WALK_LIMIT = 128 };

static bool same_reach(const Reach *a, const Reach *b)
{
    return a->roots.decls->len == 1 && b->roots.decls->len == 1 &&
           a->roots.decls->pdata[0] == b->roots.decls->pdata[0] &&
           a->roots.is_unknown == b->roots.is_unknown && a->spaces == b->spaces &&
           a->reads == b->reads && a->writes == b->writes && a->is_copy == b->is_copy &&
           a->in_callee == b->in_callee;
}

static void add(Arena *arena, Footprint *footprint, Reach reach)
{
    reach.spaces &= SHARED;
    if (!reach.spaces || footprint->len > REACH_LIMIT + 1)
        return;
    FOR_EACH (const Reach, other, footprint)
        if (same_reach(other, &reach))
            return;
    // Once for work-items, once for copies.
    if (footprint->len >= REACH_LIMIT)
        reach = (Reach){{reach.roots.decls, true},
                        SHARED,
                        .reads = true,
                        .writes = true,
                        .is_copy = footprint->len > REACH_LIMIT};
    Reach *kept = ARENA_NEW(arena, Reach);
    *kept = reach;
    g_ptr_array_add(footprint, kept);
}

static bool may_hold_pointer(const Type *type)
{
    while (type->kind == TYPE_ARRAY)
        type = type->element;
    if (type->kind == TYPE_RECORD)
        FOR_EACH (const Field, field, type->fields)
            if (may_hold_pointer(field->type))
                return true;
    return type->kind == TYPE_POINTER || type->kind == TYPE_OTHER;
}

static void add_call(Arena *arena, Footprint *footprint, const Node *call)
{
    BuiltinKind kind = builtin_kind(call);
    if (kind == BUILTIN_PURE || kind == BUILTIN_WAIT)
        return;
    Copy copy;
    bool is_copy = copy_parse(call, &copy), in_callee = kind == BUILTIN_NONE, is_hidden = false;
    // A helper that copies does both.
    int last = in_callee && (node_async_parts(call) & HAS_COPY) ? 1 : is_copy;
    for (int by_copy = is_copy; by_copy <= last; by_copy++) {
        FOR_EACH_KID (kid, call) {
            bool is_pointer = kid->type->kind == TYPE_POINTER;
            const Type *type = is_pointer ? kid->type->element : kid->type;
            is_hidden |= may_hold_pointer(type);
            bool writes =
                is_copy ? kid == copy.destination : !type->is_const && kind != BUILTIN_LOAD;
            if (is_pointer && type->kind != TYPE_EVENT)
                add(arena, footprint,
                    (Reach){pointer_roots(kid), space_bits(type->space),
                            .reads = is_copy ? !writes : kind != BUILTIN_STORE, .writes = writes,
                            .is_copy = by_copy});
        }
        if (in_callee) {
            Effects effects = node_effects(call);
            add(arena, footprint,
                (Reach){{arena_list(arena), is_hidden},
                        effects.reads | effects.writes,
                        .reads = effects.reads != 0,
                        .writes = effects.writes != 0,
                        .is_copy = by_copy,
                        .in_callee = true});
        }
    }
}

const Footprint *node_footprint(const Node *node)
{
    static const char owner;
    Unit *unit = node->span.source->unit;
    GHashTable *cache = unit_cache(unit, &owner);
    Footprint *footprint = g_hash_table_lookup(cache, node);
    if (footprint)
        return footprint;
    footprint = arena_list(unit->arena);
    g_hash_table_insert(cache, (void *)node, footprint);
    FOR_EACH_NODE (each, (Node *)node) {
        if (each->kind == NODE_CALL) {
            add_call(unit->arena, footprint, each);
        } else if (node_is_object(each) && (space_bits(each->type->space) & SHARED) &&
                   (object_is_read(each) || object_is_written(each))) {
            add(unit->arena, footprint,
                (Reach){object_roots(each), space_bits(each->type->space),
                        .reads = object_is_read(each), .writes = object_is_written(each)});
        }
    }
    return footprint;
}

static void add_work_items(Arena *arena, Footprint *footprint, const Node *node)
{
    FOR_EACH (const Reach, reach, node_footprint(node))
        if (!reach->is_copy)
            add(arena, footprint, *reach);
}

const Footprint *work_item_footprint(const Node *node)
{
    Arena *arena = node->span.source->unit->arena;
    Footprint *footprint = arena_list(arena);
    add_work_items(arena, footprint, node);
    return footprint;
}

typedef Node *(*Step)(const Node *statement);

// What work-items touch on the way to the next barrier, in one direction.
typedef struct {
    Arena *arena;
    Footprint *footprint;
    Step step;
    int budget;   // of statements
    bool is_lost; // to a jump or to the budget, so anything in the function may be on the way
} Walk;

// Adds `from` and the statements beyond it, and returns whether a barrier ends them on every path.
static bool add_run(Walk *walk, const Node *from)
{
    for (; from && !walk->is_lost; from = walk->step(from)) {
        if (statement_is_barrier(from))
            return true;
        add_work_items(walk->arena, walk->footprint, from);
        walk->is_lost = (node_jumps(from) & ~JUMP_RETURN) || --walk->budget == 0;
    }
    return false;
}

static void add_iteration(Walk *walk, const Node *loop)
{
    const Node *body = loop->kids[LOOP_BODY];
    if (body->size > WALK_LIMIT * 16 || (node_jumps(body) & ~JUMP_RETURN))
        add_work_items(walk->arena, walk->footprint, body);
    else if (body->kind == NODE_BLOCK && body->kid_count > 0)
        add_run(walk, body->kids[walk->step == statement_next ? 0 : body->kid_count - 1]);
    else
        add_run(walk, body);
}

static const Footprint *unsynchronised(const Node *statement, Step step, int depth)
{
    Arena *arena = statement->span.source->unit->arena;
    Footprint *footprint = arena_list(arena);
    Walk walk = {arena, footprint, step, WALK_LIMIT, false};
    const Node *at = statement;
    for (; at->parent; at = at->parent) {
        if (add_run(&walk, step(at)))
            return footprint;
        if (node_is_loop(at->parent))
            add_iteration(&walk, at->parent);
        walk.is_lost |= at->parent->kind == NODE_LABEL || at->parent->kind == NODE_CASE;
        for (int i = 0; at->parent->kind != NODE_BLOCK && i < at->parent->kid_count; i++) {
            const Node *part = at->parent->kids[i];
            if (part && (!node_is_statement(part) || i == 0))
                add_work_items(arena, footprint, part);
        }
    }
    if (walk.is_lost)
        add_work_items(arena, footprint, at);
    // A caller's roots mean nothing here.
    FOR_EACH (Node, call, function_calls_to(at->decl)) {
        bool is_deep = depth > 4;
        const Footprint *outer = is_deep ? node_footprint(node_statement(call))
                                         : unsynchronised(node_statement(call), step, depth + 1);
        FOR_EACH (const Reach, reach, outer)
            if (is_deep || footprints_conflict(outer, node_footprint(call), DISTINCT_ARGUMENTS))
                add(arena, footprint,
                    (Reach){{reach->roots.decls, true},
                            reach->spaces,
                            .reads = true,
                            .writes = reach->writes || is_deep});
    }
    return footprint;
}

const Footprint *footprint_before(const Node *statement)
{
    return unsynchronised(statement, statement_previous, 0);
}

const Footprint *footprint_after(const Node *statement)
{
    return unsynchronised(statement, statement_next, 0);
}

static bool has_program_scope(Roots roots)
{
    FOR_EACH (const Decl, root, roots.decls)
        if (!root->function)
            return true;
    return false;
}

// Each __local argument of a kernel is an allocation of its own.
static bool are_own_allocations(const Reach *reach)
{
    FOR_EACH (Decl, root, reach->roots.decls)
        if (!root->function || !root->function->is_kernel ||
            function_calls_to(root->function)->len > 0)
            return false;
    return reach->spaces == SPACE_BIT(SPACE_LOCAL);
}

static bool reaches_conflict(const Reach *a, const Reach *b, Aliasing aliasing)
{
    if (!(a->spaces & b->spaces) || (!a->writes && !b->writes))
        return false;
    if (a->roots.is_unknown || b->roots.is_unknown || roots_shared(a->roots, b->roots) ||
        (a->in_callee && has_program_scope(b->roots)) ||
        (b->in_callee && has_program_scope(a->roots)))
        return true;
    return aliasing == ALIASED_ARGUMENTS && !(are_own_allocations(a) && are_own_allocations(b)) &&
           roots_may_alias(a->roots, b->roots);
}

static bool conflicts_with(const Reach *reach, const Footprint *footprint, Aliasing aliasing)
{
    FOR_EACH (const Reach, other, footprint)
        if (reaches_conflict(reach, other, aliasing))
            return true;
    return false;
}

bool footprints_conflict(const Footprint *a, const Footprint *b, Aliasing aliasing)
{
    FOR_EACH (const Reach, reach, a)
        if (conflicts_with(reach, b, aliasing))
            return true;
    return false;
}

bool copies_conflict(const Node *copies, const Footprint *b, Aliasing aliasing)
{
    FOR_EACH (const Reach, reach, node_footprint(copies))
        if (reach->is_copy && conflicts_with(reach, b, aliasing))
            return true;
    return false;
}

bool footprint_writes(const Footprint *footprint, Space space)
{
    FOR_EACH (const Reach, reach, footprint)
        if (reach->writes && (reach->spaces & SPACE_BIT(space)))
            return true;
    return false;
}
