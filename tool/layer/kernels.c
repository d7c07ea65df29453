// Gives each kernel's twin the same arguments.
#include "tool/layer/kernels.h"

#include "tool/messages.h"

#include <string.h>

static void argument_clear(void *data)
{
    g_clear_pointer(&((GivenArgument *)data)->value, g_free);
}

static void kernel_free(void *data)
{
    Kernel *kernel = data;
    g_clear_pointer(&kernel->twin, next.clReleaseKernel);
    g_array_unref(kernel->arguments);
    build_release(kernel->build);
    let_go(kernel->program);
    g_free(kernel->name);
    g_free(kernel);
}

void abandon_twin(Kernel *kernel, const char *reason)
{
    if (g_atomic_int_compare_and_exchange(&kernel->twin_failed, false, true) &&
        kernel->build->is_rewritten && first_time("abandon %s %s", kernel->build->id, kernel->name))
        say(SEVERITY_WARNING, "the kernel '%s' runs as it was: its rewrite %s", kernel->name,
            reason);
}

// `model` is the kernel that `handle` is a clone of, or NULL.
static void track_kernel(cl_kernel handle, cl_program program, const Kernel *model)
{
    Build *build = model ? model->build : program_build(program);
    Kernel *kernel = g_new0(Kernel, 1);
    size_t size = 0;
    next.clGetKernelInfo(handle, CL_KERNEL_FUNCTION_NAME, 0, NULL, &size);
    kernel->name = g_malloc0(size + 1);
    next.clGetKernelInfo(handle, CL_KERNEL_FUNCTION_NAME, size, kernel->name, NULL);
    build = kernel->build = build ? g_atomic_rc_box_acquire(build) : build_without_source();
    // The host can get the program back from its kernel, after releasing it.
    kernel->program = program;
    kernel->has_exec_info = model && model->has_exec_info;
    hold(program);

    if (model && model->twin && !model->twin_failed)
        kernel->twin = next.clCloneKernel(model->twin, NULL);
    else if (!model && build->twin)
        kernel->twin = next.clCreateKernel(build->twin, kernel->name, NULL);
    if (!kernel->twin)
        abandon_twin(kernel, "could not be loaded");
    kernel->is_changed = kernel->twin && build_changes_kernel(build, kernel->name);
    kernel->arguments = g_array_new(FALSE, TRUE, sizeof(GivenArgument));
    g_array_set_clear_func(kernel->arguments, argument_clear);
    track(handle, kernel, kernel_free);
}

static void remember_argument(Kernel *kernel, cl_uint index, size_t size, const void *value)
{
    if (index >= kernel->arguments->len)
        g_array_set_size(kernel->arguments, index + 1);
    GivenArgument *argument = &g_array_index(kernel->arguments, GivenArgument, index);
    if (value && argument->value && argument->size == size) {
        memcpy(argument->value, value, size);
        return;
    }
    argument_clear(argument);
    *argument = (GivenArgument){size, g_memdup2(value, size)};
}

cl_kernel CL_API_CALL create_kernel(cl_program program, const char *name, cl_int *status)
{
    cl_kernel handle = next.clCreateKernel(program, name, status);
    if (handle)
        track_kernel(handle, program, NULL);
    return handle;
}

cl_int CL_API_CALL create_all_kernels(cl_program program, cl_uint room, cl_kernel *handles,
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

cl_kernel CL_API_CALL clone_kernel(cl_kernel original, cl_int *status)
{
    cl_kernel handle = next.clCloneKernel(original, status);
    const Kernel *model = tracked(original);
    if (!handle || !model)
        return handle;
    track_kernel(handle, model->program, model);
    for (cl_uint i = 0; i < model->arguments->len; i++) {
        const GivenArgument *argument = &g_array_index(model->arguments, GivenArgument, i);
        remember_argument(tracked(handle), i, argument->size, argument->value);
    }
    return handle;
}

cl_int CL_API_CALL set_argument(cl_kernel handle, cl_uint index, size_t size, const void *value)
{
    cl_int status = next.clSetKernelArg(handle, index, size, value);
    Kernel *kernel = status == CL_SUCCESS ? tracked(handle) : NULL;
    if (!kernel)
        return status;
    remember_argument(kernel, index, size, value);
    if (kernel->twin && next.clSetKernelArg(kernel->twin, index, size, value) != CL_SUCCESS)
        abandon_twin(kernel, "refused an argument");
    return status;
}

cl_int set_pointer_argument(PointerSetter set, cl_kernel handle, cl_uint index, const void *pointer)
{
    cl_int status = set(handle, index, pointer);
    Kernel *kernel = status == CL_SUCCESS ? tracked(handle) : NULL;
    if (!kernel)
        return status;
    remember_argument(kernel, index, 0, NULL);
    if (kernel->twin && set(kernel->twin, index, pointer) != CL_SUCCESS)
        abandon_twin(kernel, "refused a pointer");
    return status;
}

cl_int CL_API_CALL set_svm_argument(cl_kernel handle, cl_uint index, const void *pointer)
{
    return set_pointer_argument(next.clSetKernelArgSVMPointer, handle, index, pointer);
}

cl_int CL_API_CALL set_exec_info(cl_kernel handle, cl_kernel_exec_info name, size_t size,
                                 const void *value)
{
    cl_int status = next.clSetKernelExecInfo(handle, name, size, value);
    Kernel *kernel = status == CL_SUCCESS ? tracked(handle) : NULL;
    if (kernel)
        kernel->has_exec_info = true;
    if (kernel && kernel->twin &&
        next.clSetKernelExecInfo(kernel->twin, name, size, value) != CL_SUCCESS)
        abandon_twin(kernel, "refused a setting");
    return status;
}

cl_int CL_API_CALL retain_kernel(cl_kernel handle)
{
    hold(handle);
    return next.clRetainKernel(handle);
}

cl_int CL_API_CALL release_kernel(cl_kernel handle)
{
    let_go(handle);
    return next.clReleaseKernel(handle);
}
