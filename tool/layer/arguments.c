// Spells a launch's real arguments as a launch file does.
#include "runtime/launch/images.h"
#include "tool/layer/capture.h"

#include <math.h>
#include <string.h>

#define PAST_LIMIT "its buffers would pass --capture-limit"
#define UNREADABLE "a buffer or image could not be read"

enum { SAMPLE_BYTES = 3 * 5 * 7 << 13 }; // a whole number of most kinds of element

typedef struct {
    char name[NAME_SIZE], type_name[NAME_SIZE];
    cl_kernel_arg_address_qualifier space;
    const GivenArgument *given;
} Described;

// The buffer, image or sampler that was given.
static void *given_object(const Described *parameter)
{
    const GivenArgument *given = parameter->given;
    return given->value && given->size == sizeof(void *) ? *(void **)given->value : NULL;
}

// Buffers are named by their contents, so one that many launches share is stored once.
static const char *add_file(Snapshot *snapshot, void *contents, size_t size)
{
    g_autofree char *digest = g_compute_checksum_for_data(G_CHECKSUM_SHA1, contents, size);
    char *name = g_strdup_printf("%.16s.bin", digest);
    g_hash_table_replace(snapshot->files, name, g_bytes_new_take(contents, size));
    snapshot->bytes += size;
    return name;
}

// By way of a buffer of our own, since the host may have denied itself access to the original.
static void *read_memory(const Snapshot *snapshot, cl_mem memory, const size_t *region, size_t size)
{
    const Enqueue *call = snapshot->call;
    cl_context context = NULL;
    next.clGetMemObjectInfo(memory, CL_MEM_CONTEXT, sizeof context, &context, NULL);
    g_autofree void *contents = g_try_malloc(size);
    cl_mem copy =
        contents ? next.clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, NULL) : NULL;
    if (!copy)
        return NULL;
    const size_t origin[3] = {0};
    cl_event copied = NULL;
    cl_int status = region
                        ? next.clEnqueueCopyImageToBuffer(call->queue, memory, copy, origin, region,
                                                          0, call->wait_count, call->waits, &copied)
                        : next.clEnqueueCopyBuffer(call->queue, memory, copy, 0, 0, size,
                                                   call->wait_count, call->waits, &copied);
    if (status == CL_SUCCESS) {
        status = next.clEnqueueReadBuffer(call->queue, copy, CL_TRUE, 0, size, contents, 1, &copied,
                                          NULL);
        next.clReleaseEvent(copied);
    }
    next.clReleaseMemObject(copy);
    return status == CL_SUCCESS ? g_steal_pointer(&contents) : NULL;
}

static const char *append_contents(GString *value, Snapshot *snapshot, cl_mem memory,
                                   const size_t *region, size_t size)
{
    bool is_past_limit = snapshot->bytes + size > snapshot->room;
    if (is_past_limit && !settings.is_tuning)
        return PAST_LIMIT;
    // Tuning makes do with a buffer's start, repeated: indices in it stay valid.
    size_t kept = is_past_limit ? MIN(size, SAMPLE_BYTES) : size;
    void *contents = read_memory(snapshot, memory, region, region ? size : kept);
    if (!contents)
        return UNREADABLE;
    const char *name = add_file(snapshot, contents, kept);
    if (kept < size)
        g_string_append_printf(value, "repeat_bytes(%zu, file(%s))", size, name);
    else
        g_string_append_printf(value, "file(%s)", name);
    return NULL;
}

static size_t element_size(const Described *pointer)
{
    g_autofree char *name = g_strndup(pointer->type_name, strcspn(pointer->type_name, "*"));
    ElementType type;
    return element_from_name(g_strstrip(name), &type) ? type.size : 1;
}

static const char *describe_buffer(GString *value, Snapshot *snapshot, const Described *first,
                                   const Described *parameter)
{
    cl_mem buffer = given_object(parameter);
    if (!buffer) {
        g_string_append(value, "null");
        return NULL;
    }
    for (const Described *earlier = first; earlier < parameter; earlier++) {
        if (strchr(earlier->type_name, '*') && given_object(earlier) == buffer) {
            g_string_append_printf(value, "same(%s)", parameter_name_as_written(earlier->name));
            return NULL;
        }
    }
    size_t size = 0;
    next.clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL);
    size -= size % element_size(parameter);
    if (size == 0) {
        g_string_append(value, "zeros(0)");
        return NULL;
    }
    return append_contents(value, snapshot, buffer, NULL, size);
}

static size_t image_number(cl_mem image, cl_image_info name)
{
    size_t number = 0;
    next.clGetImageInfo(image, name, sizeof number, &number, NULL);
    return number;
}

