// A forward dataflow over the tree, repeated until nothing rises. A value that is assigned where
// only some work-items arrive differs from then on, and so does all that follows a jump which
// only some of them take.
#include "passes/analysis/uniformity.h"

#include "passes/analysis/control.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/lane_origins.h"
#include "passes/analysis/roots.h"
#include "passes/analysis/uniform_operators.h"
#include "passes/config/configurable.h"

#include <string.h>

// A Uniformity for each variable, or NULL where control cannot arrive.
typedef unsigned char *Levels;

typedef struct Target {
    Levels head, exit, next; // at the top or the label; after a break; after a continue
    Agreement left;          // some work-items may have left the loop for good
    Agreement skipped;       // some have skipped the rest of this iteration, or of this switch
    Agreement returned;
    const Node *node;
    struct Target *outer;
} Target;

typedef struct {
    Agreement value, reach;
} Verdict;

// Who calls a function: all work-items, with a bit for each argument that differs; or its callers.
enum { MARKED_ARGUMENTS = 8, REAL_CALLERS = 1 << MARKED_ARGUMENTS };

typedef struct {
    Decl *function;
    unsigned callers;
    Arena *arena;
    GHashTable *slots;    // Decl -> 1 + its index in Levels
    GHashTable *targets;  // a loop or switch Node, or a label's Decl -> Target
    GHashTable *verdicts; // Node -> Verdict
    unsigned dimensions;  // a bit for each dimension in which the function expects several items
    bool is_done, changed;
    Agreement tangled; // set by a goto that only some take
    Uniformity result;

    Levels levels;
    Agreement branch, returned;
    Target *target;
} Flow;

static const Agreement agreed = {UNIFORM, NULL};

static Flow *analyse(Decl *function, unsigned callers);
static Agreement visit(Flow *flow, const Node *node);

static Agreement worse(Agreement a, Agreement b)
{
    return b.level > a.level ? b : a;
}

static Agreement doubted(Agreement a)
{
    a.level = MIN(a.level, MAYBE_UNIFORM);
    return a;
}

static void raise_to(Flow *flow, Agreement *lasting, Agreement by)
{
    flow->changed |= by.level > lasting->level;
    *lasting = worse(*lasting, by);
}

// Returns whether `*into` rose.
static bool join(const Flow *flow, Levels *into, const unsigned char *from)
{
    unsigned count = g_hash_table_size(flow->slots) + 1;
    if (!from)
        return false;
    if (!*into) {
        *into = g_memdup2(from, count);
        return true;
    }
    bool rose = false;
    for (unsigned i = 0; i < count; i++) {
        rose |= from[i] > (*into)[i];
        (*into)[i] = MAX((*into)[i], from[i]);
    }
    return rose;
}

static void absorb(Flow *flow, Levels *from)
{
    join(flow, &flow->levels, *from);
    g_clear_pointer(from, g_free);
}

static Agreement reach(const Flow *flow)
{
    Agreement all = worse(worse(flow->branch, flow->returned), flow->tangled);
    for (const Target *target = flow->target; target; target = target->outer)
        all = worse(all, worse(target->left, target->skipped));
    return all;
}

static unsigned char *level_of(const Flow *flow, const Decl *variable)
{
    unsigned slot = GPOINTER_TO_UINT(g_hash_table_lookup(flow->slots, variable));
    return slot && flow->levels ? &flow->levels[slot - 1] : NULL;
}

static void assign(Flow *flow, const Decl *variable, Uniformity level, bool is_whole)
{
    unsigned char *slot = level_of(flow, variable);
    level = MAX(level, reach(flow).level);
    if (slot)
        *slot = is_whole ? level : MAX(level, *slot);
}

static bool is_private(const Type *type)
{
    return type->space != SPACE_GLOBAL && type->space != SPACE_LOCAL &&
           type->space != SPACE_CONSTANT;
}

// Something may be written through a pointer to private memory.
static void clobber(Flow *flow, Roots roots)
{
    FOR_EACH (Decl, root, roots.decls)
        if (root->is_address_taken && is_private(root->type))
            assign(flow, root, MAYBE_UNIFORM, false);
    if (!roots.is_unknown)
        return;
    GHashTableIter each;
    g_hash_table_iter_init(&each, flow->slots);
    for (void *variable; g_hash_table_iter_next(&each, &variable, NULL);)
        if (((Decl *)variable)->is_address_taken)
            assign(flow, variable, MAYBE_UNIFORM, false);
}

