#include "passes/values/constraints.h"

#include <stdlib.h>

// Numbers beyond this count as unbounded, which keeps sums and products from overflowing.
#define LARGE (INT64_C(1) << 40)

static const Interval anything = {INT64_MIN, INT64_MAX};

static const char least_key, greatest_key;

Value value_extreme(Symbols *symbols, Value a, Value b, bool is_least, const Type *type)
{
    return value_symbol(symbols, SYMBOL_FREE, is_least ? &least_key : &greatest_key, a, b, type);
}

bool symbol_is_least(const Symbol *symbol)
{
    return symbol->key == &least_key;
}

bool symbol_is_extreme(const Symbol *symbol)
{
    return symbol->key == &least_key || symbol->key == &greatest_key;
}

static bool is_derived(const Symbol *symbol)
{
    return symbol->kind == SYMBOL_OPERATION || symbol_is_extreme(symbol);
}

static bool is_large(int64_t number)
{
    return number <= -LARGE || number >= LARGE;
}

static Interval meet(Interval a, Interval b)
{
    return (Interval){MAX(a.low, b.low), MIN(a.high, b.high)};
}

// One end of a + scale * b.
static int64_t bound_sum(int64_t a, int64_t b, int64_t scale, int64_t unbounded)
{
    int64_t product;
    if (is_large(a) || is_large(b) || __builtin_mul_overflow(b, scale, &product) ||
        is_large(product))
        return unbounded;
    return a + product;
}

static Interval add_scaled(Interval a, Interval b, int64_t scale)
{
    return (Interval){bound_sum(a.low, scale > 0 ? b.low : b.high, scale, INT64_MIN),
                      bound_sum(a.high, scale > 0 ? b.high : b.low, scale, INT64_MAX)};
}

static Interval truth_range(Answer answer)
{
    return (Interval){answer == ANSWER_YES, answer != ANSWER_NO};
}

static Interval product_range(Interval a, Interval b)
{
    if (a.low == a.high || b.low == b.high) {
        int64_t scale = a.low == a.high ? a.low : b.low;
        Interval zero = {0, 0};
        return scale == 0 ? zero : add_scaled(zero, a.low == a.high ? b : a, scale);
    }
    if (a.low < 0 || b.low < 0)
        return anything;
    return (Interval){bound_sum(0, a.low, b.low, 0), bound_sum(0, a.high, b.high, INT64_MAX)};
}

static Interval quotient_range(Interval a, int64_t divisor)
{
    return (Interval){is_large(a.low) ? INT64_MIN : a.low / divisor,
                      is_large(a.high) ? INT64_MAX : a.high / divisor};
}

static Value replace_pinned(const Symbol *symbol, void *data);

typedef struct {
    Symbols *symbols;
    const Constraints *constraints;
} Context;

static Interval operation_range(Symbols *symbols, const Constraints *constraints,
                                const Symbol *symbol)
{
    if (symbol->op == OP_EQ) {
        Answer nonzero = constraints_decide(symbols, constraints, symbol->a);
        return truth_range(nonzero == ANSWER_UNKNOWN ? nonzero : (Answer)(nonzero == ANSWER_NO));
    }
    Interval a = constraints_bounds(symbols, constraints, symbol->a);
    if (symbol->op == OP_LT)
        return (Interval){a.high < 0, a.low < 0};
    Interval b = constraints_bounds(symbols, constraints, symbol->b);
    if (symbol_is_extreme(symbol))
        return symbol_is_least(symbol) ? (Interval){MIN(a.low, b.low), MIN(a.high, b.high)}
                                       : (Interval){MAX(a.low, b.low), MAX(a.high, b.high)};
    if (a.low == a.high && b.low == b.high) {
        Value exact = value_operate(symbols, symbol->op, value_constant(symbols, a.low),
                                    value_constant(symbols, b.low));
        return exact->count == 0 ? (Interval){exact->low, exact->low} : anything;
    }
    bool by_constant = b.low == b.high && b.low > 0;
    switch (symbol->op) {
    case OP_LOGICAL_AND:
        return (Interval){a.low > 0 && b.low > 0, a.high > 0 && b.high > 0};
    case OP_MUL:
        return product_range(a, b);
    case OP_DIV:
        return by_constant ? quotient_range(a, b.low) : anything;
    case OP_SHR:
        return by_constant && b.low < 32 && a.low >= 0 ? quotient_range(a, INT64_C(1) << b.low)
                                                       : anything;
    case OP_REM:
        return by_constant ? (Interval){a.low >= 0 ? 0 : 1 - b.low, b.low - 1} : anything;
    case OP_AND:
        return b.low >= 0 ? (Interval){0, b.high} : anything;
    default:
        return anything;
    }
}

