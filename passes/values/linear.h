// Integers and addresses as sums of scaled terms and a constant, modulo 2^64.
//
// Narrower arithmetic can wrap. Rather than give up, a value is taken not to, and carries that as
// a proviso: whoever relies on the value must prove or test its provisos.
#ifndef PASSES_VALUES_LINEAR_H
#define PASSES_VALUES_LINEAR_H

#include "passes/front/unit.h"

typedef struct Linear Linear;

typedef enum {
    ATOM_VARIABLE,   // the value of `decl` at entry, or at the start of an iteration of the loop
                     // `node`
    ATOM_EXPRESSION, // the value of `node`, which is pure, given `bindings`
    ATOM_PRODUCT24,  // likewise, but `node` is a mad24() and this leaves out its addend
    ATOM_ADDRESS,    // the address of the variable `decl`
    ATOM_COUNTER     // the iterations that the loop `node` has made; with `decl`, only some of them
} AtomKind;

typedef struct {
    Decl *decl;
    const Linear *value;
} Binding;

// Atoms are compared by address, so whoever makes them must make each once.
typedef struct {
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
} Atom;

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

const Linear *linear_range(Arena *arena, int64_t low, int64_t high);
const Linear *linear_constant(Arena *arena, int64_t value);
const Linear *linear_atom(Arena *arena, const Atom *atom);
// Any value of the type; unknown for a wide one.
const Linear *linear_any(Arena *arena, const Type *type);

// a + scale * b
const Linear *linear_add(Arena *arena, const Linear *a, const Linear *b, int64_t scale);
const Linear *linear_scale(Arena *arena, const Linear *a, int64_t scale);
const Linear *linear_offset(Arena *arena, const Linear *a, int64_t low, int64_t high);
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
int64_t linear_scale_of(const Linear *a, const Atom *atom);
// Fails if a bound does not fit in 64 bits.
bool linear_bounds(const Linear *a, int64_t *low, int64_t *high);
// INT64_MIN and INT64_MAX for anything but an integer of up to 32 bits.
void type_bounds(const Type *type, int64_t *low, int64_t *high);

#endif
