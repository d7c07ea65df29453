// Runs a batch's rewritten kernels against their references.
#include "runtime/verify/trial.h"
#include "testsuite/fuzz/batch.h"

enum { KERNEL_SECONDS = 30 };

struct Devices {
    Lab lab; // has only Oclgrind
    Runner *cpu;
    CpuUse use;
};

static Source *batch_source(const Batch *batch, const char *name, const GString *text)
{
    g_autofree char *path = batch_path(batch, name);
    return source_new(path, text->str, (char *[]){NULL});
}

// Compiling is most of the cost, so the CPU runs only the fast version, and must match what the
// reference gave on Oclgrind. But each device rounds floats in its own way.
static bool cpu_agrees(const Devices *devices, const Source *rewritten, const Launch *launch,
                       bool has_floats, GError **error)
{
    const Lab *lab = &devices->lab;
    Runner *device = devices->cpu;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)launch->options);
    if (devices->use == CPU_UNOPTIMISED)
        g_strv_builder_add(builder, "-cl-opt-disable");
    g_auto(GStrv) options = g_strv_builder_end(builder);
    RunReply reply;
    if (has_floats) {
        Program *original = runner_build(device, lab->original, options, NULL, error);
        if (!original ||
            !runner_run(device, original, launch, RUN_KEEP, lab->tolerance, &reply, error))
            return false;
    }
    Program *program =
        runner_build(device, rewritten, options, build_setting_option(BUILD_FAST), error);
    if (!program || !runner_run(device, program, launch, has_floats ? RUN_COMPARE : RUN_KEEP,
                                lab->tolerance, &reply, error))
        return false;
    if (has_floats && reply.difference.count)
        return FAIL(error, RUNTIME_ERROR_REFUSED, "gives other floats");
    for (unsigned i = 0; i < launch->count && !has_floats; i++) {
        if (!argument_owns_memory(&launch->arguments[i]))
            continue;
        ReadRequest read = {i, 0, launch->arguments[i].size};
        g_autoptr(GBytes) expected = runner_read(lab->oclgrind, read, error);
        g_autoptr(GBytes) found = expected ? runner_read(device, read, error) : NULL;
        if (!found)
            return false;
        if (!g_bytes_equal(expected, found))
            return FAIL(error, RUNTIME_ERROR_REFUSED, "gives other results in '%s'",
                        launch->arguments[i].parameter.name);
    }
    return true;
}

static void run_launch(Batch *batch, Devices *devices, const TrialPlan *plan,
                       const LaunchSpec *spec)
{
    Entry *entry = batch_find(batch, spec->section);
    Lab *lab = &devices->lab;
    bool on_cpu = devices->cpu && entry->marks[MARK_CHANGED];
    if (entry->marks[MARK_FAULT])
        return;
    g_autoptr(GError) error = NULL;
    g_autoptr(Launch) launch = lab_bind(lab, spec, &error);
    if (!launch) {
        batch_fault(batch, entry, "%.1000s", error->message);
        return;
    }
    g_autoptr(Trial) trial = trial_run(lab, plan, spec, launch);
    if (trial->outcome != TRIAL_AGREED)
        batch_fault(batch, entry, "[%s] %.1000s", spec->section, trial->reason);
    else if (!trial->simulated)
        batch_fault(batch, entry, "[%s] Oclgrind did not finish: %s", spec->section,
                    lab->notes->len ? (char *)lab->notes->pdata[lab->notes->len - 1] : "");
    else if (on_cpu &&
             !cpu_agrees(devices, plan->second, launch, entry->sample->number_trait, &error))
        batch_fault(batch, entry, "[%s] on the CPU: %.1000s", spec->section, error->message);
    entry->marks[MARK_OCLGRIND] = true;
    entry->marks[MARK_DEVICE] = on_cpu;
}

Devices *devices_open(CpuUse use, GError **error)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *own_folder = g_path_get_dirname(self);
    g_autofree char *worker = g_build_filename(own_folder, WORKER_NAME, NULL);
    RunnerSettings settings = {.worker = worker, .limits = {KERNEL_SECONDS, USUAL_REPORT_BYTES}};
    g_setenv("POCL_KERNEL_CACHE", "0", FALSE);
    g_autoptr(Devices) devices = g_new0(Devices, 1);
    devices->use = use;
    if (!lab_open(&devices->lab, &settings, "oclgrind", true, error))
        return NULL;
    devices->cpu = use == CPU_NONE ? NULL : runner_open(&settings, "cpu", error);
    return use == CPU_NONE || devices->cpu ? g_steal_pointer(&devices) : NULL;
}

void devices_free(Devices *devices)
{
    g_clear_pointer(&devices->cpu, runner_free);
    lab_clear(&devices->lab);
    g_free(devices);
}

void batch_run_on_devices(Batch *batch, Devices *devices)
{
    g_autoptr(Source) reference = batch_source(batch, "reference.cl", batch->reference);
    g_autoptr(Source) rewritten = batch_source(batch, "rewritten.cl", batch->rewritten);
    TrialPlan plan = {.second = rewritten, .settings = 1U << BUILD_FAST};
    // Repairs and merges are there with the fast paths off too.
    if (batch->family->kind == KIND_COPIES)
        plan.settings |= 1U << BUILD_PLAIN;
    if (!source_may_have_fast_paths(rewritten))
        plan.settings = 1U << BUILD_DEFAULT;
    devices->lab.original = reference;
    devices->lab.bind = (BindOptions){.seed = 1, .padded = batch->family->is_padded};
    g_autofree char *path = batch_path(batch, "kernels.launch");
    g_autoptr(GError) error = NULL;
    bool any = false;
    FOR_EACH_ENTRY (entry, batch)
        any |= entry_should_run(entry) && entry->sample->launches->len;
    g_autoptr(GPtrArray) specs = any ? launch_file_read(path, &error) : NULL;
    for (unsigned i = 0; specs && i < specs->len; i++)
        run_launch(batch, devices, &plan, specs->pdata[i]);
    if (error)
        batch_fault(batch, NULL, "%s", error->message);
    devices->lab.original = NULL;
}
