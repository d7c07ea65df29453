#include "passes/group/item.h"

#include <string.h>

enum { EVENT_REPEATS = 3, ITEM_LIMIT = 1024, SAMPLE_STEPS = 100000, COMPLETE_STEPS = 1500000 };

int64_t shape_volume(Shape shape)
{
    return shape.size[0] * shape.size[1] * shape.size[2];
}

void shape_item_id(Shape shape, int item, int64_t id[3])
{
    id[0] = item % shape.size[0];
    id[1] = item / shape.size[0] % shape.size[1];
    id[2] = item / shape.size[0] / shape.size[1];
}

void record_event(Item *item, EventKind kind, const Node *node, Number number, const Node *array)
{
    void *key = (char *)node + kind;
    int count = GPOINTER_TO_INT(g_hash_table_lookup(item->event_counts, key));
    if (count == EVENT_REPEATS || item->now.steps > STEPS_AT_MOST)
        return;
    g_hash_table_insert(item->event_counts, key, GINT_TO_POINTER(count + 1));
    Event event = {kind, item->now.at, number, array, item->now.later_loops > 0};
    event.at.node = node;
    g_array_append_val(item->rehearsal->events, event);
}

void record_use(Item *item, Number number, const Node *node)
{
    if (number.unset_read && (number.origins & (FROM_UNSET | FROM_MAYBE_UNSET)))
        record_event(item, EVENT_UNSET_USE, node, number, NULL);
}

void record_barrier(Item *item, const Node *node, bool has_fence, bool is_vague)
{
    Arrival arrival = {item->now.at, hash_pair(item->now.place, (uintptr_t)node), is_vague};
    arrival.at.node = node;
    g_array_append_val(item->now.arrivals, arrival);
    item->rehearsal->items_meet |= !is_vague;
    item->now.unfenced = has_fence ? NULL : node;
    if (!has_fence)
        return;
    item->now.phase = hash_pair(item->now.phase, arrival.place);
    item->now.fences += !is_vague;
    item->now.last_fence = ++item->clock;
    item->now.is_ordered &= is_vague;
}

unsigned parameter_origin(const Decl *parameter)
{
    unsigned origin = FROM_FIRST_INTEGER;
    FOR_EACH (const Decl, each, parameter->function->parameters) {
        if (each == parameter)
            break;
        origin <<= each->type->kind == TYPE_INTEGER;
    }
    return parameter->type->kind == TYPE_INTEGER ? origin & FROM_INTEGERS : 0;
}

// A kernel's buffers are aligned. What a helper is given when no kernel calls it need not be.
static Number argument_for(Item *item, const Decl *parameter)
{
    bool is_kernel = parameter->function->is_kernel;
    if (parameter == item->rehearsal->shape.guessed)
        return number_known(item->rehearsal->shape.guess);
    Number any =
        number_unknown((uintptr_t)parameter, is_kernel ? parameter_origin(parameter) : FROM_LOST);
    if (parameter->type->kind != TYPE_POINTER)
        return any;
    return (Number){.unknown = is_kernel ? 0 : any.unknown,
                    .grain = !is_kernel,
                    .object = target_object(item, parameter)};
}

static void run_item(Rehearsal *rehearsal, int index)
{
    Item *item = rehearsal->item;
    if (item->has_run[index])
        return;
    item->has_run[index] = true;
    memset(&item->now, 0, sizeof item->now);
    item->now.at.item = index;
    item->now.last_fence = ++item->clock;
    item->now.arrivals = arena_array(item->arena, sizeof(Arrival));
    shape_item_id(rehearsal->shape, index, item->now.id);
    g_array_set_size(item->trail, 0);
    g_hash_table_remove_all(item->event_counts);

    Decl *entry = rehearsal->entry;
    g_autofree Number *arguments = g_new(Number, entry->parameters->len + 1);
    FOR_EACH (const Decl, parameter, entry->parameters)
        arguments[parameter_index] = argument_for(item, parameter);
    item_run_function(item, entry, arguments);

    Arrival end = {.at = {.item = index}, .is_vague = item->now.steps > STEPS_AT_MOST};
    g_array_append_val(item->now.arrivals, end);
    g_ptr_array_add(rehearsal->arrivals, item->now.arrivals);
    rehearsal->is_partial |= end.is_vague;
    rehearsal->steps += item->now.steps;
}

