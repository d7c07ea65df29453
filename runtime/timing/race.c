#include "runtime/timing/race.h"

enum { WARM_UP_ROUNDS = 2, LEAST_ROUNDS = 7, MOST_ROUNDS = 101, COARSEST_TICK_MS = 10 };
G_STATIC_ASSERT((int)LEAST_ROUNDS >= (int)LEAST_SAMPLES);

typedef struct {
    Program *program;
    const Launch *launch;
    double ms[MOST_ROUNDS];
} Entrant;

typedef struct {
    const Lab *lab;
    Entrant *entrants;
    unsigned count;
    unsigned current; // the entrant at work
    unsigned rounds;  // that every launch so far has had
    double longest_ms;
    bool clock_ran_ahead; // a kernel seemed to take longer than the wait for it
} Track;

static bool run_round(Track *track, const Launch *launch, unsigned round, bool counts,
                      GError **error)
{
    lab_progress(track->lab, "%s: %s, round %u", launch->kernel, counts ? "timing" : "warming up",
                 round + 1);
    for (unsigned turn = 0; turn < track->count; turn++) {
        track->current = (turn + round) % track->count;
        Entrant *entrant = &track->entrants[track->current];
        RunReply reply;
        double started = now_ms();
        if (!runner_run(lab_runner(track->lab), entrant->program, entrant->launch, RUN_TIME,
                        (Tolerance){0}, &reply, error))
            return false;
        track->longest_ms = MAX(track->longest_ms, reply.kernel_ms);
        track->clock_ran_ahead |= reply.kernel_ms > 2 * (now_ms() - started) + COARSEST_TICK_MS;
        entrant->ms[round] += counts ? reply.kernel_ms : 0;
    }
    return true;
}

static bool run_launch(Track *track, const Launch *launch, double seconds, GError **error)
{
    for (unsigned round = 0; round < WARM_UP_ROUNDS; round++)
        if (!run_round(track, launch, round, false, error))
            return false;
    double deadline = now_ms() + seconds * 1000;
    unsigned round = 0;
    for (; round < LEAST_ROUNDS || (round < track->rounds && now_ms() < deadline); round++)
        if (!run_round(track, launch, round, true, error))
            return false;
    track->rounds = round;
    return true;
}

bool race(const Lab *lab, const GPtrArray *launches, const Source *const *versions, unsigned count,
          double seconds, Standing *standings, unsigned *failed, GError **error)
{
    g_autofree Entrant *entrants = g_new0(Entrant, count);
    Track track = {.lab = lab, .entrants = entrants, .count = count, .rounds = MOST_ROUNDS};
    for (unsigned l = 0; l < launches->len; l++) {
        const Launch *launch = launches->pdata[l];
        for (*failed = 0; *failed < count; ++*failed) {
            lab_progress(lab, "building version %u of %u", *failed + 1, count);
            entrants[*failed].launch = lab_launch_for(lab, versions[*failed], launch);
            entrants[*failed].program = runner_build(
                lab_runner(lab), versions[*failed], entrants[*failed].launch->options, NULL, error);
            if (!entrants[*failed].program)
                return false;
        }
        bool ran = run_launch(&track, launch, seconds, error);
        *failed = track.current;
        if (!ran)
            return false;
    }
    *failed = 0; // no fault of a later version
    if (launches->len && (track.clock_ran_ahead || track.longest_ms < QUICKEST_KERNEL_MS))
        return FAIL(error, RUNTIME_ERROR_REFUSED,
                    "got timestamps from the driver that cannot be true (%g ms for a launch)",
                    track.longest_ms);
    for (unsigned i = 0; i < count; i++)
        standings[i] =
            (Standing){estimate_median(entrants[i].ms, track.rounds),
                       estimate_ratio(entrants[0].ms, entrants[i].ms, track.rounds),
                       entrants[i].program ? entrants[i].program->build_ms : 0, track.rounds};
    return true;
}
