// Runs statements, branches and calls for the path machine.
#include "passes/analysis/control.h"
#include "passes/analysis/copies.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/uniformity.h"
#include "passes/config/configurable.h"
#include "passes/paths/memory.h"

enum {
    BACK_JUMP_LIMIT = 20,
    ITERATION_LIMIT = 1100,
    PLAIN_ITERATION_LIMIT = 16,
    CALL_DEPTH_LIMIT = 16,
    SMALL_HELPER = 100 // nodes: one that may compute an index
};

typedef enum { GO_ON, GO_BREAK, GO_CONTINUE, GO_RETURN, GO_LABEL, GO_STOP } Outcome;

static Outcome run(Machine *machine, const Node *statement);

Machine *machine_new(Arena *arena, Decl *entry, const Observer *observer, void *data)
{
    Machine *machine = ARENA_NEW(arena, Machine);
    *machine = (Machine){
        .symbols = symbols_new(arena), .observer = observer, .data = data, .entry = entry};
    machine->extremes = arena_pointer_map(arena);
    machine->memos = arena_pointer_map(arena);
    memory_init(machine);
    return machine;
}

void machine_give_up(Machine *machine, const Node *node)
{
    if (!machine->is_stopped)
        machine->obstacle = node;
    machine->is_stopped = true;
}

static Answer known(Machine *machine, Value value)
{
    if (value->count == 0)
        return value->low ? ANSWER_YES : ANSWER_NO;
    for (const Constraints *constraint = machine->constraints; constraint;
         constraint = constraint->next)
        machine->steps++;
    return constraints_decide(machine->symbols, machine->constraints, value);
}

static void assume(Machine *machine, Value value, bool truth)
{
    machine->constraints = constraints_assume(machine->symbols, machine->constraints, value, truth);
}

bool machine_decide(Machine *machine, Value value, const Node *node)
{
    Answer answer = known(machine, value);
    if (answer != ANSWER_UNKNOWN)
        return answer == ANSWER_YES;
    const Symbol *symbol = term_symbol(value, 0);
    if (value->count == 1 && symbol->op == OP_LOGICAL_AND &&
        symbol->weight <= SYMBOL_WEIGHT_LIMIT) {
        bool both =
            machine_decide(machine, symbol->a, node) && machine_decide(machine, symbol->b, node);
        return value->low + value->terms[0].scale * both != 0;
    }
    bool truth = machine->observer->choose(machine, node, value);
    machine->choices++;
    assume(machine, value, truth);
    machine->is_stopped |= !constraints_consistent(machine->symbols, machine->constraints);
    return truth;
}

// Whether the two ways through `branch` must be followed apart.
static bool deserves_paths(const Machine *machine, const Node *branch)
{
    if (machine->plain_depth > 0)
        return false;
    if (node_async_parts(branch))
        return true;
    if (value_agreement(branch->kids[0]).level == DIVERGENT)
        return false;
    if (branch->type->kind == TYPE_POINTER)
        return true;
    if (!node_is_statement(branch))
        return branch->kind == NODE_CHOICE &&
               node_skip_implicit(branch->kids[1])->kind == NODE_INTEGER &&
               node_skip_implicit(branch->kids[2])->kind == NODE_INTEGER;
    FOR_EACH_NODE (each, (Node *)branch) {
        bool updates = each->kind == NODE_ASSIGN || each->kind == NODE_INCREMENT;
        TypeKind kind = each->type->kind;
        if (updates && node_variable(each->kids[0]) && kind != TYPE_FLOAT && kind != TYPE_VECTOR &&
            value_agreement(each).level != DIVERGENT)
            return true;
    }
    return node_jumps(branch) != 0;
}

// Runs code that only some may run, given `test`, and takes its effects back into `changes`.
static Outcome run_aside(Machine *machine, const Node *code, Value test, bool truth,
                         GArray *changes, Value *value)
{
    const Constraints *constraints = machine->constraints;
    unsigned mark = memory_mark(machine);
    Outcome outcome = GO_ON;
    assume(machine, test, truth);
    machine->plain_depth++;
    if (value)
        *value = machine_evaluate(machine, code);
    else if (code)
        outcome = run(machine, code);
    machine->plain_depth--;
    machine->has_other_result |= outcome == GO_RETURN || outcome == GO_LABEL;
    machine->sought = NULL;
    memory_undo(machine, mark, changes);
    machine->constraints = constraints;
    return outcome;
}

