// Follows the host's programs, and gives each of their builds a Build. The host's own calls reach
// the driver as they were made, callbacks included.
#include "tool/layer/binaries.h"

#include <string.h>

typedef struct {
    Build *build;   // NULL until the host has built the program
    Origin *origin; // of a program that came from a known binary
    bool is_from_source;
    unsigned builds;
} Program;

static void program_free(void *data)
{
    Program *record = data;
    g_clear_pointer(&record->build, build_release);
    g_clear_pointer(&record->origin, origin_free);
    g_free(record);
}

Build *program_build(cl_program program)
{
    const Program *record = tracked(program);
    return record ? record->build : NULL;
}

static cl_program track_program(cl_program program, Program record)
{
    if (program)
        track(program, g_memdup2(&record, sizeof record), program_free);
    return program;
}

static Build *build_from_origin(cl_program program, Recipe recipe, const Origin *origin)
{
    bool has_other_options =
        recipe.options && *recipe.options && !g_str_equal(recipe.options, origin->options);
    recipe.options = origin->options;
    Build *build = has_other_options || recipe.compile_only
                       ? NULL
                       : build_new(program, &recipe, origin->source, origin->build_id);
    if (!build)
        record_event(EVENT_PROGRAM_WITHOUT_SOURCE);
    return build;
}

static Build *build_for(cl_program program, const Program *record, const Recipe *recipe)
{
    if (record->origin)
        return build_from_origin(program, *recipe, record->origin);
    const Headers *headers = &recipe->headers;
    if (!record->is_from_source || (headers->count && (!headers->programs || !headers->names)))
        return NULL;
    g_autofree char *source = program_text(program, CL_PROGRAM_SOURCE);
    return build_new(program, recipe, source, NULL);
}

static char *without_cache_mark(const char *options)
{
    char *plain = g_strdup(options);
    for (char *mark; plain && (mark = strstr(plain, CACHE_MARK));) {
        const char *rest = mark + strcspn(mark, " ");
        memmove(mark - (mark > plain), rest, strlen(rest) + 1);
    }
    return plain;
}

// A source that the driver refuses needs no twin, so the original comes first where it can. But a
// callback may make kernels at once, from any thread: then the twin must be there already.
static cl_int build_both(cl_program program, Recipe recipe, Notify notify, void *data)
{
    g_autofree char *options = without_cache_mark(recipe.options);
    recipe.options = options;
    Program *record = tracked(program);
    if (!record)
        return follow_recipe(program, &recipe, notify, data);
    hold(program); // the callback may release it
    record->builds++;
    g_clear_pointer(&record->build, build_release);
    if (notify)
        record->build = build_for(program, record, &recipe);
    cl_int status = follow_recipe(program, &recipe, notify, data);
    if (status != CL_SUCCESS)
        g_clear_pointer(&record->build, build_release);
    else if (!notify)
        record->build = build_for(program, record, &recipe);
    if (record->build)
        build_report(record->build);
    let_go(program);
    return status;
}

cl_int CL_API_CALL build_program(cl_program program, cl_uint device_count,
                                 const cl_device_id *devices, const char *options, Notify notify,
                                 void *data)
{
    Recipe recipe = {.device_count = device_count, .devices = devices, .options = options};
    return build_both(program, recipe, notify, data);
}

cl_int CL_API_CALL compile_program(cl_program program, cl_uint device_count,
                                   const cl_device_id *devices, const char *options,
                                   cl_uint header_count, const cl_program *headers,
                                   const char **names, Notify notify, void *data)
{
    Recipe recipe = {device_count, devices, options, true, {header_count, headers, names}};
    return build_both(program, recipe, notify, data);
}

// A GAtomicRcBox, shared by a link and its callback: either may be the first to see the program.
typedef struct {
    Notify notify;
    void *data;
    Build *build;
    gsize is_tracked;
} Link;

