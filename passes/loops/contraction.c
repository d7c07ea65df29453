// NVIDIA's compiler fuses a float product with a sum even across statements, wherever it sees both.
// Unrolling a loop, or forwarding a store, lets it see more; hoisting a product lets it see less;
// and a fused sum rounds differently. So each product is followed through copies, variables and
// helpers, and none may reach a sum by a way that the rewrite changes. Built-ins hide what they do.
#include "passes/analysis/folding.h"
#include "passes/front/references.h"
#include "passes/loops/plan.h"

typedef struct {
    const AccessPlan *plan;
    GPtrArray *products;
    GHashTable *uses;    // Decl -> its NODE_VARIABLEs; a helper that has been entered has none
    GHashTable *latest;  // a use -> latest_source()
    GHashTable *seen[2]; // the nodes that were reached, by whether the way there is changed
} Flow;

static int64_t float_size(const Type *type)
{
    return type_is_real(type) ? type_lane(type)->size : 0;
}

static void survey(Flow *flow, const Node *root)
{
    FOR_EACH_NODE (node, (Node *)root) {
        // A division by a power of two becomes a product, but an exact one.
        if (node->op == OP_MUL && type_is_real(node->type))
            g_ptr_array_add(flow->products, node);
        if (node->kind != NODE_VARIABLE && node->kind != NODE_CALL)
            continue;
        if (!g_hash_table_contains(flow->uses, node->decl)) {
            g_hash_table_insert(flow->uses, node->decl, arena_list(flow->plan->arena));
            if (node->kind == NODE_CALL && function_body(node->decl))
                survey(flow, function_body(node->decl));
        }
        g_ptr_array_add(g_hash_table_lookup(flow->uses, node->decl), node);
    }
}

// Whether its parent's value may be, or hold, this node's. A sign does not count.
static bool is_handed_up(const Node *node)
{
    const Node *parent = node->parent;
    switch (parent->kind) {
    case NODE_PAREN:
    case NODE_LOAD:
    case NODE_UNARY:
    case NODE_DECAY:
    case NODE_LIST:
    case NODE_COMPOUND:
        return true;
    case NODE_LANES:
    case NODE_MEMBER:
    case NODE_SUBSCRIPT:
        return !node->position;
    case NODE_CONVERT:
    case NODE_CAST:
        return float_size(parent->type) == float_size(node->type);
    case NODE_CHOICE:
        return node->position;
    default:
        return parent->op == OP_COMMA && node->position;
    }
}

static bool is_sum(const Node *node)
{
    return (node->op == OP_ADD || node->op == OP_SUB) && type_is_real(node->type);
}

// The last statement that sets the whole variable on every way to this use, or NULL.
static const Node *latest_source(Flow *flow, const Node *use)
{
    void *latest = NULL;
    if (g_hash_table_lookup_extended(flow->latest, use, NULL, &latest))
        return latest;
    FOR_EACH (Node, source, variable_sources(use->decl)) {
        const Node *block = source->parent->parent;
        bool is_statement =
            source->parent->kind == NODE_EXPRESSION || source->parent->kind == NODE_DECLARATION;
        if (is_statement && block->kind == NODE_BLOCK && source->span.end <= use->span.begin &&
            node_holds(block, use))
            latest = source;
    }
    g_hash_table_insert(flow->latest, (void *)use, latest);
    return latest;
}

// Whether `use` may read what `source` set in an earlier iteration.
static bool is_carried(Flow *flow, const Node *source, const Node *use)
{
    const Node *latest = latest_source(flow, use);
    FOR_EACH (const Node, loop, flow->plan->trace->loops) {
        if (node_holds(loop, source) && node_holds(loop, use) &&
            !(latest && node_holds(loop, latest)))
            return source->span.end > use->span.begin;
    }
    return false;
}

static bool meets_sum(Flow *flow, const Node *node, bool is_changed);

static bool uses_meet_sum(Flow *flow, const Decl *decl, bool is_changed)
{
    const GPtrArray *uses = g_hash_table_lookup(flow->uses, decl);
    for (guint i = 0; uses && i < uses->len; i++)
        if (meets_sum(flow, uses->pdata[i], is_changed))
            return true;
    return false;
}

static bool variable_meets_sum(Flow *flow, const Decl *variable, const Node *source,
                               bool is_changed)
{
    const GPtrArray *uses = g_hash_table_lookup(flow->uses, variable);
    for (guint i = 0; uses && i < uses->len; i++) {
        const Node *use = uses->pdata[i], *latest = latest_source(flow, use);
        bool is_later = source->span.begin < use->span.end && !node_holds(source, use) &&
                        !(latest && source->span.end <= latest->span.begin);
        if (is_carried(flow, source, use) ? meets_sum(flow, use, true)
                                          : is_later && meets_sum(flow, use, is_changed))
            return true;
    }
    return false;
}

