// Traces values that are not sums, such as a load or a quotient. One that stays the same in the
// traced region becomes an atom, a named unknown; of one that changes, only a range is kept.
#include "passes/analysis/tracer.h"
#include "passes/config/macros.h"
#include "passes/values/arithmetic.h"

static bool atom_is_steady(const Atom *atom)
{
    for (int i = 0; i < atom->factor_count; i++)
        if (!atom_is_steady(atom->factors[i]))
            return false;
    return atom->kind != ATOM_COUNTER && atom->kind != ATOM_RESIDUE &&
           !(atom->kind == ATOM_VARIABLE && atom->node);
}

bool value_is_steady(const Linear *value)
{
    for (int i = 0; value && i < value->count; i++)
        if (!atom_is_steady(value->terms[i].atom))
            return false;
    return linear_is_exact(value);
}

const Linear *value_pinned(Tracer *tracer, const Linear *value)
{
    while (value && value->count) {
        const Atom *atom = value->terms[0].atom;
        if (!atom->has_likely || tracer->numbers != NUMBERS_LIKELY)
            return NULL;
        const Linear *term = linear_atom(tracer->arena, atom);
        const Linear *error = linear_offset(tracer->arena, term, -atom->likely, -atom->likely);
        value = linear_add(tracer->arena, value, error, -value->terms[0].scale);
        value = linear_provided(tracer->arena, value, term, atom->likely, atom->likely);
    }
    return value;
}

// A product of steady values is left to be one atom, whose text wraps as the program does.
static const Linear *product(Tracer *tracer, const Linear *value, const Linear *factor)
{
    if (!value || !value_is_steady(factor) || (factor->count && value_is_steady(value)))
        return NULL;
    // A factor that a host may change is fixed only where that gives a constant stride.
    const Linear *pinned = value_pinned(tracer, factor);
    return linear_multiply(tracer->arena, value, pinned ? pinned : factor);
}

// `value % modulus`. Its last 1 is a range, so that nothing takes it for an exact value.
static const Linear *residue(Tracer *tracer, const Type *type, const Linear *value,
                             const Linear *modulus)
{
    Arena *arena = tracer->arena;
    Atom *atom = atom_new(arena, ATOM_RESIDUE, type);
    atom->bound = linear_offset(arena, linear_bare(arena, modulus), -1, -1);
    atom->low = 0;
    atom->high = ITERATION_LIMIT;
    const Linear *result = linear_offset(arena, linear_atom(arena, atom), 0, 1);
    result = linear_provided(arena, result, modulus, 2, ITERATION_LIMIT);
    return type->is_signed ? linear_provided(arena, result, value, 0, INT32_MAX) : result;
}

const Linear *value_of_operation(Tracer *tracer, Operator op, const Type *type, const Linear *left,
                                 const Linear *right)
{
    enum { LONGEST_PERIOD = 8 };
    Arena *arena = tracer->arena;
    if (op == OP_ADD || op == OP_SUB)
        return linear_add(arena, left, right, op == OP_ADD ? 1 : -1);
    if (op == OP_MUL) {
        const Linear *result = product(tracer, left, right);
        return result ? result : product(tracer, right, left);
    }
    if (type->kind != TYPE_INTEGER)
        return NULL;
    bool moves = !value_is_steady(left);
    if (op == OP_REM && moves && value_is_steady(right) && right->count)
        return residue(tracer, type, left, right);
    int64_t a, b, result;
    if (op == OP_SHL && left && moves)
        right = value_pinned(tracer, right);
    if (!linear_is_constant(right, &b))
        return NULL;
    if (op == OP_SHL && b >= 0 && b < 31)
        return linear_inherit(arena, linear_scale(arena, left, INT64_C(1) << b), right);
    int64_t divisor = op == OP_DIV ? b : op == OP_SHR && b > 0 && b < 31 ? INT64_C(1) << b : 0;
    if (moves && divisor > 1 && divisor <= LONGEST_PERIOD && !(divisor & (divisor - 1)))
        return linear_inherit(arena, linear_divide(arena, left, divisor), right);
    if (!linear_is_constant(left, &a) || !integer_fold(op, type, a, b, &result))
        return NULL;
    return linear_inherit(arena, linear_inherit(arena, linear_constant(arena, result), left),
                          right);
}

