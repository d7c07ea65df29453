#include "runtime/verify/trial.h"

#include <math.h>
#include <string.h>

// Oclgrind is about 10,000 times slower than a CPU. Launches past these sizes skip it.
enum { SIMULATED_BYTES = 32 << 20, SIMULATED_ITEMS = 1 << 20, SIMULATED_DEVICE_MS = 1000 };
enum { SIMULATED_STEPS = 4 << 20 };
// Before the second version is blamed, the original must repeat its results this often.
enum { CONFIRMING_RUNS = 4 };
// Two devices may round one kernel's floats differently.
static const Tolerance between_devices = {.relative = 1e-2};

// What one runner made of the launch.
typedef struct {
    Runner *runner;
    TrialOutcome outcome;
    char *reason;
    bool wrote, finished, hung;
    bool miscomputed; // its results are no evidence, though its reports are
    double original_ms;
    Difference difference;
} Side;

typedef struct {
    Lab *lab;
    const TrialPlan *plan;
    const Launch *launch;
    Trial *trial;
    Provenance provenance;
    Tolerance tolerance;
    Side device, oclgrind;
} Work;

const char *build_setting_option(BuildSetting setting)
{
    static const char *const options[] = {NULL, "-D" FAST_MACRO "=1", "-D" FAST_MACRO "=0"};
    return options[setting];
}

static Mismatch describe_difference(const Launch *launch, const Difference *difference)
{
    const Parameter *parameter = &launch->arguments[difference->argument].parameter;
    ElementType type = parameter->element;
    size_t within = difference->offset % type.size;
    int lane = (int)(type.is_struct ? within : within / number_size(type.number));
    return (Mismatch){g_strdup(parameter->name),
                      difference->offset / type.size,
                      type.lanes > 1 ? lane : -1,
                      number_format(type.number, number_load(type.number, difference->expected)),
                      number_format(type.number, number_load(type.number, difference->found)),
                      difference->count};
}

static void mismatch_clear(Mismatch *mismatch)
{
    g_free(mismatch->argument);
    g_free(mismatch->expected);
    g_free(mismatch->found);
}

static char *difference_text(const Launch *launch, const Difference *difference)
{
    Mismatch mismatch = describe_difference(launch, difference);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "gives %s[%" G_GUINT64_FORMAT "]", mismatch.argument, mismatch.index);
    if (mismatch.lane >= 0 && launch->arguments[difference->argument].parameter.element.is_struct)
        g_string_append_printf(text, " at byte %d", mismatch.lane);
    else if (mismatch.lane >= 0)
        g_string_append_printf(text, ".s%x", (unsigned)mismatch.lane);
    g_string_append_printf(text, " = %s, where the original gave %s", mismatch.found,
                           mismatch.expected);
    if (mismatch.count > 1)
        g_string_append_printf(text, " (%" G_GUINT64_FORMAT " values differ)", mismatch.count);
    mismatch_clear(&mismatch);
    return g_string_free(text, FALSE);
}

// Always false, as the side's work ends here.
static bool conclude(Side *side, TrialOutcome outcome, const char *who, const char *what)
{
    g_free(side->reason);
    side->outcome = outcome;
    side->reason = g_strdup_printf("on %s, %s %s", runner_device(side->runner)->name, who, what);
    return false;
}

static bool beyond_oclgrind(Work *work, const char *what)
{
    lab_note(work->lab,
             "Oclgrind could not check '%s' in every launch, which is its own limit: %.*s",
             work->launch->kernel, (int)MIN(strcspn(what, "\n"), 200), what);
    return false;
}

static char *failure_text(const GError *error)
{
    if (failed_with(error, RUNTIME_ERROR_BUILD))
        return g_strconcat("does not build:\n", error->message, NULL);
    if (failed_with(error, RUNTIME_ERROR_REFUSED))
        return g_strconcat("cannot be run: ", error->message, NULL);
    return g_strdup(error->message);
}

