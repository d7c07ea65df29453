#include "runtime/worker/worker.h"

static char *build_log(const Worker *worker, cl_program program)
{
    size_t size = 0;
    clGetProgramBuildInfo(program, worker->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = g_malloc0(size + 1);
    clGetProgramBuildInfo(program, worker->device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return g_strstrip(log);
}

static cl_program build(const Worker *worker, const char *source, const char *options,
                        GError **error)
{
    cl_int status = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(worker->context, 1, &source, NULL, &status);
    if (!succeeded(status, "create a program", error))
        return NULL;
    status = clBuildProgram(program, 1, &worker->device, options, NULL, NULL);
    if (status == CL_SUCCESS)
        return program;
    g_autofree char *log = build_log(worker, program);
    g_autoptr(GError) cause = NULL;
    succeeded(status, "build", &cause);
    g_set_error_literal(error, RUNTIME_ERROR, RUNTIME_ERROR_BUILD, *log ? log : cause->message);
    clReleaseProgram(program);
    return NULL;
}

bool serve_build(Worker *worker, const Message *request, Message *reply, GError **error)
{
    const char *source = message_part(request, 0);
    const char *options = message_part(request, 1);
    cl_program program = build(worker, source, options, error);
    if (!program)
        return false;
    BuiltProgram *built = g_new(BuiltProgram, 1);
    *built = (BuiltProgram){g_strdup(source), g_strdup(options), program,
                            g_hash_table_new(g_str_hash, g_str_equal),
                            g_hash_table_new(g_str_hash, g_str_equal)};
    MESSAGE_ADD(reply, worker->programs->len);
    g_ptr_array_add(worker->programs, built);

    size_t size = 0;
    clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &size);
    g_autofree char *names = g_malloc0(size + 1);
    if (size > 1)
        clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, size, names, NULL);
    message_add_text(reply, names);
    g_autofree char *log = build_log(worker, program);
    message_add_text(reply, log);
    return true;
}

BuiltProgram *program_at(const Worker *worker, unsigned index)
{
    return g_ptr_array_index(worker->programs, index);
}

static cl_kernel create_kernel(cl_program program, const char *name, GError **error)
{
    cl_int status = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(program, name, &status);
    return succeeded(status, "create the kernel", error) ? kernel : NULL;
}

cl_kernel program_kernel(BuiltProgram *program, const char *name, GError **error)
{
    cl_kernel kernel = g_hash_table_lookup(program->kernels, name);
    if (!kernel && (kernel = create_kernel(program->program, name, error)))
        g_hash_table_insert(program->kernels, g_strdup(name), kernel);
    return kernel;
}

cl_kernel build_extra_kernel(const Worker *worker, const BuiltProgram *program,
                             const char *addition, const char *name, GError **error)
{
    g_autofree char *source = g_strconcat(program ? program->source : "", "\n\n", addition, NULL);
    cl_program extended = build(worker, source, program ? program->options : "", error);
    return extended ? create_kernel(extended, name, error) : NULL;
}
