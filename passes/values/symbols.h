// Symbolic values: Linear sums whose atoms remember how they were computed, so that equal
// computations give equal values. Arithmetic here does not wrap, so it is for the path machine
// alone, and a Value is never NULL.
#ifndef PASSES_VALUES_SYMBOLS_H
#define PASSES_VALUES_SYMBOLS_H

#include "passes/values/linear.h"

typedef const Linear *Value;

typedef enum {
    SYMBOL_FREE,     // some number, known by `key` and its operands
    SYMBOL_ADDRESS,  // of the variable `key`
    SYMBOL_TARGET,   // where the pointer `key` pointed at the start
    SYMBOL_ITEM,     // the local id in dimension `a`
    SYMBOL_GROUP,    // the group's id in dimension `a`
    SYMBOL_DATA,     // what address `a` holds in version `b` of its memory
    SYMBOL_OPERATION // `a op b`; OP_LT and OP_EQ compare `a` with zero
} SymbolKind;

typedef struct {
    Atom atom;
    SymbolKind kind;
    Operator op;
    const void *key;
    Value a, b;
    int weight;  // the symbols in it, itself included
    bool varies; // computed from a local id
} Symbol;

// Heavier symbols are not looked into.
enum { SYMBOL_WEIGHT_LIMIT = 48 };

typedef struct {
    Arena *arena;
    GHashTable *table;
    int count;
    bool bounds_words; // a 32-bit type bounds a symbol too
    long comparisons;  // with constraints, since whoever bounds the work last cleared it
} Symbols;

Symbols *symbols_new(Arena *arena);

Value value_constant(Symbols *symbols, int64_t number);
// `type` bounds it, and may be NULL, as may `a` and `b`.
Value value_symbol(Symbols *symbols, SymbolKind kind, const void *key, Value a, Value b,
                   const Type *type);
// A value that equals no other.
Value value_fresh(Symbols *symbols, const Type *type);
// a + scale * b
Value value_add(Symbols *symbols, Value a, Value b, int64_t scale);
Value value_offset(Symbols *symbols, Value a, int64_t offset);
// Any binary operator on integers, but the comma.
Value value_operate(Symbols *symbols, Operator op, Value a, Value b);
// 1 if it is zero, else 0; and the reverse.
Value value_not(Symbols *symbols, Value a);
Value value_truth(Symbols *symbols, Value a);

const Symbol *term_symbol(Value value, int index);
// The SYMBOL_ADDRESS or SYMBOL_TARGET that an address is based on, or NULL.
const Symbol *value_root(Value address);
bool value_varies(Value value);

// Returns what to put in a symbol's place, or NULL to keep it.
typedef Value (*Replacer)(const Symbol *symbol, void *data);
Value value_replace(Symbols *symbols, Value value, Replacer replacer, void *data);

#endif
