// Asks the driver for a kernel's parameters, so that launch files need no parser of OpenCL C.
// Drivers leave typedefs and structs as names; a probe kernel finds what those stand for.
#include "runtime/launch/images.h"
#include "runtime/worker/worker.h"

#include <string.h>

static const unsigned widths[] = {1, 2, 3, 4, 8, 16};
enum { LANES_SHIFT = 8 };

#define QUERY(kernel, index, key, field)                                                           \
    clGetKernelArgInfo(kernel, index, key, sizeof(field), &(field), NULL)

static ParameterKind kind_of(const Parameter *parameter, cl_kernel_arg_address_qualifier space,
                             bool is_pointer)
{
    if (parameter->image_type)
        return PARAMETER_IMAGE;
    if (strcmp(parameter->type_name, "sampler_t") == 0)
        return PARAMETER_SAMPLER;
    if (space == CL_KERNEL_ARG_ADDRESS_LOCAL)
        return PARAMETER_LOCAL;
    if (space == CL_KERNEL_ARG_ADDRESS_CONSTANT)
        return PARAMETER_CONSTANT;
    if (space == CL_KERNEL_ARG_ADDRESS_GLOBAL)
        return is_pointer ? PARAMETER_GLOBAL : PARAMETER_UNSUPPORTED;
    return strcmp(parameter->type_name, "queue_t") == 0 ? PARAMETER_UNSUPPORTED : PARAMETER_VALUE;
}

static bool read_parameter(cl_kernel kernel, cl_uint index, Parameter *parameter, GError **error)
{
    cl_kernel_arg_address_qualifier space = 0;
    cl_kernel_arg_access_qualifier access = 0;
    cl_kernel_arg_type_qualifier qualifiers = 0;
    char name[NAME_SIZE] = "";
    if (!succeeded(QUERY(kernel, index, CL_KERNEL_ARG_NAME, name), "read a parameter", error))
        return false;
    QUERY(kernel, index, CL_KERNEL_ARG_TYPE_NAME, parameter->type_name);
    QUERY(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, space);
    QUERY(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, access);
    QUERY(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, qualifiers);
    // PoCL renames a parameter that shares a built-in's name.
    g_strlcpy(parameter->name, parameter_name_as_written(name), NAME_SIZE);
    bool is_pointer = g_str_has_suffix(parameter->type_name, "*");
    if (is_pointer)
        *strrchr(parameter->type_name, '*') = '\0';
    g_strchomp(parameter->type_name);
    parameter->image_type = image_type_from_name(parameter->type_name);
    parameter->kind = kind_of(parameter, space, is_pointer);
    parameter->is_restrict = qualifiers & CL_KERNEL_ARG_TYPE_RESTRICT;
    parameter->is_read_only = (qualifiers & CL_KERNEL_ARG_TYPE_CONST) ||
                              space == CL_KERNEL_ARG_ADDRESS_CONSTANT ||
                              access == CL_KERNEL_ARG_ACCESS_READ_ONLY;
    if (parameter->kind > PARAMETER_LOCAL || strcmp(parameter->type_name, "void") == 0)
        parameter->element = element_vector(NUMBER_UCHAR, 1);
    else
        element_from_name(parameter->type_name, &parameter->element);
    return true;
}

// An expression that gives `lanes << LANES_SHIFT | number` for a built-in type, and 0 otherwise.
static void append_classifier(GString *probe, const Worker *worker, const char *type_name)
{
    g_string_append(probe, "0");
    for (NumberType number = 0; number < NUMBER_COUNT; number++) {
        for (size_t w = 0; w < G_N_ELEMENTS(widths); w++) {
            if ((number == NUMBER_DOUBLE && !worker->info.doubles) ||
                (number == NUMBER_HALF && widths[w] > 1 && !worker->info.halves))
                continue;
            g_string_append_printf(probe, " | __builtin_types_compatible_p(%s, %s%.0u) * %u",
                                   type_name, number_name(number), widths[w] > 1 ? widths[w] : 0,
                                   widths[w] << LANES_SHIFT | number);
        }
    }
}

