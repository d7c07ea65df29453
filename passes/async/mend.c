// Small repairs that keep the author's scheme. Each is a guess, kept only if the text that it
// gives is parsed, run along all its paths, and found to be rid of the faults.
#include "passes/analysis/control.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/footprint.h"
#include "passes/analysis/uniformity.h"
#include "passes/async/repair.h"
#include "passes/async/variants.h"
#include "passes/edit/layout.h"

enum { TRIALS_PER_FAMILY = 32, SMALL_ARRAY = 4 };

static Patch *new_patch(const Repair *repair)
{
    Patch *patch = patch_new(repair->pass);
    patch_depend_on(patch, repair->family);
    return patch;
}

static const Node *local_node(const Repair *repair, Spot spot)
{
    return spot.node && node_function(spot.node) == repair->family->function ? spot.node
                                                                             : spot.call;
}

static void start_at_zero(Patch *patch, const Decl *variable, GHashTable *done)
{
    if (variable && variable->definition && !variable->definition->kids[0] &&
        variable->type->kind == TYPE_EVENT && g_hash_table_add(done, (void *)variable))
        patch_redeclare(patch, variable, " = 0");
}

// Lists the events that are there, if that is one number in every run and every configuration.
static void correct_count(const Repair *repair, Patch *patch, const Node *wait, GHashTable *done)
{
    const EventStates *states = function_event_states(repair->entry, 0);
    int64_t live = (int64_t)GPOINTER_TO_SIZE(g_hash_table_lookup(states->live_counts, wait)) - 1;
    if (live > 0 && g_hash_table_add(done, (void *)wait) && node_is_pure(wait->kids[0]))
        patch_replace(patch, wait->kids[0], arena_printf(patch->arena, "%" G_GINT64_FORMAT, live));
}

static void mend_copy(Patch *patch, const Fault *fault, const Copy *copy, GHashTable *done)
{
    const Decl *joined = node_variable(copy->chain);
    if (joined && joined == copy->holder && !copy->event) {
        if (g_hash_table_add(done, copy->call))
            patch_replace(patch, copy->chain, "0");
    } else if (fault->kind == FAULT_UNSET) {
        start_at_zero(patch, joined, done);
    } else if (joined && fault->other->parent->kind == NODE_EXPRESSION &&
               g_hash_table_add(done, (void *)fault->other)) {
        patch_after(patch, fault->other->parent,
                    arena_printf(patch->arena, "%s = (event_t)0;", joined->name));
    }
}

// A copy whose event overwrites a live one joins it instead.
static void chain_overwriter(Patch *patch, const Node *assignment, GHashTable *done)
{
    Copy copy;
    const Decl *variable = node_variable(assignment->kids[0]);
    if (variable && copy_parse(node_skip_implicit(assignment->kids[1]), &copy) &&
        node_is_zero(copy.chain) && g_hash_table_add(done, copy.call)) {
        patch_replace(patch, copy.chain, variable->name);
        start_at_zero(patch, variable, done);
    }
}

static bool has_fault(const Repair *repair, FaultKind kind, const Node *at)
{
    FOR_EACH (const Fault, fault, repair->faults)
        if (fault->kind == kind && fault->at.node == at)
            return true;
    return false;
}

// Whether the wait lists a literal number of an array's events.
static bool counts_array(const Node *wait)
{
    const Decl *list = wait_first_slot(wait).variable;
    return list && list->type->kind == TYPE_ARRAY &&
           node_skip_implicit(wait->kids[0])->kind == NODE_INTEGER;
}

// The obvious cure for each fault, where it has one.
static Patch *mend_each(const Repair *repair)
{
    Patch *patch = new_patch(repair);
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    const GPtrArray *waits = repair->family->waits;
    FOR_EACH (const Fault, fault, repair->faults) {
        const Node *at = fault->at.node;
        Copy copy;
        if (fault->kind <= FAULT_EXIT && fault->other)
            chain_overwriter(patch, fault->other, done);
        else if (fault->kind <= FAULT_EXIT && waits->len == 1 && counts_array(waits->pdata[0]))
            correct_count(repair, patch, waits->pdata[0], done);
        else if (fault->kind <= FAULT_EXIT)
            continue;
        else if (has_fault(repair, FAULT_WAIT_COUNT, at))
            correct_count(repair, patch, at, done);
        else if (copy_parse(at, &copy))
            mend_copy(patch, fault, &copy, done);
        else if (g_hash_table_add(done, (void *)at))
            patch_drop_wait(patch, at);
    }
    return patch;
}

