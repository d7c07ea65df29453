// Finds how large a recipe's buffers must be, and whether the original runs cleanly on it.
#ifndef RUNTIME_INFER_FOOTPRINT_H
#define RUNTIME_INFER_FOOTPRINT_H

#include "runtime/infer/recipe.h"
#include "runtime/verify/lab.h"

enum { GENEROUS_BYTES = 1 << 20 };

typedef struct {
    Lab *lab;
    Subject subject;
    // Oclgrind reports each access past the end of a buffer, which gives exact sizes. Where it
    // cannot run the kernel, the device does, on buffers of GENEROUS_BYTES.
    bool is_exact;
    char *rejection; // why the last recipe was not taken
    bool wrote;      // in the last run
    double run_ms;   // of the last run
} Prober;

// Fills in the elements of each buffer. The name seeds the data, and so affects the sizes.
bool measure_footprint(Prober *prober, const Recipe *recipe, const char *name, size_t *counts);

#endif
