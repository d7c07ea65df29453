// Finds how much of each buffer a kernel touches by running it on Oclgrind or the device. This is
// the slow way, for kernels that the model cannot run.
#include "runtime/infer/probe.h"

#include "runtime/device/oclgrind.h"

#include <string.h>

enum { GENEROUS_BYTES = 1 << 20 };
enum { FOOTPRINT_LIMIT = 4 << 20, GROWTH_ROUNDS = 16, FLOOD_LIMIT = 5 };

// Each report takes Oclgrind as long as hundreds of instructions do, so a run is cut short once it
// has drawn a few thousand.
static const RunLimits probe_limits = {.seconds = 5, .report_bytes = 1 << 20};

typedef enum { PROBE_CLEAN, PROBE_SHORT, PROBE_FAR_TOO_SHORT, PROBE_REJECTED } Probe;

typedef struct {
    Prober *prober;
    const Recipe *recipe;
    const char *name;
    size_t *counts;
    size_t *needed; // after a run: the elements that each buffer was found to need, or 0
} Sizing;

static Probe reject(Prober *prober, const char *reason)
{
    bool is_race = strstr(reason, "data race");
    prober_reject(prober,
                  is_race && strstr(reason, "local memory") ? FAULT_LOCAL_RACE
                  : is_race                                 ? FAULT_GLOBAL_RACE
                  : strstr(reason, "divergence")            ? FAULT_DIVERGENCE
                                                            : FAULT_UNDEFINED,
                  "%s", reason);
    return PROBE_REJECTED;
}

static Probe give_up_on_oclgrind(Prober *prober, const char *reason)
{
    prober->is_exact = !prober->lab->device;
    return reject(prober, reason);
}

static bool note_need(const Sizing *sizing, const Launch *launch, const guint64 *addresses,
                      const Finding *finding)
{
    for (unsigned i = 0; i < launch->passed_count; i++) {
        guint64 end = finding->address - addresses[i] + finding->size;
        if (is_given(&sizing->prober->subject, i) || !addresses[i] ||
            finding->address < addresses[i] || end > FOOTPRINT_LIMIT)
            continue;
        size_t size = launch->arguments[i].parameter.element.size;
        sizing->needed[i] = MAX(sizing->needed[i], (end + size - 1) / size);
        return true;
    }
    return false;
}

// While a buffer is short, reads from it give zeros, so other reports mean nothing yet.
static Probe read_reports(const Sizing *sizing, const Launch *launch, const guint64 *addresses)
{
    Prober *prober = sizing->prober;
    const char *cursor = runner_log(prober->lab->oclgrind)->str;
    Finding fault = {0};
    bool is_short = false;
    for (Finding finding; next_finding(&cursor, &finding);) {
        if (finding.kind == FINDING_BOUNDS && note_need(sizing, launch, addresses, &finding))
            is_short = true;
        else if (!fault.start || finding.kind == FINDING_LIMIT)
            fault = finding;
    }
    if (is_short || !fault.start)
        return is_short ? PROBE_SHORT : PROBE_CLEAN;
    g_autofree char *text = finding_format(&fault);
    return fault.kind == FINDING_LIMIT ? give_up_on_oclgrind(prober, text) : reject(prober, text);
}

static Probe probe(const Sizing *sizing)
{
    Prober *prober = sizing->prober;
    const Lab *lab = prober->lab;
    Runner *runner = prober->is_exact ? lab->oclgrind : lab->device;
    g_autoptr(GError) error = NULL;
    g_autoptr(LaunchSpec) spec =
        recipe_spec(&prober->subject, sizing->recipe, sizing->name, sizing->counts);
    g_autoptr(Launch) launch = prober_bind(prober, spec, false);
    if (!launch)
        return PROBE_REJECTED;
    memset(sizing->needed, 0, launch->passed_count * sizeof *sizing->needed);
    Program *program = runner_build(runner, lab->original, launch->options, NULL, &error);
    g_autofree guint64 *addresses =
        program && prober->is_exact ? runner_addresses(runner, launch, &error) : NULL;
    if (error)
        return prober->is_exact ? give_up_on_oclgrind(prober, error->message)
                                : reject(prober, error->message);
    RunReply reply = {0};
    double start = now_ms();
    RunLimits usual = *runner_limits(runner);
    *runner_limits(runner) = probe_limits;
    runner_limits(runner)->seconds =
        CLAMP((prober->deadline_ms - start) / 1000, 1, probe_limits.seconds * lab->patience);
    runner_run(runner, program, launch, RUN_KEEP, (Tolerance){0}, &reply, &error);
    *runner_limits(runner) = usual;
    prober->run_ms = prober->is_exact ? now_ms() - start : reply.kernel_ms;
    prober->wrote = reply.wrote;
    Probe result = addresses ? read_reports(sizing, launch, addresses) : PROBE_CLEAN;
    if (result == PROBE_REJECTED || !error)
        return result;
    if (result == PROBE_SHORT && failed_with(error, RUNTIME_ERROR_FLOOD))
        return PROBE_FAR_TOO_SHORT;
    bool is_limit =
        prober->is_exact && result == PROBE_CLEAN && !failed_with(error, RUNTIME_ERROR_HANG);
    return is_limit ? give_up_on_oclgrind(prober, error->message) : reject(prober, error->message);
}