Value machine_choose_arm(Machine *machine, const Node *choice)
{
    Symbols *symbols = machine->symbols;
    Value test = machine_evaluate(machine, choice->kids[0]), then, other;
    if (known(machine, test) != ANSWER_UNKNOWN || deserves_paths(machine, choice))
        return machine_evaluate(machine,
                                choice->kids[machine_decide(machine, test, choice) ? 1 : 2]);
    g_autoptr(GArray) changes = memory_new_changes();
    run_aside(machine, choice->kids[1], test, true, changes, &then);
    run_aside(machine, choice->kids[2], test, false, changes, &other);
    memory_forget(machine, changes);
    if (choice->type->kind != TYPE_INTEGER)
        return value_fresh(symbols, choice->type);
    Value gap = value_add(symbols, then, other, -1);
    return value_add(symbols, other,
                     value_operate(symbols, OP_MUL, value_truth(symbols, test), gap), 1);
}

Value machine_short_circuit(Machine *machine, const Node *node)
{
    bool is_and = node->op == OP_LOGICAL_AND;
    Value left = machine_evaluate(machine, node->kids[0]), right;
    if (known(machine, left) != ANSWER_UNKNOWN || deserves_paths(machine, node)) {
        if (machine_decide(machine, left, node) != is_and)
            return value_constant(machine->symbols, !is_and);
        return value_truth(machine->symbols, machine_evaluate(machine, node->kids[1]));
    }
    g_autoptr(GArray) changes = memory_new_changes();
    run_aside(machine, node->kids[1], left, is_and, changes, &right);
    memory_forget(machine, changes);
    return value_operate(machine->symbols, node->op, left, right);
}

static Outcome run_if(Machine *machine, const Node *node)
{
    if (machine->sought)
        return run(machine, node->kids[node_holds(node->kids[1], machine->sought) ? 1 : 2]);
    Value test = machine_evaluate(machine, node->kids[0]);
    if (known(machine, test) != ANSWER_UNKNOWN || deserves_paths(machine, node)) {
        const Node *arm = node->kids[machine_decide(machine, test, node) ? 1 : 2];
        return arm ? run(machine, arm) : GO_ON;
    }
    g_autoptr(GArray) changes = memory_new_changes();
    Outcome then = run_aside(machine, node->kids[1], test, true, changes, NULL);
    Outcome other = run_aside(machine, node->kids[2], test, false, changes, NULL);
    memory_forget(machine, changes);
    if (then != GO_ON && other != GO_ON)
        return other == GO_LABEL ? GO_STOP : other;
    if (then != GO_ON || other != GO_ON)
        assume(machine, test, then == GO_ON);
    return GO_ON;
}

// Forgets the variables that the loop assigns, and what changed since `mark`.
static void forget_loop(Machine *machine, const Node *loop, unsigned mark)
{
    FOR_EACH_NODE (each, (Node *)loop) {
        bool updates = each->kind == NODE_ASSIGN || each->kind == NODE_INCREMENT;
        const Decl *variable = updates ? node_container(each->kids[0]) : NULL;
        if (variable && variable->type->kind != TYPE_POINTER)
            memory_fill(machine, memory_address_of(machine, variable), FILL_UNKNOWN);
    }
    machine->steps += loop->size / 8;
    g_autoptr(GArray) changes = memory_new_changes();
    memory_undo(machine, mark, changes);
    memory_forget(machine, changes);
}

static Value loop_test(Machine *machine, const Node *loop, int iteration)
{
    const Node *condition = loop->kids[LOOP_CONDITION];
    if (!condition || machine->sought || (loop->kind == NODE_DO && iteration == 0))
        return value_constant(machine->symbols, 1);
    return machine_evaluate(machine, condition);
}