Rehearsal *rehearsal_new(Arena *arena, Decl *entry, Shape shape)
{
    Rehearsal *rehearsal = ARENA_NEW(arena, Rehearsal);
    *rehearsal = (Rehearsal){.entry = entry,
                             .shape = shape,
                             .touches = arena_array(arena, sizeof(Touch)),
                             .events = arena_array(arena, sizeof(Event)),
                             .arrivals = arena_list(arena),
                             .locals = arena_list(arena),
                             .indexed = shape_volume(shape) == 1 ? arena_pointer_map(arena) : NULL,
                             .item = ARENA_NEW(arena, Item)};
    *rehearsal->item = (Item){.rehearsal = rehearsal,
                              .arena = arena,
                              .objects = arena_pointer_map(arena),
                              .event_counts = arena_pointer_map(arena),
                              .trail = arena_array(arena, sizeof(Change)),
                              .has_run = ARENA_ARRAY(arena, bool, shape_volume(shape))};
    run_item(rehearsal, 0);
    return rehearsal;
}

void rehearsal_glance(Rehearsal *rehearsal)
{
    run_item(rehearsal, (int)shape_volume(rehearsal->shape) - 1);
}

void rehearsal_sample(Rehearsal *rehearsal)
{
    enum { OUTERMOST = 3 };
    // Negative coordinates count from the end. The likeliest come first.
    static const int ids[][3] = {
        {1, 0, 0},   {-1, -1, -1}, {0, 1, 0},   {2, 0, 0},  {-1, 0, 0},   {0, -1, 0}, {0, 0, 1},
        {1, 1, 0},   {3, 0, 0},    {4, 0, 0},   {8, 0, 0},  {16, 0, 0},   {32, 0, 0}, {64, 0, 0},
        {128, 0, 0}, {256, 0, 0},  {512, 0, 0}, {0, 16, 0}, {-2, -1, -1}, {31, 0, 0}, {63, 0, 0},
        {0, 2, 0},   {2, 1, 0},    {1, 2, 0},   {0, 4, 0},  {0, 8, 0}};
    const int64_t *size = rehearsal->shape.size;
    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++) {
        // Work-items that never meet are judged one by one, and the outermost say enough.
        if (i >= OUTERMOST && (!rehearsal->items_meet || rehearsal->steps > SAMPLE_STEPS))
            break;
        int64_t index = 0;
        for (int d = 3; d-- > 0 && index >= 0;) {
            int64_t id = ids[i][d] < 0 ? size[d] + ids[i][d] : ids[i][d];
            index = id >= 0 && id < size[d] ? index * size[d] + id : -1;
        }
        if (index >= 0)
            run_item(rehearsal, (int)index);
    }
}

long rehearsal_cost(const Rehearsal *rehearsal)
{
    return rehearsal->steps / rehearsal->arrivals->len * shape_volume(rehearsal->shape);
}

bool rehearsal_complete(Rehearsal *rehearsal)
{
    int64_t volume = shape_volume(rehearsal->shape);
    if (volume > ITEM_LIMIT || rehearsal_cost(rehearsal) > COMPLETE_STEPS)
        return rehearsal->arrivals->len == volume && !rehearsal->is_partial;
    for (int index = 0; index < volume && rehearsal->steps < 2 * COMPLETE_STEPS; index++)
        run_item(rehearsal, index);
    return rehearsal->arrivals->len == volume && !rehearsal->is_partial;
}
