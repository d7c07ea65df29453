// The resources command: each kernel's private, local and constant bytes, beside a device's limits.
#include "tool/commands.h"
#include "tool/device/launches.h"
#include "tool/device/parses.h"
#include "tool/messages.h"
#include "tool/report.h"

#include "runtime/verify/trial.h"

#include <string.h>

enum { DEFAULT_GROUP_SIZE = 256, UNKNOWN = -1 };

// What NVIDIA's architectures allow one work-item and one group. OpenCL has no query for them.
enum { NVIDIA_PRIVATE_BYTES = 512 << 10, NVIDIA_REGISTERS = 255, NVIDIA_GROUP_REGISTERS = 65536 };

typedef enum {
    USE_PRIVATE,
    USE_DRIVER_PRIVATE,
    USE_LOCAL,
    USE_LOCAL_SHARE,
    USE_CONSTANT,
    USE_REGISTERS,
    USE_SPILLS,
    USE_GROUP,
    USE_COUNT
} Use;

static const struct {
    const char *key, *label;
} uses[USE_COUNT] = {
    {"private_bytes", "private bytes, as declared"},
    {"driver_private_bytes", "private bytes, by the driver"},
    {"local_bytes", "local bytes a group"},
    {"local_bytes_per_item", "local bytes a work-item"},
    {"constant_bytes", "constant bytes"},
    {"registers", "registers a work-item"},
    {"spilled_bytes", "spilled bytes"},
    {"max_group_size", "largest group"},
};

enum { COLUMN_ORIGINAL, COLUMN_REWRITTEN, COLUMN_FAST, COLUMN_LIMIT, COLUMNS };
static const char *const column_names[COLUMNS] = {"original", "rewritten", "fast", "limit"};

typedef struct {
    const char *kernel;
    gint64 group_size;
    gint64 launch_local, launch_constant; // bytes that the launch's arguments add
    gint64 figures[COLUMNS][USE_COUNT];
} Table;

// A number that the assembler's log gives for the kernel, as in "Used 32 registers".
static gint64 logged(const char *log, const char *kernel, const char *pattern)
{
    g_autofree char *heading = g_strdup_printf("entry function '%s'", kernel);
    const char *start = strstr(log, heading);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!start || !g_regex_match(regex, start, 0, &match))
        return UNKNOWN;
    g_autofree char *digits = g_match_info_fetch(match, 1);
    return g_ascii_strtoll(digits, NULL, 10);
}

static void ask_driver(Workbench *bench, const Source *source, BuildSetting setting, char **options,
                       const char *kernel, gint64 *figures)
{
    Runner *runner = lab_runner(&bench->lab);
    g_autoptr(GError) error = NULL;
    Program *program = runner_build(runner, source, options, build_setting_option(setting), &error);
    const Signature *signature = program ? runner_signature(runner, program, kernel, &error) : NULL;
    if (!signature) {
        lab_note(&bench->lab, "the driver gives no figures for a version that it rejects: %s",
                 error->message);
        return;
    }
    figures[USE_DRIVER_PRIVATE] = (gint64)signature->limits.private_bytes;
    figures[USE_LOCAL] = (gint64)signature->limits.local_bytes;
    figures[USE_GROUP] = (gint64)signature->limits.largest_group;
    figures[USE_REGISTERS] = logged(program->log, kernel, "Used (\\d+) registers");
    figures[USE_SPILLS] = logged(program->log, kernel, "(\\d+) bytes spill stores");
}

static void fill_column(Workbench *bench, Table *table, unsigned column, const Source *source,
                        char **options)
{
    gint64 *figures = table->figures[column];
    bool is_gpu = runner_device(lab_runner(&bench->lab))->kind == DEVICE_GPU;
    bool fast = column == COLUMN_FAST ||
                (column == COLUMN_REWRITTEN && (is_gpu || bench->options->fast_everywhere));
    ask_driver(bench, source, column == COLUMN_FAST ? BUILD_FAST : BUILD_DEFAULT, options,
               table->kernel, figures);
    const KernelDescription *description = describe_kernel(bench, source, fast, table->kernel);
    if (description) {
        figures[USE_PRIVATE] = description->private_bytes;
        figures[USE_CONSTANT] = description->constant_bytes + table->launch_constant;
        figures[USE_LOCAL] = MAX(figures[USE_LOCAL], description->local_bytes);
    }
    if (figures[USE_LOCAL] != UNKNOWN) {
        figures[USE_LOCAL] += table->launch_local;
        figures[USE_LOCAL_SHARE] = (figures[USE_LOCAL] + table->group_size - 1) / table->group_size;
    }
}