// A loop that is meant to end moves: `i += step` does not add zero.
static void assume_progress(Machine *machine, const Node *step, const Node *condition)
{
    if (step->kind != NODE_ASSIGN || (step->op != OP_ADD && step->op != OP_SUB) || !condition ||
        !node_is_pure(step->kids[1]) || step->kids[1]->type->kind != TYPE_INTEGER)
        return;
    Value amount = machine_evaluate(machine, step->kids[1]);
    Value zero = value_constant(machine->symbols, 0);
    assume(machine, value_operate(machine->symbols, OP_GT, amount, zero), true);
}

static Outcome run_iteration(Machine *machine, const Node *loop)
{
    Outcome outcome = run(machine, loop->kids[LOOP_BODY]);
    if (outcome != GO_ON && outcome != GO_CONTINUE)
        return outcome;
    if (loop->kids[LOOP_STEP])
        machine_evaluate(machine, loop->kids[LOOP_STEP]);
    return GO_ON;
}

// A loop without events: its first iteration, more while they touch what the observer cares about,
// and then one that stands for all the rest.
static Outcome run_plain_loop(Machine *machine, const Node *loop)
{
    const Constraints *constraints = machine->constraints;
    unsigned mark = memory_mark(machine);
    bool is_certain = true, is_last = false;
    Outcome outcome = GO_ON;
    machine->plain_depth++;
    for (int iteration = 0; outcome == GO_ON; iteration++) {
        unsigned long interest = machine->interest;
        Value test = loop_test(machine, loop, iteration);
        Answer answer = known(machine, test);
        if (answer == ANSWER_NO) {
            is_certain &= iteration == 0;
            break;
        }
        is_certain &= answer == ANSWER_YES && iteration == 0;
        assume(machine, test, true);
        outcome = run_iteration(machine, loop);
        bool goes_on = answer == ANSWER_YES && iteration < PLAIN_ITERATION_LIMIT;
        if (is_last || machine->interest == interest || machine->steps > MACHINE_STEP_LIMIT / 8) {
            is_certain = false;
            break;
        }
        if (!goes_on && outcome == GO_ON) {
            forget_loop(machine, loop, mark);
            is_last = true;
        }
    }
    machine->plain_depth--;
    machine->constraints = constraints;
    machine->sought = NULL;
    machine->has_other_result |= outcome == GO_RETURN || outcome == GO_LABEL;
    if (!is_certain || outcome != GO_ON)
        forget_loop(machine, loop, mark);
    return outcome == GO_STOP ? GO_STOP : GO_ON;
}

static Outcome run_event_iterations(Machine *machine, const Node *loop, IterationBudget *budget)
{
    const Node *condition = loop->kids[LOOP_CONDITION];
    unsigned both = HAS_COPY | HAS_WAIT, mark = memory_mark(machine);
    // Software pipelines are written for at least one iteration, and their hosts see to that.
    bool is_pipeline = (node_async_parts(loop) & both) == both;
    bool has_end = condition && node_skip_implicit(condition)->kind != NODE_INTEGER;
    long start = machine->steps;
    if (loop->kids[LOOP_STEP])
        assume_progress(machine, loop->kids[LOOP_STEP], condition);
    for (int iteration = 0, open_iterations = 0;; iteration++) {
        int choices = machine->choices;
        budget->iteration = iteration;
        Value test = loop_test(machine, loop, iteration);
        bool is_open = known(machine, test) == ANSWER_UNKNOWN;
        if ((!has_end || test->count > 0) && open_iterations >= budget->wanted && budget->beyond)
            machine->late_test = budget->beyond;
        bool may_skip = is_open && iteration == 0 && is_pipeline;
        if (may_skip ? !machine->skips_pipelines : is_open && open_iterations >= budget->wanted)
            assume(machine, test, iteration == 0);
        if (!machine_decide(machine, test, loop)) {
            machine->has_skipped |= may_skip;
            return GO_ON;
        }
        if ((!has_end || test->count > 0) && open_iterations > budget->wanted)
            return GO_STOP;
        if (iteration == ITERATION_LIMIT || machine->steps - start > MACHINE_STEP_LIMIT / 2) {
            machine->observer->skip(machine, loop);
            forget_loop(machine, loop, mark);
            return GO_ON;
        }
        // An earlier loop's choices may have settled this one's test.
        bool is_chosen = open_iterations > 0 || (iteration > 0 && test->count > 0);
        machine->open_loops += is_chosen;
        Outcome outcome = run_iteration(machine, loop);
        machine->open_loops -= is_chosen;
        if (outcome != GO_ON)
            return outcome == GO_BREAK ? GO_ON : outcome;
        open_iterations += machine->choices != choices;
    }
}

