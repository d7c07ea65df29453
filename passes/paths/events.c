// Watches the machine run. The rules are those of the OpenCL C specification's "Async Copies from
// Global to Local Memory, Local to Global Memory, and Prefetch": a copy is in flight until a wait
// lists its event, the wait releases that event, and neither of them is a barrier.
#include "passes/paths/events.h"

#include "passes/analysis/control.h"
#include "passes/analysis/copies.h"
#include "passes/analysis/effects.h"
#include "passes/config/configurable.h"
#include "passes/paths/choices.h"
#include "passes/paths/explore.h"
#include "passes/paths/memory.h"
#include "passes/paths/overlap.h"

enum { FLIGHT_LIMIT = 64, TOUCH_LIMIT = 128, LIST_LIMIT = 128 };

typedef struct {
    Spot copy;
    const Node *released_by, *overwritten_by;
    bool is_live, is_forgotten;
} Event;

typedef struct {
    Spot copy;
    Event *event;
    Region sides[2]; // what it reads, and what it writes
    bool is_fenced;
} Flight;

// A work-item's access since the last barrier.
typedef struct {
    Spot spot;
    Region region;
    bool writes;
} Touch;

// What lasts from path to path.
typedef struct {
    Arena *arena;
    EventStates *states;
    Paths *paths;
    GHashTable *reported; // the Node that identifies a fault -> a list of those
    GHashTable *executed; // copies and waits
    GHashTable *refilled; // the Decls that more than one copy may write, or work-items; NULL is all
} Search;

typedef struct {
    Search *search;
    GPtrArray *events, *flights, *touches;
    GHashTable *filled; // the Decls that a copy has written
    Choices *choices;
    unsigned state; // a hash of which copies are in flight
} Run;

static Spot spot_of(const Machine *machine, const Node *node)
{
    return (Spot){node, machine->outer_call};
}

// Keeps one fault of a kind for each place. A copy gets one missing wait, a use if there is one.
static void report(Machine *machine, Fault fault)
{
    const Run *run = machine->data;
    Search *search = run->search;
    if (machine->is_stopped || (machine->skips_pipelines && !machine->has_skipped))
        return;
    bool lacks_wait = fault.kind <= FAULT_EXIT;
    Spot key = lacks_wait ? fault.copy : fault.at;
    GPtrArray *earlier = g_hash_table_lookup(search->reported, key.node);
    if (!earlier) {
        earlier = arena_list(search->arena);
        g_hash_table_insert(search->reported, (void *)key.node, earlier);
    }
    FOR_EACH (Fault, other, earlier) {
        bool is_twin = lacks_wait ? other->kind <= FAULT_EXIT && other->copy.call == key.call
                                  : other->kind == fault.kind && other->at.call == key.call;
        if (!is_twin)
            continue;
        bool was_doubtful = other->doubts->len > 0, is_plausible = choices_are_sure(run->choices);
        choices_dispel(run->choices, other->doubts);
        fault.doubts = other->doubts;
        if (fault.kind == FAULT_BARRIER)
            other->number |= fault.number;
        else if ((was_doubtful && is_plausible) ||
                 (other->kind == FAULT_EXIT && fault.kind == FAULT_USE))
            *other = fault;
        return;
    }
    fault.doubts = choices_doubts(run->choices, search->arena);
    Fault *kept = ARENA_NEW(search->arena, Fault);
    *kept = fault;
    g_ptr_array_add(earlier, kept);
    g_ptr_array_add(search->states->faults, kept);
}

static void report_missing_wait(Machine *machine, Fault fault, Event *event)
{
    guint index;
    g_ptr_array_find(((Run *)machine->data)->events, event, &index);
    if (event->overwritten_by && !memory_holds_event(machine, index + 1))
        fault.other = event->overwritten_by;
    report(machine, fault);
}

static void lose_track(Machine *machine, const Node *node)
{
    Run *run = machine->data;
    if (!run->search->states->lost)
        run->search->states->lost = node;
    FOR_EACH (Event, event, run->events)
        event->is_forgotten = true;
    g_ptr_array_set_size(run->flights, 0);
}

static Event *event_of(const Run *run, Value value)
{
    bool is_event = value->count == 0 && value->low > 0 && value->low <= run->events->len;
    return is_event ? run->events->pdata[value->low - 1] : NULL;
}

static const Decl *region_variable(const Region *region)
{
    const Symbol *root = value_root(region->where.address);
    return root ? root->key : NULL;
}