// Provisos are dropped, so a value that has some is bounded only by its type.
static void bounds_of(const Linear *value, const Type *type, int64_t *low, int64_t *high)
{
    if (!value || value->provisos || !linear_bounds(value, low, high) ||
        (*low < 0 && !type->is_signed))
        type_bounds(type, low, high);
}

const Linear *value_range(Tracer *tracer, const Node *node, const Linear *left, const Linear *right)
{
    Operator op = node->op;
    if (node->type->kind != TYPE_INTEGER)
        return NULL;
    if (operator_compares(op) || op == OP_LOGICAL_AND || op == OP_LOGICAL_OR)
        return linear_range(tracer->arena, 0, 1);
    int64_t low, high, least, most;
    bounds_of(left, node->kids[0]->type, &low, &high);
    bounds_of(right, node->kids[1]->type, &least, &most);
    bool is_natural = low >= 0 || !node->type->is_signed;
    if (op == OP_AND && (low >= 0 || least >= 0))
        return linear_range(tracer->arena, 0,
                            MIN(low >= 0 ? high : INT64_MAX, least >= 0 ? most : INT64_MAX));
    if ((op == OP_OR || op == OP_XOR) && low >= 0 && least >= 0 && MAX(high, most) <= UINT32_MAX)
        return linear_range(tracer->arena, 0,
                            (INT64_C(1) << g_bit_storage((gulong)MAX(high, most))) - 1);
    if (op == OP_REM && least > 0)
        return linear_range(tracer->arena, is_natural ? 0 : 1 - most, most - 1);
    if (op == OP_DIV && least > 0 && low >= 0)
        return linear_range(tracer->arena, 0, high / least);
    if (op == OP_SHR && least >= 0 && most < 32 && low >= 0)
        return linear_range(tracer->arena, 0, high >> least);
    return NULL;
}

static bool same_bindings(const GPtrArray *a, const GPtrArray *b)
{
    if (a->len != b->len)
        return false;
    FOR_EACH (const Binding, binding, a) {
        const Binding *other = b->pdata[binding_index];
        if (binding->decl != other->decl || !linear_equal(binding->value, other->value))
            return false;
    }
    return true;
}

static bool names_any(const MacroEvent *macro, void *names)
{
    FOR_EACH (const char, token, macro->body) {
        if (g_hash_table_contains(names, token))
            return true;
    }
    return false;
}

// The operand of sizeof is not in the tree, so its text must tell.
static bool may_measure_local(const Tracer *tracer, const Node *size)
{
    Span span;
    if (!node_written_span(size, &span))
        span = size->span;
    FOR_EACH_TOKEN (token, span) {
        if (g_hash_table_contains(tracer->defined, token->text) ||
            macro_reaches(span.source->unit, token->text, names_any, tracer->defined))
            return true;
    }
    return false;
}

// NULL if a variable's value cannot be spelled where the region starts.
static GPtrArray *find_bindings(Tracer *tracer, const Node *root, GPtrArray *bindings)
{
    FOR_EACH_NODE (node, (Node *)root) {
        if (node->kind == NODE_SIZEOF && may_measure_local(tracer, node))
            return NULL;
        if (node->kind != NODE_VARIABLE || !g_hash_table_contains(tracer->stored, node->decl))
            continue;
        const Linear *value =
            variable_is_tracked(node->decl) ? tracer_get(tracer, node->decl) : NULL;
        if (!value_is_steady(value))
            return NULL;
        if (value == g_hash_table_lookup(tracer->entry_atoms, node->decl))
            continue;
        Binding *binding = ARENA_NEW(tracer->arena, Binding);
        *binding = (Binding){node->decl, value};
        g_ptr_array_add(bindings, binding);
    }
    return bindings;
}

