// divergent-barrier: some work-items of a group reach a barrier and others do not, or less often.
// OpenCL C 6.15.8 leaves that undefined.
//
// Either the ids alone decide it, or two work-items reach the barrier on different premises. Where
// those may still come to the same, and the analysis of uniformity cannot tell, it is a remark.
#include "passes/analysis/uniformity.h"
#include "passes/rules/one_group.h"
#include "passes/rules/rules.h"

#define RULE "divergent-barrier"

typedef struct {
    Moment at;  // a work-item at the barrier
    int absent; // one that may not be there
    bool is_sure;
    const Node *condition; // NULL if the ids alone decide
    bool is_bound;         // the condition holds a global id against the kernel's arguments
} Split;

static uint64_t hash_of(const Premise *premises)
{
    return premises ? premises->hash : 0;
}

static bool is_guessed(const Arrival *arrival)
{
    FOR_EACH_PREMISE(premise, arrival->at.premises)
    {
        if (premise->test.origins & FROM_LOST)
            return true;
    }
    return arrival->is_vague;
}

// The oldest premise of `a` that `b` lacks, or NULL.
static const Premise *first_difference(const Premise *a, const Premise *b)
{
    const Premise *oldest = NULL;
    FOR_EACH_PREMISE(premise, a)
    {
        const Premise *twin = b;
        while (twin && twin->hash != premise->hash)
            twin = twin->next;
        if (twin)
            break;
        oldest = premise;
    }
    return oldest;
}

static bool is_reached(const GArray *arrivals, const Arrival *from, uint64_t place)
{
    FOR_EACH_RECORD(Arrival, arrival, arrivals)
    {
        if (arrival >= from && arrival->place == place)
            return true;
    }
    return false;
}

static Split compare_items(const GArray *first, const GArray *second)
{
    const Arrival *a = (const Arrival *)(void *)first->data,
                  *b = (const Arrival *)(void *)second->data;
    for (; a->at.node && a->place == b->place; a++, b++) {
        if (a->is_vague || b->is_vague || hash_of(a->at.premises) == hash_of(b->at.premises))
            continue;
        const Premise *cause = first_difference(a->at.premises, b->at.premises);
        cause = cause ? cause : first_difference(b->at.premises, a->at.premises);
        // Iterations that were run in full have agreed; of the rest, less is known.
        if (cause->is_in_later_iteration && (cause->test.origins & FROM_LOST))
            continue;
        unsigned origins = cause->test.origins;
        bool is_own = (origins & (FROM_ITEM | FROM_LOST | FROM_COARSE)) == FROM_ITEM;
        // A bound such as `n - n % 64` is there to keep whole groups together.
        bool may_be_rounded =
            (origins & FROM_MASK) && (origins & FROM_OWN_ID) && cause->test.is_ordering;
        // Reads of one volatile cell are not known to agree, but no id tells them apart.
        bool is_sure = !may_be_rounded && (origins & (FROM_ITEM | FROM_OWN_ID)) &&
                       reach_agreement(a->at.node).level >= (is_own ? MAYBE_UNIFORM : DIVERGENT);
        return (Split){a->at, b->at.item, is_sure, cause->condition,
                       (origins & (FROM_GROUP | FROM_DATA)) == FROM_GROUP};
    }
    if (a->place == b->place || a->is_vague || b->is_vague)
        return (Split){0};
    bool blames_first = a->at.node && (!b->at.node || !is_reached(second, b, a->place));
    const Arrival *present = blames_first ? a : b, *absent = blames_first ? b : a;
    bool is_sure =
        (!is_guessed(a) && !is_guessed(b)) || reach_agreement(present->at.node).level == DIVERGENT;
    return (Split){present->at, absent->at.item, is_sure, NULL, false};
}

// The surest. It has no node if the work-items agree.
static Split find_split(const Rehearsal *group)
{
    Split found = {0};
    for (guint i = 1; i < group->arrivals->len && !found.is_sure; i++) {
        Split split = compare_items(group->arrivals->pdata[0], group->arrivals->pdata[i]);
        if (split.is_sure || !found.at.node)
            found = split;
    }
    return found;
}

static bool keeps_together(const Rehearsal *group, void *unused G_GNUC_UNUSED)
{
    return !find_split(group).is_sure;
}

void check_barriers(Pass *pass, Survey *survey)
{
    enum { LEAST_VOLUME = 64 };
    FOR_EACH (Rehearsal, group, survey->groups) {
        Split split = find_split(group);
        if (!split.at.node)
            continue;
        bool is_sure = split.is_sure &&
                       !(split.is_bound && has_one_group_a_row(survey->entry, group->shape)) &&
                       !survey_excuse(survey, group,
                                      (Suspicion){keeps_together, .least_volume = LEAST_VOLUME});
        const char *present = item_name(survey->arena, group->shape, split.at.item);
        const char *absent = item_name(survey->arena, group->shape, split.absent);
        if (split.condition)
            report_fault(pass, split.at, RULE, is_sure,
                         "work-items of a group can differ in reaching this barrier, but all must "
                         "reach it together");
        else
            report_fault(
                pass, split.at, RULE, is_sure,
                "%s reaches this barrier without %s, but all of a group must reach it together",
                present, absent);
        const Node *cause =
            split.condition ? split.condition : reach_agreement(split.at.node).cause;
        if (cause)
            pass_note(pass, cause->span, "this differs between work-items");
        if (is_sure)
            return;
    }
}
