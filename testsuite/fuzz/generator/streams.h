// The three buffers of a kernel without copies, and the parameters that host/harness.c passes.
#ifndef TESTSUITE_FUZZ_GENERATOR_STREAMS_H
#define TESTSUITE_FUZZ_GENERATOR_STREAMS_H

#include "testsuite/fuzz/generator/draft.h"

typedef struct {
    const char *type;    // of an element, with its address space and qualifiers
    const char *pointer; // an expression
    const char *offset;  // where the work-item's stretch starts; NULL if `pointer` is there
} Stream;

typedef enum { STREAM_IN, STREAM_KEY, STREAM_OUT, STREAM_COUNT } StreamId;

// Writes the kernel's head, which declares `id`, the checksum `h`, and `sums`, which is to take it.
void open_kernel(Draft *draft, const Stream parameters[STREAM_COUNT], bool has_restrict);
// Points the stream at `offset` in `buffer`, through its own pointer or in each access.
void declare_stream(Draft *draft, Stream *stream, const char *buffer, const char *offset,
                    bool as_pointer);
const char *start_of(Draft *draft, const Stream *stream);
// An lvalue, in one of its spellings.
const char *element_of(Draft *draft, const Stream *stream, const char *index);

#endif
