#ifndef TOOL_LAYER_KERNELS_H
#define TOOL_LAYER_KERNELS_H

#include "tool/layer/builds.h"

// What the host gave clSetKernelArg. All zeros if it set the argument in another way, or not at
// all.
typedef struct {
    size_t size;
    void *value;
} GivenArgument;

typedef struct {
    char *name;
    cl_program program;
    Build *build;      // never NULL
    cl_kernel twin;    // may be NULL
    GArray *arguments; // of GivenArgument
    bool is_changed;   // the rewrite touches it, or a function that it may call
    int twin_failed;   // atomic, as is the next
    int has_run;
    Tally *tally;       // for timing.c
    bool has_exec_info; // which no variant is given
} Kernel;

// From now on the original runs. `reason` ends the sentence "its rewrite...".
void abandon_twin(Kernel *kernel, const char *reason);

// Sets an argument of the kernel and of its twin.
typedef cl_int(CL_API_CALL *PointerSetter)(cl_kernel handle, cl_uint index, const void *pointer);
cl_int set_pointer_argument(PointerSetter set, cl_kernel handle, cl_uint index,
                            const void *pointer);

// In extensions.c. Whether the host has a way to change a kernel that the layer does not see.
bool kernels_may_change_unseen(void);

#endif
