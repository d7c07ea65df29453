#include "tool/plans/profile.h"

#include "common/bom.h"
#include "runtime/error.h"

#include <string.h>

#define HEADER "profile"
#define USUAL "usual"
enum { PROFILE_VERSION = 1 };

char *profile_path(const char *folder, const char *kernel, const char *program)
{
    return g_strdup_printf("%s/%.100s-%.8s" PROFILE_SUFFIX, folder, kernel, program);
}

char *format_extents(const size_t *sizes, unsigned dimensions)
{
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < dimensions; i++)
        g_string_append_printf(text, "%s%zu", i ? "x" : "", sizes[i]);
    return g_string_free(text, FALSE);
}

// Returns how many there are, or 0.
static unsigned read_extents(GKeyFile *file, const char *section, const char *key, size_t *sizes)
{
    g_autofree char *text = g_key_file_get_string(file, section, key, NULL);
    g_auto(GStrv) parts = g_strsplit(text ? g_strstrip(text) : "", "x", MAX_DIMENSIONS);
    for (unsigned i = 0; parts[i]; i++) {
        guint64 size = 0;
        if (!g_ascii_string_to_unsigned(parts[i], 10, 0, G_MAXSIZE, &size, NULL))
            return 0;
        sizes[i] = size;
    }
    return g_strv_length(parts);
}

static bool read_entry(GKeyFile *file, const char *section, Tuned *tuned)
{
    g_autofree char *device = g_key_file_get_string(file, section, "device", NULL);
    g_autofree char *plan = g_key_file_get_string(file, section, "plan", NULL);
    Grid grid = {0};
    grid.dimensions = read_extents(file, section, "global", grid.global);
    if (!device || !plan || !grid.dimensions ||
        read_extents(file, section, "local", grid.local) != grid.dimensions)
        return false;
    *tuned = (Tuned){.grid = grid_completed(grid),
                     .is_usual = g_str_equal(g_strstrip(plan), USUAL),
                     .before_ms = g_key_file_get_double(file, section, "before_ms", NULL),
                     .after_ms = g_key_file_get_double(file, section, "after_ms", NULL)};
    g_strlcpy(tuned->device, g_strstrip(device), sizeof tuned->device);
    return tuned->is_usual || plan_parse(plan, &tuned->plan);
}

static GKeyFile *open_profile(const char *path, GError **error)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autofree char *text = NULL;
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_key_file_set_integer(file, HEADER, "version", PROFILE_VERSION);
        return g_steal_pointer(&file);
    }
    if (!g_file_get_contents(path, &text, NULL, error))
        return NULL;
    const char *start = text + bom_length(text);
    if (!g_key_file_load_from_data(file, start, strlen(start), G_KEY_FILE_KEEP_COMMENTS, error))
        return NULL;
    return g_key_file_get_integer(file, HEADER, "version", NULL) == PROFILE_VERSION ||
                   BAD_INPUT(error, "it is not a profile of version %d", PROFILE_VERSION)
               ? g_steal_pointer(&file)
               : NULL;
}

GArray *profile_read(const char *path, GError **error)
{
    g_autoptr(GKeyFile) file = open_profile(path, error);
    if (!file)
        return NULL;
    g_autoptr(GArray) profile = g_array_new(FALSE, FALSE, sizeof(Tuned));
    g_auto(GStrv) sections = g_key_file_get_groups(file, NULL);
    for (char **section = sections; *section; section++) {
        Tuned tuned;
        if (g_str_equal(*section, HEADER))
            continue;
        if (!read_entry(file, *section, &tuned)) {
            g_set_error(error, RUNTIME_ERROR, RUNTIME_ERROR_INPUT,
                        "[%s] lacks a valid device, global, local or plan", *section);
            return NULL;
        }
        g_array_append_val(profile, tuned);
    }
    return g_steal_pointer(&profile);
}

static void set_time(GKeyFile *file, const char *section, const char *key, double ms)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_key_file_set_string(file, section, key, g_ascii_formatd(text, sizeof text, "%.4g", ms));
}

bool profile_store(const char *path, const Tuned *tuned, GError **error)
{
    g_autoptr(GKeyFile) file = open_profile(path, error);
    if (!file)
        return false;
    g_autofree char *global = format_extents(tuned->grid.global, tuned->grid.dimensions);
    g_autofree char *local = format_extents(tuned->grid.local, tuned->grid.dimensions);
    g_autofree char *plan = tuned->is_usual ? g_strdup(USUAL) : plan_format(&tuned->plan);
    g_autofree char *section = g_strdup_printf("%s in %s on %s", global, local, tuned->device);
    g_strdelimit(section, "[]", ' ');
    g_key_file_set_string(file, section, "device", tuned->device);
    g_key_file_set_string(file, section, "global", global);
    g_key_file_set_string(file, section, "local", local);
    g_key_file_set_string(file, section, "plan", plan);
    set_time(file, section, "before_ms", tuned->before_ms);
    set_time(file, section, "after_ms", tuned->after_ms);
    return g_key_file_save_to_file(file, path, error);
}

// The factor by which the sizes differ, in all dimensions together.
static double distance(const Grid *a, const Grid *b)
{
    double factor = 1;
    for (unsigned i = 0; i < a->dimensions; i++)
        factor *= (double)MAX(a->global[i], b->global[i]) / (double)MIN(a->global[i], b->global[i]);
    return factor;
}

const Tuned *profile_find(const GArray *profile, const char *device, const Grid *grid)
{
    const Tuned *best = NULL;
    for (guint i = 0; i < profile->len; i++) {
        const Tuned *tuned = &g_array_index(profile, Tuned, i);
        if (tuned->grid.dimensions == grid->dimensions &&
            !memcmp(tuned->grid.local, grid->local, sizeof grid->local) &&
            g_str_equal(tuned->device, device) &&
            distance(&tuned->grid, grid) < (best ? distance(&best->grid, grid) : 2))
            best = tuned;
    }
    return best;
}
