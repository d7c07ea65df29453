#include "passes/analysis/estimates.h"

#include "passes/analysis/effects.h"
#include "passes/analysis/roots.h"
#include "passes/values/arithmetic.h"

enum { ALL_BITS = 16, DEPTH_LIMIT = 40, STRIDE_LIMIT = 1 << 24 };

bool variable_likely_value(Decl *variable, int64_t *value)
{
    static const char key;
    const Node *initial = variable->definition ? variable->definition->kids[0] : NULL;
    if (variable->has_value || !initial || variable->is_assigned || variable->is_address_taken) {
        *value = variable->value;
        return variable->has_value;
    }
    Unit *unit = initial->span.source->unit;
    void *known;
    if (!g_hash_table_lookup_extended(unit_cache(unit, &key), variable, NULL, &known)) {
        g_hash_table_insert(unit_cache(unit, &key), variable, NULL); // int x = x;
        known =
            node_likely_value(initial, value) ? (void *)linear_constant(unit->arena, *value) : NULL;
        g_hash_table_insert(unit_cache(unit, &key), variable, known);
    }
    return linear_is_constant(known, value);
}

static bool fold_node(const Node *node, int64_t *value)
{
    int64_t left, right;
    switch (node->kind) {
    case NODE_INTEGER:
    case NODE_SIZEOF:
        *value = node->value;
        return true;
    case NODE_VARIABLE:
        return variable_likely_value(node->decl, value);
    case NODE_PAREN:
    case NODE_LOAD:
    case NODE_CONVERT:
    case NODE_CAST:
        return node_likely_value(node->kids[0], &left) &&
               (*value = integer_convert(left, node->type), true);
    case NODE_UNARY:
        return node->op == OP_NEGATE && node_likely_value(node->kids[0], &right) &&
               integer_fold(OP_SUB, node->type, 0, right, value);
    case NODE_BINARY:
        return node_likely_value(node->kids[1], &right) &&
               node_likely_value(node->kids[0], &left) &&
               integer_fold(node->op, node->kids[0]->type, left, right, value);
    default:
        return false;
    }
}

bool node_likely_value(const Node *node, int64_t *value)
{
    return node->type->kind == TYPE_INTEGER && fold_node(node, value) &&
           ABS(*value / 2) <= INT32_MAX;
}

static const Estimate unknown = {0};
static const Estimate uniform = {.has_stride = true};

static Estimate estimate_of(const Node *node, int depth);

static Estimate constant(int64_t value)
{
    return (Estimate){
        .has_stride = true, .known_bits = ALL_BITS, .residue = value % (1 << ALL_BITS)};
}

static int trailing_zeros(int64_t value)
{
    return value ? MIN(__builtin_ctzll((uint64_t)value), ALL_BITS) : ALL_BITS;
}

static Estimate scaled(Estimate a, int64_t scale)
{
    if (ABS(scale) > STRIDE_LIMIT || ABS(a.stride) > STRIDE_LIMIT ||
        ABS(a.iteration) > STRIDE_LIMIT)
        return unknown;
    return (Estimate){a.has_stride || !scale,
                      a.stride * scale,
                      a.iteration * scale,
                      MIN(a.known_bits + trailing_zeros(scale), ALL_BITS),
                      a.residue * scale % (1 << ALL_BITS),
                      a.is_uncertain};
}

static Estimate sum(Estimate a, Estimate b)
{
    if (a.iteration && b.iteration) // two loops, or two variables of one
        return (Estimate){.has_stride = a.has_stride && b.has_stride,
                          .stride = a.stride + b.stride,
                          .is_uncertain = a.is_uncertain || b.is_uncertain};
    return (Estimate){a.has_stride && b.has_stride,
                      a.stride + b.stride,
                      a.iteration + b.iteration,
                      MIN(a.known_bits, b.known_bits),
                      (a.residue + b.residue) % (1 << ALL_BITS),
                      a.is_uncertain || b.is_uncertain};
}

static bool is_uniform(Estimate a)
{
    return a.has_stride && !a.stride;
}

