#include "tool/device/contest.h"

#include "runtime/timing/statistics.h"

#include <signal.h>
#include <stdlib.h>

enum { BRIEF_RUNS = 5, BLOCK_RUNS = 4, FEWEST_BLOCKS = 2, MOST_BLOCKS = 8 };
static const double long_run_ms = 20, duel_ms = 300;
// Rather than lose a winner, its duel may go this far past a deadline or an interrupt.
static const double overtime_ms = 2000;
// A gain below the first is not worth a variant; noise does not reach the second.
static const double least_gain = 1.03, clear_gain = 1.5;

static volatile sig_atomic_t is_interrupted;

static void note_interrupt(int number G_GNUC_UNUSED)
{
    is_interrupted = true;
}

void contest_catch_interrupts(void)
{
    struct sigaction action = {.sa_handler = note_interrupt,
                               .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool contest_is_interrupted(void)
{
    return is_interrupted;
}

static bool run(const Lab *lab, const Entrant *entrant, RunMode mode, RunReply *reply,
                GError **error)
{
    Runner *runner = lab_runner(lab);
    Program *program = runner_build(runner, entrant->source, entrant->launch.options, NULL, error);
    return program &&
           runner_run(runner, program, &entrant->launch, mode, lab->tolerance, reply, error);
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

bool entrant_time(const Lab *lab, const Entrant *entrant, double *ms, GError **error)
{
    double times[BRIEF_RUNS], total = 0;
    size_t count = 0;
    while (count < BRIEF_RUNS && total < long_run_ms) {
        RunReply reply;
        if (!run(lab, entrant, RUN_TIME, &reply, error))
            return false;
        times[count++] = reply.kernel_ms;
        total += reply.kernel_ms;
    }
    qsort(times, count, sizeof *times, compare_times);
    *ms = times[(count - 1) / 2];
    return *ms > 0 || FAIL(error, RUNTIME_ERROR_REFUSED, "the driver gives it no time");
}

static bool is_clear_win(double challenger_ms, double holder_ms)
{
    return holder_ms > clear_gain * MAX(challenger_ms, long_run_ms);
}

bool duel_fits(double challenger_ms, double holder_ms, double deadline)
{
    double left = is_interrupted ? 0 : MAX(deadline - now_ms(), 0);
    return is_clear_win(challenger_ms, holder_ms) ||
           FEWEST_BLOCKS * BLOCK_RUNS * (challenger_ms + holder_ms) <= left + overtime_ms;
}

bool entrant_beats(const Lab *lab, const Entrant *challenger, double *challenger_ms,
                   const Entrant *holder, double *holder_ms)
{
    if (is_clear_win(*challenger_ms, *holder_ms))
        return true;
    // In blocks, since launches with their own buffers are loaded anew at each change.
    double times[2][MOST_BLOCKS * BLOCK_RUNS], end = now_ms() + duel_ms;
    size_t count = 0;
    for (int block = 0; block < FEWEST_BLOCKS || (block < MOST_BLOCKS && now_ms() < end); block++) {
        for (size_t i = 0; i < 2 * (size_t)BLOCK_RUNS; i++) {
            RunReply reply;
            size_t side = i / BLOCK_RUNS;
            if ((is_interrupted && !duel_fits(*challenger_ms, *holder_ms, 0)) ||
                !run(lab, side ? challenger : holder, RUN_TIME, &reply, NULL))
                return false;
            times[side][count + i % BLOCK_RUNS] = reply.kernel_ms;
        }
        count += BLOCK_RUNS;
    }
    Estimate gain = estimate_ratio(times[0], times[1], count);
    *holder_ms = estimate_median(times[0], count).median;
    *challenger_ms = estimate_median(times[1], count).median;
    return gain.low > 1 && gain.median >= least_gain;
}

static void bytes_free(void *bytes)
{
    g_bytes_unref(bytes);
}

// Of GBytes: the results of the last run, or NULL for an argument that has none.
static GPtrArray *read_results(const Lab *lab, const Launch *launch)
{
    GPtrArray *results = g_ptr_array_new_with_free_func(bytes_free);
    for (unsigned i = 0; i < launch->passed_count; i++) {
        const Argument *argument = &launch->arguments[i];
        bool has_results = argument_owns_memory(argument) && !argument->parameter.is_read_only;
        ReadRequest request = {i, 0, argument->size};
        g_ptr_array_add(results, has_results ? runner_read(lab_runner(lab), request, NULL) : NULL);
    }
    return results;
}

// For launches that have their own buffers, which the worker cannot compare.
static bool compare_apart(const Lab *lab, const Entrant *original, const Entrant *other,
                          Difference *difference, GError **error)
{
    g_autoptr(GPtrArray) expected = read_results(lab, &original->launch);
    RunReply reply;
    if (!run(lab, other, RUN_KEEP, &reply, error))
        return false;
    g_autoptr(GPtrArray) found = read_results(lab, &other->launch);
    for (unsigned i = 0; i < expected->len && !difference->count; i++) {
        const Argument *argument = &original->launch.arguments[i];
        GBytes *a = expected->pdata[i], *b = i < found->len ? found->pdata[i] : NULL;
        if (a && b && g_bytes_get_size(a) == g_bytes_get_size(b))
            *difference = compare_memory(argument->parameter.element, g_bytes_get_data(a, NULL),
                                         g_bytes_get_data(b, NULL), argument->size, lab->tolerance);
        else
            difference->count = argument_owns_memory(argument) && !argument->parameter.is_read_only;
        difference->argument = i;
    }
    return true;
}

char *entrant_difference(const Lab *lab, const Entrant *original, const Entrant *other)
{
    g_autoptr(GError) error = NULL;
    RunReply first, second = {0};
    if (!run(lab, original, RUN_KEEP, &first, &error) ||
        !(original->launch.serial == other->launch.serial
              ? run(lab, other, RUN_COMPARE, &second, &error)
              : compare_apart(lab, original, other, &second.difference, &error)))
        return g_strdup(error->message);
    if (second.difference.count)
        return g_strdup_printf(
            "it leaves other results in '%s'",
            original->launch.arguments[second.difference.argument].parameter.name);
    return first.wrote ? NULL : g_strdup(NOTHING_TO_COMPARE);
}
