#include "passes/values/linear.h"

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

static const Linear *substitute_terms(Arena *arena, const Linear *a, const Atom *atom,
                                      const Linear *value)
{
    int64_t scale = linear_scale_of(a, atom);
    a = linear_bare(arena, a);
    return scale ? linear_add(arena, linear_add(arena, a, linear_atom(arena, atom), -scale), value,
                              scale)
                 : a;
}

const Linear *linear_substitute(Arena *arena, const Linear *a, const Atom *atom,
                                const Linear *value)
{
    if (!a)
        return NULL;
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
        return linear_inherit(arena, linear_constant(arena, low + ((value - low) & (high - low))),
                              a);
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
