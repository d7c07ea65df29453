// Lists the devices of every OpenCL platform, and opens one.
#include "runtime/worker/worker.h"

#include <string.h>

enum { PLATFORM_LIMIT = 32, DEVICES_PER_PLATFORM = 64, DIMENSION_LIMIT = 16 };

#define QUERY(device, key, field) clGetDeviceInfo(device, key, sizeof(field), &(field), NULL)

// Of cl_device_id, in the order that numbers them.
static GPtrArray *find_devices(void)
{
    GPtrArray *found = g_ptr_array_new();
    cl_platform_id platforms[PLATFORM_LIMIT];
    cl_uint platform_count = 0;
    if (clGetPlatformIDs(PLATFORM_LIMIT, platforms, &platform_count) != CL_SUCCESS)
        return found;
    for (cl_uint p = 0; p < MIN(platform_count, PLATFORM_LIMIT); p++) {
        cl_device_id devices[DEVICES_PER_PLATFORM];
        cl_uint count = 0;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, DEVICES_PER_PLATFORM, devices, &count))
            continue;
        for (cl_uint d = 0; d < MIN(count, DEVICES_PER_PLATFORM); d++)
            g_ptr_array_add(found, devices[d]);
    }
    return found;
}

static char *query_text(cl_device_id device, cl_device_info key)
{
    size_t size = 0;
    clGetDeviceInfo(device, key, 0, NULL, &size);
    char *text = g_malloc0(size + 1);
    clGetDeviceInfo(device, key, size, text, NULL);
    return g_strstrip(text);
}

static void query_name(cl_device_id device, cl_device_info key, char name[NAME_SIZE])
{
    g_autofree char *text = query_text(device, key);
    g_strlcpy(name, text, NAME_SIZE);
}

static bool query_flag(cl_device_id device, cl_device_info key)
{
    cl_bool flag = CL_FALSE;
    QUERY(device, key, flag);
    return flag;
}

static DeviceKind kind_of(cl_device_id device, const char *platform)
{
    cl_device_type type = 0;
    QUERY(device, CL_DEVICE_TYPE, type);
    if (strcmp(platform, "Oclgrind") == 0) // it claims every type
        return DEVICE_SIMULATOR;
    if (type & CL_DEVICE_TYPE_GPU)
        return DEVICE_GPU;
    return type & CL_DEVICE_TYPE_CPU ? DEVICE_CPU : DEVICE_ACCELERATOR;
}

static void describe_device(cl_device_id device, DeviceInfo *info)
{
    cl_platform_id platform = NULL;
    clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), (void *)&platform, NULL);
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, NAME_SIZE - 1, info->platform, NULL);
    query_name(device, CL_DEVICE_NAME, info->name);
    query_name(device, CL_DEVICE_OPENCL_C_VERSION, info->version);
    query_name(device, CL_DRIVER_VERSION, info->driver);
    info->kind = kind_of(device, info->platform);
    QUERY(device, CL_DEVICE_MAX_COMPUTE_UNITS, info->compute_units);
    QUERY(device, CL_DEVICE_LOCAL_MEM_SIZE, info->local_bytes);
    QUERY(device, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, info->constant_bytes);
    QUERY(device, CL_DEVICE_GLOBAL_MEM_SIZE, info->global_bytes);
    QUERY(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, info->largest_buffer);
    QUERY(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, info->largest_group);
    size_t sizes[DIMENSION_LIMIT] = {0};
    QUERY(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizes);
    memcpy(info->largest_sizes, sizes, sizeof info->largest_sizes);
    info->little_endian = query_flag(device, CL_DEVICE_ENDIAN_LITTLE);
    info->images = query_flag(device, CL_DEVICE_IMAGE_SUPPORT);

    g_autofree char *extensions = query_text(device, CL_DEVICE_EXTENSIONS);
    // Byte stores are an extension in OpenCL 1.0 only.
    g_autofree char *opencl = query_text(device, CL_DEVICE_VERSION);
    info->byte_stores = strstr(extensions, "cl_khr_byte_addressable_store") ||
                        !g_str_has_prefix(opencl, "OpenCL 1.0");
    info->doubles = strstr(extensions, "cl_khr_fp64") != NULL;
    info->halves = strstr(extensions, "cl_khr_fp16") != NULL;
    info->nvidia_options = strstr(extensions, "cl_nv_compiler_options") != NULL;
}

bool serve_devices(Worker *worker, const Message *request, Message *reply, GError **error)
{
    (void)worker, (void)request;
    g_autoptr(GPtrArray) devices = find_devices();
    g_autofree DeviceInfo *infos = g_new0(DeviceInfo, devices->len);
    for (unsigned i = 0; i < devices->len; i++)
        describe_device(g_ptr_array_index(devices, i), &infos[i]);
    message_add(reply, infos, devices->len * sizeof *infos);
    return devices->len > 0 ||
           FAIL(error, RUNTIME_ERROR_NO_DEVICE,
                "there is no OpenCL device; install a driver, such as pocl-opencl-icd for the CPU");
}

bool serve_open(Worker *worker, const Message *request, Message *reply, GError **error)
{
    (void)reply;
    g_autoptr(GPtrArray) devices = find_devices();
    unsigned index = MESSAGE_PART(unsigned, request, 0);
    if (index >= devices->len)
        return FAIL(error, RUNTIME_ERROR_NO_DEVICE, "device %u has gone", index);
    worker->device = g_ptr_array_index(devices, index);
    describe_device(worker->device, &worker->info);
    cl_int status = CL_SUCCESS;
    worker->context = clCreateContext(NULL, 1, &worker->device, NULL, NULL, &status);
    if (status == CL_SUCCESS)
        worker->queue = clCreateCommandQueue(worker->context, worker->device,
                                             CL_QUEUE_PROFILING_ENABLE, &status);
    return succeeded(status, "open the device", error);
}