// A wait that follows a loop which may not run gets a flag.
static Patch *flag_wait(const Repair *repair)
{
    Patch *patch = new_patch(repair);
    const Family *family = repair->family;
    const Decl *event = family->variables->len == 1 ? family->variables->pdata[0] : NULL;
    const Fault *fault = repair->faults->pdata[0];
    if (!event || !event->definition || family->waits->len != 1 || family->escapes ||
        (fault->kind != FAULT_ZERO && fault->kind != FAULT_UNSET) ||
        statement_waits_for(((Node *)family->waits->pdata[0])->parent) != event)
        return patch;
    const char *flag = edits_fresh_name(repair->pass->edits, "pending");
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    start_at_zero(patch, event, done);
    patch_after(patch, event->definition->parent,
                arena_printf(patch->arena, "bool %s = false;", flag));
    FOR_EACH (const Node, issuer, family->issuers)
        patch_after(patch, node_statement(issuer), arena_printf(patch->arena, "%s = true;", flag));
    const Node *wait = ((Node *)family->waits->pdata[0])->parent;
    patch_remove(patch, wait);
    patch_after(patch, wait, guarded_wait_text(wait, flag, event->name));
    return patch;
}

static bool is_uniform_everywhere(const Node *index)
{
    FOR_EACH_NODE (each, (Node *)index) {
        if (each->kind != NODE_VARIABLE)
            continue;
        FOR_EACH (const Node, source, variable_sources(each->decl))
            if (value_agreement(source).level != UNIFORM ||
                reach_agreement(source).level != UNIFORM)
                return false;
    }
    return node_is_exact(index) && node_is_pure(index) && !node_effects(index).reads &&
           value_agreement(index).level == UNIFORM;
}

static void add_text(GPtrArray *texts, char *text)
{
    if (!g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL))
        g_ptr_array_add(texts, text);
}

// Of char *: indices that may pick the right event. The use's own come first.
static GPtrArray *guess_indices(const Repair *repair, const Node *use, const Decl *array)
{
    Arena *arena = repair->pass->unit->arena;
    GPtrArray *indices = arena_list(arena);
    FOR_EACH_NODE (each, use->kind == NODE_BLOCK ? NULL : (Node *)use) {
        const Node *index = each->kind == NODE_SUBSCRIPT ? each->kids[1]
                            : each->kind == NODE_LOAD    ? each
                                                         : NULL;
        if (index && index->type->kind == TYPE_INTEGER && is_uniform_everywhere(index))
            add_text(indices, span_text(index->span));
    }
    FOR_EACH (const Node, mention, repair->family->mentions) {
        const Node *element = mention->parent->parent;
        if (element->kind != NODE_SUBSCRIPT || !is_uniform_everywhere(element->kids[1]))
            continue;
        add_text(indices, span_text(element->kids[1]->span));
        FOR_EACH_NODE (each, element->kids[1])
            if (each->kind == NODE_VARIABLE && array->type->count > 1)
                add_text(indices, arena_printf(arena, "%s %% %" G_GINT64_FORMAT, each->decl->name,
                                               array->type->count));
    }
    for (int i = 0; i < MIN(array->type->count, SMALL_ARRAY); i++)
        add_text(indices, arena_printf(arena, "%d", i));
    return indices;
}

// Of char *: the waits that may be missing before `use`.
static GPtrArray *guess_waits(const Repair *repair, const Node *use)
{
    Arena *arena = repair->pass->unit->arena;
    GPtrArray *waits = arena_list(arena);
    FOR_EACH (const Decl, variable, repair->family->variables) {
        if (variable->type->kind == TYPE_EVENT)
            add_text(waits, (char *)wait_text(arena, variable->name));
        if (variable->type->kind != TYPE_ARRAY || variable->type->element->kind != TYPE_EVENT)
            continue;
        add_text(waits, arena_printf(arena, "wait_group_events(%" G_GINT64_FORMAT ", %s);",
                                     variable->type->count, variable->name));
        FOR_EACH (const char, index, guess_indices(repair, use, variable))
            add_text(waits, (char *)wait_text(
                                arena, arena_printf(arena, "%s[%s]", variable->name, index)));
    }
    return waits;
}

// Puts the wait before `place` and the barriers that lead up to it; at the end, for a body.
static Patch *wait_at(const Repair *repair, const Node *place, const char *wait)
{
    Patch *patch = new_patch(repair);
    const Node *previous =
        place->parent ? statement_previous(place) : place->kids[place->kid_count - 1];
    while (previous && statement_is_barrier(previous) && statement_previous(previous)) {
        place = previous;
        previous = statement_previous(place);
    }
    unsigned end = place->parent ? place->span.begin : place->span.end;
    if (previous && node_is_exact(previous) && previous->span.end <= end &&
        !span_has_preprocessing((Span){place->span.source, previous->span.end, end}) &&
        !(node_jumps(previous) & JUMP_IN))
        patch_after(patch, previous, wait);
    else
        patch_before(patch, place, wait);
    return patch;
}

// The same, but only if a loop has made one of the family's copies.
static Patch *wait_after_iterations(const Repair *repair, const Node *place, const char *wait)
{
    const Family *family = repair->family;
    const Decl *event = family->variables->pdata[0];
    if (!event->definition)
        return patch_new(repair->pass);
    Arena *arena = repair->pass->unit->arena;
    const char *flag = edits_fresh_name(repair->pass->edits, "pending");
    const char *lines = arena_printf(arena, "if (%s)\n%s%s", flag, layout_level(place), wait);
    if (node_repeater(place))
        lines = arena_printf(arena, "%s\n%s = false;", lines, flag);
    Patch *patch = wait_at(repair, place, lines);
    patch_after(patch, event->definition->parent, arena_printf(arena, "bool %s = false;", flag));
    FOR_EACH (const Node, issuer, family->issuers)
        if (node_repeater(issuer))
            patch_after(patch, node_statement(issuer), arena_printf(arena, "%s = true;", flag));
    return patch;
}