static int64_t element_size(const Type *type)
{
    return type->kind == TYPE_POINTER ? type->element->size : 1;
}

static bool is_loop_step(const Node *node)
{
    while (node->parent->kind == NODE_BINARY && node->parent->op == OP_COMMA)
        node = node->parent;
    return node->parent->kind == NODE_FOR && node->position == LOOP_STEP;
}

// What a variable's later change adds to it.
static Estimate change_estimate(const Node *change, int depth)
{
    if (change->op != OP_ADD && change->op != OP_SUB)
        return unknown;
    int64_t scale = element_size(change->type) * (change->op == OP_ADD ? 1 : -1), step = 1;
    if (is_loop_step(change) &&
        (change->kind == NODE_INCREMENT || node_likely_value(change->kids[1], &step)))
        return (Estimate){.has_stride = true, .iteration = step * scale, .known_bits = ALL_BITS};
    Estimate added = scaled(
        change->kind == NODE_INCREMENT ? constant(1) : estimate_of(change->kids[1], depth), scale);
    // It may be added any number of times, before or after the use.
    int bits =
        MIN(MIN(added.known_bits, trailing_zeros(added.residue)), trailing_zeros(added.iteration));
    return (Estimate){.has_stride = added.has_stride,
                      .stride = added.stride,
                      .known_bits = MIN(bits, trailing_zeros(added.stride)),
                      .is_uncertain = added.stride != 0};
}

static Estimate variable_estimate(Decl *variable, int depth)
{
    static const char key;
    if (!variable->function || variable->is_address_taken)
        return variable->function ? unknown : uniform;
    Unit *unit = variable->span.source->unit;
    Estimate *estimate = g_hash_table_lookup(unit_cache(unit, &key), variable);
    if (estimate)
        return *estimate;
    estimate = ARENA_NEW(unit->arena, Estimate); // unknown, if it depends on itself
    g_hash_table_insert(unit_cache(unit, &key), variable, estimate);

    bool is_set = variable->kind == DECL_PARAMETER;
    Estimate total = constant(0);
    if (is_set && !(variable->function->is_kernel && variable->type->kind == TYPE_POINTER))
        total = variable->function->is_kernel ? uniform : unknown;
    FOR_EACH (const Node, source, variable_sources(variable)) {
        const Node *value = source->kind == NODE_DEFINE ? source->kids[0]
                            : source->op == OP_NONE     ? source->kids[1]
                                                        : NULL;
        if (value)
            total = is_set ? unknown : sum(total, estimate_of(value, depth));
        else if (source->kind != NODE_DEFINE)
            total = sum(total, change_estimate(source, depth));
        is_set |= value != NULL;
    }
    return *estimate = total;
}

static Estimate product_estimate(const Node *left, const Node *right, int depth)
{
    int64_t factor;
    if (node_likely_value(right, &factor))
        return scaled(estimate_of(left, depth), factor);
    if (node_likely_value(left, &factor))
        return scaled(estimate_of(right, depth), factor);
    return is_uniform(estimate_of(left, depth)) && is_uniform(estimate_of(right, depth)) ? uniform
                                                                                         : unknown;
}

static Estimate binary_estimate(const Node *node, int depth)
{
    if (node->op == OP_MUL)
        return product_estimate(node->kids[0], node->kids[1], depth);
    Estimate left = estimate_of(node->kids[0], depth), right = estimate_of(node->kids[1], depth);
    int64_t shift;
    if (node->op == OP_SHL && node_likely_value(node->kids[1], &shift) && shift >= 0 && shift < 24)
        return scaled(left, 1 << shift);
    if (node->op == OP_ADD || node->op == OP_SUB) {
        int64_t size = element_size(node->type);
        return sum(scaled(left, node->kids[0]->type->kind == TYPE_POINTER ? 1 : size),
                   scaled(right, (node->kids[1]->type->kind == TYPE_POINTER ? 1 : size) *
                                     (node->op == OP_ADD ? 1 : -1)));
    }
    // x = id % width and y = id / width: most neighbours are in one row.
    if (left.has_stride && is_uniform(right) &&
        (node->op == OP_REM || (node->op == OP_DIV && !node_likely_value(node->kids[1], &shift))))
        return (Estimate){.has_stride = true,
                          .stride = node->op == OP_REM ? left.stride : 0,
                          .is_uncertain = true};
    return is_uniform(left) && is_uniform(right) ? uniform : unknown;
}