static bool differs(const Node *node, const void *data)
{
    const Flow *flow = data;
    if (node_function(node) != flow->function)
        return flow->callers == REAL_CALLERS && value_agreement(node).level == DIVERGENT;
    const Verdict *verdict = g_hash_table_lookup(flow->verdicts, node);
    return verdict && verdict->value.level == DIVERGENT;
}

static Agreement load(const Flow *flow, const Node *object, Agreement address)
{
    Agreement unknown = {MAYBE_UNIFORM, object};
    if (!is_private(object->type))
        return object->type->is_volatile ? worse(address, unknown) : address;
    const Decl *variable = node_container(object);
    if (!variable) {
        const Node *inner = node_skip_parens(object);
        return inner->kind == NODE_COMPOUND ? address : worse(address, unknown);
    }
    const unsigned char *slot = level_of(flow, variable);
    Agreement held = {slot ? *slot : UNIFORM, object};
    // One element of an aggregate may be uniform though another is not.
    bool is_sure = node_variable(object) ||
                   (held.level == DIVERGENT && lane_or_field_differs(object, differs, flow));
    return worse(address, is_sure ? held : doubted(held));
}

static void store(Flow *flow, const Node *object, Agreement value)
{
    if (!is_private(object->type))
        return;
    const Decl *variable = node_container(object);
    if (variable)
        assign(flow, variable, value.level, node_variable(object) != NULL);
    else
        clobber(flow, object_roots(object));
}

// For what only the required group size makes uniform.
static Uniformity level_by_size(const Flow *flow)
{
    int64_t sizes[3];
    return function_fixed_group_size(flow->function, sizes) ? UNIFORM : MAYBE_UNIFORM;
}

static Uniformity work_item_level(const Flow *flow, const Node *call)
{
    const char *name = call->decl->name;
    int dimension = call_dimension(call);
    int64_t sizes[3];
    if (strstr(name, "sub_group"))
        return g_str_has_suffix(name, "_local_id") ? DIVERGENT : MAYBE_UNIFORM;
    if (!g_str_has_suffix(name, "_id") || strcmp(name, "get_group_id") == 0)
        return UNIFORM;
    if (function_runs_alone(flow->function))
        return level_by_size(flow);
    if (dimension < 0)
        return call->kid_count == 0 ? DIVERGENT : MAYBE_UNIFORM;
    if (function_required_group_size(flow->function, sizes))
        return sizes[dimension] == 1 ? level_by_size(flow) : DIVERGENT;
    // Groups that are one row high are common, and their kernels never ask for the local row.
    return flow->dimensions >> dimension & 1 ? DIVERGENT : MAYBE_UNIFORM;
}

static Agreement visit_call(Flow *flow, const Node *call)
{
    Agreement arguments = agreed, unknown = {MAYBE_UNIFORM, call};
    unsigned differing = 0;
    FOR_EACH_KID (kid, call) {
        Agreement argument = visit(flow, kid);
        if (argument.level == DIVERGENT && kid->position < MARKED_ARGUMENTS)
            differing |= 1U << kid->position;
        arguments = worse(arguments, argument);
    }
    FOR_EACH_KID (kid, call) {
        const Type *type = kid->type;
        if (type->kind == TYPE_POINTER && is_private(type->element)) {
            clobber(flow, pointer_roots(kid));
            arguments = worse(arguments, unknown);
        }
    }
    switch (builtin_kind(call)) {
    case BUILTIN_NONE: {
        const Flow *callee = call->decl ? analyse(call->decl, differing) : NULL;
        Agreement result = {callee ? callee->result : MAYBE_UNIFORM, call};
        if (function_runs_alone(flow->function))
            result.level = MIN(result.level, level_by_size(flow));
        return worse(doubted(arguments), result);
    }
    case BUILTIN_WORK_ITEM:
        return worse(arguments, (Agreement){work_item_level(flow, call), call});
    case BUILTIN_PURE:
    case BUILTIN_LOAD:
    case BUILTIN_IMAGE:
        return arguments;
    case BUILTIN_COPY:
        return agreed;
    case BUILTIN_ATOMIC:
        return (Agreement){DIVERGENT, call};
    default: {
        static const char *const broadcasts[] = {"work_group_all", "work_group_any",
                                                 "work_group_broadcast", NULL};
        bool is_shared = g_strv_contains(broadcasts, call->decl->name) ||
                         g_str_has_prefix(call->decl->name, "work_group_reduce_");
        return is_shared ? agreed : unknown;
    }
    }
}

