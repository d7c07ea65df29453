// Code that may not run: its premises, and how what it changes is joined with what it did not.
#include "passes/group/item.h"

#define CHANGE(item, index) g_array_index((item)->trail, Change, index)
#define JUMP_BIT(outcome) (1U << (outcome))

void cell_set(Item *item, Cell *cell, Number value)
{
    if (cell->logged < item->now.region_start) {
        g_array_append_vals(item->trail, &(Change){cell, cell->value}, 1);
        cell->logged = item->clock;
    }
    cell->value = value;
    cell->was_set |= !(value.origins & FROM_UNSET);
}

void cell_blur(Item *item, Cell *cell, uint64_t cause, unsigned origins, bool may_stay_unset)
{
    Number blurred = number_derived(cause, cell->value, number_known(0));
    blurred.object = cell->value.object;
    blurred.origins |= FROM_LOST | (origins & (FROM_ITEM | FROM_DATA));
    cell_set(item, cell, may_stay_unset && !cell->was_set ? blurred : number_excused(blurred));
}

// Keeps the first change to each cell that outlives the region.
static void compact(Item *item, const Region *region)
{
    unsigned kept = region->mark, visit = ++item->clock;
    for (unsigned i = kept; i < item->trail->len; i++) {
        Cell *cell = CHANGE(item, i).cell;
        if (cell->seen != visit && cell->born < region->start)
            CHANGE(item, kept++) = CHANGE(item, i);
        cell->seen = visit;
    }
    item->now.steps += (item->trail->len - region->mark) / 4;
    g_array_set_size(item->trail, kept);
}

static void push_premise(Item *item, Test test, const Node *condition, bool is_loop_test)
{
    const Premise *next = item->now.at.premises;
    Premise *premise = ARENA_NEW(item->arena, Premise);
    *premise = (Premise){test,
                         condition,
                         is_loop_test,
                         item->now.loops > 0,
                         item->now.later_loops > 0,
                         item->now.loops > is_loop_test,
                         hash_pair(next ? next->hash : 0, test_hash(&test)),
                         next};
    item->now.at.premises = premise;
}

void item_assume(Item *item, Test test, const Node *condition, bool is_loop_test)
{
    if (test.parts[0] && test.is_outside) {
        item_assume(item, *test.parts[0], condition, is_loop_test);
        item_assume(item, *test.parts[1], condition, is_loop_test);
        // The whole says nothing more, and is kept only to contradict its negation.
        test.origins = 0;
        test.roominess = 1;
    }
    push_premise(item, test, condition, is_loop_test);
}

Number item_decide(Item *item, Number value, const Node *condition)
{
    record_use(item, value, condition);
    if (number_is_known(value)) {
        Rehearsal *rehearsal = item->rehearsal;
        unsigned ids = value.origins & (FROM_ITEM | FROM_GROUP);
        rehearsal->items_differ |= (ids & FROM_ITEM) != 0;
        if (ids == FROM_GROUP && !rehearsal->other_group)
            rehearsal->other_group = 1;
        return number_known(value.known != 0);
    }
    Number truth = number_truth(item->arena, value);
    if (!truth.test)
        return truth;
    Test opposite = test_negated(*truth.test);
    FOR_EACH_PREMISE(premise, item->now.at.premises)
    {
        if (tests_contradict(&premise->test, truth.test))
            return number_known(0);
        if (tests_contradict(&premise->test, &opposite))
            return number_known(1);
    }
    return truth;
}

Region region_open(Item *item)
{
    Region region = {item->trail->len, ++item->clock, item->now.region_start, item->now.maybe_jumps,
                     item->now.at.premises};
    item->now.region_start = region.start;
    item->now.maybe_jumps = 0;
    return region;
}

// One test that stands for the premises since `base`.
static Test summarise(const Item *item, const Premise *base)
{
    Test all = {.subject = item->now.at.premises->hash, .is_outside = true, .roominess = 1};
    for (const Premise *each = item->now.at.premises; each && each != base; each = each->next) {
        all.origins |= each->test.origins;
        all.roominess = (int8_t)(all.roominess && each->test.roominess > 0);
    }
    return all;
}

// A work-item that may have jumped further goes on only on the premise that it has not.
static void leave(Item *item, const Region *region)
{
    const Premise *last = item->now.at.premises;
    bool may_have_left = item->now.maybe_jumps && last && last != region->premises;
    Test stayed = may_have_left ? summarise(item, region->premises) : (Test){0};
    item->now.at.premises = region->premises;
    if (may_have_left) {
        int later_loops = item->now.later_loops;
        item->now.later_loops += last->is_in_later_iteration;
        push_premise(item, stayed, last->condition, false);
        item->now.later_loops = later_loops;
    }
    item->now.maybe_jumps |= region->outer_jumps;
    item->now.region_start = region->outer_start;
}

