// Merges the copies of one block that are waited for one by one. An earlier wait is put off to the
// next one, so nothing between them may need its copies, or need the wait as a barrier.
#include "passes/analysis/control.h"
#include "passes/analysis/footprint.h"
#include "passes/async/merge.h"
#include "passes/async/spacing.h"
#include "passes/async/variants.h"
#include "passes/config/configurable.h"

enum { GROUP_LIMIT = 64 }; // copies, each of which is checked against all the others

// The copies that share an event, from the first to their wait.
typedef struct {
    Slot event;
    GPtrArray *copies; // of Copy
    const Node *first, *wait;
} Batch;

typedef struct {
    GPtrArray *batches;  // in the order of their waits
    const Batch *leader; // the one that starts first, whose event they will share
    guint copies;
    bool uses_numbers, is_sequential;
    const GPtrArray *before; // the footprint before its first wait, once that is needed
} Group;

static const Node *last_wait(const Group *group)
{
    return ((const Batch *)group->batches->pdata[group->batches->len - 1])->wait;
}

static guint hash_batch(const void *batch)
{
    Slot event = ((const Batch *)batch)->event;
    return g_direct_hash(event.variable) + (guint)event.index;
}

static gboolean share_event(const void *a, const void *b)
{
    return slots_equal(((const Batch *)a)->event, ((const Batch *)b)->event);
}

static Batch *open_batch(Arena *arena, GHashTable *open, Slot event)
{
    Batch *batch = ARENA_NEW(arena, Batch);
    *batch = (Batch){.event = event, .copies = arena_list(arena)};
    g_hash_table_add(open, batch);
    return batch;
}

// The one event that a wait or a copy handles, if it handles no other.
static Slot statement_slot(const Node *statement)
{
    Copy copy;
    if (!statement_copy(statement, &copy))
        return statement_wait_slot(statement);
    Slot slot = copy_slot(&copy);
    return node_is_zero(copy.chain) || slots_equal(object_slot(copy.chain), slot) ? slot
                                                                                  : (Slot){0};
}

static gboolean is_in_variable(void *batch, void *unused G_GNUC_UNUSED, void *variable)
{
    return ((Batch *)batch)->event.variable == variable;
}

// Any other statement ends the batches of the events that it names.
static void note_other(Arena *arena, GHashTable *open, const Node *statement)
{
    FOR_EACH_NODE (each, node_async_parts(statement) ? (Node *)statement : NULL)
        if (each->kind == NODE_VARIABLE && type_holds_events(each->type))
            g_hash_table_foreach_remove(open, is_in_variable, each->decl);
    FOR_EACH_KID (define, statement)
        if (define->kind == NODE_DEFINE && define->decl->type->kind == TYPE_EVENT &&
            define->kids[0] && node_is_zero(define->kids[0]))
            open_batch(arena, open, (Slot){define->decl, 0});
}

static GPtrArray *find_batches(Arena *arena, const Node *block)
{
    GPtrArray *batches = arena_list(arena);
    g_autoptr(GHashTable) open = g_hash_table_new(hash_batch, share_event);
    FOR_EACH_KID (statement, block) {
        Slot event = statement_slot(statement);
        Batch *batch = g_hash_table_lookup(open, &(Batch){.event = event});
        Copy *copy = ARENA_NEW(arena, Copy);
        if (!event.variable) {
            note_other(arena, open, statement);
        } else if (statement_copy(statement, copy)) {
            batch = node_is_zero(copy->chain) ? open_batch(arena, open, event) : batch;
            if (!batch)
                continue;
            batch->first = batch->first ? batch->first : statement;
            g_ptr_array_add(batch->copies, copy);
        } else if (g_hash_table_remove(open, &(Batch){.event = event}) && batch->first) {
            batch->wait = statement;
            g_ptr_array_add(batches, batch);
        }
    }
    return batches;
}

static bool batch_holds(const Batch *batch, const Node *statement)
{
    FOR_EACH (const Copy, copy, batch->copies)
        if (node_statement(copy->call) == statement)
            return true;
    return batch->wait == statement;
}

static bool may_name(const Node *statement, Slot event)
{
    const Decl *variable = event.variable;
    Slot own = statement_slot(statement);
    if (own.variable == variable)
        return own.index == event.index;
    FOR_EACH_NODE (each, (Node *)statement)
        if ((each->kind == NODE_VARIABLE || each->kind == NODE_DEFINE) &&
            g_str_equal(each->decl->name, variable->name))
            return true;
    return false;
}

