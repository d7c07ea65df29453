// The two ways into a process: a loader that knows layers, or preload.c.
#include "tool/layer/timing.h"

#include <string.h>

static GMutex lock;
static cl_icd_dispatch dispatch;
static bool is_started;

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
    settings.include_options = setting(ENV_INCLUDE_OPTIONS);
    settings.version = setting(ENV_VERSION);
    settings.events = setting(ENV_EVENTS);
    settings.cache = setting(ENV_CACHE);
    settings.build_options = setting(ENV_BUILD_OPTIONS);
    settings.trace = g_getenv(ENV_TRACE) != NULL;
    settings.explains = g_strv_contains((const char *const *)settings.rewriter, "--explain");
    for (PassId pass = 0; pass < PASS_COUNT; pass++)
        if (g_strv_contains((const char *const *)settings.rewriter, pass_name(pass)))
            settings.passes |= PASS_BIT(pass);
    settings.profiles = setting(ENV_PROFILES);
    settings.notes_profiles = g_getenv(ENV_NOTE_PROFILES) != NULL;
    settings.is_tuning = g_getenv(ENV_TUNING) != NULL;
    settings.tallies = g_strdup(g_getenv(ENV_TALLIES));
    settings.capture = g_strdup(g_getenv(ENV_CAPTURE));
    settings.capture_limit = g_ascii_strtoull(limit, NULL, 10) << 20;
    return true;
}

// A loader's table may be shorter or longer than our headers'. A second loader is refused, since
// there is one `next`.
static bool start(const cl_icd_dispatch *target, size_t size)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (is_started || !read_settings())
        return false;
    memcpy(&next, target, size);
    dispatch = next;
#define TAKE_OVER(handler, result, name, parameters, arguments) dispatch.name = handler;
    LAYER_CALLS(TAKE_OVER)
    is_started = true;
    record_event(EVENT_LAYER_LOADED);
    return true;
}

EXPORTED LayerAttach clrewrite_attach;

const cl_icd_dispatch *clrewrite_attach(const cl_icd_dispatch *loader)
{
    if (start(loader, sizeof *loader))
        return &dispatch;
    // Only the loader leads through the user's own layers. But it may not be the one that has ours.
    const char *layers = g_getenv("OPENCL_LAYERS");
    return is_started && !(layers && strchr(layers, ':')) ? &dispatch : loader;
}

EXPORTED cl_int CL_API_CALL clGetLayerInfo(cl_layer_info param_name, size_t param_value_size,
                                           void *param_value, size_t *param_value_size_ret)
{
    static const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    static const char name[] = "clrewrite";
    if (param_name == CL_LAYER_NAME)
        return give_info(name, sizeof name, param_value_size, param_value, param_value_size_ret);
    if (param_name != CL_LAYER_API_VERSION)
        return CL_INVALID_VALUE;
    return give_info(&version, sizeof version, param_value_size, param_value, param_value_size_ret);
}

EXPORTED cl_int CL_API_CALL clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                                        cl_uint *num_entries_ret,
                                        const cl_icd_dispatch **layer_dispatch_ret)
{
    cl_uint entries = MIN(num_entries, sizeof dispatch / sizeof(void *));
    if (!start(target_dispatch, entries * sizeof(void *)))
        return CL_INVALID_VALUE;
    *layer_dispatch_ret = &dispatch;
    *num_entries_ret = entries;
    return CL_SUCCESS;
}

// Newer loaders demand these two, which older headers do not declare.
EXPORTED cl_int CL_API_CALL clInitLayerWithProperties(cl_uint num_entries,
                                                      const cl_icd_dispatch *target_dispatch,
                                                      cl_uint *num_entries_ret,
                                                      const cl_icd_dispatch **layer_dispatch_ret,
                                                      const cl_properties *properties);
EXPORTED cl_int CL_API_CALL clDeinitLayer(void);

cl_int CL_API_CALL clInitLayerWithProperties(cl_uint num_entries,
                                             const cl_icd_dispatch *target_dispatch,
                                             cl_uint *num_entries_ret,
                                             const cl_icd_dispatch **layer_dispatch_ret,
                                             const cl_properties *properties G_GNUC_UNUSED)
{
    return clInitLayer(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret);
}

// The host may open the loader again, which then starts the layer again.
cl_int CL_API_CALL clDeinitLayer(void)
{
    collect_all_times();
    is_started = false;
    return CL_SUCCESS;
}
