#include "tool/layer/variants.h"

#include "tool/layer/devices.h"
#include "tool/messages.h"

#include <stdio.h>
#include <string.h>

// Each costs a build, so a program whose launches keep changing gets no more than these.
enum { VARIANT_LIMIT = 12 };

static void variant_free(void *data)
{
    Variant *variant = data;
    g_clear_pointer(&variant->instance, next.clReleaseKernel);
    g_free(variant);
}

void venue_free(Venue *venue)
{
    g_rec_mutex_clear(&venue->lock);
    g_free(venue->kernel);
    g_array_unref(venue->profile);
    g_ptr_array_unref(venue->variants);
    g_free(venue);
}

// CLREWRITE_FAST as the last -D leaves it: 1, 0, or -1 if it is not defined.
static int fast_setting(const Build *build)
{
    g_autofree char *options = g_strjoin(" ", "", settings.build_options, build->options, "", NULL);
    g_auto(GStrv) parts =
        g_regex_split_simple("\\s-D\\s*CLREWRITE_FAST\\b", options, G_REGEX_RAW, 0);
    guint count = g_strv_length(parts);
    return count > 1 ? !g_str_has_prefix(parts[count - 1], "=0") : -1;
}

// If not, its launches there fail, and a variant's would not.
static bool is_built_for(cl_kernel handle, cl_device_id device)
{
    cl_program program = NULL;
    cl_build_status status = CL_BUILD_NONE;
    next.clGetKernelInfo(handle, CL_KERNEL_PROGRAM, sizeof program, &program, NULL);
    next.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status,
                               NULL);
    return status == CL_BUILD_SUCCESS;
}

static void describe_target(Venue *venue, const Build *build)
{
    Target *target = &venue->target;
    cl_device_id device = venue->device;
    char platform_name[NAME_SIZE] = "";
    cl_platform_id platform = NULL;
    next.clGetDeviceInfo(device, CL_DEVICE_NAME, NAME_SIZE, venue->device_name, NULL);
    g_strstrip(venue->device_name);
    next.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
    next.clGetPlatformInfo(platform, CL_PLATFORM_NAME, NAME_SIZE, platform_name, NULL);
    next.clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof target->compute_units,
                         &target->compute_units, NULL);
    next.clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof target->largest_group,
                         &target->largest_group, NULL);
    next.clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof target->largest_sizes,
                         target->largest_sizes, NULL);
    target->is_measured = platform_is_measured(platform_name);
    target->may_regroup = settings.passes & PASS_BIT(PASS_REGROUP);
    target->may_coarsen = settings.passes & PASS_BIT(PASS_COARSEN);
    target->relaxes_floats = options_relax_floats(build->options);
}

// Whether the folder has the kernel from another source, or with other options.
static bool has_other_profile(const char *kernel)
{
    g_autoptr(GDir) folder = g_dir_open(settings.profiles, 0, NULL);
    g_autofree char *pattern = g_strdup_printf("%.100s-*" PROFILE_SUFFIX, kernel);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        if (g_pattern_match_simple(pattern, name))
            return true;
    return false;
}

static GArray *load_profile(const Build *build, const Venue *venue)
{
    g_autofree char *path = profile_path(settings.profiles, venue->kernel, build->id);
    g_autoptr(GError) error = NULL;
    GArray *profile = profile_read(path, &error);
    if (!profile && first_time("profile %s", path))
        say(SEVERITY_NOTE, "the profile %s is ignored: %s", path, error->message);
    if (profile && !profile->len && settings.notes_profiles && has_other_profile(venue->kernel) &&
        first_time("profile %s", path))
        say(SEVERITY_NOTE,
            "the profile of '%s' is ignored: it is for another source or other build options",
            venue->kernel);
    return profile ? profile : g_array_new(FALSE, FALSE, sizeof(Tuned));
}

static Venue *venue_new(const Build *build, cl_kernel handle, const char *kernel,
                        cl_device_id device)
{
    Venue *venue = g_new0(Venue, 1);
    venue->kernel = g_strdup(kernel);
    venue->device = device;
    venue->variants = g_ptr_array_new_with_free_func(variant_free);
    describe_target(venue, build);
    next.clGetKernelWorkGroupInfo(handle, device, CL_KERNEL_WORK_GROUP_SIZE,
                                  sizeof venue->largest_group, &venue->largest_group, NULL);
    next.clGetKernelInfo(handle, CL_KERNEL_NUM_ARGS, sizeof venue->argument_count,
                         &venue->argument_count, NULL);
    g_rec_mutex_init(&venue->lock);
    int fast = is_built_for(handle, device) ? fast_setting(build) : 0;
    venue->is_forced = fast == 1;
    venue->profile =
        fast < 0 ? load_profile(build, venue) : g_array_new(FALSE, FALSE, sizeof(Tuned));
    for (guint i = 0; fast != 0 && i < build->kernels->len; i++)
        if (g_str_equal(g_array_index(build->kernels, KernelTraits, i).name,
                        parameter_name_as_written(kernel)))
            venue->traits = &g_array_index(build->kernels, KernelTraits, i);
    return venue;
}

