#include "passes/values/linear.h"

#include "passes/values/arithmetic.h"

#include <string.h>

// Keeps sums of a few products of these within 64 bits.
#define MAGNITUDE_LIMIT (INT64_C(1) << 44)
enum { PROVISO_LIMIT = 24 };

static bool accumulate(int64_t *sum, int64_t value, int64_t scale)
{
    int64_t product;
    return !__builtin_mul_overflow(value, scale, &product) &&
           !__builtin_add_overflow(*sum, product, sum);
}

static bool is_modest(int64_t value)
{
    return -MAGNITUDE_LIMIT < value && value < MAGNITUDE_LIMIT;
}

static Linear *copy(Arena *arena, const Linear *a)
{
    Linear *result = ARENA_NEW(arena, Linear);
    *result = *a;
    return result;
}

Atom *atom_new(Arena *arena, AtomKind kind, const Type *type)
{
    static int serial; // only the order matters, so one count serves every analysis
    Atom *atom = ARENA_NEW(arena, Atom);
    *atom = (Atom){.kind = kind, .serial = serial++, .type = type};
    type_bounds(type, &atom->low, &atom->high);
    return atom;
}

bool atom_mentions(const Atom *atom, const Atom *wanted)
{
    for (int i = 0; i < atom->factor_count; i++)
        if (atom_mentions(atom->factors[i], wanted))
            return true;
    return atom == wanted;
}

const Linear *linear_range(Arena *arena, int64_t low, int64_t high)
{
    return is_modest(low) && is_modest(high) ? copy(arena, &(Linear){.low = low, .high = high})
                                             : NULL;
}

const Linear *linear_constant(Arena *arena, int64_t value)
{
    return linear_range(arena, value, value);
}

const Linear *linear_atom(Arena *arena, const Atom *atom)
{
    Term *term = ARENA_NEW(arena, Term);
    *term = (Term){atom, 1};
    return copy(arena, &(Linear){.count = 1, .terms = term});
}

void type_bounds(const Type *type, int64_t *low, int64_t *high)
{
    *low = INT64_MIN;
    *high = INT64_MAX;
    if (type->kind == TYPE_BOOL) {
        *low = 0;
        *high = 1;
    } else if (type->kind == TYPE_INTEGER && type->size <= 4) {
        int64_t values = INT64_C(1) << 8 * type->size;
        *low = type->is_signed ? -values / 2 : 0;
        *high = *low + values - 1;
    }
}

const Linear *linear_any(Arena *arena, const Type *type)
{
    int64_t low, high;
    type_bounds(type, &low, &high);
    return type->size < 4 ? linear_range(arena, low, high) : NULL;
}

static bool add_terms(Term *terms, int *count, const Linear *a, const Linear *b, int64_t scale)
{
    for (int i = 0, j = 0; i < a->count || j < b->count;) {
        int order = i == a->count   ? 1
                    : j == b->count ? -1
                                    : a->terms[i].atom->serial - b->terms[j].atom->serial;
        Term term = order <= 0 ? a->terms[i++] : (Term){b->terms[j].atom, 0};
        if ((order >= 0 && !accumulate(&term.scale, b->terms[j++].scale, scale)) ||
            !is_modest(term.scale) || (!order && !term.scale && term.atom->may_change))
            return false;
        if (term.scale)
            terms[(*count)++] = term;
    }
    return *count <= TERM_LIMIT;
}

const Linear *linear_add(Arena *arena, const Linear *a, const Linear *b, int64_t scale)
{
    if (!a || !b)
        return NULL;
    Term terms[2 * TERM_LIMIT];
    Linear sum = {.low = a->low, .high = a->high, .provisos = a->provisos};
    if (!add_terms(terms, &sum.count, a, b, scale) ||
        !accumulate(&sum.low, scale < 0 ? b->high : b->low, scale) ||
        !accumulate(&sum.high, scale < 0 ? b->low : b->high, scale) || !is_modest(sum.low) ||
        !is_modest(sum.high))
        return NULL;
    sum.terms =
        memcpy(ARENA_ARRAY(arena, Term, sum.count), terms, sizeof(Term) * (size_t)sum.count);
    return linear_inherit(arena, copy(arena, &sum), b);
}

