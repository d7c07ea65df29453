#include "passes/values/symbols.h"

#include "passes/values/arithmetic.h"

const Symbol *term_symbol(Value value, int index)
{
    return (const Symbol *)value->terms[index].atom;
}

static guint hash_value(Value value)
{
    guint hash = value ? (guint)value->low : 0;
    for (int i = 0; value && i < value->count; i++)
        hash = hash * 31 + (guint)value->terms[i].atom->serial * 7 + (guint)value->terms[i].scale;
    return hash;
}

static guint hash_symbol(const void *data)
{
    const Symbol *symbol = data;
    return g_direct_hash(symbol->key) + symbol->kind * 37 + symbol->op +
           hash_value(symbol->a) * 131 + hash_value(symbol->b) * 8191;
}

static bool same_operand(Value a, Value b)
{
    return a == b || (a && b && linear_equal(a, b));
}

static gboolean same_symbol(const void *first, const void *second)
{
    const Symbol *a = first, *b = second;
    return a->kind == b->kind && a->op == b->op && a->key == b->key && same_operand(a->a, b->a) &&
           same_operand(a->b, b->b);
}

Symbols *symbols_new(Arena *arena)
{
    Symbols *symbols = ARENA_NEW(arena, Symbols);
    symbols->arena = arena;
    symbols->table = arena_own(arena, g_hash_table_new(hash_symbol, same_symbol),
                               (GDestroyNotify)g_hash_table_unref);
    return symbols;
}

Value value_constant(Symbols *symbols, int64_t number)
{
    Linear *constant = ARENA_NEW(symbols->arena, Linear);
    constant->low = constant->high = number;
    return constant;
}

static int weight_of(Value value)
{
    int weight = 0;
    for (int i = 0; value && i < value->count; i++)
        weight += term_symbol(value, i)->weight;
    return MIN(weight, SYMBOL_WEIGHT_LIMIT);
}

bool value_varies(Value value)
{
    for (int i = 0; value && i < value->count; i++)
        if (term_symbol(value, i)->varies)
            return true;
    return false;
}

static Value intern(Symbols *symbols, Symbol wanted, const Type *type)
{
    Symbol *symbol = g_hash_table_lookup(symbols->table, &wanted);
    if (!symbol) {
        symbol = ARENA_NEW(symbols->arena, Symbol);
        *symbol = wanted;
        symbol->atom = (Atom){.serial = ++symbols->count, .low = INT64_MIN, .high = INT64_MAX};
        if (type && type->kind == TYPE_BOOL) {
            symbol->atom.low = 0;
            symbol->atom.high = 1;
        } else if (type && type->kind == TYPE_INTEGER) {
            if (type->size < 4 || symbols->bounds_words)
                type_bounds(type, &symbol->atom.low, &symbol->atom.high);
            if (!type->is_signed)
                symbol->atom.low = 0;
        }
        symbol->weight = 1 + weight_of(wanted.a) + weight_of(wanted.b);
        symbol->varies =
            wanted.kind == SYMBOL_ITEM || value_varies(wanted.a) || value_varies(wanted.b);
        g_hash_table_add(symbols->table, symbol);
    }
    return linear_atom(symbols->arena, &symbol->atom);
}

Value value_symbol(Symbols *symbols, SymbolKind kind, const void *key, Value a, Value b,
                   const Type *type)
{
    return intern(symbols, (Symbol){.kind = kind, .key = key, .a = a, .b = b}, type);
}

Value value_fresh(Symbols *symbols, const Type *type)
{
    Value serial = value_constant(symbols, symbols->count);
    return value_symbol(symbols, SYMBOL_FREE, NULL, serial, NULL, type);
}

static Value operation(Symbols *symbols, Operator op, Value a, Value b)
{
    return intern(symbols, (Symbol){.kind = SYMBOL_OPERATION, .op = op, .a = a, .b = b}, NULL);
}

Value value_add(Symbols *symbols, Value a, Value b, int64_t scale)
{
    Value sum = linear_add(symbols->arena, a, b, scale);
    if (sum)
        return sum;
    return value_symbol(
        symbols, SYMBOL_FREE, symbols, a,
        value_symbol(symbols, SYMBOL_FREE, symbols, b, value_constant(symbols, scale), NULL), NULL);
}

Value value_offset(Symbols *symbols, Value a, int64_t offset)
{
    return value_add(symbols, a, value_constant(symbols, offset), 1);
}

