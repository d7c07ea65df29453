// local-race: two work-items touch the same local memory, one of them storing, and no barrier with
// the local fence lies between. OpenCL C promises no lockstep, so `volatile` does not help.
//
// A fix is offered where all work-items arrive together, and only if a second rehearsal shows
// that it ends the race.
#include "passes/analysis/control.h"
#include "passes/analysis/uniformity.h"
#include "passes/edit/layout.h"
#include "passes/rules/races.h"
#include "passes/rules/rules.h"

#include <inttypes.h>

#define RULE "local-race"

enum { LEAST_VOLUME = 16, RACES_AT_MOST = 12, GUESSES_AT_MOST = 3 };

static bool same_place(const Touch *a, const Touch *b)
{
    return a->at.node == b->at.node && a->at.call == b->at.call;
}

static bool has_race(const Rehearsal *rehearsal, const Race *wanted)
{
    g_autoptr(GArray) races = find_races(rehearsal);
    FOR_EACH_RECORD(Race, race, races)
    {
        if (race->is_sure && ((same_place(&race->store, &wanted->store) &&
                               same_place(&race->other, &wanted->other)) ||
                              (same_place(&race->store, &wanted->other) &&
                               same_place(&race->other, &wanted->store))))
            return true;
    }
    return false;
}

// A shape that does not even make both accesses is not the one that they were written for.
static bool is_innocent(const Rehearsal *rehearsal, void *data)
{
    const Race *race = data;
    bool stores = false, makes_other = false;
    FOR_EACH_RECORD(Touch, touch, rehearsal->touches)
    {
        stores |= same_place(touch, &race->store);
        makes_other |= same_place(touch, &race->other);
    }
    return stores && makes_other && !has_race(rehearsal, race);
}

// Whether both work-items make that very store, as the rows of a group would that was meant to have
// one.
static bool shares_store(const Rehearsal *group, const Race *race)
{
    FOR_EACH_RECORD(Touch, touch, group->touches)
    {
        if (touch->at.item == race->other.at.item && touch->writes &&
            same_place(touch, &race->store) &&
            number_hash(touch->address) == number_hash(race->store.address))
            return true;
    }
    return false;
}

// Where the two accesses part: in the kernel, or in a helper that one call leads to.
static const Node *parting_place(const Touch *touch, const Touch *other)
{
    bool is_together = touch->at.call == other->at.call &&
                       node_function(touch->at.node) == node_function(other->at.node);
    return is_together || !touch->at.call ? touch->at.node : touch->at.call;
}

static bool cures(Survey *survey, Shape shape, const Race *race)
{
    Rehearsal *mended = survey_rehearse(survey, shape);
    if (mended)
        rehearsal_complete(mended);
    return mended && !has_race(mended, race);
}

static bool offer_fence(Pass *pass, Survey *survey, Shape shape, const Race *race)
{
    const Node *barrier = race->other.unfenced ? race->other.unfenced : race->store.unfenced;
    shape.barrier_to_fence = barrier;
    if (!barrier || !cures(survey, shape, race))
        return false;
    const Node *flags = barrier->kids[0];
    if (node_is_exact(flags) && node_skip_implicit(flags)->kind != NODE_CHOICE)
        pass_fix(pass, flags->span, "CLK_LOCAL_MEM_FENCE | ",
                 "fix: add CLK_LOCAL_MEM_FENCE to this barrier");
    else
        pass_note(pass, barrier->span, "this barrier lacks CLK_LOCAL_MEM_FENCE");
    return true;
}

static bool offer_barrier_before(Pass *pass, Survey *survey, Shape shape, const Race *race,
                                 const Node *statement)
{
    Span place = statement->span;
    shape.barrier_before = statement;
    if (!node_is_exact(statement) || statement->kind == NODE_CASE ||
        !statement_lead_in(statement, &place.begin) ||
        reach_agreement(statement).level != UNIFORM || !cures(survey, shape, race))
        return false;
    Source *source = place.source;
    bool starts_line = layout_starts_line(source, place.begin);
    pass_fix(pass, place,
             arena_printf(survey->arena, "barrier(CLK_LOCAL_MEM_FENCE);%s%s",
                          starts_line ? source_line_end_style(source) : " ",
                          starts_line ? layout_indent(source, place.begin) : ""),
             "fix: insert 'barrier(CLK_LOCAL_MEM_FENCE);' here");
    return true;
}

// Before the later access; or, for a race with a loop's next iteration, before the earlier one.
static void offer_barrier(Pass *pass, Survey *survey, Shape shape, const Race *race,
                          const Node *earlier, const Node *later)
{
    while (later->parent &&
           !(later->parent->kind == NODE_BLOCK && node_holds(later->parent, earlier)))
        later = later->parent;
    if (!later->parent || node_holds(later, earlier))
        return;
    while (earlier->parent != later->parent)
        earlier = earlier->parent;
    if (!offer_barrier_before(pass, survey, shape, race, later) && node_repeater(earlier))
        offer_barrier_before(pass, survey, shape, race, earlier);
}

static const char *verb(const Touch *touch)
{
    return touch->is_atomic ? "updates" : touch->writes ? "stores to" : "reads";
}

