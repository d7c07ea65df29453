// What the parts of a kernel over any type of element share.
//
// Integers are computed without a sign, so nothing overflows. Floats start between -1 and 1 and are
// never negated, so every NaN that may arise has the same bits. What is read goes into `acc`.
#ifndef TESTSUITE_FUZZ_GENERATOR_ELEMENTS_H
#define TESTSUITE_FUZZ_GENERATOR_ELEMENTS_H

#include "testsuite/fuzz/generator/streams.h"

enum { MEMBER_LIMIT = 5 };

typedef struct {
    const char *scalar; // the type that the parameter points to; NULL if that is the struct
    const char *value;  // the type to compute in
    int size;           // of what the parameter points to
    char trait;         // which floats it holds, or 0
    int members;        // fields f0, f1 and so on, or lanes; 0 if it is used whole
    const char *fields; // their declarations, if it is a struct
    bool is_vector;     // `value` is one
} Element;

typedef struct {
    Draft *draft;
    const Element *elements[STREAM_COUNT];
    Stream streams[STREAM_COUNT];
    const char *value; // the type to compute in
    bool is_real;
    bool is_plain; // holds nothing that should make a pass decline
} Work;

typedef struct {
    StreamId stream;
    const char *index;
    int member; // taken modulo their number
} Cell;

const Element *random_element(Draft *draft);
const char *load(Work *work, Cell cell);
// Expressions of the type `value`, and a condition, from what was loaded.
const char *as_value(Work *work, const char *x);
const char *term_of(Work *work, const char *x);
const char *product_of(Work *work, const char *x, const char *y);
const char *test_of(Work *work, Cell cell);
// Statements.
const char *store(Work *work, Cell cell, const char *term);
const char *update(Work *work, Cell cell, const char *term);
const char *accumulate(Work *work, const char *term);

void write_element_loop(Work *work);
void write_constant_nest(Work *work);

#endif
