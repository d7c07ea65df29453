#include "passes/group/number.h"

#include "passes/values/arithmetic.h"

enum { UNSET_ORIGINS = FROM_UNSET | FROM_MAYBE_UNSET, GRAIN_LIMIT = 1 << 30 };

static Number made_from(Number result, Number a, Number b)
{
    result.origins |= a.origins | b.origins;
    result.unset_read = (a.origins & FROM_UNSET) || !b.unset_read ? a.unset_read : b.unset_read;
    return result;
}

Number number_derived(uint64_t operation, Number a, Number b)
{
    uint64_t name = hash_pair(operation + number_hash(a), number_hash(b));
    bool is_id = ((a.origins | b.origins) & (FROM_ITEM | FROM_DATA)) == FROM_ITEM;
    return made_from(number_unknown(name, is_id ? FROM_COARSE : 0), a, b);
}

Number number_excused(Number number)
{
    number.origins &= ~UNSET_ORIGINS;
    number.unset_read = NULL;
    return number;
}

// The grain of `factor` times a multiple of `grain`, which is 0 for no unknown part.
static uint32_t grain_times(uint32_t grain, int64_t factor)
{
    uint64_t size = factor < 0 ? -(uint64_t)factor : (uint64_t)factor;
    return size <= GRAIN_LIMIT && size * grain <= GRAIN_LIMIT ? (uint32_t)size * grain : grain;
}

static uint32_t common_grain(uint32_t a, uint32_t b)
{
    return a == 1 || !b ? a : common_grain(b, a % b);
}

Number number_add(Number a, Number b, int64_t scale)
{
    uint64_t times = (uint64_t)scale;
    Number sum = {.unknown = a.unknown + times * b.unknown,
                  .known = (int64_t)((uint64_t)a.known + times * (uint64_t)b.known),
                  .object = a.object};
    if (sum.unknown)
        sum.grain = common_grain(a.grain, grain_times(b.grain, scale));
    return made_from(sum, a, b);
}

static Number product(Number a, Number b)
{
    uint64_t a_known = (uint64_t)a.known, b_known = (uint64_t)b.known;
    Number result = {.unknown = a.unknown * (b.unknown + b_known) + b.unknown * a_known,
                     .known = (int64_t)(a_known * b_known)};
    if (!result.unknown)
        return number_excused(made_from(result, a, b));
    result.grain =
        common_grain(grain_times(a.grain, b.grain),
                     common_grain(grain_times(a.grain, b.known), grain_times(b.grain, a.known)));
    return made_from(result, a, b);
}

static Number masked(Number a, Number b)
{
    Number result = number_excused(number_derived(OP_AND, a, b));
    uint64_t mask = (uint64_t)(number_is_known(b) ? b.known : number_is_known(a) ? a.known : 1);
    result.origins |= FROM_MASK;
    result.grain = (uint32_t)CLAMP(mask & -mask, 1, GRAIN_LIMIT);
    return mask ? result : number_known(0);
}

Test test_negated(Test test)
{
    test.roominess = (int8_t)-test.roominess;
    if (!test.is_ordering) {
        test.is_outside = !test.is_outside;
    } else if (test.low == INT64_MIN) {
        test.low = test.high + 1;
        test.high = INT64_MAX;
    } else {
        test.high = test.low - 1;
        test.low = INT64_MIN;
    }
    return test;
}

uint64_t test_hash(const Test *test)
{
    return hash_pair(hash_pair(test->subject + test->is_outside, (uint64_t)test->low),
                     (uint64_t)test->high);
}

bool tests_contradict(const Test *a, const Test *b)
{
    if (a->subject != b->subject || (a->is_outside && b->is_outside))
        return false;
    if (!a->is_outside && !b->is_outside)
        return a->high < b->low || b->high < a->low;
    const Test *inside = a->is_outside ? b : a, *outside = a->is_outside ? a : b;
    return inside->low >= outside->low && inside->high <= outside->high;
}

static Number result_of(Arena *arena, Test test, Number a, Number b)
{
    Test *kept = ARENA_NEW(arena, Test);
    Number result = made_from(number_unknown(test_hash(&test), 0), a, b);
    *kept = test;
    kept->origins = result.origins;
    result.test = kept;
    return result;
}

// Whether `small < large` is like a test of an index against a size.
static bool is_bound(Number small, Number large)
{
    bool is_own_datum = (small.origins & FROM_DATA) && (small.origins & FROM_ITEM);
    return large.unknown && !(large.origins & (FROM_ITEM | FROM_MASK)) && !is_own_datum &&
           (!small.unknown || (small.origins & FROM_ITEM));
}

