// A loop makes its first iterations. If it is not over by then, those in the middle are skipped,
// and it makes its last one if that can be counted, or else one that stands for any.
#include "passes/analysis/control.h"
#include "passes/group/item.h"

enum { OPEN_ITERATIONS = 2, BARRIER_ITERATIONS = 12, LOOP_STEPS = 1200 };

// The variable that a `for` loop compares with a bound, and changes in its step alone; or NULL.
static Decl *find_counter(const Node *loop)
{
    const Node *test = loop->kids[LOOP_CONDITION], *step = loop->kids[LOOP_STEP];
    if (!test || !step || test->kind != NODE_BINARY || test->op < OP_LT || test->op > OP_GE ||
        (step->kind != NODE_INCREMENT && step->kind != NODE_ASSIGN) ||
        (step->op != OP_ADD && step->op != OP_SUB))
        return NULL;
    Decl *counter = node_variable(step->kids[0]);
    if (!counter || counter != node_variable(node_skip_implicit(test->kids[0])) ||
        counter->type->kind != TYPE_INTEGER || counter->type->size < 4 ||
        counter->is_address_taken || (node_jumps(loop->kids[LOOP_BODY]) & ~JUMP_CONTINUE))
        return NULL;
    FOR_EACH (const Node, source, variable_sources(counter)) {
        if (node_holds(loop->kids[LOOP_BODY], source) || node_holds(test, source))
            return NULL;
    }
    return counter;
}

// Returns whether the next iteration is the last. The loop's test has just held.
static bool skip_iterations(Item *item, const Node *loop)
{
    Decl *counter = find_counter(loop);
    skip_code(item, loop, counter);
    if (!counter)
        return false;
    const Node *test = loop->kids[LOOP_CONDITION], *step = loop->kids[LOOP_STEP];
    Object *object = variable_object(item, counter);
    if (!object->cells)
        return false;
    Number now = object->cells->value;
    object_forget(item, object, loop, true); // the bound and the step must not depend on it
    Number bound = item_evaluate(item, test->kids[1]);
    Number amount = step->kid_count > 1 ? item_evaluate(item, step->kids[1]) : number_known(1);
    if (now.unknown || bound.unknown || amount.unknown || now.known < INT32_MIN ||
        now.known > INT32_MAX || (uint64_t)bound.known > INT32_MAX || amount.known <= 0 ||
        amount.known > INT32_MAX ||
        (step->op == OP_ADD) != (test->op == OP_LT || test->op == OP_LE))
        return false;
    int64_t room = ABS(bound.known - now.known) - (test->op == OP_LT || test->op == OP_GT);
    now.known += room / amount.known * (step->op == OP_ADD ? amount.known : -amount.known);
    cell_set(item, object->cells, now);
    return true;
}

// Returns whether the loop goes on.
static bool pass_test(Item *item, const Node *loop)
{
    const Node *condition = loop->kids[LOOP_CONDITION];
    Number truth =
        condition ? item_decide(item, item_evaluate(item, condition), condition) : number_known(1);
    if (truth.test) {
        item_assume(item, *truth.test, condition, true);
        item->now.maybe_jumps |= 1U << GO_BREAK;
    }
    return truth.test || truth.known;
}

static Outcome run_iteration(Item *item, const Node *loop)
{
    Region region = region_open(item);
    Outcome outcome =
        region_close(item, &region, GO_CONTINUE, item_run(item, loop->kids[LOOP_BODY]));
    if (outcome == GO_ON && loop->kids[LOOP_STEP])
        item_evaluate(item, loop->kids[LOOP_STEP]);
    return outcome;
}

static Outcome run_last_iteration(Item *item, const Node *loop)
{
    if (!skip_iterations(item, loop)) {
        Test any = {(uintptr_t)loop, .is_outside = true, .roominess = 1, .origins = FROM_LOST};
        item_assume(item, any, loop, true);
        item->now.maybe_jumps |= 1U << GO_BREAK;
        if (!pass_test(item, loop))
            return GO_ON;
    }
    return run_iteration(item, loop);
}

static Outcome run_iterations(Item *item, const Node *loop)
{
    long start = item->now.steps;
    guint arrivals = item->now.arrivals->len;
    int later_loops = item->now.later_loops;
    for (int iteration = 0, open = 0;; iteration++) {
        item->now.later_loops = later_loops + (iteration > 0);
        if ((iteration > 0 || loop->kind != NODE_DO) && !pass_test(item, loop))
            return GO_ON;
        // Work-items must agree on how far a loop with barriers is followed.
        bool has_time = item->now.arrivals->len > arrivals
                            ? iteration < BARRIER_ITERATIONS
                            : iteration < OPEN_ITERATIONS || item->now.steps - start < LOOP_STEPS;
        if (iteration > 0 &&
            (open >= OPEN_ITERATIONS || !has_time || item->now.steps > STEPS_AT_EASE))
            return run_last_iteration(item, loop);
        Outcome outcome = run_iteration(item, loop);
        if (outcome != GO_ON)
            return outcome;
        open += (item->now.maybe_jumps & (1U << GO_BREAK)) != 0;
    }
}

Outcome item_run_loop(Item *item, const Node *loop)
{
    if (loop->kids[LOOP_INIT])
        item_run(item, loop->kids[LOOP_INIT]);
    int loops = item->now.loops, later_loops = item->now.later_loops;
    item->now.loops += !loop_is_wrapper(loop);
    Region region = region_open(item);
    Outcome outcome = run_iterations(item, loop);
    item->now.loops = loops;
    item->now.later_loops = later_loops;
    return region_close(item, &region, GO_BREAK, outcome);
}
