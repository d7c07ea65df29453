// Turns OpenCL's error codes into messages.
#include "runtime/worker/worker.h"

#define NAMED(status) status, #status

static const struct {
    cl_int status;
    const char *name;
} statuses[] = {
    {NAMED(CL_DEVICE_NOT_AVAILABLE)},
    {NAMED(CL_COMPILER_NOT_AVAILABLE)},
    {NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE)},
    {NAMED(CL_OUT_OF_RESOURCES)},
    {NAMED(CL_OUT_OF_HOST_MEMORY)},
    {NAMED(CL_IMAGE_FORMAT_NOT_SUPPORTED)},
    {NAMED(CL_BUILD_PROGRAM_FAILURE)},
    {NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)},
    {NAMED(CL_KERNEL_ARG_INFO_NOT_AVAILABLE)},
    {NAMED(CL_INVALID_VALUE)},
    {NAMED(CL_INVALID_COMMAND_QUEUE)},
    {NAMED(CL_INVALID_MEM_OBJECT)},
    {NAMED(CL_INVALID_IMAGE_SIZE)},
    {NAMED(CL_INVALID_BUILD_OPTIONS)},
    {NAMED(CL_INVALID_KERNEL_NAME)},
    {NAMED(CL_INVALID_ARG_INDEX)},
    {NAMED(CL_INVALID_ARG_VALUE)},
    {NAMED(CL_INVALID_ARG_SIZE)},
    {NAMED(CL_INVALID_KERNEL_ARGS)},
    {NAMED(CL_INVALID_WORK_GROUP_SIZE)},
    {NAMED(CL_INVALID_WORK_ITEM_SIZE)},
    {NAMED(CL_INVALID_GLOBAL_OFFSET)},
    {NAMED(CL_INVALID_OPERATION)},
    {NAMED(CL_INVALID_BUFFER_SIZE)},
    {NAMED(CL_INVALID_GLOBAL_WORK_SIZE)},
};

bool succeeded(cl_int status, const char *action, GError **error)
{
    if (status == CL_SUCCESS)
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(statuses); i++)
        if (statuses[i].status == status)
            return FAIL(error, RUNTIME_ERROR_REFUSED, "cannot %s: %s", action, statuses[i].name);
    return FAIL(error, RUNTIME_ERROR_REFUSED, "cannot %s: OpenCL error %d", action, status);
}