static void fill_limits(Table *table, const DeviceInfo *device)
{
    gint64 *limits = table->figures[COLUMN_LIMIT];
    limits[USE_LOCAL] = (gint64)device->local_bytes;
    limits[USE_LOCAL_SHARE] = limits[USE_LOCAL] / table->group_size;
    limits[USE_CONSTANT] = (gint64)device->constant_bytes;
    limits[USE_GROUP] = (gint64)device->largest_group;
    if (device->nvidia_options) {
        limits[USE_PRIVATE] = limits[USE_DRIVER_PRIVATE] = NVIDIA_PRIVATE_BYTES;
        limits[USE_REGISTERS] = MIN(NVIDIA_REGISTERS, NVIDIA_GROUP_REGISTERS / table->group_size);
    }
}

// The group size, and the __local and __constant arguments, of the launch that bench would time.
static void consult_launches(Workbench *bench, Table *table, char **options)
{
    g_autoptr(GPtrArray) specs = file_launches(bench, FOR_TIMING, NULL);
    for (unsigned i = 0; specs && i < specs->len; i++) {
        g_autoptr(Launch) launch = lab_bind(&bench->lab, specs->pdata[i], NULL);
        if (!launch || strcmp(launch->kernel, table->kernel) != 0)
            continue;
        for (unsigned a = 0; a < launch->count; a++) {
            const Argument *argument = &launch->arguments[a];
            table->launch_local +=
                argument->parameter.kind == PARAMETER_LOCAL ? (gint64)argument->size : 0;
            table->launch_constant +=
                argument->parameter.kind == PARAMETER_CONSTANT ? (gint64)argument->size : 0;
        }
        if (!table->group_size && launch->grid.local[0])
            table->group_size = (gint64)sizes_product(launch->grid.local, MAX_DIMENSIONS);
        break;
    }
    Runner *runner = lab_runner(&bench->lab);
    Program *program = runner_build(runner, bench->file, options, NULL, NULL);
    const Signature *signature =
        program ? runner_signature(runner, program, table->kernel, NULL) : NULL;
    if (!table->group_size && signature && signature->limits.required_local[0])
        table->group_size = (gint64)sizes_product(signature->limits.required_local, MAX_DIMENSIONS);
    if (!table->group_size)
        table->group_size = (gint64)MIN(DEFAULT_GROUP_SIZE, runner_device(runner)->largest_group);
}

static GPtrArray *list_warnings(const Table *table)
{
    GPtrArray *warnings = g_ptr_array_new_with_free_func(g_free);
    for (Use use = 0; use < USE_COUNT; use++) {
        for (unsigned column = 0; use != USE_LOCAL_SHARE && column < COLUMN_LIMIT; column++) {
            gint64 figure = table->figures[column][use];
            gint64 wanted = use == USE_GROUP ? table->group_size : figure;
            gint64 limit = use == USE_GROUP ? figure : table->figures[COLUMN_LIMIT][use];
            if (limit == UNKNOWN || wanted <= limit)
                continue;
            g_ptr_array_add(
                warnings, g_strdup_printf("'%s' (%s) exceeds a limit: %s: %" G_GINT64_FORMAT
                                          ", where the device allows %" G_GINT64_FORMAT,
                                          table->kernel, column_names[column],
                                          use == USE_GROUP ? "work-items a group" : uses[use].label,
                                          wanted, limit));
            break;
        }
    }
    return warnings;
}

static void print_table(const Table *table, const GPtrArray *warnings)
{
    print_line("%s, in groups of %" G_GINT64_FORMAT ":", table->kernel, table->group_size);
    print_line("  %-30s%11s%11s%11s%11s", "", "original", "rewritten", "fast paths", "limit");
    for (Use use = 0; use < USE_COUNT; use++) {
        g_autoptr(GString) cells = g_string_new(NULL);
        for (unsigned column = 0; column < COLUMNS; column++) {
            if (table->figures[column][use] == UNKNOWN)
                g_string_append_printf(cells, "%11s", "-");
            else
                g_string_append_printf(cells, " %10" G_GINT64_FORMAT, table->figures[column][use]);
        }
        print_line("  %-30s%s", uses[use].label, cells->str);
    }
    fflush(stdout);
    for (unsigned i = 0; i < warnings->len; i++)
        say(SEVERITY_WARNING, "%s", (char *)warnings->pdata[i]);
}

