// Times and compares versions of a kernel that each have a launch of their own, in as few runs as
// will do: a captured launch may take seconds.
#ifndef TOOL_DEVICE_CONTEST_H
#define TOOL_DEVICE_CONTEST_H

#include "runtime/verify/lab.h"

enum { DEFAULT_TUNING_SECONDS = 120 };

typedef struct {
    const Source *source;
    Launch launch; // a shallow copy, which may have its own kernel, grid and count of arguments
} Entrant;

// The median of a few runs.
bool entrant_time(const Lab *lab, const Entrant *entrant, double *ms, GError **error);
// Whether entrant_beats() would end soon enough. `deadline` is by now_ms().
bool duel_fits(double challenger_ms, double holder_ms, double deadline);
// Times both again, in turns, unless their times are far apart. Updates the times.
bool entrant_beats(const Lab *lab, const Entrant *challenger, double *challenger_ms,
                   const Entrant *holder, double *holder_ms);
#define NOTHING_TO_COMPARE "the original changes no buffer, so there is nothing to compare"
// Why their results cannot be called the same, or NULL.
char *entrant_difference(const Lab *lab, const Entrant *original, const Entrant *other);

// From now on SIGINT and SIGTERM only make contest_is_interrupted() true; a second one kills.
void contest_catch_interrupts(void);
bool contest_is_interrupted(void);

#endif
