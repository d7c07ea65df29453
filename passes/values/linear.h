// Integers and addresses as sums of scaled terms and a constant, modulo 2^64.
//
// Narrower arithmetic can wrap. Rather than give up, a value is taken not to, and carries that as
// a proviso: whoever relies on the value must prove or test its provisos.
#ifndef PASSES_VALUES_LINEAR_H
#define PASSES_VALUES_LINEAR_H

#include "passes/front/unit.h"

typedef struct Linear Linear;

typedef struct Atom Atom;

typedef enum {
    ATOM_VARIABLE,   // the value of `decl` at entry, or as an iteration of the loop `node` starts
    ATOM_EXPRESSION, // the value of `node`, which is pure, given `bindings`
    ATOM_PRODUCT24,  // likewise, but `node` is a mad24() and this leaves out its addend
    ATOM_ADDRESS,    // the address of the variable `decl`
    ATOM_COUNTER,    // the iterations that the loop `node` has made; with `decl`, only some of them
    ATOM_RESIDUE,    // some number below `bound`, which may differ each time that it is computed
    ATOM_QUOTIENT,   // factors[0] / `divisor`, where that is not negative
    ATOM_PRODUCT     // of `factors`, modulo 2^64
} AtomKind;

enum { FACTOR_LIMIT = 3 };

typedef struct {
    Decl *decl;
    const Linear *value;
} Binding;

// Atoms are compared by address, so whoever makes them must make each once.
struct Atom {
    AtomKind kind;
    int serial; // orders terms
    Decl *decl;
    const Node *node;
    const Type *type;
    int64_t low, high;   // bounds; INT64_MIN and INT64_MAX if there are none
    GPtrArray *bindings; // of Binding, or NULL: variables in `node` that have changed since
    GPtrArray *reads;    // or NULL: the global memory that `node` reads, as the maker records it
    bool may_trap;       // reads memory or divides, so it cannot be evaluated on spec
    bool may_change;     // a store may lie between two of its `reads`, so it never cancels itself
    bool has_likely;     // `likely` is its value in this configuration
    int64_t likely;
    const Linear *bound;
    int64_t divisor;
    int factor_count;
    const Atom *factors[FACTOR_LIMIT];
    GPtrArray *derived; // private: the products and quotients whose first factor this is
};

typedef struct {
    const Atom *atom;
    int64_t scale;
} Term;

// That `value`, which is terms alone, lies in low..high.
typedef struct Proviso {
    const Linear *value;
    int64_t low, high;
    const struct Proviso *next;
} Proviso;

enum { TERM_LIMIT = 12 };

// The terms, plus some number in low..high. Immutable; NULL stands for an unknown value, and every
// function here takes and may return it.
struct Linear {
    int count;
    const Term *terms;
    int64_t low, high;
    const Proviso *provisos;
};

// With the bounds of its type.
Atom *atom_new(Arena *arena, AtomKind kind, const Type *type);
// Whether it is `wanted`, or is computed from it.
bool atom_mentions(const Atom *atom, const Atom *wanted);

const Linear *linear_range(Arena *arena, int64_t low, int64_t high);
const Linear *linear_constant(Arena *arena, int64_t value);
const Linear *linear_atom(Arena *arena, const Atom *atom);
// Any value of the type; unknown for a wide one.
const Linear *linear_any(Arena *arena, const Type *type);

// a + scale * b
const Linear *linear_add(Arena *arena, const Linear *a, const Linear *b, int64_t scale);
const Linear *linear_scale(Arena *arena, const Linear *a, int64_t scale);
const Linear *linear_offset(Arena *arena, const Linear *a, int64_t low, int64_t high);
const Linear *linear_multiply(Arena *arena, const Linear *a, const Linear *b);
// a / divisor, for a value that is one atom, on the proviso that it is not negative.
const Linear *linear_divide(Arena *arena, const Linear *a, int64_t divisor);
// `a` with `value` in place of `atom`, in its provisos too.
const Linear *linear_substitute(Arena *arena, const Linear *a, const Atom *atom,
                                const Linear *value);
// A value that covers both.
const Linear *linear_join(Arena *arena, const Linear *a, const Linear *b);
// `a`, on the further proviso that `value` lies in low..high.
const Linear *linear_provided(Arena *arena, const Linear *a, const Linear *value, int64_t low,
                              int64_t high);
// `a`, with the provisos of `other` too.
const Linear *linear_inherit(Arena *arena, const Linear *a, const Linear *other);
// `a` without its provisos.
const Linear *linear_bare(Arena *arena, const Linear *a);
// `a` converted to an integer type.
const Linear *linear_convert(Arena *arena, const Linear *a, const Type *type);

bool linear_is_exact(const Linear *a);
bool linear_is_constant(const Linear *a, int64_t *value);
bool linear_same_terms(const Linear *a, const Linear *b);
bool linear_equal(const Linear *a, const Linear *b);
// Of the term that is this very atom: products of it do not count.
int64_t linear_scale_of(const Linear *a, const Atom *atom);
// Whether a term, or a term of a proviso, mentions the atom.
bool linear_mentions(const Linear *a, const Atom *atom);
// What `a` grows by when the atom grows by one; unknown unless that is the same everywhere.
const Linear *linear_slope(Arena *arena, const Linear *a, const Atom *atom);
// Fails if a bound does not fit in 64 bits.
bool linear_bounds(const Linear *a, int64_t *low, int64_t *high);
// INT64_MIN and INT64_MAX for anything but an integer of up to 32 bits.
void type_bounds(const Type *type, int64_t *low, int64_t *high);

#endif
