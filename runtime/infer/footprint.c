#include "runtime/infer/footprint.h"

#include "runtime/device/oclgrind.h"

#include <string.h>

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
} Search;

static Probe reject(Prober *prober, const char *reason)
{
    g_free(prober->rejection);
    prober->rejection = g_strdup(reason);
    return PROBE_REJECTED;
}

static Probe give_up_on_oclgrind(Prober *prober, const char *reason)
{
    prober->is_exact = !prober->lab->device;
    return reject(prober, reason);
}

static bool note_need(const Search *search, const Launch *launch, const guint64 *addresses,
                      const Finding *finding)
{
    for (unsigned i = 0; i < launch->count; i++) {
        guint64 end = finding->address - addresses[i] + finding->size;
        if (!addresses[i] || finding->address < addresses[i] || end > FOOTPRINT_LIMIT)
            continue;
        size_t size = launch->arguments[i].parameter.element.size;
        search->needed[i] = MAX(search->needed[i], (end + size - 1) / size);
        return true;
    }
    return false;
}

// While a buffer is short, reads from it give zeros, so other reports mean nothing yet.
static Probe read_reports(const Search *search, const Launch *launch, const guint64 *addresses)
{
    Prober *prober = search->prober;
    const char *cursor = runner_log(prober->lab->oclgrind)->str;
    Finding fault = {0};
    bool is_short = false;
    for (Finding finding; next_finding(&cursor, &finding);) {
        if (finding.kind == FINDING_BOUNDS && note_need(search, launch, addresses, &finding))
            is_short = true;
        else if (!fault.start || finding.kind == FINDING_LIMIT)
            fault = finding;
    }
    if (is_short || !fault.start)
        return is_short ? PROBE_SHORT : PROBE_CLEAN;
    g_autofree char *text = finding_format(&fault);
    return fault.kind == FINDING_LIMIT ? give_up_on_oclgrind(prober, text) : reject(prober, text);
}

static Probe probe(const Search *search)
{
    Prober *prober = search->prober;
    const Lab *lab = prober->lab;
    Runner *runner = prober->is_exact ? lab->oclgrind : lab->device;
    g_autoptr(GError) error = NULL;
    g_autoptr(LaunchSpec) spec =
        recipe_spec(&prober->subject, search->recipe, search->name, search->counts);
    g_autoptr(Launch) launch =
        launch_bind(spec, prober->subject.signature, (BindOptions){.seed = lab->bind.seed}, &error);
    if (!launch)
        return reject(prober, error->message);
    memset(search->needed, 0, launch->count * sizeof *search->needed);
    Program *program = runner_build(runner, lab->original, NULL, NULL, &error);
    g_autofree guint64 *addresses =
        program && prober->is_exact ? runner_addresses(runner, launch, &error) : NULL;
    if (error)
        return prober->is_exact ? give_up_on_oclgrind(prober, error->message)
                                : reject(prober, error->message);
    RunReply reply = {0};
    double start = now_ms();
    RunLimits usual = *runner_limits(runner);
    *runner_limits(runner) = probe_limits;
    runner_run(runner, program, launch, RUN_KEEP, (Tolerance){0}, &reply, &error);
    *runner_limits(runner) = usual;
    prober->run_ms = prober->is_exact ? now_ms() - start : reply.kernel_ms;
    prober->wrote = reply.wrote;
    Probe result = addresses ? read_reports(search, launch, addresses) : PROBE_CLEAN;
    if (result == PROBE_REJECTED || !error)
        return result;
    if (result == PROBE_SHORT && failed_with(error, RUNTIME_ERROR_FLOOD))
        return PROBE_FAR_TOO_SHORT;
    bool is_limit =
        prober->is_exact && result == PROBE_CLEAN && !failed_with(error, RUNTIME_ERROR_HANG);
    return is_limit ? give_up_on_oclgrind(prober, error->message) : reject(prober, error->message);
}