// What Oclgrind holds against the last run. Under the promise of padding, the second version may
// read bytes that other work-items write.
static bool heed_oclgrind(Work *work, const char *who, bool is_original)
{
    Side *side = &work->oclgrind;
    const char *cursor = runner_log(side->runner)->str;
    for (Finding finding; next_finding(&cursor, &finding);) {
        if (finding.kind == FINDING_READ_RACE && work->lab->bind.padded && !is_original)
            continue;
        g_autofree char *text = finding_format(&finding);
        if (finding.kind == FINDING_LIMIT)
            return beyond_oclgrind(work, text);
        g_autofree char *what = g_strconcat("is reported: ", text, NULL);
        return conclude(side, is_original ? TRIAL_UNUSABLE : TRIAL_DIFFERENT, who, what);
    }
    return true;
}

// Oclgrind's crashes and refusals are its own. So is a timeout, if a real device has run the
// kernel to its end or the original took nearly as long.
static bool is_limit_of_oclgrind(const Work *work, const GError *error, bool is_original, double ms)
{
    if (!failed_with(error, RUNTIME_ERROR_HANG))
        return true;
    return work->lab->device || (!is_original && ms < 20 * work->oclgrind.original_ms);
}

static bool run_version(Work *work, Side *side, const Source *source, BuildSetting setting,
                        RunMode mode, RunReply *reply)
{
    bool is_original = source == work->lab->original;
    const char *option = build_setting_option(setting);
    g_autofree char *who =
        is_original ? g_strdup("the original")
                    : g_strconcat("the second version", option ? " with " : NULL, option, NULL);
    g_autoptr(GError) error = NULL;
    const Launch *launch = lab_launch_for(work->lab, source, work->launch);
    Program *program = runner_build(side->runner, source, launch->options, option, &error);
    double start = now_ms();
    bool ran =
        program && runner_run(side->runner, program, launch, mode, work->tolerance, reply, &error);
    if (side == &work->oclgrind && program && !heed_oclgrind(work, who, is_original))
        return false;
    if (ran)
        return true;
    if (failed_with(error, RUNTIME_ERROR_SKIPPED)) {
        lab_note(work->lab, "some launches of '%s' did not run on %s: %s", work->launch->kernel,
                 runner_device(side->runner)->name, error->message);
        return false;
    }
    if (side == &work->device)
        lab_explain(work->lab, side->runner, source, launch, error);
    g_autofree char *what = failure_text(error);
    if (side == &work->oclgrind && is_limit_of_oclgrind(work, error, is_original, now_ms() - start))
        return beyond_oclgrind(work, g_strdelimit(what, "\n", ' '));
    side->hung = failed_with(error, RUNTIME_ERROR_HANG);
    return conclude(side, is_original ? TRIAL_UNUSABLE : TRIAL_DIFFERENT, who, what);
}

static bool original_repeats(Work *work, Side *side, unsigned runs)
{
    for (unsigned run = 0; run < runs; run++) {
        RunReply reply;
        if (!run_version(work, side, work->lab->original, BUILD_DEFAULT, RUN_COMPARE, &reply))
            return false;
        side->original_ms = MIN(side->original_ms, reply.kernel_ms);
        if (reply.difference.count) {
            g_autofree char *what = difference_text(work->launch, &reply.difference);
            return conclude(side, TRIAL_UNSTABLE,
                            "the original is not deterministic: run again, it", what);
        }
    }
    return true;
}

static bool run_original(Work *work, Side *side)
{
    RunReply reply;
    double start = now_ms();
    if (!run_version(work, side, work->lab->original, BUILD_DEFAULT, RUN_KEEP, &reply))
        return false;
    side->wrote = reply.wrote;
    side->original_ms = side == &work->device ? reply.kernel_ms : now_ms() - start;
    if (side == &work->device) {
        work->trial->download_ms = reply.download_ms;
        return original_repeats(work, side, 1);
    }
    work->trial->original_counts = parse_counts(runner_output(side->runner)->str);
    return true;
}

// Oclgrind computes some built-ins from stale memory, so their results change with the code around
// them. That shows in the original's own results.
static bool oclgrind_miscomputes(const Work *work, unsigned index)
{
    if (!work->device.finished)
        return false;
    const Argument *argument = &work->launch->arguments[index];
    ReadRequest read = {index, 0, argument->size};
    g_autoptr(GBytes) real = runner_read(work->device.runner, read, NULL);
    g_autoptr(GBytes) simulated = runner_read(work->oclgrind.runner, read, NULL);
    return real && simulated &&
           compare_memory(argument->parameter.element, g_bytes_get_data(real, NULL),
                          g_bytes_get_data(simulated, NULL), read.size, between_devices)
               .count;
}