// Multiplies out, so that (y + 1) * w and y * w differ by w.
static Value multiply(Symbols *symbols, Value a, Value b)
{
    if (a->count * b->count > 6)
        return operation(symbols, OP_MUL, a, b);
    Value product = value_add(symbols, value_constant(symbols, 0), b, a->low);
    for (int i = 0; i < a->count; i++) {
        const Atom *x = a->terms[i].atom;
        Value row =
            value_add(symbols, value_constant(symbols, 0), linear_atom(symbols->arena, x), b->low);
        for (int j = 0; j < b->count; j++) {
            const Atom *y = b->terms[j].atom;
            bool in_order = x->serial < y->serial;
            Value pair = operation(symbols, OP_MUL, linear_atom(symbols->arena, in_order ? x : y),
                                   linear_atom(symbols->arena, in_order ? y : x));
            row = value_add(symbols, row, pair, b->terms[j].scale);
        }
        product = value_add(symbols, product, row, a->terms[i].scale);
    }
    return product;
}

static Value one_minus(Symbols *symbols, Value a)
{
    return value_add(symbols, value_constant(symbols, 1), a, -1);
}

static bool is_truth_value(Value value)
{
    if (value->count != 1)
        return false;
    Operator op = term_symbol(value, 0)->op;
    int64_t scale = value->terms[0].scale;
    return (op == OP_LT || op == OP_EQ || op == OP_LOGICAL_AND) &&
           ((scale == 1 && value->low == 0) || (scale == -1 && value->low == 1));
}

Value value_not(Symbols *symbols, Value a)
{
    if (a->count == 0)
        return value_constant(symbols, a->low == 0);
    return is_truth_value(a) ? one_minus(symbols, a) : operation(symbols, OP_EQ, a, NULL);
}

Value value_truth(Symbols *symbols, Value a)
{
    return one_minus(symbols, value_not(symbols, a));
}

static Value less(Symbols *symbols, Value a, Value b)
{
    Value gap = value_add(symbols, a, b, -1);
    return gap->count == 0 ? value_constant(symbols, gap->low < 0)
                           : operation(symbols, OP_LT, gap, NULL);
}

static Value both(Symbols *symbols, Value a, Value b)
{
    if (a->count == 0)
        return a->low ? b : a;
    if (b->count == 0)
        return b->low ? a : b;
    return operation(symbols, OP_LOGICAL_AND, a, b);
}

Value value_operate(Symbols *symbols, Operator op, Value a, Value b)
{
    static const Type widest = {.kind = TYPE_INTEGER, .is_signed = true, .size = 8};
    int64_t folded;
    if (a->count == 0 && b->count == 0 && integer_fold(op, &widest, a->low, b->low, &folded))
        return value_constant(symbols, folded);
    switch (op) {
    case OP_ADD:
    case OP_SUB:
        return value_add(symbols, a, b, op == OP_ADD ? 1 : -1);
    case OP_MUL:
        return multiply(symbols, a, b);
    case OP_LT:
    case OP_GT:
        return op == OP_LT ? less(symbols, a, b) : less(symbols, b, a);
    case OP_GE:
    case OP_LE:
        return one_minus(symbols, op == OP_GE ? less(symbols, a, b) : less(symbols, b, a));
    case OP_EQ:
        return value_not(symbols, value_add(symbols, a, b, -1));
    case OP_NE:
        return value_truth(symbols, value_add(symbols, a, b, -1));
    case OP_LOGICAL_AND:
        return both(symbols, value_truth(symbols, a), value_truth(symbols, b));
    case OP_LOGICAL_OR:
        return one_minus(symbols, both(symbols, value_not(symbols, a), value_not(symbols, b)));
    default:
        if (op == OP_SHL && b->count == 0 && b->low >= 0 && b->low < 32)
            return multiply(symbols, a, value_constant(symbols, INT64_C(1) << b->low));
        return operation(symbols, op, a, b);
    }
}

const Symbol *value_root(Value address)
{
    for (int i = 0; i < address->count; i++) {
        const Symbol *symbol = term_symbol(address, i);
        if ((symbol->kind == SYMBOL_ADDRESS || symbol->kind == SYMBOL_TARGET) &&
            address->terms[i].scale == 1)
            return symbol;
    }
    return NULL;
}

static Value replace_symbol(Symbols *symbols, const Symbol *symbol, Replacer replacer, void *data)
{
    Value replacement = replacer(symbol, data);
    if (replacement)
        return replacement;
    if (symbol->kind != SYMBOL_OPERATION || symbol->weight > SYMBOL_WEIGHT_LIMIT)
        return linear_atom(symbols->arena, &symbol->atom);
    Value a = value_replace(symbols, symbol->a, replacer, data);
    Value b =
        symbol->b ? value_replace(symbols, symbol->b, replacer, data) : value_constant(symbols, 0);
    return value_operate(symbols, symbol->op, a, b);
}

Value value_replace(Symbols *symbols, Value value, Replacer replacer, void *data)
{
    Value sum = value_constant(symbols, value->low);
    for (int i = 0; i < value->count; i++) {
        Value term = replace_symbol(symbols, term_symbol(value, i), replacer, data);
        sum = value_add(symbols, sum, term, value->terms[i].scale);
    }
    return sum;
}