static Estimate call_estimate(const Node *call, int depth)
{
    int64_t dimension;
    if (node_calls(call, "get_global_id") || node_calls(call, "get_local_id")) {
        if (!node_likely_value(call->kids[0], &dimension))
            return unknown;
        return dimension ? uniform
                         : (Estimate){.has_stride = true, .stride = 1, .known_bits = ALL_BITS};
    }
    if (node_calls(call, "mad24") || node_calls(call, "mul24"))
        return sum(product_estimate(call->kids[0], call->kids[1], depth),
                   call->kid_count > 2 ? estimate_of(call->kids[2], depth) : constant(0));
    if (node_calls(call, "min") || node_calls(call, "max") || node_calls(call, "clamp")) {
        Estimate first = estimate_of(call->kids[0], depth),
                 second = estimate_of(call->kids[1], depth);
        return (Estimate){.has_stride = first.has_stride && second.has_stride,
                          .stride = MAX(first.stride, second.stride),
                          .is_uncertain = true};
    }
    bool is_shared = call->kid_count ? builtin_kind(call) == BUILTIN_WORK_ITEM
                                     : node_calls(call, "get_work_dim");
    return is_shared ? uniform : unknown;
}

static Estimate address_estimate(const Node *object, int depth)
{
    object = node_skip_parens(object);
    if (object->kind == NODE_DEREF)
        return estimate_of(object->kids[0], depth);
    if (object->kind == NODE_SUBSCRIPT)
        return sum(estimate_of(object->kids[0], depth),
                   scaled(estimate_of(object->kids[1], depth), object->type->size));
    if (object->kind == NODE_MEMBER)
        return sum(
            (object->op == OP_ARROW ? estimate_of : address_estimate)(object->kids[0], depth),
            constant(object->field->offset));
    return object->kind == NODE_VARIABLE && object->type->space != SPACE_PRIVATE ? uniform
                                                                                 : unknown;
}

static Estimate estimate_of(const Node *node, int depth)
{
    int64_t value;
    if (node_likely_value(node, &value))
        return constant(value);
    if (++depth > DEPTH_LIMIT)
        return unknown;
    switch (node->kind) {
    case NODE_PAREN:
    case NODE_CONVERT:
    case NODE_CAST:
        return type_is_scalar(node->kids[0]->type) ? estimate_of(node->kids[0], depth - 1)
                                                   : unknown;
    case NODE_LOAD:
        if (node_variable(node))
            return variable_estimate(node_variable(node), depth);
        return is_uniform(address_estimate(node->kids[0], depth)) ? uniform : unknown;
    case NODE_DECAY:
    case NODE_ADDRESS:
        return address_estimate(node->kids[0], depth);
    case NODE_BINARY:
        return binary_estimate(node, depth);
    case NODE_CALL:
        return call_estimate(node, depth);
    default:
        return unknown;
    }
}

Estimate node_estimate(const Node *value)
{
    return estimate_of(value, 0);
}

Estimate linear_estimate(const Linear *value)
{
    Estimate total = uniform;
    for (int i = 0; i < value->count; i++) {
        const Atom *atom = value->terms[i].atom;
        Estimate term = uniform;
        if (atom->kind == ATOM_VARIABLE)
            term = variable_estimate(atom->decl, 0);
        else if (atom->kind == ATOM_EXPRESSION)
            term = estimate_of(atom->node, 0);
        else if (atom->kind == ATOM_PRODUCT24)
            term = product_estimate(atom->node->kids[0], atom->node->kids[1], 0);
        total = sum(total, scaled(term, value->terms[i].scale));
    }
    return total;
}