static Space region_space(const Region *region)
{
    const Type *type = region_variable(region)->type;
    return value_root(region->where.address)->kind == SYMBOL_TARGET ? type->element->space
                                                                    : type->space;
}

// Local memory starts undefined. While only this copy has written there, a read is meant for it.
static bool is_only_source(const Machine *machine, const Region *copied, const Region *read)
{
    GHashTable *refilled = ((Run *)machine->data)->search->refilled;
    return machine->entry->is_kernel && region_space(copied) == SPACE_LOCAL &&
           !g_hash_table_contains(refilled, region_variable(copied)) &&
           !g_hash_table_contains(refilled, NULL) &&
           !regions_are_apart(machine->symbols, copied, read);
}

static void note_write(Run *run, Value address, bool is_copy)
{
    void *variable = (void *)region_variable(&(Region){.where.address = address});
    if (!is_copy || !variable || !g_hash_table_add(run->filled, variable))
        g_hash_table_add(run->search->refilled, variable);
}

static void check_flights(Machine *machine, const Node *node, const Region *region, bool writes)
{
    Run *run = machine->data;
    Copy copy;
    bool is_copy = copy_parse(node, &copy);
    for (guint i = 0; i < run->flights->len; i++) {
        const Flight *flight = run->flights->pdata[i];
        for (int side = writes ? 0 : 1; side < 2 && !(is_copy && flight->is_fenced); side++) {
            if (region_variable(&flight->sides[side]) != region_variable(region))
                continue;
            machine->interest++;
            machine->steps += 8;
            // The host sees to it that rows of a length that it chooses fit their pitch.
            bool is_next_row =
                flight->copy.node == node && region->size->count > 0 &&
                !linear_equal(flight->sides[side].where.address, region->where.address);
            if (is_next_row ||
                !(regions_clash(machine->symbols, &flight->sides[side], region) ||
                  (!writes && is_only_source(machine, &flight->sides[side], region))))
                continue;
            report_missing_wait(machine,
                                (Fault){FAULT_USE, spot_of(machine, node), flight->copy,
                                        .array = region_variable(region), .writes = writes},
                                flight->event);
            g_ptr_array_remove_index(run->flights, i--);
            break;
        }
    }
}

static void on_access(Machine *machine, const Node *node, Location where, int64_t size, bool writes)
{
    Run *run = machine->data;
    Region region = {where, value_constant(machine->symbols, size), machine->constraints};
    if (writes)
        note_write(run, where.address, false);
    if (!region_variable(&region) || region_space(&region) == SPACE_PRIVATE)
        return;
    check_flights(machine, node, &region, writes);
    const Type *type = region_variable(&region)->type;
    if (!writes && (type->kind == TYPE_POINTER ? type->element : type)->is_const)
        return;
    if (run->touches->len == TOUCH_LIMIT)
        g_ptr_array_remove_index(run->touches, TOUCH_LIMIT / 2);
    Touch *touch = ARENA_NEW(machine->symbols->arena, Touch);
    *touch = (Touch){spot_of(machine, node), region, writes};
    g_ptr_array_add(run->touches, touch);
}

// Any barrier ends the reads before it. It publishes writes only to the spaces that it fences.
static void pass_barrier(Run *run, unsigned spaces)
{
    for (guint i = run->touches->len; i-- > 0;) {
        const Touch *touch = run->touches->pdata[i];
        if (!touch->writes || (spaces & space_bits(region_space(&touch->region))))
            g_ptr_array_remove_index(run->touches, i);
    }
}

static void check_touches(Machine *machine, const Flight *flight)
{
    Run *run = machine->data;
    unsigned spaces = 0;
    FOR_EACH (const Touch, touch, run->touches) {
        for (int side = touch->writes ? 0 : 1; side < 2; side++) {
            if (region_variable(&flight->sides[side]) != region_variable(&touch->region))
                continue;
            machine->steps += 8;
            if (!regions_clash(machine->symbols, &flight->sides[side], &touch->region))
                continue;
            unsigned space = SPACE_BIT(region_space(&touch->region));
            spaces |= space;
            report(machine,
                   (Fault){FAULT_BARRIER, flight->copy, flight->copy,
                           touch->spot.call && touch->spot.call != flight->copy.call
                               ? touch->spot.call
                               : touch->spot.node,
                           region_variable(&touch->region), space, .writes = touch->writes});
        }
    }
    if (spaces)
        pass_barrier(run, spaces);
}

