#include "runtime/infer/probe.h"

#include <math.h>
#include <string.h>

enum {
    SECOND_STEP_FACTOR = 20,
    MARGIN_BYTES = 4096,
    MOST_WHOLE_ITEMS = 1 << 16,
    SAMPLE_STEP_LIMIT = 30 << 20
};
static const double simulated_steps_per_ms = 500;

Model *prober_model(const Prober *prober)
{
    return prober->lenience < LENIENCE_NO_MODEL ? prober->changes->models[VERSION_ORIGINAL] : NULL;
}

bool prober_follows_second(const Prober *prober)
{
    return prober->changes->models[VERSION_SECOND] || prober->changes->is_identical;
}

bool prober_reject(Prober *prober, FaultKind fault, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_free(prober->rejection);
    prober->rejection = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    prober->fault = fault;
    return false;
}

Launch *prober_bind(Prober *prober, const LaunchSpec *spec, bool padded)
{
    g_autoptr(GError) error = NULL;
    BindOptions options = {
        .seed = prober->lab->bind.seed, .padded = padded, .second = prober->second};
    Launch *launch = launch_bind(spec, prober->subject.signature, options, &error);
    prober->has_bound = prober->has_bound || launch;
    if (!launch)
        prober_reject(prober, FAULT_NONE, "%s", error->message);
    if (!launch && !prober->first_error)
        prober->first_error = g_steal_pointer(&error);
    return launch;
}

static Launch *bind_unsized(Prober *prober, const Recipe *recipe, const char *name)
{
    g_autofree size_t *none = g_new0(size_t, prober->subject.signature->count + 1);
    g_autoptr(LaunchSpec) spec = recipe_spec(&prober->subject, recipe, name, none);
    return prober_bind(prober, spec, false);
}

static ModelRun run_model(Prober *prober, Model *model, const Launch *launch, Visit visit,
                          guint64 step_limit, size_t *ends)
{
    ModelRun run = model_run(model, launch, visit, step_limit, ends);
    prober->steps += run.steps;
    return run;
}

static size_t elements_in(const Launch *launch, unsigned index, size_t bytes)
{
    size_t size = launch->arguments[index].parameter.element.size;
    return (bytes + size - 1) / size;
}

// Only ever raises the counts. False if a buffer that the launch file gives is too short.
static bool take_ends(Prober *prober, const Recipe *recipe, const Launch *launch,
                      const size_t *ends, size_t *counts)
{
    for (unsigned i = 0; i < launch->passed_count; i++) {
        const Argument *argument = &launch->arguments[i];
        prober->touched |= ends[i] && i < 64 ? (guint64)1 << i : 0;
        if (recipe_owns_buffer(&prober->subject, recipe, i))
            counts[i] = MAX(counts[i], elements_in(launch, i, ends[i]));
        else if (ends[i] > argument->size)
            return prober_reject(prober, FAULT_POINTER, "an access past the end of '%s'",
                                 argument->parameter.name);
    }
    return true;
}

static bool judge_run(Prober *prober, const Launch *launch)
{
    const ModelRun *run = &prober->run;
    guint64 group = sizes_product(launch->grid.local, MAX_DIMENSIONS);
    prober->wrote = run->wrote;
    prober->run_ms = (double)run->steps / simulated_steps_per_ms;
    if (run->fault)
        return prober_reject(prober, run->fault, "%s, at line %u", run->reason, run->line);
    if (run->is_doubtful && prober->lenience < LENIENCE_DOUBTS)
        return prober_reject(prober, FAULT_NONE, "it uses a value that is not defined");
    if (prober->lenience >= LENIENCE_ODDITIES)
        return true;
    if (run->is_misaligned)
        return prober_reject(prober, FAULT_UNDEFINED, "a misaligned access");
    // So a sum by halving shows that it needs a power of two.
    bool is_chosen = prober->subject.signature->limits.required_local[0] ||
                     given_has(&prober->subject.given, "local");
    return is_chosen || !run->drops_values || (group & (group - 1)) == 0 ||
           prober_reject(prober, FAULT_NONE, "it needs groups of a power of two");
}

