// The run command: runs a kernel once, then prints, sums or saves its buffers.
#include "runtime/device/oclgrind.h"
#include "runtime/timing/race.h"
#include "tool/commands.h"
#include "tool/device/launches.h"
#include "tool/files.h"
#include "tool/messages.h"

#include <math.h>
#include <string.h>

typedef enum { QUERY_PRINT, QUERY_SUM, QUERY_SAVE } QueryKind;

// Elements are counted from the argument's pointer.
typedef struct {
    QueryKind kind;
    const char *text;
    unsigned argument;
    size_t from, to;
} Query;

static size_t element_count(const Argument *argument)
{
    return (argument->size - argument->shift) / argument->parameter.element.size;
}

// NAME, NAME[AT] or NAME[FROM:TO], where TO is left out of the range and either end may be omitted.
static bool parse_query(const Launch *launch, const char *text, Query *query, GError **error)
{
    g_autoptr(GRegex) form =
        g_regex_new("^\\s*([^\\[\\s]+)\\s*(?:\\[\\s*(\\d*)\\s*(:?)\\s*(\\d*)\\s*\\])?\\s*$",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(form, text, 0, &match))
        return BAD_INPUT(error, "'%s' is not of the form NAME, NAME[AT] or NAME[FROM:TO]", text);
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    while (query->argument < launch->count &&
           strcmp(launch->arguments[query->argument].parameter.name, parts[1]) != 0)
        query->argument++;
    const Argument *argument = &launch->arguments[query->argument];
    if (query->argument == launch->count ||
        !argument_owns_memory(&launch->arguments[argument->owner]))
        return BAD_INPUT(error, "'%s' has no buffer named '%s'", launch->kernel, parts[1]);
    size_t count = element_count(argument);
    query->to = count;
    if (parts[2] && *parts[2])
        query->from = g_ascii_strtoull(parts[2], NULL, 10);
    if (parts[2] && *parts[4])
        query->to = g_ascii_strtoull(parts[4], NULL, 10);
    else if (parts[2] && *parts[2] && !*parts[3])
        query->to = query->from + 1;
    return (query->from < query->to && query->to <= count) ||
           BAD_INPUT(error, "'%s' is empty or out of range: '%s' has %zu elements", text, parts[1],
                     count);
}

static bool add_queries(GArray *queries, const Launch *launch, QueryKind kind, char **texts,
                        GError **error)
{
    for (char **text = texts; text && *text; text++) {
        const char *equals = kind == QUERY_SAVE ? strchr(*text, '=') : NULL;
        if (kind == QUERY_SAVE && (!equals || !equals[1]))
            return BAD_INPUT(error, "--save takes NAME=PATH, not '%s'", *text);
        g_autofree char *range =
            equals ? g_strndup(*text, (gsize)(equals - *text)) : g_strdup(*text);
        Query query = {.kind = kind, .text = equals ? equals + 1 : *text};
        if (!parse_query(launch, range, &query, error))
            return false;
        if (kind == QUERY_SUM && launch->arguments[query.argument].parameter.element.is_struct)
            return BAD_INPUT(error, "'%s' holds structs, which have no sum", range);
        g_array_append_val(queries, query);
    }
    return true;
}

// Exact for integers of any size: the sum is kept as two digits of base 10^15.
static char *sum_integers(NumberType type, const guint8 *bytes, size_t count, size_t stride)
{
    static const Number base = 1e15L;
    Number high = 0;
    Number low = 0;
    for (size_t i = 0; i <= count; i++) {
        Number value = i < count ? number_load(type, bytes + i * stride) : 0;
        Number rest = fabsl(value) < base ? value : fmodl(value, base);
        low += rest;
        Number carry = low >= base ? 1 : low <= -base ? -1 : 0;
        low -= carry * base;
        high += (value - rest) / base + carry;
    }
    if (high * low < 0) {
        low += copysignl(base, high);
        high -= copysignl(1, high);
    }
    return high != 0 ? g_strdup_printf("%.0Lf%015.0Lf", high, fabsl(low))
                     : g_strdup_printf("%.0Lf", low);
}

static char *sum_lane(NumberType type, const guint8 *bytes, size_t count, size_t stride)
{
    if (!number_is_real(type))
        return sum_integers(type, bytes, count, stride);
    Number sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += number_load(type, bytes + i * stride);
    return number_format(NUMBER_DOUBLE, sum);
}

static void print_sum(const Query *query, ElementType type, const guint8 *bytes)
{
    g_autoptr(GString) sums = g_string_new(NULL);
    for (unsigned lane = 0; lane < type.lanes; lane++) {
        g_autofree char *sum = sum_lane(type.number, bytes + lane * number_size(type.number),
                                        query->to - query->from, type.size);
        g_string_append_printf(sums, "%s%s", lane ? ", " : "", sum);
    }
    print_line(type.lanes > 1 ? "sum(%s) = (%s)" : "sum(%s) = %s", query->text, sums->str);
}

