// A guess at a launch: everything but the sizes of its buffers, which trial runs measure.
#ifndef RUNTIME_INFER_RECIPE_H
#define RUNTIME_INFER_RECIPE_H

#include "runtime/infer/facts.h"
#include "runtime/launch/file.h"
#include "runtime/launch/launch.h"

typedef struct {
    const Signature *signature;
    const KernelFacts *facts;
} Subject;

typedef struct {
    size_t local[MAX_DIMENSIONS], groups[MAX_DIMENSIONS];
    bool driver_picks_local;
} Shape;

// How the integers that steer the kernel follow from the recipe's length.
typedef enum {
    SCALARS_EQUAL,  // all are the length
    SCALARS_SQUARE, // all are the global size, which is the same in each dimension
    SCALARS_RISING, // each is a little more than the one before
    SCALARS_FALLING,
    SCALARS_FIRST, // one is the length, and the others are 1
    SCALARS_LAST,
    SCALARS_DRAWN, // from a pool of likely values; each number from here on is another draw
} ScalarRule;

typedef enum {
    DATA_FULL,    // every bit pattern
    DATA_INDICES, // the same, but buffers that steer hold numbers up to the length
    DATA_STEPS,   // the same, but those count up in steps of the length
    DATA_TINY,    // the same, but those hold 1 to 3
    DATA_SMALL,   // all buffers hold a few small values, so that equal ones are common
    DATA_LARGE,   // floats, and integers that steer nothing, are large
} DataRule;

enum { NO_PARAMETER = -1 };

typedef struct {
    Shape shape;
    unsigned length;
    unsigned scalars; // a ScalarRule
    DataRule data;
    unsigned scale; // multiplies the groups along each dimension; 0 means 1
    bool single;    // one work-item only
    unsigned skew;  // moves the nth buffer's pointer by 1 + n * (skew - 1) elements; 0 moves none
    int pinned;     // a parameter whose value, or whose contents, are near `pin`
    gint64 pin;
    int alias, alias_of; // a buffer that is another one, `alias_shift` elements on
    unsigned alias_shift;
} Recipe;

guint64 shape_items(const Shape *shape);
Recipe recipe_new(Shape shape, unsigned length, unsigned scalars, DataRule data);

// Whether the parameter brings a buffer of its own, and so has a size to be measured.
bool recipe_owns_buffer(const Subject *subject, const Recipe *recipe, unsigned parameter);
// In elements.
size_t recipe_shift(const Subject *subject, const Recipe *recipe, unsigned parameter);
// `counts` gives each buffer's elements.
LaunchSpec *recipe_spec(const Subject *subject, const Recipe *recipe, const char *name,
                        const size_t *counts);

bool subject_has_steering_data(const Subject *subject);
unsigned subject_steering_scalars(const Subject *subject);

#endif
