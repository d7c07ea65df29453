#include "tool/layer/devices.h"

enum { VENDOR_AMD = 0x1002, VENDOR_NVIDIA = 0x10de }; // as PCI numbers them

bool platform_name_starts(cl_device_id device, const char *prefix)
{
    cl_platform_id platform = NULL;
    char name[256] = "";
    next.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
    next.clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL);
    return g_str_has_prefix(name, prefix);
}

DeviceKind device_kind(cl_device_id device)
{
    cl_device_type type = 0;
    cl_uint vendor = 0;
    next.clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    next.clGetDeviceInfo(device, CL_DEVICE_VENDOR_ID, sizeof vendor, &vendor, NULL);
    if (type & CL_DEVICE_TYPE_CPU)
        return DEVICE_CPU;
    if (!(type & CL_DEVICE_TYPE_GPU) || (vendor != VENDOR_AMD && vendor != VENDOR_NVIDIA))
        return DEVICE_UNKNOWN;
    return platform_name_starts(device, "NVIDIA") || platform_name_starts(device, "AMD")
               ? DEVICE_GPU_WITH_MACRO
               : DEVICE_GPU_WITHOUT_MACRO;
}

cl_device_id queue_device(cl_command_queue queue)
{
    cl_device_id device = NULL;
    next.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
    return device;
}

cl_device_id *program_devices(cl_program program, cl_uint *count)
{
    *count = 0;
    next.clGetProgramInfo(program, CL_PROGRAM_NUM_DEVICES, sizeof *count, count, NULL);
    cl_device_id *devices = g_new0(cl_device_id, *count);
    next.clGetProgramInfo(program, CL_PROGRAM_DEVICES, *count * sizeof *devices, devices, NULL);
    return devices;
}