const Linear *linear_scale(Arena *arena, const Linear *a, int64_t scale)
{
    return linear_add(arena, &(Linear){0}, a, scale);
}

const Linear *linear_offset(Arena *arena, const Linear *a, int64_t low, int64_t high)
{
    return linear_add(arena, a, &(Linear){.low = low, .high = high}, 1);
}

const Linear *linear_bare(Arena *arena, const Linear *a)
{
    if (!a || !a->provisos)
        return a;
    Linear *bare = copy(arena, a);
    bare->provisos = NULL;
    return bare;
}

static void bound_product(Atom *product)
{
    int64_t low = 1, high = 1;
    for (int i = 0; i < product->factor_count && product->factors[i]; i++) {
        const Atom *factor = product->factors[i];
        int64_t ends[4] = {0};
        if (factor->low == INT64_MIN || factor->high == INT64_MAX ||
            !accumulate(&ends[0], low, factor->low) || !accumulate(&ends[1], low, factor->high) ||
            !accumulate(&ends[2], high, factor->low) || !accumulate(&ends[3], high, factor->high))
            return;
        low = MIN(MIN(ends[0], ends[1]), MIN(ends[2], ends[3]));
        high = MAX(MAX(ends[0], ends[1]), MAX(ends[2], ends[3]));
    }
    product->low = low;
    product->high = high;
}

// The one atom for this product, or with a `divisor` for this quotient.
static const Atom *derive(Arena *arena, const Atom *const *factors, int count, int64_t divisor)
{
    static const Type type = {
        .kind = TYPE_INTEGER, .is_signed = true, .size = 8, .spelling = "long"};
    Atom *first = (Atom *)factors[0];
    size_t size = sizeof *factors * (size_t)count;
    if (!first->derived)
        first->derived = arena_list(arena);
    FOR_EACH (const Atom, known, first->derived) {
        if (known->divisor == divisor && known->factor_count == count &&
            memcmp(known->factors, factors, size) == 0)
            return known;
    }
    Atom *atom = atom_new(arena, divisor ? ATOM_QUOTIENT : ATOM_PRODUCT, &type);
    atom->divisor = divisor;
    atom->factor_count = count;
    memcpy(atom->factors, factors, size);
    for (int i = 0; i < count; i++)
        atom->may_change |= factors[i]->may_change;
    if (!divisor) {
        bound_product(atom);
    } else if (first->high != INT64_MAX && first->low >= 0) {
        atom->low = first->low / divisor;
        atom->high = first->high / divisor;
    }
    g_ptr_array_add(first->derived, atom);
    return atom;
}

// Keeps the factors in order, so that equal products are one atom.
static bool add_factors(const Atom **factors, int *count, const Atom *atom)
{
    if (atom->kind == ATOM_PRODUCT) {
        for (int i = 0; i < atom->factor_count; i++)
            if (!add_factors(factors, count, atom->factors[i]))
                return false;
        return true;
    }
    if (*count == FACTOR_LIMIT)
        return false;
    int at = (*count)++;
    for (; at && factors[at - 1]->serial > atom->serial; at--)
        factors[at] = factors[at - 1];
    factors[at] = atom;
    return true;
}

// For an exact `a`.
static const Linear *times_atom(Arena *arena, const Linear *a, const Atom *atom)
{
    const Linear *product = linear_scale(arena, linear_atom(arena, atom), a->low);
    for (int i = 0; i < a->count; i++) {
        const Atom *factors[FACTOR_LIMIT];
        int count = 0;
        if (atom->type->kind == TYPE_POINTER || a->terms[i].atom->type->kind == TYPE_POINTER ||
            !add_factors(factors, &count, atom) || !add_factors(factors, &count, a->terms[i].atom))
            return NULL;
        product = linear_add(arena, product, linear_atom(arena, derive(arena, factors, count, 0)),
                             a->terms[i].scale);
    }
    return product;
}

const Linear *linear_multiply(Arena *arena, const Linear *a, const Linear *b)
{
    int64_t scale;
    if (linear_is_constant(a, &scale))
        return linear_inherit(arena, linear_scale(arena, b, scale), a);
    if (!linear_is_exact(b) || (b->count && !linear_is_exact(a)))
        return NULL;
    const Linear *product = linear_scale(arena, a, b->low);
    for (int i = 0; i < b->count; i++)
        product =
            linear_add(arena, product, times_atom(arena, a, b->terms[i].atom), b->terms[i].scale);
    return linear_inherit(arena, product, b);
}