bool node_may_trap(const Node *root)
{
    FOR_EACH_NODE (node, (Node *)root) {
        bool divides = node->kind == NODE_BINARY && (node->op == OP_DIV || node->op == OP_REM) &&
                       node_skip_implicit(node->kids[1])->kind != NODE_INTEGER;
        if (divides || (node->kind == NODE_LOAD && !node_variable(node)) ||
            (node->kind == NODE_CALL && !node->decl->is_builtin))
            return true;
    }
    return false;
}

// An atom is all of its node, or the two factors of a mad24().
static int count_parts(AtomKind kind)
{
    return kind == ATOM_PRODUCT24 ? 2 : 1;
}

static const Node *part_of(AtomKind kind, const Node *node, int index)
{
    return kind == ATOM_PRODUCT24 ? node->kids[index] : node;
}

static Atom *find_atom(Tracer *tracer, AtomKind kind, const Node *node, GPtrArray *bindings)
{
    FOR_EACH (Atom, atom, tracer->expression_atoms) {
        bool is_same = atom->kind == kind && same_bindings(atom->bindings, bindings);
        for (int i = 0; is_same && i < count_parts(kind); i++)
            is_same = node_equal(part_of(kind, atom->node, i), part_of(kind, node, i));
        if (is_same)
            return atom;
    }
    Atom *atom = tracer_atom(tracer, kind, NULL, node, node->type);
    atom->bindings = bindings;
    atom->reads = arena_list(tracer->arena);
    atom->may_trap = node_may_trap(node);
    atom->has_likely = kind == ATOM_EXPRESSION && node_likely_value(node, &atom->likely);
    g_ptr_array_add(tracer->expression_atoms, atom);
    return atom;
}

static const Linear *make_atom(Tracer *tracer, AtomKind kind, const Node *node,
                               const Linear *const *operands, int count)
{
    enum { SIZE_LIMIT = 200 };
    // A helper's text may mean something else where it is called.
    if (tracer->calls || !type_is_scalar(node->type) || node->size > SIZE_LIMIT)
        return NULL;
    for (int i = 0; i < count; i++)
        if (!value_is_steady(operands[i]))
            return NULL;
    GPtrArray *bindings = arena_list(tracer->arena);
    for (int i = 0; i < count_parts(kind); i++)
        if (!node_is_pure(part_of(kind, node, i)) ||
            !find_bindings(tracer, part_of(kind, node, i), bindings))
            return NULL;

    Atom *atom = find_atom(tracer, kind, node, bindings);
    atom->may_trap &= tracer->arms > 0 || !tracer_is_certain(tracer);
    const GPtrArray *accesses = tracer->trace->accesses;
    atom->may_change = node_effects(node).reads & SPACE_BIT(SPACE_GLOBAL);
    bool may_read = atom->may_change || node_may_trap(node);
    for (guint i = 0; may_read && i < accesses->len; i++)
        for (int part = 0; part < count_parts(kind); part++)
            if (node_holds(part_of(kind, node, part), ((Access *)accesses->pdata[i])->node))
                g_ptr_array_add(atom->reads, accesses->pdata[i]);
    const Linear *value = linear_atom(tracer->arena, atom);
    FOR_EACH (const Binding, binding, bindings)
        value = linear_inherit(tracer->arena, value, binding->value);
    return value;
}

const Linear *value_opaque(Tracer *tracer, const Node *node, const Linear *const *operands,
                           int count)
{
    return make_atom(tracer, ATOM_EXPRESSION, node, operands, count);
}

const Linear *value_product24(Tracer *tracer, const Node *call, const Linear *const *arguments)
{
    return make_atom(tracer, ATOM_PRODUCT24, call, arguments, 2);
}
