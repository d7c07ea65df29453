// Streams of one element an iteration: cells, carried values and batches.
//
//     for (k = 1; k < n; k++) {
//         sum[id] += b[k * pitch + id];    // a cell, and a batch
//         out[k] = out[k - 1] * decay;     // a carried value
//     }
#include "passes/loops/extents.h"

enum { LARGEST_PITCH = 1 << 16 }; // of those that are constant

// The accesses of one type to one address, which moves by the same amount each iteration.
typedef struct {
    const Linear *base, *pitch;
    const Access *first;
    GPtrArray *reads, *writes;
} Element;

static bool is_single(const AccessPlan *plan, const Access *access)
{
    const Node *condition =
        plan->trace->counter ? plan->trace->counter->node->kids[LOOP_CONDITION] : NULL;
    return access_is_candidate(plan, access) && !access_obstacle(plan, access) &&
           access->node->kind != NODE_CALL && !type_is_half(access->type) &&
           access->type->align >= MIN(access->type->size, 4) && linear_is_exact(access->address) &&
           address_root(access->address) && address_root(access->address)->kind != ATOM_ADDRESS &&
           !(condition && node_holds(condition, access->site));
}

static void add_access(const AccessPlan *plan, GPtrArray *elements, const Access *access)
{
    Arena *arena = plan->arena;
    const Atom *counter = plan->trace->counter;
    const Linear *base = linear_bare(arena, access->address), *pitch = linear_constant(arena, 0);
    if (counter) {
        pitch = linear_slope(arena, base, counter);
        base = linear_substitute(arena, base, counter, linear_constant(arena, 0));
    }
    if (!value_is_steady(base) || !value_is_steady(pitch) || ABS(pitch->low) > LARGEST_PITCH)
        return;
    Element *element = NULL;
    FOR_EACH (Element, known, elements) {
        if (linear_equal(known->base, base) && linear_equal(known->pitch, pitch) &&
            types_match(known->first->type, access->type))
            element = known;
    }
    if (!element) {
        element = ARENA_NEW(arena, Element);
        *element = (Element){base, pitch, access, arena_list(arena), arena_list(arena)};
        g_ptr_array_add(elements, element);
    }
    if (access->reads)
        g_ptr_array_add(element->reads, (void *)access);
    if (access->writes)
        g_ptr_array_add(element->writes, (void *)access);
}

static GPtrArray *find_elements(const AccessPlan *plan)
{
    GPtrArray *elements = arena_list(plan->arena);
    FOR_EACH (const Access, access, plan->trace->accesses) {
        if (is_single(plan, access))
            add_access(plan, elements, access);
    }
    return elements;
}

static bool any_is_certain(const GPtrArray *accesses)
{
    FOR_EACH (const Access, access, accesses) {
        if (access->is_certain)
            return true;
    }
    return false;
}

// Whether a new stream may take these reads, or these writes.
static bool is_free(const AccessPlan *plan, const GPtrArray *accesses, bool stores)
{
    FOR_EACH (const Access, access, accesses) {
        if (plan_stream_of(plan, access, stores))
            return false;
    }
    return any_is_certain(accesses);
}

static bool stays(const Element *element)
{
    return !element->pitch->count && !element->pitch->low;
}

static Stream *add_stream(AccessPlan *plan, StreamKind kind, const Element *element, bool stores)
{
    const Type *type = element->first->type;
    Stream *stream = ARENA_NEW(plan->arena, Stream);
    *stream = (Stream){.kind = kind,
                       .base = element->base,
                       .root = address_root(element->first->address),
                       .space = type->space,
                       .pitch = element->pitch,
                       .period = 1,
                       .span = type->size,
                       .element = type,
                       .align = type->align,
                       .stores = stores,
                       .members = stores ? element->writes : element->reads};
    FOR_EACH (const Access, member, stream->members)
        stream->base = linear_inherit(plan->arena, stream->base, member->address);
    // One iteration's store must not reach the next one's element.
    if (stores && kind == STREAM_BATCHED) {
        const Linear *pitch = element->pitch;
        bool rises = (pitch->count ? pitch->terms[0].scale : pitch->low) > 0;
        stream->base = linear_provided(plan->arena, stream->base,
                                       linear_scale(plan->arena, pitch, rises ? 1 : -1), type->size,
                                       LARGEST_RUN_TIME_PITCH);
    }
    if (stream->base && address_root(stream->base) == stream->root)
        g_ptr_array_add(plan->streams, stream);
    return stream;
}

