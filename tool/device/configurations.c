#include "tool/device/configurations.h"

#include "runtime/model/configurations.h"
#include "tool/device/parses.h"

#include <string.h>

enum { NESTING_LIMIT = 4, OPTIONAL_LIMIT = 6 };

typedef struct {
    Workbench *bench;
    char *const *options;
    GArray *found;
    unsigned optional_count;
} Finder;

static void configuration_clear(gpointer data)
{
    Configuration *configuration = data;
    g_free(configuration->options);
    g_free(configuration->place);
    g_free(configuration->macros);
    g_free(configuration->function);
}

static const FileModel *read_with(const Finder *finder, const Source *source, const char *more)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) added = g_strsplit(more, " ", -1);
    if (finder->options)
        g_strv_builder_addv(builder, (const char **)finder->options);
    g_strv_builder_addv(builder, (const char **)added);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    return model_source(finder->bench, source, words, false);
}

// Of the branch under these options: 0 if it is read, else how deep inside a skipped one it lies.
// -1 if the original does not parse.
static int depth_skipped(const Finder *finder, const Source *source, const MacroBranch *branch,
                         const char *options, const MacroBranch **obstacle)
{
    const FileModel *reading = read_with(finder, source, options);
    const MacroBranch *same = branch_counterpart(read_with(finder, source, ""), branch, reading);
    if (!same || !read_with(finder, finder->bench->lab.original, options))
        return -1;
    *obstacle = branch_obstacle(reading, same);
    int depth = *obstacle ? 1 : 0;
    for (; *obstacle && same != *obstacle; same = &reading->branches[same->parent])
        depth++;
    return depth;
}

// Opens one skipped branch after another, from the outside in.
static char *select_branch(const Finder *finder, const Source *source, const MacroBranch *branch)
{
    const MacroBranch *obstacle = NULL;
    for (unsigned i = 0; i < finder->found->len; i++) {
        const Configuration *known = &g_array_index(finder->found, Configuration, i);
        if (known->options && depth_skipped(finder, source, branch, known->options, &obstacle) == 0)
            return g_strdup(known->options);
    }
    g_autofree char *options = g_strdup("");
    int depth = depth_skipped(finder, source, branch, options, &obstacle);
    for (int level = 0; level < NESTING_LIMIT && depth > 0; level++) {
        g_auto(GStrv) selections = branch_selections(read_with(finder, source, options), obstacle);
        int before = depth;
        for (char **selection = selections;
             *selection && depth == before && now_ms() < finder->bench->deadline_ms; selection++) {
            g_autofree char *trying = g_strjoin(*options ? " " : "", options, *selection, NULL);
            const MacroBranch *next = NULL;
            int left = depth_skipped(finder, source, branch, trying, &next);
            if (left < 0 || left >= depth)
                continue;
            depth = left;
            obstacle = next;
            g_free(options);
            options = g_steal_pointer(&trying);
        }
        if (depth == before)
            break;
    }
    return depth == 0 ? g_steal_pointer(&options) : NULL;
}

// Takes `options`.
static void add(Finder *finder, const FileModel *file, const MacroBranch *branch, char *options,
                bool is_optional)
{
    const MacroBranch *obstacle = branch_obstacle(file, branch);
    g_auto(GStrv) macros = branch_macros(file, obstacle ? obstacle : branch);
    g_array_set_size(finder->found, finder->found->len + 1);
    Configuration *added = &g_array_index(finder->found, Configuration, finder->found->len - 1);
    *added = (Configuration){
        .place = g_strdup_printf("%s:%u", file_model_text(file, branch->path), branch->line),
        .macros = g_strjoinv(", ", macros),
        .function = g_strdup(file_model_text(file, branch->function)),
        .is_optional = is_optional};
    added->options = options;
}

