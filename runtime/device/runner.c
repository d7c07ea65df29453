#include "runtime/device/runner.h"

#include "runtime/device/process.h"

#include <string.h>

// For work that is the driver's and not the kernel's.
static const double driver_seconds = 300;
// Some drivers finish compiling at a kernel's first launch, which is given this many times the
// time of the build on top of its timeout.
static const double first_launch_factor = 10;

struct Runner {
    RunnerSettings settings;
    char *worker;
    bool under_oclgrind;
    unsigned index;
    DeviceInfo device;
    Process process;
    unsigned generation; // counts the workers that were started
    guint64 loaded;      // the serial of the launch that the worker holds
    LoadTimes load_times;
    GHashTable *programs;
    GHashTable *launched; // kernels that the worker has run, with their group sizes
};

bool oclgrind_is_installed(void)
{
    g_autofree char *path = g_find_program_in_path("oclgrind");
    return path != NULL;
}

static char **worker_environment(const Runner *runner)
{
    static const char *const simulation[][2] = {
        {"OCLGRIND_DATA_RACES", "1"},
        {"OCLGRIND_MAX_ERRORS", "2000000000"},
        {"OCLGRIND_NUM_THREADS", "1"},
        {"OCLGRIND_LOCAL_MEM_SIZE", "1048576"},
        // An invalid read gives whatever its fresh allocation held. These make that zero, so that
        // a kernel runs the same way each time that inference tries a buffer that is too short.
        {"GLIBC_TUNABLES", "glibc.malloc.tcache_count=0:glibc.malloc.perturb=255"},
        // It is loaded ahead of the sanitizer, when the worker is built with one.
        {"ASAN_OPTIONS", "verify_asan_link_order=0:malloc_fill_byte=0:alloc_dealloc_mismatch=0"},
    };
    char **environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", TRUE);
    if (!runner->settings.for_timing)
        environment = g_environ_setenv(environment, "POCL_WORK_GROUP_SPECIALIZATION", "0", FALSE);
    if (!runner->under_oclgrind)
        return environment;
    for (size_t i = 0; i < G_N_ELEMENTS(simulation); i++)
        environment = g_environ_setenv(environment, simulation[i][0], simulation[i][1], TRUE);
    environment = g_environ_setenv(environment, "OCLGRIND_INST_COUNTS",
                                   runner->settings.count_instructions ? "1" : "0", TRUE);
    environment = g_environ_unsetenv(environment, "OCLGRIND_QUICK");
    return g_environ_unsetenv(environment, "OCLGRIND_LOG");
}

static bool start_process(Runner *runner, GError **error)
{
    g_autofree char *oclgrind = runner->under_oclgrind ? g_find_program_in_path("oclgrind") : NULL;
    if (runner->under_oclgrind && !oclgrind)
        return BAD_INPUT(error, "oclgrind is not installed");
    char *command[] = {oclgrind, runner->worker, NULL};
    g_auto(GStrv) environment = worker_environment(runner);

    runner->generation++;
    runner->loaded = 0;
    g_hash_table_remove_all(runner->launched);
    return process_start(&runner->process, command + !oclgrind, environment, error);
}

static Message *call(Runner *runner, const Message *request, GError **error)
{
    g_autoptr(GError) cause = NULL;
    Message *reply = process_call(&runner->process, request,
                                  MAX(driver_seconds, runner->settings.limits.seconds), &cause);
    if (failed_with(cause, RUNTIME_ERROR_CRASH) || failed_with(cause, RUNTIME_ERROR_HANG))
        g_set_error(error, RUNTIME_ERROR, RUNTIME_ERROR_REFUSED, "the driver %s %.300s",
                    cause->message, g_strstrip(runner->process.printed[1]->str));
    else if (cause)
        g_propagate_error(error, g_steal_pointer(&cause));
    return reply;
}

static GArray *ask_devices(Runner *runner, GError **error)
{
    g_autoptr(Message) request = message_new(REQUEST_DEVICES);
    g_autoptr(Message) reply = start_process(runner, error) ? call(runner, request, error) : NULL;
    if (!reply)
        return NULL;
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(DeviceInfo)),
                               message_part(reply, 0),
                               (guint)(message_part_size(reply, 0) / sizeof(DeviceInfo)));
}

static bool open_device(Runner *runner, GError **error)
{
    g_autoptr(Message) request = message_new(REQUEST_OPEN);
    MESSAGE_ADD(request, runner->index);
    g_autoptr(Message) reply = call(runner, request, error);
    if (!reply)
        runner_reset(runner);
    return reply != NULL;
}