static void report(Pass *pass, Survey *survey, Shape shape, const Race *race, bool is_sure)
{
    Arena *arena = survey->arena;
    const Node *store = parting_place(&race->store, &race->other),
               *other = parting_place(&race->other, &race->store);
    bool stores_later = store->span.begin > other->span.begin;
    const Touch *here = stores_later ? &race->store : &race->other,
                *there = stores_later ? &race->other : &race->store;
    if (pass_silenced(pass, there->at.node->span, RULE))
        return;
    const char *stranger = item_name(arena, shape, there->at.item);
    report_fault(pass, here->at, RULE, is_sure,
                 "%s %s %s and %s %s it, with no local fence between",
                 item_name(arena, shape, here->at.item), verb(here),
                 element_name(arena, (here->size <= there->size && !here->address.unknown) ||
                                             there->address.unknown
                                         ? here->address
                                         : there->address),
                 stranger, verb(there));
    pass_note(pass, there->at.node->span, "%s %s it here, in a group of %s%s", stranger,
              verb(there), shape_name(arena, shape),
              shape.guessed
                  ? arena_printf(arena, " with '%s' = %" PRId64, shape.guessed->name, shape.guess)
                  : "");
    if (is_sure && !offer_fence(pass, survey, shape, race))
        offer_barrier(pass, survey, shape, race, stores_later ? other : store,
                      stores_later ? store : other);
}

// One missing barrier makes many pairs clash, so each array gets one message between two fences.
static void *stretch_key(const Race *race)
{
    return GSIZE_TO_POINTER(
        hash_pair(race->store.phase, (uintptr_t)race->store.address.object->decl));
}

// With no barrier, and no id in any index, its arrays may be the scratch of a group of one.
static bool may_run_alone(const Rehearsal *group)
{
    FOR_EACH_RECORD(Arrival, arrival, (const GArray *)group->arrivals->pdata[0])
    {
        if (arrival->at.node && !arrival->is_vague)
            return false;
    }
    FOR_EACH_RECORD(Touch, touch, group->touches)
    {
        const Object *object = touch->address.object;
        bool has_id = (touch->address.origins & FROM_OWN_ID) && !touch->address.unknown;
        if (has_id || (object->size && object->type->kind != TYPE_ARRAY))
            return false;
    }
    return true;
}

// Reports a group's races. If one of them shows that another shape was meant, which is not among
// `visited`, returns that in place of the rest.
static Rehearsal *check_group(Pass *pass, Survey *survey, Rehearsal *group, GHashTable *done,
                              GHashTable *visited)
{
    g_autoptr(GArray) races = find_races(group);
    // With all work-items, the lowest pair that clashes tells how large a group may be.
    if ((races->len || may_hide_race(group)) && rehearsal_complete(group)) {
        g_array_unref(races);
        races = find_races(group);
    }
    bool is_alone = races->len && !survey->is_required && may_run_alone(group);
    int tried = 0;
    FOR_EACH_RECORD(Race, race, races)
    {
        if (!race->is_sure || (is_alone && shares_store(group, race)) ||
            g_hash_table_contains(done, stretch_key(race)) || ++tried > RACES_AT_MOST)
            continue;
        Suspicion suspicion = {is_innocent, (void *)race, LEAST_VOLUME, !shares_store(group, race),
                               MAX(race->store.at.item, race->other.at.item)};
        Rehearsal *excuse = survey_excuse(survey, group, suspicion);
        if (excuse && !group->shape.guessed && g_hash_table_add(visited, excuse))
            return excuse;
        if (!excuse && g_hash_table_add(done, stretch_key(race)))
            report(pass, survey, group->shape, race, true);
    }
    FOR_EACH_RECORD(Race, race, races)
    {
        if (!group->shape.guessed && g_hash_table_add(done, stretch_key(race)))
            report(pass, survey, group->shape, race, false);
    }
    return NULL;
}

// Where an argument shapes the indices, as a stride or a mask does, only a value shows who meets.
static void check_with_guesses(Pass *pass, Survey *survey, GHashTable *done)
{
    const Rehearsal *group = survey->groups->pdata[0];
    unsigned origins = 0;
    FOR_EACH_RECORD(Touch, touch, group->touches)
    {
        if (touch->address.unknown && !(touch->address.origins & FROM_DATA))
            origins |= touch->address.origins;
    }
    int guesses = 0;
    FOR_EACH (const Decl, parameter, survey->entry->parameters) {
        if (!(origins & parameter_origin(parameter)) || ++guesses > GUESSES_AT_MOST)
            continue;
        Rehearsal *guessed = survey_guess(survey, group->shape, parameter);
        if (guessed)
            check_group(pass, survey, guessed, done, NULL);
    }
}

void check_races(Pass *pass, Survey *survey)
{
    GHashTable *done = arena_pointer_map(survey->arena),
               *visited = arena_pointer_map(survey->arena);
    FOR_EACH (Rehearsal, group, survey->groups) {
        g_hash_table_add(visited, group);
        for (Rehearsal *meant; (meant = check_group(pass, survey, group, done, visited));)
            survey->groups->pdata[group_index] = group = meant;
    }
    check_with_guesses(pass, survey, done);
}
