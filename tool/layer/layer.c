#include "tool/layer/layer.h"

#include "tool/layer/capture.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

cl_icd_dispatch next;
Settings settings;

typedef struct {
    unsigned holds;
    void *record;
    GDestroyNotify destroy;
} Tracked;

static GMutex lock;
static GHashTable *objects; // of Tracked, by handle
static GHashTable *seen;

void record_event(SessionEvent event)
{
    int file = open(settings.events, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (file < 0)
        return; // this process has outlived exec, so nobody is counting
    G_GNUC_UNUSED ssize_t written = write(file, &(char){(char)event}, 1);
    close(file);
}

bool first_time(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_mutex_lock(&lock);
    bool is_new = g_hash_table_add(seen, text);
    g_mutex_unlock(&lock);
    return is_new;
}

void track(void *object, void *record, GDestroyNotify destroy)
{
    g_mutex_lock(&lock);
    g_hash_table_insert(objects, object,
                        g_memdup2(&(Tracked){1, record, destroy}, sizeof(Tracked)));
    g_mutex_unlock(&lock);
}

static void *change_holds(void *object, int change)
{
    g_mutex_lock(&lock);
    Tracked *entry = g_hash_table_lookup(objects, object);
    Tracked copy = {0};
    if (entry) {
        entry->holds += change;
        copy = *entry;
        if (copy.holds == 0)
            g_hash_table_remove(objects, object);
    }
    g_mutex_unlock(&lock);
    // Outside the lock, because one record may let go of another.
    if (copy.record && copy.holds == 0)
        copy.destroy(g_steal_pointer(&copy.record));
    return copy.record;
}

void *tracked(void *object)
{
    return change_holds(object, 0);
}

void hold(void *object)
{
    change_holds(object, 1);
}

void let_go(void *object)
{
    change_holds(object, -1);
}

static char *setting(const char *name)
{
    const char *value = g_getenv(name);
    return g_strdup(value ? value : "");
}

static bool read_settings(void)
{
    const char *rewriter = g_getenv(ENV_REWRITER);
    if (!rewriter || !g_shell_parse_argv(rewriter, NULL, &settings.rewriter, NULL))
        return false;
    g_autofree char *limit = setting(ENV_CAPTURE_LIMIT);
    settings.events = setting(ENV_EVENTS);
    settings.cache = setting(ENV_CACHE);
    settings.build_options = setting(ENV_BUILD_OPTIONS);
    settings.trace = g_getenv(ENV_TRACE) != NULL;
    settings.capture = g_strdup(g_getenv(ENV_CAPTURE));
    settings.capture_limit = g_ascii_strtoull(limit, NULL, 10) << 20;
    return true;
}

EXPORTED cl_int CL_API_CALL clGetLayerInfo(cl_layer_info param_name, size_t param_value_size,
                                           void *param_value, size_t *param_value_size_ret)
{
    cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param_name != CL_LAYER_API_VERSION || (param_value && param_value_size < sizeof version))
        return CL_INVALID_VALUE;
    if (param_value)
        memcpy(param_value, &version, sizeof version);
    if (param_value_size_ret)
        *param_value_size_ret = sizeof version;
    return CL_SUCCESS;
}

EXPORTED cl_int CL_API_CALL clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                                        cl_uint *num_entries_ret,
                                        const cl_icd_dispatch **layer_dispatch_ret)
{
    static cl_icd_dispatch dispatch;
    const cl_uint entries = sizeof dispatch / sizeof(void *);
    // Loaded a second time, the layer would end up calling itself.
    if (objects || num_entries < entries || !read_settings())
        return CL_INVALID_VALUE;

    objects = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    dispatch = next = *target_dispatch;
    intercept_programs(&dispatch);
    intercept_kernels(&dispatch);
    if (settings.capture || settings.trace)
        intercept_user_events(&dispatch);
    *layer_dispatch_ret = &dispatch;
    *num_entries_ret = entries;
    record_event(EVENT_LAYER_LOADED);
    return CL_SUCCESS;
}
