// A layer that makes the driver under it look like others: it adds every extension function that
// sets a pointer argument, and with GPU_VENDOR in the environment, is that vendor's GPU.
//
// With LAYER_ABOVE, it is also a newer loader with a shorter table: it starts that layer itself.
#define CL_TARGET_OPENCL_VERSION 300

#include <CL/cl_layer.h>
#include <dlfcn.h>
#include <glib.h>

#define EXPORTED __attribute__((visibility("default")))

static cl_icd_dispatch next;

static void *CL_API_CALL find_extension(cl_platform_id platform, const char *name)
{
    if (g_str_has_prefix(name, "clSetKernelArg"))
        return G_GNUC_EXTENSION(void *) next.clSetKernelArgSVMPointer;
    return next.clGetExtensionFunctionAddressForPlatform(platform, name);
}

static cl_int CL_API_CALL get_device_info(cl_device_id device, cl_device_info name, size_t room,
                                          void *value, size_t *size)
{
    cl_int status = next.clGetDeviceInfo(device, name, room, value, size);
    const char *vendor = g_getenv("GPU_VENDOR");
    if (vendor && value && name == CL_DEVICE_TYPE)
        *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
    if (vendor && value && name == CL_DEVICE_VENDOR_ID)
        *(cl_uint *)value = (cl_uint)g_ascii_strtoull(vendor, NULL, 0);
    return status;
}

EXPORTED cl_int CL_API_CALL clGetLayerInfo(cl_layer_info param_name, size_t param_value_size,
                                           void *param_value, size_t *param_value_size_ret)
{
    if (param_name != CL_LAYER_API_VERSION || param_value_size < sizeof(cl_layer_api_version))
        return CL_INVALID_VALUE;
    *(cl_layer_api_version *)param_value = CL_LAYER_API_VERSION_100;
    if (param_value_size_ret)
        *param_value_size_ret = sizeof(cl_layer_api_version);
    return CL_SUCCESS;
}

EXPORTED cl_int CL_API_CALL clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                                        cl_uint *num_entries_ret,
                                        const cl_icd_dispatch **layer_dispatch_ret)
{
    typedef cl_int Start(cl_uint, const cl_icd_dispatch *, cl_uint *, const cl_icd_dispatch **,
                         const cl_properties *);
    static cl_icd_dispatch dispatch;
    cl_uint entries = MIN(num_entries, sizeof dispatch / sizeof(void *)) - 1;
    memcpy(&next, target_dispatch, entries * sizeof(void *));
    dispatch = next;
    dispatch.clGetExtensionFunctionAddressForPlatform = find_extension;
    dispatch.clGetDeviceInfo = get_device_info;
    *layer_dispatch_ret = &dispatch;
    *num_entries_ret = entries;
    if (!g_getenv("LAYER_ABOVE"))
        return CL_SUCCESS;
    void *above = dlopen(g_getenv("LAYER_ABOVE"), RTLD_LAZY);
    Start *start = G_GNUC_EXTENSION(Start *) dlsym(above, "clInitLayerWithProperties");
    g_assert_cmpint(start(entries, &dispatch, num_entries_ret, layer_dispatch_ret, NULL), ==, 0);
    g_assert_cmpuint(*num_entries_ret, ==, entries);
    return CL_SUCCESS;
}
