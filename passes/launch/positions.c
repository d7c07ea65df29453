// Runs the body once, in order. Whatever is not a sum or a product becomes a new atom, so equal
// sums within one iteration are equal values. Ids are below 2^31.
#include "passes/launch/positions.h"

#include "passes/analysis/effects.h"
#include "passes/analysis/trace.h"

typedef struct {
    Arena *arena;
    const Lanes *lanes;
    Positions *positions;
    GHashTable *values; // Decl -> Linear
    bool estimates;
} Walk;

static const Type wide_type = {.kind = TYPE_INTEGER, .is_signed = true, .size = 8};

static const Linear *new_unknown(Walk *walk, const Type *type, Decl *parameter, Spread spread)
{
    Atom *atom = atom_new(walk->arena, parameter ? ATOM_VARIABLE : ATOM_EXPRESSION, type);
    atom->decl = parameter;
    g_hash_table_insert(walk->positions->spreads, atom, GUINT_TO_POINTER(spread));
    return linear_atom(walk->arena, atom);
}

static bool is_tracked(const Type *type)
{
    return type->kind == TYPE_POINTER || (type->kind == TYPE_INTEGER && type->size >= 4);
}

static const Linear *convert(Walk *walk, const Linear *value, const Type *from, const Type *to)
{
    return is_tracked(to) && from->kind == to->kind ? linear_convert(walk->arena, value, to) : NULL;
}

// What one unit added to a value of this type adds; 0 if that depends on the device.
static int64_t unit_of(const Type *type)
{
    return type->kind != TYPE_POINTER ? 1 : type->element->size_varies ? 0 : type->element->size;
}

static const Linear *operate(Walk *walk, Operator op, const Type *type, const Linear *left,
                             const Linear *right)
{
    Arena *arena = walk->arena;
    const Linear *result = NULL;
    int64_t shift;
    if ((op == OP_ADD || op == OP_SUB) && unit_of(type))
        result = linear_add(arena, left, right, (op == OP_ADD ? 1 : -1) * unit_of(type));
    else if (op == OP_MUL)
        result = linear_multiply(arena, left, right);
    else if (op == OP_SHL && linear_is_constant(right, &shift) && shift >= 0 && shift < 31)
        result = linear_scale(arena, left, 1 << shift);
    // Signed arithmetic may not overflow.
    return type->is_signed && op != OP_SHL ? result : convert(walk, result, type, type);
}

static const Linear *evaluate(Walk *walk, const Node *node);

static const Linear *locate(Walk *walk, const Node *object)
{
    object = node_skip_parens(object);
    const Linear *address = NULL;
    if (object->kind == NODE_DEREF) {
        address = evaluate(walk, object->kids[0]);
    } else if (object->kind == NODE_SUBSCRIPT) {
        const Linear *base = evaluate(walk, object->kids[0]);
        address =
            operate(walk, OP_ADD, object->kids[0]->type, base, evaluate(walk, object->kids[1]));
    } else if (object->kind == NODE_MEMBER) {
        const Type *holder = object->kids[0]->type;
        address = (object->op == OP_ARROW ? evaluate : locate)(walk, object->kids[0]);
        if ((object->op == OP_ARROW ? holder->element : holder)->size_varies)
            address = NULL;
        address = linear_add(walk->arena, address,
                             linear_constant(walk->arena, object->field->offset), 1);
    } else {
        FOR_EACH_KID (kid, object)
            (node_is_object(kid) ? locate : evaluate)(walk, kid);
    }
    if (address)
        g_hash_table_insert(walk->positions->values, (void *)object, (void *)address);
    return address;
}

const Node *moved_pointer(const Node *node)
{
    BuiltinKind kind = builtin_kind(node);
    return (kind == BUILTIN_LOAD || kind == BUILTIN_STORE) && node->decl->name[0] == 'v'
               ? node->kids[node->kid_count - 1]
               : NULL;
}

static const Linear *evaluate_operation(Walk *walk, const Node *node)
{
    const Linear *operands[3] = {0};
    FOR_EACH_KID (kid, node) {
        const Linear *value = evaluate(walk, kid);
        if (kid->position < 3)
            operands[kid->position] = value;
        if (node->kind == NODE_BINARY && operator_compares(node->op) && is_tracked(kid->type))
            g_hash_table_insert(walk->positions->values, kid, (void *)value);
    }
    const Node *pointer = moved_pointer(node);
    if (pointer) {
        const Linear *offset =
            linear_scale(walk->arena, operands[pointer->position - 1], builtin_stride(node));
        g_hash_table_insert(
            walk->positions->values, (void *)pointer,
            (void *)operate(walk, OP_ADD, pointer->type, operands[pointer->position], offset));
    }
    if (node->kind == NODE_PAREN)
        return operands[0];
    if (node->kind == NODE_CONVERT || node->kind == NODE_CAST)
        return convert(walk, operands[0], node->kids[0]->type, node->type);
    if (node->kind == NODE_UNARY && node->op == OP_NEGATE)
        return operate(walk, OP_SUB, node->type, linear_constant(walk->arena, 0), operands[0]);
    if (node->kind == NODE_BINARY && node->kids[1]->type->kind == TYPE_INTEGER)
        return operate(walk, node->op, node->type, operands[0], operands[1]);
    if (node_calls(node, "get_global_id") && query_dimension(node) >= 0)
        return linear_atom(walk->arena, walk->positions->ids[query_dimension(node)]);
    if (!node_calls(node, "mad24") && !node_calls(node, "mul24"))
        return NULL;
    const Linear *product = linear_multiply(walk->arena, operands[0], operands[1]);
    return convert(walk, operands[2] ? linear_add(walk->arena, product, operands[2], 1) : product,
                   node->type, node->type);
}