const Linear *linear_divide(Arena *arena, const Linear *a, int64_t divisor)
{
    if (!linear_is_exact(a) || a->low || a->count != 1 || a->terms[0].scale != 1 || divisor < 2)
        return NULL;
    const Linear *quotient = linear_atom(arena, derive(arena, &a->terms[0].atom, 1, divisor));
    return linear_provided(arena, quotient, a, 0, INT32_MAX);
}

// A quotient follows a counter that starts from zero: whatever else is in the value must be zero.
static const Linear *divide_counter(Arena *arena, const Linear *value, int64_t divisor)
{
    if (value && !value->count && value->low >= 0)
        return linear_range(arena, value->low / divisor, value->high / divisor);
    for (int i = 0; value && linear_is_exact(value) && i < value->count; i++) {
        if (value->terms[i].atom->kind != ATOM_COUNTER || value->terms[i].scale != 1)
            continue;
        const Linear *counter = linear_atom(arena, value->terms[i].atom);
        return linear_provided(arena, linear_divide(arena, counter, divisor),
                               linear_add(arena, value, counter, -1), 0, 0);
    }
    return NULL;
}

static const Linear *substitute_atom(Arena *arena, const Atom *within, const Atom *atom,
                                     const Linear *value)
{
    if (within == atom)
        return value;
    if (!atom_mentions(within, atom))
        return linear_atom(arena, within);
    const Linear *result = substitute_atom(arena, within->factors[0], atom, value);
    for (int i = 1; i < within->factor_count; i++)
        result =
            linear_multiply(arena, result, substitute_atom(arena, within->factors[i], atom, value));
    return within->divisor
               ? linear_inherit(arena, divide_counter(arena, result, within->divisor), result)
               : result;
}

static bool terms_mention(const Linear *a, const Atom *atom)
{
    for (int i = 0; i < a->count; i++)
        if (atom_mentions(a->terms[i].atom, atom))
            return true;
    return false;
}

static const Linear *substitute_terms(Arena *arena, const Linear *a, const Atom *atom,
                                      const Linear *value)
{
    if (!terms_mention(a, atom))
        return linear_bare(arena, a);
    const Linear *sum = linear_range(arena, a->low, a->high);
    for (int i = 0; i < a->count; i++)
        sum = linear_add(arena, sum, substitute_atom(arena, a->terms[i].atom, atom, value),
                         a->terms[i].scale);
    return sum;
}

bool linear_mentions(const Linear *a, const Atom *atom)
{
    for (const Proviso *proviso = a ? a->provisos : NULL; proviso; proviso = proviso->next)
        if (terms_mention(proviso->value, atom))
            return true;
    return a && terms_mention(a, atom);
}

const Linear *linear_slope(Arena *arena, const Linear *a, const Atom *atom)
{
    const Linear *slope = a ? linear_constant(arena, 0) : NULL, *one = linear_constant(arena, 1);
    for (int i = 0; a && i < a->count; i++) {
        const Atom *term = a->terms[i].atom;
        if (!atom_mentions(term, atom))
            continue;
        int uses = term == atom;
        for (int j = 0; term->kind == ATOM_PRODUCT && j < term->factor_count; j++)
            uses += term->factors[j] == atom ? 1 : 2 * atom_mentions(term->factors[j], atom);
        if (uses != 1)
            return NULL;
        slope =
            linear_add(arena, slope, substitute_atom(arena, term, atom, one), a->terms[i].scale);
    }
    return slope;
}

const Linear *linear_substitute(Arena *arena, const Linear *a, const Atom *atom,
                                const Linear *value)
{
    if (!linear_mentions(a, atom))
        return a;
    const Linear *result = substitute_terms(arena, a, atom, value);
    for (const Proviso *proviso = a->provisos; proviso; proviso = proviso->next)
        result =
            linear_provided(arena, result, substitute_terms(arena, proviso->value, atom, value),
                            proviso->low, proviso->high);
    return result;
}

