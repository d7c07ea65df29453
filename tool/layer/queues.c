// Turns profiling on in every queue when launches are timed, and hides that from the host.
#include "tool/layer/layer.h"

static GMutex lock;
// For each queue that profiles only for us, the list of properties that the host gave, as GBytes.
// An entry lasts until its handle is given to another queue.
static GHashTable *secretly_profiling;

static cl_command_queue note_queue(cl_command_queue queue, bool is_secret, const void *list,
                                   size_t size)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!secretly_profiling)
        secretly_profiling = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref);
    if (queue && is_secret)
        g_hash_table_replace(secretly_profiling, queue, g_bytes_new(list, size));
    else
        g_hash_table_remove(secretly_profiling, queue);
    return queue;
}

// Borrowed; NULL for a queue that is as the host made it.
static GBytes *given_list(cl_command_queue queue)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    return secretly_profiling ? g_hash_table_lookup(secretly_profiling, queue) : NULL;
}

static bool needs_profiling(cl_command_queue_properties flags)
{
    return settings.tallies && !(flags & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE));
}

cl_command_queue CL_API_CALL create_queue(cl_context context, cl_device_id device,
                                          cl_command_queue_properties flags, cl_int *status)
{
    bool is_secret = needs_profiling(flags);
    flags |= is_secret ? CL_QUEUE_PROFILING_ENABLE : 0;
    return note_queue(next.clCreateCommandQueue(context, device, flags, status), is_secret, NULL,
                      0);
}

cl_command_queue CL_API_CALL create_queue_with_list(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *list, cl_int *status)
{
    size_t length = 0;
    while (list && list[length])
        length += 2;
    g_autofree cl_queue_properties *ours = g_new0(cl_queue_properties, length + 3);
    size_t flags_at = length;
    for (size_t i = 0; i < length; i++) {
        ours[i] = list[i];
        if (i % 2 == 0 && list[i] == CL_QUEUE_PROPERTIES)
            flags_at = i;
    }
    bool is_secret = needs_profiling(ours[flags_at + 1]);
    ours[flags_at] = CL_QUEUE_PROPERTIES;
    ours[flags_at + 1] |= CL_QUEUE_PROFILING_ENABLE;
    cl_command_queue queue =
        next.clCreateCommandQueueWithProperties(context, device, is_secret ? ours : list, status);
    return note_queue(queue, is_secret, list, list ? (length + 1) * sizeof *list : 0);
}

cl_int CL_API_CALL get_queue_info(cl_command_queue queue, cl_command_queue_info name, size_t room,
                                  void *value, size_t *size)
{
    GBytes *list = settings.tallies ? given_list(queue) : NULL;
    if (list && name == CL_QUEUE_PROPERTIES_ARRAY &&
        next.clGetCommandQueueInfo(queue, name, 0, NULL, &(size_t){0}) == CL_SUCCESS)
        return give_info(g_bytes_get_data(list, NULL), g_bytes_get_size(list), room, value, size);
    cl_int status = next.clGetCommandQueueInfo(queue, name, room, value, size);
    if (list && name == CL_QUEUE_PROPERTIES && value && status == CL_SUCCESS)
        *(cl_command_queue_properties *)value &= ~(cl_bitfield)CL_QUEUE_PROFILING_ENABLE;
    return status;
}

cl_int CL_API_CALL get_profiling_info(cl_event event, cl_profiling_info name, size_t room,
                                      void *value, size_t *size)
{
    cl_command_queue queue = NULL;
    if (settings.tallies)
        next.clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof queue, &queue, NULL);
    if (queue && given_list(queue))
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    return next.clGetEventProfilingInfo(event, name, room, value, size);
}
