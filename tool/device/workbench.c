#include "tool/device/workbench.h"

#include "passes/wrapper.h"
#include "tool/files.h"
#include "tool/messages.h"
#include "tool/report.h"

#include <string.h>
#include <unistd.h>

static const double default_timeout = 60, default_budget = 30;
enum { PROGRESS_DELAY_MS = 500, PROGRESS_COLUMNS = 78 };

static bool progress_shown;

void clear_progress(void)
{
    if (progress_shown)
        fputs("\r\033[K", stderr);
    progress_shown = false;
}

static void show_progress(const char *text)
{
    static double first_ms;
    if (first_ms == 0)
        first_ms = now_ms();
    if (now_ms() - first_ms < PROGRESS_DELAY_MS)
        return;
    g_autofree char *line = printable(text, (gssize)MIN(strlen(text), PROGRESS_COLUMNS));
    fprintf(stderr, "\r\033[K%s", line);
    progress_shown = true;
}

Status report_error(const GError *error)
{
    clear_progress();
    // A launch file's errors come with their place.
    if (g_regex_match_simple("^.*?:\\d+: error: ", error->message, G_REGEX_RAW | G_REGEX_ANCHORED,
                             0)) {
        g_autofree char *text = printable(error->message, -1);
        fprintf(stderr, "%s\n", text);
    } else {
        fail("%s", error->message);
    }
    return failed_with(error, RUNTIME_ERROR_INPUT) ? STATUS_BAD_INPUT : STATUS_INCONCLUSIVE;
}

Source *load_source(const Options *options, const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) text = read_source(path, &error);
    if (text)
        wrapper_blank(text->str);
    if (text && memchr(text->str, '\0', text->len))
        fail_at(input_name(path), "the file holds NUL bytes; if it is UTF-16, save it as UTF-8");
    else if (text)
        return source_new(input_name(path), text->str, options->compiler);
    else
        fail_at(input_name(path), "%s", error->message);
    return NULL;
}

static char *launch_beside(const char *path)
{
    const char *dot = strrchr(path, '.');
    size_t stem = dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path);
    g_autofree char *beside = g_strdup_printf("%.*s.launch", (int)stem, path);
    return g_file_test(beside, G_FILE_TEST_EXISTS) ? g_steal_pointer(&beside) : NULL;
}

Status workbench_read(Workbench *bench, const Options *options, const char *path)
{
    bench->options = options;
    bench->deadline_ms = now_ms() + 1000 * (options->budget > 0 ? options->budget : default_budget);
    bench->lab.patience = MAX(options->budget / default_budget, 1);
    if (!(bench->file = load_source(options, path)))
        return STATUS_BAD_INPUT;
    if (options->infer)
        return options->launch ? fail("--infer and --launch exclude each other") : STATUS_DONE;
    bench->launch_path = options->launch ? g_strdup(options->launch) : launch_beside(path);
    g_autoptr(GError) error = NULL;
    if (bench->launch_path && !(bench->specs = launch_file_read(bench->launch_path, &error)))
        return report_error(error);
    return STATUS_DONE;
}

RunnerSettings runner_settings(const Options *options, bool for_timing)
{
    static char *worker;
    if (!worker)
        worker = sibling_path(WORKER_NAME);
    return (RunnerSettings){
        worker,
        {options->timeout > 0 ? options->timeout : default_timeout, USUAL_REPORT_BYTES},
        for_timing,
        options->counts};
}

static char **joined_options(const char *const *first, char *const *second)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_addv(words, (const char **)first);
    if (second)
        g_strv_builder_addv(words, (const char **)second);
    return g_strv_builder_end(words);
}

RewriteRequest plain_request(const Source *source, char *const *options, char ***words)
{
    *words = joined_options((const char *const *)source->options, options);
    return (RewriteRequest){.path = source->path,
                            .text = source->text,
                            .length = strlen(source->text),
                            .compiler_options = (const char *const *)*words};
}

static bool clang_accepts(const Source *source, char *const *options)
{
    g_auto(GStrv) words = NULL;
    RewriteRequest request = plain_request(source, options, &words);
    g_autoptr(RewriteResult) result = rewriter_run(&request);
    return result && result->output;
}