// Values on which the versions take different branches show as a new pair of codes.
static void try_condition(Finder *finder, const FileModel *file, const MacroBranch *branch)
{
    const Lab *lab = &finder->bench->lab;
    g_auto(GStrv) selections = branch_selections(file, branch);
    for (char **selection = selections; *selection && finder->optional_count < OPTIONAL_LIMIT &&
                                        now_ms() < finder->bench->deadline_ms;
         selection++) {
        bool is_known = false;
        for (unsigned i = 0; i < finder->found->len; i++)
            is_known = is_known || g_strcmp0(g_array_index(finder->found, Configuration, i).options,
                                             *selection) == 0;
        const FileModel *first = is_known ? NULL : read_with(finder, lab->original, *selection);
        const FileModel *second = first ? read_with(finder, lab->second, *selection) : NULL;
        bool differ = false;
        for (unsigned i = 0; second && i < MIN(first->kernel_count, second->kernel_count); i++)
            differ = differ || !g_str_equal(first->kernels[i].digest, second->kernels[i].digest);
        if (differ) {
            finder->optional_count++;
            add(finder, file, branch, g_strdup(*selection), true);
        }
    }
}

// The lines that only one of the texts has.
static char *differing_lines(const char *first, const char *second)
{
    GString *lines = g_string_new(NULL);
    g_auto(GStrv) of_first = g_strsplit(first, "\n", -1);
    g_auto(GStrv) of_second = g_strsplit(second, "\n", -1);
    char **texts[] = {of_first, of_second};
    for (int version = 0; version < 2; version++) {
        g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
        for (char **line = texts[!version]; *line; line++)
            g_hash_table_add(known, g_strstrip(*line));
        for (char **line = texts[version]; *line; line++)
            if (!g_hash_table_contains(known, g_strstrip(*line)))
                g_string_append_printf(lines, "%s\n", *line);
    }
    return g_string_free(lines, FALSE);
}

// A change may make no difference at a macro's default, least of all if that is 1.
static void try_defaults(Finder *finder, const FileModel *file, const FileModel *other)
{
    g_autofree char *changed =
        differing_lines(finder->bench->lab.original->text, finder->bench->lab.second->text);
    for (const MacroBranch *branch = file->branches; branch < file->branches + file->branch_count;
         branch++) {
        if (!branch->sets_default || !branch->is_active || branch->is_generated ||
            !branch_has_twin(branch, other, true) || finder->optional_count == OPTIONAL_LIMIT)
            continue;
        g_auto(GStrv) macros = branch_macros(file, branch);
        g_autofree char *word = g_strdup_printf("\\b\\Q%s\\E\\b", macros[0] ? macros[0] : "#");
        if (!macros[0] || !g_regex_match_simple(word, changed, G_REGEX_RAW, 0))
            continue;
        finder->optional_count++;
        add(finder, file, branch,
            g_strdup_printf("-D%s=%u", macros[0], MAX(2 * branch->default_value, 1)), true);
    }
}

// libclang has every extension, so it may read what the device's compiler skips.
static bool needs_missing_extension(const Lab *lab, const FileModel *file,
                                    const MacroBranch *branch)
{
    const DeviceInfo *device = runner_device(lab_runner(lab));
    const char *condition = file_model_text(file, branch->condition);
    return (!device->halves && strstr(condition, "cl_khr_fp16")) ||
           (!device->doubles && strstr(condition, "cl_khr_fp64"));
}

GArray *find_configurations(Workbench *bench, char *const *options, bool selects)
{
    Finder finder = {bench, options, g_array_new(FALSE, TRUE, sizeof(Configuration)), 0};
    g_array_set_clear_func(finder.found, configuration_clear);
    const Source *sources[] = {bench->lab.original, bench->lab.second};
    const FileModel *files[] = {read_with(&finder, sources[0], ""),
                                read_with(&finder, sources[1], "")};
    for (int version = 0; files[0] && files[1] && version < 2; version++) {
        const FileModel *file = files[version];
        for (const MacroBranch *branch = file->branches;
             branch < file->branches + file->branch_count; branch++) {
            if (!branch_is_changed(file, branch, files[!version]))
                continue;
            if (!branch->is_active)
                add(&finder, file, branch,
                    selects ? select_branch(&finder, sources[version], branch) : NULL, false);
            else if (needs_missing_extension(&bench->lab, file, branch))
                add(&finder, file, branch, NULL, false);
            if (selects && branch_has_new_condition(file, branch, files[!version]))
                try_condition(&finder, file, branch);
        }
    }
    if (selects && files[0] && files[1])
        try_defaults(&finder, files[0], files[1]);
    return finder.found;
}
