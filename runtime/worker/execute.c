// Sets a kernel's arguments and runs it.
#include "runtime/worker/worker.h"

#define WRAPPER_NAME "clrewrite_shifted"

static bool needs_wrapper(const Worker *worker)
{
    const Launch *launch = worker->launch;
    for (unsigned i = 0; i < launch->passed_count; i++)
        if (launch->arguments[launch->passed[i]].shift &&
            !worker->bindings[launch->passed[i]].window)
            return true;
    return false;
}

// A kernel that takes one more argument for each buffer, and calls the real one with its pointers
// moved on by that many bytes.
static char *wrapper_source(const Launch *launch)
{
    g_autoptr(GString) parameters = g_string_new(NULL);
    g_autoptr(GString) shifts = g_string_new(NULL);
    g_autoptr(GString) call = g_string_new(NULL);
    for (unsigned i = 0; i < launch->passed_count; i++) {
        const Parameter *parameter = &launch->arguments[launch->passed[i]].parameter;
        const char *space = parameter->kind == PARAMETER_CONSTANT ? "__constant" : "__global";
        g_string_append(parameters, i ? ", " : "");
        g_string_append(call, i ? ", " : "");
        if (parameter_is_buffer(parameter)) {
            g_string_append_printf(parameters, "%s char *clrewrite_%u", space, i);
            g_string_append_printf(shifts, ", ulong clrewrite_shift%u", i);
            g_string_append_printf(call, "(%s void *)(clrewrite_%u + clrewrite_shift%u)", space, i,
                                   i);
            continue;
        }
        if (parameter->kind == PARAMETER_IMAGE && !parameter->is_read_only)
            g_string_append(parameters, "__write_only ");
        g_string_append_printf(
            parameters, "%s clrewrite_%u",
            parameter->kind == PARAMETER_LOCAL ? "__local void *" : parameter->type_name, i);
        g_string_append_printf(call, "clrewrite_%u", i);
    }
    return g_strdup_printf("__kernel void " WRAPPER_NAME "(%s%s) { %s(%s); }\n", parameters->str,
                           shifts->str, launch->kernel, call->str);
}

static cl_kernel wrapper_for(const Worker *worker, BuiltProgram *program, GError **error)
{
    const char *name = worker->launch->kernel;
    gpointer wrapper = NULL;
    if (!g_hash_table_lookup_extended(program->wrappers, name, NULL, &wrapper)) {
        // Calling a kernel that declares __local variables is implementation-defined. This kernel
        // object is new, so no argument adds to its local memory.
        cl_kernel kernel = create_kernel(program->program, name, NULL);
        cl_ulong local_bytes = 0;
        clGetKernelWorkGroupInfo(kernel, worker->device, CL_KERNEL_LOCAL_MEM_SIZE,
                                 sizeof local_bytes, &local_bytes, NULL);
        g_autofree char *source = wrapper_source(worker->launch);
        if (local_bytes == 0 || worker->info.nvidia_options)
            wrapper = build_extra_kernel(worker, program, source, WRAPPER_NAME, NULL);
        g_hash_table_insert(program->wrappers, g_strdup(name), wrapper);
    }
    if (!wrapper)
        g_set_error(error, RUNTIME_ERROR, RUNTIME_ERROR_SKIPPED,
                    "moved pointers need a wrapper, which cannot call this kernel");
    return wrapper;
}

static cl_int set_argument(const Worker *worker, cl_kernel kernel, unsigned index)
{
    unsigned passed = worker->launch->passed[index];
    const Argument *argument = &worker->launch->arguments[passed];
    const Binding *binding = &worker->bindings[passed];
    cl_mem memory = binding->window ? binding->window : worker->bindings[argument->owner].memory;
    switch (argument->parameter.kind) {
    case PARAMETER_VALUE:
        return clSetKernelArg(kernel, index, argument->size,
                              g_bytes_get_data(worker->launch->data[passed], NULL));
    case PARAMETER_LOCAL:
        return clSetKernelArg(kernel, index, argument->size, NULL);
    case PARAMETER_SAMPLER:
        return clSetKernelArg(kernel, index, sizeof(cl_sampler), (const void *)&binding->sampler);
    default:
        return clSetKernelArg(kernel, index, sizeof(cl_mem), (const void *)&memory);
    }
}

