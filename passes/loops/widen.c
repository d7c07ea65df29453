// widen-loads and widen-stores: byte accesses to global and constant memory become aligned accesses
// of up to 16 bytes, which a GPU serves several times faster when each work-item has its own bytes.
//
// They assume nothing of alignment or aliasing, and touch only bytes that the code is certain to.
// They leave alone code that work-items run together, volatile accesses, and what would not pay.
#include "passes/analysis/control.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/estimates.h"
#include "passes/loops/cost.h"
#include "passes/loops/getters.h"
#include "passes/loops/shapes.h"
#include "passes/loops/stage.h"

static bool has_byte_access(const Node *root);

static bool is_device_byte(const Type *type)
{
    return type && type_is_byte(type) &&
           (type->space == SPACE_GLOBAL || type->space == SPACE_CONSTANT);
}

static bool calls_byte_getter(const Node *call)
{
    bool passes_bytes = false;
    FOR_EACH_KID (argument, call) {
        const Type *type = argument->type;
        passes_bytes |= type->kind == TYPE_POINTER && is_device_byte(type->element);
    }
    const Node *value = passes_bytes ? getter_value(call) : NULL;
    return value && has_byte_access(value);
}

static bool is_byte_access(const Node *node)
{
    const Type *type = node->type;
    if (node->kind == NODE_CALL) {
        BuiltinKind kind = builtin_kind(node);
        if (kind == BUILTIN_NONE)
            return calls_byte_getter(node);
        if (kind != BUILTIN_LOAD && kind != BUILTIN_STORE)
            return false;
        type = builtin_argument(node->kids[node->kid_count - 1])->type->element;
    } else if ((node->kind != NODE_SUBSCRIPT && node->kind != NODE_DEREF &&
                node->kind != NODE_MEMBER) ||
               !type_is_byte(type) || (!object_is_read(node) && !object_is_written(node)) ||
               node_container(node)) {
        return false;
    }
    return is_device_byte(type);
}

static bool has_byte_access(const Node *root)
{
    FOR_EACH_NODE (node, (Node *)root) {
        if (is_byte_access(node))
            return true;
    }
    return false;
}

const char *effects_obstacle(const Node *root)
{
    Effects effects = node_effects(root);
    if (effects.converges)
        return "it holds a barrier or another call that work-items must reach together";
    if (effects.synchronises)
        return "it holds a volatile access, a fence or a lock, whose order matters";
    return effects.is_opaque ? "it prints, or holds a call or syntax whose effects are unknown"
                             : NULL;
}

AccessPlan *find_plan(Pass *pass, const Trace *trace, Shape shape, bool stores)
{
    return plan_streams(pass->unit->arena, trace, shape, pass->request->assume_padded,
                        pass_enabled(pass, PASS_WIDEN_LOADS),
                        stores && pass_enabled(pass, PASS_WIDEN_STORES));
}

void settle_plan(AccessPlan *plan)
{
    drop_unprofitable(plan);
    plan_hazards(plan);
}

void remark_declined(Pass *pass, const Node *site, Shape shape, const char *reason,
                     const Node *culprit)
{
    if (!reason)
        return;
    pass_remark(pass, PASS_WIDEN_LOADS, site->span, "%s left alone: %s",
                shape == SHAPE_RUN ? "run" : "loop", reason);
    if (culprit)
        pass_note(pass, culprit->span, "here");
}

static int count_streams(const AccessPlan *plan, bool stores)
{
    int count = 0;
    FOR_EACH (const Stream, stream, plan->streams)
        count += stream->stores == stores;
    return count;
}

PassId plan_pass(const AccessPlan *plan)
{
    return count_streams(plan, true) ? PASS_WIDEN_STORES : PASS_WIDEN_LOADS;
}

void remark_widened(Pass *pass, const Node *site, const AccessPlan *plan, const char *how)
{
    int loads = count_streams(plan, false), stores = count_streams(plan, true);
    pass_remark(pass, plan_pass(plan), site->span, "%s widened: %d stream%s read, %d written%s%s",
                plan->shape == SHAPE_RUN ? "run" : "loop", loads, loads == 1 ? "" : "s", stores,
                how, plan->separations->len ? ", if a test finds no overlap" : "");
    if (plan->reason && plan->culprit)
        pass_note(pass, plan->culprit->span, "other accesses stay as they are: %s", plan->reason);
}

static bool is_short_loop(const Node *loop)
{
    const Node *test =
        loop->kids[LOOP_CONDITION] ? node_skip_parens(loop->kids[LOOP_CONDITION]) : NULL;
    int64_t bound;
    return test && node_likely_value(test->kind == NODE_BINARY ? test->kids[1] : test, &bound) &&
           bound <= LONGEST_STRIDE;
}

// Whether the loop accesses bytes other than in an inner loop that is a better site, or in a
// statement that is widened.
static bool has_own_access(const Node *loop, GHashTable *widened)
{
    FOR_EACH_NODE (node, (Node *)loop) {
        if (!is_byte_access(node))
            continue;
        const Node *around = node;
        while (around != loop && !g_hash_table_contains(widened, around) &&
               (!node_is_loop(around) || is_short_loop(around)))
            around = around->parent;
        if (around == loop)
            return true;
    }
    return false;
}

// Returns the macro statement around these, if it was rewritten as a whole.
static const Node *widen_statements(Pass *pass, Node *const *statements, int count,
                                    GHashTable *widened)
{
    for (int i = 0; i < count; i++) {
        Node *statement = statements[i];
        if (!statement || !node_is_statement(statement) || !has_byte_access(statement))
            continue;
        // A written block is better served by the runs within it.
        bool starts_run = statement->kind != NODE_BLOCK || !statement->starts_in_text;
        RunOutcome run = starts_run
                             ? widen_run(pass, statements + i,
                                         statement->parent->kind == NODE_BLOCK ? count - i : 1)
                             : (RunOutcome){0};
        if (run.taken) {
            for (int taken = 0; taken < run.taken; taken++)
                g_hash_table_add(widened, statements[i + taken]);
            i += run.taken - 1;
            continue;
        }
        bool is_loop = node_is_loop(statement);
        LoopOutcome loop = {0};
        if (is_loop && !loop_is_wrapper(statement) && !run.is_settled &&
            has_own_access(statement, widened))
            loop = widen_loop(pass, statement);
        const Node *rewritten = loop.rewritten;
        if (!rewritten)
            rewritten = widen_statements(pass, statement->kids + is_loop,
                                         statement->kid_count - is_loop, widened);
        if (rewritten)
            g_hash_table_add(widened, (void *)rewritten);
        if (loop.reason && has_own_access(statement, widened))
            remark_declined(pass, statement, SHAPE_LOOP, loop.reason, loop.culprit);
        if (rewritten && rewritten != statement)
            return rewritten;
    }
    return NULL;
}

void widen_bytes(Pass *pass)
{
    if (pass->request->widen_all ||
        (!pass_enabled(pass, PASS_WIDEN_LOADS) && !pass_enabled(pass, PASS_WIDEN_STORES)))
        return;
    FOR_EACH (Decl, function, pass->unit->functions) {
        Node *body = function_body(function);
        if (!has_byte_access(body))
            continue;
        // What remains there is a fallback, or was declined before.
        if (span_has_generated(body->span, "_words"))
            pass_remark(pass, PASS_WIDEN_LOADS, function->name_span,
                        "function left alone: it is already widened");
        else
            widen_statements(pass, body->kids, body->kid_count,
                             arena_pointer_map(pass->unit->arena));
        declare_stage(pass, function);
    }
}