static bool is_in_loop(const AccessPlan *plan, const GPtrArray *accesses)
{
    FOR_EACH (const Access, access, accesses) {
        for (const Node *around = access->site; around; around = around->parent)
            if (trace_has_loop(plan->trace, around))
                return true;
    }
    return false;
}

// Whether a store stands in the way of a compiler that would keep the value itself.
static bool may_be_stored_to(const AccessPlan *plan, const Access *read)
{
    FOR_EACH (const Access, other, plan->trace->accesses) {
        if (other->writes && read->type->space == SPACE_GLOBAL &&
            roots_may_alias(read->roots, other->roots))
            return true;
    }
    return false;
}

void plan_cells(AccessPlan *plan)
{
    FOR_EACH (const Element, element, find_elements(plan)) {
        bool loads = element->reads->len, stores = element->writes->len;
        if (!stays(element) || !is_in_loop(plan, stores ? element->writes : element->reads) ||
            (!stores && !may_be_stored_to(plan, element->first)) ||
            (loads ? plan_stream_of(plan, element->reads->pdata[0], false)
                   : plan_stream_of(plan, element->writes->pdata[0], true)))
            continue;
        if (!any_is_certain(loads ? element->reads : element->writes)) {
            if (stores)
                plan_decline(plan, element->first->node,
                             "this access is not certain to happen, so the cell may be another "
                             "work-item's");
            continue;
        }
        if (loads)
            add_stream(plan, STREAM_CELL, element, false);
        if (stores)
            add_stream(plan, STREAM_CELL, element, true)->is_optional =
                !any_is_certain(element->writes);
    }
    plan_pair_streams(plan);
}

// Whether what lies at `base` is what the iteration before had at `later`.
static bool follows(const AccessPlan *plan, const Linear *base, const Linear *pitch,
                    const Linear *later, const Linear *later_pitch)
{
    return linear_equal(pitch, later_pitch) &&
           linear_equal(linear_add(plan->arena, base, pitch, 1), later);
}

void plan_carried(AccessPlan *plan)
{
    GPtrArray *elements = find_elements(plan);
    FOR_EACH (const Element, read, elements) {
        FOR_EACH (const Element, written, elements) {
            if (!stays(read) && !read->writes->len && is_free(plan, read->reads, false) &&
                any_is_certain(written->writes) &&
                types_match(read->first->type, written->first->type) &&
                follows(plan, read->base, read->pitch, written->base, written->pitch))
                add_stream(plan, STREAM_CARRIED, read, false);
        }
    }
}

static bool feeds(const AccessPlan *plan, const Linear *base, const Linear *pitch,
                  const Type *element, const Stream *carried)
{
    return carried->kind == STREAM_CARRIED && element && types_match(element, carried->element) &&
           follows(plan, carried->base, carried->pitch, base, pitch);
}

void plan_batches(AccessPlan *plan, bool loads)
{
    FOR_EACH (const Element, element, find_elements(plan)) {
        bool is_read = loads && is_free(plan, element->reads, false);
        bool is_written = is_free(plan, element->writes, true), is_carried = false;
        FOR_EACH (const Stream, stream, plan->streams)
            is_carried |= feeds(plan, element->base, element->pitch, element->first->type, stream);
        if (stays(element))
            continue;
        if (is_read)
            add_stream(plan, STREAM_BATCHED, element, false);
        // A store waits for nothing, so it is put off only where a read needs its private copy.
        if (is_written && (is_read || is_carried))
            add_stream(plan, STREAM_BATCHED, element, true);
    }
    plan_pair_streams(plan);
}

void plan_sources(AccessPlan *plan)
{
    FOR_EACH (Stream, carried, plan->streams) {
        FOR_EACH (Stream, store, plan->streams) {
            if (store->stores && store->span == carried->span &&
                feeds(plan, store->base, store->pitch, store->element, carried))
                carried->source = store;
        }
    }
}