static Outcome run_event_loop(Machine *machine, const Node *loop)
{
    machine->budget = iteration_budget_new(machine->symbols->arena, machine->budget);
    Outcome outcome = run_event_iterations(machine, loop, machine->budget);
    machine->budget = machine->budget->outer;
    return outcome;
}

// Code that computes on private variables and nothing else need not be run.
static bool is_private_work(const Node *code)
{
    static const char owner;
    GHashTable *cache = unit_cache(code->span.source->unit, &owner);
    void *answer;
    if (!g_hash_table_lookup_extended(cache, code, NULL, &answer)) {
        Effects effects = node_effects(code);
        unsigned shared = SPACE_BIT(SPACE_GLOBAL) | SPACE_BIT(SPACE_LOCAL);
        bool is_private = !effects.writes && !(effects.reads & shared) && !node_async_parts(code) &&
                          (!code->parent || !node_jumps(code));
        FOR_EACH_NODE (each, (Node *)code)
            is_private &=
                !code->parent || each->type->kind != TYPE_POINTER || each->kind == NODE_DECAY;
        answer = GINT_TO_POINTER(is_private);
        g_hash_table_insert(cache, (void *)code, answer);
    }
    return answer != NULL;
}

static Outcome run_loop(Machine *machine, const Node *loop)
{
    if (loop_is_wrapper(loop)) {
        Outcome outcome = run(machine, loop->kids[LOOP_BODY]);
        return outcome == GO_BREAK || outcome == GO_CONTINUE ? GO_ON : outcome;
    }
    if (is_private_work(loop)) {
        forget_loop(machine, loop, memory_mark(machine));
        return GO_ON;
    }
    if (loop->kids[LOOP_INIT] && !machine->sought)
        run(machine, loop->kids[LOOP_INIT]);
    return node_async_parts(loop) & HAS_EVENT ? run_event_loop(machine, loop)
                                              : run_plain_loop(machine, loop);
}

static bool is_case_of(const Node *label, const Node *node)
{
    if (label->kind != NODE_CASE)
        return false;
    while (label->kind != NODE_SWITCH)
        label = label->parent;
    return label == node;
}

static Outcome run_from(Machine *machine, const Node *body, const Node *label)
{
    machine->sought = label;
    Outcome outcome = run(machine, body);
    return outcome == GO_BREAK ? GO_ON : outcome;
}

static Outcome run_switch(Machine *machine, const Node *node)
{
    if (machine->sought)
        return run_from(machine, node->kids[1], machine->sought);
    Value value = machine_evaluate(machine, node->kids[0]);
    bool follows = value->count == 0 || deserves_paths(machine, node);
    g_autoptr(GArray) changes = memory_new_changes();
    const Node *taken = NULL;
    FOR_EACH_NODE (each, node->kids[1]) {
        if (!is_case_of(each, node))
            continue;
        Value label = each->kids[0] ? machine_evaluate(machine, each->kids[0]) : NULL;
        Value test = label ? value_operate(machine->symbols, OP_EQ, value, label) : NULL;
        if (label && label->count == 0 && value->count == 0)
            iteration_budget_observe(machine->symbols->arena, machine->budget, each, OP_EQ,
                                     value->low, label->low);
        if (!follows) {
            machine->sought = each;
            run_aside(machine, node->kids[1], test ? test : value_constant(machine->symbols, 1),
                      true, changes, NULL);
        } else if (!test) {
            taken = each;
        } else if (machine_decide(machine, test, each)) {
            return run_from(machine, node->kids[1], each);
        }
    }
    memory_forget(machine, changes);
    return taken ? run_from(machine, node->kids[1], taken) : GO_ON;
}

