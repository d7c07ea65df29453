// Random kernels that are valid and free of races. A kernel depends on nothing but its number.
#ifndef TESTSUITE_FUZZ_GENERATOR_SAMPLE_H
#define TESTSUITE_FUZZ_GENERATOR_SAMPLE_H

#include <glib.h>
#include <stdbool.h>

// Kernels whose numbers have the same quotient are of one family, and can share a file.
enum { BATCH_SIZE = 20 };
enum { FAMILY_PERIOD = 36 }; // batches, after which the families repeat

// A kernel's first line starts with "__kernel ", and this is its last.
#define KERNEL_END "} // kernel"

typedef enum { KIND_BYTES, KIND_ELEMENTS, KIND_COPIES } Kind;

typedef struct {
    const char *name;
    Kind kind;
    bool is_faulty;       // waits and barriers are damaged
    bool is_padded;       // --assume-padded
    bool widens_all;      // --widen=all
    bool is_tuned;        // each site takes a random candidate
    bool is_staged;       // --enable stage-local
    bool has_macro_traps; // macros name buffers or variables, vanish, or end in a swizzle
    bool has_collisions;  // names are those of built-ins and lanes, or `restrict` is defined away
    bool has_edges; // results depend on global offsets, a smaller last group, or a pitch that wraps
} Family;

typedef struct {
    char *name;
    GString *input;          // what is rewritten
    GString *reference;      // the input, before any damage
    GPtrArray *launches;     // of char *: sections of a launch file, without their headings
    GString *common_options; // of every build
    GString *macros;         // the -D options that the rewrite sees
    GString *other_macros;   // empty if the kernel has only one configuration
    bool may_alias;          // its arguments may overlap
    bool may_be_odd;         // and start at any element
    bool drops_restrict;     // the arguments may overlap in the other build
    int element_size;
    char number_trait; // which floats its buffers hold, or 0
} Sample;

const Family *family_of(unsigned number);
Sample *sample_new(unsigned number);
void sample_free(Sample *sample);

#endif