static Status answer(Runner *runner, const Launch *launch, const Query *query)
{
    const Argument *argument = &launch->arguments[query->argument];
    ElementType type = argument->parameter.element;
    ReadRequest read = {query->argument, argument->shift + query->from * type.size,
                        (query->to - query->from) * type.size};
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) contents = runner_read(runner, read, &error);
    if (!contents)
        return report_error(error);
    const guint8 *bytes = g_bytes_get_data(contents, NULL);
    if (query->kind == QUERY_SAVE)
        return write_output(query->text, (const char *)bytes, read.size) ? STATUS_DONE
                                                                         : STATUS_BAD_INPUT;
    if (query->kind == QUERY_SUM)
        print_sum(query, type, bytes);
    for (size_t i = query->from; query->kind == QUERY_PRINT && i < query->to; i++) {
        g_autofree char *value = element_format(type, bytes + (i - query->from) * type.size);
        print_line("%s[%zu] = %s", argument->parameter.name, i, value);
    }
    return STATUS_DONE;
}

static bool is_input(const Workbench *bench, const char *path)
{
    if (same_file(path, bench->file->path) ||
        (bench->launch_path && same_file(path, bench->launch_path)))
        return true;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return false;
    g_auto(GStrv) options = workbench_parse_options(bench);
    RewriteRequest request = source_request(bench->options, bench->file);
    request.compiler_options = (const char *const *)options;
    request.passes = 0;
    g_autoptr(RewriteResult) parse = rewriter_run(&request);
    for (unsigned i = 0; parse && i < parse->includes->len; i++)
        if (same_file(path, parse->includes->pdata[i]))
            return true;
    return false;
}

static Status check_saves(const Workbench *bench)
{
    for (char **save = bench->options->save; save && *save; save++) {
        const char *equals = strchr(*save, '=');
        if (equals && is_input(bench, equals + 1))
            return fail_at(equals + 1, "--save would replace a source or the launch file");
    }
    return STATUS_DONE;
}

static Status heed_oclgrind(const Lab *lab, const Launch *launch)
{
    const char *cursor = lab->device ? "" : runner_log(lab->oclgrind)->str;
    for (Finding finding; next_finding(&cursor, &finding);) {
        if (finding.kind == FINDING_READ_RACE && lab->bind.padded)
            continue;
        g_autofree char *text = finding_format(&finding);
        fail("'%s' in the launch [%s]: Oclgrind reports: %s", launch->kernel, launch->name, text);
        return finding.kind == FINDING_LIMIT ? STATUS_INCONCLUSIVE : STATUS_FAULT;
    }
    return STATUS_DONE;
}

static Status execute(Workbench *bench, const Launch *launch, const GArray *queries)
{
    Runner *runner = lab_runner(&bench->lab);
    Program *program = lab_build(&bench->lab, bench->file, launch->options, NULL);
    RunReply reply;
    g_autoptr(GError) error = NULL;
    lab_progress(&bench->lab, "running %s", launch->kernel);
    bool ran = runner_run(runner, program, launch, RUN_KEEP, (Tolerance){0}, &reply, &error);
    print_device(stderr, &bench->lab);
    fwrite(runner_output(runner)->str, 1, runner_output(runner)->len, stdout);
    fwrite(runner_log(runner)->str, 1, runner_log(runner)->len, stderr);
    if (!ran) {
        lab_explain(&bench->lab, runner, bench->file, launch, error);
        g_prefix_error(&error, "'%s' in the launch [%s]: ", launch->kernel, launch->name);
        return report_error(error);
    }
    g_autofree char *name = printable(launch->name, -1);
    if (reply.kernel_ms < QUICKEST_KERNEL_MS)
        fprintf(stderr, "%s [%s]: the driver gave no true time\n", launch->kernel, name);
    else
        fprintf(stderr, "%s [%s]: %.4g ms\n", launch->kernel, name, reply.kernel_ms);
    Status verdict = heed_oclgrind(&bench->lab, launch);
    Status status = STATUS_DONE;
    for (unsigned i = 0; !status && i < queries->len; i++)
        status = answer(runner, launch, &g_array_index(queries, Query, i));
    return status ? status : verdict;
}

int command_run(const Options *options)
{
    g_auto(Workbench) bench = {0};
    Status status = workbench_read(&bench, options, options->files[0]);
    if (status || (status = check_saves(&bench)) ||
        (status = workbench_open(&bench, true, !bench.specs)))
        return status;
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) specs =
        launches_for(&bench, FOR_ANYTHING, options->only ? infer_sweep : infer_first, &error);
    g_autoptr(Launch) launch = specs ? lab_bind(&bench.lab, specs->pdata[0], &error) : NULL;
    g_autoptr(GArray) queries = g_array_new(FALSE, FALSE, sizeof(Query));
    if (!launch || !add_queries(queries, launch, QUERY_PRINT, options->print, &error) ||
        !add_queries(queries, launch, QUERY_SUM, options->sum, &error) ||
        !add_queries(queries, launch, QUERY_SAVE, options->save, &error))
        return report_error(error);
    clear_progress();
    if (!bench.specs)
        say(SEVERITY_NOTE,
            "there is no launch file, so the launch is inferred; see clrewrite launch");
    else if (specs->len > 1)
        say(SEVERITY_NOTE, "running the first of %u launches; --only picks another", specs->len);
    return execute(&bench, launch, queries);
}
