// One run of one kernel, with nothing left to work out. The parts without pointers travel to the
// worker as they are.
#ifndef RUNTIME_LAUNCH_LAUNCH_H
#define RUNTIME_LAUNCH_LAUNCH_H

#include "runtime/launch/element.h"

enum { NAME_SIZE = 256, MAX_DIMENSIONS = 3, PADDING_BYTES = 16 };

typedef enum {
    PARAMETER_VALUE,
    PARAMETER_GLOBAL,
    PARAMETER_CONSTANT,
    PARAMETER_LOCAL,
    PARAMETER_IMAGE,
    PARAMETER_SAMPLER,
    PARAMETER_UNSUPPORTED, // pipes, device queues, and rare kinds of image
} ParameterKind;

typedef struct {
    char name[NAME_SIZE];
    char type_name[NAME_SIZE]; // of the element, for a pointer
    ParameterKind kind;
    ElementType element;
    bool is_read_only;
    bool is_restrict;
    unsigned image_type; // a cl_mem_object_type
} Parameter;

// What the driver says about a built kernel.
typedef struct {
    size_t required_local[MAX_DIMENSIONS]; // zeros without reqd_work_group_size
    size_t largest_group;
    guint64 private_bytes, local_bytes;
} KernelLimits;

typedef struct {
    char *kernel;
    KernelLimits limits;
    unsigned count;
    Parameter *parameters;
} Signature;

typedef enum {
    FILL_NULL, // a null pointer
    FILL_ZEROS,
    FILL_BITS,  // every bit pattern
    FILL_RANGE, // from low to high
    FILL_IOTA,
    FILL_PICK, // each number, or each struct, is one of those in Launch.data
    FILL_DATA, // Launch.data holds the bytes
    FILL_SAME, // the buffer of another argument
} FillKind;

typedef struct {
    FillKind kind;
    Number low, high, step;
    guint64 seed;
} Fill;

typedef struct {
    unsigned order, channel_type; // OpenCL's constants
    size_t extent[MAX_DIMENSIONS];
} ImageShape;

typedef struct {
    unsigned addressing, filter; // OpenCL's constants
    bool normalized;
} SamplerMode;

typedef struct {
    Parameter parameter;
    Fill fill;
    size_t size;    // bytes of the value, buffer, image or local memory
    size_t shift;   // bytes from the buffer's start to the pointer
    unsigned owner; // the argument whose buffer this is: itself, unless FILL_SAME
    // The original's argument whose results this one's must match: itself, unless the versions
    // have buffers of their own. -1 if only one version has it.
    int compared_with;
    ImageShape image;
    SamplerMode sampler;
} Argument;

typedef struct {
    unsigned dimensions;
    size_t global[MAX_DIMENSIONS], offset[MAX_DIMENSIONS];
    size_t local[MAX_DIMENSIONS]; // zeros leave the choice to the driver
} Grid;

typedef struct Launch Launch;
struct Launch {
    guint64 serial; // tells a runner whether it holds this launch's buffers already
    char *name;     // the section, and the alternatives taken
    char *kernel;
    char **options;
    Grid grid;
    unsigned count;
    Argument *arguments;
    GBytes **data; // for each argument; NULL unless FILL_DATA or FILL_PICK
    unsigned passed_count;
    unsigned *passed; // the argument for each of the kernel's parameters; the original's come first
    Launch *other;    // on the same buffers, for a second version that needs its own; or NULL
};

void signature_free(Signature *signature);
// The index of the parameter, or -1. A parameter also goes by its position, as "arg.0".
#define POSITION_PREFIX "arg."
int signature_find(const Signature *signature, const char *name);
// PoCL puts a prefix on a parameter or kernel that is named like a built-in.
#define BUILT_IN_PREFIX "_cl_"
const char *parameter_name_as_written(const char *reported);

Launch *launch_new(unsigned count);
void launch_free(Launch *launch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Launch, launch_free)

// Whether the kernel is given the buffer that this argument owns.
bool launch_passes_buffer(const Launch *launch, unsigned owner);

bool parameter_is_buffer(const Parameter *parameter);
bool parameter_is_integer(const Parameter *parameter);
// Whether the argument brings a buffer or image of its own.
bool argument_owns_memory(const Argument *argument);
guint64 launch_bytes(const Launch *launch);
guint64 sizes_product(const size_t *sizes, unsigned dimensions);

#endif