static size_t least_count(const Sizing *sizing, unsigned index)
{
    return recipe_least_count(&sizing->prober->subject, sizing->recipe, index);
}

static bool grow(const Sizing *sizing)
{
    unsigned floods = 0;
    for (unsigned round = 0; round < GROWTH_ROUNDS && floods <= FLOOD_LIMIT; round++) {
        Probe result = probe(sizing);
        if (result == PROBE_CLEAN || result == PROBE_REJECTED)
            return result == PROBE_CLEAN;
        floods += result == PROBE_FAR_TOO_SHORT;
        // A chain of reads, each found by the one before, would otherwise take a round a link.
        size_t margin = result == PROBE_FAR_TOO_SHORT ? 4 : round < 3 ? 1 : 2;
        for (unsigned i = 0; i < sizing->prober->subject.signature->count; i++)
            sizing->counts[i] = MAX(sizing->counts[i], sizing->needed[i] * margin);
    }
    reject(sizing->prober, "its accesses reach further with every larger buffer");
    return false;
}

// A run that is a little short names the size that is needed, which two more runs confirm.
static void bisect(const Sizing *sizing, unsigned index)
{
    size_t low = least_count(sizing, index);
    size_t high = sizing->counts[index];
    size_t named = 0;
    while (low < high && now_ms() < sizing->prober->deadline_ms) {
        size_t trying = named == high                  ? high - 1
                        : named >= low && named < high ? named
                                                       : (low + high) / 2;
        sizing->counts[index] = trying;
        Probe result = probe(sizing);
        if (result == PROBE_CLEAN)
            high = trying;
        else
            low = trying + 1;
        if (result == PROBE_SHORT && !named)
            named = sizing->needed[index];
    }
    sizing->counts[index] = high;
}

// The zeros from a short buffer can lead a kernel further than its real data does. One run, with
// every buffer one element short, shows which sizes are exact.
static void tighten(const Sizing *sizing)
{
    unsigned count = sizing->prober->subject.signature->count;
    g_autofree size_t *enough = g_memdup2(sizing->counts, count * sizeof *enough);
    for (unsigned i = 0; i < count; i++)
        sizing->counts[i] -= enough[i] > least_count(sizing, i);
    probe(sizing);
    g_autofree size_t *needed = g_memdup2(sizing->needed, count * sizeof *needed);
    for (unsigned i = 0; i < count; i++)
        sizing->counts[i] = enough[i];
    for (unsigned i = 0; i < count; i++)
        if (enough[i] > least_count(sizing, i) && !needed[i])
            bisect(sizing, i);
}

static bool try_generous(const Sizing *sizing)
{
    const Prober *prober = sizing->prober;
    const Signature *signature = prober->subject.signature;
    guint64 constant_bytes = runner_device(prober->lab->device)->constant_bytes / 8;
    for (unsigned i = 0; i < signature->count; i++) {
        const Parameter *parameter = &signature->parameters[i];
        size_t bytes = parameter->kind == PARAMETER_CONSTANT ? MIN(constant_bytes, GENEROUS_BYTES)
                                                             : GENEROUS_BYTES;
        sizing->counts[i] = parameter_is_buffer(parameter)
                                ? MAX(bytes / parameter->element.size, 2 * PADDING_BYTES)
                                : 0;
    }
    return probe(sizing) == PROBE_CLEAN;
}

bool measure_by_runs(Prober *prober, const Recipe *recipe, const char *name, size_t *counts)
{
    unsigned count = prober->subject.signature->count;
    g_autofree size_t *needed = g_new0(size_t, count + 1);
    Sizing sizing = {prober, recipe, name, counts, needed};
    if (!prober->is_exact)
        return try_generous(&sizing);
    for (unsigned i = 0; i < count; i++)
        counts[i] = recipe_owns_buffer(&prober->subject, recipe, i)
                        ? MAX(counts[i], least_count(&sizing, i))
                        : 0;
    if (!grow(&sizing))
        return false;
    Prober clean = *prober;
    tighten(&sizing);
    prober->is_exact = true;
    prober->wrote = clean.wrote;
    prober->run_ms = clean.run_ms;
    return true;
}