// Whether the leader's event is free to hold them all.
static bool can_share(const Group *group, const Batch *next, const Batch *leader)
{
    for (const Node *at = leader->first; at != next->wait; at = statement_next(at)) {
        bool is_member = batch_holds(next, at);
        FOR_EACH (const Batch, batch, group->batches)
            is_member = is_member || batch_holds(batch, at);
        if (node_jumps(at) || (!is_member && may_name(at, leader->event)))
            return false;
    }
    const Decl *shared = leader->event.variable, *own = next->event.variable;
    return own == shared || !g_str_equal(own->name, shared->name);
}

// Why the group's copies must be finished before `statement`, or NULL.
static const char *needs_wait(Group *group, const Node *statement)
{
    Copy later;
    bool is_copy = statement_copy(statement, &later);
    if (!is_copy && !statement_is_quiet(statement))
        return "there is other work before the next wait";
    const Footprint *reads = work_item_footprint(statement);
    g_autoptr(Arena) arena = arena_new();
    const Trace *trace = NULL;
    FOR_EACH (const Batch, batch, group->batches) {
        FOR_EACH (const Copy, copy, batch->copies) {
            if (copies_conflict(copy->call, reads, ALIASED_ARGUMENTS))
                return "its memory may be used before the next wait";
            if (!is_copy ||
                !copies_conflict(copy->call, node_footprint(later.call), ALIASED_ARGUMENTS))
                continue;
            trace =
                trace ? trace : trace_copies(arena, group->leader->first, statement, NUMBERS_FIXED);
            if (!copies_are_apart(arena, trace, copy, &later))
                return "a later copy may touch the same memory; `restrict` would tell arguments "
                       "apart";
            group->uses_numbers = true;
        }
    }
    if (!node_footprint(statement)->len || function_always_runs_alone(node_function(statement)))
        return NULL;
    if (!group->before)
        group->before = footprint_before(((const Batch *)group->batches->pdata[0])->wait);
    return footprints_conflict(group->before, node_footprint(statement), DISTINCT_ARGUMENTS)
               ? "work-items may be relying on the wait as a barrier"
               : NULL;
}

static Guard group_guard(const Group *group, const Node *end)
{
    const Node *first_wait = ((const Batch *)group->batches->pdata[0])->wait;
    bool only_waits =
        !span_has_changing_code((Span){end->span.source, first_wait->span.begin, end->span.end});
    for (const Node *at = first_wait; at != end; at = statement_next(at))
        only_waits &= statement_wait_slot(at).variable != NULL;
    return only_waits ? guard_new(end->span.source->unit->arena)
                      : copies_guard(first_wait, group->leader->first, statement_previous(end),
                                     group->uses_numbers ? NUMBERS_FIXED : NUMBERS_LIKELY);
}

// A macro that expands to nothing here is no statement, and may be one elsewhere.
static bool hides_code(const Node *first, const Node *last)
{
    Source *source = first->span.source;
    for (const Node *at = first; at != last; at = statement_next(at)) {
        const Node *next = statement_next(at);
        if (next->span.source != source ||
            (at->span.end < next->span.begin &&
             span_has_changing_code((Span){source, at->span.end, next->span.begin})))
            return true;
    }
    return span_has_preprocessing((Span){source, first->span.begin, last->span.end});
}

// Adds the batch to the group, or returns why not.
static const char *join(Group *group, Batch *next)
{
    Group joined = *group;
    joined.copies += next->copies->len;
    if (joined.copies > GROUP_LIMIT)
        return "too many copies would share an event";
    if (next->first->position < group->leader->first->position)
        joined.leader = next;
    joined.is_sequential &= next->first->position > last_wait(group)->position;
    if (hides_code(joined.leader->first, next->wait))
        return "a directive or a macro that may change lies before the next wait";
    const char *obstacle = NULL;
    for (const Node *at = statement_next(last_wait(group)); !obstacle && at != next->wait;
         at = statement_next(at))
        obstacle = needs_wait(&joined, at);
    if (obstacle)
        return obstacle;
    if (joined.leader->event.variable->type->is_const)
        return "its event is const, so no other copy can join it";
    if (!can_share(group, next, joined.leader))
        return "its event is in other use before the next wait";
    Guard guard = group_guard(&joined, next->wait);
    if (guard.obstacle || (!guard_is_empty(guard) && !joined.is_sequential))
        return guard.obstacle ? guard.obstacle : "it depends on macros that a host may change";
    *group = joined;
    g_ptr_array_add(group->batches, next);
    return NULL;
}