static cl_kernel build_probe(const Worker *worker, const BuiltProgram *program,
                             const Parameter *parameters, unsigned count, bool classify,
                             GError **error)
{
    g_autoptr(GString) probe = g_string_new(NULL);
    if (worker->info.doubles)
        g_string_append(probe, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
    if (worker->info.halves)
        g_string_append(probe, "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n");
    g_string_append(probe, "__kernel void clrewrite_probe(__global uint *clrewrite_answer) {\n");
    for (unsigned i = 0; i < count; i++) {
        if (parameters[i].element.size)
            continue;
        g_string_append_printf(probe,
                               "clrewrite_answer[%u] = sizeof(%s);\nclrewrite_answer[%u] = ", 2 * i,
                               parameters[i].type_name, 2 * i + 1);
        if (classify)
            append_classifier(probe, worker, parameters[i].type_name);
        g_string_append(probe, classify ? ";\n" : "0;\n");
    }
    g_string_append(probe, "}\n");
    return build_extra_kernel(worker, program, probe->str, "clrewrite_probe", error);
}

static bool resolve_types(const Worker *worker, const BuiltProgram *program, Parameter *parameters,
                          unsigned count, GError **error)
{
    // The classifier is an extension of clang and gcc. Without it, a typedef counts as a struct.
    cl_kernel probe = build_probe(worker, program, parameters, count, true, NULL);
    if (!probe)
        probe = build_probe(worker, program, parameters, count, false, NULL);
    if (!probe)
        return FAIL(error, RUNTIME_ERROR_REFUSED, "cannot find the sizes of the parameters' types");
    g_autofree cl_uint *answers = g_new0(cl_uint, (gsize)2 * count);
    if (!ask_kernel(worker, probe, 0, answers, sizeof *answers * 2 * count, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        cl_uint code = answers[2 * i + 1];
        if (parameters[i].element.size == 0)
            parameters[i].element =
                code ? element_vector((NumberType)(code % (1U << LANES_SHIFT)), code >> LANES_SHIFT)
                     : element_struct(MAX(answers[2 * i], 1));
    }
    return true;
}

static KernelLimits read_limits(const Worker *worker, cl_kernel kernel)
{
    KernelLimits limits = {0};
#define LIMIT(key, field)                                                                          \
    clGetKernelWorkGroupInfo(kernel, worker->device, key, sizeof(field), &(field), NULL)
    LIMIT(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, limits.required_local);
    LIMIT(CL_KERNEL_WORK_GROUP_SIZE, limits.largest_group);
    LIMIT(CL_KERNEL_PRIVATE_MEM_SIZE, limits.private_bytes);
    LIMIT(CL_KERNEL_LOCAL_MEM_SIZE, limits.local_bytes);
#undef LIMIT
    return limits;
}

bool serve_signature(Worker *worker, const Message *request, Message *reply, GError **error)
{
    BuiltProgram *program = program_at(worker, MESSAGE_PART(unsigned, request, 0));
    cl_kernel kernel = program_kernel(worker, program, message_part(request, 1), error);
    if (!kernel)
        return false;
    cl_uint count = 0;
    clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    g_autofree Parameter *parameters = g_new0(Parameter, count);
    bool resolved = true;
    for (cl_uint i = 0; i < count; i++) {
        if (!read_parameter(kernel, i, &parameters[i], error))
            return false;
        resolved = resolved && parameters[i].element.size > 0;
    }
    if (!resolved && !resolve_types(worker, program, parameters, count, error))
        return false;
    KernelLimits limits = read_limits(worker, kernel);
    MESSAGE_ADD(reply, limits);
    message_add(reply, parameters, count * sizeof *parameters);
    return true;
}