static void check_extent(Machine *machine, Spot copy, Value address, Value extent)
{
    Symbols *symbols = machine->symbols;
    const Symbol *root = value_root(address);
    const Decl *array = root && root->kind == SYMBOL_ADDRESS ? root->key : NULL;
    if (!array || array->type->size == 0 || array->type->size_varies ||
        constraints_at_most(symbols, machine->constraints, extent, value_constant(symbols, 0)))
        return;
    Value start = value_add(symbols, address, linear_atom(symbols->arena, &root->atom), -1);
    Value end = value_add(symbols, start, extent, 1);

    // No host asks for so many iterations that the copy starts below its array.
    machine->is_stopped |=
        start->count == 0 && start->low < 0 && machine->open_loops > 0 && !machine->opens_macros;
    // The choices on this path make the count too large, and no host asks for that.
    if (end->count > 0 &&
        constraints_bounds(symbols, machine->constraints, end).low > array->type->size &&
        constraints_bounds(symbols, NULL, end).low <= array->type->size && !machine->opens_macros)
        machine->is_stopped = true;
    int64_t largest = machine->open_loops || machine->opens_macros
                          ? 0
                          : largest_extent(symbols, machine->constraints, extent);
    if (largest > array->type->size)
        report(machine, (Fault){FAULT_OVERRUN, copy, .array = array,
                                .number = largest - array->type->size, .is_worst_case = true});
    if (end->count > 0 || end->low <= array->type->size || machine->opens_macros)
        return;
    machine->is_stopped |= machine->open_loops > 0; // no host asks for so many iterations

    report(machine,
           (Fault){FAULT_OVERRUN, copy, .array = array, .number = end->low - array->type->size});
}

// Reports a value that is no live event, and returns the event otherwise.
static Event *live_event(Machine *machine, const Node *user, Value value)
{
    Event *event = event_of(machine->data, value);
    Fault fault = {.at = spot_of(machine, user)};
    if (value->count > 0 || (event && (event->is_live || event->is_forgotten)))
        return event;
    if (event) {
        fault.kind = FAULT_RELEASED;
        fault.copy = event->copy;
        fault.other = event->released_by;
    } else {
        fault.kind = value->low == 0 ? FAULT_ZERO : FAULT_UNSET;
    }
    if (fault.kind != FAULT_ZERO || node_is_wait(user))
        report(machine, fault);
    return NULL;
}

static unsigned hash_event(const Event *event)
{
    return (event->copy.node->span.begin + 1) * 2654435761U;
}

static Value on_copy(Machine *machine, const Copy *copy, const Value *arguments)
{
    Run *run = machine->data;
    Flight *flight = ARENA_NEW(machine->symbols->arena, Flight);
    flight->copy = spot_of(machine, copy->call);
    for (int side = 0; side < 2; side++) {
        Value extent;
        flight->sides[side] = copy_side(machine, copy, arguments, side, &extent);
        check_extent(machine, flight->copy, flight->sides[side].where.address, extent);
        if (region_variable(&flight->sides[side]))
            check_flights(machine, copy->call, &flight->sides[side], side);
    }
    if (!function_runs_alone(machine->entry))
        check_touches(machine, flight);
    memory_fill(machine, flight->sides[1].where.address, FILL_UNKNOWN);
    note_write(run, flight->sides[1].where.address, true);

    Value chain = arguments[copy->chain->position];
    if (chain->count > 0)
        return chain;
    flight->event = live_event(machine, copy->call, chain);
    if (!flight->event) {
        flight->event = ARENA_NEW(machine->symbols->arena, Event);
        *flight->event = (Event){.copy = flight->copy, .is_live = true};
        g_ptr_array_add(run->events, flight->event);
        run->state += hash_event(flight->event);
        chain = value_constant(machine->symbols, run->events->len);
    }
    if (run->flights->len < FLIGHT_LIMIT && !flight->event->is_forgotten)
        g_ptr_array_add(run->flights, flight);
    return chain;
}

static void release(Run *run, Event *event, const Node *wait)
{
    if (event->is_live)
        run->state -= hash_event(event);
    event->is_live = false;
    event->released_by = wait;
    for (guint i = run->flights->len; i-- > 0;)
        if (((Flight *)run->flights->pdata[i])->event == event)
            g_ptr_array_remove_index(run->flights, i);
}

