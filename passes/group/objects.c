// Private memory keeps its values, in cells. Of the rest, only which reads agree is known.
#include "passes/group/item.h"

#include "passes/values/arithmetic.h"

enum { CELL_LIMIT = 64 };

static Object *add_object(Item *item, const void *key, Object model)
{
    Object *object = ARENA_NEW(item->arena, Object);
    *object = model;
    g_hash_table_insert(item->objects, (void *)key, object);
    if (object->space == SPACE_LOCAL)
        g_ptr_array_add(item->rehearsal->locals, object);
    return object;
}

static Object *find_variable(Item *item, const Decl *variable)
{
    Object *object = g_hash_table_lookup(item->objects, variable);
    if (object)
        return object;
    const Type *type = variable->type, *leaf = type;
    object = add_object(
        item, variable,
        (Object){.decl = variable, .type = type, .size = type->size, .space = type->space});
    if (!variable->function || !type->size ||
        (type->space != SPACE_PRIVATE && variable->kind != DECL_PARAMETER))
        return object;
    while (leaf->kind == TYPE_ARRAY)
        leaf = leaf->element;
    object->space = SPACE_PRIVATE;
    object->cell_size = MAX(leaf->kind == TYPE_RECORD ? MIN(leaf->align, 4) : leaf->size, 1);
    while (type->size > object->cell_size * CELL_LIMIT)
        object->cell_size *= 2;
    object->cell_count = (type->size + object->cell_size - 1) / object->cell_size;
    object->cells = ARENA_ARRAY(item->arena, Cell, object->cell_count);
    object->has_escaped = true; // until it is defined: a switch may jump past that
    return object;
}

Object *variable_object(Item *item, const Decl *variable)
{
    Object **recent = &item->recent[hash_pair((uintptr_t)variable, 0) % RECENT_VARIABLES];
    if (!*recent || (*recent)->decl != variable)
        *recent = find_variable(item, variable);
    return *recent;
}

const Number *variable_value(Item *item, const Decl *variable)
{
    const Object *object = variable_object(item, variable);
    if (object->cell_count != 1 || object->has_escaped || variable->is_address_taken ||
        (object->cells->value.origins & (FROM_UNSET | FROM_MAYBE_UNSET)))
        return NULL;
    return &object->cells->value;
}

Object *target_object(Item *item, const Decl *parameter)
{
    Object *object = g_hash_table_lookup(item->objects, &parameter->type);
    const Type *type = parameter->type->element;
    return object ? object
                  : add_object(item, &parameter->type,
                               (Object){.decl = parameter, .type = type, .space = type->space});
}

void pointer_lose(Number pointer)
{
    if (pointer.object)
        pointer.object->has_escaped = true;
}

// Only a plain pointer variable keeps a pointer in sight.
static bool holds_pointer(const Object *object)
{
    return object && object->cells && object->type->kind == TYPE_POINTER &&
           !object->decl->is_address_taken;
}

Object *object_define(Item *item, const Decl *variable, const Number *value)
{
    Object *object = variable_object(item, variable);
    if (!object->cells)
        return object;
    object->has_escaped = false;
    if (value && !holds_pointer(object))
        pointer_lose(*value);
    unsigned now = ++item->clock;
    Number whole = value ? *value : number_unknown((uintptr_t)variable, FROM_UNSET);
    for (int64_t i = 0; i < object->cell_count; i++) {
        Number part = object->cell_count == 1 ? whole : number_derived(0, whole, number_known(i));
        object->cells[i] = (Cell){part, !(part.origins & FROM_UNSET), .born = now, .logged = now};
    }
    item->now.steps += object->cell_count / 4;
    return object;
}