static bool run_second(Work *work, Side *side, BuildSetting setting)
{
    RunReply reply;
    if (!run_version(work, side, work->plan->second, setting, RUN_COMPARE, &reply))
        return false;
    if (side == &work->oclgrind && work->plan->counts)
        work->trial->counts[setting] = parse_counts(runner_output(side->runner)->str);
    if (reply.difference.count == 0)
        return true;
    if (side == &work->device && !original_repeats(work, side, CONFIRMING_RUNS))
        return false;
    if (side == &work->oclgrind && oclgrind_miscomputes(work, reply.difference.argument)) {
        beyond_oclgrind(work, "its results for the original are not the device's");
        side->miscomputed = true;
        return true;
    }
    side->difference = reply.difference;
    const char *option = build_setting_option(setting);
    g_autofree char *who =
        g_strconcat("the second version", option ? " with " : NULL, option, NULL);
    g_autofree char *what = difference_text(work->launch, &reply.difference);
    return conclude(side, TRIAL_DIFFERENT, who, what);
}

static void run_side(Work *work, Side *side)
{
    const TrialPlan *plan = work->plan;
    bool counted = plan->counts && side == &work->oclgrind;
    // A version that hangs on the device would only hang again.
    if (!run_original(work, side) || work->device.hung)
        return;
    for (BuildSetting setting = BUILD_DEFAULT; setting < BUILD_COUNT; setting++) {
        if (setting != BUILD_DEFAULT && !source_may_have_fast_paths(plan->second))
            work->trial->counts[setting] = work->trial->counts[BUILD_DEFAULT];
        else if ((counted || plan->settings & 1U << setting) && !run_second(work, side, setting))
            return;
    }
    side->outcome = TRIAL_AGREED;
    side->finished = !side->miscomputed;
}

static bool only_rounds(const Side *side)
{
    return side->outcome == TRIAL_DIFFERENT && side->difference.count && !side->difference.is_gross;
}

static bool suits_oclgrind(Work *work)
{
    const Launch *launch = work->launch;
    const Side *device = &work->device;
    if (!work->oclgrind.runner || (device->hung && device->outcome == TRIAL_UNUSABLE))
        return false;
    bool is_settled = device->outcome == TRIAL_AGREED || only_rounds(device);
    if (device->runner && ((work->provenance.skips_oclgrind && is_settled) ||
                           work->provenance.steps > SIMULATED_STEPS))
        return false;
    if (!device->runner || (launch_bytes(launch) <= SIMULATED_BYTES &&
                            sizes_product(launch->grid.global, MAX_DIMENSIONS) <= SIMULATED_ITEMS &&
                            device->original_ms <= SIMULATED_DEVICE_MS))
        return true;
    lab_note(work->lab, "the launch [%s] is too large for Oclgrind, and ran on the device only",
             work->trial->section);
    return false;
}

// An inferred launch may lead the original into behaviour that is undefined and yet not reported,
// such as reading local memory that nothing wrote. Then the two devices disagree about the
// original at the very place where the versions differ.
static bool original_depends_on_device(const Work *work)
{
    const Difference *difference = &work->device.difference;
    if (!work->trial->is_inferred || !work->oclgrind.finished || difference->count == 0)
        return false;
    // An optimiser may take it that signed arithmetic does not overflow.
    if (work->provenance.overflows)
        return true;
    NumberType type = work->launch->arguments[difference->argument].parameter.element.number;
    ReadRequest read = {difference->argument, difference->offset, number_size(type)};
    g_autoptr(GBytes) simulated = runner_read(work->oclgrind.runner, read, NULL);
    return simulated && !numbers_agree(type, g_bytes_get_data(simulated, NULL),
                                       difference->expected, between_devices);
}

