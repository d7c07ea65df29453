#include "runtime/verify/lab.h"

// No query gives these. NVIDIA allows a work-item 512 KiB, and a CPU's driver keeps a whole group
// on one thread's stack.
enum { ITEM_STACK_BYTES = 512 << 10, GROUP_STACK_BYTES = 2 << 20 };

bool lab_open(Lab *lab, const RunnerSettings *settings, const char *device, bool with_oclgrind,
              GError **error)
{
    lab->notes = g_ptr_array_new_with_free_func(g_free);
    lab->device = runner_open(settings, device, error);
    if (!lab->device)
        return false;
    g_autoptr(GError) cause = NULL;
    if (runner_device(lab->device)->kind == DEVICE_SIMULATOR)
        lab->oclgrind = g_steal_pointer(&lab->device);
    else if (with_oclgrind && oclgrind_is_installed())
        lab->oclgrind = runner_open(settings, "oclgrind", &cause);
    if (cause)
        lab_note(lab, "Oclgrind does not start: %s", cause->message);
    return true;
}

void lab_clear(Lab *lab)
{
    g_clear_pointer(&lab->device, runner_free);
    g_clear_pointer(&lab->oclgrind, runner_free);
    g_clear_pointer(&lab->notes, g_ptr_array_unref);
}

void lab_dismiss_oclgrind(Lab *lab)
{
    if (lab->device)
        g_clear_pointer(&lab->oclgrind, runner_free);
}

Runner *lab_runner(const Lab *lab)
{
    return lab->device ? lab->device : lab->oclgrind;
}

void lab_note(Lab *lab, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!g_ptr_array_find_with_equal_func(lab->notes, note, g_str_equal, NULL))
        g_ptr_array_add(lab->notes, g_steal_pointer(&note));
}

void lab_progress(const Lab *lab, const char *format, ...)
{
    if (!lab->progress)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    lab->progress(text);
}

Program *lab_build(const Lab *lab, const Source *source, char *const *options, GError **error)
{
    lab_progress(lab, "building %s", source->path);
    g_autoptr(GError) cause = NULL;
    Program *program = runner_build(lab_runner(lab), source, options, NULL, &cause);
    if (program)
        return program;
    bool is_mistake = failed_with(cause, RUNTIME_ERROR_BUILD) && !lab->is_valid(source, options);
    g_set_error(error, RUNTIME_ERROR, is_mistake ? RUNTIME_ERROR_INPUT : cause->code,
                "%s does not build on %s:\n%s", source->path, runner_device(lab_runner(lab))->name,
                cause->message);
    return NULL;
}

const Signature *lab_signature(const Lab *lab, const LaunchSpec *spec, GError **error)
{
    g_auto(GStrv) options = spec_options(spec, error);
    Program *program = options ? lab_build(lab, lab->original, options, error) : NULL;
    const char *kernel =
        program ? spec_kernel(spec, (const char *const *)program->kernels, error) : NULL;
    return kernel ? runner_signature(lab_runner(lab), program, kernel, error) : NULL;
}

bool lab_second_signature(const Lab *lab, const LaunchSpec *spec, const char *kernel,
                          const Signature **signature, GError **error)
{
    *signature = NULL;
    if (!lab->second)
        return true;
    g_autoptr(GError) cause = NULL;
    g_auto(GStrv) options = spec_other_options(spec, &cause);
    Program *program = options ? lab_build(lab, lab->second, options, &cause) : NULL;
    if (failed_with(cause, RUNTIME_ERROR_INPUT)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    const Setting *named = spec_find(spec, OTHER_PREFIX "kernel");
    kernel = named ? named->value : kernel;
    if (program && g_strv_contains((const char *const *)program->kernels, kernel))
        *signature = runner_signature(lab_runner(lab), program, kernel, NULL);
    else if (program && named)
        return BAD_INPUT(error, "%s has no such kernel", lab->second->path) ||
               spec_blame(spec, named->key, error);
    return true;
}

Launch *lab_bind(const Lab *lab, const LaunchSpec *spec, GError **error)
{
    const Signature *signature = lab_signature(lab, spec, error);
    BindOptions options = lab->bind;
    return signature && lab_second_signature(lab, spec, signature->kernel, &options.second, error)
               ? launch_bind(spec, signature, options, error)
               : NULL;
}

const Launch *lab_launch_for(const Lab *lab, const Source *version, const Launch *launch)
{
    return version == lab->second && launch->other ? launch->other : launch;
}

static char *excess_of_memory(const Lab *lab, Runner *runner, const Source *version,
                              const Launch *launch)
{
    const DeviceInfo *device = runner_device(runner);
    Program *program = runner_build(runner, version, launch->options, NULL, NULL);
    const Signature *signature =
        program ? runner_signature(runner, program, launch->kernel, NULL) : NULL;
    if (!signature)
        return NULL;
    guint64 local = signature->limits.local_bytes;
    for (unsigned i = 0; i < launch->passed_count; i++)
        if (launch->arguments[launch->passed[i]].parameter.kind == PARAMETER_LOCAL)
            local += launch->arguments[launch->passed[i]].size;
    if (local > device->local_bytes)
        return g_strdup_printf("it needs %" G_GUINT64_FORMAT
                               " bytes of local memory, and the device has %" G_GUINT64_FORMAT,
                               local, device->local_bytes);
    guint64 each = MAX(signature->limits.private_bytes,
                       lab->private_bytes ? lab->private_bytes(version, launch) : 0);
    guint64 items = launch->grid.local[0] ? sizes_product(launch->grid.local, MAX_DIMENSIONS)
                                          : MIN(sizes_product(launch->grid.global, MAX_DIMENSIONS),
                                                signature->limits.largest_group);
    if (each < ITEM_STACK_BYTES && (device->kind != DEVICE_CPU || each * items < GROUP_STACK_BYTES))
        return NULL;
    return g_strdup_printf("it has %" G_GUINT64_FORMAT
                           " bytes of private memory for each of a group's %" G_GUINT64_FORMAT
                           " work-items, which is probably more than the device allows",
                           each, items);
}

void lab_explain(const Lab *lab, Runner *runner, const Source *version, const Launch *launch,
                 GError *error)
{
    if (!failed_with(error, RUNTIME_ERROR_CRASH) && !failed_with(error, RUNTIME_ERROR_REFUSED))
        return;
    g_autofree char *excess = excess_of_memory(lab, runner, version, launch);
    g_autofree char *plain = excess ? error->message : NULL;
    if (excess)
        error->message = g_strconcat(plain, ": ", excess, NULL);
}
