#include "passes/analysis/estimates.h"

#include "passes/analysis/effects.h"
#include "passes/analysis/roots.h"

enum { DIMENSIONS = 3, ALL_BITS = 16, DEPTH_LIMIT = 40, STRIDE_LIMIT = 1 << 24 };

typedef struct {
    int dimension, depth;
} Query;

static const Estimate unknown = {0};
static const Estimate uniform = {.spacing = SPACING_CONSTANT};

static Estimate estimate_of(const Node *node, Query query);

bool estimate_is_shared(Estimate estimate)
{
    return estimate.spacing == SPACING_CONSTANT && !estimate.stride;
}

static Estimate constant(int64_t value)
{
    return (Estimate){
        .spacing = SPACING_CONSTANT, .known_bits = ALL_BITS, .residue = value % (1 << ALL_BITS)};
}

static int trailing_zeros(int64_t value)
{
    return value ? MIN(__builtin_ctzll((uint64_t)value), ALL_BITS) : ALL_BITS;
}

static Estimate scaled(Estimate a, int64_t scale)
{
    if (!scale)
        return constant(0);
    if (ABS(scale) > STRIDE_LIMIT || ABS(a.stride) > STRIDE_LIMIT ||
        ABS(a.iteration) > STRIDE_LIMIT)
        return (Estimate){.spacing = a.stride ? MIN(a.spacing, SPACING_SCALED) : a.spacing};
    a.stride *= scale;
    a.iteration *= scale;
    a.known_bits = MIN(a.known_bits + trailing_zeros(scale), ALL_BITS);
    a.residue = a.residue * scale % (1 << ALL_BITS);
    return a;
}

static Estimate sum(Estimate a, Estimate b)
{
    Estimate total = a.spacing <= b.spacing ? a : b;
    if (a.spacing == b.spacing) {
        total.stride = a.stride + b.stride;
        total.factor = NULL;
    }
    total.is_uncertain = a.is_uncertain || b.is_uncertain;
    bool has_two_steps = a.iteration && b.iteration; // two loops, or two variables of one
    total.iteration = has_two_steps ? 0 : a.iteration + b.iteration;
    total.known_bits = has_two_steps ? 0 : MIN(a.known_bits, b.known_bits);
    total.residue = (a.residue + b.residue) % (1 << ALL_BITS);
    return total;
}

// A value that is one or the other.
static Estimate either(Estimate a, Estimate b)
{
    bool is_first = a.spacing == b.spacing ? ABS(a.stride) >= ABS(b.stride) : a.spacing < b.spacing;
    Estimate wider = is_first ? a : b;
    return (Estimate){wider.spacing, wider.stride, wider.factor, .is_uncertain = true};
}

// The result of an operation that is not modelled.
static Estimate mixed(Estimate a, Estimate b)
{
    if (estimate_is_shared(a) && estimate_is_shared(b))
        return uniform;
    return (Estimate){.spacing = MIN(a.spacing, b.spacing) == SPACING_LOADED ? SPACING_LOADED
                                                                             : SPACING_UNKNOWN};
}

// `a` times a number that neighbours share.
static Estimate times_shared(Estimate a, const Node *factor)
{
    if (estimate_is_shared(a))
        return uniform;
    return (Estimate){MIN(a.spacing, SPACING_SCALED), a.stride,
                      .factor = a.spacing == SPACING_CONSTANT ? factor : NULL};
}

// In `x = id % width` and `y = id / width`, most neighbours are in one row.
static Estimate divided(Estimate a, Operator op, const Node *right)
{
    enum { LONG_ROW = 32 };
    int64_t divisor;
    if (!node_likely_value(right, &divisor) || divisor < 1 || (op == OP_SHR && divisor > 30))
        divisor = INT32_MAX;
    else if (op == OP_SHR)
        divisor = INT64_C(1) << divisor;
    Estimate result = {a.spacing, a.stride, .is_uncertain = true};
    if (a.spacing == SPACING_CONSTANT && (op == OP_DIV || op == OP_SHR))
        result.stride = ABS(a.stride) * LONG_ROW <= divisor ? 0 : MAX(ABS(a.stride) / divisor, 1);
    return result;
}

