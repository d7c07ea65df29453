// What a work-item holds in a rehearsal: a known integer, plus a part that no launch shape settles.
//
// Each argument and each datum stands as a random 64-bit number, on which sums and products are
// done for real and all else is hashed. So `n * y + x` and `x + y * n` are seen to be equal, and
// `i + 1` to be one more than `i`, at the price of a machine operation. The unknown part is taken
// not to wrap.
#ifndef PASSES_GROUP_NUMBER_H
#define PASSES_GROUP_NUMBER_H

#include "passes/front/unit.h"

typedef struct Object Object;
typedef struct Test Test;

// What a number was computed from.
enum {
    FROM_ITEM = 1 << 0,  // a local or global id
    FROM_GROUP = 1 << 1, // a group's or global id
    FROM_DATA = 1 << 2,  // global, constant or local memory
    FROM_MASK = 1 << 3,  // the low bits of something unknown
    FROM_LOST = 1 << 4,  // code that was skipped, or may not have run
    FROM_CAST = 1 << 5,  // a pointer to a type that needs less alignment
    FROM_UNSET = 1 << 6, // private memory that holds nothing yet
    FROM_MAYBE_UNSET = 1 << 7,
    FROM_OWN_ID = 1 << 8, // FROM_ITEM, and not only by way of a read of global memory
    // A step after which unlike numbers may be equal, as in `(start + id) / 64`.
    FROM_COARSE = 1 << 9,
    // Each bit from this one on stands for one of the kernel's first integer parameters.
    FROM_FIRST_INTEGER = 1 << 10,
    FROM_INTEGERS = INT32_MAX - (FROM_FIRST_INTEGER - 1)
};

typedef struct {
    uint64_t unknown; // 0 if there is no such part
    int64_t known;
    Object *object;         // that an address counts its bytes from
    const Test *test;       // that this 0 or 1 is the result of
    const Node *unset_read; // with FROM_UNSET or FROM_MAYBE_UNSET
    uint32_t grain;         // the unknown part is a multiple of this
    uint32_t origins;
} Number;

// That the unknown part `subject` lies in low..high, or outside that.
struct Test {
    uint64_t subject;
    int64_t low, high;
    bool is_outside, is_ordering;
    // 1 if it holds once the sizes that the kernel is given are large enough; -1 if it then fails.
    int8_t roominess;
    uint32_t origins;
    const Test *parts[2]; // of a conjunction, which holds if `is_outside`
};

static inline uint64_t hash_pair(uint64_t a, uint64_t b)
{
    uint64_t mixed = (a ^ (a >> 29)) * UINT64_C(0x9E3779B97F4A7C15) + b + 1;
    mixed = (mixed ^ (mixed >> 32)) * UINT64_C(0xD6E8FEB86659FD93);
    return mixed ^ (mixed >> 32);
}

static inline Number number_known(int64_t value)
{
    return (Number){.known = value};
}

static inline Number number_unknown(uint64_t name, unsigned origins)
{
    return (Number){.unknown = hash_pair(name, 0) | 1, .grain = 1, .origins = origins};
}

static inline bool number_is_known(Number number)
{
    return !number.unknown && !number.object;
}

static inline uint64_t number_hash(Number number)
{
    return hash_pair(number.unknown + (uintptr_t)number.object, (uint64_t)number.known);
}

// The result of an operation that is not modelled: equal operands give equal results.
Number number_derived(uint64_t operation, Number a, Number b);
// The same number, but no longer blamed on unset memory.
Number number_excused(Number number);
// a + scale * b
Number number_add(Number a, Number b, int64_t scale);
// A binary operator, done in the type of its left operand.
Number number_operate(Arena *arena, Operator op, const Type *type, Number a, Number b);
Number number_convert(Arena *arena, Number number, const Type *from, const Type *to);
// 1 if it is not zero, else 0; and the reverse. An unknown result has its `test`.
Number number_truth(Arena *arena, Number number);
Number number_not(Arena *arena, Number number);
Number number_and(Arena *arena, Number a, Number b);

Test test_negated(Test test);
uint64_t test_hash(const Test *test);
bool tests_contradict(const Test *a, const Test *b);

#endif
