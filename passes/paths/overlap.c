#include "passes/paths/overlap.h"

// One work-item of the first group that gets there. It lies in the first row.
typedef struct {
    Symbols *symbols;
    const Constraints *constraints;
    Value column; // NULL leaves it open
} Witness;

static bool is_column(const Symbol *symbol)
{
    return symbol->kind == SYMBOL_ITEM &&
           (!symbol->a || (symbol->a->count == 0 && symbol->a->low == 0));
}

static Value pick(const Symbol *symbol, void *data)
{
    const Witness *witness = data;
    if (is_column(symbol))
        return witness->column;
    if (symbol->kind == SYMBOL_DATA && symbol->varies)
        return value_constant(witness->symbols, 0);
    if (symbol->kind != SYMBOL_ITEM && symbol->kind != SYMBOL_GROUP)
        return NULL;
    Value id = linear_atom(witness->symbols->arena, &symbol->atom);
    return value_constant(witness->symbols,
                          constraints_bounds(witness->symbols, witness->constraints, id).low);
}

// The columns that the constraints plainly allow.
static Interval columns(Symbols *symbols, const Constraints *constraints)
{
    Interval range = {0, INT64_MAX};
    for (const Constraints *constraint = constraints; constraint; constraint = constraint->next) {
        if (constraint->is_outside || !value_varies(constraint->form))
            continue;
        Value form =
            value_replace(symbols, constraint->form, pick, &(Witness){symbols, constraints, NULL});
        if (form->count != 1 || !is_column(term_symbol(form, 0)) || form->terms[0].scale != 1)
            continue;
        if (constraint->range.low != INT64_MIN)
            range.low = MAX(range.low, constraint->range.low - form->low);
        if (constraint->range.high != INT64_MAX)
            range.high = MIN(range.high, constraint->range.high - form->low);
    }
    return range;
}

// Whether the constraint may hold only for work-items further up, as `id >= count` does.
static bool excludes_low_items(const Constraints *constraint)
{
    for (int i = 0; i < constraint->form->count; i++) {
        bool rises = constraint->form->terms[i].scale > 0;
        if (term_symbol(constraint->form, i)->varies &&
            (rises ? constraint->range.low != INT64_MIN : constraint->range.high != INT64_MAX))
            return true;
    }
    return false;
}

static bool arrives(Witness *witness, bool may_guess)
{
    for (const Constraints *constraint = witness->constraints; constraint;
         constraint = constraint->next) {
        if (!value_varies(constraint->form))
            continue;
        Value form = value_replace(witness->symbols, constraint->form, pick, witness);
        bool is_within = form->low >= constraint->range.low && form->low <= constraint->range.high;
        if (form->count == 0
                ? is_within == constraint->is_outside
                : !may_guess && !constraint->is_outside && excludes_low_items(constraint))
            return false;
    }
    return true;
}

static bool is_before(Symbols *symbols, const Constraints *constraints, Value start, Value size,
                      Value other)
{
    return constraints_at_most(symbols, constraints, value_add(symbols, start, size, 1), other);
}

static bool covers(Symbols *symbols, const Region *copied, const Constraints *constraints,
                   Value start, int64_t size)
{
    Value end = value_add(symbols, copied->where.address, copied->size, 1);
    return size > 0 && constraints_at_most(symbols, constraints, copied->where.address, start) &&
           constraints_at_most(symbols, constraints, value_offset(symbols, start, size), end);
}

