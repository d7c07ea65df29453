// Evaluates expressions for the path machine of machine.h.
#include "passes/analysis/control.h"
#include "passes/analysis/copies.h"
#include "passes/analysis/effects.h"
#include "passes/config/assumptions.h"
#include "passes/config/configurable.h"
#include "passes/paths/memory.h"
#include "passes/values/arithmetic.h"

#include <string.h>

static bool is_integer(const Type *type)
{
    return type->kind == TYPE_INTEGER || type->kind == TYPE_BOOL;
}

static int64_t pointer_step(const Type *pointer)
{
    return MAX(pointer->element->size, 1);
}

static Value opaque(Machine *machine, const char *name, Value a, Value b, const Type *type)
{
    return value_symbol(machine->symbols, SYMBOL_FREE, g_intern_string(name), a, b, type);
}

// To find a fault, words are taken not to wrap. To vouch for a repair, that must be proved.
static Value wrap(Machine *machine, Value value, const Type *type, bool is_signed_sum)
{
    Symbols *symbols = machine->symbols;
    if (type->kind == TYPE_BOOL)
        return value_truth(symbols, value);
    if (type->kind != TYPE_INTEGER)
        return value;
    if (value->count == 0)
        return value_constant(symbols, integer_convert(value->low, type));
    if (type->size >= 4 && (is_signed_sum || !machine->assumes_nothing))
        return value;
    int64_t low, high;
    type_bounds(type, &low, &high);
    Interval range = constraints_bounds(symbols, machine->constraints, value);
    bool only_falls = value->count == 1 && value->terms[0].scale == 1 && value->low <= 0;
    if (range.low >= (type->is_signed ? low : 0) && range.high <= high &&
        (range.high < INT64_MAX || only_falls))
        return value;
    machine->has_opened |= type->size >= 4;
    return opaque(machine, "narrow", value, value_constant(symbols, type->is_signed ? low : high),
                  type);
}

static Value convert(Machine *machine, Value value, const Type *from, const Type *to)
{
    bool from_number = is_integer(from) || from->kind == TYPE_POINTER;
    if (to->kind == TYPE_EVENT || to->kind == TYPE_POINTER || (is_integer(to) && from_number))
        return wrap(machine, value, to, to->is_signed && to->size > from->size);
    return opaque(machine, to->spelling, value, NULL, to);
}

static Location locate(Machine *machine, const Node *object)
{
    Symbols *symbols = machine->symbols;
    const Node *base = object->kid_count > 0 ? object->kids[0] : NULL;
    if (object->kind == NODE_VARIABLE)
        return (Location){.address = memory_address_of(machine, object->decl)};
    if (!base || object->kind == NODE_COMPOUND || object->kind == NODE_OTHER) {
        FOR_EACH_KID (kid, object)
            machine_evaluate(machine, kid);
        return (Location){.address = value_fresh(symbols, NULL)};
    }
    Location where = node_is_object(base) ? locate(machine, base)
                                          : (Location){.address = machine_evaluate(machine, base)};
    if (object->kind == NODE_MEMBER) {
        where.address = value_offset(symbols, where.address, object->field->offset);
    } else if (object->kind == NODE_SUBSCRIPT) {
        if (node_skip_parens(base)->kind == NODE_DECAY) {
            where.array = where.address;
            where.array_size = node_skip_parens(base)->kids[0]->type->size;
        }
        Value index = machine_evaluate(machine, object->kids[1]);
        where.address = value_add(symbols, where.address, index, MAX(object->type->size, 1));
    }
    return where;
}

static void observe_access(Machine *machine, const Node *node, Location where, const Type *type,
                           bool writes)
{
    if (type->space != SPACE_PRIVATE && type->space != SPACE_CONSTANT)
        machine->observer->access(machine, node, where, MAX(type->size, 1), writes);
}

// A member or lanes of a value, known by how they are written.
static Value part_of(Machine *machine, const Node *node, Value whole)
{
    if (!node_is_exact(node) || node->kid_count > 1)
        return value_fresh(machine->symbols, node->type);
    return opaque(machine, span_text(node->span), whole, NULL, node->type);
}

static Value load(Machine *machine, const Node *object, Location where)
{
    object = node_skip_parens(object);
    observe_access(machine, object, where, object->type, false);
    if (object->kind != NODE_LANES)
        return memory_load(machine, where.address, object->type);
    return part_of(machine, object, memory_load(machine, where.address, object->kids[0]->type));
}

// Iterations of a loop that would store an event there are ones that no host asks for.
static bool is_past_end(Location where, const Type *type)
{
    return where.array && linear_same_terms(where.address, where.array) &&
           where.address->low - where.array->low + type->size > where.array_size;
}