// Runs one of two arms, either of which may be NULL.
static Agreement visit_arms(Flow *flow, const Node *condition, const Node *then, const Node *other)
{
    Agreement test = visit(flow, condition), branch = flow->branch, before = flow->returned;
    Agreement value = test, returned = before;
    test.cause = condition;
    flow->branch = worse(branch, test);
    Levels entry = NULL, after = NULL;
    join(flow, &entry, flow->levels);
    for (int arm = 0; arm < 2; arm++) {
        const Node *code = arm == 0 ? then : other;
        flow->returned = before;
        if (code)
            value = worse(value, visit(flow, code));
        if (flow->levels || test.level != UNIFORM)
            returned = worse(returned, flow->returned);
        join(flow, &after, flow->levels);
        g_free(flow->levels);
        flow->levels = arm == 0 ? entry : after;
    }
    flow->branch = branch;
    flow->returned = returned;
    return value;
}

static Agreement combine(const Node *node, Agreement left, Agreement right)
{
    Agreement value = worse(left, right);
    bool may_cancel =
        value.level == DIVERGENT && operator_may_cancel(node, left.level == right.level);
    return may_cancel ? doubted(value) : value;
}

static Agreement visit_binary(Flow *flow, const Node *node)
{
    if (node->op == OP_LOGICAL_AND || node->op == OP_LOGICAL_OR)
        return visit_arms(flow, node->kids[0], node->kids[1], NULL);
    Agreement left = visit(flow, node->kids[0]), right = visit(flow, node->kids[1]);
    return node->op == OP_COMMA ? right : combine(node, left, right);
}

static Target *target_for(Flow *flow, const void *key)
{
    Target *target = g_hash_table_lookup(flow->targets, key);
    if (!target) {
        target = g_new0(Target, 1);
        g_hash_table_insert(flow->targets, (void *)key, target);
    }
    return target;
}

static void free_target(void *data)
{
    Target *target = data;
    g_free(target->head);
    g_free(target);
}

static void visit_loop_test(Flow *flow, Target *target, const Node *condition)
{
    if (!condition)
        return;
    Agreement test = visit(flow, condition);
    test.cause = condition;
    raise_to(flow, &target->left, test);
    join(flow, &target->exit, flow->levels);
}

static void visit_iteration(Flow *flow, Target *target, const Node *loop)
{
    join(flow, &flow->levels, target->head);
    if (loop->kind != NODE_DO)
        visit_loop_test(flow, target, loop->kids[LOOP_CONDITION]);
    visit(flow, loop->kids[LOOP_BODY]);
    absorb(flow, &target->next);
    target->skipped = agreed;
    if (loop->kids[LOOP_STEP])
        visit(flow, loop->kids[LOOP_STEP]);
    if (loop->kind == NODE_DO)
        visit_loop_test(flow, target, loop->kids[LOOP_CONDITION]);
    flow->changed |= join(flow, &target->head, flow->levels);
    g_clear_pointer(&flow->levels, g_free);
}

static void visit_cases(Flow *flow, Target *target, const Node *node)
{
    raise_to(flow, &target->left, (Agreement){visit(flow, node->kids[0]).level, node->kids[0]});
    join(flow, &target->head, flow->levels);
    target->exit = g_steal_pointer(&flow->levels);
    visit(flow, node->kids[1]);
    target->skipped = agreed;
}

static void visit_breakable(Flow *flow, const Node *node)
{
    if (node_is_loop(node) && node->kids[LOOP_INIT])
        visit(flow, node->kids[LOOP_INIT]);
    Target *target = target_for(flow, node);
    target->node = node;
    target->outer = flow->target;
    flow->target = target;
    if (node_is_loop(node))
        visit_iteration(flow, target, node);
    else
        visit_cases(flow, target, node);
    absorb(flow, &target->exit);
    flow->target = target->outer;
    flow->returned = worse(flow->returned, target->returned);
}

