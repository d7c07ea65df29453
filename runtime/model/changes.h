// What differs between two versions of a kernel, and how much of that has run.
#ifndef RUNTIME_MODEL_CHANGES_H
#define RUNTIME_MODEL_CHANGES_H

#include "runtime/model/model.h"

enum { VERSION_ORIGINAL, VERSION_SECOND, VERSION_FAST, VERSION_COUNT };

typedef struct {
    // The last is the second version with its fast paths on, if that is other code. Any may be
    // NULL.
    Model *models[VERSION_COUNT];
    bool *changed[VERSION_COUNT];   // for each point
    bool *confirmed[VERSION_COUNT]; // for each point: it ran in a launch that was compared
    GPtrArray *log;      // for each launch, a GArray of the changed points that it reached
    bool is_identical;   // they are certainly the same code
    bool is_approximate; // some run that was kept met what is not modelled
} Changes;

// Any file may be NULL. The same code with a launch of its own is not identical.
Changes *changes_new(const FileModel *const *files, const char *kernel, const char *second_kernel,
                     bool has_own_launch);
void changes_free(Changes *changes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Changes, changes_free)

// Whether some model's last run did something new in changed code.
bool changes_saw_news(const Changes *changes);
// Counts each model's last run as seen. Returns a number for changes_confirm.
unsigned changes_keep_run(Changes *changes);
// The versions were compared on that launch.
void changes_confirm(Changes *changes, unsigned run);
// Whether some changed point has not been seen; if `of_person`, one that clrewrite did not
// generate.
bool changes_are_missed(const Changes *changes, bool of_person);

// The lines of both versions that a person changed, each "PATH:LINE".
typedef struct {
    GPtrArray *lines;
    GHashTable *has_run; // for each, whether all of it has, under some options
} Coverage;

Coverage *coverage_new(void);
void coverage_free(Coverage *coverage);
void coverage_add(Coverage *coverage, const Changes *changes);
// Borrows the lines.
GPtrArray *coverage_missed(const Coverage *coverage);

#endif
