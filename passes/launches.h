// What the launch passes and their callers say to each other. The passes tell what a kernel is
// like, the caller picks a shape for its launch and device, and the passes write that variant.
#ifndef PASSES_LAUNCHES_H
#define PASSES_LAUNCHES_H

#include <stdbool.h>
#include <stdint.h>

enum { LANE_LIMIT = 64, WORD_LIMIT = 16, PARAMETER_LIMIT = 64, KERNEL_NAME_LIMIT = 128 };

// A lane is one of the host's work-items, within the work-item that does its work.
typedef struct {
    int first;        // the host's dimension that trades places with dimension 0
    int lanes[2];     // in dimensions 0 and 1, after that trade; powers of two
    int step;         // between the ids of lanes in dimension 0
    int word;         // the widest access, in bytes
    bool is_distinct; // no two buffer arguments overlap
    int unroll;       // of the innermost loops that lanes run together; 0 leaves it to the compiler
} LaunchShape;

static inline int shape_host_dimension(const LaunchShape *shape, int dimension)
{
    return dimension == 0 ? shape->first : dimension == shape->first ? 0 : dimension;
}

static inline int shape_lanes(const LaunchShape *shape)
{
    return shape->lanes[0] * shape->lanes[1];
}

// How a variant learns of the launch that the host meant.
typedef enum {
    // From a last argument, a uint8: the global size in s012 and the offset in s456. Ids must be
    // below 2^31 and buffers below 4 GiB. Its name gets VARIANT_PREFIX; other kernels go.
    HOST_IN_ARGUMENT,
    HOST_LAUNCH_KEPT,   // it gets that launch, and surplus work-items return at once
    HOST_LAUNCH_DIVIDED // it gets that launch, divided by the lanes and with its dimensions traded
} HostLaunch;

#define VARIANT_PREFIX "clrewrite_"

typedef struct {
    const char *kernel;
    LaunchShape shape;
    HostLaunch host;
    unsigned local[3]; // the host's group size, if the kernel asks about groups
} VariantRequest;

// Of a kernel whose work-items do not cooperate. Only the flags that start with `asks` and `has`
// are certain; the others are estimates.
typedef struct {
    char name[KERNEL_NAME_LIMIT];
    bool asks_groups; // for a local id or size, a group id or the number of groups
    bool has_loops, has_atomics, has_images, has_floats;
    bool has_conditions; // a driver may read other code than the passes did; a variant tests that
    uint64_t buffers, integers; // sets of parameters

    int weight;        // the size of its code, helpers included
    bool repeats;      // it has a loop that may run more than once
    bool is_studied;   // if it is too large for that, the rest is unset
    bool rounds_alike; // its floats do not stand in the way of lanes
    int first;         // the dimension along which most accesses walk memory
    bool streams;      // every access walks along it, stays put or reads a small table
    bool is_regular;   // or lies a known distance from its neighbour's
    bool walks_rows;   // in a loop, neighbours along it are far apart
    int bytes;         // that memory moves for each work-item, if it streams

    bool fuses; // lanes can run statement by statement, seldom part, and have no arrays
    bool tiles; // in a loop they share some loads along one dimension, and others along the next
    int wide_lanes; // the lanes that turn every walk into words of WORD_LIMIT bytes, or 0
    uint8_t multiples[PARAMETER_LIMIT]; // what those words, or a variant's, need of each argument
} KernelTraits;

#endif