static void visit_jump(Flow *flow, const Node *jump)
{
    Agreement value = jump->kid_count > 0 && jump->kids[0] ? visit(flow, jump->kids[0]) : agreed;
    Agreement here = reach(flow);
    const Node *goal =
        jump->kind == NODE_BREAK || jump->kind == NODE_CONTINUE ? node_jump_target(jump) : NULL;
    if (jump->kind == NODE_GOTO) {
        flow->changed |= join(flow, &target_for(flow, jump->decl)->head, flow->levels);
        raise_to(flow, &flow->tangled, doubted(here));
    } else if (jump->kind == NODE_RETURN) {
        flow->result = MAX(flow->result, MAX(value.level, doubted(here).level));
        for (Target *target = flow->target; target; target = target->outer) {
            target->returned = worse(target->returned, here);
            if (node_is_loop(target->node))
                raise_to(flow, &target->left, here);
        }
    } else {
        Target *target = target_for(flow, goal);
        join(flow, jump->kind == NODE_BREAK ? &target->exit : &target->next, flow->levels);
        if (jump->kind == NODE_BREAK && node_is_loop(goal))
            raise_to(flow, &target->left, here);
        else
            target->skipped = worse(target->skipped, here);
    }
    if (!goal)
        flow->returned = worse(flow->returned, here);
    g_clear_pointer(&flow->levels, g_free);
}

static void visit_label(Flow *flow, const Node *label)
{
    Target *target = flow->target;
    if (label->kind == NODE_LABEL) {
        target = target_for(flow, label->decl);
        if (flow->tangled.level != UNIFORM)
            flow->returned = doubted(flow->returned); // they may all meet here again
    } else {
        while (target && target->node->kind != NODE_SWITCH)
            target = target->outer;
        g_assert(target); // a case outside a switch does not parse
        if (!flow->levels)
            target->skipped = agreed;
    }
    join(flow, &flow->levels, target->head);
    visit(flow, label->kids[label->kid_count - 1]);
}

static Agreement visit_unmodelled(Flow *flow, const Node *node)
{
    Agreement unknown = {MAYBE_UNIFORM, node}, branch = flow->branch;
    Levels before = NULL;
    join(flow, &before, flow->levels);
    flow->branch = worse(branch, unknown);
    FOR_EACH_KID (kid, node) {
        visit(flow, kid);
        if (node_is_object(kid))
            store(flow, kid, unknown);
        join(flow, &flow->levels, before);
    }
    g_free(before);
    flow->branch = branch;
    return unknown;
}

static Agreement visit_update(Flow *flow, const Node *node)
{
    const Node *object = node->kids[0];
    Agreement address = visit(flow, object);
    Agreement value = node->kid_count > 1 ? visit(flow, node->kids[1]) : agreed;
    if (node->op != OP_NONE)
        value = combine(node, load(flow, object, address), value);
    value = worse(address, value);
    store(flow, object, value);
    return value;
}

static Agreement visit_kind(Flow *flow, const Node *node)
{
    Agreement value = agreed;
    switch (node->kind) {
    case NODE_LOAD:
        return load(flow, node->kids[0], visit(flow, node->kids[0]));
    case NODE_ASSIGN:
    case NODE_INCREMENT:
        return visit_update(flow, node);
    case NODE_BINARY:
        return visit_binary(flow, node);
    case NODE_CHOICE:
    case NODE_IF:
        return visit_arms(flow, node->kids[0], node->kids[1], node->kids[2]);
    case NODE_CALL:
        return visit_call(flow, node);
    case NODE_OTHER:
        return visit_unmodelled(flow, node);
    case NODE_FOR:
    case NODE_WHILE:
    case NODE_DO:
    case NODE_SWITCH:
        visit_breakable(flow, node);
        return agreed;
    case NODE_CASE:
    case NODE_LABEL:
        visit_label(flow, node);
        return agreed;
    case NODE_GOTO:
    case NODE_BREAK:
    case NODE_CONTINUE:
    case NODE_RETURN:
        visit_jump(flow, node);
        return agreed;
    default:
        FOR_EACH_KID (kid, node)
            value = worse(value, visit(flow, kid));
        if (node->kind == NODE_DEFINE)
            assign(flow, node->decl, value.level, true);
        return value;
    }
}

