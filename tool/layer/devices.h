// What the layer knows of a device, and a kernel's source cannot.
#ifndef TOOL_LAYER_DEVICES_H
#define TOOL_LAYER_DEVICES_H

#include "tool/layer/layer.h"

// The GPUs are NVIDIA's and AMD's, for which fast paths are on by default. Only their makers'
// compilers define a macro that says so.
typedef enum {
    DEVICE_CPU,
    DEVICE_GPU_WITH_MACRO,
    DEVICE_GPU_WITHOUT_MACRO,
    DEVICE_UNKNOWN
} DeviceKind;

DeviceKind device_kind(cl_device_id device);
bool platform_name_starts(cl_device_id device, const char *prefix);
cl_device_id queue_device(cl_command_queue queue);
// To be freed with g_free.
cl_device_id *program_devices(cl_program program, cl_uint *count);

#endif