static json_t *table_json(const Table *table, const GPtrArray *warnings)
{
    json_t *texts = json_array();
    for (unsigned i = 0; i < warnings->len; i++)
        json_array_append_new(texts, json_text(warnings->pdata[i]));
    json_t *object = json_pack("{so sI so}", "name", json_text(table->kernel), "group_size",
                               (json_int_t)table->group_size, "warnings", texts);
    for (unsigned column = 0; column < COLUMNS; column++) {
        json_t *figures = json_object();
        for (Use use = 0; use < USE_COUNT; use++) {
            gint64 figure = table->figures[column][use];
            json_object_set_new(figures, uses[use].key,
                                figure == UNKNOWN ? json_null() : json_integer(figure));
        }
        json_object_set_new(object, column_names[column], figures);
    }
    return object;
}

static void report_kernel(Workbench *bench, const Source *rewritten, char **options,
                          const char *kernel, json_t *reports)
{
    Table table = {.kernel = kernel, .group_size = bench->options->group_size};
    for (unsigned column = 0; column < COLUMNS; column++)
        for (Use use = 0; use < USE_COUNT; use++)
            table.figures[column][use] = UNKNOWN;
    consult_launches(bench, &table, options);
    fill_column(bench, &table, COLUMN_ORIGINAL, bench->file, options);
    for (unsigned column = COLUMN_REWRITTEN; rewritten && column <= COLUMN_FAST; column++)
        fill_column(bench, &table, column, rewritten, options);
    fill_limits(&table, runner_device(lab_runner(&bench->lab)));
    g_autoptr(GPtrArray) warnings = list_warnings(&table);
    if (bench->options->format == FORMAT_JSON)
        json_array_append_new(reports, table_json(&table, warnings));
    else
        print_table(&table, warnings);
}

// A kernel that is too large to build is just the one whose figures are wanted, so the names come
// from the source where they can.
static char **kernel_names(Workbench *bench, char **options, GError **error)
{
    const GPtrArray *descriptions = describe_source(bench, bench->file, false);
    if (descriptions->len == 0 || bench->options->kernel)
        return chosen_kernels(bench, options, error);
    char **names = g_new0(char *, descriptions->len + 1);
    for (unsigned i = 0; i < descriptions->len; i++)
        names[i] = g_strdup(((KernelDescription *)descriptions->pdata[i])->name);
    return names;
}

int command_resources(const Options *options)
{
    g_auto(Workbench) bench = {0};
    Status status = workbench_read(&bench, options, options->files[0]);
    if (status)
        return status;
    g_autoptr(RewriteResult) result = NULL;
    if (!rewriter_unavailable() &&
        !(result = workbench_rewrite_or_fail(&bench, source_request(options, bench.file))))
        return STATUS_BAD_INPUT;
    g_autoptr(Source) rewritten = result ? rewritten_source(bench.file, result) : NULL;
    // NVIDIA's assembler says nothing about a program that it finds in its cache.
    g_setenv("CUDA_CACHE_DISABLE", "1", TRUE);
    if ((status = workbench_open(&bench, true, false)))
        return status;
    if (!rewritten)
        lab_note(&bench.lab,
                 "without libclang, only the driver's figures for the original are known");

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) macros = bench.specs ? spec_options(bench.specs->pdata[0], NULL) : NULL;
    if (macros)
        g_strv_builder_addv(builder, (const char **)macros);
    if (runner_device(lab_runner(&bench.lab))->nvidia_options)
        g_strv_builder_add(builder, "-cl-nv-verbose");
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) kernels = kernel_names(&bench, words, &error);
    if (!kernels)
        return report_error(error);
    if (options->format == FORMAT_TEXT)
        print_device(stdout, &bench.lab);
    json_auto_t *reports = json_array();
    for (char **kernel = kernels; *kernel; kernel++)
        report_kernel(&bench, rewritten, words, *kernel, reports);
    if (options->format == FORMAT_TEXT) {
        print_notes(&bench.lab);
        return STATUS_DONE;
    }
    json_t *report = workbench_json(&bench);
    json_object_set(report, "kernels", reports);
    print_json(report);
    return STATUS_DONE;
}