static void link_clear(void *data)
{
    build_release(((Link *)data)->build);
}

static void track_linked(Link *link, cl_program program)
{
    if (!g_once_init_enter(&link->is_tracked))
        return;
    if (program)
        track_program(program, (Program){.build = g_atomic_rc_box_acquire(link->build)});
    g_once_init_leave(&link->is_tracked, true);
}

static void CL_CALLBACK on_linked(cl_program program, void *data)
{
    Link *link = data;
    track_linked(link, program);
    link->notify(program, link->data);
    g_atomic_rc_box_release_full(link, link_clear);
}

cl_program CL_API_CALL link_program(cl_context context, cl_uint device_count,
                                    const cl_device_id *devices, const char *options, cl_uint count,
                                    const cl_program *inputs, Notify notify, void *data,
                                    cl_int *status)
{
    g_autofree char *plain = without_cache_mark(options);
    Linkage linkage = {context, device_count, devices, plain, inputs ? count : 0, inputs};
    Link *link = g_atomic_rc_box_new0(Link);
    *link = (Link){.notify = notify, .data = data, .build = build_linked(&linkage)};
    // Where the twin has linked, the driver is sure to call back, and so to free its share.
    bool wraps = notify && link->build->twin;
    cl_int result = CL_SUCCESS;
    cl_program program = next.clLinkProgram(context, device_count, devices, plain, count, inputs,
                                            wraps ? on_linked : notify,
                                            wraps ? g_atomic_rc_box_acquire(link) : data, &result);
    if (result == CL_SUCCESS) {
        track_linked(link, program);
        build_report(link->build);
    }
    g_atomic_rc_box_release_full(link, link_clear);
    if (status)
        *status = result;
    return program;
}

cl_program CL_API_CALL create_with_source(cl_context context, cl_uint count, const char **strings,
                                          const size_t *lengths, cl_int *status)
{
    return track_program(next.clCreateProgramWithSource(context, count, strings, lengths, status),
                         (Program){.is_from_source = true});
}

cl_program CL_API_CALL create_with_binary(cl_context context, cl_uint count,
                                          const cl_device_id *devices, const size_t *lengths,
                                          const unsigned char **binaries, cl_int *statuses,
                                          cl_int *status)
{
    cl_program program = next.clCreateProgramWithBinary(context, count, devices, lengths, binaries,
                                                        statuses, status);
    Origin *origin = program ? find_origin(count, lengths, binaries) : NULL;
    if (program && !origin)
        record_event(EVENT_PROGRAM_WITHOUT_SOURCE);
    return track_program(program, (Program){.origin = origin});
}

cl_program CL_API_CALL create_with_il(cl_context context, const void *il, size_t length,
                                      cl_int *status)
{
    cl_program program = next.clCreateProgramWithIL(context, il, length, status);
    if (program)
        record_event(EVENT_PROGRAM_WITHOUT_SOURCE);
    return track_program(program, (Program){0});
}

// A program built for some devices, and then for others, has binaries of more than one Build.
cl_int CL_API_CALL get_program_info(cl_program program, cl_program_info name, size_t room,
                                    void *value, size_t *size)
{
    cl_int status = next.clGetProgramInfo(program, name, room, value, size);
    const Program *record =
        name == CL_PROGRAM_BINARIES && value && status == CL_SUCCESS ? tracked(program) : NULL;
    if (record && record->is_from_source && record->build && record->build->is_executable &&
        record->builds == 1) {
        g_autofree char *source = program_text(program, CL_PROGRAM_SOURCE);
        remember_binaries(program, record->build, source, value);
    }
    return status;
}

cl_int CL_API_CALL retain_program(cl_program program)
{
    hold(program);
    return next.clRetainProgram(program);
}

cl_int CL_API_CALL release_program(cl_program program)
{
    let_go(program); // first, because another thread may be given the handle once it is free
    return next.clReleaseProgram(program);
}