static bool shown_by(Witness *witness, const Region *copied, const Region *touched)
{
    Symbols *symbols = witness->symbols;
    Value gap = value_add(symbols, touched->where.address, copied->where.address, -1);
    gap = value_replace(symbols, gap, pick, witness);
    Value size = value_replace(symbols, copied->size, pick, witness);
    Value zero = value_constant(symbols, 0);
    int64_t offset;
    if (!arrives(witness, size->count == 0 && gap->count > 0) ||
        is_before(symbols, witness->constraints, gap, touched->size, zero) ||
        constraints_at_most(symbols, witness->constraints, size, gap))
        return false;
    if (constraints_constant(symbols, witness->constraints, gap, &offset)) {
        // A copy of unknown length is taken to reach its first few elements, and no further.
        enum { NEAR = 16 };
        bool is_whole_root = copied->where.address->count == 1 && copied->where.address->low == 0;
        if (offset >= 0 &&
            (offset < NEAR || (is_whole_root && value_varies(touched->where.address) &&
                               touched->where.address->low < NEAR)))
            return true;
    }
    return constraints_at_most(symbols, witness->constraints, value_constant(symbols, 1),
                               value_add(symbols, gap, touched->size, 1)) &&
           constraints_at_most(symbols, witness->constraints, value_offset(symbols, gap, 1), size);
}

// `count - 1 - id`, and the like: the last element of a copy of unknown length.
static bool is_at_end(Witness *witness, const Region *copied, const Region *touched)
{
    Symbols *symbols = witness->symbols;
    Value end = value_add(symbols, copied->where.address, copied->size, 1);
    Value rest = value_add(symbols, end, touched->where.address, -1);
    return arrives(witness, false) &&
           linear_equal(value_replace(symbols, rest, pick, witness), touched->size);
}

// An offset that the host chooses, such as a radius, is seldom negative though it is an `int`.
static const Constraints *with_natural_offsets(Symbols *symbols, const Constraints *constraints,
                                               Value offset)
{
    for (int i = 0; i < offset->count; i++) {
        const Symbol *symbol = term_symbol(offset, i);
        if (symbol->kind == SYMBOL_DATA && !symbol->varies)
            constraints = constraints_assume_natural(symbols, constraints,
                                                     linear_atom(symbols->arena, &symbol->atom));
    }
    return constraints;
}

// The column within the range whose access comes nearest to the copy's first element.
static int64_t column_at_start(Symbols *symbols, const Constraints *constraints, Value gap,
                               Interval range)
{
    gap = value_replace(symbols, gap, pick, &(Witness){symbols, constraints, NULL});
    if (gap->count != 1 || !is_column(term_symbol(gap, 0)))
        return range.low;
    int64_t scale = gap->terms[0].scale, column = -gap->low / scale;
    if (gap->low + column * scale < 0)
        column += scale > 0 ? 1 : -1;
    return CLAMP(column, range.low, range.high);
}

bool regions_are_apart(Symbols *symbols, const Region *copied, const Region *touched)
{
    const Symbol *root = value_root(copied->where.address);
    const Constraints *constraints = touched->constraints;
    Value start = copied->where.address, address = touched->where.address;
    return !root || root != value_root(address) ||
           constraints_at_most(symbols, constraints, copied->size, value_constant(symbols, 0)) ||
           constraints_at_most(symbols, constraints, touched->size, value_constant(symbols, 0)) ||
           is_before(symbols, constraints, start, copied->size, address) ||
           is_before(symbols, constraints, address, touched->size, start);
}

bool regions_clash(Symbols *symbols, const Region *copied, const Region *touched)
{
    const Symbol *root = value_root(copied->where.address);
    const Constraints *constraints = touched->constraints;
    if (regions_are_apart(symbols, copied, touched))
        return false;
    if (root->kind == SYMBOL_ADDRESS &&
        covers(symbols, copied, constraints, linear_atom(symbols->arena, &root->atom),
               ((const Decl *)root->key)->type->size))
        return true;
    if (touched->where.array &&
        covers(symbols, copied, constraints, touched->where.array, touched->where.array_size))
        return true;
    Value gap = value_add(symbols, touched->where.address, copied->where.address, -1);
    constraints = with_natural_offsets(symbols, constraints, gap);
    // The second work-item stands in only for a first that does not get here.
    Interval range = columns(symbols, constraints);
    range.low +=
        !arrives(&(Witness){symbols, constraints, value_constant(symbols, range.low)}, false);
    int64_t tries[] = {range.low, range.high, range.low + (range.high - range.low) / 2,
                       column_at_start(symbols, constraints, gap, range)};
    for (size_t i = 0; i < (range.high == INT64_MAX ? 1 : G_N_ELEMENTS(tries)); i++) {
        Witness witness = {symbols, constraints, value_constant(symbols, tries[i])};
        if (shown_by(&witness, copied, touched) || is_at_end(&witness, copied, touched))
            return true;
    }
    return false;
}