Number number_either(Number a, Number b, const Test *test)
{
    if (a.unknown == b.unknown && a.known == b.known && a.object == b.object &&
        !((a.origins ^ b.origins) & FROM_UNSET))
        return a;
    Number either = number_derived(test_hash(test), a, b);
    either.origins |= FROM_COARSE | (test->origins & ~(FROM_UNSET | FROM_MAYBE_UNSET));
    if (test->roominess && !((a.origins | b.origins) & FROM_OWN_ID)) // as in `id < n ? in[id] : 0`
        either.origins &= ~FROM_OWN_ID;
    if ((a.origins ^ b.origins) & FROM_UNSET)
        either.origins = (either.origins & ~FROM_UNSET) | FROM_MAYBE_UNSET;
    if (a.object == b.object) {
        either.object = a.object;
    } else {
        pointer_lose(a);
        pointer_lose(b);
    }
    return either;
}

void object_forget(Item *item, Object *object, const void *code, bool only_accumulates)
{
    if (!object)
        return;
    for (int64_t i = 0; i < object->cell_count; i++)
        cell_blur(item, &object->cells[i], (uintptr_t)code, 0, only_accumulates);
    item->now.steps += object->cell_count / 4;
    object->stored = ++item->clock;
    if (object->space != SPACE_LOCAL)
        return;
    Touch anywhere = {item->now.at, {.object = object}, .writes = true, .fences = item->now.fences};
    g_array_append_val(item->rehearsal->touches, anywhere);
}

static bool is_inside(const Place *place)
{
    int64_t offset = place->address.known, size = place->address.object->size;
    return offset >= 0 && offset <= size - place->size;
}

static void inspect(Item *item, const Place *place)
{
    Rehearsal *rehearsal = item->rehearsal;
    Number address = place->address;
    bool is_sized = address.object && address.object->size && !address.unknown;
    if (place->cast) {
        record_event(item, EVENT_CAST_ACCESS, place->cast, address, NULL);
        if ((address.origins & (FROM_GROUP | FROM_ITEM)) == FROM_GROUP && !rehearsal->other_group)
            rehearsal->other_group = 1;
    }
    if (is_sized && !is_inside(place))
        record_event(item, EVENT_OUTSIDE_OBJECT, place->node, address, NULL);
    else if (place->array)
        record_event(item, EVENT_OUTSIDE_ARRAY, place->node, number_known(place->index),
                     place->array);
    if (rehearsal->indexed && place->node->kind != NODE_VARIABLE)
        g_hash_table_add(rehearsal->indexed, (void *)place->node);
    rehearsal->items_differ |= (is_sized || place->cast) && (address.origins & FROM_ITEM);
}

static uint64_t lanes_name(Item *item, const Node *swizzle)
{
    Span span;
    if (swizzle->kind != NODE_LANES || swizzle->kid_count > 1 || !node_written_span(swizzle, &span))
        return ++item->clock;
    const Token *last = source_code_before(span.source, span.end);
    bool is_named = last && token_is(source_code_before(span.source, last->begin), ".");
    return is_named ? hash_pair(g_str_hash(last->text), 0) : ++item->clock;
}

static void record_touch(Item *item, const Place *place, bool reads, const Number *stored)
{
    Touch touch = {item->now.at,
                   place->address,
                   place->size,
                   .reads = reads,
                   .writes = stored != NULL,
                   .is_atomic = place->is_atomic,
                   .is_ordered = item->now.is_ordered,
                   .value_varies = stored && (stored->origins & FROM_ITEM),
                   .value = stored ? number_hash(*stored) : 0,
                   .phase = item->now.phase,
                   .fences = item->now.fences,
                   .unfenced = item->now.unfenced};
    touch.at.node = place->node;
    touch.lanes = place->is_part ? lanes_name(item, place->node) : 0;
    g_array_append_val(item->rehearsal->touches, touch);
    item->rehearsal->items_meet = true;
}

// The cells that a place may lie in. Returns whether it is certain to.
static bool find_cells(const Place *place, int64_t *first, int64_t *last)
{
    const Object *object = place->address.object;
    bool is_certain = !place->address.unknown && place->size > 0 && is_inside(place);
    bool is_single = !is_certain || object->cell_count == 1;
    *first = is_single ? 0 : place->address.known / object->cell_size;
    *last = is_single ? object->cell_count - 1
                      : (place->address.known + place->size - 1) / object->cell_size;
    return is_certain;
}