static void store(Machine *machine, const Node *update, Location where, Value value)
{
    const Node *object = node_skip_parens(update->kids[0]);
    observe_access(machine, object, where, object->type, true);
    Value old =
        object->type->kind == TYPE_EVENT ? memory_load(machine, where.address, object->type) : NULL;
    if (object->kind == NODE_LANES)
        memory_fill(machine, where.address, FILL_UNKNOWN);
    else
        memory_store(machine, where.address, object->type, value);
    if (old && !machine->opens_macros && is_past_end(where, object->type))
        machine->is_stopped |= machine->open_loops > 0;
    if (old)
        machine->observer->overwrite_event(machine, update, old);
}

// A residue modulo 4 builds on the parity, so that the two agree.
static int64_t choose_residue(Machine *machine, const Node *node, Value symbol, int64_t modulus)
{
    Symbols *symbols = machine->symbols;
    int64_t step = modulus == 4 ? 2 : 1;
    int64_t residue = step > 1 ? choose_residue(machine, node, symbol, step) : 0;
    Value rest = value_operate(symbols, OP_REM, symbol, value_constant(symbols, modulus));
    machine->constraints = constraints_assume_natural(symbols, machine->constraints, rest);
    while (residue + step < modulus &&
           machine_decide(machine, value_offset(symbols, rest, -residue), node))
        residue += step;
    return residue;
}

// Settles a small residue of a value that the group shares, and with it those of its neighbours.
static Value split_residue(Machine *machine, const Node *node, Value value, int64_t modulus)
{
    Symbols *symbols = machine->symbols;
    int64_t residue = value->low % modulus;
    for (int i = 0; i < value->count; i++) {
        int64_t scale = value->terms[i].scale % modulus;
        Value symbol = linear_atom(symbols->arena, value->terms[i].atom);
        if (scale != 0)
            residue += scale * choose_residue(machine, node, symbol, modulus);
    }
    return value_constant(symbols, (residue % modulus + modulus) % modulus);
}

static Value operate(Machine *machine, const Node *node, Value a, Value b)
{
    Symbols *symbols = machine->symbols;
    const Type *left = node->kids[0]->type;
    const Type *right = node->kid_count > 1 ? node->kids[1]->type : NULL;
    bool adds = node->op == OP_ADD || node->op == OP_SUB;
    bool right_points = right && right->kind == TYPE_POINTER;
    if (left->kind == TYPE_POINTER && !right_points && adds)
        return value_add(symbols, a, b, pointer_step(left) * (node->op == OP_ADD ? 1 : -1));
    if (right_points && node->op == OP_ADD)
        return value_add(symbols, b, a, pointer_step(right));
    if (right_points && adds)
        return value_operate(symbols, OP_DIV, value_add(symbols, a, b, -1),
                             value_constant(symbols, pointer_step(right)));
    if (!right_points && (!is_integer(left) || (right && !is_integer(right))))
        return opaque(machine, operator_text(node->op), a, b, node->type);

    // The right operand of a compound assignment has the type that it is computed in.
    const Type *type = !right || node->op == OP_SHL || node->op == OP_SHR ? left : right;
    int64_t folded;
    if (a->count == 0 && b->count == 0) {
        iteration_budget_observe(symbols->arena, machine->budget, node, node->op, a->low, b->low);
        if (integer_fold(node->op, type, a->low, b->low, &folded))
            return value_constant(symbols, integer_convert(folded, node->type));
    }
    int64_t modulus = b->count > 0                                         ? 0
                      : node->op == OP_REM                                 ? b->low
                      : node->op == OP_AND && (b->low == 1 || b->low == 3) ? b->low + 1
                                                                           : 0;
    if (modulus > 1 && modulus <= RESIDUE_LIMIT && a->count > 0 && !value_varies(a) &&
        machine->plain_depth == 0)
        return split_residue(machine, node, a, modulus);
    return wrap(machine, value_operate(symbols, node->op, a, b), node->type,
                operator_compares(node->op) ||
                    (type->is_signed && node->type->is_signed && node->op != OP_SHL));
}

static Value update(Machine *machine, const Node *node)
{
    Value operand = node->kind == NODE_ASSIGN ? machine_evaluate(machine, node->kids[1])
                                              : value_constant(machine->symbols, 1);
    Location where = locate(machine, node->kids[0]);
    Value old = node->op == OP_NONE ? NULL : load(machine, node->kids[0], where);
    Value value = old ? operate(machine, node, old, operand) : operand;
    store(machine, node, where, value);
    return node->is_postfix && old ? old : value;
}