Venue *find_venue(Build *build, cl_kernel handle, const char *kernel, cl_device_id device)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&build->lock);
    for (guint i = 0; i < build->venues->len; i++) {
        Venue *venue = build->venues->pdata[i];
        if (venue->device == device && g_str_equal(venue->kernel, kernel))
            return venue;
    }
    g_ptr_array_add(build->venues, venue_new(build, handle, kernel, device));
    return build->venues->pdata[build->venues->len - 1];
}

static Answer *ask_for_variant(const Build *build, const Variant *variant)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *request = variant->request.kernel ? variant_format(&variant->request) : NULL;
    g_autofree char *choice = g_strconcat(EVERY_SITE "=", variant->loops, NULL);
    if (request)
        g_strv_builder_add_many(builder, "--variant", request, NULL);
    if (*variant->loops)
        g_strv_builder_add_many(builder, "--fast-everywhere", "--choose", choice, NULL);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    return ask_rewriter(build->path, build->options, (const char *const *)words);
}

// Returns why it cannot, or NULL.
static const char *make_variant(const Build *build, const Venue *venue, cl_program original,
                                Variant *variant)
{
    g_autoptr(Answer) answer = ask_for_variant(build, variant);
    if (!answer || !answer->parsed || (variant->request.kernel && !answer->kernels->len)) {
        if (answer && settings.explains)
            fputs(answer->messages, stderr);
        return "could not be written";
    }
    // The host may have edited a header since it built the program.
    g_autofree char *files = digest_files(answer->files);
    if (!g_str_equal(files, build->files_digest))
        return "would be of files that have changed since the build";
    if (variant->request.kernel)
        variant->traits = g_array_index(answer->kernels, KernelTraits, 0);
    g_autofree char *name = variant->request.kernel
                                ? g_strconcat(VARIANT_PREFIX, variant->request.kernel, NULL)
                                : g_strdup(venue->kernel);
    g_autofree char *source = NULL; // with every site off, the text is the host's own
    if (!*answer->text && !g_file_get_contents(build->path, &source, NULL, NULL))
        return "could not be read";
    Recipe recipe = {.device_count = 1, .devices = &venue->device};
    cl_program program = make_twin(build, original, recipe, *answer->text ? answer->text : source);
    if (program) {
        variant->instance = next.clCreateKernel(program, name, NULL);
        next.clReleaseProgram(program);
    }
    if (!variant->instance)
        return "was not built by the driver";
    next.clGetKernelWorkGroupInfo(variant->instance, venue->device, CL_KERNEL_WORK_GROUP_SIZE,
                                  sizeof variant->largest_group, &variant->largest_group, NULL);
    return NULL;
}

static bool is_variant(const Variant *variant, const VariantRequest *request, const char *loops)
{
    if (!g_str_equal(variant->loops, loops) || !request != !variant->request.kernel)
        return false;
    return !request || (shape_equal(&variant->request.shape, &request->shape) &&
                        !memcmp(variant->request.local, request->local, sizeof request->local));
}

const Variant *find_variant(const Build *build, Venue *venue, cl_program original,
                            const VariantRequest *request, const char *loops)
{
    for (guint i = 0; i < venue->variants->len; i++) {
        const Variant *variant = venue->variants->pdata[i];
        if (is_variant(variant, request, loops))
            return variant->instance ? variant : NULL;
    }
    if (venue->variants->len == VARIANT_LIMIT)
        return NULL;
    Variant *variant = g_new0(Variant, 1);
    variant->request = request ? *request : variant->request;
    g_strlcpy(variant->loops, loops, sizeof variant->loops);
    g_ptr_array_add(venue->variants, variant);
    const char *obstacle = make_variant(build, venue, original, variant);
    if (obstacle && (settings.explains || venue->is_forced || venue->profile->len))
        say(SEVERITY_NOTE, "'%s' keeps its launch: its variant %s", venue->kernel, obstacle);
    return variant->instance ? variant : NULL;
}
