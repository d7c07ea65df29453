// One build of one of the host's programs, and its twin.
#ifndef TOOL_LAYER_BUILDS_H
#define TOOL_LAYER_BUILDS_H

#include "tool/layer/rewriting.h"

// A GAtomicRcBox, which never changes once it is shared, but for its venues.
typedef struct {
    char *path;           // of the source, in the cache; NULL if it was linked
    char *options;        // as the host gave them
    char *id;             // a digest of the source, its included files and the options
    char *whole;          // the source with its included files, when launches are recorded
    cl_program twin;      // may be NULL; or unchanged, and there only to name its parameters
    char **changed;       // the functions that the rewrite changes; NULL if that could be any
    char *messages;       // the rewriter's; NULL if it was linked
    const char *obstacle; // why the original kernels must run, or NULL
    bool is_rewritten;
    bool may_have_variables; // a twin would have its own, which a fall back would lose
    bool turns_fast_paths_on;
    bool is_executable; // made in one step, by clBuildProgram

    // Unset if its kernels can have no variants
    GArray *kernels;    // of KernelTraits
    char *files_digest; // of the included files, as they were
    GPtrArray *venues;  // of Venue, under the lock
    GMutex lock;
} Build;

// The arguments of clBuildProgram or clCompileProgram.
typedef struct {
    cl_uint device_count;
    const cl_device_id *devices;
    const char *options;
    bool compile_only;
    Headers headers;
} Recipe;

// The arguments of clLinkProgram.
typedef struct {
    cl_context context;
    cl_uint device_count;
    const cl_device_id *devices;
    const char *options;
    cl_uint count;
    const cl_program *inputs;
} Linkage;

cl_int follow_recipe(cl_program program, const Recipe *recipe, Notify notify, void *data);

// Has the source rewritten, and builds the twin. If the program came from a
// binary, `expected_id` is that of the build that made it; with another id, the result is NULL.
Build *build_new(cl_program program, const Recipe *recipe, const char *source,
                 const char *expected_id);
// Says how that went, once the driver has accepted the original.
void build_report(const Build *build);
// Another program of the same context and options; NULL if the driver does not build it.
cl_program make_twin(const Build *build, cl_program program, Recipe recipe, const char *source);
Build *build_linked(const Linkage *linkage);
Build *build_without_source(void);
void build_release(Build *build);

bool build_has_source(const Build *build);
bool build_changes_kernel(const Build *build, const char *name);

// In programs.c. The program's latest build, or NULL. Borrowed.
Build *program_build(cl_program program);

#endif