Outcome region_close(Item *item, const Region *region, Outcome own, Outcome outcome)
{
    if (item->now.maybe_jumps & JUMP_BIT(own)) {
        Test cause = item->now.at.premises ? summarise(item, region->premises) : (Test){0};
        compact(item, region);
        for (unsigned i = region->mark, end = item->trail->len; i < end; i++)
            cell_blur(item, CHANGE(item, i).cell, cause.subject, cause.origins, true);
        item->now.maybe_jumps |= outcome == GO_ON ? 0 : JUMP_BIT(outcome);
        item->now.maybe_jumps &= ~JUMP_BIT(own);
        outcome = GO_ON;
    }
    // With no jump of its own taken, each premise is that of a further jump, and stands.
    else if (item->now.maybe_jumps) {
        item->now.maybe_jumps |= region->outer_jumps;
        item->now.region_start = region->outer_start;
        return outcome == own ? GO_ON : outcome;
    }
    leave(item, region);
    return outcome == own ? GO_ON : outcome;
}

// Exchanges the cells' values with those in a stretch of the trail.
static void exchange(Item *item, unsigned begin, unsigned end)
{
    for (unsigned i = begin; i < end; i++) {
        Change *change = &CHANGE(item, i);
        Number value = change->cell->value;
        change->cell->value = change->value;
        change->value = value;
    }
}

// The cells hold the second arm's results, and the trail from `begin` the first arm's, and from
// `middle` what the second replaced. Afterwards all of it holds the values before the branch.
static void join_arms(Item *item, unsigned begin, unsigned middle, const Test *test,
                      const Outcome outcomes[2])
{
    unsigned end = item->trail->len;
    exchange(item, middle, end);
    unsigned visit = ++item->clock;
    g_autofree Number *originals = NULL;
    if (outcomes[0] != outcomes[1]) {
        bool keeps_first = outcomes[0] < outcomes[1];
        for (unsigned i = keeps_first ? middle : begin; i < (keeps_first ? end : middle); i++)
            CHANGE(item, i).value = CHANGE(item, i).cell->value;
        exchange(item, keeps_first ? begin : middle, keeps_first ? middle : end);
        return;
    }
    originals = g_new(Number, middle - begin + 1);
    for (unsigned i = begin; i < middle; i++)
        originals[i - begin] = CHANGE(item, i).cell->value;
    exchange(item, middle, end);
    for (unsigned i = begin; i < end; i++) {
        Change *change = &CHANGE(item, i);
        if (change->cell->seen != visit)
            change->cell->value = number_either(change->value, change->cell->value, test);
        change->cell->seen = visit;
        if (i < middle)
            change->value = originals[i - begin];
    }
}

Outcome run_both_ways(Item *item, const Test *test, const Node *condition, Arm arm, void *data)
{
    const Premise *before = item->now.at.premises, *after[2];
    unsigned begin = item->trail->len, middle = 0, jumps = item->now.maybe_jumps, inner_jumps[2];
    Outcome outcomes[2];
    for (int way = 0; way < 2; way++) {
        Region region = region_open(item);
        item_assume(item, way ? test_negated(*test) : *test, condition, false);
        outcomes[way] = arm(item, !way, data);
        after[way] = item->now.at.premises;
        inner_jumps[way] = item->now.maybe_jumps;
        compact(item, &region);
        item->now.at.premises = before;
        item->now.region_start = region.outer_start;
        if (way == 0)
            exchange(item, begin, middle = item->trail->len);
    }
    join_arms(item, begin, middle, test, outcomes);
    item->now.maybe_jumps = inner_jumps[0] | inner_jumps[1];
    if (outcomes[0] != outcomes[1]) {
        item->now.maybe_jumps |= JUMP_BIT(MAX(outcomes[0], outcomes[1]));
        item->now.at.premises = after[outcomes[1] < outcomes[0]];
    } else if (item->now.maybe_jumps) {
        item->now.at.premises = after[!inner_jumps[0]];
        Test stayed = summarise(item, before);
        stayed.roominess = 0;
        item->now.at.premises = before;
        push_premise(item, stayed, condition, false);
    }
    item->now.maybe_jumps |= jumps;
    return MIN(outcomes[0], outcomes[1]);
}
