#include "runtime/timing/race.h"

enum { WARM_UP_ROUNDS = 2, LEAST_ROUNDS = 9, MOST_ROUNDS = 101 };
G_STATIC_ASSERT((int)LEAST_ROUNDS >= (int)LEAST_SAMPLES);

typedef struct {
    double ms[MOST_ROUNDS];
} Samples;

static bool run_round(const Lab *lab, const Launch *launch, const Entrant *entrants, unsigned count,
                      unsigned round, Samples *samples, unsigned *failed, GError **error)
{
    for (unsigned turn = 0; turn < count; turn++) {
        *failed = (turn + round) % count;
        RunReply reply;
        if (!runner_run(lab_runner(lab), entrants[*failed].program, launch, RUN_TIME,
                        (Tolerance){0}, &reply, error))
            return false;
        samples[*failed].ms[round] = reply.kernel_ms;
    }
    return true;
}

unsigned race(const Lab *lab, const Launch *launch, Entrant *entrants, unsigned count,
              double seconds, unsigned *failed, GError **error)
{
    g_autofree Samples *samples = g_new0(Samples, count);
    lab_progress(lab, "%s: warming up", launch->kernel);
    for (unsigned round = 0; round < WARM_UP_ROUNDS; round++)
        if (!run_round(lab, launch, entrants, count, round, samples, failed, error))
            return 0;
    double deadline = now_ms() + seconds * 1000;
    unsigned rounds = 0;
    for (; rounds < LEAST_ROUNDS || (rounds < MOST_ROUNDS && now_ms() < deadline); rounds++) {
        lab_progress(lab, "%s: timing, round %u", launch->kernel, rounds + 1);
        if (!run_round(lab, launch, entrants, count, rounds, samples, failed, error))
            return 0;
    }
    for (unsigned i = 0; i < count; i++) {
        entrants[i].ms = estimate_median(samples[i].ms, rounds);
        entrants[i].speedup = estimate_ratio(samples[0].ms, samples[i].ms, rounds);
    }
    return rounds;
}