static Number load_private(Item *item, const Place *place)
{
    const Object *object = place->address.object;
    int64_t first, last;
    bool is_exact = find_cells(place, &first, &last) && first == last && !place->is_part &&
                    place->size == object->cell_size;
    Number value = object->cells[first].value;
    if (!is_exact) {
        unsigned all = FROM_UNSET | FROM_MAYBE_UNSET;
        value = number_excused(place->address);
        for (int64_t i = first; i <= last; i++) {
            all &= object->cells[i].value.origins;
            value = number_derived(0, value, object->cells[i].value);
        }
        value = all ? value : number_excused(value);
        value.origins |= FROM_COARSE;
        item->now.steps += (last - first) / 4;
    } else if (!value.unknown && place->node->type->kind == TYPE_INTEGER) {
        value.known = integer_convert(value.known, place->node->type);
    }
    if ((value.origins & (FROM_UNSET | FROM_MAYBE_UNSET)) && !value.unset_read)
        value.unset_read = place->node;
    return value;
}

Number place_load(Item *item, const Place *place)
{
    const Object *object = place->address.object;
    inspect(item, place);
    if (object && object->cells && !object->has_escaped)
        return load_private(item, place);
    if (object && object->decl->has_value && place->node->kind == NODE_VARIABLE)
        return number_known(object->decl->value);
    if (object && object->space == SPACE_LOCAL && !place->is_atomic)
        record_touch(item, place, true, NULL);
    bool is_private = object ? object->cells != NULL : place->node->type->space == SPACE_PRIVATE;
    uint64_t version = item->now.phase;
    if (is_private || !object || place->is_atomic || place->node->type->is_volatile)
        version = ++item->clock;
    else if (object->stored > item->now.last_fence)
        version = object->stored;
    Number value = number_derived(version, place->address, number_known(place->size));
    value.origins = (place->address.origins & ~(FROM_MASK | FROM_CAST | FROM_INTEGERS)) |
                    FROM_DATA | (version != item->now.phase ? FROM_COARSE : 0) |
                    (is_private || !object ? FROM_LOST | FROM_OWN_ID : 0);
    if (!is_private && object && object->space != SPACE_LOCAL)
        value.origins &= ~FROM_OWN_ID;
    return number_excused(value);
}

static void store_private(Item *item, const Place *place, Number value)
{
    const Object *object = place->address.object;
    int64_t first, last;
    bool is_certain = find_cells(place, &first, &last);
    if (is_certain && first == last && !place->is_part && place->size == object->cell_size) {
        Number old = object->cells[first].value;
        if (old.object && old.object != value.object) { // loops take a pointer to keep its object
            pointer_lose(old);
            pointer_lose(value);
        }
        cell_set(item, &object->cells[first], value);
        return;
    }
    Number change = number_derived(0, value, number_excused(place->address));
    for (int64_t i = first; i <= last; i++) {
        Number old = object->cells[i].value;
        Number mixed = number_derived(0, change, old);
        mixed.origins |= is_certain ? 0 : FROM_LOST;
        cell_set(item, &object->cells[i],
                 old.origins & value.origins & FROM_UNSET ? mixed : number_excused(mixed));
    }
    item->now.steps += (last - first) / 2;
}

void place_store(Item *item, const Place *place, Number value, bool is_update)
{
    Object *object = place->address.object;
    if (!is_update)
        inspect(item, place);
    if (!holds_pointer(object))
        pointer_lose(value);
    if (!object)
        return;
    if (object->cells) {
        store_private(item, place, value);
        return;
    }
    object->stored = ++item->clock;
    if (object->space == SPACE_LOCAL || object->space == SPACE_GLOBAL)
        record_use(item, value, place->node);
    if (object->space == SPACE_LOCAL)
        record_touch(item, place, is_update, &value);
}
