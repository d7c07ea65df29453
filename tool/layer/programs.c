// Builds a twin of each program that the host builds from source.
#include "tool/layer/rewriting.h"
#include "tool/messages.h"

#include <string.h>

typedef void(CL_CALLBACK *Notify)(cl_program program, void *data);

typedef struct {
    Build *build; // NULL until the host has built the program
} Program;

// The arguments of clBuildProgram or clCompileProgram.
typedef struct {
    cl_uint device_count;
    const cl_device_id *devices;
    const char *options;
    bool compile_only;
    Headers headers;
} Recipe;

static void build_clear(void *data)
{
    Build *build = data;
    if (build->twin)
        next.clReleaseProgram(build->twin);
    if (build->whole)
        g_string_free(build->whole, TRUE);
    g_free(build->path);
    g_free(build->options);
    g_free(build->id);
}

void build_release(Build *build)
{
    g_atomic_rc_box_release_full(build, build_clear);
}

static void program_free(void *data)
{
    Program *record = data;
    g_clear_pointer(&record->build, build_release);
    g_free(record);
}

Build *program_build(cl_program program)
{
    const Program *record = tracked(program);
    return record ? record->build : NULL;
}

static void track_program(cl_program program, Build *build)
{
    track(program, g_memdup2(&(Program){build}, sizeof(Program)), program_free);
}

static cl_int follow_recipe(cl_program program, const Recipe *recipe, const char *options)
{
    if (!recipe->compile_only)
        return next.clBuildProgram(program, recipe->device_count, recipe->devices, options, NULL,
                                   NULL);
    return next.clCompileProgram(program, recipe->device_count, recipe->devices, options,
                                 recipe->headers.count, recipe->headers.programs,
                                 recipe->headers.names, NULL, NULL);
}

static cl_program make_twin(cl_program program, const Recipe *recipe, const char *source)
{
    cl_context context = NULL;
    next.clGetProgramInfo(program, CL_PROGRAM_CONTEXT, sizeof context, &context, NULL);
    g_autofree char *options =
        g_strjoin(" ", "-w", settings.build_options, settings.capture ? "-cl-kernel-arg-info" : "",
                  recipe->options, NULL);
    cl_program twin = next.clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    if (twin && follow_recipe(twin, recipe, options) != CL_SUCCESS)
        next.clReleaseProgram(g_steal_pointer(&twin));
    return twin;
}

// A twin would have variables of its own, which a fall back to the original would lose.
static bool has_variables(cl_program program, const char *options)
{
    if (!strstr(options, "-cl-std=CL2") && !strstr(options, "-cl-std=CL3"))
        return false;
    cl_uint count = 0;
    next.clGetProgramInfo(program, CL_PROGRAM_NUM_DEVICES, sizeof count, &count, NULL);
    g_autofree cl_device_id *devices = g_new0(cl_device_id, count);
    next.clGetProgramInfo(program, CL_PROGRAM_DEVICES, count * sizeof *devices, devices, NULL);
    size_t bytes = 0;
    for (cl_uint i = 0; i < count && bytes == 0; i++)
        next.clGetProgramBuildInfo(program, devices[i], CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE,
                                   sizeof bytes, &bytes, NULL);
    return bytes > 0;
}

// Returns why the program must stay as it is, or NULL.
static const char *add_rewritten_twin(Build *build, cl_program program, const Recipe *recipe,
                                      const char *source)
{
    g_autoptr(GString) rewritten = rewrite_in_child(build, false);
    if (!rewritten)
        return "it could not be rewritten";
    if (g_str_equal(rewritten->str, source))
        return NULL;
    if (has_variables(program, build->options))
        return "it has program-scope variables";
    build->twin = make_twin(program, recipe, rewritten->str);
    build->is_rewritten = build->twin != NULL;
    return build->twin ? NULL : "the driver did not build its rewrite";
}

static Build *build_new(cl_program program, const Recipe *recipe)
{
    g_autofree char *source = program_source(program);
    Build *build = g_atomic_rc_box_new0(Build);
    build->path = store_source(source, recipe->headers);
    build->options = g_strdup(recipe->options ? recipe->options : "");
    const char *name = build->path ? build->path : "a program";

    const char *obstacle = add_rewritten_twin(build, program, recipe, source);
    if (obstacle) {
        say(SEVERITY_WARNING, "%s keeps its original kernels: %s", name, obstacle);
        record_event(EVENT_PROGRAM_FAILED);
    } else {
        record_event(build->is_rewritten ? EVENT_PROGRAM_REWRITTEN : EVENT_PROGRAM_UNCHANGED);
    }

    if (settings.capture) {
        build->twin = build->twin ? build->twin : make_twin(program, recipe, source);
        build->whole = strstr(source, "include") ? rewrite_in_child(build, true) : NULL;
        build->whole = build->whole ? build->whole : g_string_new(source);
    }
    g_autofree char *all =
        g_strjoin("\n", build->options, build->whole ? build->whole->str : source, NULL);
    build->id = g_compute_checksum_for_string(G_CHECKSUM_SHA256, all, -1);
    return build;
}