// Takes each min() at its constant, and one open comparison of a `?:` at `answer`.
typedef struct {
    Symbols *symbols;
    const Constraints *constraints;
    bool answer;
    const Symbol *comparison;
} Clamps;

static Value at_clamp(const Symbol *symbol, void *data)
{
    Clamps *clamps = data;
    Symbols *symbols = clamps->symbols;
    Interval range = constraints_bounds(symbols, clamps->constraints,
                                        linear_atom(symbols->arena, &symbol->atom));
    if (symbol_is_least(symbol)) {
        Value limit = symbol->a->count == 0 ? symbol->a : symbol->b;
        return limit->count == 0 && limit->low == range.high ? limit : NULL;
    }
    if (symbol->op != OP_LT || range.low == range.high ||
        (clamps->comparison && clamps->comparison != symbol))
        return NULL;
    clamps->comparison = symbol;
    return value_constant(symbols, clamps->answer);
}

int64_t largest_extent(Symbols *symbols, const Constraints *constraints, Value extent)
{
    int64_t largest = 0;
    for (int answer = 0; answer < 2 && extent->count > 0; answer++) {
        Value clamped =
            value_replace(symbols, extent, at_clamp, &(Clamps){symbols, constraints, answer, NULL});
        if (clamped->count == 0 &&
            clamped->low <= constraints_bounds(symbols, constraints, extent).high)
            largest = MAX(largest, clamped->low);
    }
    return largest;
}

Region copy_side(Machine *machine, const Copy *copy, const Value *arguments, bool is_written,
                 Value *extent)
{
    Symbols *symbols = machine->symbols;
    Value address = arguments[(is_written ? copy->destination : copy->source)->position];
    Value count = arguments[copy->count->position], span = count;
    Value element = value_constant(symbols, copy->destination->type->element->size);
    if (copy->stride && is_written != copy->to_local) {
        Value stride = arguments[copy->stride->position];
        span = value_operate(symbols, OP_MUL, value_offset(symbols, count, -1), stride);
        span = value_offset(symbols, span, 1);
        if (stride->count > 0 || stride->low != 1)
            count = value_truth(symbols, count);
    } else if (copy->shape >= COPY_2D) {
        const Value *sizes = arguments + copy->count->position;
        const Value *pitches =
            sizes + (copy->shape == COPY_2D ? 2 + is_written : 3 + 2 * is_written);
        element = arguments[BLOCK_ELEMENT_SIZE];
        Value offset = arguments[is_written ? BLOCK_DESTINATION_OFFSET : BLOCK_SOURCE_OFFSET];
        address = value_add(symbols, address, value_operate(symbols, OP_MUL, offset, element), 1);
        for (int i = 0; i <= (copy->shape == COPY_3D); i++) {
            Value further = value_offset(symbols, sizes[i + 1], -1);
            span = value_add(symbols, span, value_operate(symbols, OP_MUL, further, pitches[i]), 1);
        }
        // Rows with no gaps between them are one run.
        for (int i = 0; i <= (copy->shape == COPY_3D) && linear_equal(pitches[i], count); i++)
            count = value_operate(symbols, OP_MUL, count, sizes[i + 1]);
    }
    *extent = value_operate(symbols, OP_MUL, span, element);
    return (Region){
        {.address = address}, value_operate(symbols, OP_MUL, count, element), machine->constraints};
}