static bool ensure_worker(Runner *runner, GError **error)
{
    return runner->process.pid || (start_process(runner, error) && open_device(runner, error));
}

static void program_free(gpointer data)
{
    Program *program = data;
    g_hash_table_unref(program->signatures);
    g_clear_error(&program->failure);
    build_input_clear(&program->input);
    g_strfreev(program->kernels);
    g_free(program->log);
    g_free(program);
}

static Runner *runner_new(const RunnerSettings *settings)
{
    Runner *runner = g_new0(Runner, 1);
    runner->settings = *settings;
    runner->worker = g_strdup(settings->worker);
    runner->programs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, program_free);
    runner->launched = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    process_init(&runner->process);
    return runner;
}

void runner_free(Runner *runner)
{
    process_clear(&runner->process);
    g_hash_table_unref(runner->launched);
    g_hash_table_unref(runner->programs);
    g_free(runner->worker);
    g_free(runner);
}

GArray *list_devices(const RunnerSettings *settings, GError **error)
{
    g_autoptr(Runner) runner = runner_new(settings);
    return ask_devices(runner, error);
}

Runner *runner_open(const RunnerSettings *settings, const char *wanted, GError **error)
{
    g_autoptr(Runner) runner = runner_new(settings);
    runner->under_oclgrind = wanted && g_ascii_strcasecmp(wanted, "oclgrind") == 0;
    g_autoptr(GArray) devices = ask_devices(runner, error);
    if (!devices || !choose_device(devices, wanted, &runner->index, error))
        return NULL;
    runner->device = g_array_index(devices, DeviceInfo, runner->index);
    if (runner->device.kind == DEVICE_SIMULATOR && !runner->under_oclgrind)
        return runner_open(settings, "oclgrind", error);
    return open_device(runner, error) ? g_steal_pointer(&runner) : NULL;
}

const DeviceInfo *runner_device(const Runner *runner)
{
    return &runner->device;
}

void runner_reset(Runner *runner)
{
    process_stop(&runner->process);
}

RunLimits *runner_limits(Runner *runner)
{
    return &runner->settings.limits;
}

static Message *send_build(Runner *runner, const BuildInput *input, const char *vendor_options,
                           GError **error)
{
    // Unoptimised, Oclgrind checks and counts the accesses as they are written.
    g_autofree char *options = g_strconcat(
        input->options->str, runner->under_oclgrind ? " -cl-opt-disable" : vendor_options, NULL);
    g_autoptr(Message) request = message_new(REQUEST_BUILD);
    message_add_text(request, input->text->str);
    message_add_text(request, options);
    return ensure_worker(runner, error) ? call(runner, request, error) : NULL;
}

static bool ensure_built(Runner *runner, Program *program, GError **error)
{
    if (runner->process.pid && program->generation == runner->generation)
        return true;
    double start = now_ms();
    const BuildInput *input = &program->input;
    g_autoptr(Message) reply = NULL;
    if (input->vendor_options->len)
        reply = send_build(runner, input, input->vendor_options->str, NULL);
    if (!reply && !(reply = send_build(runner, input, "", error)))
        return false;
    program->handle = MESSAGE_PART(unsigned, reply, 0);
    program->generation = runner->generation;
    if (!program->kernels) {
        program->kernels = g_strsplit(message_part(reply, 1), ";", -1);
        program->log = g_strdup(message_part(reply, 2));
        program->build_ms = now_ms() - start;
    }
    return true;
}

Program *runner_build(Runner *runner, const Source *source, char *const *options, const char *extra,
                      GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (options)
        g_strv_builder_addv(builder, (const char **)options);
    if (extra)
        g_strv_builder_add(builder, extra);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_autofree char *joined = g_strjoinv("\n", words);
    g_autofree char *own = g_strjoinv("\n", source->options);
    g_autofree char *key = g_strjoin("\n", source->digest, source->path, own, joined, NULL);
    Program *program = g_hash_table_lookup(runner->programs, key);
    if (!program) {
        program = g_new0(Program, 1);
        program->input = source_prepare(source, words);
        program->signatures =
            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)signature_free);
        g_hash_table_insert(runner->programs, g_steal_pointer(&key), program);
        ensure_built(runner, program, &program->failure);
    }
    if (!program->failure)
        return program;
    g_propagate_error(error, g_error_copy(program->failure));
    return NULL;
}