// Random indices and lengths, all at their largest.
static void raise_steering_data(const Subject *subject, Launch *launch)
{
    for (unsigned i = 0; i < launch->passed_count; i++)
        if (is_steering_data(subject, i) && launch->arguments[i].fill.kind == FILL_RANGE)
            launch->arguments[i].fill.low = launch->arguments[i].fill.high;
}

// Most footprints end at a corner of the grid. One that goes further may go further still.
bool measure_by_samples(Prober *prober, const Recipe *recipe, const char *name, size_t *counts)
{
    Model *model = prober_model(prober);
    g_autoptr(Launch) launch = bind_unsized(prober, recipe, name);
    if (!launch)
        return false;
    g_autofree size_t *corners = g_new0(size_t, launch->count + 1);
    g_autofree size_t *spread = g_new0(size_t, launch->count + 1);
    g_autofree size_t *highest = g_new0(size_t, launch->count + 1);
    ModelRun first = run_model(prober, model, launch, VISIT_CORNERS, SAMPLE_STEP_LIMIT, corners);
    prober->run = first.fault
                      ? first
                      : run_model(prober, model, launch, VISIT_SPREAD, SAMPLE_STEP_LIMIT, spread);
    prober->run.wrote = prober->run.wrote || first.wrote;
    if (!judge_run(prober, launch))
        return false;
    raise_steering_data(&prober->subject, launch);
    if (subject_has_steering_data(&prober->subject))
        run_model(prober, model, launch, VISIT_CORNERS, SAMPLE_STEP_LIMIT, highest);
    memset(counts, 0, launch->passed_count * sizeof *counts);
    for (unsigned i = 0; i < launch->passed_count; i++) {
        size_t end = MAX(corners[i], MAX(spread[i], highest[i]));
        size_t margin = prober->run.is_approximate || end < 16 * MARGIN_BYTES ? end
                        : end > corners[i]                                    ? end / 8
                                                                              : end / 64;
        bool takes_margin = recipe_owns_buffer(&prober->subject, recipe, i);
        corners[i] = takes_margin ? end + margin + MARGIN_BYTES : end;
        if (launch->arguments[i].parameter.kind == PARAMETER_LOCAL && !prober->second)
            counts[i] = prober->run.is_approximate
                            ? 0
                            : elements_in(launch, i, MIN(2 * end, launch->arguments[i].size));
    }
    prober->run.steps = (guint64)((double)prober->run.steps / (double)MAX(prober->run.items, 1) *
                                  (double)sizes_product(launch->grid.global, MAX_DIMENSIONS));
    return take_ends(prober, recipe, launch, corners, counts);
}

static bool is_large(const Launch *launch)
{
    return sizes_product(launch->grid.global, MAX_DIMENSIONS) > MOST_WHOLE_ITEMS;
}

bool measure_by_model(Prober *prober, const Recipe *recipe, const char *name, size_t *counts)
{
    prober->run = (ModelRun){0};
    memset(counts, 0, prober->subject.signature->count * sizeof *counts);
    g_autoptr(Launch) launch = bind_unsized(prober, recipe, name);
    if (!launch)
        return false;
    g_autofree size_t *ends = g_new0(size_t, launch->count + 1);
    prober->run = run_model(prober, prober->changes->models[VERSION_ORIGINAL], launch, VISIT_ALL,
                            prober->step_limit, ends);
    prober->run.is_approximate |= !prober_model(prober);
    // The launch file may ask for more than can be followed in full.
    bool is_cut_short = prober->run.fault == FAULT_TOO_LONG ||
                        (prober->run.fault == FAULT_POINTER && is_large(launch));
    if (is_cut_short && prober_model(prober) && prober->subject.given.spec &&
        prober->subject.given.spec->path)
        return measure_by_samples(prober, recipe, name, counts);
    return judge_run(prober, launch) && take_ends(prober, recipe, launch, ends, counts);
}

