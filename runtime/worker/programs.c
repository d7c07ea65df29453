// Builds programs with the driver, and keeps them for later requests.
#include "runtime/worker/worker.h"

#include <string.h>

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
    *built = (BuiltProgram){g_strdup(source),
                            g_strdup(options),
                            NULL,
                            program,
                            g_hash_table_new(g_str_hash, g_str_equal),
                            g_hash_table_new(g_str_hash, g_str_equal)};
    MESSAGE_ADD(reply, worker->programs->len);
    g_ptr_array_add(worker->programs, built);

    size_t size = 0;
    clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &size);
    g_autofree char *names = g_malloc0(size + 1);
    if (size > 1)
        clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, size, names, NULL);
    built->names = g_strsplit(names, ";", -1);
    for (char **name = built->names; *name; name++)
        memmove(*name, parameter_name_as_written(*name),
                strlen(parameter_name_as_written(*name)) + 1);
    g_autofree char *written = g_strjoinv(";", built->names);
    message_add_text(reply, written);
    g_autofree char *log = build_log(worker, program);
    message_add_text(reply, log);
    return true;
}

BuiltProgram *program_at(const Worker *worker, unsigned index)
{
    return g_ptr_array_index(worker->programs, index);
}

cl_kernel create_kernel(cl_program program, const char *name, GError **error)
{
    cl_int status = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(program, name, &status);
    g_autofree char *renamed = g_strconcat(BUILT_IN_PREFIX, name, NULL);
    if (status == CL_INVALID_KERNEL_NAME)
        kernel = clCreateKernel(program, renamed, &status);
    return succeeded(status, "create the kernel", error) ? kernel : NULL;
}

// Oclgrind gives a kernel the __local variables of every kernel whose name starts with its own. So
// if it has any, it is built again with those kernels renamed.
static cl_kernel without_namesakes(const Worker *worker, const BuiltProgram *program,
                                   const char *name, cl_kernel kernel)
{
    cl_ulong local_bytes = 0;
    clGetKernelWorkGroupInfo(kernel, worker->device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes,
                             &local_bytes, NULL);
    g_autoptr(GString) source = g_string_new(NULL);
    for (char **other = program->names; *other; other++)
        if (g_str_has_prefix(*other, name) && !g_str_equal(*other, name))
            g_string_append_printf(source, "#define %s _%s\n", *other, *other);
    if (local_bytes == 0 || source->len == 0)
        return kernel;
    cl_program apart =
        build(worker, g_string_append(source, program->source)->str, program->options, NULL);
    cl_kernel alone = apart ? create_kernel(apart, name, NULL) : NULL;
    return alone ? alone : kernel;
}

cl_kernel program_kernel(const Worker *worker, BuiltProgram *program, const char *name,
                         GError **error)
{
    cl_kernel kernel = g_hash_table_lookup(program->kernels, name);
    if (kernel || !(kernel = create_kernel(program->program, name, error)))
        return kernel;
    if (worker->info.kind == DEVICE_SIMULATOR)
        kernel = without_namesakes(worker, program, name, kernel);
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