const Signature *runner_signature(Runner *runner, Program *program, const char *kernel,
                                  GError **error)
{
    Signature *signature = g_hash_table_lookup(program->signatures, kernel);
    if (signature || !ensure_built(runner, program, error))
        return signature;
    g_autoptr(Message) request = message_new(REQUEST_SIGNATURE);
    MESSAGE_ADD(request, program->handle);
    message_add_text(request, kernel);
    g_autoptr(Message) reply = call(runner, request, error);
    if (!reply)
        return NULL;
    size_t size = message_part_size(reply, 1);
    signature = g_new(Signature, 1);
    *signature =
        (Signature){g_strdup(kernel), MESSAGE_PART(KernelLimits, reply, 0),
                    (unsigned)(size / sizeof(Parameter)), g_memdup2(message_part(reply, 1), size)};
    g_hash_table_insert(program->signatures, signature->kernel, signature);
    return signature;
}

static bool ensure_loaded(Runner *runner, const Launch *launch, GError **error)
{
    if (!ensure_worker(runner, error))
        return false;
    if (runner->loaded == launch->serial)
        return true;
    if (launch_bytes(launch) > runner->device.global_bytes)
        return FAIL(error, RUNTIME_ERROR_REFUSED,
                    "its buffers take %" G_GUINT64_FORMAT " bytes, more than the device has",
                    launch_bytes(launch));
    g_autoptr(Message) request = message_new(REQUEST_LOAD);
    message_add(request, launch->arguments, launch->count * sizeof(Argument));
    for (unsigned i = 0; i < launch->count; i++)
        message_add_bytes(request, launch->data[i]);
    g_autoptr(Message) reply = call(runner, request, error);
    runner->loaded = reply ? launch->serial : 0;
    if (reply)
        runner->load_times = MESSAGE_PART(LoadTimes, reply, 0);
    return reply != NULL;
}

static double allowed_seconds(Runner *runner, const Program *program, const Launch *launch,
                              RunMode mode)
{
    // Allows for transfers of 100 MB/s.
    double seconds =
        runner->settings.limits.seconds + (mode == RUN_TIME ? 0 : launch_bytes(launch) / 1e8);
    bool shifted = false;
    for (unsigned i = 0; i < launch->count; i++)
        shifted = shifted || launch->arguments[i].shift;
    const size_t *local = launch->grid.local;
    char *variant = g_strdup_printf("%u %s %d %zu %zu %zu", program->handle, launch->kernel,
                                    shifted, local[0], local[1], local[2]);
    if (g_hash_table_add(runner->launched, variant) && !runner->under_oclgrind)
        seconds += MAX(first_launch_factor * program->build_ms / 1000, 5);
    return seconds;
}

bool runner_run(Runner *runner, Program *program, const Launch *launch, RunMode mode,
                Tolerance tolerance, RunReply *reply, GError **error)
{
    if (!ensure_built(runner, program, error) || !ensure_loaded(runner, launch, error))
        return false;
    runner->process.flood_bytes = runner->under_oclgrind ? runner->settings.limits.report_bytes : 0;
    RunRequest run = {program->handle, mode, tolerance};
    g_autoptr(Message) request = message_new(REQUEST_RUN);
    MESSAGE_ADD(request, run);
    message_add_text(request, launch->kernel);
    MESSAGE_ADD(request, launch->grid);
    message_add(request, launch->passed, launch->passed_count * sizeof *launch->passed);
    g_autoptr(Message) answer = process_call(&runner->process, request,
                                             allowed_seconds(runner, program, launch, mode), error);
    if (answer)
        *reply = MESSAGE_PART(RunReply, answer, 0);
    return answer != NULL;
}

const GString *runner_output(const Runner *runner)
{
    return runner->process.printed[0];
}

const GString *runner_log(const Runner *runner)
{
    return runner->process.printed[1];
}

LoadTimes runner_load_times(const Runner *runner)
{
    return runner->load_times;
}

GBytes *runner_read(Runner *runner, ReadRequest read, GError **error)
{
    g_autoptr(Message) request = message_new(REQUEST_READ);
    MESSAGE_ADD(request, read);
    g_autoptr(Message) reply = ensure_worker(runner, error) ? call(runner, request, error) : NULL;
    return reply ? g_bytes_ref(g_ptr_array_index(reply->parts, 0)) : NULL;
}

guint64 *runner_addresses(Runner *runner, const Launch *launch, GError **error)
{
    g_autoptr(Message) request = message_new(REQUEST_ADDRESSES);
    g_autoptr(Message) reply =
        ensure_loaded(runner, launch, error) ? call(runner, request, error) : NULL;
    return reply ? g_memdup2(message_part(reply, 0), message_part_size(reply, 0) + 1) : NULL;
}