// The build is done here and now, even for a host that would let it go on in the background.
static cl_int build_both(cl_program program, const Recipe *recipe, Notify notify, void *data)
{
    if (!notify && data)
        return CL_INVALID_VALUE;
    cl_int status = follow_recipe(program, recipe, recipe->options);
    if (status != CL_SUCCESS && status != CL_BUILD_PROGRAM_FAILURE &&
        status != CL_COMPILE_PROGRAM_FAILURE)
        return status;
    Program *record = tracked(program);
    if (record) {
        g_clear_pointer(&record->build, build_release);
        record->build = status == CL_SUCCESS ? build_new(program, recipe) : NULL;
    }
    if (notify)
        notify(program, data);
    return status;
}

static cl_int CL_API_CALL build_program(cl_program program, cl_uint device_count,
                                        const cl_device_id *devices, const char *options,
                                        Notify notify, void *data)
{
    Recipe recipe = {.device_count = device_count, .devices = devices, .options = options};
    return build_both(program, &recipe, notify, data);
}

static cl_int CL_API_CALL compile_program(cl_program program, cl_uint device_count,
                                          const cl_device_id *devices, const char *options,
                                          cl_uint header_count, const cl_program *headers,
                                          const char **names, Notify notify, void *data)
{
    Recipe recipe = {device_count, devices, options, true, {header_count, headers, names}};
    return build_both(program, &recipe, notify, data);
}

// Puts in `twins` what to link for each input. Only a lone input's source can be captured.
static Build *linked_build_new(cl_uint count, const cl_program *inputs, cl_program *twins)
{
    Build *build = g_atomic_rc_box_new0(Build);
    g_autoptr(GString) ids = g_string_new(NULL);
    for (cl_uint i = 0; i < count; i++) {
        const Build *part = program_build(inputs[i]);
        twins[i] = part && part->twin ? part->twin : inputs[i];
        if (!part)
            continue;
        build->is_rewritten |= part->is_rewritten;
        g_string_append(ids, part->id);
        if (count == 1 && part->whole) {
            build->options = g_strdup(part->options);
            build->whole = g_string_new(part->whole->str);
        }
    }
    build->id = g_string_free(g_steal_pointer(&ids), FALSE);
    return build;
}

static cl_program CL_API_CALL link_program(cl_context context, cl_uint device_count,
                                           const cl_device_id *devices, const char *options,
                                           cl_uint count, const cl_program *inputs, Notify notify,
                                           void *data, cl_int *status_out)
{
    cl_int status = CL_SUCCESS;
    cl_program program = next.clLinkProgram(context, device_count, devices, options, count, inputs,
                                            NULL, notify ? NULL : data, &status);
    if (status == CL_SUCCESS) {
        g_autofree cl_program *twins = g_new(cl_program, count);
        Build *build = linked_build_new(count, inputs, twins);
        cl_int twin_status = CL_SUCCESS;
        if (build->is_rewritten || build->whole)
            build->twin = next.clLinkProgram(context, device_count, devices, options, count, twins,
                                             NULL, NULL, &twin_status);
        if (twin_status != CL_SUCCESS) {
            say(SEVERITY_WARNING, "a program keeps its original kernels: its rewrite did not link");
            g_clear_pointer(&build->twin, next.clReleaseProgram);
            build->is_rewritten = false;
        }
        track_program(program, build);
    }
    if (notify && (status == CL_SUCCESS || status == CL_LINK_PROGRAM_FAILURE))
        notify(program, data);
    if (status_out)
        *status_out = status;
    return program;
}

static cl_program CL_API_CALL create_with_source(cl_context context, cl_uint count,
                                                 const char **strings, const size_t *lengths,
                                                 cl_int *status)
{
    cl_program program = next.clCreateProgramWithSource(context, count, strings, lengths, status);
    if (program)
        track_program(program, NULL);
    return program;
}

static cl_program without_source(cl_program program)
{
    if (program)
        record_event(EVENT_PROGRAM_WITHOUT_SOURCE);
    return program;
}

static cl_program CL_API_CALL create_with_binary(cl_context context, cl_uint count,
                                                 const cl_device_id *devices, const size_t *lengths,
                                                 const unsigned char **binaries, cl_int *statuses,
                                                 cl_int *status)
{
    return without_source(next.clCreateProgramWithBinary(context, count, devices, lengths, binaries,
                                                         statuses, status));
}

static cl_program CL_API_CALL create_with_il(cl_context context, const void *il, size_t length,
                                             cl_int *status)
{
    return without_source(next.clCreateProgramWithIL(context, il, length, status));
}

static cl_int CL_API_CALL retain_program(cl_program program)
{
    hold(program);
    return next.clRetainProgram(program);
}

static cl_int CL_API_CALL release_program(cl_program program)
{
    let_go(program); // first, because another thread may be given the handle once it is free
    return next.clReleaseProgram(program);
}

void intercept_programs(cl_icd_dispatch *dispatch)
{
    dispatch->clCreateProgramWithSource = create_with_source;
    dispatch->clCreateProgramWithBinary = create_with_binary;
    dispatch->clCreateProgramWithIL = create_with_il;
    dispatch->clBuildProgram = build_program;
    dispatch->clCompileProgram = compile_program;
    dispatch->clLinkProgram = link_program;
    dispatch->clRetainProgram = retain_program;
    dispatch->clReleaseProgram = release_program;
}
