// Reads what Oclgrind prints: it exits well whatever it finds.
#ifndef RUNTIME_DEVICE_OCLGRIND_H
#define RUNTIME_DEVICE_OCLGRIND_H

#include <glib.h>
#include <stdbool.h>

typedef enum {
    FINDING_BOUNDS, // an access outside every global buffer
    FINDING_READ_RACE,
    FINDING_OTHER,
    FINDING_LIMIT, // something that Oclgrind cannot simulate: no fault of the kernel
} FindingKind;

typedef struct {
    FindingKind kind;
    const char *start; // in the log
    guint64 address;   // of a FINDING_BOUNDS
    size_t size;
} Finding;

// Finds the next report at or after *cursor, and moves the cursor past its first line.
bool next_finding(const char **cursor, Finding *finding);
// One line, with the place in the source.
char *finding_format(const Finding *finding);

// An address holds its buffer's number above this many bits of offset.
enum { OCLGRIND_OFFSET_BITS = sizeof(size_t) == 8 ? 48 : 24 };

typedef enum {
    COUNT_LOADS,
    COUNT_STORES,
    COUNT_CONSTANT_LOADS,
    COUNT_BYTES_LOADED,
    COUNT_WAITS,
    COUNT_KINDS
} CountKind;

typedef struct {
    guint64 of[COUNT_KINDS];
} Counts;

const char *count_name(CountKind kind);
// A vloadN or vstoreN of bytes counts N times, because NVIDIA's compiler splits it.
Counts parse_counts(const char *output);

#endif
