// Gives each kernel's twin the same arguments, and launches it in the kernel's place.
#include "tool/layer/kernels.h"

#include "tool/layer/capture.h"
#include "tool/messages.h"

#include <stdio.h>

static void argument_clear(void *data)
{
    g_clear_pointer(&((GivenArgument *)data)->value, g_free);
}

static void kernel_free(void *data)
{
    Kernel *kernel = data;
    g_clear_pointer(&kernel->twin, next.clReleaseKernel);
    g_clear_pointer(&kernel->arguments, g_array_unref);
    build_release(kernel->build);
    let_go(kernel->program);
    g_free(kernel->name);
    g_free(kernel);
}

static void abandon_twin(Kernel *kernel, const char *reason)
{
    if (g_atomic_int_compare_and_exchange(&kernel->twin_failed, false, true) &&
        kernel->build->is_rewritten && first_time("abandon %s %s", kernel->build->id, kernel->name))
        say(SEVERITY_WARNING, "the kernel '%s' runs as it was: its rewrite %s", kernel->name,
            reason);
}

// `model` is the kernel that `handle` is a clone of, or NULL.
static void track_kernel(cl_kernel handle, cl_program program, const Kernel *model)
{
    Build *build = program_build(program);
    if (!build)
        return;
    Kernel *kernel = g_new0(Kernel, 1);
    size_t size = 0;
    next.clGetKernelInfo(handle, CL_KERNEL_FUNCTION_NAME, 0, NULL, &size);
    kernel->name = g_malloc0(size + 1);
    next.clGetKernelInfo(handle, CL_KERNEL_FUNCTION_NAME, size, kernel->name, NULL);
    kernel->build = g_atomic_rc_box_acquire(build);
    // The host can get the program back from its kernel, after releasing it.
    kernel->program = program;
    hold(program);

    if (model && model->twin && !model->twin_failed)
        kernel->twin = next.clCloneKernel(model->twin, NULL);
    else if (!model && build->twin)
        kernel->twin = next.clCreateKernel(build->twin, kernel->name, NULL);
    if (!kernel->twin)
        abandon_twin(kernel, "could not be loaded");
    if (settings.capture) {
        kernel->arguments = g_array_new(FALSE, TRUE, sizeof(GivenArgument));
        g_array_set_clear_func(kernel->arguments, argument_clear);
    }
    track(handle, kernel, kernel_free);
}

static void remember_argument(Kernel *kernel, cl_uint index, size_t size, const void *value)
{
    if (!kernel->arguments)
        return;
    g_array_set_size(kernel->arguments, MAX(kernel->arguments->len, index + 1));
    GivenArgument *argument = &g_array_index(kernel->arguments, GivenArgument, index);
    argument_clear(argument);
    *argument = (GivenArgument){size, g_memdup2(value, size)};
}

static cl_kernel CL_API_CALL create_kernel(cl_program program, const char *name, cl_int *status)
{
    cl_kernel handle = next.clCreateKernel(program, name, status);
    if (handle)
        track_kernel(handle, program, NULL);
    return handle;
}

static cl_int CL_API_CALL create_all_kernels(cl_program program, cl_uint room, cl_kernel *handles,
                                             cl_uint *count_out)
{
    cl_uint count = 0;
    cl_int status = next.clCreateKernelsInProgram(program, room, handles, &count);
    for (cl_uint i = 0; status == CL_SUCCESS && handles && i < count; i++)
        track_kernel(handles[i], program, NULL);
    if (status == CL_SUCCESS && count_out)
        *count_out = count;
    return status;
}

static cl_kernel CL_API_CALL clone_kernel(cl_kernel original, cl_int *status)
{
    cl_kernel handle = next.clCloneKernel(original, status);
    const Kernel *model = tracked(original);
    if (!handle || !model)
        return handle;
    track_kernel(handle, model->program, model);
    for (cl_uint i = 0; model->arguments && i < model->arguments->len; i++) {
        const GivenArgument *argument = &g_array_index(model->arguments, GivenArgument, i);
        remember_argument(tracked(handle), i, argument->size, argument->value);
    }
    return handle;
}

static cl_int CL_API_CALL set_argument(cl_kernel handle, cl_uint index, size_t size,
                                       const void *value)
{
    cl_int status = next.clSetKernelArg(handle, index, size, value);
    Kernel *kernel = status == CL_SUCCESS ? tracked(handle) : NULL;
    if (kernel && kernel->twin) {
        remember_argument(kernel, index, size, value);
        if (next.clSetKernelArg(kernel->twin, index, size, value) != CL_SUCCESS)
            abandon_twin(kernel, "refused an argument");
    }
    return status;
}