static Value unary(Machine *machine, const Node *node)
{
    Symbols *symbols = machine->symbols;
    Value value = machine_evaluate(machine, node->kids[0]);
    if (!is_integer(node->type))
        return opaque(machine, operator_text(node->op), value, NULL, node->type);
    if (node->op == OP_NOT)
        return value_not(symbols, value);
    if (node->op == OP_PLUS)
        return value;
    Value from = value_constant(symbols, node->op == OP_COMPLEMENT ? -1 : 0);
    return wrap(machine, value_add(symbols, from, value, -1), node->type, node->type->is_signed);
}

static bool required_size(Machine *machine, int64_t sizes[3])
{
    if (!function_required_group_size(machine->entry, sizes))
        return false;
    bool is_open = machine->opens_macros && !function_fixed_group_size(machine->entry, sizes);
    machine->has_opened |= is_open;
    return !is_open;
}

static Value work_item(Machine *machine, const Node *call, Value dimension)
{
    Symbols *symbols = machine->symbols;
    const char *name = call->decl->name;
    int64_t sizes[3];
    bool is_required = dimension && dimension->count == 0 && dimension->low >= 0 &&
                       dimension->low < 3 && required_size(machine, sizes);
    Value item = value_symbol(symbols, SYMBOL_ITEM, NULL, dimension, NULL, call->type);
    Value group = value_symbol(symbols, SYMBOL_GROUP, NULL, dimension, NULL, call->type);
    Value size =
        is_required
            ? value_constant(symbols, sizes[dimension->low])
            : value_offset(symbols, opaque(machine, "size", dimension, NULL, call->type), 1);
    if (is_required && sizes[dimension->low] == 1)
        item = value_constant(symbols, 0);
    else if (is_required)
        machine->constraints = constraints_assume(symbols, machine->constraints,
                                                  value_operate(symbols, OP_LT, item, size), true);
    if (strcmp(name, "get_local_id") == 0 || strcmp(name, "get_local_linear_id") == 0)
        return item;
    if (strcmp(name, "get_group_id") == 0)
        return group;
    if (strcmp(name, "get_local_size") == 0 && !machine->assumes_nothing)
        return size; // but a last group may be smaller
    machine->has_opened |= machine->assumes_nothing;
    if (strcmp(name, "get_global_id") == 0) // and a launch may have an offset
        return value_add(symbols, item,
                         machine->assumes_nothing
                             ? opaque(machine, name, dimension, NULL, call->type)
                             : value_operate(symbols, OP_MUL, group, size),
                         1);
    Value other = opaque(machine, name, dimension, NULL, call->type);
    return strstr(name, "_size") || strstr(name, "_num_") ? value_offset(symbols, other, 1) : other;
}

static Value extreme(Machine *machine, const Node *call, Value a, Value b, bool is_least)
{
    Symbols *symbols = machine->symbols;
    Value result = value_extreme(symbols, a, b, is_least, call->type);
    Value known = constraints_at_most(symbols, machine->constraints, a, b)   ? (is_least ? a : b)
                  : constraints_at_most(symbols, machine->constraints, b, a) ? (is_least ? b : a)
                                                                             : NULL;
    // Once it has been a symbol, the constraints about it are under that name.
    void *symbol = (void *)term_symbol(result, 0);
    if (known && !g_hash_table_contains(machine->extremes, symbol))
        return known;
    g_hash_table_add(machine->extremes, symbol);
    for (int i = 0; i < 2; i++) {
        Value beyond = value_operate(symbols, is_least ? OP_GT : OP_LT, result, i == 0 ? a : b);
        machine->constraints = constraints_assume(symbols, machine->constraints, beyond, false);
    }
    if (known)
        machine->constraints = constraints_assume(symbols, machine->constraints,
                                                  value_add(symbols, result, known, -1), false);
    return result;
}

static Value pure_call(Machine *machine, const Node *call, const Value *arguments)
{
    Symbols *symbols = machine->symbols;
    if (is_integer(call->type) && call->kid_count >= 2) {
        if (node_calls(call, "min") || node_calls(call, "max"))
            return extreme(machine, call, arguments[0], arguments[1], node_calls(call, "min"));
        if (node_calls(call, "clamp"))
            return extreme(machine, call, extreme(machine, call, arguments[0], arguments[1], false),
                           arguments[2], true);
        if (node_calls(call, "mul24"))
            return value_operate(symbols, OP_MUL, arguments[0], arguments[1]);
        if (node_calls(call, "mad24"))
            return value_add(symbols, value_operate(symbols, OP_MUL, arguments[0], arguments[1]),
                             arguments[2], 1);
    }
    Value rest = NULL;
    for (int i = 1; i < call->kid_count; i++)
        rest = opaque(machine, ",", rest, arguments[i], NULL);
    return opaque(machine, call->decl->name, arguments[0], rest, call->type);
}