static Outcome run_goto(Machine *machine, const Node *jump)
{
    Node *body = (Node *)jump;
    while (body->parent)
        body = body->parent;
    FOR_EACH_NODE (each, body)
        if (each->kind == NODE_LABEL && each->decl == jump->decl)
            machine->sought = each;
    bool is_back = machine->sought && machine->sought->span.begin <= jump->span.begin;
    machine->jumps += is_back;
    return machine->sought && machine->jumps <= BACK_JUMP_LIMIT ? GO_LABEL : GO_STOP;
}

static Outcome run_return(Machine *machine, const Node *node)
{
    machine->result = node->kids[0] ? machine_evaluate(machine, node->kids[0]) : NULL;
    if (machine->call_depth == 0 && !machine->is_stopped)
        machine->observer->finish(machine, node);
    return GO_RETURN;
}

static Outcome run(Machine *machine, const Node *statement)
{
    g_assert(statement);
    if (machine->steps > MACHINE_STEP_LIMIT)
        machine_give_up(machine, statement);
    if (machine->is_stopped)
        return GO_STOP;
    if (machine->sought == statement)
        machine->sought = NULL;
    if (machine->sought && !node_holds(statement, machine->sought))
        return GO_ON;
    Outcome outcome = GO_ON;
    switch (statement->kind) {
    case NODE_BLOCK:
        for (int i = 0; i < statement->kid_count && outcome == GO_ON; i++)
            outcome = run(machine, statement->kids[i]);
        return outcome;
    case NODE_DECLARATION:
    case NODE_EXPRESSION:
        machine_run_simple(machine, statement);
        return GO_ON;
    case NODE_IF:
        return run_if(machine, statement);
    case NODE_FOR:
    case NODE_WHILE:
    case NODE_DO:
        return run_loop(machine, statement);
    case NODE_SWITCH:
        return run_switch(machine, statement);
    case NODE_CASE:
    case NODE_LABEL:
        return run(machine, statement->kids[statement->kid_count - 1]);
    case NODE_GOTO:
        return run_goto(machine, statement);
    case NODE_BREAK:
        return GO_BREAK;
    case NODE_CONTINUE:
        return GO_CONTINUE;
    case NODE_RETURN:
        return run_return(machine, statement);
    default:
        if (machine->sought || (node_async_parts(statement) & HAS_EVENT))
            machine_give_up(machine, statement);
        return GO_ON;
    }
}

static Outcome run_body(Machine *machine, const Node *body)
{
    Outcome outcome;
    do
        outcome = run(machine, body);
    while (outcome == GO_LABEL);
    machine->is_stopped |= outcome == GO_STOP;
    return outcome;
}

Value machine_call(Machine *machine, const Node *call, const Value *arguments)
{
    const Node *body = call->decl && !call->decl->is_builtin ? function_body(call->decl) : NULL;
    if (machine->is_stopped)
        return NULL;
    if (!body || machine->call_depth >= CALL_DEPTH_LIMIT)
        return machine->observer->call(machine, call, arguments);
    if (body->size > SMALL_HELPER && is_private_work(body))
        return NULL;
    FOR_EACH (Decl, parameter, call->decl->parameters)
        if ((int)parameter_index < call->kid_count)
            memory_store(machine, memory_address_of(machine, parameter), parameter->type,
                         arguments[parameter_index]);
    const Constraints *constraints = machine->constraints;
    bool is_plain = !node_async_parts(body), had_other_result = machine->has_other_result;
    machine->has_other_result = false;
    machine->plain_depth += is_plain;
    if (machine->call_depth++ == 0)
        machine->outer_call = call;
    bool returns = run_body(machine, body) == GO_RETURN && !machine->has_other_result;
    if (--machine->call_depth == 0)
        machine->outer_call = NULL;
    machine->plain_depth -= is_plain;
    machine->has_other_result = had_other_result;
    if (is_plain)
        machine->constraints = constraints;
    if (machine->opens_macros && is_plain && call->type->kind != TYPE_VOID &&
        helper_may_change(call->decl, call)) {
        machine->has_opened = true;
        return NULL;
    }
    return returns ? machine->result : NULL;
}

void machine_run_entry(Machine *machine)
{
    const Node *body = function_body(machine->entry);
    if (run_body(machine, body) == GO_ON && !machine->is_stopped)
        machine->observer->finish(machine, body);
}