static Value listed_event(Machine *machine, const Node *wait, Value list, int64_t index)
{
    const Type *type = wait->kids[1]->type->element;
    return memory_load(machine, value_offset(machine->symbols, list, index * type->size), type);
}

// How many events fit from `list` to the end of its variable.
static int64_t list_room(Machine *machine, const Node *wait, Value list)
{
    const Symbol *root = value_root(list);
    if (root->kind != SYMBOL_ADDRESS || (machine->opens_macros && list->low == 0 &&
                                         ((const Decl *)root->key)->type->kind == TYPE_ARRAY))
        return LIST_LIMIT;
    int64_t bytes = ((const Decl *)root->key)->type->size - list->low;
    return MAX(bytes, 0) / wait->kids[1]->type->element->size;
}

static void check_count(Machine *machine, const Node *wait, Value list, int64_t count, int64_t room)
{
    Run *run = machine->data;
    int64_t live = 0;
    const Event *first = NULL;
    for (; live < MIN(room, LIST_LIMIT); live++) {
        const Event *event = event_of(run, listed_event(machine, wait, list, live));
        if (!event || !event->is_live)
            break;
        first = first ? first : event;
    }
    void *earlier, *now = GSIZE_TO_POINTER(live + 1);
    GHashTable *counts = run->search->states->live_counts;
    bool varies = g_hash_table_lookup_extended(counts, wait, NULL, &earlier) && earlier != now;
    g_hash_table_insert(counts, (void *)wait, varies ? NULL : now);
    Value next =
        live > 0 && live < MIN(count, room) ? listed_event(machine, wait, list, live) : NULL;
    if (count > room || (next && next->count == 0 && next->low == EVENT_UNSET))
        report(machine, (Fault){FAULT_WAIT_COUNT, spot_of(machine, wait),
                                first ? first->copy : (Spot){0}, .number = next ? live : room});
}

static void on_wait(Machine *machine, const Node *wait, const Value *arguments)
{
    Run *run = machine->data;
    Value list = arguments[1];
    const Symbol *root = value_root(list);
    int64_t count, offset;
    if (constraints_bounds(machine->symbols, machine->constraints, arguments[0]).high <= 0)
        return;
    Value base = root ? linear_atom(machine->symbols->arena, &root->atom) : list;
    if (!root ||
        !constraints_constant(machine->symbols, machine->constraints, arguments[0], &count) ||
        !constraints_constant(machine->symbols, machine->constraints,
                              value_add(machine->symbols, list, base, -1), &offset)) {
        lose_track(machine, wait);
        return;
    }
    list = value_offset(machine->symbols, base, offset);
    int64_t room = list_room(machine, wait, list);
    // As with a copy's count: this path's choices ask for more than any host does.
    machine->is_stopped |= count > room && arguments[0]->count > 0 &&
                           constraints_bounds(machine->symbols, NULL, arguments[0]).low <= room;
    check_count(machine, wait, list, count, room);
    g_autoptr(GPtrArray) listed = g_ptr_array_new();
    for (int64_t i = 0; i < MIN(count, room); i++) {
        Value value = listed_event(machine, wait, list, i);
        Event *event = live_event(machine, wait, value);
        if (event)
            g_ptr_array_add(listed, event);
        if (value->count > 0) {
            lose_track(machine, wait);
            break;
        }
    }
    FOR_EACH (Event, event, listed)
        release(run, event, wait);
}

// A function that we cannot see reads what it is given, and may wait.
static void on_unknown_call(Machine *machine, const Node *call, const Value *arguments)
{
    Run *run = machine->data;
    FOR_EACH_KID (kid, call) {
        bool is_pointer = kid->type->kind == TYPE_POINTER;
        if (type_holds_events(is_pointer ? kid->type->element : kid->type))
            lose_track(machine, call);
        if (is_pointer && !node_calls(call, "prefetch")) {
            on_access(machine, call, (Location){.address = arguments[kid->position]}, 1, false);
            memory_fill(machine, arguments[kid->position], FILL_UNKNOWN);
            note_write(run, arguments[kid->position], false);
        }
    }
    if (builtin_kind(call) == BUILTIN_NONE)
        pass_barrier(run, ~0U);
}

