// Runs a kernel's work-items as coroutines, which meet at barriers, and makes their async copies.
#ifndef TESTSUITE_FUZZ_HOST_GROUPS_H
#define TESTSUITE_FUZZ_HOST_GROUPS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t global[3], local[3], offset[3]; // only the first dimension has several groups
} Grid;

// Two of the orders that the specification allows. No device here takes the second.
typedef enum { COPY_AT_ONCE, COPY_LATE_AND_BACKWARDS } CopyOrder;

// Returns the rule that the kernel broke, or NULL.
const char *run_grid(const Grid *grid, CopyOrder order, void (*work_item)(void));

#endif
