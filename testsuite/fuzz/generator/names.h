// Names that mean something else in another build, or that generated code might want for itself.
#ifndef TESTSUITE_FUZZ_GENERATOR_NAMES_H
#define TESTSUITE_FUZZ_GENERATOR_NAMES_H

#include "testsuite/fuzz/generator/streams.h"

// Decides whether the arguments may overlap, and returns whether they say `restrict`.
bool choose_restrict(Draft *draft);
// In a family that has collisions, declares or defines names of built-ins and lanes. Uses `h`.
void write_collisions(Draft *draft);
// A macro's call that does nothing, but in another build does `statement`, with `operand` as `it`.
void write_vanishing(Draft *draft, const char *operand, const char *statement);
// Opens a block. In a family that has macro traps, another build has the input and the output of
// that block in one buffer. They must have one type, which is not const.
void open_redirected_block(Draft *draft, Stream streams[STREAM_COUNT]);

#endif