const Linear *linear_join(Arena *arena, const Linear *a, const Linear *b)
{
    if (a == b)
        return a;
    if (!linear_same_terms(a, b))
        return NULL;
    Linear *both = copy(arena, a);
    both->low = MIN(a->low, b->low);
    both->high = MAX(a->high, b->high);
    return linear_inherit(arena, both, b);
}

// Provisos on the same terms become one.
static const Linear *add_proviso(Arena *arena, const Linear *a, Proviso added)
{
    const Proviso *kept = NULL;
    int count = 0;
    for (const Proviso *old = a->provisos; old; old = old->next) {
        if (!linear_same_terms(old->value, added.value)) {
            Proviso *same = ARENA_NEW(arena, Proviso);
            *same = (Proviso){old->value, old->low, old->high, kept};
            kept = same;
            count++;
        } else if (old->low >= added.low && old->high <= added.high) {
            return a;
        } else {
            added.low = MAX(added.low, old->low);
            added.high = MIN(added.high, old->high);
        }
    }
    if (count == PROVISO_LIMIT || added.low > added.high)
        return NULL;
    Proviso *first = ARENA_NEW(arena, Proviso);
    *first = (Proviso){added.value, added.low, added.high, kept};
    Linear *result = copy(arena, a);
    result->provisos = first;
    return result;
}

const Linear *linear_provided(Arena *arena, const Linear *a, const Linear *value, int64_t low,
                              int64_t high)
{
    a = linear_inherit(arena, a, value);
    int64_t least, most;
    if (!a || (linear_bounds(value, &least, &most) && least >= low && most <= high))
        return a;
    if (!value->count)
        return NULL;
    const Linear *terms = copy(arena, &(Linear){.count = value->count, .terms = value->terms});
    return add_proviso(arena, a, (Proviso){terms, low - value->low, high - value->high, NULL});
}

const Linear *linear_inherit(Arena *arena, const Linear *a, const Linear *other)
{
    if (!a || !other)
        return NULL;
    for (const Proviso *proviso = other->provisos; a && proviso; proviso = proviso->next)
        a = add_proviso(arena, a, *proviso);
    return a;
}

const Linear *linear_convert(Arena *arena, const Linear *a, const Type *type)
{
    int64_t low, high, value;
    type_bounds(type, &low, &high);
    if (!a || type->kind == TYPE_BOOL)
        return linear_any(arena, type);
    if (type->size == 8)
        return a;
    if (linear_is_constant(a, &value))
        return linear_inherit(arena, linear_constant(arena, integer_convert(value, type)), a);
    const Linear *result = linear_provided(arena, a, a, low, high);
    return result ? result : linear_any(arena, type);
}

bool linear_is_exact(const Linear *a)
{
    return a && a->low == a->high;
}

bool linear_is_constant(const Linear *a, int64_t *value)
{
    if (!linear_is_exact(a) || a->count)
        return false;
    *value = a->low;
    return true;
}

bool linear_same_terms(const Linear *a, const Linear *b)
{
    if (!a || !b || a->count != b->count)
        return false;
    for (int i = 0; i < a->count; i++)
        if (a->terms[i].atom != b->terms[i].atom || a->terms[i].scale != b->terms[i].scale)
            return false;
    return true;
}

bool linear_equal(const Linear *a, const Linear *b)
{
    return linear_same_terms(a, b) && a->low == b->low && a->high == b->high;
}

int64_t linear_scale_of(const Linear *a, const Atom *atom)
{
    for (int i = 0; a && i < a->count; i++)
        if (a->terms[i].atom == atom)
            return a->terms[i].scale;
    return 0;
}

bool linear_bounds(const Linear *a, int64_t *low, int64_t *high)
{
    if (!a)
        return false;
    *low = a->low;
    *high = a->high;
    for (int i = 0; i < a->count; i++) {
        const Atom *atom = a->terms[i].atom;
        int64_t scale = a->terms[i].scale;
        if (atom->low == INT64_MIN || atom->high == INT64_MAX ||
            !accumulate(low, scale < 0 ? atom->high : atom->low, scale) ||
            !accumulate(high, scale < 0 ? atom->low : atom->high, scale))
            return false;
    }
    return true;
}
