// Launches a kernel's twin in its place, or the kernel itself if the twin cannot run.
#include "tool/layer/launches.h"

#include "tool/layer/capture.h"
#include "tool/layer/devices.h"
#include "tool/layer/reshaping.h"
#include "tool/layer/timing.h"

#include <stdio.h>

static cl_int enqueue(cl_kernel handle, const Enqueue *call)
{
    if (call->is_task)
        return next.clEnqueueTask(call->queue, handle, call->wait_count, call->waits, call->event);
    return next.clEnqueueNDRangeKernel(call->queue, handle, call->dimensions, call->offset,
                                       call->global, call->local, call->wait_count, call->waits,
                                       call->event);
}

static cl_int enqueue_twin(const Kernel *kernel, const Enqueue *call)
{
    if (!settings.trace)
        return enqueue(kernel->twin, call);
    printf(LAUNCH_TRACE_PREFIX "%.8s %s\n", kernel->build->id, kernel->name);
    fflush(stdout);
    cl_int status = enqueue(kernel->twin, call);
    if (!host_holds_back_commands())
        next.clFinish(call->queue);
    return status;
}

static bool can_run_twin(Kernel *kernel)
{
    return kernel->build->is_rewritten && !g_atomic_int_get(&kernel->twin_failed) &&
           !kernels_may_change_unseen();
}

static cl_int enqueue_either(cl_kernel handle, Kernel *kernel, const Enqueue *call, bool *twin_ran)
{
    bool try_twin = can_run_twin(kernel);
    *twin_ran = try_twin && enqueue_twin(kernel, call) == CL_SUCCESS;
    if (*twin_ran)
        return CL_SUCCESS;
    cl_int status = enqueue(handle, call);
    if (try_twin && status == CL_SUCCESS)
        abandon_twin(kernel, "could not be launched");
    return status;
}

static void count_run(Kernel *kernel, cl_command_queue queue, bool twin_ran)
{
    if (!build_has_source(kernel->build) ||
        !g_atomic_int_compare_and_exchange(&kernel->has_run, false, true) ||
        !first_time("run %s %s", kernel->build->id, kernel->name))
        return;
    record_event(EVENT_KERNEL_RAN);
    if (!twin_ran)
        return;
    record_event(EVENT_KERNEL_RAN_REWRITTEN);
    DeviceKind kind = device_kind(queue_device(queue));
    if (kind == DEVICE_CPU)
        record_event(EVENT_KERNEL_RAN_REWRITTEN_ON_CPU);
    else if (kind != DEVICE_GPU_WITH_MACRO && !kernel->build->turns_fast_paths_on)
        record_event(EVENT_KERNEL_RAN_REWRITTEN_ON_UNKNOWN_DEVICE);
}

static cl_int launch(cl_kernel handle, Enqueue call)
{
    Kernel *kernel = tracked(handle);
    if (!kernel)
        return enqueue(handle, &call);

    bool is_captured = settings.capture && build_has_source(kernel->build);
    Snapshot *snapshot = is_captured ? snapshot_take(kernel, &call) : NULL;
    cl_event own_event = NULL;
    if (settings.tallies && !call.event)
        call.event = &own_event;
    bool twin_ran = can_run_twin(kernel);
    // Traced sites are numbered as in the twin.
    bool is_reshaped = !settings.trace &&
                       enqueue_reshaped(handle, twin_ran ? kernel->twin : handle, kernel, &call);
    cl_int status = is_reshaped ? CL_SUCCESS : enqueue_either(handle, kernel, &call, &twin_ran);
    if (status == CL_SUCCESS)
        count_run(kernel, call.queue, twin_ran);
    if (status == CL_SUCCESS && settings.tallies) {
        time_launch(kernel, *call.event, is_reshaped || (twin_ran && kernel->is_changed));
        g_clear_pointer(&own_event, next.clReleaseEvent);
    }
    if (snapshot)
        snapshot_finish(snapshot, status == CL_SUCCESS);
    return status;
}

cl_int CL_API_CALL launch_range(cl_command_queue queue, cl_kernel handle, cl_uint dimensions,
                                const size_t *offset, const size_t *global, const size_t *local,
                                cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    return launch(handle, (Enqueue){queue, dimensions, offset, global, local, wait_count, waits,
                                    event, false});
}

cl_int CL_API_CALL launch_task(cl_command_queue queue, cl_kernel handle, cl_uint wait_count,
                               const cl_event *waits, cl_event *event)
{
    const size_t one = 1;
    return launch(handle, (Enqueue){queue, 1, NULL, &one, &one, wait_count, waits, event, true});
}