static cl_kernel prepare_kernel(const Worker *worker, BuiltProgram *program, GError **error)
{
    const Launch *launch = worker->launch;
    bool wrapped = needs_wrapper(worker);
    cl_kernel kernel = program_kernel(worker, program, launch->kernel, error);
    if (kernel && wrapped)
        kernel = wrapper_for(worker, program, error);
    for (unsigned i = 0, extra = launch->passed_count; kernel && i < launch->passed_count; i++) {
        const Argument *argument = &launch->arguments[launch->passed[i]];
        cl_ulong shift = worker->bindings[launch->passed[i]].window ? 0 : argument->shift;
        cl_int status = set_argument(worker, kernel, i);
        if (status == CL_SUCCESS && wrapped && parameter_is_buffer(&argument->parameter))
            status = clSetKernelArg(kernel, extra++, sizeof shift, &shift);
        g_autofree char *action = g_strdup_printf("pass '%s'", argument->parameter.name);
        if (!succeeded(status, action, error))
            return NULL;
    }
    return kernel;
}

static bool execute(const Worker *worker, cl_kernel kernel, const Grid *grid, double *kernel_ms,
                    GError **error)
{
    cl_event event = NULL;
    if (!succeeded(clEnqueueNDRangeKernel(worker->queue, kernel, grid->dimensions, grid->offset,
                                          grid->global, grid->local[0] ? grid->local : NULL, 0,
                                          NULL, &event),
                   "start the kernel", error))
        return false;
    // On a GPU, this is how a wild access shows.
    if (!succeeded(clWaitForEvents(1, &event), "finish the kernel", error)) {
        (*error)->code = RUNTIME_ERROR_CRASH;
        return false;
    }
    cl_ulong start = 0;
    cl_ulong end = 0;
    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    clReleaseEvent(event);
    *kernel_ms = (double)(end - start) / 1e6;
    return true;
}

static void unpack_call(Launch *launch, const Message *request)
{
    g_free(launch->kernel);
    g_free(launch->passed);
    launch->kernel = g_strdup(message_part(request, 1));
    launch->grid = MESSAGE_PART(Grid, request, 2);
    launch->passed_count = (unsigned)(message_part_size(request, 3) / sizeof *launch->passed);
    launch->passed = g_memdup2(message_part(request, 3), message_part_size(request, 3));
}

bool serve_run(Worker *worker, const Message *request, Message *reply, GError **error)
{
    RunRequest run = MESSAGE_PART(RunRequest, request, 0);
    RunReply result = {0};
    unpack_call(worker->launch, request);
    cl_kernel kernel = prepare_kernel(worker, program_at(worker, run.program), error);
    if (!kernel || (run.mode != RUN_TIME && !restore_memory(worker, error)))
        return false;
    for (unsigned i = 0; i < worker->launch->count; i++)
        worker->bindings[i].changed |= launch_passes_buffer(worker->launch, i);
    if (!execute(worker, kernel, &worker->launch->grid, &result.kernel_ms, error) ||
        (run.mode != RUN_TIME && !collect_memory(worker, &run, &result, error)))
        return false;
    MESSAGE_ADD(reply, result);
    return true;
}

bool ask_kernel(const Worker *worker, cl_kernel kernel, unsigned last, void *answer, size_t size,
                GError **error)
{
    cl_int status = CL_SUCCESS;
    cl_mem buffer = clCreateBuffer(worker->context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, size,
                                   answer, &status);
    if (!succeeded(status, "allocate a buffer", error))
        return false;
    double kernel_ms = 0;
    bool done =
        succeeded(clSetKernelArg(kernel, last, sizeof(cl_mem), (const void *)&buffer),
                  "pass a buffer", error) &&
        execute(worker, kernel, &(Grid){.dimensions = 1, .global = {1}}, &kernel_ms, error) &&
        succeeded(clEnqueueReadBuffer(worker->queue, buffer, CL_TRUE, 0, size, answer, 0, 0, 0),
                  "transfer a buffer", error);
    clReleaseMemObject(buffer);
    return done;
}

bool serve_addresses(Worker *worker, const Message *request, Message *reply, GError **error)
{
    (void)request;
    if (!worker->locator)
        worker->locator = build_extra_kernel(
            worker, NULL,
            "__kernel void locate(__global char *p, __global ulong *at) { *at = (size_t)p; }",
            "locate", error);
    if (!worker->locator)
        return false;
    const Launch *launch = worker->launch;
    g_autofree guint64 *addresses = g_new0(guint64, launch->count);
    for (unsigned i = 0; i < launch->count; i++) {
        if (!worker->bindings[i].memory || !parameter_is_buffer(&launch->arguments[i].parameter))
            continue;
        clSetKernelArg(worker->locator, 0, sizeof(cl_mem),
                       (const void *)&worker->bindings[i].memory);
        if (!ask_kernel(worker, worker->locator, 1, &addresses[i], sizeof addresses[i], error))
            return false;
    }
    message_add(reply, addresses, launch->count * sizeof *addresses);
    return true;
}
