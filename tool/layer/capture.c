#include "tool/layer/capture.h"

#include "runtime/launch/launch.h"
#include "tool/layer/devices.h"
#include "tool/messages.h"

#include <string.h>

// A kernel is recorded at its first launch of each size, up to this many.
enum { SIZES_PER_KERNEL = 4 };

typedef struct {
    unsigned tried;
    GString *sections;
} Recorded;

static GMutex lock;
static GHashTable *recorded; // by file stem
static guint64 bytes_written;
static int unset_user_events;

bool host_holds_back_commands(void)
{
    return g_atomic_int_get(&unset_user_events) > 0;
}

cl_event CL_API_CALL create_user_event(cl_context context, cl_int *status)
{
    cl_event event = next.clCreateUserEvent(context, status);
    if (event)
        g_atomic_int_inc(&unset_user_events);
    return event;
}

cl_int CL_API_CALL set_user_event(cl_event event, cl_int execution_status)
{
    cl_int status = next.clSetUserEventStatus(event, execution_status);
    if (status == CL_SUCCESS)
        g_atomic_int_add(&unset_user_events, -1);
    return status;
}

static char *file_stem(const Kernel *kernel)
{
    return g_strdup_printf("%.100s-%.8s", kernel->name, kernel->build->id);
}

// Call with the lock held.
static Recorded *find_recorded(const Kernel *kernel)
{
    if (!recorded)
        recorded = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *stem = file_stem(kernel);
    Recorded *entry = g_hash_table_lookup(recorded, stem);
    if (!entry) {
        entry = g_memdup2(&(Recorded){.sections = g_string_new(NULL)}, sizeof *entry);
        g_hash_table_insert(recorded, g_steal_pointer(&stem), entry);
    }
    return entry;
}

static char *format_sizes(const size_t *sizes, cl_uint count)
{
    GString *text = g_string_new(NULL);
    for (cl_uint i = 0; sizes && i < count; i++)
        g_string_append_printf(text, "%s%zu", i ? ", " : "", sizes[i]);
    return g_string_free(text, FALSE);
}

// Quoted so that no character of a word starts a comment or an alternative.
static char *format_options(const char *options)
{
    g_auto(GStrv) words = NULL;
    g_shell_parse_argv(options, NULL, &words, NULL);
    GString *text = g_string_new(NULL);
    for (char **word = words; word && *word; word++) {
        g_strdelimit(*word, "\r\n", ' ');
        g_autofree char *quoted =
            strpbrk(*word, " \t|;#'\"\\") ? g_shell_quote(*word) : g_strdup(*word);
        g_string_append_printf(text, "%s%s", text->len ? " " : "", quoted);
    }
    return g_string_free(text, FALSE);
}

static void set_unless_empty(LaunchSpec *spec, const char *key, const char *value)
{
    if (*value)
        spec_set(spec, key, "%s", value);
}

// NULL if this size has been seen, or enough others have.
static Snapshot *snapshot_new(const Kernel *kernel, const Enqueue *call)
{
    g_autofree char *global = format_sizes(call->global, call->dimensions);
    g_autofree char *local = format_sizes(call->local, call->dimensions);
    g_autofree char *offset = format_sizes(call->offset, call->dimensions);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    Recorded *entry = find_recorded(kernel);
    // A profile's entry serves sizes up to a factor of two away.
    g_autofree char *size =
        settings.is_tuning
            ? g_strdup_printf("%u",
                              g_bit_storage(sizes_product(call->global, call->dimensions) - 1))
            : g_strdup(global);
    if (entry->tried == SIZES_PER_KERNEL ||
        !first_time("size %s %s %s/%s", kernel->build->id, kernel->name, size, local))
        return NULL;

    g_autofree char *section = g_strdup_printf("launch-%u", ++entry->tried);
    g_autofree char *options = format_options(kernel->build->options ? kernel->build->options : "");
    Snapshot *snapshot = g_new0(Snapshot, 1);
    snapshot->kernel = kernel;
    snapshot->call = call;
    snapshot->room = settings.capture_limit - MIN(bytes_written, settings.capture_limit);
    snapshot->files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    snapshot->spec = spec_new(section);
    set_unless_empty(snapshot->spec, "kernel", kernel->name);
    set_unless_empty(snapshot->spec, "kernel.options", options);
    set_unless_empty(snapshot->spec, "global", global);
    set_unless_empty(snapshot->spec, "local", local);
    set_unless_empty(snapshot->spec, "global.offset", offset);
    return snapshot;
}

static void report_loss(const Kernel *kernel, const char *reason)
{
    if (first_time("loss %s %s", kernel->name, reason))
        say(SEVERITY_WARNING, "a launch of '%s' was not captured: %s", kernel->name, reason);
}

Snapshot *snapshot_take(const Kernel *kernel, const Enqueue *call)
{
    if (!call->global || call->dimensions < 1 || call->dimensions > 3)
        return NULL;
    if (host_holds_back_commands()) {
        report_loss(kernel, "it may be waiting for a user event");
        return NULL;
    }
    Snapshot *snapshot = snapshot_new(kernel, call);
    if (!snapshot)
        return NULL;
    const char *obstacle =
        kernel->build->whole ? describe_arguments(snapshot) : "its program was linked from several";
    if (!obstacle)
        return snapshot;
    report_loss(kernel, obstacle);
    snapshot_finish(snapshot, false);
    return NULL;
}

static bool write_file(const char *stem, const char *suffix, const char *bytes, size_t length,
                       GError **error)
{
    g_autofree char *path = g_strconcat(settings.capture, "/", stem, suffix, NULL);
    return g_file_set_contents(path, bytes, (gssize)length, error);
}

// The launch file comes last, so that it never names a file that is missing.
static bool write_snapshot(const Snapshot *snapshot, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    GHashTableIter files;
    void *name = NULL;
    void *contents = NULL;
    g_hash_table_iter_init(&files, snapshot->files);
    while (g_hash_table_iter_next(&files, &name, &contents)) {
        size_t size = g_bytes_get_size(contents);
        if (!first_time("file %s", (char *)name))
            continue;
        if (!write_file(name, "", g_bytes_get_data(contents, NULL), size, error))
            return false;
        bytes_written += size;
    }
    g_autofree char *stem = file_stem(snapshot->kernel);
    g_autofree char *section = spec_format(snapshot->spec);
    GString *sections = find_recorded(snapshot->kernel)->sections;
    g_string_append_printf(sections, "%s%s", sections->len ? "\n" : "", section);
    const char *source = snapshot->kernel->build->whole;
    char device[NAME_SIZE] = "";
    next.clGetDeviceInfo(queue_device(snapshot->call->queue), CL_DEVICE_NAME, sizeof device, device,
                         NULL);
    g_strstrip(device);
    if (settings.is_tuning &&
        !write_file(stem, CAPTURED_DEVICE_SUFFIX, device, strlen(device), error))
        return false;
    return write_file(stem, ".cl", source, strlen(source), error) &&
           write_file(stem, ".launch", sections->str, sections->len, error);
}

void snapshot_finish(Snapshot *snapshot, bool accepted)
{
    g_autoptr(GError) error = NULL;
    if (accepted && write_snapshot(snapshot, &error))
        record_event(EVENT_LAUNCH_CAPTURED);
    else if (error)
        report_loss(snapshot->kernel, error->message);
    spec_free(snapshot->spec);
    g_hash_table_unref(snapshot->files);
    g_free(snapshot);
}