static Value on_call(Machine *machine, const Node *call, const Value *arguments)
{
    Run *run = machine->data;
    Copy copy;
    g_hash_table_add(run->search->executed, (void *)call);
    if (copy_parse(call, &copy))
        return on_copy(machine, &copy, arguments);
    if (node_is_wait(call)) {
        on_wait(machine, call, arguments);
    } else if (node_is_barrier(call)) {
        pass_barrier(run, barrier_spaces(call));
    } else if (node_calls(call, "async_work_group_copy_fence")) {
        FOR_EACH (Flight, flight, run->flights)
            flight->is_fenced = true;
    } else {
        on_unknown_call(machine, call, arguments);
    }
    return NULL;
}

static void on_overwrite(Machine *machine, const Node *assignment, Value old)
{
    Event *event = event_of(machine->data, old);
    if (event && event->is_live)
        event->overwritten_by = assignment;
}

// A helper may hand its events to its caller.
static bool hands_events_out(const Decl *function)
{
    bool found = type_holds_events(function->type);
    FOR_EACH (const Decl, parameter, function->parameters)
        found |=
            parameter->type->kind == TYPE_POINTER && type_holds_events(parameter->type->element);
    return found;
}

static void on_finish(Machine *machine, const Node *node)
{
    Run *run = machine->data;
    if (hands_events_out(machine->entry))
        return;
    // The copies of a chain share its event, and its repair.
    FOR_EACH (Event, event, run->events)
        if (event->is_live && !event->is_forgotten)
            report_missing_wait(machine, (Fault){FAULT_EXIT, {node, NULL}, .copy = event->copy},
                                event);
}

static bool on_choice(Machine *machine, const Node *node, Value test)
{
    Run *run = machine->data;
    unsigned stage = MIN(run->events->len, 8) * 2 + machine->has_skipped;
    bool way = paths_choose(run->search->paths, node, run->state + stage);
    choices_add(run->choices, node, test, way);
    return way;
}

static bool all_executed(const Search *search, Decl *function)
{
    Copy copy;
    FOR_EACH_NODE (each, function_body(function))
        if ((node_is_wait(each) || copy_parse(each, &copy)) &&
            !g_hash_table_contains(search->executed, each))
            return false;
    return true;
}

static void set_doubtful_aside(EventStates *states)
{
    for (guint i = 0; i < states->faults->len;) {
        const Fault *fault = states->faults->pdata[i];
        if (fault->doubts->len > 0)
            g_ptr_array_add(states->doubtful, g_ptr_array_steal_index(states->faults, i));
        else
            i++;
    }
}

const EventStates *function_event_states(Decl *function, unsigned scope)
{
    static const char owners[(ANY_MACROS | ANY_LAUNCH | EMPTY_PIPELINES | UNTIL_LOST) + 1];
    static const Observer observer = {on_access, on_call,   on_overwrite,
                                      on_finish, on_choice, lose_track};
    Unit *unit = function->span.source->unit;
    GHashTable *cache = unit_cache(unit, &owners[scope]);
    EventStates *states = g_hash_table_lookup(cache, function);
    if (states)
        return states;
    states = ARENA_NEW(unit->arena, EventStates);
    states->faults = arena_list(unit->arena);
    states->doubtful = arena_list(unit->arena);
    states->live_counts = arena_pointer_map(unit->arena);
    g_hash_table_insert(cache, function, states);

    g_autoptr(Paths) paths = paths_new();
    Search search = {unit->arena,
                     states,
                     paths,
                     arena_pointer_map(unit->arena),
                     arena_pointer_map(unit->arena),
                     arena_pointer_map(unit->arena)};
    for (long steps = 0; paths_next(paths, steps);) {
        g_autoptr(Arena) arena = arena_new();
        Run run = {&search,
                   arena_list(arena),
                   arena_list(arena),
                   arena_list(arena),
                   arena_pointer_map(arena),
                   choices_new(arena),
                   0};
        Machine *machine = machine_new(arena, function, &observer, &run);
        machine->opens_macros = scope & ANY_MACROS;
        machine->assumes_nothing = machine->symbols->bounds_words = scope & ANY_LAUNCH;
        machine->skips_pipelines = scope & EMPTY_PIPELINES;
        machine_run_entry(machine);
        steps = machine->steps;
        states->is_widened |= machine->has_opened;
        if (machine->late_test)
            states->late_test = machine->late_test;
        if (machine->obstacle)
            lose_track(machine, machine->obstacle);
        if (states->lost && (scope & UNTIL_LOST))
            break;
    }
    set_doubtful_aside(states);
    states->is_complete = !states->lost && !states->late_test && paths_are_covered(paths) &&
                          all_executed(&search, function);
    return states;
}
