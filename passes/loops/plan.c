#include "passes/loops/plan.h"

#include "passes/loops/getters.h"

#include <string.h>

enum { LARGEST_ELEMENT = 128 };

AccessPlan *plan_new(Arena *arena, const Trace *trace, Shape shape, bool is_padded)
{
    AccessPlan *plan = ARENA_NEW(arena, AccessPlan);
    *plan = (AccessPlan){.arena = arena,
                         .trace = trace,
                         .shape = shape,
                         .is_padded = is_padded,
                         .streams = arena_list(arena),
                         .families = arena_list(arena),
                         .separations = arena_list(arena)};
    return plan;
}

void plan_decline(AccessPlan *plan, const Node *culprit, const char *reason)
{
    plan->reason = reason;
    plan->culprit = culprit;
}

void plan_drop(AccessPlan *plan, Stream *stream, const Node *culprit, const char *reason)
{
    if (reason)
        plan_decline(plan, culprit, reason);
    if (stream->partner)
        stream->partner->partner = NULL;
    FOR_EACH (Stream, other, plan->streams) {
        if (other->source == stream)
            other->source = NULL;
    }
    g_ptr_array_remove(plan->streams, stream);
}

void plan_pair_streams(const AccessPlan *plan)
{
    FOR_EACH (Stream, load, plan->streams) {
        FOR_EACH (Stream, store, plan->streams) {
            bool is_alike =
                load->element && store->element && types_match(load->element, store->element);
            if (!load->stores && store->stores && load->kind == store->kind &&
                linear_equal(load->base, store->base) && linear_equal(load->pitch, store->pitch) &&
                load->period == store->period && load->span == store->span &&
                (is_alike || load->kind == STREAM_WIDE)) {
                if (!is_alike)
                    load->element = store->element = NULL;
                load->partner = store;
                store->partner = load;
            }
        }
    }
}

Stream *plan_stream_of(const AccessPlan *plan, const Access *access, bool stores)
{
    FOR_EACH (Stream, stream, plan->streams) {
        if (stream->stores == stores && stream_has(stream, access))
            return stream;
    }
    return NULL;
}

bool plan_has(const AccessPlan *plan, StreamKind kind)
{
    FOR_EACH (const Stream, stream, plan->streams) {
        if (stream->kind == kind)
            return true;
    }
    return false;
}

// Whether every byte of it is part of a number, and lies in the same place on every device.
static bool is_plain_data(const Type *type)
{
    if (type->size_varies || type->is_volatile || !type->size)
        return false;
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR)
        return type->count * type->element->size == type->size && is_plain_data(type->element);
    if (type->kind != TYPE_RECORD)
        return type->kind == TYPE_INTEGER || type->kind == TYPE_FLOAT;
    int64_t size = 0;
    FOR_EACH (const Field, field, type->fields) {
        if (!is_plain_data(field->type))
            return false;
        size += field->type->size;
    }
    return size == type->size && !type->is_union;
}

// There, a loop's variables may belong to either iteration, so they cannot index a private copy.
static bool is_between_iterations(const AccessPlan *plan, const Access *access)
{
    for (const Node *part = access->site; part->parent; part = part->parent)
        if (trace_has_loop(plan->trace, part->parent) &&
            part->position == (part->parent->kind == NODE_DO ? LOOP_CONDITION : LOOP_STEP))
            return true;
    return false;
}

static bool has_movable_text(const Access *access)
{
    const Node *node = access->node;
    if (node->kind == NODE_CALL) // not an atomic, nor what asks for more alignment than its type
        return node->decl->name[0] == 'v' && !strstr(node->decl->name, "a_half");
    // A lane's store leaves the others, which need not be this work-item's.
    for (; node->kind == NODE_LANES; node = node_skip_parens(node->kids[0]))
        if (access->writes || node->op == OP_ARROW)
            return false;
    return true;
}

const char *access_obstacle(const AccessPlan *plan, const Access *access)
{
    if (access->size > LARGEST_ELEMENT || !is_plain_data(access->type))
        return "this element is large, has padding, or differs between devices";
    if (!access_is_aligned(access))
        return "this element may be less aligned than its type";
    if (!has_movable_text(access))
        return "this is an atomic, a store to some lanes, or a built-in that needs more alignment";
    if (access->in_helper && !getter_value(access->site))
        return "this access is in a helper that cannot be spelled out here";
    return is_between_iterations(plan, access)
               ? "this access is in the loop's header, after the body"
               : NULL;
}

bool access_is_candidate(const AccessPlan *plan, const Access *access)
{
    const Type *type = access->type;
    // Other types are left to the inner loop, where the time goes.
    return (type->space == SPACE_GLOBAL || type->space == SPACE_CONSTANT) &&
           (type_is_byte(type) || (plan->shape != SHAPE_SEARCH && !plan->trace->uncounted));
}

bool types_match(const Type *a, const Type *b)
{
    if (a->kind != b->kind || a->size != b->size || a->is_signed != b->is_signed)
        return false;
    if (a->kind != TYPE_RECORD)
        return !a->element || types_match(a->element, b->element);
    g_autoptr(Arena) arena = arena_new();
    return g_str_equal(type_unqualified(arena, a), type_unqualified(arena, b));
}

const Access *stream_first(const Stream *stream)
{
    return stream->members->pdata[0];
}

bool stream_has(const Stream *stream, const Access *access)
{
    return g_ptr_array_find(stream->members, access, NULL);
}

bool stream_replaces(const Stream *stream, const Access *access)
{
    return stream_has(stream, access) && (stream->partner || !(access->reads && access->writes));
}