static const char *describe_image(GString *value, Snapshot *snapshot, cl_mem image)
{
    cl_image_format format = {0};
    next.clGetImageInfo(image, CL_IMAGE_FORMAT, sizeof format, &format, NULL);
    g_autofree char *words =
        image_format_words(format.image_channel_order, format.image_channel_data_type);
    if (!words)
        return "launch files have no name for an image's format";
    g_string_append_printf(value, "image(%s, ", words);

    // Of these, an image has those of its own kind in this order, and 0 for the others.
    static const cl_image_info extents[] = {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH,
                                            CL_IMAGE_ARRAY_SIZE};
    size_t region[G_N_ELEMENTS(extents)] = {1, 1, 1};
    size_t size = image_number(image, CL_IMAGE_ELEMENT_SIZE);
    for (size_t i = 0, used = 0; i < G_N_ELEMENTS(extents); i++) {
        size_t extent = image_number(image, extents[i]);
        if (extent > 0) {
            region[used++] = extent;
            size *= extent;
            g_string_append_printf(value, "%zu, ", extent);
        }
    }
    const char *obstacle = append_contents(value, snapshot, image, region, size);
    g_string_append_c(value, ')');
    return obstacle;
}

static void describe_sampler(GString *value, cl_sampler sampler)
{
    SamplerMode mode = {0};
    cl_bool normalized = CL_FALSE;
    next.clGetSamplerInfo(sampler, CL_SAMPLER_ADDRESSING_MODE, sizeof mode.addressing,
                          &mode.addressing, NULL);
    next.clGetSamplerInfo(sampler, CL_SAMPLER_FILTER_MODE, sizeof mode.filter, &mode.filter, NULL);
    next.clGetSamplerInfo(sampler, CL_SAMPLER_NORMALIZED_COORDS, sizeof normalized, &normalized,
                          NULL);
    mode.normalized = normalized;
    g_autofree char *words = sampler_mode_words(mode);
    g_string_append_printf(value, "sampler(%s)", words);
}

// As a number where that is exact, since people edit these; else as bytes.
static void describe_value(GString *value, const Described *parameter)
{
    const GivenArgument *given = parameter->given;
    ElementType type;
    bool is_exact = element_from_name(parameter->type_name, &type) && type.size == given->size;
    g_autoptr(GString) numbers = g_string_new(NULL);
    for (unsigned lane = 0; is_exact && lane < type.lanes; lane++) {
        Number number = number_load(type.number,
                                    (const guint8 *)given->value + lane * number_size(type.number));
        g_autofree char *text = number_spell(type.number, number);
        g_string_append_printf(numbers, "%s%s", lane ? ", " : "", text);
        is_exact = isfinite(number);
    }
    if (is_exact) {
        g_string_append(value, numbers->str);
        return;
    }
    g_string_append(value, "bytes(");
    for (size_t i = 0; i < given->size; i++)
        g_string_append_printf(value, "%02x", ((const guint8 *)given->value)[i]);
    g_string_append_c(value, ')');
}

static const char *describe(GString *value, Snapshot *snapshot, const Described *first,
                            const Described *parameter)
{
    if (parameter->space == CL_KERNEL_ARG_ADDRESS_LOCAL)
        g_string_append_printf(value, "scratch_bytes(%zu)", parameter->given->size);
    else if (strchr(parameter->type_name, '*'))
        return describe_buffer(value, snapshot, first, parameter);
    else if (image_type_from_name(parameter->type_name))
        return describe_image(value, snapshot, given_object(parameter));
    else if (g_str_equal(parameter->type_name, "sampler_t"))
        describe_sampler(value, given_object(parameter));
    else if (parameter->space == CL_KERNEL_ARG_ADDRESS_PRIVATE && parameter->given->value)
        describe_value(value, parameter);
    else
        return "launch files have no spelling for one of its arguments";
    return NULL;
}

static bool ask_about(cl_kernel kernel, cl_uint index, Described *parameter)
{
    return next.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME, NAME_SIZE, parameter->name,
                                   NULL) == CL_SUCCESS &&
           next.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, NAME_SIZE,
                                   parameter->type_name, NULL) == CL_SUCCESS &&
           next.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER,
                                   sizeof parameter->space, &parameter->space, NULL) == CL_SUCCESS;
}

const char *describe_arguments(Snapshot *snapshot)
{
    const Kernel *kernel = snapshot->kernel;
    cl_uint count = 0;
    if (!kernel->twin || next.clGetKernelInfo(kernel->twin, CL_KERNEL_NUM_ARGS, sizeof count,
                                              &count, NULL) != CL_SUCCESS)
        return "the driver did not build it with its parameters' names";
    g_autofree Described *parameters = g_new0(Described, count);
    for (cl_uint i = 0; i < count; i++) {
        Described *parameter = &parameters[i];
        if (i < kernel->arguments->len)
            parameter->given = &g_array_index(kernel->arguments, GivenArgument, i);
        if (!parameter->given || parameter->given->size == 0)
            return "an argument is unset, or points to shared virtual memory";
        if (!ask_about(kernel->twin, i, parameter))
            return "the driver does not name its parameters";
        g_autoptr(GString) value = g_string_new(NULL);
        const char *obstacle = describe(value, snapshot, parameters, parameter);
        if (obstacle)
            return obstacle;
        spec_set(snapshot->spec, parameter_name_as_written(parameter->name), "%s", value->str);
    }
    return NULL;
}