bool measure_footprint(Prober *prober, const Recipe *recipe, const char *name, size_t *counts)
{
    memset(counts, 0, prober->subject.signature->count * sizeof *counts);
    if (prober->changes->models[VERSION_ORIGINAL]) {
        bool measured = measure_by_model(prober, recipe, name, counts);
        if (prober_model(prober) && !prober->run.is_approximate)
            return measured;
    }
    prober->run.is_approximate = true;
    bool measured = measure_by_runs(prober, recipe, name, counts);
    prober->was_generous = prober->was_generous || (measured && !prober->is_exact);
    return measured;
}

static const Launch *launch_of_second(const Launch *launch)
{
    return launch->other ? launch->other : launch;
}

// Runs each of the second version's models, and says what the first at fault does.
static Provenance run_second(Prober *prober, const LaunchSpec *spec, size_t *needs, bool *overruns)
{
    Provenance found = spec->provenance;
    *overruns = false;
    g_autoptr(Launch) launch = prober_bind(prober, spec, prober->lab->bind.padded);
    for (int version = VERSION_SECOND; launch && version < VERSION_COUNT; version++) {
        Model *model = prober->changes->models[version];
        if (!model)
            continue;
        g_autofree size_t *ends = g_new0(size_t, launch->count + 1);
        guint64 limit =
            MIN(prober->run.steps * SECOND_STEP_FACTOR + prober->step_limit / 4, SAMPLE_STEP_LIMIT);
        ModelRun run = run_model(prober, model, launch_of_second(launch),
                                 is_large(launch) ? VISIT_SPREAD : VISIT_ALL, limit, ends);
        prober->changes->is_approximate |= run.is_approximate;
        found.models_differ |= !run.fault && !run.is_approximate && !is_large(launch) &&
                               run.digest != prober->run.digest;
        bool is_past = false;
        for (unsigned i = 0; i < launch->count; i++)
            is_past = is_past || ends[i] > launch->arguments[i].size;
        for (unsigned i = 0; version == VERSION_SECOND && i < launch->passed_count; i++)
            needs[i] = elements_in(launch, i, ends[i]);
        *overruns = *overruns || (is_past && version == VERSION_SECOND);
        found.skips_oclgrind = found.skips_oclgrind && !is_past && !run.is_approximate &&
                               run.fault <= FAULT_TOO_LONG &&
                               run.is_misaligned <= prober->run.is_misaligned;
        bool is_excused = run.is_approximate || !prober->is_edit || version == VERSION_FAST;
        if (!is_excused && (*overruns || run.fault > FAULT_TOO_LONG)) {
            found.suspicion =
                run.fault > FAULT_TOO_LONG ? run.reason : "an access past the end of a buffer";
            found.suspect_line = run.line;
            found.suspicion_is_silent = run.fault == FAULT_UNDEFINED;
        } else if (!is_excused && found.models_differ && run.reads_unwritten &&
                   !prober->run.reads_unwritten) {
            found.suspicion = "a use of local memory that nothing wrote";
            found.suspicion_is_silent = true;
        }
    }
    return found;
}