static const Side *deciding_side(Work *work)
{
    Side *device = &work->device;
    Side *oclgrind = &work->oclgrind;
    if (oclgrind->outcome == TRIAL_UNUSABLE) {
        if (device->runner)
            runner_reset(device->runner);
        return oclgrind;
    }
    if (original_depends_on_device(work)) {
        lab_note(work->lab,
                 "the launch [%s] was dropped: the original's results depend on the device",
                 work->trial->section);
        conclude(device, TRIAL_UNUSABLE, "the original", "gives other results than on Oclgrind");
    }
    if (only_rounds(device) && oclgrind->outcome == TRIAL_DIFFERENT && !only_rounds(oclgrind))
        return oclgrind;
    if (device->outcome == TRIAL_SKIPPED || device->outcome == TRIAL_AGREED)
        return oclgrind->outcome == TRIAL_SKIPPED ? device : oclgrind;
    return device;
}

// Versions that are allowed to round differently stray in proportion to the floats on the way.
static Tolerance tolerance_for(const Lab *lab, const TrialPlan *plan, const Provenance *provenance)
{
    Tolerance tolerance = lab->tolerance;
    if (provenance->is_extreme && (plan->rounds || tolerance.ulps || tolerance.relative != 0))
        tolerance.absolute = fmax(provenance->largest_float, 1) * 0x1p-16;
    return tolerance;
}

static char *trial_reason(const Work *work, const Side *side)
{
    if (side->outcome == TRIAL_SKIPPED)
        return g_strdup("no device here can run the launch");
    const Side *other = side == &work->device ? &work->oclgrind : &work->device;
    // A fault that the model sees in the second version explains it better than the driver does.
    bool disagree = side->outcome == TRIAL_DIFFERENT && other->finished &&
                    side->difference.is_gross && !work->provenance.suspicion;
    return !side->reason
               ? NULL
               : g_strconcat(side->reason,
                             !disagree ? NULL
                             : side == &work->device
                                 ? "; on Oclgrind the versions agree, so the driver may be at fault"
                                 : "; on the device they agree, so its driver, or Oclgrind, may be "
                                   "at fault",
                             NULL);
}

static void run_sides(Work *work)
{
    const Lab *lab = work->lab;
    work->device = (Side){.runner = lab->device, .outcome = TRIAL_SKIPPED};
    work->oclgrind = (Side){.runner = lab->oclgrind, .outcome = TRIAL_SKIPPED};
    if (work->provenance.skips_device && lab->device && lab->oclgrind) {
        run_side(work, &work->oclgrind);
        if (work->oclgrind.outcome == TRIAL_AGREED || only_rounds(&work->oclgrind))
            return;
        g_free(work->oclgrind.reason);
        work->oclgrind = (Side){.runner = lab->oclgrind, .outcome = TRIAL_SKIPPED};
    }
    if (lab->device)
        run_side(work, &work->device);
    if (suits_oclgrind(work))
        run_side(work, &work->oclgrind);
}

Trial *trial_run(Lab *lab, const TrialPlan *plan, const LaunchSpec *spec, const Launch *launch)
{
    Trial *trial = g_new0(Trial, 1);
    trial->name = g_strdup(spec->name);
    trial->section = g_strdup(spec->section);
    trial->text = spec_format(spec);
    trial->is_inferred = !spec->path || spec->provenance.is_inferred;
    Work work = {.lab = lab,
                 .plan = plan,
                 .launch = launch,
                 .trial = trial,
                 .provenance = spec->provenance,
                 .tolerance = tolerance_for(lab, plan, &spec->provenance)};
    run_sides(&work);

    const Side *side = deciding_side(&work);
    trial->outcome = side->outcome;
    trial->reason = trial_reason(&work, side);
    trial->wrote = work.device.wrote || work.oclgrind.wrote;
    trial->simulated = work.oclgrind.finished;
    if (side->outcome == TRIAL_DIFFERENT && side->difference.count)
        trial->mismatch = describe_difference(launch, &side->difference);
    if (only_rounds(side)) {
        trial->spread = side->difference;
        difference_widen(&trial->spread, &work.oclgrind.difference);
    }
    g_free(work.device.reason);
    g_free(work.oclgrind.reason);
    return trial;
}

void trial_free(Trial *trial)
{
    mismatch_clear(&trial->mismatch);
    g_free(trial->reason);
    g_free(trial->text);
    g_free(trial->section);
    g_free(trial->name);
    g_free(trial);
}