// a < b or a == b, where one of them is not known.
static Number compare(Arena *arena, Operator op, Number a, Number b)
{
    Number gap = number_add(a, b, -1);
    bool is_far = gap.known <= -INT32_MAX || gap.known >= INT32_MAX;
    if (a.object != b.object || is_far)
        gap = number_derived(op, a, b);
    if (!gap.unknown)
        return made_from(number_known(op == OP_LT ? gap.known < 0 : gap.known == 0), a, b);
    // A subject and its negation are one subject.
    bool is_flipped = gap.unknown > INT64_MAX;
    int64_t meeting = is_flipped ? gap.known : -gap.known;
    Test test = {
        .subject = is_flipped ? -gap.unknown : gap.unknown, .low = meeting, .high = meeting};
    if (op == OP_LT) {
        test.is_ordering = true;
        // `id < 64 * blocks` is one test for the first 64 ids.
        int64_t border = meeting + is_flipped, grain = MAX(gap.grain, 1);
        border += (grain - border % grain) % grain;
        test.low = is_flipped ? border : INT64_MIN;
        test.high = is_flipped ? INT64_MAX : border - 1;
        test.roominess = (int8_t)(is_far ? 0 : is_bound(a, b) - is_bound(b, a));
    }
    return result_of(arena, test, a, b);
}

Number number_not(Arena *arena, Number number)
{
    return number.test ? result_of(arena, test_negated(*number.test), number, number)
                       : compare(arena, OP_EQ, number, number_known(0));
}

Number number_truth(Arena *arena, Number number)
{
    return number.test ? number : number_not(arena, number_not(arena, number));
}

Number number_and(Arena *arena, Number a, Number b)
{
    a = number_truth(arena, a);
    b = number_truth(arena, b);
    if (!a.test || !b.test)
        return !a.test ? (a.known ? b : a) : (b.known ? a : b);
    Test both = {.subject = hash_pair(a.unknown, b.unknown),
                 .is_outside = true,
                 .roominess = (int8_t)MIN(a.test->roominess, b.test->roominess),
                 .parts = {a.test, b.test}};
    return result_of(arena, both, a, b);
}

static Number operate_on_unknowns(Arena *arena, Operator op, Number a, Number b)
{
    bool are_truths = (a.test || (number_is_known(a) && (uint64_t)a.known <= 1)) &&
                      (b.test || (number_is_known(b) && (uint64_t)b.known <= 1));
    switch (op) {
    case OP_ADD:
    case OP_SUB:
        return number_add(a, b, op == OP_ADD ? 1 : -1);
    case OP_MUL:
        return product(a, b);
    case OP_SHL:
        if (number_is_known(b) && b.known >= 0 && b.known < 32)
            return number_excused(product(a, number_known(INT64_C(1) << b.known)));
        return number_excused(number_derived(op, a, b));
    case OP_EQ:
        if (a.test && number_is_known(b) && are_truths)
            return b.known ? a : number_not(arena, a);
        return compare(arena, op, a, b);
    case OP_LT:
        return compare(arena, op, a, b);
    case OP_GT:
        return compare(arena, OP_LT, b, a);
    case OP_LE:
    case OP_GE:
    case OP_NE:
        op = op == OP_LE ? OP_GT : op == OP_GE ? OP_LT : OP_EQ;
        return number_not(arena, operate_on_unknowns(arena, op, a, b));
    case OP_AND:
        return are_truths ? number_and(arena, a, b) : masked(a, b);
    case OP_REM:
        a.origins |= FROM_MASK;
        return number_derived(op, a, b);
    case OP_OR:
        if (are_truths)
            return number_not(arena, number_and(arena, number_not(arena, a), number_not(arena, b)));
        return number_derived(op, a, b);
    case OP_XOR:
    case OP_SHR: // masks and shifts may drop the bits that are unset
        return op == OP_SHR || number_hash(a) == number_hash(b)
                   ? number_excused(number_derived(op, a, b))
                   : number_derived(op, a, b);
    default:
        return number_derived(op, a, b);
    }
}

static bool is_integer(const Type *type)
{
    return type->kind == TYPE_INTEGER || type->kind == TYPE_BOOL;
}

Number number_operate(Arena *arena, Operator op, const Type *type, Number a, Number b)
{
    int64_t result;
    if (!is_integer(type) && type->kind != TYPE_POINTER) {
        Number derived = number_derived(op, a, b);
        return op == OP_AND || op == OP_SHL || op == OP_SHR ? number_excused(derived) : derived;
    }
    if (!number_is_known(a) || !number_is_known(b)) {
        Number number = operate_on_unknowns(arena, op, a, b);
        if (!number.unknown && type->size >= 4)
            number.known = integer_convert(number.known, type);
        return number;
    }
    return integer_fold(op, type, a.known, b.known, &result) ? made_from(number_known(result), a, b)
                                                             : number_derived(op, a, b);
}

Number number_convert(Arena *arena, Number number, const Type *from, const Type *to)
{
    if (to->kind == TYPE_BOOL)
        return number_truth(arena, number);
    if (from->kind == TYPE_POINTER && to->kind == TYPE_POINTER) {
        number.origins |= to->element->align > from->element->align ? FROM_CAST : 0;
        return number;
    }
    if (is_integer(from) && (is_integer(to) || to->kind == TYPE_POINTER)) {
        if (!number.unknown)
            number.known = integer_convert(number.known, to);
        if (!number.unknown || number.test || to->size >= MIN(from->size, 4))
            return number;
    }
    Number kind = number_known(to->size * 2 + to->is_signed);
    kind.origins = from->kind == TYPE_POINTER ? FROM_MASK : 0;
    return number_derived(to->kind, number, kind);
}