static Interval trim(Symbols *symbols, Interval range, const Constraints *constraints, Value form)
{
    for (bool moved = true; moved && range.low <= range.high;) {
        Interval before = range;
        for (const Constraints *constraint = constraints; constraint;
             constraint = constraint->next) {
            symbols->comparisons++;
            if (!linear_same_terms(constraint->form, form))
                continue;
            if (!constraint->is_outside)
                range = meet(range, constraint->range);
            else if (range.low == constraint->range.low)
                range.low++;
            else if (range.high == constraint->range.low)
                range.high--;
        }
        moved = range.low != before.low || range.high != before.high;
    }
    return range;
}

static Interval symbol_range(Symbols *symbols, const Constraints *constraints, const Symbol *symbol)
{
    Interval range = {symbol->atom.low, symbol->atom.high};
    if (is_derived(symbol) && symbol->weight <= SYMBOL_WEIGHT_LIMIT)
        range = meet(range, operation_range(symbols, constraints, symbol));
    Linear alone = {.count = 1, .terms = &(Term){&symbol->atom, 1}};
    return trim(symbols, range, constraints, &alone);
}

static Interval termwise(Symbols *symbols, const Constraints *constraints, Value value)
{
    Interval sum = {value->low, value->low};
    for (int i = 0; i < value->count; i++)
        sum = add_scaled(sum, symbol_range(symbols, constraints, term_symbol(value, i)),
                         value->terms[i].scale);
    return sum;
}

// Whether `value` holds every term of `form`, all times one `*scale`.
static bool holds_multiple(Value value, Value form, int64_t *scale)
{
    *scale = linear_scale_of(value, form->terms[0].atom) / form->terms[0].scale;
    for (int i = 0; i < form->count; i++)
        if (*scale == 0 || is_large(*scale) ||
            linear_scale_of(value, form->terms[i].atom) != *scale * form->terms[i].scale)
            return false;
    return true;
}

Interval constraints_bounds(Symbols *symbols, const Constraints *constraints, Value value)
{
    Interval range = termwise(symbols, constraints, value);
    int64_t scale;
    for (const Constraints *constraint = constraints; constraint && value->count > 1;
         constraint = constraint->next) {
        if (constraint->form->count < 2 || !holds_multiple(value, constraint->form, &scale))
            continue;
        Interval rest =
            termwise(symbols, constraints, value_add(symbols, value, constraint->form, -scale));
        range = meet(
            range, add_scaled(rest, trim(symbols, anything, constraints, constraint->form), scale));
    }
    return range;
}

// Writes `value` as scale * form + constant, with the smallest form that starts positive.
static Value normal_form(Symbols *symbols, Value value, int64_t *scale)
{
    int64_t divisor = 0;
    for (int i = 0; i < value->count; i++) {
        if (value->terms[i].scale > INT16_MAX * 256 || value->terms[i].scale < INT16_MIN * 256)
            return NULL;
        for (int64_t other = llabs(value->terms[i].scale); other != 0;) {
            int64_t rest = divisor % other;
            divisor = other;
            other = rest;
        }
    }
    if (divisor == 0 || is_large(value->low))
        return NULL;
    *scale = value->terms[0].scale > 0 ? divisor : -divisor;
    Value form = value_constant(symbols, 0);
    for (int i = 0; i < value->count; i++)
        form = value_add(symbols, form, linear_atom(symbols->arena, value->terms[i].atom),
                         value->terms[i].scale / *scale);
    return form;
}

