// insert-waits: reports the faults of async copies, and repairs them.
//
// Distinct arguments count as distinct buffers. A fault of events is repaired in place if a trial
// shows that a small change cures it, and otherwise by giving each copy of the family its own
// wait. A missing barrier goes before the copy. Nothing is changed in a kernel whose work-items
// disagree on a copy or a wait, since no place there is known to be reached by all.
#include "passes/analysis/control.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/uniformity.h"
#include "passes/async/findings.h"
#include "passes/async/repair.h"

typedef struct {
    Pass *pass;
    GPtrArray *faults, *repairs;
    GHashTable *by_family; // Family -> Repair
    GHashTable *repaired;  // faults
    GHashTable *fenced;    // statements that got a barrier
    int trials_left;
} Round;

static Family *family_of(const Fault *fault)
{
    Spot spot = fault->kind <= FAULT_EXIT ? fault->copy : fault->at;
    Family *family = node_family(spot.node);
    return family->escapes && spot.call ? node_family(spot.call) : family;
}

static void add_to_repair(Round *round, Decl *entry, Fault *fault)
{
    Family *family = family_of(fault);
    Repair *repair = g_hash_table_lookup(round->by_family, family);
    if (!repair) {
        Arena *arena = round->pass->unit->arena;
        repair = ARENA_NEW(arena, Repair);
        *repair = (Repair){round->pass, family, entry, arena_list(arena), &round->trials_left};
        g_hash_table_insert(round->by_family, family, repair);
        g_ptr_array_add(round->repairs, repair);
    }
    g_ptr_array_add(repair->faults, fault);
}

static bool calls_helper(const Family *family)
{
    FOR_EACH (const Node, issuer, family->issuers)
        if (!issuer->decl->is_builtin)
            return true;
    return false;
}

static Patch *patch_repair(const Repair *repair)
{
    const Family *family = repair->family;
    const Fault *first = repair->faults->pdata[0];
    bool has_scheme = family->waits->len > 0 || family->issuers->len > 1 || family->escapes ||
                      first->kind > FAULT_EXIT || first->other;
    Patch *patch = has_scheme ? repair_in_place(repair) : NULL;
    if (patch)
        return patch;
    patch = repair_by_replanning(repair);
    // A helper need not return the event of the copy that it makes.
    if (calls_helper(family) && !patch->obstacle && !repair_succeeds(repair, patch))
        patch_refuse(patch, "a helper makes the copy, and waiting for its result does not cure it");
    return patch;
}

static void carry_out(Round *round, Patch *patch, const GPtrArray *faults)
{
    // A patch with no obstacle that meets another's edits is made again in the next round.
    patch_apply(patch, round->pass->edits);
    FOR_EACH (Fault, fault, faults) {
        if (!patch->obstacle)
            g_hash_table_add(round->repaired, fault);
        const Node *node = fault->copy.node ? fault->copy.node : fault->at.node;
        pass_remark(round->pass, PASS_INSERT_WAITS, node->span, "%s%s",
                    patch->obstacle ? "not repaired: " : "repaired",
                    patch->obstacle ? patch->obstacle : "");
    }
}

// The copy's statement, or the loop around it if the access came before that loop.
static const Node *barrier_place(Patch *patch, const Fault *fault)
{
    bool in_main = fault->at.node->span.source == patch->pass->unit->main;
    const Node *call = in_main || !fault->at.call ? fault->at.node : fault->at.call;
    const Node *place = node_statement(call);
    bool is_direct = call == fault->at.node &&
                     (place->kind == NODE_EXPRESSION || place->kind == NODE_DECLARATION);
    for (const Node *at = call; at != place; at = at->parent)
        is_direct &= at->kind != NODE_CHOICE && at->kind != NODE_BINARY;
    while (!node_is_exact(place) && place->parent) {
        place = node_statement(place->parent);
        is_direct = false;
    }
    if (node_holds(place, fault->other))
        patch_refuse(patch, "the access and the copy are in one statement or macro");
    if (!is_direct && reach_agreement(place).level != UNIFORM)
        patch_refuse(patch, "not all work-items may reach the place for a barrier");
    for (const Node *loop; (loop = node_repeater(place)) && !node_holds(loop, fault->other) &&
                           node_is_exact(loop) && reach_agreement(loop).level == UNIFORM &&
                           !loop->has_hint;)
        place = loop;
    return place;
}

static void insert_barrier(Round *round, Fault *fault)
{
    bool is_local = fault->number & SPACE_BIT(SPACE_LOCAL);
    bool is_global = fault->number & SPACE_BIT(SPACE_GLOBAL);
    Patch *patch = patch_new(round->pass);
    const Node *place = barrier_place(patch, fault);
    if (!patch->obstacle && g_hash_table_add(round->fenced, (void *)place))
        patch_before(patch, place,
                     arena_printf(patch->arena, "barrier(%s%s%s);",
                                  is_local ? "CLK_LOCAL_MEM_FENCE" : "",
                                  is_local && is_global ? " | " : "",
                                  is_global ? "CLK_GLOBAL_MEM_FENCE" : ""));
    g_autoptr(GPtrArray) faults = g_ptr_array_new();
    g_ptr_array_add(faults, fault);
    carry_out(round, patch, faults);
}

static void examine(Round *round, Decl *entry)
{
    Pass *pass = round->pass;
    bool diverges = report_divergence(pass, entry);
    const EventStates *states = function_event_states(entry, 0);
    report_limits(pass, states);
    FOR_EACH (Fault, fault, states->faults) {
        if (fault_is_silenced(pass, fault))
            continue;
        g_ptr_array_add(round->faults, fault);
        if (!pass_enabled(pass, PASS_INSERT_WAITS) || fault->kind == FAULT_OVERRUN)
            continue;
        if (diverges)
            pass_remark(pass, PASS_INSERT_WAITS, entry->name_span,
                        "not repaired: work-items disagree on a copy or a wait; fix that first");
        else if (fault->kind == FAULT_BARRIER)
            insert_barrier(round, fault);
        else
            add_to_repair(round, entry, fault);
    }
}

// A trial parses the whole file, so a long one gets fewer. Replanning needs none.
static int trial_budget(Unit *unit)
{
    enum { MOST = 128, BYTES = 4 << 20, BYTES_PER_COPY = 2048 }; // clang is slow to resolve a copy
    size_t cost = unit->main->length + 1;
    FOR_EACH (Decl, function, unit_async_functions(unit))
        FOR_EACH (const Family, family, function_families(function))
            cost += (size_t)BYTES_PER_COPY * family->issuers->len;
    return (int)CLAMP(BYTES / cost, 2, MOST);
}

void insert_waits(Pass *pass)
{
    Arena *arena = pass->unit->arena;
    Round round = {pass,
                   arena_list(arena),
                   arena_list(arena),
                   arena_pointer_map(arena),
                   arena_pointer_map(arena),
                   arena_pointer_map(arena),
                   trial_budget(pass->unit)};
    FOR_EACH (Decl, entry, unit_async_entries(pass->unit))
        examine(&round, entry);
    FOR_EACH (const Repair, repair, round.repairs)
        carry_out(&round, patch_repair(repair), repair->faults);
    report_faults(pass, round.faults, round.repaired);
}
