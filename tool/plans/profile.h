// What tuning found for one kernel of one program, as a file: see docs/launches.md.
#ifndef TOOL_PLANS_PROFILE_H
#define TOOL_PLANS_PROFILE_H

#include "tool/plans/plan.h"

#define PROFILE_SUFFIX ".profile"

typedef struct {
    char device[NAME_SIZE];
    Grid grid;
    bool is_usual; // nothing beat what exec does anyway, and `plan` is unset
    Plan plan;
    double before_ms, after_ms; // of one launch, as written and with the plan
} Tuned;

// `program` is the start of a build's id.
char *profile_path(const char *folder, const char *kernel, const char *program);
// Of Tuned; empty if there is no such file, and NULL if it is damaged or of another version.
GArray *profile_read(const char *path, GError **error);
// Adds the entry, or replaces the one for the same device and size.
bool profile_store(const char *path, const Tuned *tuned, GError **error);
// The entry that was tuned nearest to this size, if that is within a factor of two.
const Tuned *profile_find(const GArray *profile, const char *device, const Grid *grid);

// "1024x768"
char *format_extents(const size_t *sizes, unsigned dimensions);

#endif
