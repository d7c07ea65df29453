// The parts of the exec command. Its layer is in layer/.
#ifndef TOOL_EXEC_H
#define TOOL_EXEC_H

#include "tool/options.h"
#include "tool/status.h"

// The unlisted command that the layer runs for each program; see layer/session.h.
#define EXEC_REWRITE_COMMAND "exec-rewrite"

#define FAST_OPTION "-DCLREWRITE_FAST"

// Where one run keeps its files. All are absolute paths.
typedef struct {
    char *scratch; // deleted at the end, with the next two
    char *events;
    char *tallies; // NULL if launches are not timed
    char *cache, *profiles;
    char *capture; // NULL if launches are not recorded
} Session;

// exec_environment.c. Sets all that the program must inherit, and makes the session's files.
Status exec_prepare_environment(const Options *options, const Session *session);
// The user's FAST_OPTION, or NULL.
const char *exec_fast_option(const Options *options);

// exec_cache.c. Returns the cache's folder, which is `fallback` if the user's cannot be written.
char *exec_open_cache(const char *fallback);
// Has well-known hosts keep the binaries that the layer can trace apart from those that it cannot.
void exec_separate_host_caches(const char *cache);
void exec_trim_cache(const char *cache, guint64 limit);

// exec_times.c. Of Tally, the longest time first.
GPtrArray *exec_read_tallies(const char *folder);
bool exec_report_times(const Options *options, const GPtrArray *tallies);

// exec_tune.c. Prints what it found. Needs the environment as it was before the session.
void exec_tune(const Options *options, const Session *session, const GPtrArray *tallies);

#endif