// Of a pure expression. Never NULL.
static const Linear *evaluate(Walk *walk, const Node *node)
{
    const Linear *value = NULL;
    if (node->kind == NODE_LOAD && node_variable(node))
        value = g_hash_table_lookup(walk->values, node_variable(node));
    else if (node->kind == NODE_LOAD)
        locate(walk, node->kids[0]);
    else if (node->kind == NODE_ADDRESS || node->kind == NODE_DECAY)
        value = locate(walk, node->kids[0]);
    else if (node->kind == NODE_INTEGER && !node->is_from_compiler)
        value = linear_constant(walk->arena, node->value);
    else if (node->kind == NODE_SIZEOF) // anything larger could hold a size_t
        value = node->value < 8 ? linear_constant(walk->arena, node->value) : NULL;
    else
        value = evaluate_operation(walk, node);
    return value && is_tracked(node->type)
               ? value
               : new_unknown(walk, node->type, NULL, node_spread(walk->lanes, node));
}

static void set_value(Walk *walk, Decl *variable, const Linear *value)
{
    if (is_tracked(variable->type) && !variable->is_address_taken)
        g_hash_table_insert(walk->values, variable,
                            (void *)(value ? value
                                           : new_unknown(walk, variable->type, NULL,
                                                         variable_spread(walk->lanes, variable))));
}

bool changes_operands(const Node *code, const Node *node)
{
    g_autoptr(GHashTable) changed = g_hash_table_new(NULL, NULL);
    FOR_EACH_NODE (each, (Node *)code)
        g_hash_table_add(changed, changed_variable(each));
    FOR_EACH_NODE (each, (Node *)node) {
        if (each->kind == NODE_VARIABLE &&
            (each->decl->is_address_taken || g_hash_table_contains(changed, each->decl)))
            return true;
    }
    return false;
}

// `variable op= amount`
static const Linear *update(Walk *walk, const Node *change, Operator op, const Linear *amount)
{
    Decl *variable = changed_variable(change);
    const Type *type = variable->type;
    const Type *operand = change->kind == NODE_ASSIGN ? change->kids[1]->type : type;
    if (change->kind == NODE_ASSIGN && operand->kind != TYPE_INTEGER)
        return NULL;
    const Linear *value =
        operate(walk, op, type, g_hash_table_lookup(walk->values, variable), amount);
    bool is_converted = operand->size > type->size ||
                        (operand->size == type->size && operand->is_signed != type->is_signed);
    return is_converted ? convert(walk, value, type, type) : value;
}

// The value after a change that `code` makes any number of times. If it is a step that all lanes
// take together, they stay as far apart as they were.
static const Linear *repeat(Walk *walk, const Node *code, const Node *change)
{
    const Node *amount = change->kind == NODE_ASSIGN ? change->kids[1] : NULL;
    if (change->kind == NODE_DEFINE || (change->op != OP_ADD && change->op != OP_SUB) ||
        lanes_run_apart(walk->lanes, change) || (amount && node_spread(walk->lanes, amount)))
        return NULL;
    for (const Node *above = change->parent; !node_is_statement(above); above = above->parent)
        if (above->kind != NODE_PAREN && above->op != OP_COMMA)
            return NULL;
    const Linear *total = new_unknown(walk, &wide_type, NULL, 0);
    if (amount && node_is_pure(amount) && !node_effects(amount).reads &&
        !changes_operands(code, amount))
        total = linear_multiply(walk->arena, total, evaluate(walk, amount));
    return update(walk, change, OP_ADD, total);
}

// Makes the values hold after any part of `code` has run, any number of times.
static void loosen(Walk *walk, const Node *code, const Node *except)
{
    FOR_EACH_NODE (node, (Node *)code) {
        Decl *variable = changed_variable(node);
        if (variable && is_tracked(variable->type) && !(except && node_holds(except, node)))
            set_value(walk, variable, repeat(walk, code, node));
    }
}

