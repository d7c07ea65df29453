// A kernel that is being written, and the dice that decide it.
//
// Every format here is printf's, with two additions: `one$two$three` becomes one of its parts at
// random, and @ becomes the kernel's number, which keeps its names apart from other kernels'.
// C leaves the order of arguments open, so at most one argument of a call may throw the dice.
#ifndef TESTSUITE_FUZZ_GENERATOR_DRAFT_H
#define TESTSUITE_FUZZ_GENERATOR_DRAFT_H

#include "testsuite/fuzz/generator/sample.h"

typedef struct {
    unsigned number;
    const Family *family;
    Sample *sample;
    GRand *dice;
    GStringChunk *strings;
    GString *preamble;
    int depth;
    unsigned names;
} Draft;

bool chance(Draft *draft, int percent);
int between(Draft *draft, int low, int high);
#define PICK(draft, choices) ((choices)[between(draft, 0, (int)G_N_ELEMENTS(choices) - 1)])

// These strings live as long as the draft.
const char *text(Draft *draft, const char *format, ...) G_GNUC_PRINTF(2, 3);
const char *fresh_name(Draft *draft, const char *stem);

// Indents by the braces at the ends of lines.
void line(Draft *draft, const char *format, ...) G_GNUC_PRINTF(2, 3);
// A line that the input has in another form than the reference.
void damaged_line(Draft *draft, const char *right, const char *wrong);
// Adds a definition ahead of the kernel, unless it is there.
void define(Draft *draft, const char *format, ...) G_GNUC_PRINTF(2, 3);
void add_launch(Draft *draft, const char *format, ...) G_GNUC_PRINTF(2, 3);

// The name of a macro that is `usual` for the rewrite, and `other` in another build.
const char *varying_macro(Draft *draft, const char *usual, const char *other);
// A number, which may be such a macro.
const char *tunable_number(Draft *draft, int usual, int other);
// An #if line that `holds` for the rewrite, and goes the other way in the other build.
const char *known_condition(Draft *draft, bool holds);
const char *varying_condition(Draft *draft);

void write_byte_kernel(Draft *draft);
void write_element_kernel(Draft *draft);
void write_copy_kernel(Draft *draft);

#endif