// Whether anything but the group's own statements names the variable.
static bool is_used_elsewhere(const Group *group, const Decl *event)
{
    const Family *family = node_family(event->definition);
    unsigned own = 0;
    FOR_EACH (const Batch, batch, group->batches) {
        own += family_mentions(family, event, batch->wait);
        FOR_EACH (const Copy, copy, batch->copies)
            own += family_mentions(family, event, node_statement(copy->call));
    }
    return own < family_mentions(family, event, NULL);
}

static void merge_group(Merger *merger, const Group *group)
{
    Patch *patch = patch_new(merger->pass);
    const char *shared = slot_text(patch->arena, group->leader->event);
    Guard guard = group_guard(group, last_wait(group));
    FOR_EACH (const Batch, batch, group->batches) {
        const Decl *own = batch->event.variable;
        bool stays = own == group->leader->event.variable || is_used_elsewhere(group, own);
        FOR_EACH (const Copy, copy, batch->copies)
            if (batch != group->leader)
                redirect_copy(patch, copy, shared, stays);
        if (!stays)
            patch_undeclare(patch, own);
        if (batch->wait != last_wait(group))
            retire_wait(patch, batch->wait, shared, guard, "");
        else if (!slots_equal(batch->event, group->leader->event))
            patch_replace(patch, batch->wait->kids[0]->kids[1],
                          arena_printf(patch->arena, "&%s", shared));
    }
    const Batch *first = group->batches->pdata[0];
    if (merge_conclude(merger, patch, first->wait,
                       arena_printf(patch->arena, "%u waits become one", group->batches->len)))
        FOR_EACH (const Batch, batch, group->batches)
            g_hash_table_add(merger->changed, node_family(batch->wait->kids[0]));
}

static void explain_other_waits(const Merger *merger, const Node *block, const GPtrArray *batches)
{
    guint waits = 0, next = 0;
    FOR_EACH_KID (statement, block)
        waits += statement_is_wait(statement);
    FOR_EACH_KID (statement, block) {
        if (next < batches->len && ((const Batch *)batches->pdata[next])->wait == statement)
            next++;
        else if (waits > 1 && statement_is_wait(statement) && !statement_is_fallback(statement) &&
                 !g_hash_table_contains(merger->changed, node_family(statement->kids[0])))
            pass_remark(merger->pass, PASS_MERGE_EVENTS, statement->span,
                        "not merged: it is not a wait for one fixed event, whose copies all start "
                        "in this block");
    }
}

void merge_in_block(Merger *merger, const Node *block)
{
    Arena *arena = merger->pass->unit->arena;
    GPtrArray *batches = find_batches(arena, block), *usable = arena_list(arena);
    explain_other_waits(merger, block, batches);
    FOR_EACH (Batch, batch, batches) {
        Family *family = node_family(batch->wait->kids[0]);
        const char *obstacle = batches->len > 1 ? family_obstacle(family) : NULL;
        if (obstacle && !statement_is_fallback(batch->wait))
            pass_remark(merger->pass, PASS_MERGE_EVENTS, batch->wait->span, "not merged: %s",
                        obstacle);
        else if (!obstacle && !g_hash_table_contains(merger->changed, family))
            g_ptr_array_add(usable, batch);
    }
    for (guint i = 0; i < usable->len;) {
        const Batch *first = usable->pdata[i];
        Group group = {arena_list(arena), first, first->copies->len, false, true, NULL};
        g_ptr_array_add(group.batches, usable->pdata[i]);
        const char *obstacle = NULL;
        for (i++; i < usable->len; i++)
            if ((obstacle = join(&group, usable->pdata[i])))
                break;
        if (obstacle)
            pass_remark(merger->pass, PASS_MERGE_EVENTS, last_wait(&group)->span,
                        "not merged with the next wait: %s", obstacle);
        if (group.batches->len > 1)
            merge_group(merger, &group);
    }
}