static Patch *try_wait(const Repair *repair, const Node *place, const char *wait)
{
    Patch *patch = wait_at(repair, place, wait);
    Trial trial = repair_try(repair, patch);
    if (trial == TRIAL_NEEDS_AN_ITERATION)
        trial = repair_try(repair, patch = wait_after_iterations(repair, place, wait));
    return trial == TRIAL_SUCCEEDS ? patch : NULL;
}

// The next wait of the family in the same block comes too late.
static Patch *hoist_wait(const Repair *repair, const Node *place)
{
    FOR_EACH (const Node, wait, repair->family->waits) {
        const Node *statement = wait->parent;
        if (!place->parent || statement->parent != place->parent ||
            statement->position <= place->position || !node_is_exact(statement))
            continue;
        Patch *patch = wait_at(repair, place, span_text(statement->span));
        if (!is_uniform_everywhere(wait->kids[0]) ||
            value_agreement(wait->kids[1]).level != UNIFORM)
            patch_refuse(patch, "its arguments may differ there");
        patch_drop_wait(patch, wait);
        return patch;
    }
    return patch_new(repair->pass);
}

static bool all_arrive(const Node *place)
{
    if (place->parent)
        return reach_agreement(place).level == UNIFORM;
    FOR_EACH_NODE (each, (Node *)place)
        if (each->kind == NODE_RETURN && reach_agreement(each).level != UNIFORM)
            return false;
    return reach_agreement(place).level == UNIFORM;
}

static Patch *add_one_wait(const Repair *repair, const Node *use)
{
    int last_trial = *repair->trials_left - TRIALS_PER_FAMILY;
    const GPtrArray *waits = guess_waits(repair, use);
    const Node *place = node_statement(use);
    do {
        if (all_arrive(place) && (place->kind != NODE_BLOCK || !place->parent)) {
            Patch *patch = hoist_wait(repair, place);
            if (repair_succeeds(repair, patch))
                return patch;
            FOR_EACH (const char, wait, waits)
                if (*repair->trials_left > last_trial && (patch = try_wait(repair, place, wait)))
                    return patch;
        }
        place = place->parent ? node_statement(place->parent) : place;
    } while (place->parent);
    return NULL;
}

// Whether `node` is in a loop that makes the copy and waits, but does not hold `use`: what it
// touches there is the other half of a double buffer.
static bool is_in_pipeline(const Node *node, const Node *copy, const Node *use)
{
    const Node *loop = node_repeater(node);
    while (loop && !node_holds(loop, copy))
        loop = node_repeater(loop);
    return loop && !node_holds(loop, use) && (node_async_parts(loop) & HAS_WAIT);
}

// Only a certain use is reported, but the wait must precede any that is possible.
static const Node *first_possible_use(const Family *family, const Node *copy, const Node *use)
{
    unsigned from = copy->span.end, to = use->kind == NODE_BLOCK ? use->span.end : use->span.begin;
    const Node *loop = node_repeater(copy);
    while (to < from && loop && !node_holds(loop, use))
        loop = node_repeater(loop);
    if (to < from && loop)
        from = loop->span.begin;
    FOR_EACH_NODE (each, function_body(family->function)) {
        bool is_phrase =
            each->parent && !node_is_statement(each) && node_is_statement(each->parent);
        if (is_phrase && each->span.begin >= from && each->span.end <= to &&
            !node_holds(each, use) && !(node_async_parts(each) & HAS_COPY) &&
            !is_in_pipeline(each, copy, use) &&
            copies_conflict(copy, node_footprint(each), DISTINCT_ARGUMENTS))
            return each;
    }
    return use;
}

Patch *repair_in_place(const Repair *repair)
{
    // A trial runs only this configuration.
    if (family_paths_vary(repair->family))
        return NULL;
    Patch *patch = mend_each(repair);
    if (repair_succeeds(repair, patch) || repair_succeeds(repair, patch = flag_wait(repair)))
        return patch;
    // The earliest use is where one wait may cure them all.
    const Node *first = NULL;
    FOR_EACH (const Fault, fault, repair->faults) {
        const Node *use = fault->kind <= FAULT_EXIT ? local_node(repair, fault->at) : NULL;
        if (!use || node_function(use) != repair->family->function)
            continue;
        const Node *copy = local_node(repair, fault->copy);
        // A fault at the end names only the first copy of a chain.
        FOR_EACH (const Node, issuer, repair->family->issuers)
            if (issuer == copy ||
                (issuer->span.begin > copy->span.begin && issuer->span.end < use->span.end &&
                 issuer->kid_count > 0 && !node_is_zero(issuer->kids[issuer->kid_count - 1])))
                use = first_possible_use(repair->family, issuer, use);
        if (!first || use->span.end < first->span.end)
            first = use;
    }
    return first ? add_one_wait(repair, first) : NULL;
}