static Value memory_call(Machine *machine, const Node *call, const Value *arguments, bool writes)
{
    FOR_EACH_KID (kid, call) {
        if (kid->type->kind != TYPE_POINTER)
            continue;
        Location where = {.address = arguments[kid->position]};
        const char *name = call->decl->name;
        int64_t size = pointer_step(kid->type);
        if (g_str_has_prefix(name, "vload") || g_str_has_prefix(name, "vstore")) {
            const char *digits = strpbrk(name, "123456789");
            size *= digits ? g_ascii_strtoll(digits, NULL, 10) : 1;
            where.address =
                value_add(machine->symbols, where.address, arguments[kid->position - 1], size);
        }
        machine->observer->access(machine, call, where, size, writes);
        if (writes)
            memory_fill(machine, where.address, FILL_UNKNOWN);
    }
    return value_fresh(machine->symbols, call->type);
}

// A symbol for all that a helper's result depends on, or NULL if it does more than compute it.
static Value name_of_call(Machine *machine, const Node *call, const Value *arguments)
{
    if (call->decl->is_builtin || call->type->kind == TYPE_VOID)
        return NULL;
    Effects effects = function_effects(call->decl);
    if (effects.writes || (effects.reads & SPACE_BIT(SPACE_PRIVATE)) || effects.uses_images ||
        effects.converges || effects.synchronises || effects.is_opaque)
        return NULL;
    Value inputs = NULL;
    FOR_EACH_KID (kid, call) {
        Value argument = arguments[kid->position];
        inputs = opaque(machine, ",", inputs, argument, NULL);
        // Any load tells the version of the memory.
        if (kid->type->kind == TYPE_POINTER && effects.reads)
            inputs = opaque(machine, ",", inputs,
                            memory_load(machine, argument, kid->type->element), NULL);
    }
    return value_symbol(machine->symbols, SYMBOL_FREE, call->decl, inputs, NULL, call->type);
}

typedef struct {
    Value result;
    const Constraints *constraints; // that it rests on
} Memo;

// The same call gives the same result, however little of it the machine could follow.
static Value recall(Machine *machine, Value name, const Constraints *constraints, Value result)
{
    Memo *memo = g_hash_table_lookup(machine->memos, term_symbol(name, 0));
    const Constraints *held = constraints;
    while (memo && held && held != memo->constraints)
        held = held->next;
    if (memo && held == memo->constraints)
        return memo->result;
    memo = ARENA_NEW(machine->symbols->arena, Memo);
    *memo = (Memo){result, constraints};
    g_hash_table_insert(machine->memos, (void *)term_symbol(name, 0), memo);
    return result;
}

static Value call(Machine *machine, const Node *node)
{
    Value *arguments = ARENA_ARRAY(machine->symbols->arena, Value, node->kid_count + 1);
    FOR_EACH_KID (kid, node)
        arguments[kid->position] = machine_evaluate(machine, kid);
    BuiltinKind kind = builtin_kind(node);
    if (kind == BUILTIN_WORK_ITEM)
        return work_item(machine, node, arguments[0]);
    if (kind == BUILTIN_PURE)
        return pure_call(machine, node, arguments);
    if (kind == BUILTIN_LOAD || kind == BUILTIN_STORE || kind == BUILTIN_ATOMIC ||
        (kind == BUILTIN_FENCE && !node_calls(node, "async_work_group_copy_fence")))
        return memory_call(machine, node, arguments, kind != BUILTIN_LOAD);
    Value name = name_of_call(machine, node, arguments);
    const Constraints *constraints = machine->constraints;
    Value result = machine_call(machine, node, arguments);
    if (name)
        return recall(machine, name, constraints, result ? result : name);
    return result ? result : value_fresh(machine->symbols, node->type);
}

static Value unmodelled(Machine *machine, const Node *node)
{
    FOR_EACH_KID (kid, node) {
        if (node_is_statement(kid) && (node_async_parts(kid) & HAS_EVENT))
            machine_give_up(machine, node);
        else if (node_is_object(kid))
            memory_fill(machine, locate(machine, kid).address, FILL_UNKNOWN);
        else if (!node_is_statement(kid))
            machine_evaluate(machine, kid);
    }
    return value_fresh(machine->symbols, node->type);
}