static void walk_step(Walk *walk, const Node *step)
{
    Decl *variable = changed_variable(step);
    if (!step_is_plain(step)) {
        if (moved_pointer(step) && !node_effects(step).assigns)
            evaluate(walk, step);
        loosen(walk, step, NULL);
    } else if (step->kind == NODE_DEFINE) {
        set_value(walk, variable, step->kids[0] ? evaluate(walk, step->kids[0]) : NULL);
    } else if (step->kind == NODE_ASSIGN || step->kind == NODE_INCREMENT) {
        const Linear *value = step->kind == NODE_ASSIGN ? evaluate(walk, step->kids[1])
                                                        : linear_constant(walk->arena, 1);
        locate(walk, step->kids[0]);
        if (variable && is_tracked(variable->type))
            set_value(walk, variable,
                      step->op == OP_NONE ? value : update(walk, step, step->op, value));
    } else {
        evaluate(walk, step);
    }
}

bool loop_runs_once(const Node *loop)
{
    g_autoptr(Arena) arena = arena_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, trace_statements(arena, (Node *[]){(Node *)loop}, 1)->counts);
    for (void *counter, *count; g_hash_table_iter_next(&each, &counter, &count);)
        if (((const Count *)count)->loop == loop)
            return ((const Atom *)counter)->high == 0;
    return false;
}

static void walk_code(Walk *walk, const Node *code);

// Leaves the values as they were.
static void walk_branch(Walk *walk, const Node *code)
{
    g_autoptr(GHashTable) copy = g_hash_table_new(NULL, NULL);
    GHashTable *values = walk->values;
    GHashTableIter each;
    g_hash_table_iter_init(&each, values);
    for (void *variable, *value; g_hash_table_iter_next(&each, &variable, &value);)
        g_hash_table_insert(copy, variable, value);
    walk->values = copy;
    walk_code(walk, code);
    walk->values = values;
}

static void walk_code(Walk *walk, const Node *code)
{
    if (!code)
        return;
    if (code->kind == NODE_BLOCK) {
        FOR_EACH_KID (kid, code)
            walk_code(walk, kid);
    } else if (code->kind == NODE_IF) {
        walk_code(walk, code->kids[0]);
        walk_branch(walk, code->kids[1]);
        walk_branch(walk, code->kids[2]);
        loosen(walk, code, NULL);
    } else if (node_is_loop(code)) {
        walk_code(walk, code->kids[LOOP_INIT]);
        if (!walk->estimates || !loop_runs_once(code))
            loosen(walk, code, code->kids[LOOP_INIT]);
        walk_branch(walk, code->kids[LOOP_BODY]);
        loosen(walk, code, code->kids[LOOP_INIT]);
    } else if (node_is_statement(code) && code->kind != NODE_DECLARATION &&
               code->kind != NODE_EXPRESSION) {
        loosen(walk, code, NULL);
    } else {
        g_autoptr(GPtrArray) steps = g_ptr_array_new();
        append_steps(steps, code);
        FOR_EACH (const Node, step, steps)
            walk_step(walk, step);
    }
}

static Positions *walk_kernel(const Lanes *lanes, bool estimates)
{
    Decl *kernel = lanes->survey->kernel;
    Arena *arena = kernel->span.source->unit->arena;
    Positions *positions = ARENA_NEW(arena, Positions);
    *positions =
        (Positions){.values = arena_pointer_map(arena), .spreads = arena_pointer_map(arena)};
    for (int dimension = 0; dimension < 3; dimension++) {
        Atom *id = atom_new(arena, ATOM_EXPRESSION, &wide_type);
        id->low = 0;
        id->high = INT32_MAX;
        positions->ids[dimension] = id;
    }
    Walk walk = {arena, lanes, positions, arena_pointer_map(arena), estimates};
    FOR_EACH (Decl, parameter, kernel->parameters)
        set_value(&walk, parameter, new_unknown(&walk, parameter->type, parameter, 0));
    walk_code(&walk, function_body(kernel));
    return positions;
}

Positions *find_positions(const Lanes *lanes)
{
    return walk_kernel(lanes, false);
}

Positions *estimate_positions(const Lanes *lanes)
{
    return walk_kernel(lanes, true);
}

const Linear *position_of(const Positions *positions, const Node *node)
{
    return g_hash_table_lookup(positions->values, node);
}

Spread hidden_spread(const Positions *positions, const Linear *value)
{
    Spread spread = value ? 0 : SPREAD_ALL;
    for (int i = 0; value && i < value->count; i++) {
        const Atom *atom = value->terms[i].atom;
        spread |= GPOINTER_TO_UINT(g_hash_table_lookup(positions->spreads, atom));
        for (int j = 0; j < atom->factor_count; j++)
            spread |= GPOINTER_TO_UINT(g_hash_table_lookup(positions->spreads, atom->factors[j]));
    }
    return spread;
}
