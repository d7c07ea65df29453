#include "tool/layer/builds.h"

#include "tool/layer/devices.h"
#include "tool/layer/variants.h"
#include "tool/messages.h"

#include <stdio.h>
#include <string.h>

#define VARIABLES_OBSTACLE "it has program-scope variables"

static void build_clear(void *data)
{
    Build *build = data;
    g_clear_pointer(&build->twin, next.clReleaseProgram);
    g_clear_pointer(&build->venues, g_ptr_array_unref);
    g_clear_pointer(&build->kernels, g_array_unref);
    g_mutex_clear(&build->lock);
    g_free(build->files_digest);
    g_strfreev(build->changed);
    g_free(build->messages);
    g_free(build->whole);
    g_free(build->path);
    g_free(build->options);
    g_free(build->id);
}

void build_release(Build *build)
{
    g_atomic_rc_box_release_full(build, build_clear);
}

Build *build_without_source(void)
{
    Build *build = g_atomic_rc_box_new0(Build);
    build->id = g_strdup("");
    return build;
}

bool build_has_source(const Build *build)
{
    return *build->id;
}

bool build_changes_kernel(const Build *build, const char *name)
{
    if (!build->changed)
        return build->is_rewritten;
    g_autofree char *list = program_text(build->twin, CL_PROGRAM_KERNEL_NAMES);
    g_auto(GStrv) kernels = g_strsplit(list, ";", -1);
    for (char **function = build->changed; *function; function++)
        if (g_str_equal(*function, name) || !g_strv_contains((const char **)kernels, *function))
            return true;
    return false;
}

cl_int follow_recipe(cl_program program, const Recipe *recipe, Notify notify, void *data)
{
    if (!recipe->compile_only)
        return next.clBuildProgram(program, recipe->device_count, recipe->devices, recipe->options,
                                   notify, data);
    return next.clCompileProgram(program, recipe->device_count, recipe->devices, recipe->options,
                                 recipe->headers.count, recipe->headers.programs,
                                 recipe->headers.names, notify, data);
}

// One twin serves all the devices, so each must be a GPU that gains.
static bool needs_fast_option(cl_program program, const Recipe *recipe, const char *options)
{
    if (*settings.build_options || strstr(options, "CLREWRITE_FAST"))
        return false;
    cl_uint count = recipe->device_count;
    g_autofree cl_device_id *all = recipe->devices ? NULL : program_devices(program, &count);
    const cl_device_id *devices = recipe->devices ? recipe->devices : all;
    for (cl_uint i = 0; i < count; i++)
        if (device_kind(devices[i]) != DEVICE_GPU_WITHOUT_MACRO)
            return false;
    return true;
}

cl_program make_twin(const Build *build, cl_program program, Recipe recipe, const char *source)
{
    cl_context context = NULL;
    next.clGetProgramInfo(program, CL_PROGRAM_CONTEXT, sizeof context, &context, NULL);
    g_autofree char *options = g_strjoin(
        " ", "-w", build->turns_fast_paths_on ? "-DCLREWRITE_FAST=1" : settings.build_options,
        settings.capture ? "-cl-kernel-arg-info" : "", build->options, NULL);
    recipe.options = options;
    cl_program twin = next.clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    if (twin && follow_recipe(twin, &recipe, NULL, NULL) != CL_SUCCESS)
        next.clReleaseProgram(g_steal_pointer(&twin));
    return twin;
}

// Not every driver tells, but one that does also sees what its own macros hid from the parse.
static bool driver_sees_variables(cl_program twin, const char *options)
{
    if (!strstr(options, "-cl-std=CL2") && !strstr(options, "-cl-std=CL3"))
        return false;
    cl_uint count = 0;
    g_autofree cl_device_id *devices = program_devices(twin, &count);
    size_t bytes = 0;
    for (cl_uint i = 0; i < count && bytes == 0; i++)
        next.clGetProgramBuildInfo(twin, devices[i], CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE,
                                   sizeof bytes, &bytes, NULL);
    return bytes > 0;
}

// The rewriter searches as PoCL does. Others put the current folder before the headers of
// clCompileProgram, or leave it out for <name>.
static bool driver_searches_alike(cl_program program)
{
    cl_uint count = 0;
    g_autofree cl_device_id *devices = program_devices(program, &count);
    return count > 0 && platform_name_starts(devices[0], "Portable Computing Language");
}

