// widen-loads, widen-stores, promote-scalars and batch-loads: finds the loops and the runs of
// statements whose accesses to global and constant memory could be fewer, wider or earlier.
//
// They assume nothing of alignment or aliasing, and touch only bytes that the code is certain to.
// They leave alone code that work-items run together, volatile accesses, and what would not pay.
#include "passes/loops/sites.h"
#include "passes/analysis/control.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/estimates.h"
#include "passes/analysis/punning.h"
#include "passes/loops/getters.h"
#include "passes/loops/stage.h"

static bool is_in_device(const Type *type)
{
    return type->space == SPACE_GLOBAL || type->space == SPACE_CONSTANT;
}

static bool has_access(const Node *root);

static bool is_access(const Node *node)
{
    if (node->kind != NODE_CALL)
        return (node->kind == NODE_SUBSCRIPT || node->kind == NODE_DEREF ||
                node->kind == NODE_MEMBER) &&
               is_in_device(node->type) && !node_container(node) &&
               node->parent->kind != NODE_MEMBER &&
               (object_is_read(node) || object_is_written(node));
    bool passes_memory = false;
    FOR_EACH_KID (argument, node) {
        const Type *type = builtin_argument(argument)->type;
        passes_memory |= type->kind == TYPE_POINTER && is_in_device(type->element);
    }
    BuiltinKind kind = builtin_kind(node);
    if (!passes_memory || kind != BUILTIN_NONE)
        return passes_memory && (kind == BUILTIN_LOAD || kind == BUILTIN_STORE);
    const Node *value = getter_value(node);
    return value && has_access(value);
}

static bool has_access(const Node *root)
{
    FOR_EACH_NODE (node, (Node *)root) {
        if (is_access(node))
            return true;
    }
    return false;
}

static bool is_short_loop(const Node *loop)
{
    const Node *test =
        loop->kids[LOOP_CONDITION] ? node_skip_parens(loop->kids[LOOP_CONDITION]) : NULL;
    int64_t bound;
    return test && node_likely_value(test->kind == NODE_BINARY ? test->kids[1] : test, &bound) &&
           bound <= LONGEST_STRIDE;
}

// The statements of a function that have been rewritten.
typedef struct {
    GHashTable *all;
    const Node *last;
    unsigned failed_until; // see rewrite_run()
} Done;

static void mark_done(Pass *pass, Done *done, const Node *statement)
{
    // A run that failed may yet succeed, now that a fast path cuts it short.
    pass->is_finished &= statement->span.begin >= done->failed_until;
    g_hash_table_add(done->all, (void *)statement);
    done->last = statement;
}

// Whether the loop accesses memory other than in an inner loop that is a better site, or in a
// statement that is rewritten.
static bool has_own_access(const Node *loop, Done *done)
{
    FOR_EACH_NODE (node, (Node *)loop) {
        if (!is_access(node))
            continue;
        const Node *around = node;
        while (around != loop && !g_hash_table_contains(done->all, around) &&
               (!node_is_loop(around) || is_short_loop(around)))
            around = around->parent;
        if (around == loop)
            return true;
    }
    return false;
}

// Returns the statement around these, if it was rewritten as a whole.
static const Node *rewrite_statements(Pass *pass, Node *const *statements, int count, Done *done)
{
    for (int i = 0; i < count; i++) {
        Node *statement = statements[i];
        if (!statement || !node_is_statement(statement) || !has_access(statement) ||
            statement_is_fallback(statement))
            continue;
        // A written block is better served by the runs within it.
        bool starts_run = statement->kind != NODE_BLOCK || !statement->starts_in_text;
        RunOutcome run = starts_run
                             ? rewrite_run(pass, statements + i,
                                           statement->parent->kind == NODE_BLOCK ? count - i : 1,
                                           &done->failed_until)
                             : (RunOutcome){0};
        if (run.taken) {
            for (int taken = 0; taken < run.taken; taken++)
                mark_done(pass, done, statements[i + taken]);
            i += run.taken - 1;
            continue;
        }
        bool is_loop = node_is_loop(statement);
        LoopOutcome loop = {0};
        if (is_loop && !loop_is_wrapper(statement) && !run.is_settled &&
            !span_has_generated(statement->span) && has_own_access(statement, done))
            loop = rewrite_loop(pass, statement, done->last);
        const Node *rewritten = loop.rewritten;
        if (!rewritten)
            rewritten = rewrite_statements(pass, statement->kids + is_loop,
                                           statement->kid_count - is_loop, done);
        if (rewritten)
            mark_done(pass, done, rewritten);
        if (loop.reason && has_own_access(statement, done))
            remark_declined(pass, statement, SHAPE_LOOP, loop.reason, loop.culprit);
        if (rewritten && rewritten != statement)
            return rewritten;
    }
    return NULL;
}

void rewrite_loops(Pass *pass)
{
    PassSet own = PASS_BIT(PASS_WIDEN_LOADS) | PASS_BIT(PASS_WIDEN_STORES) |
                  PASS_BIT(PASS_PROMOTE_SCALARS) | PASS_BIT(PASS_BATCH_LOADS);
    if (pass->request->widen_all || !(pass->request->passes & own))
        return;
    pass->is_finished = true;
    FOR_EACH (Decl, function, pass->unit->functions) {
        Node *body = function_body(function);
        if (function_puns(function)) {
            pass_remark(pass, PASS_WIDEN_LOADS, function->name_span,
                        "function left alone: it accesses a variable as an incompatible type");
            continue;
        }
        rewrite_statements(pass, body->kids, body->kid_count,
                           &(Done){.all = arena_pointer_map(pass->unit->arena)});
        declare_stage(pass, function);
    }
}
