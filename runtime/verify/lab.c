#include "runtime/verify/lab.h"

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

Launch *lab_bind(const Lab *lab, const LaunchSpec *spec, GError **error)
{
    g_auto(GStrv) options = spec_options(spec, error);
    Program *program = options ? lab_build(lab, lab->original, options, error) : NULL;
    const char *kernel =
        program ? spec_kernel(spec, (const char *const *)program->kernels, error) : NULL;
    const Signature *signature =
        kernel ? runner_signature(lab_runner(lab), program, kernel, error) : NULL;
    return signature ? launch_bind(spec, signature, lab->bind, error) : NULL;
}