// Returns why the program must stay as it is, or NULL.
static const char *add_rewritten_twin(Build *build, cl_program program, const Recipe *recipe,
                                      const Answer *answer)
{
    build->may_have_variables = !answer || !answer->parsed || answer->has_variables;
    if (!answer || !answer->parsed)
        return "it could not be rewritten";
    if (!*answer->text)
        return NULL;
    if (answer->has_variables)
        return VARIABLES_OBSTACLE;
    if (answer->order_matters && !driver_searches_alike(program))
        return "an included file is in the current folder and in another, and the driver may "
               "take either";
    build->turns_fast_paths_on = needs_fast_option(program, recipe, build->options);
    build->twin = make_twin(build, program, *recipe, answer->text);
    if (!build->twin)
        return "the driver did not build its rewrite";
    build->may_have_variables = driver_sees_variables(build->twin, build->options);
    if (build->may_have_variables)
        return VARIABLES_OBSTACLE;
    build->is_rewritten = true;
    build->changed = *answer->functions ? g_strdupv(answer->functions) : NULL;
    return NULL;
}

static void prepare_capture(Build *build, cl_program program, const Recipe *recipe,
                            const char *source)
{
    static const char *const only_inline[] = {"--disable=all", "--widen=auto", "--inline-includes",
                                              NULL};
    if (!build->twin)
        build->twin = make_twin(build, program, *recipe, source);
    g_autoptr(Answer) inlined =
        strstr(source, "include") ? ask_rewriter(build->path, build->options, only_inline) : NULL;
    build->whole = g_strdup(inlined && *inlined->text ? inlined->text : source);
}

static char *build_id(const char *options, const char *source, const Answer *answer)
{
    g_autofree char *files = answer && *answer->files ? digest_files(answer->files) : NULL;
    g_autofree char *all = g_strjoin("\n", options, source, files, NULL);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, all, -1);
}

Build *build_new(cl_program program, const Recipe *recipe, const char *source,
                 const char *expected_id)
{
    Build *build = g_atomic_rc_box_new0(Build);
    build->path = store_source(source, recipe->headers);
    build->options = g_strdup(recipe->options ? recipe->options : "");
    build->is_executable = !recipe->compile_only;
    g_autoptr(Answer) answer = ask_rewriter(build->path, build->options, NULL);
    build->id = build_id(build->options, source, answer);
    if (expected_id && !g_str_equal(build->id, expected_id)) {
        build_release(build);
        return NULL;
    }

    build->messages = g_strdup(answer ? answer->messages : "");
    build->obstacle = add_rewritten_twin(build, program, recipe, answer);
    if (!build->obstacle && !build->may_have_variables && build->is_executable) {
        build->kernels = g_array_ref(answer->kernels);
        build->files_digest = digest_files(answer->files);
        build->venues = g_ptr_array_new_with_free_func((GDestroyNotify)venue_free);
    }
    if (settings.capture)
        prepare_capture(build, program, recipe, source);
    return build;
}

void build_report(const Build *build)
{
    bool is_linked = !build->messages;
    if (!is_linked) {
        fputs(build->messages, stderr);
        record_event(build->obstacle       ? EVENT_PROGRAM_FAILED
                     : build->is_rewritten ? EVENT_PROGRAM_REWRITTEN
                                           : EVENT_PROGRAM_UNCHANGED);
    }
    if (build->obstacle)
        say(SEVERITY_WARNING, "%s keeps its original kernels: %s",
            build->path ? build->path : "a program", build->obstacle);
}

// Puts in `twins` what to link for each input. Only a lone input's source can be captured.
static void gather_inputs(Build *build, const Linkage *linkage, cl_program *twins)
{
    g_autoptr(GString) ids = g_string_new(NULL);
    for (cl_uint i = 0; i < linkage->count; i++) {
        const Build *part = program_build(linkage->inputs[i]);
        twins[i] = part && part->twin ? part->twin : linkage->inputs[i];
        build->may_have_variables |= !part || part->may_have_variables;
        if (!part)
            continue;
        build->is_rewritten |= part->is_rewritten;
        build->turns_fast_paths_on |= part->turns_fast_paths_on;
        g_string_append(ids, part->id);
        if (linkage->count == 1) {
            build->options = g_strdup(part->options);
            build->whole = g_strdup(part->whole);
        }
    }
    build->id = ids->len && linkage->count > 1
                    ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, ids->str, -1)
                    : g_strdup(ids->str);
}

Build *build_linked(const Linkage *linkage)
{
    Build *build = g_atomic_rc_box_new0(Build);
    g_autofree cl_program *twins = g_new(cl_program, linkage->count);
    gather_inputs(build, linkage, twins);
    const char *obstacle = build->is_rewritten && build->may_have_variables
                               ? "one of its parts may have program-scope variables"
                               : NULL;
    cl_int status = CL_SUCCESS;
    if (!obstacle && (build->is_rewritten || build->whole))
        build->twin =
            next.clLinkProgram(linkage->context, linkage->device_count, linkage->devices,
                               linkage->options, linkage->count, twins, NULL, NULL, &status);
    if (status != CL_SUCCESS)
        obstacle = "its rewrite did not link";
    if (obstacle) {
        build->obstacle = obstacle;
        g_clear_pointer(&build->twin, next.clReleaseProgram);
        build->is_rewritten = false;
    }
    return build;
}
