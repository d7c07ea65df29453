// What the parts of a kernel over bytes share.
//
// Each work-item keeps to its own stretch of `pitch` elements in each buffer, so any buffers may be
// the same. All that it reads goes into the checksum `h`.
#ifndef TESTSUITE_FUZZ_GENERATOR_BYTES_H
#define TESTSUITE_FUZZ_GENERATOR_BYTES_H

#include "testsuite/fuzz/generator/streams.h"

typedef struct {
    Draft *draft;
    Stream streams[STREAM_COUNT];
    const char *leave; // a statement that leaves the function
    bool may_barrier;  // and so no work-item leaves the others
    bool is_plain;     // holds nothing that should make a pass decline
} Scope;

typedef struct {
    const char *index; // NULL if the pointers move instead
    const char *bound; // a variable that the body may lower, or NULL
    int step;          // elements that the index moves by
    int scale;         // the index is multiplied by this
    bool may_skip;     // the body may move the index on
    bool may_continue;
} Loop;

// An lvalue, in one of its spellings.
const char *element(Scope *scope, StreamId stream, const char *index);
const char *stream_start(Scope *scope, StreamId stream);

// Statements that read, or store, `count` neighbours from `first` on.
void write_reads(Scope *scope, StreamId stream, const char *first, int count);
void write_stores(Scope *scope, const char *first, int count);
// A statement that a careless rewrite would get wrong. `loop` may be NULL.
void write_hazard(Scope *scope, const Loop *loop, const char *index);

void write_loop(Scope *scope);

#endif