Answer constraints_decide(Symbols *symbols, const Constraints *constraints, Value value)
{
    Interval range = constraints_bounds(symbols, constraints, value);
    if (range.low > 0 || range.high < 0)
        return ANSWER_YES;
    if (range.low == range.high)
        return ANSWER_NO;
    int64_t scale;
    Value form = normal_form(symbols, value, &scale);
    if (form && value->low % scale != 0)
        return ANSWER_YES;
    for (const Constraints *constraint = constraints; form && constraint;
         constraint = constraint->next)
        if (constraint->is_outside && constraint->range.low == -value->low / scale &&
            linear_same_terms(constraint->form, form))
            return ANSWER_YES;
    return ANSWER_UNKNOWN;
}

bool constraints_constant(Symbols *symbols, const Constraints *constraints, Value value,
                          int64_t *number)
{
    Interval range = constraints_bounds(symbols, constraints, value);
    *number = range.low;
    return range.low == range.high;
}

static Value replace_pinned(const Symbol *symbol, void *data)
{
    const Context *context = data;
    Interval range = symbol_range(context->symbols, context->constraints, symbol);
    return range.low == range.high ? value_constant(context->symbols, range.low) : NULL;
}

bool constraints_at_most(Symbols *symbols, const Constraints *constraints, Value a, Value b)
{
    Value gap = value_add(symbols, b, a, -1);
    if (constraints_bounds(symbols, constraints, gap).low >= 0)
        return true;
    gap = value_replace(symbols, gap, replace_pinned, &(Context){symbols, constraints});
    return constraints_bounds(symbols, constraints, gap).low >= 0;
}

static int64_t floor_divide(int64_t a, int64_t b)
{
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

typedef enum { IS_NEGATIVE, IS_ZERO, IS_NOT_ZERO } Relation;

static const Constraints *add_constraint(Symbols *symbols, const Constraints *constraints,
                                         Value value, Relation relation)
{
    int64_t scale;
    Value form = normal_form(symbols, value, &scale);
    if (!form)
        return constraints;
    Constraints *constraint = ARENA_NEW(symbols->arena, Constraints);
    int64_t zero = -value->low / scale, edge = -1 - value->low;
    *constraint = (Constraints){form, {zero, zero}, relation == IS_NOT_ZERO, constraints};
    if (relation == IS_NEGATIVE)
        constraint->range = scale > 0 ? (Interval){INT64_MIN, floor_divide(edge, scale)}
                                      : (Interval){-floor_divide(edge, -scale), INT64_MAX};
    return constraint;
}

const Constraints *constraints_assume(Symbols *symbols, const Constraints *constraints, Value value,
                                      bool truth)
{
    if (constraints_decide(symbols, constraints, value) != ANSWER_UNKNOWN)
        return constraints;
    const Symbol *symbol = term_symbol(value, 0);
    bool is_test = symbol->op == OP_LT || symbol->op == OP_EQ || symbol->op == OP_LOGICAL_AND;
    if (value->count > 1 || !is_test || symbol->weight > SYMBOL_WEIGHT_LIMIT)
        return add_constraint(symbols, constraints, value, truth ? IS_NOT_ZERO : IS_ZERO);
    bool holds = truth == (value->low == 0);
    if (symbol->op == OP_EQ)
        return constraints_assume(symbols, constraints, symbol->a, !holds);
    if (symbol->op == OP_LT) {
        Value reverse = value_add(symbols, value_constant(symbols, -1), symbol->a, -1);
        return add_constraint(symbols, constraints, holds ? symbol->a : reverse, IS_NEGATIVE);
    }
    if (!holds)
        return add_constraint(symbols, constraints, value, truth ? IS_NOT_ZERO : IS_ZERO);
    return constraints_assume(symbols, constraints_assume(symbols, constraints, symbol->a, true),
                              symbol->b, true);
}

const Constraints *constraints_assume_natural(Symbols *symbols, const Constraints *constraints,
                                              Value value)
{
    Value is_negative = value_operate(symbols, OP_LT, value, value_constant(symbols, 0));
    return constraints_assume(symbols, constraints, is_negative, false);
}

bool constraints_consistent(Symbols *symbols, const Constraints *constraints)
{
    for (const Constraints *constraint = constraints; constraint; constraint = constraint->next) {
        if (constraint->form->count == 1 && !is_derived(term_symbol(constraint->form, 0)))
            continue;
        Interval range = trim(symbols, termwise(symbols, constraints, constraint->form),
                              constraints, constraint->form);
        if (range.low > range.high)
            return false;
    }
    return true;
}
