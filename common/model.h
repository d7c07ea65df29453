// A file's kernels as code for a small machine. The passes lower their tree to it, and the runtime
// runs it to learn what a launch would touch and reach. It is one block of plain data: a
// ModelHeader, then each table in order, padded to 8 bytes.
//
// OpenCL C has no recursion, so every variable and temporary has a fixed place in one frame, and a
// work-item is that frame and the number of its next step.
#ifndef COMMON_MODEL_H
#define COMMON_MODEL_H

#include <glib.h>
#include <stdbool.h>

typedef enum {
    SCALAR_CHAR,
    SCALAR_UCHAR,
    SCALAR_SHORT,
    SCALAR_USHORT,
    SCALAR_INT,
    SCALAR_UINT,
    SCALAR_LONG,
    SCALAR_ULONG, // pointers, events, images and samplers too
    SCALAR_HALF,
    SCALAR_FLOAT,
    SCALAR_DOUBLE,
} ScalarType;

// A value in the frame. A struct or an array has a size, and no lanes.
typedef struct {
    guint32 at, size;
    guint32 target_size; // of what it points to; 0 unless it is a pointer
    guint8 type, target_type, lanes;
    bool is_literal;
} Operand;

// A pointer holds the number of its region above an offset. That starts in the middle of its
// range, so that it may go below zero. Region 0 is null, and the arguments' follow the kernel's.
enum { POINTER_OFFSET_BITS = 44 };
#define POINTER_BIAS ((guint64)1 << (POINTER_OFFSET_BITS - 1))
#define POINTER_TO(region) (((guint64)(region) + 1) << POINTER_OFFSET_BITS | POINTER_BIAS)

typedef enum { REGION_PRIVATE, REGION_LOCAL, REGION_CONSTANT, REGION_GLOBAL } RegionKind;

typedef struct {
    RegionKind kind;
    guint32 size;
    guint32 at; // in the frame, if it is private
} Region;

// Steps work lane by lane, and an operand of one lane serves for all.
typedef enum {
    STEP_POINT, // the point `detail` is reached
    STEP_SET,   // to = the bits of `detail`
    STEP_CLEAR,
    STEP_COPY,    // to = the bytes of a
    STEP_CONVERT, // to = the value of a
    STEP_MULTIPLY,
    STEP_DIVIDE,
    STEP_REMAINDER,
    STEP_ADD,
    STEP_SUBTRACT,
    STEP_SHIFT_LEFT,
    STEP_SHIFT_RIGHT,
    STEP_AND,
    STEP_XOR,
    STEP_OR,
    STEP_COMPARE,  // to = whether the relation of a to b is among the Relations in `detail`
    STEP_INDEX,    // to = a + b * detail
    STEP_LOAD,     // to = *(a + detail)
    STEP_STORE,    // *(a + detail) = b
    STEP_JUMP,     // to the step `detail`
    STEP_BRANCH,   // the same, if a is zero
    STEP_CALL,     // the same, leaving the next step's number in `to`
    STEP_RETURN,   // to the step a
    STEP_LOOP_END, // a loop has ended after a iterations
    STEP_BUILT_IN, // to = the function whose name is the text `detail`, of the STEP_ARGUMENTs after
                   // it
    STEP_ARGUMENT, // a
    STEP_UNKNOWN,  // something that is not modelled; to = 0
    STEP_STOP,
} StepKind;

typedef enum {
    RELATION_LESS = 1,
    RELATION_EQUAL = 2,
    RELATION_GREATER = 4,
    RELATION_UNORDERED = 8
} Relation;

typedef struct {
    StepKind kind;
    guint32 point; // that it is part of
    gint64 detail;
    Operand to, a, b;
} Step;

// A statement without those inside it, or an operand that is not always evaluated.
typedef struct {
    guint64 named_hash;  // of its meaning, with variables known by name
    guint64 shaped_hash; // the same, with variables known by how they are defined
    guint32 path, line;
    gint32 chooser; // the point whose condition leads straight here, or -1
    bool is_generated;
} Point;

// The text from an #if, #elif or #else to the next of its group, without the groups inside it.
typedef struct {
    guint64 condition_hash; // of all the conditions that decide whether it is read
    guint64 text_hash;      // 0 if it is empty
    guint32 path, line;
    guint32 condition; // text: its own, and those before it in its group
    guint32 function;  // text: the one that it lies in, or ""
    gint32 parent;     // or -1
    bool is_active, is_generated;
    bool sets_default; // it is `#ifndef NAME`, and defines NAME as this whole number
    guint32 default_value;
} MacroBranch;

typedef enum {
    TABLE_STEPS,
    TABLE_POINTS,
    TABLE_REGIONS,
    TABLE_PARAMETERS, // of Operand
    TABLE_KERNELS,
    TABLE_BRANCHES,
    TABLE_TEXT, // of char; a text is an offset here
    TABLE_COUNT
} ModelTable;
enum { KERNEL_TABLES = TABLE_KERNELS };

typedef struct {
    guint32 name;
    guint32 functions; // text: the names of all that it calls and its own, each between spaces
    char digest[48];   // the same for two kernels only if they are the same code
    // Its part of each table. Steps, points and regions are numbered from there.
    guint32 first[KERNEL_TABLES], count[KERNEL_TABLES];
    // It starts at step 0. The steps from `setup` run once, to set literals and constant memory.
    guint32 setup;
    guint32 frame_bytes, setup_frame_bytes;
} KernelModel;

typedef struct {
    guint64 bytes[TABLE_COUNT];
} ModelHeader;

#endif