// Whether the private copy hands what `write` stores to `read`.
static bool is_forwarded(const Stream *load, const Access *write, const Access *read)
{
    if (load->kind == STREAM_CELL || load->kind == STREAM_CARRIED)
        return true;
    bool is_other = linear_same_terms(read->address, write->address) &&
                    ABS(read->address->low - write->address->low) >= MAX(read->size, write->size);
    return read->order > write->order && !is_other;
}

// `target` is an object, or the call of a built-in that stores.
static bool memory_meets_sum(Flow *flow, const Node *target)
{
    FOR_EACH (const Stream, load, flow->plan->streams) {
        const Stream *store = load->source ? load->source : load->partner;
        for (guint i = 0; !load->stores && store && i < store->members->len; i++) {
            const Access *write = store->members->pdata[i];
            FOR_EACH (const Access, read, load->members) {
                if (write->node == target && is_forwarded(load, write, read) &&
                    meets_sum(flow, read->node, true))
                    return true;
            }
        }
    }
    return false;
}

static bool assignment_meets_sum(Flow *flow, const Node *assignment, bool is_changed)
{
    const Node *target = node_skip_parens(assignment->kids[0]);
    const Decl *variable = node_container(target);
    return meets_sum(flow, assignment, is_changed) ||
           (variable ? variable_meets_sum(flow, variable, assignment, is_changed)
                     : memory_meets_sum(flow, target));
}

// Whether this node's value may be added as it is, at the end of a way that is changed.
static bool meets_sum(Flow *flow, const Node *node, bool is_changed)
{
    if (!g_hash_table_add(flow->seen[is_changed], (void *)node))
        return false;
    while (is_handed_up(node))
        node = node->parent;
    const Node *user = node->parent;
    if (is_sum(user))
        return is_changed && !sum_has_own_product(user);
    switch (user->kind) {
    case NODE_DEFINE:
        return variable_meets_sum(flow, user->decl, user, is_changed);
    case NODE_ASSIGN:
        return user->op == OP_NONE && node->position &&
               assignment_meets_sum(flow, user, is_changed);
    case NODE_RETURN:
        return uses_meet_sum(flow, node_function(user), is_changed);
    case NODE_CALL:
        return function_body(user->decl) && node->position < (int)user->decl->parameters->len
                   ? uses_meet_sum(flow, user->decl->parameters->pdata[node->position], is_changed)
                   : memory_meets_sum(flow, user);
    default:
        return false;
    }
}

// Whether every iteration gives it the same value. Sets `*has_cell` if it reads a promoted cell.
static bool is_invariant(const AccessPlan *plan, const Node *value, const Node *region,
                         bool *has_cell, int *budget)
{
    FOR_EACH (const Access, access, plan->trace->accesses) {
        if (!node_holds(value, access->site))
            continue;
        const Stream *load = plan_stream_of(plan, access, false);
        if (!load || load->kind != STREAM_CELL || load->partner)
            return false;
        *has_cell = true;
    }
    FOR_EACH_NODE (use, (Node *)value) {
        if (use->kind != NODE_VARIABLE)
            continue;
        FOR_EACH (const Node, source, variable_sources(use->decl)) {
            if (!node_holds(region, source) || (source->kind == NODE_DEFINE && !source->kids[0]))
                continue;
            if (source->op != OP_NONE || --*budget < 0 ||
                !is_invariant(plan, source, region, has_cell, budget))
                return false;
        }
    }
    return true;
}

// A compiler takes a product of promoted cells out of the loop, and so away from its sum.
static bool may_be_hoisted(const AccessPlan *plan, const Node *product, const Node *region)
{
    enum { DEFINITION_LIMIT = 16 };
    bool has_cell = false;
    return plan_has(plan, STREAM_CELL) &&
           is_invariant(plan, product, region, &has_cell, &(int){DEFINITION_LIMIT}) && has_cell;
}

// The loop, or a statement that holds all of the run.
static const Node *region_of(const Trace *trace)
{
    if (trace->counter)
        return trace->counter->node;
    const Node *region = ((const Access *)trace->accesses->pdata[0])->site;
    const Node *last = ((const Access *)trace->accesses->pdata[trace->accesses->len - 1])->site;
    while (!node_is_statement(region) || !node_holds(region, last))
        region = region->parent;
    for (const Node *around = region; around; around = around->parent)
        region = trace_has_loop(trace, around) ? around : region;
    return region;
}

const Node *plan_contraction(const AccessPlan *plan)
{
    Arena *arena = plan->arena;
    Flow flow = {.plan = plan,
                 .products = arena_list(arena),
                 .uses = arena_pointer_map(arena),
                 .latest = arena_pointer_map(arena),
                 .seen = {arena_pointer_map(arena), arena_pointer_map(arena)}};
    const Node *region = region_of(plan->trace);
    survey(&flow, region);
    FOR_EACH (const Node, product, flow.products) {
        if (product_may_fold(product))
            return product;
        bool is_hoisted = may_be_hoisted(plan, product, region);
        if (product->kind == NODE_ASSIGN ? assignment_meets_sum(&flow, product, is_hoisted)
                                         : meets_sum(&flow, product, is_hoisted))
            return product;
    }
    return NULL;
}
