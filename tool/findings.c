#include "tool/findings.h"

#include "tool/files.h"
#include "tool/messages.h"
#include "tool/report.h"
#include "tool/rewriter.h"

static bool read_input(Input *input, const char *path)
{
    g_autoptr(GError) error = NULL;
    input->path = path;
    input->text = read_source(path, &error);
    if (input->text)
        return true;
    input->unreadable = (Diagnostic){.severity = SEVERITY_ERROR,
                                     .message = g_strdup(error->message),
                                     .path = (char *)input_name(path)};
    input->diagnostics = g_ptr_array_new();
    g_ptr_array_add(input->diagnostics, &input->unreadable);
    return false;
}

Input *input_new(const Options *options, char *const *paths, unsigned count, bool is_written)
{
    Input *input = g_new0(Input, 1);
    g_autofree JoinedFile *earlier = g_new(JoinedFile, count);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i + 1 < count; i++) {
        if (!read_input(input, paths[i]))
            return input;
        earlier[i] = (JoinedFile){input_name(paths[i]), input->text->str, input->text->len};
        g_ptr_array_add(texts, g_string_free(g_steal_pointer(&input->text), FALSE));
    }
    if (!read_input(input, paths[count - 1]))
        return input;
    RewriteRequest request = rewriter_request(options, input->path, input->text);
    request.earlier = earlier;
    request.earlier_count = count - 1;
    request.checks = true;
    request.explains = options->explain;
    // Remarks, choices and JSON reports are about the sites too.
    request.only_findings =
        !is_written && !options->explain && !options->choices && options->format != FORMAT_JSON;
    input->result = rewriter_run(&request);
    input->diagnostics = shown_diagnostics(input->result, options->explain);
    return input;
}

void input_free(Input *input)
{
    if (input->text) {
        g_string_free(input->text, TRUE);
        rewrite_result_free(input->result);
    }
    g_free(input->unreadable.message);
    g_ptr_array_unref(input->diagnostics);
    g_free(input);
}

Status input_status(const Input *input)
{
    if (!input->result || !input->result->output)
        return STATUS_BAD_INPUT;
    for (unsigned i = 0; i < input->diagnostics->len; i++)
        if (((const Diagnostic *)input->diagnostics->pdata[i])->severity == SEVERITY_WARNING)
            return STATUS_FAULT;
    return STATUS_DONE;
}

static json_t *json_located_message(const Diagnostic *diagnostic)
{
    return json_pack("{so si si so}", "file", json_text(diagnostic->path), "line", diagnostic->line,
                     "column", diagnostic->column, "message", json_text(diagnostic->message));
}

static void append_json_diagnostics(json_t *list, const Input *input)
{
    json_t *notes = NULL;
    for (unsigned i = 0; i < input->diagnostics->len; i++) {
        const Diagnostic *diagnostic = input->diagnostics->pdata[i];
        json_t *entry = json_located_message(diagnostic);
        if (diagnostic->severity == SEVERITY_NOTE) {
            if (diagnostic->insertion)
                json_object_set_new(entry, "insertion", json_text(diagnostic->insertion));
            json_array_append_new(notes, entry);
            continue;
        }
        notes = json_array();
        json_object_update_new(entry, json_pack("{ss ss? sb so}", "severity",
                                                severity_name(diagnostic->severity), "rule",
                                                diagnostic->rule, "repaired", diagnostic->repaired,
                                                "notes", notes));
        json_array_append_new(list, entry);
    }
}

static json_t *json_sites(const RewriteResult *result)
{
    json_t *sites = json_array();
    for (unsigned i = 0; result && result->sites && i < result->sites->len; i++) {
        const Site *site = result->sites->pdata[i];
        json_t *candidates = json_array();
        for (char **candidate = site->candidates; *candidate; candidate++)
            json_array_append_new(candidates, json_text(*candidate));
        json_array_append_new(sites, json_pack("{so ss si si so so so}", "name",
                                               json_text(site->name), "pass", pass_name(site->pass),
                                               "line", site->line, "column", site->column,
                                               "function", json_text(site->function), "choice",
                                               json_text(site->choice), "candidates", candidates));
    }
    return sites;
}

static json_t *json_file(const Input *input)
{
    static const char *const verdicts[] = {
        [STATUS_DONE] = "clean", [STATUS_FAULT] = "faulty", [STATUS_BAD_INPUT] = "error"};
    Status status = input_status(input);
    bool changed =
        status != STATUS_BAD_INPUT && !g_string_equal(input->text, input->result->output);
    return json_pack("{so ss sb so}", "file", json_text(input_name(input->path)), "status",
                     verdicts[status], "changed", changed, "sites", json_sites(input->result));
}

static void report_json(const GPtrArray *inputs)
{
    json_t *diagnostics = json_array();
    json_t *files = json_array();
    for (unsigned i = 0; i < inputs->len; i++) {
        append_json_diagnostics(diagnostics, inputs->pdata[i]);
        json_array_append_new(files, json_file(inputs->pdata[i]));
    }
    print_json(json_pack("{ss so so}", "version", CLREWRITE_VERSION, "diagnostics", diagnostics,
                         "files", files));
}

static void report_junit(const GPtrArray *inputs)
{
    static const JunitCase by_status[] = {
        [STATUS_DONE] = {.outcome = JUNIT_PASSED},
        [STATUS_FAULT] = {.outcome = JUNIT_FAILED, .message = "the kernel has a fault"},
        [STATUS_BAD_INPUT] = {.outcome = JUNIT_ERROR, .message = "the file could not be checked"}};
    g_autofree JunitCase *cases = g_new(JunitCase, inputs->len);
    g_autoptr(GStringChunk) texts = g_string_chunk_new(1024);
    for (unsigned i = 0; i < inputs->len; i++) {
        const Input *input = inputs->pdata[i];
        g_autoptr(GString) details = g_string_new(NULL);
        for (unsigned j = 0; j < input->diagnostics->len; j++)
            append_diagnostic(details, input->diagnostics->pdata[j], false);
        cases[i] = by_status[input_status(input)];
        cases[i].name = input_name(input->path);
        cases[i].classname = "check";
        cases[i].details = g_string_chunk_insert(texts, details->str);
    }
    print_junit("clrewrite check", cases, inputs->len);
}

static void report_text(const GPtrArray *inputs)
{
    for (unsigned i = 0; i < inputs->len; i++) {
        const Input *input = inputs->pdata[i];
        for (unsigned j = 0; j < input->diagnostics->len; j++)
            print_diagnostic(input->diagnostics->pdata[j]);
    }
}

void report_findings(const GPtrArray *inputs, Format format)
{
    static void (*const writers[FORMAT_COUNT])(const GPtrArray *) = {
        [FORMAT_TEXT] = report_text,
        [FORMAT_JSON] = report_json,
        [FORMAT_SARIF] = report_sarif,
        [FORMAT_JUNIT] = report_junit,
    };
    writers[format](inputs);
}