// For any operator but a sum.
static Estimate operated(Estimate left, Operator op, const Node *right, Query query)
{
    int64_t number;
    bool is_number = node_likely_value(right, &number);
    if (is_number && (op == OP_MUL || (op == OP_SHL && number >= 0 && number < 24)))
        return scaled(left, op == OP_MUL ? number : 1 << number);
    Estimate other = estimate_of(right, query);
    if (op == OP_MUL && !estimate_is_shared(other) && !estimate_is_shared(left))
        return (Estimate){.spacing = MIN(MIN(left.spacing, other.spacing), SPACING_SCALED)};
    if (!estimate_is_shared(other) || estimate_is_shared(left))
        return mixed(left, other);
    if (op == OP_MUL || op == OP_SHL)
        return times_shared(left, op == OP_MUL ? right : NULL);
    return op == OP_DIV || op == OP_REM || op == OP_SHR || op == OP_AND ? divided(left, op, right)
                                                                        : mixed(left, other);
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

// A variable's value once `+=`, `++` or the like may have changed it.
static Estimate changed(Estimate before, const Node *change, Query query)
{
    if (change->op != OP_ADD && change->op != OP_SUB)
        return either(uniform, operated(before, change->op, change->kids[1], query));
    int64_t scale = element_size(change->type) * (change->op == OP_ADD ? 1 : -1), step = 1;
    if (is_loop_step(change) &&
        (change->kind == NODE_INCREMENT || node_likely_value(change->kids[1], &step)))
        return sum(before,
                   (Estimate){SPACING_CONSTANT, .iteration = step * scale, .known_bits = ALL_BITS});
    Estimate added = scaled(
        change->kind == NODE_INCREMENT ? constant(1) : estimate_of(change->kids[1], query), scale);
    // It may be added any number of times, before or after the use.
    int bits =
        MIN(MIN(added.known_bits, trailing_zeros(added.residue)), trailing_zeros(added.iteration));
    return sum(before, (Estimate){added.spacing, added.stride, added.factor,
                                  .known_bits = MIN(bits, trailing_zeros(added.stride)),
                                  .is_uncertain = added.stride != 0});
}

// A helper's parameter is judged by all of its calls.
static Estimate parameter_estimate(const Decl *parameter, Query query)
{
    if (parameter->function->is_kernel)
        return parameter->type->kind == TYPE_POINTER ? constant(0) : uniform;
    guint index = 0;
    g_ptr_array_find(parameter->function->parameters, parameter, &index);
    Estimate total = unknown;
    FOR_EACH (const Node, call, function_calls_to(parameter->function)) {
        if ((int)index >= call->kid_count)
            return unknown;
        Estimate passed = estimate_of(call->kids[index], query);
        total = call_index ? either(total, passed) : passed;
    }
    total.is_uncertain = true; // the callers' conditions are out of sight
    return total;
}

static Estimate variable_estimate(Decl *variable, Query query)
{
    static const char keys[DIMENSIONS];
    if (!variable->function || variable->is_address_taken)
        return variable->function ? unknown : uniform;
    Unit *unit = variable->span.source->unit;
    GHashTable *cache = unit_cache(unit, &keys[query.dimension]);
    Estimate *estimate = g_hash_table_lookup(cache, variable);
    if (estimate)
        return *estimate;
    // Where it depends on itself, that part sees what it has been so far.
    estimate = ARENA_NEW(unit->arena, Estimate);
    g_hash_table_insert(cache, variable, estimate);
    bool is_set = variable->kind == DECL_PARAMETER;
    Estimate total = is_set ? parameter_estimate(variable, query) : constant(0);
    FOR_EACH (const Node, source, variable_sources(variable)) {
        *estimate = either(total, uniform);
        const Node *value = source->kind == NODE_DEFINE ? source->kids[0]
                            : source->op == OP_NONE     ? source->kids[1]
                                                        : NULL;
        if (value)
            total = (is_set ? either : sum)(total, estimate_of(value, query));
        else if (source->kind != NODE_DEFINE)
            total = changed(total, source, query);
        is_set |= value != NULL;
    }
    return *estimate = total;
}

static Estimate product_estimate(const Node *left, const Node *right, Query query)
{
    int64_t number;
    if (node_likely_value(left, &number))
        return scaled(estimate_of(right, query), number);
    Estimate first = estimate_of(left, query);
    return estimate_is_shared(first) && !node_likely_value(right, &number)
               ? times_shared(estimate_of(right, query), left)
               : operated(first, OP_MUL, right, query);
}

static Estimate binary_estimate(const Node *node, Query query)
{
    if (node->op == OP_MUL)
        return product_estimate(node->kids[0], node->kids[1], query);
    Estimate left = estimate_of(node->kids[0], query);
    if (node->op != OP_ADD && node->op != OP_SUB)
        return operated(left, node->op, node->kids[1], query);
    int64_t size = element_size(node->type);
    return sum(scaled(left, node->kids[0]->type->kind == TYPE_POINTER ? 1 : size),
               scaled(estimate_of(node->kids[1], query),
                      (node->kids[1]->type->kind == TYPE_POINTER ? 1 : size) *
                          (node->op == OP_ADD ? 1 : -1)));
}

static Estimate kids_estimate(const Node *node, int first, Estimate (*join)(Estimate, Estimate),
                              Query query)
{
    Estimate total = uniform;
    for (int i = first; i < node->kid_count; i++)
        total = join(total, estimate_of(node->kids[i], query));
    return total;
}

static Estimate call_estimate(const Node *call, Query query)
{
    int64_t dimension;
    if (node_calls(call, "get_global_id") || node_calls(call, "get_local_id")) {
        if (!node_likely_value(call->kids[0], &dimension))
            return unknown;
        return dimension == query.dimension
                   ? (Estimate){SPACING_CONSTANT, .stride = 1, .known_bits = ALL_BITS}
                   : uniform;
    }
    if (node_calls(call, "mad24") || node_calls(call, "mul24"))
        return sum(product_estimate(call->kids[0], call->kids[1], query),
                   call->kid_count > 2 ? estimate_of(call->kids[2], query) : constant(0));
    if (node_calls(call, "min") || node_calls(call, "max") || node_calls(call, "clamp"))
        return kids_estimate(call, 0, either, query);
    BuiltinKind kind = builtin_kind(call);
    if (kind == BUILTIN_WORK_ITEM && (g_str_has_suffix(call->decl->name, "linear_id") ||
                                      node_calls(call, "get_sub_group_local_id")))
        return (Estimate){SPACING_CONSTANT, .stride = query.dimension == 0, .is_uncertain = true};
    return kind == BUILTIN_WORK_ITEM || kind == BUILTIN_PURE ? kids_estimate(call, 0, mixed, query)
                                                             : unknown;
}

static Estimate place_estimate(const Node *object, Query query)
{
    object = node_skip_parens(object);
    if (object->kind == NODE_DEREF)
        return estimate_of(object->kids[0], query);
    if (object->kind == NODE_SUBSCRIPT)
        return sum(estimate_of(object->kids[0], query),
                   scaled(estimate_of(object->kids[1], query), object->type->size));
    if (object->kind == NODE_MEMBER || object->kind == NODE_LANES)
        return sum((object->op == OP_ARROW ? estimate_of : place_estimate)(object->kids[0], query),
                   object->field ? constant(object->field->offset) : uniform);
    if (object->kind != NODE_VARIABLE)
        return unknown;
    const Decl *variable = object->decl;
    bool is_argument = variable->kind == DECL_PARAMETER && variable->function->is_kernel;
    return is_argument || object->type->space != SPACE_PRIVATE ? uniform : unknown;
}

static Estimate load_estimate(const Node *load, Query query)
{
    if (node_variable(load))
        return variable_estimate(node_variable(load), query);
    Estimate place = place_estimate(load->kids[0], query);
    return estimate_is_shared(place)                     ? uniform
           : load->kids[0]->type->space == SPACE_PRIVATE ? unknown
                                                         : (Estimate){.spacing = SPACING_LOADED};
}

static Estimate estimate_of(const Node *node, Query query)
{
    int64_t value;
    if (node_likely_value(node, &value))
        return constant(value);
    query.depth +=
        node->kind != NODE_PAREN && node->kind != NODE_CONVERT && node->kind != NODE_CAST;
    if (query.depth > DEPTH_LIMIT)
        return unknown;
    switch (node->kind) {
    case NODE_PAREN:
    case NODE_CONVERT:
    case NODE_CAST:
        return type_is_scalar(node->kids[0]->type) ? estimate_of(node->kids[0], query)
                                                   : kids_estimate(node, 0, mixed, query);
    case NODE_FLOAT:
        return uniform;
    case NODE_LOAD:
        return load_estimate(node, query);
    case NODE_DECAY:
    case NODE_ADDRESS:
        return place_estimate(node->kids[0], query);
    case NODE_UNARY:
        return node->op == OP_NEGATE ? scaled(estimate_of(node->kids[0], query), -1)
                                     : kids_estimate(node, 0, mixed, query);
    case NODE_BINARY:
        return binary_estimate(node, query);
    case NODE_CHOICE:
        return kids_estimate(node, 1, either, query);
    case NODE_CALL:
        return call_estimate(node, query);
    default:
        return unknown;
    }
}

Estimate node_estimate(const Node *value, int dimension)
{
    return estimate_of(value, (Query){dimension, 0});
}

Estimate address_estimate(const Node *object, int dimension)
{
    return place_estimate(object, (Query){dimension, 0});
}

static Estimate atom_estimate(const Atom *atom, Query query)
{
    if (atom->kind == ATOM_VARIABLE)
        return variable_estimate(atom->decl, query);
    if (atom->kind == ATOM_EXPRESSION)
        return estimate_of(atom->node, query);
    if (atom->kind == ATOM_PRODUCT24)
        return product_estimate(atom->node->kids[0], atom->node->kids[1], query);
    Estimate product = uniform;
    for (int i = 0; i < atom->factor_count; i++)
        product = either(product, times_shared(atom_estimate(atom->factors[i], query), NULL));
    return product;
}

Estimate linear_estimate(const Linear *value, int dimension)
{
    Estimate total = constant(value->low);
    for (int i = 0; i < value->count; i++)
        total = sum(total, scaled(atom_estimate(value->terms[i].atom, (Query){dimension, 0}),
                                  value->terms[i].scale));
    return total;
}
