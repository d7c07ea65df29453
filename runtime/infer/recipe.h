// A guess at a launch: everything but the sizes of its buffers, which are measured.
#ifndef RUNTIME_INFER_RECIPE_H
#define RUNTIME_INFER_RECIPE_H

#include "runtime/infer/given.h"
#include "runtime/infer/hints.h"

typedef struct {
    const Signature *signature;
    const KernelHints *hints;
    Given given;
    bool has_finite_maths; // it is built with leave to mistreat NaN, infinities and -0
} Subject;

typedef struct {
    size_t local[MAX_DIMENSIONS], groups[MAX_DIMENSIONS];
    bool driver_picks_local;
    bool is_hinted; // by the kernel's own constants, or required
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
    DATA_UNIT,    // floats lie between 0 and 1, and integers between 0 and 100
    DATA_SMALL,   // all buffers hold small values
    DATA_LARGE,   // floats, and integers that steer nothing, are large
    // These are of scalars too, and leave what steers as DATA_INDICES has it.
    DATA_TIES,  // a few values, so that equal ones are common
    DATA_ZEROS, // both of them
    DATA_NEGATIVE,
    DATA_NANS,
    DATA_INFINITIES,
    DATA_LIMITS, // the ends of each type's range
    DATA_RULES
} DataRule;

typedef enum {
    PIN_VALUES, // a scalar's lane is the first; a buffer holds any of them
    PIN_RANGE,  // from the first to the second
    PIN_STEPS,  // counting up by the first
    PIN_NULL,
} PinKind;

enum { NO_PARAMETER = -1, MOST_PINS = 24, MOST_PINNED_VALUES = 8 };

// An exception to the rules, for one parameter.
typedef struct {
    unsigned parameter, lane;
    PinKind kind;
    unsigned count;
    Number values[MOST_PINNED_VALUES];
} Pin;

typedef struct {
    Shape shape;
    unsigned length;
    unsigned scalars; // a ScalarRule
    DataRule data;
    unsigned salt;                 // varies the values that the rules leave to chance
    size_t global[MAX_DIMENSIONS]; // if not zero, in place of what the rules give
    unsigned idle;                 // so many more work-items lie past the bounds on their ids
    unsigned surplus; // those bounds are this many times too large for the work-items, and a bit
    bool single;      // one work-item only
    unsigned skew;    // moves the nth buffer's pointer by 1 + n * (skew - 1) elements; 0 moves none
    int alias, alias_of; // a buffer that is another one, `alias_shift` elements on
    unsigned alias_shift;
    unsigned pin_count;
    Pin pins[MOST_PINS];
} Recipe;

// A recipe as it is being spelled out.
typedef struct {
    const Subject *subject;
    const Recipe *recipe;
    Grid grid;
    size_t extent[MAX_DIMENSIONS]; // the work-items that a bound on the global id lets through
} Draft;

// recipe.c
guint64 shape_group(const Shape *shape);
guint64 shape_items(const Shape *shape);
Recipe recipe_new(Shape shape, unsigned length, unsigned scalars, DataRule data);
// Replaces one of the same parameter and lane.
void recipe_pin(Recipe *recipe, Pin pin);
// NULL if there is none.
const Pin *recipe_find_pin(const Recipe *recipe, unsigned parameter, unsigned lane);
// Whether the parameter brings a buffer of its own, and so has a size to be measured.
bool recipe_owns_buffer(const Subject *subject, const Recipe *recipe, unsigned parameter);
// The fewest elements that leave every pointer inside the buffer.
size_t recipe_least_count(const Subject *subject, const Recipe *recipe, unsigned parameter);
// `counts` gives each buffer's elements; for a __local pointer, 0 stands for plenty.
LaunchSpec *recipe_spec(const Subject *subject, const Recipe *recipe, const char *name,
                        const size_t *counts);

bool is_given(const Subject *subject, unsigned parameter);
// An integer that steers, and is no bound on an id.
bool is_length(const Subject *subject, unsigned parameter);
bool is_steering_data(const Subject *subject, unsigned parameter);
bool subject_has_steering_data(const Subject *subject);
unsigned subject_lengths(const Subject *subject, unsigned before);
unsigned subject_steering_scalars(const Subject *subject);

// grid.c
Draft draft_new(const Subject *subject, const Recipe *recipe);
// The dimension whose ids this lane of a parameter bounds, or -1.
int bounded_dimension(const Subject *subject, unsigned parameter, unsigned lane);

// values.c: `lane` counts through a vector or a struct.
unsigned parameter_lanes(const Subject *subject, unsigned parameter);
NumberType parameter_lane_type(const Subject *subject, unsigned parameter, unsigned lane);
Number scalar_value(const Draft *draft, unsigned parameter, unsigned lane);
// One of those that the rule favours.
Number special_value(const Subject *subject, DataRule rule, NumberType type, guint64 draw);
bool is_extreme_value(NumberType type, Number value);
char *spell_value(const Draft *draft, unsigned parameter);
char *spell_contents(const Draft *draft, unsigned parameter, size_t count);

#endif
