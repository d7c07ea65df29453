// The buffers, images and samplers of the loaded launch. Each is made and filled once, and is
// uploaded again only after a kernel has changed it.
#include "runtime/launch/fill.h"
#include "runtime/worker/worker.h"

#include <string.h>

enum { CHUNK_BYTES = 16 << 20 };

static void unload(Worker *worker)
{
    for (unsigned i = 0; worker->launch && i < worker->launch->count; i++) {
        Binding *binding = &worker->bindings[i];
        if (binding->window)
            clReleaseMemObject(binding->window);
        if (binding->memory)
            clReleaseMemObject(binding->memory);
        if (binding->sampler)
            clReleaseSampler(binding->sampler);
        g_free(binding->first);
        g_free(binding->kept);
    }
    g_clear_pointer(&worker->bindings, g_free);
    g_clear_pointer(&worker->launch, launch_free);
}

static cl_mem create_image(const Worker *worker, const Argument *argument, cl_int *status)
{
    const size_t *extent = argument->image.extent;
    cl_mem_object_type type = argument->parameter.image_type;
    bool is_row_array = type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    cl_image_format format = {argument->image.order, argument->image.channel_type};
    cl_image_desc description = {
        .image_type = type,
        .image_width = extent[0],
        .image_height = is_row_array ? 0 : extent[1],
        .image_depth = type == CL_MEM_OBJECT_IMAGE3D ? extent[2] : 0,
        .image_array_size = type == CL_MEM_OBJECT_IMAGE3D ? 0 : extent[is_row_array ? 1 : 2]};
    return clCreateImage(worker->context, CL_MEM_READ_WRITE, &format, &description, NULL, status);
}

static bool create_memory(const Worker *worker, unsigned index, GError **error)
{
    const Argument *argument = &worker->launch->arguments[index];
    Binding *binding = &worker->bindings[index];
    cl_int status = CL_SUCCESS;
    binding->memory =
        argument->parameter.kind == PARAMETER_IMAGE
            ? create_image(worker, argument, &status)
            : clCreateBuffer(worker->context, CL_MEM_READ_WRITE, argument->size, NULL, &status);
    if (status == CL_SUCCESS && !(binding->first = g_try_malloc0(argument->size)))
        status = CL_OUT_OF_HOST_MEMORY;
    g_autofree char *action =
        g_strdup_printf("allocate %zu bytes for '%s'", argument->size, argument->parameter.name);
    binding->changed = true;
    return succeeded(status, action, error);
}

static bool create_sampler(const Worker *worker, unsigned index, GError **error)
{
    SamplerMode mode = worker->launch->arguments[index].sampler;
    cl_int status = CL_SUCCESS;
    worker->bindings[index].sampler =
        clCreateSampler(worker->context, mode.normalized, mode.addressing, mode.filter, &status);
    return succeeded(status, "create a sampler", error);
}