static guint64 declared_private_bytes(const Source *source, const Launch *launch)
{
    g_auto(GStrv) words = NULL;
    RewriteRequest request = plain_request(source, launch->options, &words);
    g_autoptr(GPtrArray) kernels = rewriter_describe(&request, false);
    for (unsigned i = 0; kernels && i < kernels->len; i++) {
        const KernelDescription *kernel = kernels->pdata[i];
        if (g_str_equal(kernel->name, launch->kernel))
            return (guint64)kernel->private_bytes;
    }
    return 0;
}

Status workbench_open(Workbench *bench, bool for_timing, bool with_oclgrind)
{
    const Options *options = bench->options;
    Lab *lab = &bench->lab;
    lab->original = bench->file;
    lab->bind = (BindOptions){.seed = (guint64)options->seed, .padded = options->assume_padded};
    lab->tolerance = (Tolerance){.ulps = (guint64)options->ulps, .relative = options->tolerance};
    lab->progress = isatty(STDERR_FILENO) ? show_progress : NULL;
    lab->is_valid = clang_accepts;
    lab->private_bytes = declared_private_bytes;
    RunnerSettings settings = runner_settings(options, for_timing);
    g_autoptr(GError) error = NULL;
    return lab_open(lab, &settings, options->device, with_oclgrind && !options->no_oclgrind, &error)
               ? STATUS_DONE
               : report_error(error);
}

void workbench_clear(Workbench *bench)
{
    clear_progress();
    lab_clear(&bench->lab);
    g_clear_pointer(&bench->descriptions, g_hash_table_unref);
    g_clear_pointer(&bench->models, g_hash_table_unref);
    g_clear_pointer(&bench->completed, g_ptr_array_unref);
    g_clear_pointer(&bench->specs, g_ptr_array_unref);
    g_clear_pointer(&bench->launch_path, g_free);
    g_clear_pointer(&bench->file, source_free);
}

RewriteRequest source_request(const Options *options, const Source *source)
{
    GString text = {.str = source->text, .len = strlen(source->text)};
    return rewriter_request(options, source->path, &text);
}

char **workbench_parse_options(const Workbench *bench)
{
    g_auto(GStrv) macros = bench->specs ? spec_options(bench->specs->pdata[0], NULL) : NULL;
    return joined_options((const char *const *)bench->options->compiler, macros);
}

bool needs_launch_macros(const RewriteResult *plain, const Source *source)
{
    return !plain->output ||
           (plain->sites->len == 0 && g_str_equal(plain->output->str, source->text));
}

RewriteResult *workbench_rewrite(const Workbench *bench, RewriteRequest request)
{
    RewriteResult *result = rewriter_run(&request);
    g_auto(GStrv) words = workbench_parse_options(bench);
    if (!result || !needs_launch_macros(result, bench->file) ||
        g_strv_equal((const char *const *)words, request.compiler_options))
        return result;
    rewrite_result_free(result);
    request.compiler_options = (const char *const *)words;
    return rewriter_run(&request);
}

RewriteResult *workbench_rewrite_or_fail(const Workbench *bench, RewriteRequest request)
{
    g_autoptr(RewriteResult) result = workbench_rewrite(bench, request);
    if (result && result->output)
        return g_steal_pointer(&result);
    if (result)
        print_diagnostics(result, false);
    else
        fail("%s", rewriter_unavailable());
    return NULL;
}

Source *rewritten_source(const Source *input, const RewriteResult *result)
{
    return source_new(input->path, result->output->str, input->options);
}

void print_device(FILE *stream, const Lab *lab)
{
    clear_progress();
    const DeviceInfo *device = runner_device(lab_runner(lab));
    fprintf(stream, "device: %s (%s, %s)\n", device->name, device_kind_name(device->kind),
            device->platform);
}

void print_line(const char *format, ...)
{
    clear_progress();
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *text = printable(line, -1);
    puts(text);
}

void print_notes(const Lab *lab)
{
    for (unsigned i = 0; i < lab->notes->len; i++)
        print_line("note: %s", (char *)lab->notes->pdata[i]);
}

json_t *workbench_json(const Workbench *bench)
{
    const Lab *lab = &bench->lab;
    clear_progress();
    json_t *notes = json_array();
    for (unsigned i = 0; i < lab->notes->len; i++)
        json_array_append_new(notes, json_text(lab->notes->pdata[i]));
    return json_pack("{so so sI so}", "file", json_text(bench->file->path), "device",
                     json_text(runner_device(lab_runner(lab))->name), "seed",
                     (json_int_t)bench->options->seed, "notes", notes);
}