static cl_int CL_API_CALL set_svm_argument(cl_kernel handle, cl_uint index, const void *pointer)
{
    cl_int status = next.clSetKernelArgSVMPointer(handle, index, pointer);
    Kernel *kernel = status == CL_SUCCESS ? tracked(handle) : NULL;
    if (kernel && kernel->twin) {
        remember_argument(kernel, index, 0, NULL);
        if (next.clSetKernelArgSVMPointer(kernel->twin, index, pointer) != CL_SUCCESS)
            abandon_twin(kernel, "refused a pointer");
    }
    return status;
}

static cl_int CL_API_CALL set_exec_info(cl_kernel handle, cl_kernel_exec_info name, size_t size,
                                        const void *value)
{
    cl_int status = next.clSetKernelExecInfo(handle, name, size, value);
    Kernel *kernel = status == CL_SUCCESS ? tracked(handle) : NULL;
    if (kernel && kernel->twin &&
        next.clSetKernelExecInfo(kernel->twin, name, size, value) != CL_SUCCESS)
        abandon_twin(kernel, "refused a setting");
    return status;
}

static cl_int enqueue(cl_kernel handle, const Enqueue *call)
{
    return next.clEnqueueNDRangeKernel(call->queue, handle, call->dimensions, call->offset,
                                       call->global, call->local, call->wait_count, call->waits,
                                       call->event);
}

static void count_run(Kernel *kernel, cl_command_queue queue, bool rewritten)
{
    if (!g_atomic_int_compare_and_exchange(&kernel->has_run, false, true) ||
        !first_time("run %s %s", kernel->build->id, kernel->name))
        return;
    record_event(EVENT_KERNEL_RAN);
    if (!rewritten)
        return;
    record_event(EVENT_KERNEL_RAN_REWRITTEN);
    cl_device_id device = NULL;
    cl_device_type type = 0;
    next.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
    next.clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    if (type & CL_DEVICE_TYPE_CPU)
        record_event(EVENT_KERNEL_RAN_REWRITTEN_ON_CPU);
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

static cl_int CL_API_CALL launch(cl_command_queue queue, cl_kernel handle, cl_uint dimensions,
                                 const size_t *offset, const size_t *global, const size_t *local,
                                 cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    Enqueue call = {queue, dimensions, offset, global, local, wait_count, waits, event};
    Kernel *kernel = tracked(handle);
    if (!kernel)
        return enqueue(handle, &call);

    Snapshot *snapshot = settings.capture ? snapshot_take(kernel, &call) : NULL;
    bool try_twin = kernel->build->is_rewritten && !g_atomic_int_get(&kernel->twin_failed);
    bool twin_ran = try_twin && enqueue_twin(kernel, &call) == CL_SUCCESS;
    cl_int status = twin_ran ? CL_SUCCESS : enqueue(handle, &call);
    if (status == CL_SUCCESS) {
        if (try_twin && !twin_ran)
            abandon_twin(kernel, "could not be launched");
        count_run(kernel, queue, twin_ran);
    }
    if (snapshot)
        snapshot_finish(snapshot, status == CL_SUCCESS);
    return status;
}

static cl_int CL_API_CALL launch_task(cl_command_queue queue, cl_kernel handle, cl_uint wait_count,
                                      const cl_event *waits, cl_event *event)
{
    const size_t one = 1;
    return launch(queue, handle, 1, NULL, &one, &one, wait_count, waits, event);
}

static cl_int CL_API_CALL retain_kernel(cl_kernel handle)
{
    hold(handle);
    return next.clRetainKernel(handle);
}

static cl_int CL_API_CALL release_kernel(cl_kernel handle)
{
    let_go(handle);
    return next.clReleaseKernel(handle);
}

void intercept_kernels(cl_icd_dispatch *dispatch)
{
    dispatch->clCreateKernel = create_kernel;
    dispatch->clCreateKernelsInProgram = create_all_kernels;
    dispatch->clCloneKernel = clone_kernel;
    dispatch->clSetKernelArg = set_argument;
    dispatch->clSetKernelArgSVMPointer = set_svm_argument;
    dispatch->clSetKernelExecInfo = set_exec_info;
    dispatch->clEnqueueNDRangeKernel = launch;
    dispatch->clEnqueueTask = launch_task;
    dispatch->clRetainKernel = retain_kernel;
    dispatch->clReleaseKernel = release_kernel;
}