// A host sizes its buffers before it knows their data, so an edit may read what the original reads
// on other data, or in a loop that happens not to run.
static void allow_for_other_data(Prober *prober, const Recipe *recipe, const char *name,
                                 size_t *counts)
{
    static const DataRule rules[] = {DATA_FULL,     DATA_UNIT, DATA_SMALL,
                                     DATA_NEGATIVE, DATA_TIES, DATA_LARGE};
    const Subject *subject = &prober->subject;
    g_autofree size_t *others = g_new0(size_t, subject->signature->count + 1);
    for (unsigned attempt = 0; attempt < 4 * G_N_ELEMENTS(rules); attempt++) {
        Recipe variant = *recipe;
        variant.length = MAX(recipe->length, 2);
        variant.salt += attempt;
        variant.data = attempt % 2 ? recipe->data : rules[attempt / 2 % G_N_ELEMENTS(rules)];
        variant.pin_count = 0;
        for (const Pin *pin = recipe->pins; pin < recipe->pins + recipe->pin_count; pin++) {
            const ParameterHints *hints = &subject->hints->parameters[pin->parameter];
            if ((hints->steers || hints->bounded_id >= 0) &&
                (pin->values[0] > 0 || attempt % 3 == 0))
                recipe_pin(&variant, *pin);
        }
        g_autofree char *seed = g_strdup_printf("%s %u", name, attempt);
        if (!measure_by_model(prober, &variant, seed, others))
            continue;
        for (unsigned i = 0; i < subject->signature->count; i++)
            counts[i] = MAX(counts[i], others[i]);
    }
    measure_by_model(prober, recipe, name, others);
}

LaunchSpec *probe_second(Prober *prober, const Recipe *recipe, const char *name, size_t *counts)
{
    ModelRun run = prober->run;
    bool is_modelled = !run.is_approximate;
    g_autofree size_t *needs = g_new0(size_t, prober->subject.signature->count + 1);
    prober->changes->is_approximate |= !is_modelled;
    for (bool may_grow = prober->is_edit && is_modelled;; may_grow = false) {
        LaunchSpec *spec = recipe_spec(&prober->subject, recipe, name, counts);
        spec->provenance.is_modelled = is_modelled;
        spec->provenance.skips_oclgrind = is_modelled && prober_follows_second(prober);
        spec->provenance.overflows = run.overflows;
        spec->provenance.largest_float = is_modelled ? run.largest_float : INFINITY;
        spec->provenance.steps = run.steps;
        bool overruns = false;
        spec->provenance = run_second(prober, spec, needs, &overruns);
        if (!overruns || !may_grow)
            return spec;
        spec_free(spec);
        allow_for_other_data(prober, recipe, name, counts);
        // The size of one that is used only in another mode is not known here.
        for (unsigned i = 0; i < MIN(prober->subject.signature->count, 64); i++)
            if (!counts[i] && prober->touched >> i & 1 &&
                recipe_owns_buffer(&prober->subject, recipe, i))
                counts[i] = needs[i];
    }
}

const char *second_fares(Prober *prober, const Recipe *recipe)
{
    const Lab *lab = prober->lab;
    Model *model = prober->changes->models[VERSION_SECOND];
    g_autoptr(Launch) launch = model ? bind_unsized(prober, recipe, "fault") : NULL;
    ModelRun run = {.fault = FAULT_TOO_LONG};
    if (launch)
        run =
            run_model(prober, model, launch_of_second(launch), VISIT_ALL, SAMPLE_STEP_LIMIT, NULL);
    bool is_known = run.fault != FAULT_TOO_LONG && !run.is_approximate;
    if (!is_known && lab->second && lab->oclgrind &&
        !(prober->subject.given.spec && spec_has_other_keys(prober->subject.given.spec))) {
        Lab swapped = *lab;
        swapped.original = lab->second;
        Prober other = {.lab = &swapped,
                        .subject = prober->subject,
                        .deadline_ms = prober->deadline_ms,
                        .is_exact = true};
        g_autofree size_t *counts = g_new0(size_t, prober->subject.signature->count + 1);
        run.fault = measure_by_runs(&other, recipe, "fault", counts) ? FAULT_NONE : other.fault;
        is_known = other.is_exact;
        g_free(other.rejection);
        g_clear_error(&other.first_error);
    }
    if (prober->changes->is_identical || (is_known && run.fault == prober->fault))
        return "the second version has it too";
    return !is_known   ? "the second version may have it too"
           : run.fault ? "the second version has another fault there"
                       : "the second version does not have it";
}