// Only Oclgrind allows a sub-buffer at any byte. Elsewhere, execute.c moves the pointer.
static void create_window(const Worker *worker, unsigned index)
{
    const Argument *argument = &worker->launch->arguments[index];
    cl_buffer_region region = {argument->shift, argument->size - argument->shift};
    if (argument->shift && worker->info.kind == DEVICE_SIMULATOR)
        worker->bindings[index].window =
            clCreateSubBuffer(worker->bindings[argument->owner].memory, 0,
                              CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
}

// An image moves as a whole.
static bool transfer(const Worker *worker, unsigned index, bool upload, size_t offset, size_t size,
                     guint8 *host, GError **error)
{
    const Argument *argument = &worker->launch->arguments[index];
    cl_command_queue queue = worker->queue;
    cl_mem memory = worker->bindings[index].memory;
    const size_t *extent = argument->image.extent;
    const size_t origin[] = {0, 0, 0};
    const size_t region[] = {extent[0], MAX(extent[1], 1), MAX(extent[2], 1)};
    cl_int status = CL_SUCCESS;
    if (argument->parameter.kind != PARAMETER_IMAGE)
        status = upload ? clEnqueueWriteBuffer(queue, memory, CL_TRUE, offset, size, host, 0, 0, 0)
                        : clEnqueueReadBuffer(queue, memory, CL_TRUE, offset, size, host, 0, 0, 0);
    else if (upload)
        status = clEnqueueWriteImage(queue, memory, CL_TRUE, origin, region, 0, 0, host, 0, 0, 0);
    else
        status = clEnqueueReadImage(queue, memory, CL_TRUE, origin, region, 0, 0, host, 0, 0, 0);
    return succeeded(status, "transfer a buffer", error);
}

bool restore_memory(Worker *worker, GError **error)
{
    for (unsigned i = 0; i < worker->launch->count; i++) {
        Binding *binding = &worker->bindings[i];
        if (binding->memory && binding->changed &&
            !transfer(worker, i, true, 0, worker->launch->arguments[i].size, binding->first, error))
            return false;
        binding->changed = false;
    }
    return succeeded(clFinish(worker->queue), "transfer a buffer", error);
}

static Launch *unpack_launch(const Message *request)
{
    size_t size = message_part_size(request, 0);
    Launch *launch = launch_new((unsigned)(size / sizeof(Argument)));
    for (unsigned i = 0; i < launch->count; i++) {
        launch->arguments[i] = ((const Argument *)message_part(request, 0))[i];
        launch->data[i] = g_bytes_ref(g_ptr_array_index(request->parts, 1 + i));
    }
    return launch;
}

bool serve_load(Worker *worker, const Message *request, Message *reply, GError **error)
{
    unload(worker);
    const Launch *launch = worker->launch = unpack_launch(request);
    worker->bindings = g_new0(Binding, launch->count);
    double start = now_ms();
    for (unsigned i = 0; i < launch->count; i++) {
        if (launch->arguments[i].parameter.kind == PARAMETER_SAMPLER &&
            !create_sampler(worker, i, error))
            return false;
        if (!argument_owns_memory(&launch->arguments[i]))
            continue;
        if (!create_memory(worker, i, error))
            return false;
        fill_argument(&launch->arguments[i], launch->data[i], 0, launch->arguments[i].size,
                      worker->bindings[i].first);
    }
    for (unsigned i = 0; i < launch->count; i++)
        create_window(worker, i);
    double filled = now_ms();
    if (!restore_memory(worker, error))
        return false;
    LoadTimes times = {filled - start, now_ms() - filled};
    MESSAGE_ADD(reply, times);
    return true;
}

static const guint8 *kept_contents(const Binding *binding)
{
    return binding->kept ? binding->kept : binding->first;
}

static void compare_chunk(const Worker *worker, unsigned index, size_t offset, const guint8 *chunk,
                          size_t size, Tolerance tolerance, Difference *first)
{
    const Argument *argument = &worker->launch->arguments[index];
    if (offset >= argument->size)
        return;
    Difference found = compare_memory(argument->parameter.element,
                                      kept_contents(&worker->bindings[index]) + offset, chunk,
                                      MIN(size, argument->size - offset), tolerance);
    if (first->count == 0) {
        *first = found;
        first->argument = index;
        first->offset += offset;
    } else {
        first->count += first->argument == index ? found.count : 0;
        difference_widen(first, &found);
    }
}

// Downloads in chunks, so that a buffer that no kernel writes needs no second copy on the host.
static bool collect_buffer(const Worker *worker, unsigned index, const RunRequest *request,
                           RunReply *reply, GError **error)
{
    const Argument *argument = &worker->launch->arguments[index];
    Binding *binding = &worker->bindings[index];
    size_t element = argument->parameter.element.size;
    size_t step = argument->parameter.kind == PARAMETER_IMAGE
                      ? argument->size
                      : MIN(argument->size, MAX(CHUNK_BYTES / element, 1) * element);
    g_autofree guint8 *chunk = g_malloc(step);
    if (request->mode == RUN_KEEP)
        g_clear_pointer(&binding->kept, g_free);
    // The second version's own buffer is an input, unless the original wrote its counterpart.
    unsigned twin = argument->compared_with < 0 ? index : (unsigned)argument->compared_with;
    bool was_written = worker->bindings[twin].kept;
    bool changed = false;
    for (size_t offset = 0; offset < argument->size; offset += step) {
        size_t size = MIN(step, argument->size - offset);
        double start = now_ms();
        if (!transfer(worker, index, false, offset, size, chunk, error))
            return false;
        reply->download_ms += now_ms() - start;
        changed = changed || memcmp(chunk, binding->first + offset, size) != 0;
        if (request->mode == RUN_COMPARE) {
            if (argument->compared_with >= 0 && (was_written || (changed && twin == index)))
                compare_chunk(worker, twin, offset, chunk, size, request->tolerance,
                              &reply->difference);
        } else if (changed) {
            if (!binding->kept)
                binding->kept = memcpy(g_malloc(argument->size), binding->first, offset);
            memcpy(binding->kept + offset, chunk, size);
        }
    }
    binding->changed = changed;
    reply->wrote = reply->wrote || (changed && argument->compared_with >= 0);
    return true;
}

bool collect_memory(Worker *worker, const RunRequest *request, RunReply *reply, GError **error)
{
    for (unsigned i = 0; i < worker->launch->count; i++)
        if (worker->bindings[i].memory && launch_passes_buffer(worker->launch, i) &&
            !collect_buffer(worker, i, request, reply, error))
            return false;
    return true;
}

bool serve_read(Worker *worker, const Message *request, Message *reply, GError **error)
{
    if (!worker->launch)
        return FAIL(error, RUNTIME_ERROR_REFUSED, "there are no results to read");
    ReadRequest read = MESSAGE_PART(ReadRequest, request, 0);
    const Binding *binding = &worker->bindings[worker->launch->arguments[read.argument].owner];
    g_autoptr(GBytes) bytes = g_bytes_new_static(kept_contents(binding) + read.offset, read.size);
    message_add_bytes(reply, bytes);
    return true;
}