// The fewest elements that leave every pointer inside the buffer.
static size_t least_count(const Search *search, unsigned index)
{
    const Subject *subject = &search->prober->subject;
    const Recipe *recipe = search->recipe;
    const Parameter *parameters = subject->signature->parameters;
    size_t shift = recipe_shift(subject, recipe, index);
    if (recipe->alias_of == (int)index)
        shift = recipe->alias_shift * parameters[recipe->alias].element.size /
                parameters[index].element.size;
    return shift + 1;
}

static bool grow(const Search *search)
{
    unsigned floods = 0;
    for (unsigned round = 0; round < GROWTH_ROUNDS && floods <= FLOOD_LIMIT; round++) {
        Probe result = probe(search);
        if (result == PROBE_CLEAN || result == PROBE_REJECTED)
            return result == PROBE_CLEAN;
        floods += result == PROBE_FAR_TOO_SHORT;
        // A chain of reads, each found by the one before, would otherwise take a round a link.
        size_t margin = result == PROBE_FAR_TOO_SHORT ? 4 : round < 3 ? 1 : 2;
        for (unsigned i = 0; i < search->prober->subject.signature->count; i++)
            search->counts[i] = MAX(search->counts[i], search->needed[i] * margin);
    }
    reject(search->prober, "its accesses reach further with every larger buffer");
    return false;
}

// A run that is a little short names the size that is needed, which two more runs confirm.
static void bisect(const Search *search, unsigned index)
{
    size_t low = least_count(search, index);
    size_t high = search->counts[index];
    size_t named = 0;
    while (low < high) {
        size_t trying = named == high                  ? high - 1
                        : named >= low && named < high ? named
                                                       : (low + high) / 2;
        search->counts[index] = trying;
        Probe result = probe(search);
        if (result == PROBE_CLEAN)
            high = trying;
        else
            low = trying + 1;
        if (result == PROBE_SHORT && !named)
            named = search->needed[index];
    }
    search->counts[index] = high;
}

// The zeros from a short buffer can lead a kernel further than its real data does. One run, with
// every buffer one element short, shows which sizes are exact.
static void tighten(const Search *search)
{
    unsigned count = search->prober->subject.signature->count;
    g_autofree size_t *enough = g_memdup2(search->counts, count * sizeof *enough);
    for (unsigned i = 0; i < count; i++)
        search->counts[i] -= enough[i] > least_count(search, i);
    probe(search);
    g_autofree size_t *needed = g_memdup2(search->needed, count * sizeof *needed);
    for (unsigned i = 0; i < count; i++)
        search->counts[i] = enough[i];
    for (unsigned i = 0; i < count; i++)
        if (enough[i] > least_count(search, i) && !needed[i])
            bisect(search, i);
}

static bool try_generous(const Search *search)
{
    const Prober *prober = search->prober;
    const Signature *signature = prober->subject.signature;
    guint64 constant_bytes = runner_device(prober->lab->device)->constant_bytes / 8;
    for (unsigned i = 0; i < signature->count; i++) {
        const Parameter *parameter = &signature->parameters[i];
        size_t bytes = parameter->kind == PARAMETER_CONSTANT ? MIN(constant_bytes, GENEROUS_BYTES)
                                                             : GENEROUS_BYTES;
        search->counts[i] = MAX(bytes / parameter->element.size, 2 * PADDING_BYTES);
    }
    return probe(search) == PROBE_CLEAN;
}

bool measure_footprint(Prober *prober, const Recipe *recipe, const char *name, size_t *counts)
{
    unsigned count = prober->subject.signature->count;
    g_autofree size_t *needed = g_new0(size_t, count + 1);
    Search search = {prober, recipe, name, counts, needed};
    if (!prober->is_exact)
        return try_generous(&search);
    for (unsigned i = 0; i < count; i++)
        counts[i] = recipe_owns_buffer(&prober->subject, recipe, i) ? least_count(&search, i) : 0;
    if (!grow(&search))
        return false;
    Prober clean = *prober;
    tighten(&search);
    prober->is_exact = true;
    prober->wrote = clean.wrote;
    prober->run_ms = clean.run_ms;
    return true;
}
