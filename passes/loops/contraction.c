// NVIDIA's compiler fuses a float product with a sum even across statements, wherever it sees both.
// Unrolling a loop, or forwarding a store, lets it see more, and a fused sum rounds differently.
// So no product may reach a sum by a way that the rewrite shortens.
#include "passes/front/references.h"
#include "passes/loops/plan.h"

static bool is_float(const Type *type)
{
    return (type->kind == TYPE_VECTOR ? type->element : type)->kind == TYPE_FLOAT;
}

// Brackets and signs do not keep a product from a sum.
static bool is_transparent(const Node *node)
{
    return node->kind == NODE_PAREN || node->kind == NODE_LOAD || node->kind == NODE_LANES ||
           node->kind == NODE_UNARY;
}

static bool gives_product(const Node *node, int depth)
{
    enum { DEPTH_LIMIT = 4 };
    while (is_transparent(node))
        node = node->kids[0];
    if (node->kind == NODE_DEFINE)
        return node->kids[0] && gives_product(node->kids[0], depth);
    if (!is_float(node->type))
        return false;
    if (node->kind == NODE_ASSIGN && node->op == OP_NONE)
        return gives_product(node->kids[1], depth);
    if (node->kind == NODE_VARIABLE && depth < DEPTH_LIMIT) {
        GPtrArray *sources = variable_sources(node->decl);
        return sources->len == 1 && gives_product(sources->pdata[0], depth + 1);
    }
    // A division by a power of two becomes a product, but an exact one.
    return (node->kind == NODE_BINARY || node->kind == NODE_ASSIGN) && node->op == OP_MUL;
}

// A sum that has a product written in it is fused with that one, by the front end.
static bool is_free_addend(const Node *object)
{
    while (is_transparent(object->parent))
        object = object->parent;
    const Node *sum = object->parent;
    if ((sum->kind != NODE_BINARY && sum->kind != NODE_ASSIGN) ||
        (sum->op != OP_ADD && sum->op != OP_SUB) || !is_float(sum->type))
        return false;
    const Node *other = node_skip_parens(sum->kids[!object->position]);
    return other->kind != NODE_BINARY || other->op != OP_MUL;
}

static const Node *assignment_of(const Node *object)
{
    while (is_transparent(object->parent))
        object = object->parent;
    return object->parent->kind == NODE_ASSIGN && !object->position ? object->parent : NULL;
}

// Whether the variable may still hold an earlier iteration's value when `use` reads it.
static bool is_carried_to(const Node *use, const Node *assignment, const Node *loop)
{
    const Node *definition = use->decl->definition;
    if (!node_holds(loop, assignment) ||
        (definition && node_holds(loop->kids[LOOP_BODY], definition)))
        return false;
    FOR_EACH (const Node, source, variable_sources(use->decl)) {
        const Node *block = source->parent->parent;
        if (source->op == OP_NONE && source->span.end <= use->span.begin &&
            node_holds(loop->kids[LOOP_BODY], source) && node_holds(block, use))
            return false;
    }
    return assignment->span.end > use->span.begin;
}

static const Node *find_in_variables(const Node *loop)
{
    FOR_EACH_NODE (use, (Node *)loop) {
        if (use->kind != NODE_VARIABLE || !is_free_addend(use))
            continue;
        FOR_EACH (const Node, source, variable_sources(use->decl)) {
            if (gives_product(source, 0) && is_carried_to(use, source, loop))
                return source;
        }
    }
    return NULL;
}

static const Node *find_in_memory(const Stream *load, const Stream *store)
{
    FOR_EACH (const Access, write, store->members) {
        const Node *assignment =
            write->node->kind == NODE_CALL ? write->node->kids[0] : assignment_of(write->node);
        if (!assignment || !gives_product(assignment, 0))
            continue;
        FOR_EACH (const Access, read, load->members) {
            bool is_later = load->kind == STREAM_CELL || load->kind == STREAM_CARRIED ||
                            read->order > write->order;
            bool is_other =
                linear_same_terms(read->address, write->address) && load->kind == STREAM_WIDE &&
                ABS(read->address->low - write->address->low) >= MAX(read->size, write->size);
            if (is_later && !is_other && is_free_addend(read->node))
                return assignment;
        }
    }
    return NULL;
}

const Node *plan_contraction(const AccessPlan *plan)
{
    const Node *product = NULL;
    FOR_EACH (const Stream, load, plan->streams) {
        const Stream *store = load->source ? load->source : load->partner;
        if (!product && !load->stores && store)
            product = find_in_memory(load, store);
    }
    FOR_EACH (const Node, loop, plan->trace->loops)
        product = product ? product : find_in_variables(loop);
    return product;
}