Value machine_open_number(Machine *machine, const void *key, int64_t number)
{
    Symbols *symbols = machine->symbols;
    static const Type word = {.kind = TYPE_INTEGER, .is_signed = true, .size = 4};
    Value open = value_symbol(symbols, SYMBOL_FREE, key, value_constant(symbols, number), NULL,
                              number == (int32_t)number ? &word : NULL);
    // A size stays positive, and a flag may be turned off.
    Value is_small = value_operate(symbols, OP_LT, open, value_constant(symbols, number > 1));
    if (number >= 0)
        machine->constraints = constraints_assume(symbols, machine->constraints, is_small, false);
    machine->has_opened = true;
    return open;
}

static bool is_written_with_call(const Node *literal)
{
    for (const Node *at = literal; at && span_holds(literal->span, at->span); at = at->parent)
        if (at->kind == NODE_CALL)
            return true;
    return false;
}

static Value number(Machine *machine, const Node *literal)
{
    Value value = value_constant(machine->symbols, literal->value);
    if (!machine->opens_macros || !literal_may_change(literal))
        return value;
    if (literal->decl)
        return machine_open_number(machine, literal->decl, literal->value);
    // The 0 and 1 in a macro that writes a call are its event, its count or its dimension.
    if (literal->value <= 1 && literal->kind == NODE_INTEGER && !node_is_free_number(literal) &&
        is_written_with_call(literal))
        return value;
    const char *name = source_code_after(literal->written.source, literal->written.begin)->text;
    return machine_open_number(machine, g_intern_string(name), literal->value);
}

Value machine_evaluate(Machine *machine, const Node *node)
{
    // On a long path, going through its constraints is most of the work.
    enum { COMPARISONS_PER_STEP = 32 };
    machine->steps += 1 + machine->symbols->comparisons / COMPARISONS_PER_STEP;
    machine->symbols->comparisons %= COMPARISONS_PER_STEP;
    if (node_is_object(node))
        return load(machine, node, locate(machine, node));
    switch (node->kind) {
    case NODE_INTEGER:
    case NODE_SIZEOF:
        return number(machine, node);
    case NODE_FLOAT: {
        int64_t bits;
        memcpy(&bits, &node->real, sizeof bits);
        return opaque(machine, "float", value_constant(machine->symbols, bits), NULL, NULL);
    }
    case NODE_PAREN:
    case NODE_LOAD:
        return machine_evaluate(machine, node->kids[0]);
    case NODE_DECAY:
    case NODE_ADDRESS:
        return locate(machine, node->kids[0]).address;
    case NODE_CONVERT:
    case NODE_CAST:
        return convert(machine, machine_evaluate(machine, node->kids[0]), node->kids[0]->type,
                       node->type);
    case NODE_MEMBER:
    case NODE_LANES:
        return part_of(machine, node, machine_evaluate(machine, node->kids[0]));
    case NODE_UNARY:
        return unary(machine, node);
    case NODE_BINARY: {
        if (node->op == OP_LOGICAL_AND || node->op == OP_LOGICAL_OR)
            return machine_short_circuit(machine, node);
        Value a = machine_evaluate(machine, node->kids[0]);
        Value b = machine_evaluate(machine, node->kids[1]);
        return node->op == OP_COMMA ? b : operate(machine, node, a, b);
    }
    case NODE_ASSIGN:
    case NODE_INCREMENT:
        return update(machine, node);
    case NODE_CHOICE:
        return machine_choose_arm(machine, node);
    case NODE_CALL:
        return call(machine, node);
    default:
        return unmodelled(machine, node);
    }
}

static void initialise(Machine *machine, Value address, const Type *type, const Node *initialiser)
{
    if (initialiser->kind != NODE_LIST || type->kind != TYPE_ARRAY) {
        memory_store(machine, address, type, machine_evaluate(machine, initialiser));
        return;
    }
    FOR_EACH_KID (kid, initialiser) {
        Value element =
            value_offset(machine->symbols, address, kid->position * type->element->size);
        initialise(machine, element, type->element, kid);
        if (kid->kind == NODE_OTHER)
            memory_fill(machine, address, FILL_UNKNOWN);
    }
}

void machine_run_simple(Machine *machine, const Node *statement)
{
    FOR_EACH_KID (kid, statement) {
        if (kid->kind != NODE_DEFINE) {
            machine_evaluate(machine, kid);
            continue;
        }
        Value address = memory_address_of(machine, kid->decl);
        const Node *initialiser = kid->kids[0];
        bool is_list = initialiser && initialiser->kind == NODE_LIST;
        memory_fill(machine, address, is_list ? FILL_ZERO : FILL_UNSET);
        if (initialiser)
            initialise(machine, address, kid->decl->type, initialiser);
    }
}