static Agreement visit(Flow *flow, const Node *node)
{
    Verdict *verdict = g_hash_table_lookup(flow->verdicts, node);
    if (!verdict) {
        verdict = ARENA_NEW(flow->arena, Verdict);
        g_hash_table_insert(flow->verdicts, (void *)node, verdict);
    }
    verdict->reach = worse(verdict->reach, reach(flow));
    Agreement value = visit_kind(flow, node);
    verdict->value = worse(verdict->value, value);
    return value;
}

static void add_slot(Flow *flow, Decl *variable)
{
    unsigned slot = g_hash_table_size(flow->slots) + 1;
    if (is_private(variable->type))
        g_hash_table_insert(flow->slots, variable, GUINT_TO_POINTER(slot));
}

static void survey(Flow *flow, Node *body)
{
    flow->dimensions = 1;
    FOR_EACH (Decl, parameter, flow->function->parameters)
        add_slot(flow, parameter);
    FOR_EACH_NODE (each, body) {
        if (each->kind == NODE_DEFINE)
            add_slot(flow, each->decl);
        int dimension = node_calls(each, "get_local_id") ? call_dimension(each) : 0;
        if (dimension > 0)
            flow->dimensions |= 1U << dimension;
    }
}

// Gives the parameters what the callers pass, and returns how the callers arrive.
static Agreement enter_from_callers(Flow *flow, Levels entry)
{
    const GPtrArray *calls = function_calls_to(flow->function);
    Agreement arrival = {calls->len == 0 && !flow->function->is_kernel ? MAYBE_UNIFORM : UNIFORM,
                         NULL};
    memset(entry, arrival.level, flow->function->parameters->len);
    FOR_EACH (Node, call, calls) {
        arrival = worse(arrival, reach_agreement(call));
        for (int i = 0; i < MIN(call->kid_count, (int)flow->function->parameters->len); i++)
            entry[i] = MAX(entry[i], value_agreement(call->kids[i]).level);
    }
    return arrival;
}

// Returns NULL if it has no body, or calls itself.
static Flow *analyse(Decl *function, unsigned callers)
{
    static const char owners[REAL_CALLERS + 1];
    Node *body = function_body(function);
    if (!body)
        return NULL;
    Unit *unit = body->span.source->unit;
    GHashTable *cache = unit_cache(unit, &owners[callers]);
    Flow *flow = g_hash_table_lookup(cache, function);
    if (flow)
        return flow->is_done ? flow : NULL;
    flow = ARENA_NEW(unit->arena, Flow);
    g_hash_table_insert(cache, function, flow);
    g_autoptr(GHashTable) targets = g_hash_table_new_full(NULL, NULL, NULL, free_target);
    *flow = (Flow){.function = function,
                   .callers = callers,
                   .arena = unit->arena,
                   .slots = arena_pointer_map(unit->arena),
                   .targets = targets,
                   .verdicts = arena_pointer_map(unit->arena)};
    survey(flow, body);
    g_autofree Levels entry = g_malloc0(g_hash_table_size(flow->slots) + 1);
    for (guint i = 0; i < MIN(function->parameters->len, MARKED_ARGUMENTS); i++)
        entry[i] = callers >> i & 1 ? DIVERGENT : UNIFORM;
    flow->branch = callers == REAL_CALLERS ? enter_from_callers(flow, entry) : agreed;
    do {
        flow->changed = false;
        flow->returned = agreed;
        join(flow, &flow->levels, entry);
        visit(flow, body);
        g_clear_pointer(&flow->levels, g_free);
    } while (flow->changed);
    flow->is_done = true;
    return flow;
}

static Verdict verdict_of(const Node *node)
{
    Decl *function = node_function(node);
    const Flow *flow = function ? analyse(function, REAL_CALLERS) : NULL;
    const Verdict *verdict = flow ? g_hash_table_lookup(flow->verdicts, node) : NULL;
    return verdict ? *verdict : (Verdict){{MAYBE_UNIFORM, NULL}, {MAYBE_UNIFORM, NULL}};
}

Agreement value_agreement(const Node *value)
{
    return verdict_of(value).value;
}

Agreement reach_agreement(const Node *node)
{
    return verdict_of(node).reach;
}
