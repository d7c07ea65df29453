#include "runtime/infer/given.h"

#include "runtime/launch/term.h"

#include <math.h>

enum { LARGEST_GRAIN = 1024 };

typedef struct {
    Scope scope; // first, so that look_up can find the rest
    const LaunchSpec *spec;
} GivenScope;

static Term *term_of(const LaunchSpec *spec, const char *key)
{
    const Setting *setting = spec ? spec_find(spec, key) : NULL;
    return setting ? term_parse(setting->value, NULL) : NULL;
}

// A list stands for its product, as `global` does.
static bool look_up(Scope *scope, const char *name, Value *value, GError **error)
{
    const LaunchSpec *spec = ((GivenScope *)scope)->spec;
    g_autofree char *knob = g_strconcat(KNOB_PREFIX, name, NULL);
    g_autoptr(Term) term = term_of(spec, spec_find(spec, knob) ? knob : name);
    *value = (Value){1, false};
    for (unsigned i = 0; term && i < term_length(term); i++) {
        Value factor = {0};
        if (!term_evaluate(term_item(term, i), scope, &factor, error))
            return false;
        *value = (Value){value->number * factor.number, value->is_real || factor.is_real};
    }
    return term != NULL;
}

static bool evaluate(const LaunchSpec *spec, const Term *term, Number *number)
{
    Value value = {0};
    GivenScope scope = {{look_up, 0}, spec};
    bool is_known = term_evaluate(term, &scope.scope, &value, NULL) && isfinite(value.number);
    *number = value.number;
    return is_known;
}

bool given_has(const Given *given, const char *key)
{
    return given->spec && spec_find(given->spec, key);
}

bool given_number(const Given *given, const char *key, unsigned lane, Number *number)
{
    g_autoptr(Term) term = term_of(given->spec, key);
    return term && lane < term_length(term) && evaluate(given->spec, term_item(term, lane), number);
}

static size_t divisors_in(const LaunchSpec *spec, const Term *term)
{
    Number divisor = 1;
    if (term->symbol != '/' || !evaluate(spec, term_kid(term, 1), &divisor) || divisor < 1 ||
        divisor > LARGEST_GRAIN)
        divisor = 1;
    for (unsigned i = 0; i < term->kids->len; i++)
        divisor = fminl(divisor * (Number)divisors_in(spec, term_kid(term, i)), LARGEST_GRAIN);
    return (size_t)divisor;
}

static size_t size_given(const Given *given, const char *key, unsigned dimension)
{
    Number size = 0;
    return given_number(given, key, dimension, &size) && size >= 1 && size <= G_MAXUINT32
               ? (size_t)size
               : 0;
}

Given given_read(const LaunchSpec *spec)
{
    static const char *const grid_keys[] = {"global.offset", "local", "global"};
    Given given = {.spec = spec};
    for (size_t i = 0; i < G_N_ELEMENTS(grid_keys); i++) {
        g_autoptr(Term) sizes = term_of(spec, grid_keys[i]);
        given.dimensions = sizes ? MIN(term_length(sizes), MAX_DIMENSIONS) : given.dimensions;
    }
    g_autoptr(Term) other = term_of(spec, OTHER_PREFIX "global");
    for (unsigned d = 0; d < MAX_DIMENSIONS; d++) {
        given.global[d] = size_given(&given, "global", d);
        given.local[d] = size_given(&given, "local", d);
        given.grain[d] =
            other && d < term_length(other) ? divisors_in(spec, term_item(other, d)) : 1;
        given.grain[d] *= CLAMP(size_given(&given, OTHER_PREFIX "local", d), 1, LARGEST_GRAIN);
    }
    return given;
}
